//! The rows of a block as a file has them now. It goes by lines, since a Markdown parser would
//! lose the rows below a merge conflict.

use std::collections::BTreeMap;
use std::ops::Range;

use agentsmap_db::File;
use agentsmap_frameworks::Db;
use agentsmap_protocol::Section;
use agentsmap_text::{Markers, block, cell, formatters};

/// A row's section, and the name that it starts with.
pub type Key = (Section, String);
pub type Rows = BTreeMap<Key, Row>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row {
    pub range: Range<usize>,
    /// Each cell's text, with its column's heading.
    pub cells: Vec<(String, String)>,
}

#[salsa::tracked]
pub fn rows(db: &dyn Db, file: File, markers: Markers) -> Rows {
    rows_in_block(file.text(db).unwrap_or_default(), markers)
}

pub(crate) fn rows_in_block(text: &str, markers: Markers) -> Rows {
    let block = block::find(text.as_bytes(), markers).ok().flatten();
    block.map(|block| rows_in(text, block.body)).unwrap_or_default()
}

fn rows_in(text: &str, body: Range<usize>) -> Rows {
    let mut rows = Rows::default();
    let (mut section, mut previous, mut headings) = (None, "", Vec::new());
    for line in agentsmap_text::lines(text[body.clone()].as_bytes()) {
        let range = body.start + line.text.start..body.start + line.text.end;
        let line = &text[range.clone()];
        let above = std::mem::replace(&mut previous, line);
        if let Some(heading) = heading(above, line) {
            section = Section::ALL.into_iter().find(|section| section.heading() == heading);
        } else if let Some(row) = line.strip_prefix('|') {
            if row.trim_start().starts_with(['-', ':']) {
                headings = cells(above);
            } else if let Some(key) = section.zip(cell::leading_code(row.trim_start())) {
                let cells = headings.iter().cloned().zip(cells(line)).collect();
                rows.entry(key).or_insert(Row { range, cells });
            }
        }
    }
    rows
}

fn cells(row: &str) -> Vec<String> {
    let mut cells = Vec::new();
    let mut start = 0;
    for (end, _) in row.match_indices('|').filter(|(at, _)| !row[..*at].ends_with('\\')) {
        cells.extend((start > 0).then(|| formatters::single_spaced(row[start..end].trim())));
        start = end + 1;
    }
    cells
}

/// The title of the second-level heading that ends on `line`. A formatter may have underlined it.
fn heading<'a>(previous: &'a str, line: &'a str) -> Option<&'a str> {
    let is_underline = line.starts_with('-') && line.trim_start_matches('-').trim().is_empty();
    let title = line.strip_prefix("## ").or(is_underline.then_some(previous))?;
    Some(title.trim_matches([' ', '\t', '#']))
}

/// The names of the rows in which two blocks differ.
#[derive(Default)]
pub(crate) struct Difference<'a> {
    pub missing: Vec<&'a Key>,
    pub extra: Vec<&'a Key>,
    pub changed: Vec<&'a Key>,
}

impl<'a> Difference<'a> {
    pub fn between(
        written: &'a Rows,
        wanted: &'a Rows,
        differ: impl Fn(&Row, &Row) -> bool,
    ) -> Self {
        let is_changed =
            |(key, row): &(&Key, &Row)| wanted.get(key).is_some_and(|it| differ(row, it));
        Self {
            missing: wanted.keys().filter(|key| !written.contains_key(key)).collect(),
            extra: written.keys().filter(|key| !wanted.contains_key(key)).collect(),
            changed: written.iter().filter(is_changed).map(|(key, _)| key).collect(),
        }
    }

    /// A sentence for each kind of difference, each followed by a space.
    pub fn sentences(&self) -> String {
        const MAX_NAMES: usize = 5;
        let kinds = [("add", &self.missing), ("remove", &self.extra), ("change", &self.changed)];
        let sentence = |(verb, keys): (&str, &Vec<&Key>)| {
            let names: Vec<String> =
                keys.iter().take(MAX_NAMES).map(|it| format!("`{}`", it.1)).collect();
            let more = keys.len().checked_sub(MAX_NAMES).filter(|more| *more > 0);
            let more = more.map(|more| format!(" and {more} more")).unwrap_or_default();
            format!("Rows to {verb}: {}{more}. ", names.join(", "))
        };
        kinds.into_iter().filter(|kind| !kind.1.is_empty()).map(sentence).collect()
    }
}
