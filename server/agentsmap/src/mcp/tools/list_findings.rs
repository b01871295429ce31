//! `list_findings`.

use agentsmap_engine::Snapshot;
use agentsmap_protocol::Diagnostic;
use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::question::{Question, narrow};
use crate::mcp::reply::Reply;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListFindings {
    /// Text that a row must hold, such as a file, a code or a level
    filter: Option<String>,
    /// Rows to skip
    offset: Option<usize>,
}

impl Question for ListFindings {
    const NAME: &str = "list_findings";
    const DESCRIPTION: &str =
        "Mistakes in the app and its AGENTS.md, with fixes. Errors come first.";

    fn needs_app(&self) -> bool {
        false
    }

    fn answer(self, db: &Snapshot) -> Result<Reply> {
        let mut findings = db.report().diagnostics();
        findings.sort_by_key(|finding| finding.severity);
        let row = |Diagnostic { file, line, column, severity, code, message, .. }| {
            format!("{file}:{line}:{column} {} {code}: {message}", severity.as_str())
        };
        let mut rows = findings.into_iter().map(row).collect();
        narrow(&mut rows, self.filter.as_deref());
        Ok(Reply::page(rows, self.offset.unwrap_or(0), "No findings."))
    }
}
