//! Files that are made from the types. `UPDATE_EXPECT=1 cargo test -p agentsmap-protocol` rewrites them.

use agentsmap_protocol::{
    Code, DoctorOutput, Example, Inventory, MigrateOutput, Settings, StatusOutput, WatchEvent, lsp,
};
use expect_test::expect_file;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

fn schema<T: JsonSchema>(settings: SchemaSettings) -> Value {
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

fn check(name: &str, schema: &Value) {
    expect_file![format!("../schemas/{name}.schema.json")].assert_eq(&format!("{schema:#}\n"));
}

#[test]
fn the_schemas_are_current() {
    let printed = || SchemaSettings::draft07().for_serialize();
    check("inventory", &schema::<Inventory>(printed()));
    check("watch-event", &schema::<WatchEvent>(printed()));
    check("status", &schema::<StatusOutput>(printed()));
    check("doctor", &schema::<DoctorOutput>(printed()));
    check("migrate", &schema::<MigrateOutput>(printed()));
    check("lsp", &schema::<lsp::Protocol>(printed()));

    let mut settings = schema::<Settings>(SchemaSettings::draft07());
    settings["properties"]["$schema"] = json!({ "type": "string" });
    check("agents-md", &settings);
}

const FINDINGS_INTRODUCTION: &str = "\
# Findings

A *finding* is a problem that `check` or the editor reports. An error fails `check`, a warning fails it
with `--deny-warnings`, and a hint never does. Change a level, or turn a finding off, with `rules` in the
[settings](settings.md). In an app that has no block, a mistake in the code is only a hint.

- The *prose* is the text that you write for agents. One line of it can be [silenced](prose.md#silence-a-finding).
- The *block*, or [*manifest*](manifest.md), is the map of an app that `generate` writes. A *target* is a
  file that gets it.
- An *island* is a component that runs in the browser. Agents, their triggers, tools and jobs are parts of
  an app, such as a [Patties](frameworks/patties.md) app.

In an example, a line `//- path` starts each file.
";

#[test]
fn the_reference_of_findings_is_current() {
    let entries: String = Code::ALL.iter().map(|code| entry(*code)).collect();
    let source = "This page is generated from `protocol/src/code.rs`.";
    expect_file!["../../docs/findings.md"]
        .assert_eq(&format!("{FINDINGS_INTRODUCTION}{entries}\n{source}\n"));
}

fn entry(code: Code) -> String {
    let Example { case, files, fix } = code.example();
    assert!(case.ends_with('.') && fix.ends_with('.'), "{code} needs an example and a fix");
    let files: String = files.trim().lines().flat_map(|line| [line.trim_start(), "\n"]).collect();
    let fence = if files.is_empty() { files } else { format!("```text\n{files}```\n\n") };
    let (level, meaning) = (code.severity().as_str(), code.documentation());
    format!(
        "\n## `{code}`\n\nLevel: {level}. {meaning}\n\n**Example.** {case}\n\n{fence}**Fix.** {fix}\n"
    )
}
