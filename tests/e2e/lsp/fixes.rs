//! Each quick fix makes its finding go away.

use super::{AGENT, MANIFEST, SCHEMA, TOOL, shop};
use crate::harness::{Editor, Project, assert_contains, assert_lacks};

const READER: &str = "app/routes/api/key.ts";

#[track_caller]
fn fix(editor: &mut Editor, file: &str, code: &str, place: &str, title: &str) {
    editor.wait_for_finding(file, code);
    editor.fix(file, place, title);
    editor.wait_for_no_finding(file, code);
}

fn reading_a_variable() -> Project {
    let project = Project::app("");
    project.write(READER, "export const GET = () => new Response(process.env.TEA_KEY);\n");
    project
}

#[test]
fn regenerate() {
    let project = shop();
    let mut editor = Editor::reporting(&project);
    fix(&mut editor, TOOL, "not-in-agents-md", "|export default", "AGENTS.md");
    editor.wait_for_row("brew", SCHEMA);
}

#[test]
fn use_the_nearest_tool() {
    let project = shop();
    let mut editor = Editor::reporting(&project);
    editor.replace(AGENT, "brew", "brw");
    fix(&mut editor, AGENT, "unknown-tool", "br|w", "brew");
    assert_eq!(editor.text(AGENT), project.read(AGENT));
}

#[test]
fn use_the_nearest_island() {
    let (project, page) = (Project::example(), "app/routes/teas/index.tsx");
    let mut editor = Editor::reporting(&project);
    editor.replace(page, "\"TeaSearch\"", "\"TeaSerch\"");
    fix(&mut editor, page, "unknown-island", "Tea|Serch", "TeaSearch");
    assert_eq!(editor.text(page), project.read(page));
}

#[test]
fn match_the_name_to_the_file() {
    let project = shop();
    let mut editor = Editor::reporting(&project);
    editor.replace(TOOL, "'brew'", "'name'");
    fix(&mut editor, TOOL, "name-mismatch", "'na|me'", "brew");
    assert_eq!(editor.text(TOOL), project.read(TOOL));
}

#[test]
fn declare_a_variable_in_a_config_of_any_shape() {
    for config in [
        "{}",
        "{ secrets: [] }",
        "{ env: {} }",
        "{ env: { public: ['PUBLIC_*'] } }",
        "{ env: { required: [] } }",
        "{ env: { required: ['SHOP_URL'] } }",
        "{\n  env: {\n    required: [\n      'SHOP_URL' // The address.\n    ],\n  },\n}",
    ] {
        let project = reading_a_variable();
        project.write("patties.config.ts", format!("export default {config};\n"));
        let mut editor = Editor::reporting(&project);
        fix(&mut editor, READER, "undeclared-env", "TEA_|KEY", "env.required");
        editor.save("patties.config.ts");
        let variables = project.inventory()["env"].take();
        let variable = variables.as_array().unwrap().last().unwrap();
        assert!(variable["name"] == "TEA_KEY" && variable["required"] == true, "{config}");
    }
}

#[test]
fn declare_a_variable_in_the_example_file() {
    for (before, after) in [(Some("A=1"), "A=1\nTEA_KEY=\n"), (None, "TEA_KEY=\n")] {
        let project = reading_a_variable();
        before.inspect(|text| project.write(".env.example", text));
        let mut editor = Editor::reporting(&project);
        fix(&mut editor, READER, "undeclared-env", "TEA_|KEY", ".env.example");
        assert_eq!(editor.text(".env.example"), after);
    }
}

#[test]
fn an_untrusted_window_creates_no_file() {
    let project = reading_a_variable();
    let mut editor = Editor::with_options(&project, serde_json::json!({ "evaluate": false }));
    editor.wait_for_finding(READER, "undeclared-env");
    assert!(!editor.ask_at("codeAction", READER, "TEA_|KEY").to_string().contains("applyFix"));
    let arguments = [editor.uri(READER), "Declare `TEA_KEY` in .env.example".to_owned()];
    editor.execute(&serde_json::json!({ "command": "agentsmap.applyFix", "arguments": arguments }));
    assert!(!project.exists(".env.example"));
}

#[test]
fn move_the_largest_section_to_its_own_file() {
    for sections in ["", r#", "sections": { "jobs": "off" }"#] {
        let project = Project::example();
        project.write(".agents-md.json", format!(r#"{{ "budget": 1000{sections} }}"#));
        let mut editor = Editor::writing(&project);
        let finding = editor.wait_for_finding(MANIFEST, "over-budget");
        let place = format!("|{}", editor.covered(MANIFEST, &finding["range"]));
        editor.fix(MANIFEST, &place, "own file");
        editor.save(".agents-md.json");
        editor.wait_until("the tools to move", |_| {
            !project.read(MANIFEST).contains("Finds an order")
        });
        assert_contains(&project.read(".agents-md.json"), r#""budget": 1000"#);
        assert_lacks(&project.run("check").text(), "stale-manifest");
    }
}

#[test]
fn silence_a_dead_name() {
    for (before, code, after) in [
        ("See `app/gone.ts`.\r\n", "dead-path", "See `app/gone.ts`. <!-- agentsmap-ignore -->\r\n"),
        (
            "| File |\n|---|\n| `app/gone.ts` |\n",
            "dead-path",
            "| File |\n|---|\n| `app/gone.ts` <!-- agentsmap-ignore --> |\n",
        ),
        (
            "```sh\nnpm run gone\n```\n",
            "dead-script",
            "```sh\nnpm run gone # agentsmap-ignore\n```\n",
        ),
    ] {
        let project = Project::app("");
        project.write("package.json", r#"{ "scripts": { "dev": "patties" } }"#);
        project.write(MANIFEST, before);
        let mut editor = Editor::reporting(&project);
        fix(&mut editor, MANIFEST, code, "go|ne", "Ignore");
        assert_eq!(editor.text(MANIFEST), after);
    }
}

#[test]
fn no_finding_sends_the_user_to_a_terminal() {
    let project = shop();
    let mut editor = Editor::reporting(&project);
    for (file, code) in [(TOOL, "not-in-agents-md"), (MANIFEST, "stale-manifest")] {
        assert_lacks(&editor.wait_for_finding(file, code).to_string(), "agentsmap generate");
    }
}
