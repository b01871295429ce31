//! Unsaved edits that a server does not see in the text that it was sent.

use serde_json::json;

use super::{MANIFEST, TOOL, shop, wait_for_state};
use crate::harness::editor::{string, uri};
use crate::harness::{Editor, PAGE, Project, Watcher, assert_contains, assert_lacks};

const ABOUT: &str = "app/routes/about.tsx";

fn attach<'a>(project: &'a Project, unsaved: &[&str]) -> Editor<'a> {
    let uris: Vec<_> = unsaved.iter().map(|file| uri(&project.path(file))).collect();
    let options = json!({ "evaluate": true, "statusNotifications": true, "unsaved": uris });
    Editor::with_options(project, options)
}

#[test]
fn a_file_that_is_unsaved_at_the_start_waits_until_it_is_not() {
    let project = shop();
    let saved = project.generate();
    project.write(ABOUT, PAGE);
    let mut editor = attach(&project, &[MANIFEST]);
    wait_for_state(&mut editor, "stale");
    assert_eq!(project.read(MANIFEST), saved);
    editor.notify("agentsmap/unsaved", json!({ "uris": [] }));
    editor.wait_for_row("/about", "");
}

#[test]
fn an_editor_that_lists_none_gets_time_to_send_its_documents() {
    let project = shop();
    let saved = project.generate();
    project.write(ABOUT, PAGE);
    let mut editor =
        Editor::with_options(&project, json!({ "evaluate": true, "statusNotifications": true }));
    editor.open_with(MANIFEST, &format!("# Shop\n{saved}"));
    wait_for_state(&mut editor, "stale");
    assert_eq!(project.read(MANIFEST), saved);
}

#[test]
fn a_modified_buffer_that_equals_the_disk_gets_the_block_when_it_is_saved() {
    let project = shop();
    let saved = project.generate();
    let mut editor = attach(&project, &[]);
    editor.open(MANIFEST);
    editor.notify("agentsmap/unsaved", json!({ "uris": [editor.uri(MANIFEST)] }));
    editor.wait_for_lens(MANIFEST, "up to date");
    project.write(ABOUT, PAGE);
    wait_for_state(&mut editor, "stale");
    assert_eq!(project.read(MANIFEST), saved);
    editor.save(MANIFEST);
    assert_contains(&editor.text(MANIFEST), "/about");
}

#[test]
fn edits_in_one_window_hold_back_another() {
    let project = shop();
    let saved = project.generate();
    let (mut typing, mut other) = (attach(&project, &[]), attach(&project, &[]));
    typing.open_with(MANIFEST, &format!("# Shop\n{saved}"));
    wait_for_state(&mut typing, "current");
    typing.wait_for_lens(MANIFEST, "up to date");
    typing.request("agentsmap/inventory", json!({}));
    project.write(ABOUT, PAGE);
    wait_for_state(&mut other, "stale");
    other.execute(&json!({ "command": "agentsmap.regenerate" }));
    assert_contains(&other.wait_for_message("window/showMessage").to_string(), "another window");
    assert_eq!(project.read(MANIFEST), saved);

    typing.close(MANIFEST);
    wait_for_state(&mut other, "current");
    assert_contains(&project.read(MANIFEST), "/about");
}

#[test]
fn they_hold_back_a_watcher_too() {
    let project = shop();
    let saved = project.generate();
    let mut editor = attach(&project, &[MANIFEST]);
    project.write(ABOUT, PAGE);
    wait_for_state(&mut editor, "stale");
    let mut watcher = Watcher::start(&project);
    assert_eq!(project.read(MANIFEST), saved);

    editor.quit();
    project.write("app/routes/later.tsx", PAGE);
    watcher.wait_for_row("/about", "");
}

#[test]
fn the_lens_on_an_unsaved_tool_asks_to_save() {
    let project = shop();
    let source = project.read(TOOL);
    project.write(TOOL, "");
    let mut editor = Editor::reporting(&project);
    editor.open_with(TOOL, &source);
    let lens = editor.wait_for_lens(TOOL, "not in AGENTS.md: save first");
    editor.execute(&lens["command"]);
    let message = editor.wait_for_message("window/showMessage");
    assert_contains(string(&message["params"]["message"]), "brew.ts first");
    assert!(!project.exists(MANIFEST));

    editor.save(TOOL);
    assert_lacks(&editor.wait_for_lens(TOOL, "not in AGENTS.md").to_string(), "save first");
}
