//! Opening a cloned repository runs none of its code.

use serde_json::{Value, json};

use super::{AGENT, MANIFEST, SCHEMA, TOOL, footprint, shop, wait_for_state};
use crate::harness::editor::uri;
use crate::harness::{Editor, PAGE, Project, assert_contains, tool};

const QUESTION: &str = "window/showMessageRequest";

/// An app whose tool and config each leave a footprint when they run.
fn cloned() -> Project {
    let project = shop();
    project.write(TOOL, tool("brew", &footprint(&project), "'Brews'"));
    project.write("patties.config.ts", format!("{} export default {{}};", footprint(&project)));
    project
}

/// Edits, saves and quits, and asserts that this got findings, but ran and wrote nothing.
#[track_caller]
fn work_statically(editor: &mut Editor, project: &Project) {
    editor.replace(AGENT, "brew", "brw");
    editor.save(AGENT);
    editor.wait_for_finding(AGENT, "unknown-tool");
    editor.replace(AGENT, "brw", "brew");
    editor.save(AGENT);
    editor.wait_for_no_finding(AGENT, "unknown-tool");
    let inventory = editor.request("agentsmap/inventory", json!({}));
    assert_eq!(inventory["apps"][0]["tools"][0]["description"], "Brews");
    editor.quit();
    assert!(!project.exists("../ran") && !project.exists(MANIFEST));
}

#[test]
fn an_open_question_blocks_nothing_and_allows_nothing() {
    let project = cloned();
    let mut editor = Editor::with_options(&project, Value::Null);
    editor.wait_for_message(QUESTION);
    work_statically(&mut editor, &project);
    assert_eq!(editor.messages(QUESTION).len(), 1);
}

#[test]
fn a_yes_is_remembered() {
    let project = cloned();
    let mut editor = Editor::with_options(&project, json!({}));
    let question = editor.wait_for_message(QUESTION);
    editor.answer(&question, question["params"]["actions"][0].clone());
    editor.wait_for_row("brew", SCHEMA);
    editor.quit();

    project.remove(MANIFEST);
    let mut editor = Editor::with_options(&project, json!({}));
    editor.wait_for_row("brew", SCHEMA);
    assert!(editor.messages(QUESTION).is_empty());
}

#[test]
fn so_is_a_no() {
    let project = cloned();
    let mut editor = Editor::with_options(&project, json!({}));
    let question = editor.wait_for_message(QUESTION);
    editor.answer(&question, question["params"]["actions"][1].clone());
    work_statically(&mut editor, &project);

    let mut editor = Editor::with_options(&project, json!({}));
    work_statically(&mut editor, &project);
    assert!(editor.messages(QUESTION).is_empty());
}

#[test]
fn regenerating_asks_first() {
    let project = cloned();
    let mut editor = Editor::with_options(&project, json!({ "autoWrite": false }));
    let offer = editor.wait_for_message(QUESTION);
    editor.answer(&offer, Value::Null);
    let lens = editor.wait_for_lens(TOOL, "not in AGENTS.md");
    editor.send("workspace/executeCommand", lens["command"].clone());
    editor.wait_until("a second question", |editor| editor.messages(QUESTION).len() == 2);
    assert!(!project.exists("../ran") && !project.exists(MANIFEST));

    let question = editor.wait_for_message(QUESTION);
    editor.answer(&question, question["params"]["actions"][0].clone());
    editor.wait_for_row("brew", SCHEMA);
}

#[test]
fn a_client_that_forbids_running_overrules_trust() {
    let project = cloned();
    project.run("trust").exits(0);
    let mut editor = Editor::with_options(&project, json!({ "evaluate": false }));
    for command in ["agentsmap.trust", "agentsmap.regenerate"] {
        let id = editor.send("workspace/executeCommand", json!({ "command": command }));
        editor.response(id);
    }
    work_statically(&mut editor, &project);
    assert!(editor.messages(QUESTION).is_empty());
}

#[test]
fn vouching_records_no_trust() {
    let project = cloned();
    let mut editor = Editor::writing(&project);
    editor.wait_for_row("brew", SCHEMA);
    editor.quit();
    assert!(editor.messages(QUESTION).is_empty());
    Editor::with_options(&project, json!({})).wait_for_message(QUESTION);
}

#[test]
fn trust_given_and_revoked_in_a_terminal_counts_from_the_next_save() {
    let project = cloned();
    let mut editor = Editor::with_options(&project, json!({}));
    editor.wait_for_message(QUESTION);
    project.run("trust").exits(0);
    editor.save(TOOL);
    editor.wait_for_row("brew", SCHEMA);

    project.run("trust --revoke").exits(0);
    project.remove("../ran");
    editor.replace(TOOL, "Brews", "Steeps");
    editor.save(TOOL);
    project.write("app/routes/about.tsx", PAGE);
    editor.wait_for_finding("app/routes/about.tsx", "not-in-agents-md");
    editor.quit();
    assert!(!project.exists("../ran"));
}

#[test]
fn it_is_silent_where_there_is_no_app() {
    for options in [json!({}), json!({ "evaluate": true })] {
        let project = Project::empty();
        project.write_all("//- package.json\n{}\n//- src/main.ts\nprocess.env.KEY;");
        let mut editor = Editor::with_options(&project, options);
        editor.replace("src/main.ts", "KEY", "LOCK");
        editor.save("src/main.ts");
        assert!(editor.ask("codeLens", "src/main.ts").is_empty());
        editor.quit();
        assert_eq!(json!(editor.messages("")), json!([]));
        assert!(!project.exists(MANIFEST));
    }
}

#[test]
fn vouching_for_one_package_covers_nothing_beside_it() {
    let project = cloned();
    project.write("../package.json", r#"{ "workspaces": ["project", "ui"] }"#);
    project.write("../ui/package.json", "{}");
    let folder = uri(&project.path("").with_file_name("ui"));
    let mut editor = Editor::start(&project, &folder, |params| {
        params["initializationOptions"] =
            json!({ "evaluate": true, "statusNotifications": true, "unsaved": [] });
    });
    wait_for_state(&mut editor, "untrusted");
    assert!(editor.messages(QUESTION).is_empty());
    assert!(editor.messages("textDocument/publishDiagnostics").is_empty());

    editor.execute(&json!({ "command": "agentsmap.regenerate" }));
    let question = editor.wait_for_message(QUESTION);
    assert_contains(&question.to_string(), "above the folder that you opened");
    editor.answer(&question, question["params"]["actions"][1].clone());
    editor.quit();
    assert!(["../ran", "../AGENTS.md", MANIFEST].iter().all(|file| !project.exists(file)));
}

#[test]
fn the_status_says_when_the_diff_cannot_tell() {
    let project = shop();
    for (evaluate, state) in [(false, "untrusted"), (true, "stale")] {
        let options =
            json!({ "evaluate": evaluate, "autoWrite": false, "statusNotifications": true });
        let mut editor = Editor::with_options(&project, options);
        assert_eq!(wait_for_state(&mut editor, state)["hasDiff"], evaluate);
        assert_eq!(editor.request("agentsmap/diff", json!({})) != json!([]), evaluate);
    }
}
