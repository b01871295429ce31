//! An editor that was started from a desktop, with no Bun on its `PATH`.

use serde_json::json;

use super::{SCHEMA, shop, wait_for_state};
use crate::harness::editor::{string, uri};
use crate::harness::{Editor, Project, assert_contains, assert_lacks};

fn attach<'a>(project: &'a Project, folder: &std::path::Path) -> Editor<'a> {
    let mut command = project.command("lsp");
    command.env("PATH", "");
    Editor::start_with(project, command, &uri(folder), |params| {
        params["initializationOptions"]["statusNotifications"] = json!(true);
    })
}

#[test]
fn the_advice_names_no_flag_and_regenerating_looks_again() {
    let project = shop();
    project.rename("node_modules", "../elsewhere");
    let mut editor = attach(&project, &project.path(""));
    let status = wait_for_state(&mut editor, "blocked");
    assert_contains(string(&status["message"]), "npm install bun");
    assert_lacks(&json!(editor.messages("")).to_string(), "--no-eval");

    project.rename("../elsewhere", "node_modules");
    editor.execute(&json!({ "command": "agentsmap.regenerate" }));
    editor.wait_for_row("brew", SCHEMA);
}

#[test]
fn the_bun_of_an_app_is_found_from_the_root_of_its_monorepo() {
    let project = shop();
    project.write("../package.json", r#"{ "workspaces": ["project"] }"#);
    attach(&project, project.path("").parent().unwrap()).wait_for_row("brew", SCHEMA);
}
