//! The commands that a README or an instruction file names only to warn against them.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::merge;
use crate::sources::Sources;

/// Stands for a span of code within prose.
const SPAN: char = '\0';

#[derive(Debug, Default)]
pub struct Warnings(Vec<String>);

impl Warnings {
    pub fn read(markdown: &str) -> Self {
        let mut found = Vec::new();
        let (mut text, mut spans) = (String::new(), Vec::new());
        // A warning reaches what it introduces: a section, a list or a block.
        let (mut section, mut lists, mut leads) = (None, Vec::new(), false);
        for event in Parser::new(markdown) {
            let is_within = section.is_some() || lists.contains(&true);
            match &event {
                Event::Text(more) => text.extend(more.chars().filter(|it| *it != SPAN)),
                Event::Code(code) => {
                    text.push(SPAN);
                    spans.push(code.to_string());
                }
                Event::SoftBreak | Event::HardBreak => text.push(' '),
                Event::End(TagEnd::CodeBlock) => {
                    found.extend(in_block(&std::mem::take(&mut text), is_within || leads));
                    leads = false;
                }
                Event::End(TagEnd::Heading(level)) => {
                    section = section.filter(|above| above < level);
                    section = section.or(is_warning(&text).then_some(*level));
                    (text, spans, leads) = Default::default();
                }
                Event::Start(Tag::CodeBlock(_) | Tag::List(_) | Tag::Heading { .. })
                | Event::End(TagEnd::Paragraph | TagEnd::Item) => {
                    let mut code = spans.drain(..);
                    let clauses = pattern!(r"(?i)[.!?;]\s+|[,:—] *(but |instead,? )?(use|prefer) ");
                    for clause in clauses.split(text.trim()).filter(|it| !it.is_empty()) {
                        // What comes before "instead of" is the advice.
                        let turn = pattern!(r"(?i)instead of|rather than|, (and )?(not|never) ");
                        let turn = turn.find(clause).map_or(clause.len(), |it| it.start());
                        let warns = is_warning(&clause[..turn]);
                        for ((at, _), span) in clause.match_indices(SPAN).zip(&mut code) {
                            found.extend((is_within || warns || at > turn).then_some(span));
                        }
                        leads = warns && (clause.ends_with(':') || !clause.contains(SPAN));
                    }
                    text.clear();
                }
                _ => {}
            }
            match event {
                Event::Start(Tag::List(_)) => lists.push(leads),
                Event::End(TagEnd::List(_)) => {
                    lists.pop();
                    leads = false;
                }
                _ => {}
            }
        }
        Self(found.iter().flat_map(|line| line.split("&&")).map(plain).collect())
    }

    /// Adds the warnings in the user's own words in the project's instruction files.
    pub fn add_instructions(&mut self, sources: &Sources) {
        let names = ["AGENTS.md", "CLAUDE.md", ".claude/AGENTS.md", ".claude/CLAUDE.md"];
        for file in names.into_iter().filter_map(|name| sources.open(name)) {
            self.0.extend(Self::read(&merge::theirs(file.text.as_bytes())).0);
        }
    }

    pub fn forbid(&self, command: &str) -> bool {
        command.split("&&").any(|part| self.0.contains(&plain(part)))
    }
}

/// A comment warns against its own line, or those below it up to a gap.
fn in_block(code: &str, is_all: bool) -> Vec<String> {
    let mut is_below = false;
    let mut found = Vec::new();
    for line in code.replace("\\\n", " ").lines() {
        let (command, comment) = line.split_once('#').unwrap_or((line, ""));
        if command.trim().is_empty() {
            is_below = is_warning(comment);
        } else if is_all || is_below || is_warning(comment) {
            found.push(command.to_owned());
        }
    }
    found
}

fn is_warning(text: &str) -> bool {
    let harmless = pattern!(r"(?i)(n['’]t|not|never) forget|\bif [^,]*|\bto avoid\b");
    pattern!(concat!(
        r"(?i)\b(never|avoid|do not|don['’]?t|(must|should)( not|n['’]t)|no longer|deprecated",
        r"|danger(ous)?|destructive|forbidden|not to (run|use)|under no circumstances)\b",
    ))
    .is_match(&harmless.replace_all(text, ""))
}

/// `$ pnpm seed` and `pnpm run seed` are one command.
fn plain(command: &str) -> String {
    let words = command.split_whitespace().filter(|word| !matches!(*word, "$" | "run"));
    words.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_warning_reaches_only_its_own_command() {
        for text in [
            "Never run `make a` here. Run `make b`.",
            "Don't use `make a`, use `make b`.",
            "Run `make b` instead of `make a`.",
            "`make a` must **not** be run. Don't forget `make b`.",
            "Do not run:\n```\n$ make a\n```\nIf you don't have it, run `make b`.",
            "Avoid these:\n- `make a`\n\nRun `make b`.",
            "```\nmake a # never here\nmake b\n```",
            "## Deprecated\n`make a`\n## Build\n`make b`",
        ] {
            let warnings = Warnings::read(text);
            assert!(warnings.forbid("make a") && !warnings.forbid("make b"), "{text}");
        }
    }
}
