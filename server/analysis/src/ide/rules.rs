//! A lens on the sentence of each binding rule, and the keys of its comment.

use std::ops::Range;
use std::path::Path;

use agentsmap_claims::rules::{self, Binding};
use agentsmap_db::Place;
use agentsmap_protocol::BindingRule;
use agentsmap_rules::{KEYS, Key, MARK};

use super::view::{Action, Ide, Lens};
use crate::broken_rules::breaches;

/// Each word, with what it does.
type Choices = Vec<(String, String)>;

impl Ide<'_> {
    pub fn rule_lenses(self, path: &Path) -> Vec<Lens> {
        let lens = |binding: &Binding| {
            let range = binding.rule.sentence_start..binding.rule.sentence_start;
            let found = binding.rule.values(Key::NoUse).next().map(|_| breaches(self.db, binding));
            let files = found.as_ref().map(|it| it.chunk_by(|a, b| a.file == b.file).count());
            let title = BindingRule::state(found.as_ref().map(Vec::len).zip(files));
            let mut places: Vec<Place> =
                found.into_iter().flatten().map(|it| Place::bytes(it.file, it.range)).collect();
            places.extend(places.is_empty().then(|| Place::bytes(self.file(path), range.clone())));
            let action = Action::Reveal(places.iter().map(|it| self.locate(it)).collect());
            Lens { range, title: format!("binding rule: {title}"), action }
        };
        if !self.file(path).text(self.db).is_some_and(|text| text.contains(MARK)) {
            return Vec::new();
        }
        rules::all(self.db).iter().filter(|it| it.document == path).map(lens).collect()
    }

    /// What may stand at `offset` in an open comment, each with what it does, and the bytes that it replaces.
    pub fn rule_completions(self, path: &Path, offset: usize) -> Option<(Range<usize>, Choices)> {
        let is_markdown = path.extension().is_some_and(|it| it == "md" || it == "mdc");
        let before = self.file(path).text(self.db).filter(|_| is_markdown)?.get(..offset)?;
        let inside = before.rsplit_once("<!--").map(|it| it.1).filter(|it| !it.contains("-->"))?;
        let word = inside.rsplit(char::is_whitespace).next()?;
        let choices = match inside.trim_start() {
            start if MARK.starts_with(start) => {
                vec![(MARK.to_owned(), "Makes the sentence beside this comment binding".to_owned())]
            }
            start
                if start.starts_with(MARK)
                    && start.matches('"').count() % 2 == 0
                    && !word.contains('=') =>
            {
                KEYS.iter()
                    .map(|(_, name, effect)| (format!("{name}="), (*effect).to_owned()))
                    .collect()
            }
            _ => return None,
        };
        Some((offset - word.len()..offset, choices))
    }
}
