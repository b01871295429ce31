//! When the manifest is written, and that the user's own edits survive it.

use serde_json::json;

use super::{MANIFEST, SCHEMA, TOOL, shop};
use crate::harness::{Editor, PAGE, Project, START, assert_contains, assert_lacks};

const ABOUT: &str = "app/routes/about.tsx";

/// An editor with unsaved prose in AGENTS.md, whose block then lacks `/about`.
fn with_unsaved_prose(project: &Project) -> Editor<'_> {
    project.write(MANIFEST, "# Shop\n");
    project.generate();
    let mut editor = Editor::writing(project);
    editor.replace(MANIFEST, "# Shop", "# Thé 🍵");
    editor.wait_for_lens(MANIFEST, "up to date");
    project.write(ABOUT, PAGE);
    editor.wait_for_finding(ABOUT, "not-in-agents-md");
    editor
}

#[test]
fn a_save_updates_the_manifest() {
    let project = shop();
    let mut editor = Editor::writing(&project);
    editor.wait_for_row("brew", SCHEMA);
    editor.replace(TOOL, "'Brews'", "'steeps'.toUpperCase()");
    editor.save(TOOL);
    editor.wait_for_row("brew", "STEEPS");
    project.run("check").exits(0);
}

#[test]
fn so_does_another_program() {
    let project = shop();
    let mut editor = Editor::writing(&project);
    editor.wait_for_row("brew", SCHEMA);
    project.write("app/routes/new/folder.tsx", PAGE);
    editor.wait_for_row("/new/folder", "");
}

#[test]
fn an_open_manifest_without_edits_is_kept_true() {
    let project = shop();
    project.generate();
    let mut editor = Editor::writing(&project);
    editor.open(MANIFEST);
    editor.wait_for_lens(MANIFEST, "up to date");
    // This editor does not reload, so after the first write its buffer differs from the file.
    for name in ["one", "two"] {
        project.write(&format!("app/routes/{name}.tsx"), PAGE);
        editor.wait_for_row(&format!("/{name}"), "");
    }
}

#[test]
fn auto_write_can_be_turned_on_and_off() {
    let project = shop();
    let mut editor = Editor::reporting(&project);
    let settings = |is_on| json!({ "settings": { "agentsmap": { "autoWrite": is_on } } });
    editor.wait_for_finding(TOOL, "not-in-agents-md");
    editor.save(TOOL);
    assert_contains(&editor.request("agentsmap/diff", json!({}))[0]["new"].to_string(), "brew");
    assert!(!project.exists(MANIFEST));

    editor.notify("workspace/didChangeConfiguration", settings(true));
    editor.wait_for_row("brew", SCHEMA);

    editor.notify("workspace/didChangeConfiguration", settings(false));
    editor.wait_for_lens(MANIFEST, "up to date");
    project.write(ABOUT, PAGE);
    editor.wait_for_finding(ABOUT, "not-in-agents-md");
    editor.quit();
    assert_lacks(&project.read(MANIFEST), "/about");
}

#[test]
fn unsaved_prose_holds_the_write_back_until_it_is_saved() {
    let project = shop();
    let mut editor = with_unsaved_prose(&project);
    assert_lacks(&project.read(MANIFEST), "/about");

    editor.save(MANIFEST);
    assert_contains(&editor.text(MANIFEST), "/about");
    assert_contains(&editor.text(MANIFEST), "# Thé 🍵\n");
    assert_eq!(editor.text(MANIFEST), project.generate());
}

#[test]
fn a_save_while_many_files_change_takes_no_block_from_before() {
    let project = shop();
    let mut editor = with_unsaved_prose(&project);
    (0..60).for_each(|it| project.write(&format!("app/routes/note-{it}.txt"), ""));
    project.remove(ABOUT);
    editor.save(MANIFEST);
    assert_lacks(&editor.text(MANIFEST), "/about");
}

#[test]
fn an_editor_that_saves_without_asking_gets_the_block_afterwards() {
    let project = shop();
    let mut editor = with_unsaved_prose(&project);
    project.write(MANIFEST, editor.text(MANIFEST));
    let document = json!({ "textDocument": { "uri": editor.uri(MANIFEST) } });
    editor.notify("textDocument/didSave", document);
    editor.wait_for_row("/about", "");
    assert_contains(&project.read(MANIFEST), "# Thé 🍵\n");
}

#[test]
fn dropping_the_prose_lets_the_write_through() {
    let project = shop();
    let mut editor = with_unsaved_prose(&project);
    editor.close(MANIFEST);
    editor.wait_for_row("/about", "");
    assert_contains(&project.read(MANIFEST), "# Shop\n");
}

#[test]
fn regenerating_edits_the_buffer_that_has_unsaved_prose() {
    let project = shop();
    let mut editor = with_unsaved_prose(&project);
    let saved = project.read(MANIFEST);
    let lens = editor.wait_for_lens(ABOUT, "not in AGENTS.md");
    editor.execute(&lens["command"]);
    editor.wait_until("the edit", |editor| editor.text(MANIFEST).contains("/about"));
    assert_contains(&editor.text(MANIFEST), "# Thé 🍵\n");
    assert_eq!(project.read(MANIFEST), saved);
}

#[test]
fn a_block_with_a_damaged_marker_is_left_alone() {
    let project = shop();
    let mut editor = with_unsaved_prose(&project);
    editor.replace(MANIFEST, START, "");
    editor.wait_for_finding(MANIFEST, "damaged-markers");
    let typed = editor.text(MANIFEST);
    editor.save(MANIFEST);
    editor.quit();
    assert_eq!(project.read(MANIFEST), typed);
}

#[test]
fn saving_the_manifest_takes_nothing_from_other_unsaved_files() {
    let project = shop();
    let mut editor = with_unsaved_prose(&project);
    editor.replace(TOOL, "Brews", "Unsaved");
    editor.save(MANIFEST);
    assert_contains(&project.read(MANIFEST), "/about");
    assert_lacks(&project.read(MANIFEST), "Unsaved");
}

#[test]
fn a_buffer_that_another_program_has_caught_up_with_holds_nothing_back() {
    let project = shop();
    let mut editor = with_unsaved_prose(&project);
    project.write(MANIFEST, editor.text(MANIFEST));
    editor.wait_for_row("/about", "");
}

#[test]
fn a_legacy_encoding_is_no_unsaved_edit() {
    let project = shop();
    let block = project.generate();
    project.write(MANIFEST, [b"# Th\xe9\n", block.as_bytes()].concat());
    let mut editor = Editor::writing(&project);
    editor.open_with(MANIFEST, &format!("# Thé\n{block}"));
    editor.wait_for_lens(MANIFEST, "up to date");
    project.write(ABOUT, PAGE);
    editor.wait_for_lens(ABOUT, "in AGENTS.md, line");
}
