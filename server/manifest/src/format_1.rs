//! Blocks of format 1, which had a row for every item. Such a block passes `check` for as long as
//! those rows are right, so that an upgrade does not fail anyone's CI.

use agentsmap_frameworks::Db;
use agentsmap_frameworks::apps::{self, AppId};
use agentsmap_protocol::{Placement, Section, UNKNOWN};
use agentsmap_text::formatters;

use crate::notice::{DETAILS, NOTICE};
use crate::plan::Output;
use crate::render;
use crate::tables::Table;
use crate::written::{self, Difference, Row, Rows};

pub(crate) fn wrote(body: &str) -> bool {
    let words = formatters::single_spaced(&formatters::unshielded(body));
    words.split_once(NOTICE).is_some_and(|(_, rest)| !rest.trim_start().starts_with(DETAILS))
}

/// The rows that `output` would have now, if it had them all.
pub(crate) fn rows(db: &dyn Db, app: AppId, output: &Output) -> Rows {
    let layout = apps::layout(db, app);
    let belongs_here = |section: &Section| match render::placement(db, app, *section) {
        Placement::File => output.section == Some(*section),
        Placement::Off => false,
        _ => output.section.is_none(),
    };
    let table = |it: Section| format!("## {}\n{}\n", it.heading(), Table::new(db, app, it).text());
    let text: String = match &output.body {
        // A plugin's hook may have changed the rows, then as now.
        Some(body) if layout.hooks.is_some() => body.to_string(),
        _ => layout.sections.iter().map(|it| it.0).filter(belongs_here).map(table).collect(),
    };
    let mut rows = written::rows_in(&text, 0..text.len());
    rows.retain(|_, row| {
        row.cells.first().is_none_or(|(heading, _)| {
            Section::ALL.iter().any(|it| it.about().columns[0].0 == heading)
        })
    });
    rows
}

/// The rows that are wrong. What format 1 did not know, or worded in another way, does not count.
pub(crate) fn difference<'a>(
    db: &dyn Db,
    app: AppId,
    written: &'a Rows,
    wanted: &'a Rows,
) -> Difference<'a> {
    let differ = |section: Section, old: &Row, new: &Row| {
        let contradicts = |(heading, old): &(String, String)| {
            let mut same_column = new.cells.iter().filter(|cell| cell.0 == *heading);
            same_column
                .any(|(_, new)| new != old && !new.contains(UNKNOWN) && !old.contains(UNKNOWN))
        };
        section.about().has_lenses && old.cells.iter().skip(1).any(contradicts)
    };
    let mut difference = Difference::between(written, wanted, differ);
    difference.missing.retain(|key| !apps::model(db, app).notes.unknown_to_format_1.contains(key));
    difference
}
