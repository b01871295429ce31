//! `.env.example`, with its comments, which dotenv parsers drop. No other `.env` file is ever read.

use std::ops::Range;

use agentsmap_db::{File, project, walk};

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
    let is_ignored = || walk::is_ignored(db, project::outermost(db), file.path(db), false);
    (file.is_file(db) && (!is_ignored() || file.is_tracked(db))).then_some(file)
}

#[salsa::tracked]
pub fn variables(db: &dyn Db, root: File) -> Vec<Variable> {
    parse(file(db, root).and_then(|file| file.text(db)).unwrap_or_default())
}

pub fn parse(text: &str) -> Vec<Variable> {
    let mut variables = Vec::new();
    let mut above: Vec<&str> = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let (whole_line, mut next) = split_line(rest);
        let line = whole_line.trim_start();
        let comment =
            line.strip_prefix('#').map(|comment| comment.trim_start_matches('#').trim_start());
        match assignment(comment.unwrap_or(line))
            .filter(|(name, _)| comment.is_none() || !name.contains(char::is_lowercase))
        {
            Some((name, after)) => {
                let offset = |part: &str| part.as_ptr() as usize - text.as_ptr() as usize;
                // A quoted value may span several lines, unless its line is commented out.
                let (value, tail) =
                    value(if comment.is_some() { after } else { &text[offset(after)..] });
                if comment.is_none() {
                    next = split_line(tail).1;
                }
                let beside = split_line(tail)
                    .0
                    .trim()
                    .strip_prefix('#')
                    .map(str::trim)
                    .filter(|beside| !beside.is_empty());
                // One word above a run of variables, such as `# Server`, heads them all.
                if matches!(above[..], [word] if !word.contains(' '))
                    && assignment(split_line(next).0).is_some()
                {
                    above.clear();
                }
                variables.push(Variable {
                    name: name.to_owned(),
                    value: if comment.is_some() { String::new() } else { value },
                    is_commented_out: comment.is_some(),
                    comment: (!above.is_empty())
                        .then(|| above.join(" "))
                        .or(beside.map(str::to_owned)),
                    range: offset(name)..offset(name) + name.len(),
                });
                above.clear();
            }
            None => match comment.map(str::trim_end) {
                Some("") => {}
                // A rule such as `# -----` ends a heading, which describes no one variable.
                Some(words) if words.contains(char::is_alphanumeric) && !is_banner(words) => {
                    above.push(words)
                }
                _ => above.clear(),
            },
        }
        rest = next;
    }
    variables
}

fn is_banner(comment: &str) -> bool {
    ["--", "==", "**", "──"].iter().any(|rule| comment.starts_with(rule) && comment.ends_with(rule))
}

fn split_line(text: &str) -> (&str, &str) {
    let (line, rest) = text.split_at(text.find(['\n', '\r']).unwrap_or(text.len()));
    (line, rest.strip_prefix("\r\n").or_else(|| rest.get(1..)).unwrap_or(rest))
}

fn assignment(line: &str) -> Option<(&str, &str)> {
    let (name, after) = line.strip_prefix("export ").unwrap_or(line).split_once('=')?;
    let name = name.trim();
    let is_name = name.starts_with(|letter: char| !letter.is_ascii_digit())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    is_name.then_some((name, after))
}

/// The value at the start of `text`, and what follows it.
fn value(text: &str) -> (String, &str) {
    let text = text.trim_start_matches([' ', '\t']);
    if let Some(quote) = text.chars().next().filter(|first| ['"', '\'', '`'].contains(first))
        && let Some((end, _)) =
            text.match_indices(quote).skip(1).find(|(at, _)| !text[..*at].ends_with('\\'))
    {
        let inner = text[1..end].replace("\r\n", "\n");
        return (
            if quote == '"' { inner.replace("\\n", "\n").replace("\\\"", "\"") } else { inner },
            &text[end + 1..],
        );
    }
    let (bare, tail) = text.split_at(text.find(['#', '\n', '\r']).unwrap_or(text.len()));
    (bare.trim().to_owned(), tail)
}
