//! Findings as GitHub's workflow commands, which annotate a pull request.

use agentsmap_protocol::{Diagnostic, Severity};

use super::Findings;

pub fn annotations(findings: &Findings<'_>) -> String {
    let mut text = String::new();
    for finding in &findings.list {
        let Diagnostic { code, line, column, end_line, end_column, .. } = &finding.diagnostic;
        let level = match finding.diagnostic.severity {
            Severity::Hint => "notice",
            other => other.as_str(),
        };
        let file = escape(findings.in_repository(finding).as_str())
            .replace(':', "%3A")
            .replace(',', "%2C");
        // GitHub refuses columns on a range of several lines.
        let columns = if line == end_line {
            format!(",col={column},endColumn={end_column}")
        } else {
            String::new()
        };
        let message = escape(&finding.diagnostic.message);
        text += &format!(
            "::{level} file={file},line={line}{columns},endLine={end_line},title={code}::{message}\n"
        );
    }
    text
}

fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
