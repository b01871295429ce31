//! The file that has the cursor gets its block through the editor.

use serde_json::json;

use super::{MANIFEST, shop};
use crate::harness::daemon::hook;
use crate::harness::{Editor, PAGE, Project, assert_contains};

fn focus_on_manifest(project: &Project) -> Editor<'_> {
    let mut editor = Editor::with_options(project, json!({ "evaluate": true, "unsaved": [] }));
    editor.open(MANIFEST);
    editor.notify("agentsmap/unsaved", json!({ "uris": [], "focused": editor.uri(MANIFEST) }));
    editor.wait_for_lens(MANIFEST, "up to date");
    editor
}

#[test]
fn a_new_row_is_sent_as_an_edit_and_no_one_writes_the_disk() {
    let project = shop();
    let saved = project.generate();
    let mut editor = focus_on_manifest(&project);
    project.write("app/routes/about.tsx", PAGE);
    let request = editor.wait_for_message("agentsmap/editAndSave");
    assert_contains(request["params"]["newText"].as_str().unwrap(), "about");
    hook(&project, "UserPromptSubmit", &[]);
    assert_eq!(project.read(MANIFEST), saved);

    editor.notify("agentsmap/unsaved", json!({ "uris": [] }));
    editor.wait_for_row("/about", "");
}

#[test]
fn a_deleted_file_is_created_on_the_disk() {
    let project = shop();
    project.generate();
    let mut editor = focus_on_manifest(&project);
    project.remove(MANIFEST);
    editor.wait_for_row("brew", "");
}
