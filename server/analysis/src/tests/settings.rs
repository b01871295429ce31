use expect_test::{Expect, expect};

use super::fixture::Fixture;

fn check_settings(text: &str, expected: &Expect) {
    let fixture = Fixture::new(&format!("//- .agents-md.json\n{text}"));
    let findings = fixture.db.report().diagnostics().into_iter();
    let own = findings.filter(|it| it.file.as_str() == ".agents-md.json");
    let mut lines: Vec<_> = own.map(|it| format!("{}: {}", it.column, it.message)).collect();
    lines.push(format!("{} to write", fixture.db.plan().outputs.len()));
    expected.assert_eq(&lines.join("\n"));
}

#[test]
fn comments_and_shorthands_are_accepted() {
    check_settings(
        r#"{ /* Ours. */ "targets": "A.md", "evalEnv": { "PORT": 1 }, }"#,
        &expect!["1 to write"],
    );
}

#[test]
fn an_unknown_key_gets_the_nearest_name() {
    check_settings(
        r#"{ "budgt": 1, "sections": { "tool": "off" } }"#,
        &expect![[r#"
        3: `budgt` is not a setting. Did you mean `budget`?
        29: `tool` is not a setting. Did you mean `tools`?
        1 to write"#]],
    );
}

#[test]
fn broken_settings_write_nothing() {
    check_settings(
        r#"{ "timeoutMs": 0, "budget": "big", "schemaStyle": "ts" }"#,
        &expect![[r#"
        16: .agents-md.json is invalid: `timeoutMs` must be at least 1. Nothing is written until it is fixed.
        29: .agents-md.json is invalid: `budget` has invalid type: string "big", expected a whole number. Nothing is written until it is fixed.
        51: .agents-md.json is invalid: `schemaStyle` has unknown variant `ts`, expected `json-schema` or `typescript`. Nothing is written until it is fixed.
        0 to write"#]],
    );
    check_settings(
        "[]",
        &expect![[r#"
        1: .agents-md.json is invalid: it must hold one object. Nothing is written until it is fixed.
        0 to write"#]],
    );
    check_settings(
        "{",
        &expect![[r#"
        1: .agents-md.json is invalid: Unterminated object. Nothing is written until it is fixed.
        0 to write"#]],
    );
}
