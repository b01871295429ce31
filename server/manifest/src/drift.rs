//! How the files differ from the plan.

use agentsmap_db::{File, Finding, Place, Remedy, project};
use agentsmap_frameworks::{Db, all_markers, apps};
use agentsmap_packages::workspace;
use agentsmap_protocol::{Code, Section};
use agentsmap_text::{block, formatters};

use crate::notice::NOTICE;
use crate::plan::{Output, shown_plan};
use crate::section::Form;
use crate::written::{self, Difference};
use crate::{budget, render, typed};

#[salsa::tracked]
pub fn findings(db: &dyn Db) -> Vec<Finding> {
    let plan = shown_plan(db);
    let mut findings = plan.findings.clone();
    for output in plan.outputs.iter().filter(|it| it.is_expected) {
        compare(db, output, &mut findings);
    }
    findings.extend(crate::leftover::findings(db, plan));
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
    findings.extend(budget::check(db, output, &wanted, &place));
    if wanted == text {
        return;
    }
    findings.extend(typed::findings(db, file, output));
    let name = &output.file;
    let mut report = |code: Code, message: String| {
        let message = format!("{message}Run `agentsmap generate`.");
        findings.push(Finding::new(code, place.clone(), message).with(Some(Remedy::Regenerate)));
    };
    let (written, unlisted) =
        (written::rows(db, file, output.markers), unlisted_items(db, output, file));
    if block.is_none() {
        report(Code::StaleManifest, format!("{name} has no generated block. "));
    } else if output.is_exact(db) || !unlisted.is_empty() {
        let rows = written::rows_in_block(&String::from_utf8_lossy(&wanted), output.markers);
        // Without running modules, a cell that differs may still be right.
        let differ =
            |old: &written::Row, new: &written::Row| output.is_exact(db) && old.cells != new.cells;
        let rows = match Difference::between(written, &rows, differ).sentences() {
            rows if rows.is_empty() => {
                "Its rows are right, and `agentsmap diff` shows what else differs. ".to_owned()
            }
            rows => rows,
        };
        report(Code::StaleManifest, format!("{name} is out of date. {rows}"));
    }
    findings.extend(unlisted);
}

/// A block of ours in `document`, although no app is there any more.
pub fn orphan(db: &dyn Db, document: File) -> Option<Finding> {
    let text = document.text(db)?;
    let blocks = all_markers().filter_map(|markers| block::find(text.as_bytes(), markers).ok()?);
    let block = blocks.into_iter().find(|block| {
        let words = formatters::single_spaced(&formatters::unshielded(&text[block.body.clone()]));
        words.starts_with(NOTICE)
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

/// Whether `output` is where the rows of `section` go.
pub fn holds_rows(db: &dyn Db, output: &Output, section: Section) -> bool {
    output.app.is_some_and(|app| match render::form(db, app, section) {
        Form::File => output.section == Some(section),
        form => form.has_rows() && output.section.is_none(),
    })
}

fn unlisted_items(db: &dyn Db, output: &Output, file: File) -> Vec<Finding> {
    let rows = written::rows(db, file, output.markers);
    let items = output.app.into_iter().flat_map(|app| &apps::shown(db, app).notes.definitions);
    let unlisted = items.filter(|item| {
        item.section.about().has_lenses
            && holds_rows(db, output, item.section)
            && !rows.contains_key(&(item.section, item.name.clone()))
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
