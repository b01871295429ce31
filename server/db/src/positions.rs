//! From byte offsets to lines and columns, and back.

use std::ops::Range;

use crate::store::{Db, File};

/// The bytes of a line, counted from 1, without its ending.
pub fn line_range(db: &dyn Db, file: File, line: u32) -> Range<usize> {
    lines(db, file).get(line.saturating_sub(1) as usize).cloned().unwrap_or_default()
}

/// A line and a column, from 1.
pub fn position(db: &dyn Db, file: File, offset: usize) -> (u32, u32) {
    let lines = lines(db, file);
    let index = lines.partition_point(|line| line.start <= offset).saturating_sub(1);
    let before =
        lines.get(index).and_then(|line| file.text(db)?.get(line.start..offset.min(line.end)));
    (index as u32 + 1, before.map_or(0, |before| before.chars().count()) as u32 + 1)
}

#[salsa::tracked]
fn lines(db: &dyn Db, file: File) -> Vec<Range<usize>> {
    agentsmap_text::lines(file.text(db).unwrap_or_default().as_bytes())
        .map(|line| line.text)
        .collect()
}
