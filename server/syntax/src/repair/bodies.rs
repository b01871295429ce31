//! Finds function bodies by their braces, without the grammar. The result is a guess, which the
//! caller checks against a tree.

use std::ops::Range;

use memchr::{memchr, memmem};

enum Open {
    Body(usize),
    Brace { in_return_type: bool },
    Substitution,
}

/// Matches braces without the grammar. A body follows `)`, `=>` or a return type.
pub(super) fn outermost_bodies(bytes: &[u8]) -> Vec<Range<usize>> {
    let mut bodies: Vec<Range<usize>> = Vec::new();
    let mut open = Vec::new();
    let mut in_return_type = false;
    let mut previous = b';';
    let mut at = 0;
    // A line on which a quote found no end is not searched for that quote again.
    let mut unclosed_until = [0; 256];
    while let Some(&byte) = bytes.get(at) {
        let rest = &bytes[at + 1..];
        let mut length = 1;
        let mut quoted = || {
            let until = &mut unclosed_until[usize::from(byte)];
            if at < *until {
                return 0;
            }
            quoted_length(rest, byte).unwrap_or_else(|searched| {
                *until = at + searched;
                0
            })
        };
        match (byte, rest.first()) {
            (b'/', Some(b'/')) => length += memchr(b'\n', rest).unwrap_or(rest.len()),
            (b'/', Some(b'*')) => {
                length += memmem::find(&rest[1..], b"*/").map_or(rest.len(), |end| end + 3)
            }
            (b'/', _) if b"(,=:[!&|?".contains(&previous) => length += quoted(),
            (b'"' | b'\'', _) => length += quoted(),
            (b'`', _) => length += template_length(rest, &mut open),
            (b':', _) if previous == b')' => in_return_type = true,
            (b'=', Some(b'>')) => in_return_type = true,
            (b';' | b'=', _) => in_return_type = false,
            (b'{', _) => {
                let ends_type = previous.is_ascii_alphanumeric() || b">]}\"'".contains(&previous);
                let is_body = previous == b')' || in_return_type && ends_type;
                open.push(if is_body { Open::Body(at) } else { Open::Brace { in_return_type } });
                in_return_type = false;
            }
            (b'}', _) => match open.pop() {
                Some(Open::Body(start)) => {
                    bodies.truncate(bodies.partition_point(|body| body.start < start));
                    bodies.push(start..at + 1);
                    in_return_type = false;
                }
                Some(Open::Brace { in_return_type: outside }) => in_return_type = outside,
                Some(Open::Substitution) => length += template_length(rest, &mut open),
                None => {}
            },
            _ => {}
        }
        let is_comment = byte == b'/' && matches!(rest.first(), Some(b'/' | b'*'));
        if !is_comment && !byte.is_ascii_whitespace() {
            previous = byte;
        }
        at += length;
    }
    bodies
}

/// The length of a quoted text up to its closing quote. If the line has none, as after an apostrophe
/// in JSX, the error is the length that was searched.
fn quoted_length(rest: &[u8], quote: u8) -> Result<usize, usize> {
    let mut at = 0;
    loop {
        match rest.get(at) {
            None | Some(b'\n') => return Err(at),
            Some(b'\\') => at += 2,
            Some(&byte) if byte == quote => return Ok(at + 1),
            Some(_) => at += 1,
        }
    }
}

/// The length of a template's text, up to its end or into its next substitution.
fn template_length(rest: &[u8], open: &mut Vec<Open>) -> usize {
    let mut at = 0;
    loop {
        match rest.get(at) {
            None | Some(b'`') => return at + 1,
            Some(b'\\') => at += 2,
            Some(b'$') if rest.get(at + 1) == Some(&b'{') => {
                open.push(Open::Substitution);
                return at + 2;
            }
            Some(_) => at += 1,
        }
    }
}
