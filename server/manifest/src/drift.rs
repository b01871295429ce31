//! How the files differ from the plan.

use std::collections::BTreeMap;
use std::ops::Range;

use agentsmap_db::{File, Finding, Place, Remedy, project, settings, workspace};
use agentsmap_frameworks::{Db, all_markers, apps};
use agentsmap_protocol::{Code, Placement, Section};
use agentsmap_text::{Markers, block, cell, formatters};
use rustc_hash::FxHashMap;

use crate::{Output, shown_plan};

/// The bytes of each row of a block, by its section and its item's name.
pub type Rows = FxHashMap<(Section, String), Range<usize>>;

#[salsa::tracked]
pub fn findings(db: &dyn Db) -> Vec<Finding> {
    let plan = shown_plan(db);
    let mut findings = plan.findings.clone();
    for output in &plan.outputs {
        compare(db, output, &mut findings);
    }
    findings
}

fn compare(db: &dyn Db, output: &Output, findings: &mut Vec<Finding>) {
    let file = File::at(db, &output.path);
    let text = file.text(db).unwrap_or_default().as_bytes();
    let wanted = match output.apply(text) {
        Ok(wanted) => wanted,
        Err(damage) => {
            return findings.push(Finding::new(
                Code::DamagedMarkers,
                Place::bytes(file, damage.range),
                damage.message,
            ));
        }
    };
    let block = block::find(text, output.markers).ok().flatten();
    let place =
        block.as_ref().map_or(Place::start(file), |block| Place::bytes(file, block.start.clone()));
    let is_exact = output.is_exact(db);
    let name = &output.file;

    let (size, budget) = (
        if is_exact { wanted.len() } else { text.len() },
        settings::settings(db, output.home).budget,
    );
    if output.section.is_none() && size as u64 > budget {
        let largest = largest_section(db, output, &String::from_utf8_lossy(&wanted));
        let key = largest.unwrap_or(Section::Routes).key();
        let message = format!(
            "{name} has {size} bytes with its block, over the budget of {budget}; an agent may not read it all. \
             In .agents-md.json, move a section with `\"sections\": {{ \"{key}\": \"file\" }}`, or raise `budget`."
        );
        let remedy = largest.map(|section| Remedy::MoveSection { root: output.home, section });
        findings.push(Finding::new(Code::OverBudget, place.clone(), message).with(remedy));
    }
    if wanted == text {
        return;
    }
    let unlisted = unlisted_items(db, output, file);
    // Without running modules, a cell that differs may still be right.
    if is_exact || block.is_none() || !unlisted.is_empty() {
        let state = if block.is_some() { "is out of date" } else { "has no generated block" };
        let finding = Finding::new(
            Code::StaleManifest,
            place,
            format!("{name} {state}. Run `agentsmap generate`."),
        );
        findings.push(finding.with(Some(Remedy::Regenerate)));
    }
    findings.extend(unlisted);
}

/// A block of ours in `document`, although no app is there any more.
pub fn orphan(db: &dyn Db, document: File) -> Option<Finding> {
    let text = document.text(db)?;
    let blocks = all_markers().filter_map(|markers| block::find(text.as_bytes(), markers).ok()?);
    let block = blocks.into_iter().find(|block| {
        let words = formatters::single_spaced(&formatters::unshielded(&text[block.body.clone()]));
        words.starts_with(crate::render::NOTICE.trim_end())
    })?;
    let mut folders = project::upwards(db, document.folder(db));
    let is_index = document.folder(db) == project::root(db) && !apps::all(db).is_empty();
    // A nested project that this one does not take in keeps its own block.
    let is_owned = |folder: File| {
        apps::is_app(db, folder)
            || (folder.path(db) == document.folder(db) && crate::unread::may_hide_app(db, folder))
            || (folder.path(db) != project::root(db)
                && folder.path(db) == document.folder(db)
                && workspace::is_root(db, folder))
    };
    let is_kept = is_index
        || folders.any(is_owned)
        || shown_plan(db).outputs.iter().any(|it| it.path == document.path(db));
    (!is_kept).then(|| {
        let name = project::relative(db, document);
        let message = format!("The block in {name} describes an app that is no longer found. Restore its routes or its config, or delete the block.");
        Finding::new(Code::StaleManifest, Place::bytes(document, block.start), message)
    })
}

pub fn is_stale(db: &dyn Db, output: &Output) -> bool {
    let is_about_it = |finding: &Finding| finding.place.file.path(db) == output.path;
    findings(db).iter().any(|finding| finding.code == Code::StaleManifest && is_about_it(finding))
}

/// Of those that are still inline.
fn largest_section(db: &dyn Db, output: &Output, manifest: &str) -> Option<Section> {
    let settings = settings::settings(db, output.home);
    let mut sizes = BTreeMap::new();
    for ((section, _), row) in rows_in(manifest, output.markers) {
        *sizes.entry(section).or_insert(0) += row.len();
    }
    let inline =
        sizes.into_iter().filter(|(section, _)| settings.placement(*section) == Placement::Inline);
    inline.max_by_key(|(_, size)| *size).map(|(section, _)| section)
}

fn unlisted_items(db: &dyn Db, output: &Output, file: File) -> Vec<Finding> {
    let (rows, settings) = (rows(db, file, output.markers), settings::settings(db, output.home));
    let belongs_here = |section: Section| match settings.placement(section) {
        Placement::Inline => output.section.is_none(),
        Placement::File => output.section == Some(section),
        Placement::Off => false,
    };
    let items = output
        .app
        .into_iter()
        .flat_map(|app| &apps::model(db, app).notes.definitions)
        .filter(|item| item.section.about().has_lenses);
    let unlisted = items.filter(|item| {
        belongs_here(item.section) && !rows.contains_key(&(item.section, item.name.clone()))
    });
    unlisted
        .map(|item| {
            let message = format!(
                "The {} `{}` is not in AGENTS.md. Run `agentsmap generate`.",
                item.section.noun(),
                item.name
            );
            Finding::new(Code::NotInAgentsMd, item.place.clone(), message)
                .with(Some(Remedy::Regenerate))
        })
        .collect()
}

#[salsa::tracked]
pub fn rows(db: &dyn Db, file: File, markers: Markers) -> Rows {
    rows_in(file.text(db).unwrap_or_default(), markers)
}

/// It goes by lines, since a Markdown parser would lose the rows below a merge conflict.
fn rows_in(text: &str, markers: Markers) -> Rows {
    let Ok(Some(block)) = block::find(text.as_bytes(), markers) else { return Rows::default() };
    let mut rows = Rows::default();
    let (mut section, mut previous) = (None, "");
    for line in agentsmap_text::lines(text[block.body.clone()].as_bytes()) {
        let range = block.body.start + line.text.start..block.body.start + line.text.end;
        let line = &text[range.clone()];
        if let Some(heading) = heading(std::mem::replace(&mut previous, line), line) {
            section = Section::ALL.into_iter().find(|section| section.heading() == heading);
        } else if let Some(key) = section
            .zip(line.strip_prefix('|').and_then(|cells| cell::leading_code(cells.trim_start())))
        {
            rows.entry(key).or_insert(range);
        }
    }
    rows
}

/// The title of the second-level heading that ends on `line`. A formatter may have underlined it.
fn heading<'a>(previous: &'a str, line: &'a str) -> Option<&'a str> {
    let is_underline = line.starts_with('-') && line.trim_start_matches('-').trim().is_empty();
    let title = line.strip_prefix("## ").or(is_underline.then_some(previous))?;
    Some(title.trim_matches([' ', '\t', '#']))
}
