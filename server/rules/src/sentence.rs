//! The sentence that a rule's comment stands beside. It is the rule's message.

use std::ops::Range;

const MAX_CHARS: usize = 400;
/// A sentence is wrapped over at most this many further lines.
const MAX_WRAPPED: usize = 6;

/// The sentence for the comment at `comment`, and where its line is. `text` has its comments blanked.
pub(crate) fn beside(text: &str, comment: &Range<usize>) -> Option<(String, usize)> {
    let start = text[..comment.start].rfind('\n').map_or(0, |end| end + 1);
    let mut parts = Vec::new();
    let own = &text[start..comment.start];
    let at = if has_words(own) {
        parts.push(own);
        // The line may continue a sentence that began above.
        let mut above = text[..start].lines().rev().take(MAX_WRAPPED);
        while parts.last().is_some_and(|it| !opens_block(it))
            && let Some(line) = above.next().filter(|it| has_words(it) && !closes(it))
        {
            match line.rsplit_once(". ") {
                Some((_, rest))
                    if !line.trim_start().starts_with(|it: char| it.is_ascii_digit()) =>
                {
                    parts.push(rest);
                    break;
                }
                _ => parts.push(line),
            }
        }
        parts.reverse();
        start
    } else {
        let mut below = text[comment.end..].lines().skip_while(|it| !has_words(it));
        let first = below.next()?;
        parts.push(first);
        for line in below.take(MAX_WRAPPED).take_while(|it| has_words(it) && !opens_block(it)) {
            match line.split_once(". ") {
                _ if parts.last().is_some_and(|it| closes(it)) => break,
                Some((end, _)) => {
                    parts.push(&line[..=end.len()]);
                    break;
                }
                None => parts.push(line),
            }
        }
        first.as_ptr() as usize - text.as_ptr() as usize
    };
    let words = parts.into_iter().flat_map(|line| without_marks(line).split_whitespace());
    let sentence = words.collect::<Vec<_>>().join(" ");
    Some((sentence.chars().filter(|it| !it.is_control()).take(MAX_CHARS).collect(), at))
}

fn has_words(line: &str) -> bool {
    without_marks(line).contains(char::is_alphanumeric)
}

fn closes(line: &str) -> bool {
    line.trim_end().ends_with(['.', '!', '?', '|']) || line.trim_start().starts_with('#')
}

/// Whether the line starts a heading, an item of a list or a row.
fn opens_block(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t', '>']);
    without_marks(line).len() < line.trim_end_matches([' ', '\t', '|']).len()
}

fn without_marks(line: &str) -> &str {
    let line = line.trim_start_matches([' ', '\t', '>', '|']).trim_end_matches([' ', '\t', '|']);
    let (first, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
    let is_number = first.strip_suffix(['.', ')']).is_some_and(|it| it.parse::<u32>().is_ok());
    let is_mark = ["-", "*", "+"].contains(&first) || first.bytes().all(|it| it == b'#');
    if is_number || is_mark { rest } else { line }
}
