//! Findings, in each form that a command prints.

pub mod github;
pub mod sarif;
mod text;

use agentsmap_analysis::Located;
use agentsmap_engine::Verdict;
use agentsmap_protocol::{Diagnostic, RelativePath, Severity};

use super::Status;

pub struct Findings<'a> {
    verdict: &'a Verdict,
    list: Vec<&'a Located>,
}

impl<'a> Findings<'a> {
    pub fn all(verdict: &'a Verdict) -> Self {
        Self { verdict, list: verdict.findings.iter().collect() }
    }

    /// Leaves out the findings about a stale block, for a command that does not check the block.
    pub fn besides_drift(verdict: &'a Verdict) -> Self {
        let mut findings = Self::all(verdict);
        findings.list.retain(|finding| !finding.diagnostic.code.is_drift());
        findings
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.list.iter().map(|finding| finding.diagnostic.clone()).collect()
    }

    /// Fails if any finding is at least as severe as `level`. A broken config fails whatever its
    /// rule says.
    pub fn status(&self, level: Severity) -> Status {
        let fails = self.list.iter().any(|finding| finding.diagnostic.severity <= level);
        if fails || self.verdict.is_blocked { Status::Findings } else { Status::Fine }
    }

    /// Code hosts want paths from the top of the repository.
    fn in_repository(&self, finding: &Located) -> RelativePath {
        RelativePath::between(&self.verdict.blocks.top, &finding.path)
    }
}
