//! Files that are made from the types. `UPDATE_EXPECT=1 cargo test -p agentsmap-protocol` rewrites them.

use agentsmap_protocol::{
    Code, DoctorOutput, Inventory, MigrateOutput, Settings, StatusOutput, WatchEvent, lsp,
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

#[test]
fn the_reference_of_findings_is_current() {
    let mut page = "\
# Findings

`check` and the editor report these. Each message names the cause and the fix. Change a level, or
turn one off, with `rules` in the [settings](settings.md).

| Code | Level | When |
|---|---|---|
"
    .to_owned();
    for code in Code::ALL {
        page +=
            &format!("| `{code}` | {} | {} |\n", code.severity().as_str(), code.documentation());
    }
    page += "\nThis page is generated from `protocol/src/diagnostic.rs`.\n";
    expect_file!["../../docs/findings.md"].assert_eq(&page);
}
