//! An item's facts, as Markdown.

use std::ops::Range;
use std::path::Path;

use agentsmap_manifest::tables::Table;

use super::view::{Ide, Target};

impl Ide<'_> {
    pub fn hover(self, path: &Path, offset: usize) -> Option<(Range<usize>, String)> {
        let (target, range) = self.target_at(path, offset)?;
        Some((range, self.describe(target)?))
    }

    /// The cells of its row, one below the other.
    pub(super) fn describe(self, target: Target<'_>) -> Option<String> {
        let cells = Table::new(self.db, target.app, target.section).cells(target.name)?;
        let ((kind, name), rest) = cells.split_first()?;
        let facts = rest
            .iter()
            .filter(|cell| !cell.1.is_empty())
            .map(|(heading, cell)| format!("\n- {heading}: {cell}"));
        Some(format!("**{kind}** {name}\n{}", facts.collect::<String>()))
    }
}
