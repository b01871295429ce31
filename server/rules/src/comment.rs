//! The comment `<!-- agentsmap:rule key="value" -->`.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use crate::paths::{self, Globs};
use crate::{sentence, uses};

pub const MARK: &str = "agentsmap:rule";
const SPACED_MARK: &str = "agentsmap: rule";
/// Each key, with what it does.
pub const KEYS: [(Key, &str, &str); 5] = [
    (Key::NoRun, "no-run", "Refuses a command that starts with these words"),
    (Key::NoEdit, "no-edit", "Refuses an edit tool the files that match this glob"),
    (Key::NoUse, "no-use", "Reports code that calls or imports this name or module"),
    (Key::In, "in", "Limits the rule to the files that match this glob"),
    (Key::Except, "except", "Spares the files that match this glob"),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    NoRun,
    NoEdit,
    NoUse,
    In,
    Except,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Rule {
    pub sentence: String,
    /// Where the sentence's line starts.
    pub sentence_start: usize,
    pub entries: Vec<Entry>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Entry {
    pub key: Key,
    pub value: String,
    /// The value's bytes.
    pub range: Range<usize>,
}

/// A comment with a mistake binds no one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mistake {
    pub range: Range<usize>,
    /// What is wrong, and then the fix.
    pub message: String,
}

/// The rules of a Markdown text. A comment in a code span or a fence is only an example.
pub fn read(text: &str) -> Vec<Result<Rule, Mistake>> {
    if !text.contains(MARK) && !text.contains(SPACED_MARK) {
        return Vec::new();
    }
    // The parser ends no line at a lone carriage return. No offset moves.
    let mut text = text.replace("\r\n", " \n").replace('\r', "\n");
    let comments = comments(&text);
    let bodies: Vec<String> = comments.iter().map(|it| text[it.clone()].to_owned()).collect();
    for comment in &comments {
        text.replace_range(comment.clone(), &" ".repeat(comment.len()));
    }
    let floor = |comment: &Range<usize>| {
        let before = comments[..comments.partition_point(|it| it.start < comment.start)].last();
        before.and_then(|it| Some(it.end + text[it.end..].find('\n')? + 1)).unwrap_or(0)
    };
    let rule = |(comment, body): (&Range<usize>, &String)| {
        let body = body["<!--".len()..].trim_start();
        let rest = body.strip_prefix(MARK).or(body.strip_prefix(SPACED_MARK))?;
        let mistake =
            |message: &str| Mistake { range: comment.clone(), message: message.to_owned() };
        let rule = || {
            let inside = rest
                .strip_suffix("-->")
                .ok_or_else(|| mistake("This comment has no end. Close it with `-->`."))?;
            if inside.starts_with(char::is_alphanumeric) {
                return Err(mistake(&format!(
                    "A rule's comment starts with `{MARK}` and a space. Correct it."
                )));
            }
            let entries = entries(inside, comment.end - rest.len())?;
            let has = |keys: &[Key]| entries.iter().any(|it| keys.contains(&it.key));
            if !has(&[Key::NoRun, Key::NoEdit, Key::NoUse]) {
                return Err(mistake(
                    "This rule forbids nothing. Add `no-run`, `no-edit` or `no-use`.",
                ));
            }
            if has(&[Key::In, Key::Except]) && !has(&[Key::NoEdit, Key::NoUse]) {
                return Err(mistake(
                    "`in` and `except` pick files, which `no-run` has none of. Take them out.",
                ));
            }
            let (sentence, sentence_start) = sentence::beside(&text, comment, floor(comment)).ok_or_else(|| {
                mistake(
                    "This rule has no sentence. Put it at the end of one, or on the line above.",
                )
            })?;
            Ok(Rule { sentence, sentence_start, entries })
        };
        Some(rule())
    };
    comments.iter().zip(&bodies).filter_map(rule).collect()
}

impl Rule {
    pub fn values(&self, key: Key) -> impl Iterator<Item = &str> {
        self.entries.iter().filter(move |it| it.key == key).map(|it| it.value.as_str())
    }

    /// Tells whether a path is within `in`, `except` and the `scope` of the rule's file.
    pub fn coverage<'a>(&self, scope: impl IntoIterator<Item = &'a str>) -> impl Fn(&str) -> bool {
        let limits = [Globs::new(self.values(Key::In)), Globs::new(scope)];
        let spared = Globs::new(self.values(Key::Except));
        move |path| {
            limits.iter().all(|it| it.is_empty() || it.matches(path)) && !spared.matches(path)
        }
    }
}

/// Every HTML comment outside code. One that is not closed before the next ends with its line.
fn comments(text: &str) -> Vec<Range<usize>> {
    let events = Parser::new(text).into_offset_iter();
    let code = events
        .filter(|(event, _)| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))));
    let code: Vec<Range<usize>> = code.map(|(_, range)| range).collect();
    let is_code = |at: usize| {
        code.get(code.partition_point(|it| it.end <= at)).is_some_and(|it| it.start <= at)
    };
    let starts: Vec<usize> =
        text.match_indices("<!--").map(|it| it.0).filter(|it| !is_code(*it)).collect();
    let comment = |(index, &start): (usize, &usize)| {
        let rest =
            &text[start + "<!--".len()..starts.get(index + 1).copied().unwrap_or(text.len())];
        let length = rest.find("-->").map(|end| end + "-->".len());
        start..start + "<!--".len() + length.or(rest.find('\n')).unwrap_or(rest.len())
    };
    starts.iter().enumerate().map(comment).collect()
}

/// `inside` starts at the byte `offset` of its text.
fn entries(inside: &str, offset: usize) -> Result<Vec<Entry>, Mistake> {
    let (mut entries, mut rest) = (Vec::new(), inside.trim_start());
    while !rest.is_empty() {
        let start = offset + inside.len() - rest.len();
        let name =
            rest.split(|it: char| it == '=' || it.is_whitespace()).next().unwrap_or_default();
        let mistake = |message: String| Mistake { range: start..start + name.len(), message };
        let key = KEYS.iter().find(|it| it.1 == name).ok_or_else(|| mistake(unknown_key(name)))?.0;
        let quoted = rest[name.len()..].trim_start().strip_prefix('=').map(str::trim_start);
        let parts = quoted.and_then(|quoted| {
            let quote = quoted.chars().next().filter(|it| ['"', '\''].contains(it))?;
            quoted[1..].split_once(quote)
        });
        let (value, after) = parts.ok_or_else(|| {
            mistake(format!(
                "`{name}` has no value in straight quotes. Write it as `{name}=\"…\"`."
            ))
        })?;
        let end = offset + inside.len() - after.len() - 1;
        if let Some(fault) = fault(key, value.trim()) {
            let message = format!("The value of `{name}` cannot be used: {fault}.");
            return Err(Mistake { range: start..end + 1, message });
        }
        entries.push(Entry {
            key,
            value: value.trim().replace(char::is_whitespace, " "),
            range: end - value.len()..end,
        });
        rest = after.trim_start();
    }
    Ok(entries)
}

fn unknown_key(name: &str) -> String {
    let nearest =
        KEYS.iter().map(|it| it.1).find(|key| strsim::levenshtein(name, key) < key.len().min(3));
    match nearest {
        Some(key) => format!("A rule has no key `{name}`. Write `{key}`."),
        None => format!(
            "A rule has no key `{name}`. Use `no-run`, `no-edit`, `no-use`, `in` or `except`."
        ),
    }
}

fn fault(key: Key, value: &str) -> Option<String> {
    let fault = match key {
        _ if value.is_empty() => Some("it is empty"),
        Key::NoRun => (value.contains(['|', '&', ';', '*'])
            || shlex::split(value).is_none_or(|it| it.is_empty()))
        .then_some("give the first words of one command, with no wildcard"),
        Key::NoUse => (!uses::is_name(value))
            .then_some("give one name or module, and repeat the key for another"),
        Key::NoEdit | Key::In | Key::Except => return paths::fault(value),
    };
    fault.map(str::to_owned)
}
