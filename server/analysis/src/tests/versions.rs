//! Versions in the prose, and instruction files that another tool writes.

use super::fixture::{Fixture, joined};

/// The messages about `prose`, without their advice.
fn said(files: &[(&str, &str)], prose: &str) -> String {
    let mut fixture = Fixture::new("//- main.c");
    for (path, text) in files.iter().chain(&[("AGENTS.md", prose)]) {
        fixture.write(path, text);
    }
    let findings = fixture.db.report().findings.iter().filter(|it| it.diagnostic.code.is_claim());
    joined(findings.map(|it| {
        let message = it.diagnostic.message.trim_start_matches("This says version ");
        message.split(". Correct").next().unwrap().to_owned()
    }))
}

#[test]
fn each_kind_of_file_proves_a_version() {
    for (file, text, prose, asked) in [
        (
            "package.json",
            r#"{"engines":{"node":">=22"}}"#,
            "Node 20 or later.",
            "`node` 22 or later",
        ),
        ("package.json", r#"{"packageManager":"pnpm@10.2.0"}"#, "Use pnpm 9.1.", "`pnpm` 10.2.0"),
        (
            "pyproject.toml",
            "[project]\nrequires-python='>=3.12'",
            "Python 3.10+",
            "`python` 3.12 or later",
        ),
        (
            "pyproject.toml",
            "[project]\ndependencies=['pydantic[a]>=2,<3']",
            "Pydantic v1",
            "`pydantic` 2 or later",
        ),
        ("requirements.txt", "Django==5.1.2", "- **Django** 4.2", "`Django` 5.1.2"),
        ("go.mod", "go 1.25.1", "**Language:** Go 1.24+ (mostly)", "`go` 1.25.1 or later"),
        ("go.mod", "require (\n\ta.io/b/echo/v5 v5.0.1\n)", "Echo v4", "`a.io/b/echo/v5` 5.0.1"),
        ("Cargo.toml", "[package]\nrust-version='1.85'", "MSRV: 1.80", "`rust` 1.85 or later"),
        ("Cargo.toml", "[dependencies]\naxum={version='0.8.1'}", "Axum 0.7", "`axum` 0.8"),
        ("Gemfile", "gem 'rails', '~> 8.0.1'", "A Rails 7.1 app.", "`rails` 8.0.1"),
        (".nvmrc", "v24.1.0\n", "It runs on Node.js v20.", "`node` 24.1.0"),
        (".python-version", "3.13\n", "| Python | 3.11 |\n|-|-|", "`python` 3.13"),
        (".tool-versions", "nodejs 22.1.0", "Node 20", "`node` 22.1.0"),
        ("mise.toml", "[tools]\ngo='1.25'", "Written in Go 1.23.", "`go` 1.25"),
        ("rust-toolchain.toml", "[toolchain]\nchannel='1.90.0'", "Rust 1.88", "`rust` 1.90.0"),
        ("Dockerfile", "ARG V=22\nFROM node:${V}-slim AS a", "On `node:20-slim`.", "`node` 22"),
    ] {
        let message = said(&[(file, text)], prose);
        assert!(message.ends_with(&format!(", but {file} asks for {asked}")), "{prose}: {message}");
    }
}

#[test]
fn a_version_that_may_be_true_is_left_alone() {
    let files = [
        ("package.json", r#"{"engines":{"node":"^20 || >=22"},"dependencies":{"uuid":"9.0.0"}}"#),
        (".nvmrc", "24"),
        ("go.mod", "go 1.25.1"),
        (".python-version", "3.13"),
        ("rust-toolchain", "stable"),
        (".github/workflows/ci.yml", "    node-version: [16, 24]"),
    ];
    for prose in [
        "Node 20, Node 16 and Go 1.25.",
        "Python 3.10+ and Rust 1.70.",
        "Use `slices` (Go 1.21+), and Go 1.22+ routing.",
        "Loops changed in Go 1.22. Go 1.18 introduced generics.",
        "Ids are UUID v7. Go 2 levels up.",
        "Run `uv venv --python 3.11`.",
        "Do not use Node 18.",
        "Node 18 <!-- agentsmap-ignore -->",
        "~~Node 18~~\n\n## Changelog\n\nNode 18",
    ] {
        assert_eq!(said(&files, prose), "", "{prose}");
    }
    assert_eq!(said(&files, "Node 18"), "18, but .nvmrc asks for `node` 24");
}

#[test]
fn a_generated_file_points_to_its_source_and_is_not_fixed() {
    let line = "Read [it](docs/Guide.md).";
    let first = |fixture: &Fixture| {
        let mut findings = fixture.db.report().findings.iter();
        findings.find(|it| it.diagnostic.code.is_claim()).unwrap().clone()
    };
    for (source, mark, tool) in [
        (".ruler/a.md", "<!-- Source: .ruler/a.md -->\n\n", "Ruler"),
        (".rulesync/rules/a.md", "", "rulesync"),
    ] {
        let mut fixture = Fixture::new("//- main.c");
        fixture.write("docs/guide.md", "# Guide");
        fixture.write("AGENTS.md", &format!("{mark}{line}\n"));
        assert!(first(&fixture).correction.is_some());
        fixture.write(source, line);
        let finding = first(&fixture);
        let message = &finding.diagnostic.message;
        assert!(
            message.contains(&format!("{tool} generates this file from {source}")),
            "{message}"
        );
        assert!(finding.correction.is_none() && !message.contains("--fix"));
    }
}
