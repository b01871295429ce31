//! Instruction files that another tool writes. An edit there is lost at its next run, so a finding
//! names the source instead.

use agentsmap_db::{File, Finding, Remedy, Span, project, walk};
use agentsmap_protocol::Code;

use crate::db::Db;

/// Each tool, and the folder of its sources.
const GENERATORS: [(&str, &str); 2] = [("Ruler", ".ruler"), ("rulesync", ".rulesync")];
const FIX_ADVICE: &str = " `agentsmap check --fix` corrects it.";

pub(super) fn point_to_sources(db: &dyn Db, document: File, findings: &mut [Finding]) {
    let text = document.text(db).unwrap_or_default();
    for finding in findings {
        let Span::Bytes(range) = &finding.place.span else { continue };
        let Some((tool, source)) = source_of(db, document, text, range.start) else { continue };
        let source = project::relative(db, source);
        let message = finding.message.replace(FIX_ADVICE, "");
        finding.message = format!(
            "{message} {tool} {} {source}: make the change there, and run it again.",
            Code::GENERATED
        );
        finding.remedies.retain(|it| !matches!(it, Remedy::Replace { .. }));
    }
}

/// The tool that wrote the line at `offset`, and the file that it took the line from.
fn source_of(
    db: &dyn Db,
    document: File,
    text: &str,
    offset: usize,
) -> Option<(&'static str, File)> {
    let folders: Vec<File> = project::upwards(db, document.folder(db))
        .take_while(|it| it.path(db).starts_with(project::top(db)))
        .collect();
    let is_source = |it: &File| GENERATORS.iter().any(|(_, name)| it.name(db) == *name);
    let has_sources = |it: &File| GENERATORS.iter().any(|(_, name)| project::holds(db, *it, name));
    // Without a generator's folder, the text need not be searched for its marks.
    if folders.iter().any(is_source) || !folders.iter().any(has_sources) {
        return None;
    }
    let (before, after) = text.split_at_checked(offset)?;
    let marked = before.lines().rev().find_map(ruler_mark).and_then(|path| {
        folders.iter().find_map(|folder| project::first_file(db, *folder, &[&path]))
    });
    // rulesync leaves no mark, so the proof is a source with the very same line.
    let is_break = ['\n', '\r'];
    let line = format!("{}{}", before.rsplit(is_break).next()?, after.split(is_break).next()?);
    let has_line = |file: &File| {
        let mut lines = file.text(db).unwrap_or_default().lines();
        lines.any(|it| it.trim() == line.trim())
    };
    marked.map(|source| ("Ruler", source)).or_else(|| {
        let mut places = folders.iter().flat_map(|it| GENERATORS.map(|tool| (*it, tool)));
        places.find_map(|(folder, (tool, name))| {
            let sources = project::holds(db, folder, name).then(|| folder.child(db, name))?;
            let files = walk::local_and_shared_below(db, sources).into_iter();
            Some((tool, files.filter(|it| it.name(db).ends_with(".md")).find(has_line)?))
        })
    })
}

/// Ruler puts `<!-- Source: .ruler/a.md -->` above each part. Its early releases wrote no comment marks.
fn ruler_mark(line: &str) -> Option<String> {
    let path = line.trim_start_matches("<!-- ").strip_prefix("Source: ")?;
    let path = path.trim_end().trim_end_matches("-->").trim_end().replace('\\', "/");
    path.contains(".ruler/").then_some(path)
}
