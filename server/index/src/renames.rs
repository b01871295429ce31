//! Knows a definition again under a new name.

use std::collections::BTreeSet;

use agentsmap_db::history::Vocabulary;
use agentsmap_text::tasks::Task;

use crate::facts::{Definition, Outline};
use crate::languages::outline_of;
use crate::mentions::is_name_part;
use crate::vocabulary::{defined, scripts};

/// Unrelated stubs share these words, so they do not show that two definitions are the same.
const FILLER: &str = "Error Exception None NotImplementedError TODO args bool constructor error false \
    int panic self str string super todo true unimplemented";

/// What `name` is called in the `new` text of a file: a new name with exactly its definition, which no
/// other name has in either text.
pub fn successor(
    vocabulary: Vocabulary,
    file_name: &str,
    name: &str,
    old: &str,
    new: &str,
) -> Option<String> {
    let (before, after) = (bodies(vocabulary, file_name, old), bodies(vocabulary, file_name, new));
    let (_, body) = before.iter().find(|(other, _)| other == name)?;
    let only_name = |list: &[(String, String)]| {
        let mut same = list.iter().filter(|(_, other)| other == body);
        same.next().filter(|_| same.next().is_none()).map(|(name, _)| name.clone())
    };
    only_name(&before)?;
    only_name(&after).filter(|new| !defined(vocabulary, file_name, old).names.contains(new))
}

/// Each name with the rest of its definition, if that says more than a stub or a plain value does.
fn bodies(vocabulary: Vocabulary, file_name: &str, text: &str) -> Vec<(String, String)> {
    match vocabulary {
        Vocabulary::Code => {
            let outline = outline_of(file_name, text).unwrap_or_default();
            let body = |it: &Definition| Some((it.name.clone(), of_code(text, &outline, it)?));
            outline.definitions.iter().filter_map(body).collect()
        }
        Vocabulary::Scripts => scripts(text),
        Vocabulary::Dependencies => Vec::new(),
        Vocabulary::Tasks(runner) => {
            let body = |it: &Task<'_>| Some((it.name.to_owned(), of_task(text, it)?));
            runner.tasks(text).list.iter().filter_map(body).collect()
        }
    }
}

fn of_code(text: &str, outline: &Outline, definition: &Definition) -> Option<String> {
    let Definition { name, name_span, span, .. } = definition;
    // Only a call of itself loses the name. In a string, the name is what tells two definitions apart.
    let rest = text.get(name_span.end..span.end)?.replace(&format!("{name}("), "(");
    let body = [text.get(span.start..name_span.start)?, &rest].concat();
    let words = outline.uses_within(span).iter().map(|it| it.name.as_str());
    if_telling(body.split(['\n', '\r']), words.filter(|word| word != name))
}

fn of_task(text: &str, task: &Task<'_>) -> Option<String> {
    let start = (task.name.as_ptr() as usize).checked_sub(text.as_ptr() as usize)?;
    let before = text.get(..start)?.rsplit(['\n', '\r']).next()?;
    let head = [before, text.get(start + task.name.len()..)?.lines().next()?].concat();
    let lines = || [head.as_str()].into_iter().chain(task.body.iter().copied());
    if_telling(lines(), lines().flat_map(|line| line.split(|letter| !is_name_part(letter))))
}

/// Joins the lines without their indents, if there are enough words to know them by.
fn if_telling<'a>(
    lines: impl Iterator<Item = &'a str>,
    words: impl Iterator<Item = &'a str>,
) -> Option<String> {
    let lines: Vec<&str> = lines.map(str::trim).filter(|line| !line.is_empty()).collect();
    let is_telling = |word: &&str| {
        word.starts_with(|letter: char| letter.is_ascii_alphabetic())
            && !FILLER.split(' ').any(|filler| filler == *word)
    };
    let words: BTreeSet<&str> = words.filter(is_telling).collect();
    (words.len() >= if lines.len() > 1 { 2 } else { 4 }).then(|| lines.join("\n"))
}
