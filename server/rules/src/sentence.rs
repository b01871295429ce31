//! The sentence that a rule's comment stands beside. It is the rule's message.

use std::ops::Range;

const MAX_CHARS: usize = 600;
/// A sentence is wrapped over at most this many further lines.
const MAX_WRAPPED: usize = 6;

/// The sentence for the comment at `comment`, and where its line is. `text` has its comments blanked,
/// and the sentence of the comment before ends at `floor`.
pub(crate) fn beside(text: &str, comment: &Range<usize>, floor: usize) -> Option<(String, usize)> {
    let offset = |line: &str| line.as_ptr() as usize - text.as_ptr() as usize;
    let start = text[..comment.start].rfind('\n').map_or(0, |end| end + 1);
    let own = &text[start..comment.start];
    let above = text[..start].lines().next_back().filter(|it| has_words(it));
    let next = text[comment.end..].lines().take(2).find(|it| has_words(it));
    // A comment that ends a paragraph belongs to it.
    let line = match (has_words(own), next, above) {
        (true, ..) => own,
        (false, None, Some(above)) if !above.trim_start().starts_with('#') => above,
        _ => text[comment.end..].lines().find(|it| has_words(it))?,
    };
    let mut parts = vec![line];
    // The line may continue a sentence that began above, and that goes on below.
    let earlier = text[floor.min(offset(line))..offset(line)].lines().rev().take(MAX_WRAPPED);
    for above in earlier.take_while(|it| has_words(it) && !closes(it)) {
        if opens_block(parts[0]) {
            break;
        }
        let rest = without_marks(above).rsplit_once(". ").map(|it| it.1);
        parts.insert(0, rest.unwrap_or(above));
        if rest.is_some() {
            break;
        }
    }
    let later = text[offset(line)..].lines().skip(1).take(MAX_WRAPPED);
    for below in later.take_while(|it| has_words(it) && !opens_block(it)) {
        // A line that starts with a capital starts another rule, unless a comma leads to it.
        let last = parts[parts.len() - 1].trim_end();
        if closes(last)
            || below.trim_start().starts_with(char::is_uppercase) && !last.ends_with(',')
        {
            break;
        }
        parts.push(below.split_inclusive(". ").next().unwrap_or(below));
    }
    let words = parts.into_iter().flat_map(|line| without_marks(line).split_whitespace());
    let sentence = words.collect::<Vec<_>>().join(" ");
    Some((sentence.chars().filter(|it| !it.is_control()).take(MAX_CHARS).collect(), offset(line)))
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
