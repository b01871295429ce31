//! Findings for the whole workspace, sent when they change.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use agentsmap_analysis::Located;
use agentsmap_engine::workspace::trust;
use agentsmap_protocol::{Code, Severity};
use tower_lsp::lsp_types::notification::PublishDiagnostics;
use tower_lsp::lsp_types::{
    Diagnostic, DiagnosticSeverity, NumberOrString, PublishDiagnosticsParams,
};

use crate::lsp::positions::Lines;
use crate::lsp::session::{Published, Session};
use crate::lsp::wording::for_an_editor;

impl Session {
    pub fn publish_diagnostics(&mut self) {
        let mut found: BTreeMap<PathBuf, Vec<Diagnostic>> = BTreeMap::new();
        for index in 0..self.projects.len() {
            let project = &self.projects[index];
            let is_declined = !project.is_trusted() && trust::is_declined(&project.root);
            let (is_trusted, has_apps) = (project.is_trusted(), project.has_apps());
            let view = self.view(index);
            let is_shown = |path: &Path| {
                let (names, is_open) = (view.names, view.names.documents.contains_key(path));
                // A project without an app has no block to opt in with, so its open files count.
                (view.reach.covers(path) || !has_apps && is_open)
                    && (is_trusted || is_open || names.folders.is_empty() || names.holds(path))
            };
            // A user who declined trust in a project without a block is not told that the block is
            // missing.
            let is_unwanted = is_declined && !view.db.has_blocks();
            let is_hidden = |code: Code| is_unwanted && code.is_drift() || view.is_premature(code);
            for findings in view.db.report().findings.chunk_by(|a, b| a.path == b.path) {
                if !is_shown(&findings[0].path) {
                    continue;
                }
                let (lines, list) = (
                    view.lines(&findings[0].path),
                    found.entry(findings[0].path.clone()).or_default(),
                );
                let wanted = findings.iter().filter(|finding| !is_hidden(finding.diagnostic.code));
                // Two projects may import one file.
                let new: Vec<_> =
                    wanted.map(|it| convert(it, &lines)).filter(|it| !list.contains(it)).collect();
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
    }
}

pub fn convert(finding: &Located, lines: &Lines<'_>) -> Diagnostic {
    let severity = match finding.diagnostic.severity {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        Severity::Hint => DiagnosticSeverity::HINT,
    };
    Diagnostic {
        range: lines.range(&finding.range),
        severity: Some(severity),
        code: Some(NumberOrString::String(finding.diagnostic.code.to_string())),
        source: Some("agentsmap".to_owned()),
        message: for_an_editor(&finding.diagnostic.message),
        ..Diagnostic::default()
    }
}
