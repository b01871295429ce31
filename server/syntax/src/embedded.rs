//! The code inside a component file, with all else blanked so that no offset moves.

use std::ops::Range;

use crate::words::{find_word, first_word, is_name_char, last_word};

/// Keeps the code of each `<script>`, and the front matter if `has_front_matter` is set. Of the
/// markup, only the reads of env vars are kept.
pub fn scripts_of(text: &str, has_front_matter: bool) -> String {
    let mut kept: Vec<Range<usize>> =
        Vec::from_iter(front_matter(text).filter(|_| has_front_matter));
    let holders = env_holders(text);
    let variable_reads = |markup: Range<usize>| {
        holders.iter().flat_map(move |holder| variable_reads(text, markup.clone(), holder))
    };
    let mut at = kept.first().map_or(0, |code| code.end);
    while let Some(tag) = text[at..].find('<').map(|offset| at + offset) {
        kept.extend(variable_reads(at..tag));
        let until = |end: &str, from: usize| {
            text[from..].find(end).map_or(text.len(), |offset| from + offset)
        };
        at = match first_word(&text[tag + 1..]) {
            "script" => {
                let start = end_of_tag(text, tag);
                let attributes = &text[tag..start];
                let end = if attributes.ends_with("/>") { start } else { until("</script", start) };
                let is_code = !attributes.contains("json")
                    && !attributes.contains("is:inline")
                    && !attributes.contains("text/partytown");
                kept.extend(is_code.then_some(start..end));
                end
            }
            "style" => until("</style", tag + 1),
            "" if text[tag..].starts_with("<!--") => until("-->", tag + 1),
            _ => tag + 1,
        };
    }
    kept.extend(variable_reads(at..text.len()));

    let mut code = vec![b' '; text.len()];
    for range in kept {
        code[range.clone()].copy_from_slice(text[range.clone()].as_bytes());
        // A line break also ends a last `//` comment.
        code.iter_mut().skip(range.end).take(2).zip(*b"\n;").for_each(|(byte, end)| *byte = end);
    }
    String::from_utf8(code).unwrap_or_default()
}

/// The code between the two `---` that open a file.
pub fn front_matter(text: &str) -> Option<Range<usize>> {
    let start = text.len() - text.trim_start().strip_prefix("---")?.len();
    let closing =
        text[start..].match_indices("---").map(|(offset, _)| start + offset).find(|at| {
            let before = text[start..*at].trim_end_matches([' ', '\t']);
            (before.ends_with(['\n', '\r']) || !before.contains('\n'))
                && !text[at + 3..].starts_with('-')
        })?;
    Some(start..closing)
}

/// The offset after the `>` that closes a tag. A `>` inside a quoted attribute does not count.
fn end_of_tag(text: &str, start: usize) -> usize {
    let mut quote = None;
    let end = text[start..].find(|letter: char| {
        quote = match quote {
            None => Some(letter).filter(|letter| matches!(letter, '"' | '\'')),
            open => open.filter(|open| *open != letter),
        };
        letter == '>' && quote.is_none()
    });
    end.map_or(text.len(), |offset| start + offset + 1)
}

/// `env`, and the names that `env as name` or `name = ….env` gives it.
fn env_holders(text: &str) -> Vec<&str> {
    let renamed = find_word(text, "env").filter_map(|at| {
        let after = &text[at + "env".len()..];
        if let Some(alias) = after.trim_start().strip_prefix("as ") {
            return Some(first_word(alias.trim_start()));
        }
        let before =
            text[..at].strip_suffix('.').filter(|_| !after.starts_with(['.', '[', '?']))?;
        let before = before.trim_end_matches(|letter| is_name_char(letter) || letter == '.');
        Some(last_word(before.trim_end().strip_suffix('=')?.trim_end()))
    });
    let mut holders: Vec<&str> = renamed.chain(["env"]).filter(|name| !name.is_empty()).collect();
    holders.sort_unstable();
    holders.dedup();
    holders
}

/// The range of each `holder.NAME` that stands in braces, including a prefix such as `import.meta.`.
fn variable_reads<'t>(
    text: &'t str,
    markup: Range<usize>,
    holder: &'t str,
) -> impl Iterator<Item = Range<usize>> + use<'t> {
    let part = &text[markup.clone()];
    find_word(part, holder).filter_map(move |at| {
        let name = first_word(part[at + holder.len()..].strip_prefix('.')?);
        let start =
            part[..at].trim_end_matches(|letter| is_name_char(letter) || letter == '.').len();
        let is_in_braces =
            part[..start].bytes().rev().take(400).find(|byte| b"{}".contains(byte)) == Some(b'{');
        let is_read = is_in_braces && !name.is_empty() && !part[start..].starts_with('.');
        let end = at + holder.len() + 1 + name.len();
        let end = part.len() - after_literal(&part[end..]).unwrap_or(&part[end..]).len();
        is_read.then(|| markup.start + start..markup.start + end)
    })
}

/// What follows a fallback or a comparison such as `?? "Tea"`, which makes a read optional.
fn after_literal(text: &str) -> Option<&str> {
    let operators = ["??", "||", "===", "!==", "==", "!="];
    let value = operators.iter().find_map(|it| text.trim_start().strip_prefix(it))?.trim_start();
    let quote = value.chars().next().filter(|first| matches!(first, '"' | '\''))?;
    let (inside, after) = value[1..].split_once(quote)?;
    (!inside.contains(['\\', '\n', '\r']) && !inside.contains("env.")).then_some(after)
}
