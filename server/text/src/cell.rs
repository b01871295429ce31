//! Putting a user's text into a table so that it stays text, in its own cell.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// Escapes prose for a cell. Its code spans are kept, and any other markup is escaped.
pub fn text(prose: &str) -> String {
    let line = one_line(prose);
    if !line.contains(['\\', '`', '*', '_', '[', '<', '&', '~', '@', '|']) {
        return line;
    }
    // The first word keeps a leading `#` or `-` from starting a block.
    let probe = format!("x {line}");
    let events: Vec<_> =
        Parser::new_ext(&probe, Options::ENABLE_STRIKETHROUGH).into_offset_iter().collect();
    let mut plain = String::new();
    for (event, range) in &events {
        match event {
            Event::Text(words) => plain += words,
            Event::Code(_) => plain += &probe[range.clone()],
            Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {}
            _ => plain.push('\0'),
        }
    }
    // Each of these changes how the text around it is read, once it is escaped.
    let has_markup = plain != probe || ["\\|", "@", "<!--"].iter().any(|part| line.contains(part));
    let (mut cell, mut done) = (String::new(), 2);
    for (event, range) in &events {
        if let Event::Code(inner) = event
            && !inner.contains("<!--")
        {
            cell += &words(&probe, done..range.start, has_markup);
            cell += &code(inner);
            done = range.end;
        }
    }
    cell + &words(&probe, done..probe.len(), has_markup)
}

/// The part of `line` between two code spans, or between one and an end.
fn words(line: &str, part: Range<usize>, has_markup: bool) -> String {
    let (mut escaped, mut end) = (String::new(), part.start);
    for word in line[part].split_inclusive(' ') {
        // Two code spans that touch would read as one.
        let stands_alone =
            line[..end].ends_with(' ') && (word.ends_with(' ') || end + word.len() == line.len());
        end += word.len();
        // In CLAUDE.md, a bare `@name` imports a file.
        let is_import = word.trim_end().len() > 1 && word.starts_with('@');
        if is_import && stands_alone && !word.contains("<!--") {
            escaped += &(code(word.trim_end()) + &word[word.trim_end().len()..]);
            continue;
        }
        for (at, letter) in word.char_indices() {
            let (before, after) = (&word[..at], &word[at + letter.len_utf8()..]);
            let is_inside_word =
                before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
            match letter {
                '<' if after.starts_with(|next: char| {
                    next.is_ascii_alphabetic() || "!/?".contains(next)
                }) =>
                {
                    escaped += "&lt;"
                }
                '|' | '`' => escaped.extend(['\\', letter]),
                '@' if is_import && at == 0 => escaped.extend(['\\', letter]),
                '_' if is_inside_word => escaped.push(letter),
                '\\' | '*' | '_' | '[' | '<' | '&' | '~' if has_markup => {
                    escaped.extend(['\\', letter])
                }
                _ => escaped.push(letter),
            }
        }
    }
    escaped
}

pub fn code(source: &str) -> String {
    if !source.is_empty()
        && source.bytes().all(|byte| byte.is_ascii_graphic() && !b"`|".contains(&byte))
    {
        return ["`", source, "`"].concat();
    }
    let source = if source.contains(is_break) { one_line(source) } else { source.to_owned() };
    if source.is_empty() {
        return String::new();
    }
    let longest_run = source.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let pad = if longest_run > 0 || unpadded(&source).is_some() { " " } else { "" };
    format!("{fence}{pad}{}{pad}{fence}", source.replace('|', "\\|"))
}

/// Escapes JSON, or a type made from it, for a cell. Any character of a string may become a JSON
/// escape.
pub fn json(source: &str) -> String {
    let mut escaped = String::new();
    for letter in source.replace("\\|", "\\\\u007c").replace("<!--", "\\u003c!--").chars() {
        if is_break(letter) {
            escaped += &format!("\\u{:04x}", u32::from(letter))
        } else {
            escaped.push(letter)
        }
    }
    code(&escaped)
}

/// The text of the code span that starts `cell`.
pub fn leading_code(cell: &str) -> Option<String> {
    let fence = &cell[..cell.len() - cell.trim_start_matches('`').len()];
    let inner = cell[fence.len()..].split_once(fence).filter(|_| !fence.is_empty())?.0;
    Some(unpadded(inner).unwrap_or(inner).replace("\\|", "|"))
}

/// A reader takes one space off each end of a code span, if both have one.
fn unpadded(span: &str) -> Option<&str> {
    span.strip_prefix(' ')?.strip_suffix(' ').filter(|rest| rest.contains(|letter| letter != ' '))
}

fn one_line(prose: &str) -> String {
    prose
        .split(|letter: char| letter == ' ' || is_break(letter))
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

fn is_break(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}')
}
