//! The names that may stand at the cursor. Code that is being typed seldom parses, so this looks
//! only at the text before the name.

use std::ops::Range;
use std::path::Path;

use agentsmap_code as code;
use agentsmap_frameworks::apps;
use agentsmap_protocol::Section;

use super::view::{Ide, is_identifier_part, is_name_part, word_at};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Completions {
    pub section: Section,
    /// What a choice replaces.
    pub range: Range<usize>,
    /// Each name, with its main fact.
    pub names: Vec<(String, String)>,
}

impl Ide<'_> {
    pub fn completions(self, path: &Path, offset: usize) -> Option<Completions> {
        let file = self.file(path);
        let text = file.text(self.db).filter(|_| code::dialect(file.name(self.db)).is_some())?;
        let app = apps::owner(self.db, file)?;
        let (variable, name) =
            (word_at(text, offset, is_identifier_part), word_at(text, offset, is_name_part));
        let (section, range) = match expects_variable(&text[..variable.start]) {
            true => (Section::Env, variable),
            false => (app.framework().parts().hints?.expects(&text[..name.start])?, name),
        };
        let (facts, typed) = (&apps::whole(self.db, app).facts, &text[range.clone()]);
        // A half-typed variable counts as read, and must not offer itself.
        let is_echo = |name: &str| {
            let target = super::view::Target { app, section, name };
            section == Section::Env
                && name == typed
                && self.definitions_of(target) == self.references_to(target)
        };
        let items =
            facts.items().into_iter().filter(|item| item.section == section && !is_echo(item.name));
        let mut names: Vec<_> = items.map(|item| (item.name.to_owned(), item.detail)).collect();
        if section == Section::Env {
            for example in agentsmap_code::env::example::variables(self.db, app.root) {
                if names.iter().all(|(name, _)| *name != example.name) {
                    names.push((example.name.clone(), example.comment.clone().unwrap_or_default()));
                }
            }
        }
        Some(Completions { section, range, names })
    }
}

fn expects_variable(before: &str) -> bool {
    let holder = match before.strip_suffix(['"', '\'', '`']) {
        Some(call) if call.ends_with("getEnv(") => return true,
        Some(index) => index.strip_suffix('['),
        None => before.strip_suffix('.').map(|holder| holder.trim_end_matches('?')),
    };
    holder
        .and_then(|holder| holder.strip_suffix("env"))
        .is_some_and(|rest| !rest.ends_with(is_identifier_part))
}
