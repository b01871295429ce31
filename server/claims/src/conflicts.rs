//! Reports merge conflicts that were left in a document.

use agentsmap_db::{File, Finding, Place};
use agentsmap_protocol::Code;

use crate::claims::generated_parts;
use crate::db::Db;

/// A conflict inside the block is not reported, because regenerating resolves it.
pub fn conflicts(db: &dyn Db, document: File) -> Vec<Finding> {
    let text = document.text(db).unwrap_or_default();
    if !text.contains("<<<<<<<") && !text.contains(">>>>>>>") {
        return Vec::new();
    }
    let mut is_skipped = vec![false; text.len() + 1];
    for part in [generated_parts(db, text), agentsmap_text::fences(text.as_bytes())].concat() {
        is_skipped[part].fill(true);
    }
    let (mut findings, mut is_open) = (Vec::new(), false);
    for line in agentsmap_text::lines(text.as_bytes()).filter(|line| !is_skipped[line.start]) {
        let marker = text[line.text.clone()].split(' ').next().unwrap_or_default();
        if marker == "<<<<<<<" || (marker == ">>>>>>>" && !std::mem::take(&mut is_open)) {
            is_open = marker.starts_with('<');
            let message = "A merge conflict is unresolved here, so an agent reads both sides. Keep one, and delete the markers.";
            findings.push(Finding::new(
                Code::MergeConflict,
                Place::bytes(document, line.text),
                message.to_owned(),
            ));
        }
    }
    findings
}
