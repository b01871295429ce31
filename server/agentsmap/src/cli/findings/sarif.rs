//! Findings as SARIF 2.1.0, for code scanning.

use agentsmap_analysis::Located;
use agentsmap_protocol::{Code, Severity};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::Findings;

const ESCAPED_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn log(findings: &Findings<'_>) -> Value {
    let rule = |code: &Code| {
        let description = json!({ "text": code.documentation() });
        // GitHub's code scanning asks for all three texts.
        json!({
            "id": code,
            "shortDescription": description,
            "fullDescription": description,
            "help": description,
            "defaultConfiguration": { "level": level(code.severity()) },
        })
    };
    let rules: Vec<Value> = Code::ALL.iter().map(rule).collect();
    let results: Vec<Value> =
        findings.list.iter().map(|finding| result(findings, finding)).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "agentsmap", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    })
}

fn result(findings: &Findings<'_>, finding: &Located) -> Value {
    let (diagnostic, file) = (&finding.diagnostic, findings.in_repository(finding));
    json!({
        "ruleId": diagnostic.code,
        "level": level(diagnostic.severity),
        "message": { "text": diagnostic.message },
        "locations": [{ "physicalLocation": {
            "artifactLocation": { "uri": utf8_percent_encode(file.as_str(), ESCAPED_IN_PATH).to_string() },
            "region": {
                "startLine": diagnostic.line,
                "startColumn": diagnostic.column,
                "endLine": diagnostic.end_line,
                "endColumn": diagnostic.end_column,
            },
        } }],
    })
}

fn level(severity: Severity) -> &'static str {
    if severity == Severity::Hint { "note" } else { severity.as_str() }
}
