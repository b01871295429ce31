//! Whether a host reads a target to its end. Hosts load the files of one name from the top of the
//! repository down to the working folder, and some stop at a number of bytes for them all.

use std::collections::BTreeMap;

use agentsmap_db::{File, Finding, Place, Remedy, project, settings};
use agentsmap_frameworks::Db;
use agentsmap_protocol::{Code, RelativePath, Section};
use agentsmap_text::block;

use crate::plan::{Output, shown_plan};
use crate::written;

/// `wanted` is the text that the target should have.
pub(crate) fn check(db: &dyn Db, output: &Output, wanted: &[u8], place: &Place) -> Option<Finding> {
    let budget = settings::settings(db, output.home).budget as usize;
    let text = if output.is_exact(db) { wanted } else { place.file.text(db)?.as_bytes() };
    let above = files_above(db, output);
    let before: usize = above.iter().map(|(_, size)| size).sum();
    let size = before + text.len();
    if output.section.is_some() || size <= budget {
        return None;
    }
    let names: Vec<&str> = above.iter().map(|(name, _)| name.as_str()).collect();
    let with = if names.is_empty() { String::new() } else { format!(" and {}", names.join(", ")) };
    let start = block::find(text, output.markers).ok().flatten().map_or(0, |it| it.whole.start);
    let largest = largest_section(&String::from_utf8_lossy(wanted), output)
        .filter(|_| before + start < budget);
    let advice = match largest {
        _ if before + start >= budget => format!(
            "The block starts at byte {}, so such an agent never sees it. Shorten the text before it,",
            before + start
        ),
        Some(section) => format!(
            "In .agents-md.json, move a section with `\"sections\": {{ \"{}\": \"file\" }}`,",
            section.key()
        ),
        None => "Shorten the hand-written text,".to_owned(),
    };
    let message = format!(
        "{} has {size} bytes with its block{with}, over the budget of {budget}; an agent may not read it all. {advice} or raise `budget`.",
        output.file
    );
    let remedy = largest.map(|section| Remedy::MoveSection { root: output.home, section });
    // The message counts bytes, which any edit changes, and a file has only one budget.
    Some(Finding::new(Code::OverBudget, place.clone(), message).about("").with(remedy))
}

/// The files that a host loads before the target, from the top, each with the size that it will have.
fn files_above<'db>(db: &'db dyn Db, output: &Output) -> Vec<(&'db RelativePath, usize)> {
    let target = File::at(db, &output.file.under(project::root(db)));
    // Codex loads an override in place of the folder's AGENTS.md.
    let names: &[&str] = match target.name(db) {
        "AGENTS.md" => &["AGENTS.override.md", "AGENTS.md"],
        name => &[name],
    };
    let size = |file: File| {
        let text = file.text(db).unwrap_or_default().as_bytes();
        let planned =
            shown_plan(db).outputs.iter().find(|it| it.is_expected && it.path == file.path(db));
        planned.and_then(|it| it.apply(text).ok()).map_or(text.len(), |it| it.len())
    };
    let folders = project::upwards(db, target.folder(db)).skip(1);
    let folders = folders.take_while(|folder| folder.path(db).starts_with(project::outermost(db)));
    let loaded = folders.filter_map(|folder| {
        let mut files = names.iter().map(|name| File::behind(db, &folder.path(db).join(name)));
        files.find_map(|file| {
            Some((project::relative(db, file), Some(size(file)).filter(|it| *it > 0)?))
        })
    });
    loaded.collect::<Vec<_>>().into_iter().rev().collect()
}

fn largest_section(text: &str, output: &Output) -> Option<Section> {
    let mut sizes = BTreeMap::new();
    for ((section, _), row) in written::rows_in_block(text, output.markers) {
        *sizes.entry(section).or_insert(0) += row.range.len();
    }
    sizes.into_iter().max_by_key(|(_, size)| *size).map(|(section, _)| section)
}
