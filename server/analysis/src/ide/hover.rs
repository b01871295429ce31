//! An item's facts, as Markdown.

use std::ops::Range;
use std::path::Path;

use agentsmap_db::Place;
use agentsmap_frameworks::apps;
use agentsmap_manifest::tables::Table;
use agentsmap_protocol::Section;
use agentsmap_text::cell;

use super::handlers::Shown;
use super::view::{Ide, Target};
use crate::wrapping;

impl Ide<'_> {
    pub fn hover(self, path: &Path, offset: usize) -> Option<(Range<usize>, String)> {
        if let Some((target, range)) = self.target_at(path, offset) {
            return Some((range, self.describe(target)?));
        }
        // A route is defined at one of its handlers, and the others stand for it too.
        let handlers = self.handlers_in(self.file(path), Section::Routes);
        let Shown { app, served, range, .. } =
            handlers.into_iter().find(|it| (it.range.start..=it.range.end).contains(&offset))?;
        Some((range, self.describe(Target { app, section: Section::Routes, name: &served.name })?))
    }

    /// The text at `offset`, if a hover there also says how the file is written. That is a handler, an
    /// action or a procedure, and in any file its first line.
    pub fn guided(self, path: &Path, offset: usize) -> Option<Range<usize>> {
        let (file, sections) =
            (self.file(path), [Section::Routes, Section::Actions, Section::Procedures]);
        let items = (self.definitions())
            .filter(|(item, place)| place.file == file && sections.contains(&item.section));
        let first_line = self.locate(&Place::start(file)).range;
        let mut ranges = (items.map(|(_, place)| self.head_of(place)))
            .chain(self.handlers_in(file, Section::Routes).into_iter().map(|it| it.range))
            .chain([first_line]);
        ranges.find(|it| (it.start..=it.end).contains(&offset))
    }

    /// The cells of its row, one below the other, and then its wrappers and doubts.
    pub(super) fn describe(self, target: Target<'_>) -> Option<String> {
        let cells = Table::new(self.db, target.app, target.section).cells(target.name)?;
        let ((kind, name), rest) = cells.split_first()?;
        let facts = rest
            .iter()
            .filter(|cell| !cell.1.is_empty())
            .map(|(heading, cell)| format!("\n- {heading}: {cell}"));
        let app = apps::facts(self.db, target.app);
        let items = app.items_in(target.section).into_iter().enumerate();
        let wrappers = items
            .filter(|(_, item)| item.name == target.name)
            .flat_map(|(index, _)| wrapping::of_item(app, target.section, index))
            .map(|clause| format!("\n- {}", cell::text(&clause)));
        let own: Vec<_> = self.definitions_of(target).into_iter().map(|it| it.path).collect();
        let doubts = app
            .unfollowed_in(target.section)
            .filter(|it| own.contains(&it.file.under(self.db.root())))
            .map(|it| format!("\n- Not followed in its file: {}", it.reason));
        Some(format!(
            "**{kind}** {name}\n{}",
            facts.chain(wrappers).chain(doubts).collect::<String>()
        ))
    }
}
