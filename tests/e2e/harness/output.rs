//! What a finished command printed.

use std::process::Command;

use serde_json::Value;

pub struct Output {
    pub stdout: String,
    pub stderr: String,
    status: Option<i32>,
}

impl Output {
    /// Runs `command` to its end.
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().expect("the command starts");
        Self {
            stdout: String::from_utf8(output.stdout).expect("stdout is UTF-8"),
            stderr: String::from_utf8(output.stderr).expect("stderr is UTF-8"),
            status: output.status.code(),
        }
    }

    /// Asserts the exit status.
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "wrong exit status after:\n{}", self.text());
        self
    }

    /// All of stdout, which must be one JSON value.
    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(value) => value,
            Err(error) => panic!("stdout is not JSON ({error}):\n{}", self.text()),
        }
    }

    /// Both streams, as a terminal would show them.
    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    /// The first diagnostic with `code`.
    #[track_caller]
    pub fn diagnostic(&self, code: &str) -> Value {
        let report = self.json();
        let found = diagnostics(&report).iter().find(|diagnostic| diagnostic["code"] == code);
        found.unwrap_or_else(|| panic!("no `{code}` in {report:#}")).clone()
    }
}

/// A report's errors and warnings, sorted, each as `file:line severity code`.
pub fn findings(report: &Value) -> Vec<String> {
    let mut lines: Vec<_> = diagnostics(report)
        .iter()
        .filter(|diagnostic| diagnostic["severity"] != "hint")
        .map(|diagnostic| {
            let text = |key| diagnostic[key].as_str().expect(key);
            format!("{}:{} {} {}", text("file"), diagnostic["line"], text("severity"), text("code"))
        })
        .collect();
    lines.sort();
    lines
}

fn diagnostics(report: &Value) -> &[Value] {
    report["diagnostics"].as_array().expect("a report has diagnostics")
}
