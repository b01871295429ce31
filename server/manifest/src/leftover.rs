//! Generated manifests that nothing updates, beside the ones that we keep.

use std::ops::Range;

use agentsmap_db::{File, Finding, Place, Remedy, project};
use agentsmap_frameworks::{Db, all_markers};
use agentsmap_protocol::Code;
use agentsmap_text::{Markers, block};

use crate::plan::Plan;

pub(crate) fn findings(db: &dyn Db, plan: &Plan) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut homes: Vec<File> =
        plan.outputs.iter().filter(|it| it.is_expected).map(|it| it.home).collect();
    homes.dedup();
    for home in homes {
        for file in
            ["AGENTS.md", "CLAUDE.md"].map(|name| File::behind(db, &home.path(db).join(name)))
        {
            let text = file.text(db).unwrap_or_default();
            for markers in all_markers() {
                let is_kept =
                    plan.outputs.iter().any(|it| it.path == file.path(db) && it.markers == markers);
                let block = block::find(text.as_bytes(), markers).ok().flatten();
                let frozen = block
                    .filter(|it| !is_kept && has_rows(&text[it.body.clone()]))
                    .map(|it| (it.whole, String::new()));
                let inline = in_a_sentence(text, markers)
                    .map(|it| (it, format!("{}` and `{}", markers.start, markers.end)));
                findings.extend(frozen.into_iter().chain(inline).map(|(range, new)| {
                    let message = format!("{} has a generated manifest that nothing updates, so it will mislead an agent. Delete it.", project::relative(db, file));
                    let remedy = Remedy::replace(&text[range.clone()], &new);
                    Finding::new(Code::LeftoverBlock, Place::bytes(file, range), message).with(Some(remedy))
                }));
            }
        }
    }
    findings
}

/// Another generator may take a sentence that mentions the markers for the block, and fill that.
fn in_a_sentence(text: &str, markers: Markers) -> Option<Range<usize>> {
    let start = text.find(&format!("`{}", markers.start))? + 1;
    let end = start + text[start..].find(markers.end)? + markers.end.len();
    let inside = &text[start + markers.start.len()..end];
    (inside.starts_with(['\r', '\n']) && has_rows(inside)).then_some(start..end)
}

fn has_rows(body: &str) -> bool {
    body.lines().any(|line| line.starts_with(['|', '#']))
}
