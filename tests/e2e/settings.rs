//! `.agents-md.json`, and the parts of the app's config that choose targets.

use crate::harness::{END, Project, START, assert_contains, assert_lacks, row, tool};

fn app_with(settings: &str) -> Project {
    let project = Project::app("");
    project.write(".agents-md.json", settings);
    project.write("app/tools/brew.ts", tool("brew", "", "'Brews'"));
    project
}

#[test]
fn targets_win_over_the_configs_path() {
    let project = Project::app("");
    project.write("patties.config.ts", "export default { agentsMd: { path: 'MAP.md' } };\n");
    assert_eq!(project.run("generate --json").exits(0).json()["written"][0], "MAP.md");

    project.write(".agents-md.json", r#"{ "targets": ["docs/map.md"] }"#);
    project.run("generate").exits(0);
    assert_contains(&project.read("docs/map.md"), START);
    assert!(!project.exists("AGENTS.md"));
}

#[test]
fn claude_md_is_a_target_only_if_it_has_the_markers() {
    let project = Project::app("");
    project.write("CLAUDE.md", "Be brief.\n");
    project.generate();
    assert_eq!(project.read("CLAUDE.md"), "Be brief.\n");

    project.write("CLAUDE.md", format!("{START}\n{END}\n"));
    project.generate();
    assert!(row(&project.read("CLAUDE.md"), "/").is_some());
}

#[test]
fn a_section_can_be_off() {
    assert_lacks(&app_with(r#"{ "sections": { "tools": "off" } }"#).generate(), "## Tools");
}

#[test]
fn a_section_can_have_its_own_file() {
    let project = app_with(r#"{ "sections": { "tools": "file" } }"#);
    let report = project.run("generate --json").exits(0).json();
    let mut written =
        report["written"].as_array().unwrap().iter().map(|file| file.as_str().unwrap());
    let file = written.find(|&file| file != "AGENTS.md").unwrap();

    assert!(row(&project.read(file), "brew").is_some());
    assert_eq!(row(&project.read("AGENTS.md"), "brew"), None);
    assert_contains(&project.read("AGENTS.md"), file);
    project.run("check --deny-warnings").exits(0);
}

#[test]
fn schemas_can_be_written_as_typescript() {
    let manifest = app_with(r#"{ "schemaStyle": "typescript" }"#).generate();
    assert_contains(row(&manifest, "brew").unwrap(), "id: string");
}

#[test]
fn a_target_over_its_budget_is_reported() {
    let project = app_with(r#"{ "budget": 100 }"#);
    project.generate();
    assert_eq!(project.run("check --json").exits(0).diagnostic("over-budget")["file"], "AGENTS.md");
}

#[test]
fn rules_change_a_findings_level() {
    let project = app_with(r#"{ "rules": { "unused-tool": "off" } }"#);
    project.generate();
    assert_lacks(&project.run("check --json").exits(0).stdout, "unused-tool");

    project.write(".agents-md.json", r#"{ "rules": { "unused-tool": "error" } }"#);
    assert_eq!(project.run("check --json").exits(1).diagnostic("unused-tool")["severity"], "error");
}

#[test]
fn an_unknown_key_gets_the_nearest_name() {
    let text = app_with(r#"{ "budgte": 100 }"#).run("check").text();
    assert_contains(&text, "budgte");
    assert_contains(&text, "budget");
}
