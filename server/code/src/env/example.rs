//! `.env.example`, with its comments, which dotenv parsers drop. No other `.env` file is ever read.

use std::ops::Range;

use agentsmap_db::{File, checkout, ignored};
use agentsmap_text::secrets;

use crate::Db;

pub const FILE_NAME: &str = ".env.example";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    /// The example value. It is empty if the line is commented out.
    pub value: String,
    pub is_commented_out: bool,
    pub comment: Option<String>,
    /// The bytes of the name.
    pub range: Range<usize>,
}

/// A link may lead to the real `.env`, and a file that git ignores is missing from other checkouts,
/// unless it is committed all the same.
pub fn file(db: &dyn Db, root: File) -> Option<File> {
    let file = root.child(db, FILE_NAME);
    // An unpacked archive has only committed files, and no index to say so.
    let is_local =
        || ignored::is_local(db, file, false) && checkout::is_tracked(db, file).is_some();
    (file.is_file(db) && !is_local()).then_some(file)
}

#[salsa::tracked]
pub fn variables(db: &dyn Db, root: File) -> Vec<Variable> {
    parse(file(db, root).and_then(|file| file.text(db)).unwrap_or_default())
}

pub fn parse(text: &str) -> Vec<Variable> {
    let offset = |part: &str| part.as_ptr() as usize - text.as_ptr() as usize;
    let mut variables = Vec::new();
    let mut above: Vec<&str> = Vec::new();
    let (mut rest, mut is_in_run) = (text, false);
    while !rest.is_empty() {
        let (line, next) = split_line(rest);
        rest = next;
        let Some(entry) = Assignment::in_line(line) else {
            match comment_in(line) {
                Some("") => {}
                // A rule such as `# -----` ends a heading, which describes no one variable.
                Some(words) if words.contains(char::is_alphanumeric) && !is_banner(words) => {
                    above.push(words)
                }
                _ => (above, is_in_run) = (Vec::new(), false),
            }
            continue;
        };
        let (value, tail) = value(&text[offset(entry.after)..]);
        let (beside, below) = split_line(tail);
        rest = below;
        let name = entry.name;
        let beside = beside.starts_with([' ', '\t']).then(|| comment_in(beside)).flatten();
        // A comment above a run of variables is about them all, unless it names this one. Inside a
        // run, it is about those that are related.
        let next = Assignment::in_line(split_line(rest).0).filter(|it| it.name != name);
        let heads_others = next.is_some_and(|it| !is_in_run || are_related(name, it.name))
            && !above.iter().any(|line| line.contains(name));
        is_in_run = true;
        let lines =
            if heads_others || above.is_empty() { Vec::from_iter(beside) } else { above.clone() };
        variables.push(Variable {
            name: name.to_owned(),
            comment: description(&lines, name, &value),
            value: if entry.is_commented_out { String::new() } else { value },
            is_commented_out: entry.is_commented_out,
            range: offset(name)..offset(name) + name.len(),
        });
        above.clear();
    }
    variables
}

struct Assignment<'t> {
    name: &'t str,
    /// What follows the `=` or the `:`.
    after: &'t str,
    is_commented_out: bool,
}

impl<'t> Assignment<'t> {
    fn in_line(line: &'t str) -> Option<Self> {
        let comment = comment_in(line);
        let code = comment.unwrap_or(line.trim_start());
        let exported = code.strip_prefix("export").filter(|rest| rest.starts_with([' ', '\t']));
        let code = exported.map_or(code, str::trim_start);
        let is_name_part = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        let (name, rest) = code.split_at(code.find(|it| !is_name_part(it))?);
        let after = match comment {
            // In a comment, `NOTE: …` and `port=80` are prose.
            Some(_) if name.contains(char::is_lowercase) => None,
            Some(_) => rest.trim_start().strip_prefix('='),
            None => rest.trim_start().strip_prefix('=').or(rest.strip_prefix(": ")),
        };
        let is_name = name.starts_with(|letter: char| !letter.is_ascii_digit());
        is_name.then_some(Self { name, after: after?, is_commented_out: comment.is_some() })
    }
}

fn comment_in(line: &str) -> Option<&str> {
    Some(line.trim_start().strip_prefix('#')?.trim_start_matches('#').trim())
}

/// The prose among a variable's comments. It holds no command, and no value or part of one.
fn description(lines: &[&str], name: &str, value: &str) -> Option<String> {
    let is_prose = |line: &&str| {
        let words = || line.split_whitespace();
        let is_command = line.starts_with(|first: char| first.is_lowercase() || first == '$')
            && words().any(|word| word.starts_with('-') && word.contains(char::is_alphabetic));
        let is_value = words().next().is_some_and(|first| first.contains('='))
            || (words().count() == 1
                && !line.trim_end_matches('.').chars().all(char::is_alphabetic));
        let repeats_value = value.len() >= MIN_SECRET_BYTES && line.contains(value)
            || secrets::names_credential(name)
                && !value.is_empty()
                && words().any(|it| secrets::bare(it) == value);
        !is_command && !is_value && !repeats_value && !secrets::may_state_value(line)
    };
    // The lines after one that is no prose may continue it.
    let prose: Vec<&str> = lines.iter().copied().take_while(is_prose).collect();
    Some(prose.join(" ")).filter(|text| !text.is_empty() && !text.ends_with(':'))
}

/// A shorter value, such as `true` or `3000`, may well be a word of the description.
const MIN_SECRET_BYTES: usize = 12;

fn is_banner(comment: &str) -> bool {
    ["--", "==", "**", "──"].iter().any(|rule| comment.starts_with(rule) && comment.ends_with(rule))
}

fn split_line(text: &str) -> (&str, &str) {
    let (line, rest) = text.split_at(text.find(['\n', '\r']).unwrap_or(text.len()));
    (line, rest.strip_prefix("\r\n").or_else(|| rest.get(1..)).unwrap_or(rest))
}

/// The value at the start of `text`, and what follows it. A quoted value may span several lines.
fn value(text: &str) -> (String, &str) {
    let trimmed = text.trim_start_matches([' ', '\t']);
    if let Some(quote) = trimmed.chars().next().filter(|first| ['"', '\'', '`'].contains(first))
        && let Some(end) = closing_quote(trimmed, quote)
    {
        let inner = trimmed[1..end].replace("\r\n", "\n");
        return (
            if quote == '"' { inner.replace("\\n", "\n").replace("\\\"", "\"") } else { inner },
            &trimmed[end + 1..],
        );
    }
    // Some readers end a value at any `#`. What follows one without a space may still be secret.
    let line = split_line(text).0;
    let (bare, tail) = text.split_at(line.find(" #").or(line.find("\t#")).unwrap_or(line.len()));
    (bare.trim().to_owned(), tail)
}

/// As for dotenv, a closing quote is followed by nothing on its line but a comment.
fn closing_quote(text: &str, quote: char) -> Option<usize> {
    for (at, _) in text.match_indices(quote).skip(1) {
        let after = split_line(&text[at + 1..]).0.trim_start();
        let is_escaped = text[..at].ends_with('\\') && !text[..at].ends_with("\\\\");
        if (after.is_empty() || after.starts_with('#'))
            && (!is_escaped || !text[..at].contains('\n'))
        {
            return Some(at);
        } else if !is_escaped {
            return None;
        }
    }
    None
}

/// Whether two variables' names start with the same word.
pub fn are_related(one: &str, other: &str) -> bool {
    one.split('_').next() == other.split('_').next()
}
