//! All findings, with their levels and positions. This is where places become lines and columns.

use std::ops::Range;
use std::path::PathBuf;

use agentsmap_protocol::Diagnostic;
use serde::{Deserialize, Serialize};

use crate::database::Db;
use crate::inputs::File;
use crate::manifest::{block, drift};
use crate::model::{Finding, Place, Remedy, Span};
use crate::{code, project, prose, settings, unread};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Report {
    /// By file and position.
    pub findings: Vec<Located>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Located {
    pub diagnostic: Diagnostic,
    pub path: PathBuf,
    /// Bytes of the file's decoded text.
    pub range: Range<usize>,
    #[serde(skip)]
    pub(crate) remedies: Vec<Remedy>,
}

impl Report {
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.findings.iter().map(|finding| finding.diagnostic.clone()).collect()
    }
}

#[salsa::tracked]
pub(crate) fn report(db: &dyn Db) -> Report {
    let root = File::at(db, project::root(db));
    let of_apps = project::apps(db).iter().flat_map(|app| {
        project::model(db, *app).notes.findings.iter().chain(&settings::load(db, app.root).findings)
    });
    let all = of_apps
        .chain(&settings::load(db, root).findings)
        .chain(unread::findings(db))
        .chain(drift::findings(db))
        .chain(prose::findings(db));
    let mut findings: Vec<Located> = all.filter_map(|finding| locate(db, finding)).collect();
    fn key(Located { diagnostic, .. }: &Located) -> impl Ord {
        (
            &diagnostic.file,
            diagnostic.line,
            diagnostic.column,
            diagnostic.severity,
            diagnostic.code,
            &diagnostic.message,
        )
    }
    findings.sort_by(|a, b| key(a).cmp(&key(b)));
    findings.dedup();
    Report { findings }
}

/// `None` if the rule is off.
fn locate(db: &dyn Db, finding: &Finding) -> Option<Located> {
    let file = finding.place.file;
    let folder =
        project::owner(db, file).map_or_else(|| File::at(db, project::root(db)), |app| app.root);
    let severity = settings::settings(db, folder).severity(finding.code)?;
    let range = range(db, &finding.place);
    let ((line, column), (end_line, end_column)) =
        (position(db, file, range.start), position(db, file, range.end));
    let diagnostic = Diagnostic {
        code: finding.code,
        severity,
        file: project::relative(db, file).clone(),
        line,
        column,
        end_line,
        end_column,
        message: finding.message.clone(),
    };
    let remedies = finding.remedies.clone();
    Some(Located { diagnostic, path: file.path(db).to_path_buf(), range, remedies })
}

/// Always within the text, and on the boundaries of characters.
pub(crate) fn range(db: &dyn Db, place: &Place) -> Range<usize> {
    let text = place.file.text(db).unwrap_or_default();
    let range = match &place.span {
        Span::FirstLine => line_range(db, place.file, 1),
        Span::Syntax(at) => code::span(db, place.file, *at),
        Span::Bytes(range) => range.clone(),
        Span::Point { line, column } => {
            let line = line_range(db, place.file, *line);
            let skipped = text[line.clone()].char_indices().nth(column.saturating_sub(1) as usize);
            line.start + skipped.map_or(0, |(offset, _)| offset)..line.end
        }
    };
    text.floor_char_boundary(range.start)..text.floor_char_boundary(range.end.max(range.start))
}

/// The bytes of a line, counted from 1, without its ending.
pub(crate) fn line_range(db: &dyn Db, file: File, line: u32) -> Range<usize> {
    lines(db, file).get(line.saturating_sub(1) as usize).cloned().unwrap_or_default()
}

/// A line and a column, from 1.
pub(crate) fn position(db: &dyn Db, file: File, offset: usize) -> (u32, u32) {
    let lines = lines(db, file);
    let index = lines.partition_point(|line| line.start <= offset).saturating_sub(1);
    let before =
        lines.get(index).and_then(|line| file.text(db)?.get(line.start..offset.min(line.end)));
    (index as u32 + 1, before.map_or(0, |before| before.chars().count()) as u32 + 1)
}

#[salsa::tracked]
fn lines(db: &dyn Db, file: File) -> Vec<Range<usize>> {
    block::lines(file.text(db).unwrap_or_default().as_bytes()).map(|line| line.text).collect()
}
