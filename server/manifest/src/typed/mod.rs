//! Text that someone typed inside a block. A block has no checksum, which would conflict in every
//! merge, so such text is known by its form: no block, however stale, would say it.

mod wordings;

use std::ops::Range;

use agentsmap_db::{File, Finding, Place};
use agentsmap_frameworks::Db;
use agentsmap_protocol::{Code, Section, UNKNOWN};
use agentsmap_text::statements::{Kind, Statement, statements};
use agentsmap_text::{Markers, block, formatters};
use rustc_hash::FxHashSet;

use crate::notice::NOTICE;
use crate::{Output, index, pointers};

/// More findings than this for one block tell a reader nothing new.
const MAX_FINDINGS: usize = 20;

/// The statements of the body `written` that are neither in `wanted` nor in a form of ours.
pub fn typed(written: &str, wanted: &str) -> Vec<Statement> {
    let (mut written, wanted) = (statements(written), statements(wanted));
    let contents = |all: &[Statement]| -> FxHashSet<String> {
        all.iter().map(|it| it.content.clone()).collect()
    };
    let (present, known) = (contents(&written), contents(&wanted));
    // A plugin's text has any form. Once it has changed, its old text looks like a person's.
    if wanted.iter().any(|it| !is_ours(it) && !present.contains(&it.content)) {
        return Vec::new();
    }
    written.retain(|it| !known.contains(&it.content) && !is_ours(it));
    written
}

/// Whether a framework's own generator wrote `body`, between the markers that we share with it.
pub fn is_foreign(body: &str, markers: Markers) -> bool {
    markers != Markers::OURS && !formatters::single_spaced(body).contains(NOTICE)
}

pub(crate) fn findings(db: &dyn Db, file: File, output: &Output) -> Vec<Finding> {
    let text = file.text(db).unwrap_or_default();
    let Ok(Some(block)) = block::find(text.as_bytes(), output.markers) else { return Vec::new() };
    let body = &text[block.body.clone()];
    if is_foreign(body, output.markers) {
        return Vec::new();
    }
    let mut passages: Vec<Range<usize>> = Vec::new();
    for Statement { range, .. } in typed(body, output.body.as_deref().unwrap_or_default()) {
        match passages.last_mut() {
            Some(last) if !body[last.end..range.start].contains(|it| it != ' ') => {
                last.end = range.end;
            }
            _ => passages.push(range),
        }
    }
    let finding = |range: Range<usize>| {
        let range = block.body.start + range.start..block.body.start + range.end;
        let message = format!(
            "This text is inside the generated block, so the next write takes it out. Move it below `{}`.",
            output.markers.end
        );
        Finding::new(Code::TextInBlock, Place::bytes(file, range), message)
    };
    passages.into_iter().take(MAX_FINDINGS).map(finding).collect()
}

fn is_ours(statement: &Statement) -> bool {
    let wording = statement.wording.as_str();
    match statement.kind {
        Kind::Columns => true,
        Kind::Heading => {
            [index::HEADING, pointers::HEADING]
                .iter()
                .any(|it| it.strip_prefix("## ") == Some(wording))
                || Section::ALL.iter().any(|it| it.heading() == wording)
        }
        Kind::Row => {
            let first = wording.split('|').nth(1).unwrap_or_default().trim();
            // A merge conflict may part a table's first row from its underline.
            let is_column = Section::ALL.iter().any(|it| it.about().columns[0].0 == first);
            wording.ends_with('|')
                && (first.starts_with("{}") || first.starts_with(UNKNOWN) || is_column)
        }
        Kind::Sentence => wordings::has(wording),
    }
}
