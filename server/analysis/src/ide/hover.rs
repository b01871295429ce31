//! An item's facts, as Markdown.

use std::ops::Range;
use std::path::Path;

use agentsmap_frameworks::apps;
use agentsmap_manifest::tables::Table;
use agentsmap_protocol::Section;

use super::view::{Ide, Target};
use crate::wrapping;

impl Ide<'_> {
    pub fn hover(self, path: &Path, offset: usize) -> Option<(Range<usize>, String)> {
        let (target, range) = self.target_at(path, offset)?;
        Some((range, self.describe(target)?))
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
        let routes = app
            .routes
            .iter()
            .filter(|it| target.section == Section::Routes && it.url == target.name);
        let actions = app
            .actions
            .iter()
            .filter(|it| target.section == Section::Actions && it.name == target.name);
        let of_actions =
            actions.filter_map(|it| wrapping::of_handler(&it.wrappers, &it.maybe, it.doubted));
        let wrappers =
            routes.flat_map(wrapping::of_route).chain(of_actions).map(|it| format!("\n- {it}"));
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
