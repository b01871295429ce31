//! All findings, with their levels and positions. This is where places become lines and columns.

use std::ops::Range;
use std::path::PathBuf;

use agentsmap_code::range;
use agentsmap_db::positions::position;
use agentsmap_db::{File, Finding, Remedy, project, settings};
use agentsmap_frameworks::{Db, apps};
use agentsmap_manifest::{drift, unread};
use agentsmap_protocol::Diagnostic;
use serde::{Deserialize, Serialize};

use crate::documents;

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
    let _span = tracing::info_span!("findings").entered();
    let root = File::at(db, project::root(db));
    let of_apps = apps::all(db).iter().flat_map(|app| {
        apps::model(db, *app).notes.findings.iter().chain(&settings::load(db, app.root).findings)
    });
    let all = of_apps
        .chain(&settings::load(db, root).findings)
        .chain(unread::findings(db))
        .chain(drift::findings(db))
        .chain(documents::findings(db));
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
        apps::owner(db, file).map_or_else(|| File::at(db, project::root(db)), |app| app.root);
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
