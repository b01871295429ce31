//! The values of string literals and property keys.

use std::str::Chars;

use tree_sitter::Node;

use crate::tree::{Source, Syntax};

impl<'t> Source<'t> {
    /// The value of a string, or of a template without substitutions.
    pub fn string(self, node: Node) -> Option<String> {
        let is_literal = match node.kind() {
            "string" => true,
            "template_string" | "template_literal_type" => {
                node.parts().iter().all(|part| !part.kind().starts_with("template_"))
            }
            _ => false,
        };
        (is_literal && !node.has_error()).then(|| decode(self.slice(inside_quotes(node))))
    }

    /// The name that a key, or an imported or exported name, spells out.
    pub fn key(self, node: Node) -> Option<String> {
        match node.kind() {
            _ if node.has_error() => None,
            "computed_property_name" => self.string(node.first_part()?.unwrapped()),
            "string" | "template_string" => self.string(node),
            _ => Some(self.of(node).to_owned()),
        }
    }

    /// The object and the key of `a.b`, `a?.b` or `a["b"]`.
    pub fn member_access(self, node: Node<'t>) -> Option<(Node<'t>, Node<'t>)> {
        let key = match node.kind() {
            "member_expression" => node.field("property")?,
            "subscript_expression" => Some(node.field("index")?.unwrapped())
                .filter(|index| self.string(*index).is_some())?,
            _ => return None,
        };
        Some((node.field("object")?, key))
    }
}

/// The range of a key or literal, without its quotes if it has any.
pub(crate) fn inside_quotes(node: Node) -> std::ops::Range<usize> {
    match node.kind() {
        "string" | "template_string" | "template_literal_type" if !node.has_error() => {
            node.start_byte() + 1..node.end_byte() - 1
        }
        _ => node.byte_range(),
    }
}

/// Decodes escapes. As in a template, every kind of line break becomes `\n`.
pub(crate) fn decode(raw: &str) -> String {
    if !raw.contains(['\\', '\r']) {
        return raw.to_owned();
    }
    let raw = raw.replace("\r\n", "\n").replace('\r', "\n");
    // This collects UTF-16 units, because two escapes may spell one character.
    let mut units = Vec::with_capacity(raw.len());
    let mut rest = raw.chars();
    while let Some(next) = rest.next() {
        let code = if next == '\\' { escape(&mut rest) } else { Some(next.into()) };
        match code.map(|code| char::from_u32(code).ok_or(code)) {
            Some(Ok(character)) => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
            Some(Err(surrogate)) => units.extend(u16::try_from(surrogate).ok()),
            None => {}
        }
    }
    String::from_utf16_lossy(&units)
}

/// The code that follows a backslash; `None` for a line continuation or a malformed escape.
fn escape(rest: &mut Chars) -> Option<u32> {
    let hex = |digits: String| u32::from_str_radix(&digits, 16).ok();
    Some(match rest.next()? {
        '0' => 0,
        'b' => 0x08,
        't' => 0x09,
        'n' => 0x0a,
        'v' => 0x0b,
        'f' => 0x0c,
        'r' => 0x0d,
        'x' => hex(rest.take(2).collect())?,
        'u' if rest.as_str().starts_with('{') => {
            hex(rest.skip(1).take_while(|&digit| digit != '}').collect())?
        }
        'u' => hex(rest.take(4).collect())?,
        '\n' | '\u{2028}' | '\u{2029}' => return None,
        other => other.into(),
    })
}
