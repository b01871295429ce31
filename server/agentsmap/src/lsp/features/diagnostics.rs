//! Findings for the whole workspace, sent when they change.

use std::collections::BTreeMap;
use std::path::PathBuf;

use agentsmap_analysis::Located;
use agentsmap_engine::workspace::trust;
use agentsmap_protocol::{Code, Severity};
use serde::{Deserialize, Serialize};
use tower_lsp_server::ls_types::notification::PublishDiagnostics;
use tower_lsp_server::ls_types::{
    Diagnostic, DiagnosticSeverity, NumberOrString, PublishDiagnosticsParams,
};

use crate::lsp::positions::Lines;
use crate::lsp::session::{Published, Session};
use crate::lsp::view::{Feature, View};
use crate::lsp::wording::for_an_editor;

#[derive(Serialize, Deserialize)]
pub struct Diagnostics {
    is_trusted: bool,
    /// The user has declined trust in a project without a block, and is not told that it is missing.
    hides_drift: bool,
}

impl Feature for Diagnostics {
    type Answer = Vec<(PathBuf, Vec<Diagnostic>)>;

    fn answer(&self, view: &View<'_>) -> Self::Answer {
        let of_file = |findings: &[Located]| {
            let (path, names) = (&findings[0].path, view.names);
            let is_at_hand = self.is_trusted
                || names.documents.contains_key(path)
                || names.folders.is_empty()
                || names.holds(path);
            let is_opted_in = view.reach.covers(path);
            let is_shown = |code: Code| {
                !view.is_premature(code) && !(code.is_drift() && (self.hides_drift || !is_opted_in))
            };
            let lines = (is_at_hand && view.is_wanted(path)).then(|| view.lines(path))?;
            let shown = findings.iter().filter(|it| is_shown(it.diagnostic.code));
            Some((path.clone(), shown.map(|it| convert(view, it, &lines)).collect()))
        };
        view.db.report().findings.chunk_by(|a, b| a.path == b.path).filter_map(of_file).collect()
    }
}

impl Session {
    /// `None` if a keystroke came first.
    pub fn publish_diagnostics(&mut self) -> Option<()> {
        let mut found: BTreeMap<PathBuf, Vec<Diagnostic>> = BTreeMap::new();
        for index in 0..self.projects.len() {
            let project = &self.projects[index];
            let is_trusted = project.is_trusted();
            let hides_drift =
                !is_trusted && project.survey.homes.is_empty() && trust::is_declined(&project.root);
            let question = Diagnostics { is_trusted, hides_drift };
            for (path, mut new) in self.ask_until(index, question, &self.typing.clone())? {
                let list = found.entry(path).or_default();
                // Two projects may import one file.
                new.retain(|it| !list.contains(it));
                list.extend(new);
            }
        }
        let current: Published =
            (found.into_iter().filter(|(_, diagnostics)| !diagnostics.is_empty()))
                .filter_map(|(path, diagnostics)| {
                    let version = self.names.documents.get(&path).map(|document| document.version);
                    Some((
                        path.clone(),
                        PublishDiagnosticsParams::new(self.names.uri(&path)?, diagnostics, version),
                    ))
                })
                .collect();
        // Old diagnostics are cleared first, because the editor may treat two spellings of a URI as
        // one file.
        for (path, old) in &self.published {
            if current.get(path).is_none_or(|new| new.uri != old.uri) {
                self.editor.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(
                    old.uri.clone(),
                    Vec::new(),
                    None,
                ));
            }
        }
        for (_, new) in current.iter().filter(|(path, new)| self.published.get(*path) != Some(new))
        {
            self.editor.notify::<PublishDiagnostics>(new.clone());
        }
        self.published = current;
        Some(())
    }
}

pub fn convert(view: &View<'_>, finding: &Located, lines: &Lines<'_>) -> Diagnostic {
    let mut finding = finding.clone();
    // Whoever has a file open may be writing it, and would not see a hint.
    if view.names.documents.contains_key(&finding.path) {
        view.db.weigh_as_new(&mut finding);
    }
    let severity = match finding.diagnostic.severity {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        Severity::Hint => DiagnosticSeverity::HINT,
    };
    let mut range = lines.range(&finding.range);
    // A handler's place may be all of its code, which a wavy line would make hard to read.
    if finding.diagnostic.code == Code::BreaksConvention {
        range.end = range.end.min(lines.end_of_line(range.start.line));
    }
    Diagnostic {
        range,
        severity: Some(severity),
        code: Some(NumberOrString::String(finding.diagnostic.code.to_string())),
        source: Some("agentsmap".to_owned()),
        message: for_an_editor(&finding.diagnostic.message),
        ..Diagnostic::default()
    }
}
