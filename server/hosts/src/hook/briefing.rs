//! The difference between the files and what a conversation has of them.

use std::path::Path;

use super::conversation::{Conversation, Known, Sibling};
use super::message::{self, Part};
use super::{InstructionFile, changes, layout, siblings, template};
use crate::scope::Scope;

pub(super) struct Briefing<'a> {
    scope: &'a Scope,
    parts: Vec<Part>,
    siblings: Vec<String>,
    /// What the conversation has afterwards.
    pub outcome: Conversation,
}

impl<'a> Briefing<'a> {
    pub fn new(scope: &'a Scope, files: &[InstructionFile], has: &Conversation) -> Self {
        let mut outcome =
            Conversation { start: has.start.clone(), files: Vec::new(), siblings: Vec::new() };
        let mut parts = Vec::new();
        for InstructionFile { path, real, text, rest, .. } in files {
            let text = text.as_deref().map(|text| template::expand(text, scope));
            let known = has.find(real);
            parts.extend(match known {
                Some(known) => change(path, known.text.as_deref(), text.as_deref()),
                None => {
                    let rest = rest.as_deref().map(|rest| template::expand(rest, scope));
                    whole(path, rest.as_deref().or(text.as_deref()), scope.settings.threshold)
                }
            });
            let loaded = known.and_then(|known| known.loaded.clone());
            outcome.files.push(Known { path: path.clone(), real: real.clone(), text, loaded });
        }
        for known in has.files.iter().filter(|it| files.iter().all(|file| file.real != it.real)) {
            if known.real.exists() && known.path.exists() {
                // The agent has left this file's folder but may come back, so we remember what it
                // has.
                outcome.files.push(known.clone());
            } else if files.iter().all(|file| file.path != known.path) {
                let short = format!("{} was deleted, and no longer applies.", known.path.display());
                parts.push(Part { full: None, short });
            }
        }
        for named in has.siblings.iter().filter(|it| files.iter().all(|file| file.real != it.real))
        {
            let (now, path) = (Sibling::read(&named.path), named.path.display());
            let short = match &now {
                Some(now) if now == named => None,
                Some(_) => {
                    Some(format!("{path} has changed: read it again before you work there."))
                }
                None => Some(format!("{path} was deleted, and no longer applies.")),
            };
            parts.extend(short.map(|short| Part { full: None, short }));
            outcome.siblings.extend(now);
        }
        Self { scope, parts, siblings: Vec::new(), outcome }
    }

    pub fn name_siblings(&mut self) {
        let others = siblings::find(self.scope).into_iter();
        let others = others.filter(|(_, real)| self.outcome.find(real).is_none());
        let paths: Vec<_> = others.map(|(path, _)| path).collect();
        self.siblings = paths.iter().map(|path| format!("- {}", path.display())).collect();
        let named = paths.iter().take(message::MAX_SIBLINGS);
        self.outcome.siblings = named.filter_map(|path| Sibling::read(path)).collect();
    }

    pub fn add(&mut self, short: String) {
        self.parts.extend((!short.is_empty()).then_some(Part { full: None, short }));
    }

    pub fn text(&self, room: usize) -> String {
        message::compose(&self.parts, &self.siblings, room)
    }
}

fn whole(path: &Path, text: Option<&str>, threshold: usize) -> Option<Part> {
    if text.is_some_and(|text| text.trim().is_empty()) {
        return None;
    }
    let path = path.display();
    let inline = text.map(layout::compact).filter(|text| text.lines().count() <= threshold);
    Some(Part {
        full: inline
            .map(|text| format!("Project instructions from {path}:\n\n{}", text.trim_end())),
        short: format!("Read {path} before you work here: it holds project instructions."),
    })
}

fn change(path: &Path, old: Option<&str>, new: Option<&str>) -> Option<Part> {
    let rows = match old.zip(new) {
        _ if old == new => return None,
        Some((old, new)) => {
            let (old, new) = layout::comparable(old, new);
            changes::rows(&old, &new)
        }
        None => None,
    };
    if rows.as_ref().is_some_and(String::is_empty) {
        return None;
    }
    let path = path.display();
    Some(Part {
        full: rows
            .map(|rows| format!("{path} has changed (`+` is new, `-` no longer holds):{rows}")),
        short: format!("Read {path} again: it has changed."),
    })
}
