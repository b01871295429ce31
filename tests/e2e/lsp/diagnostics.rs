//! Findings appear as the user types, anywhere in the workspace, and go when they are fixed.

use serde_json::json;

use super::{AGENT, MANIFEST, SCHEMA, TOOL, footprint, shop};
use crate::harness::editor::{line, string, uri};
use crate::harness::{Editor, PAGE, assert_contains, assert_lacks, tool};

#[test]
fn a_typo_is_underlined_as_it_is_typed() {
    let project = shop();
    let mut editor = Editor::writing(&project);
    editor.replace(AGENT, "brew", "brw");
    let finding = editor.wait_for_finding(AGENT, "unknown-tool");
    assert_eq!(editor.covered(AGENT, &finding["range"]).trim_matches('\''), "brw");
    assert_eq!((&finding["severity"], &finding["source"]), (&json!(1), &json!("agentsmap")));
    assert_contains(string(&finding["message"]), "brew");

    editor.replace(AGENT, "brw", "brew");
    editor.wait_for_no_finding(AGENT, "unknown-tool");
}

#[test]
fn a_closed_file_has_findings_until_it_is_deleted() {
    let project = shop();
    project.write("app/tools/pour.ts", tool("spill", "", "'Pours'"));
    let mut editor = Editor::writing(&project);
    assert_eq!(line(&editor.wait_for_finding("app/tools/pour.ts", "name-mismatch")["range"]), 5);
    project.remove("app/tools/pour.ts");
    editor.wait_for_no_finding("app/tools/pour.ts", "name-mismatch");
}

#[test]
fn an_unsaved_edit_shows_in_other_files_until_it_is_dropped() {
    let project = shop();
    let mut editor = Editor::writing(&project);
    editor.replace(AGENT, "'brew'", "");
    assert_eq!(editor.wait_for_finding(TOOL, "unused-tool")["severity"], 4);
    editor.close(AGENT);
    editor.wait_for_no_finding(TOOL, "unused-tool");
}

#[test]
fn a_file_that_was_never_saved_is_analysed() {
    let project = shop();
    let mut editor = Editor::writing(&project);
    editor.open_with("app/tools/pour.ts", &tool("spill", "", "'Pours'"));
    editor.wait_for_finding("app/tools/pour.ts", "name-mismatch");
}

#[test]
fn unsaved_text_is_never_run_and_never_written() {
    let project = shop();
    let mut editor = Editor::writing(&project);
    editor.wait_for_row("brew", SCHEMA);
    editor.replace(TOOL, "export default", &format!("{} export default", footprint(&project)));
    editor.replace(TOOL, "Brews", "Unsaved");
    editor.open_with("app/routes/draft.tsx", PAGE);

    project.write("app/tools/pour.ts", tool("pour", "", "'Pours'"));
    editor.wait_for_row("pour", SCHEMA);
    editor.execute(&json!({ "command": "agentsmap.regenerate" }));
    assert_lacks(&project.read(MANIFEST), "Unsaved");
    assert_lacks(&project.read(MANIFEST), "/draft");
    assert!(!project.exists("../ran"));
}

#[test]
fn a_module_that_throws_is_reported() {
    let project = shop();
    project.write(TOOL, tool("brew", "throw new Error('no kettle');", "'Brews'"));
    let mut editor = Editor::writing(&project);
    let finding = editor.wait_for_finding(TOOL, "module-failed");
    assert_contains(string(&finding["message"]), "no kettle");

    editor.replace(TOOL, "throw new Error('no kettle');", "");
    editor.save(TOOL);
    editor.wait_for_no_finding(TOOL, "module-failed");
}

#[test]
fn positions_are_in_the_negotiated_encoding() {
    for (offered, characters) in [(json!(null), 34), (json!(["utf-8"]), 37)] {
        let project = shop();
        let mut editor = Editor::start(&project, &uri(&project.path("")), |params| {
            params["capabilities"]["general"]["positionEncodings"] = offered;
        });
        editor.replace(AGENT, "brew", "brû");
        let range = &editor.wait_for_finding(AGENT, "unknown-tool")["range"];
        let covered = editor.covered(AGENT, range);
        assert_eq!(covered.trim_matches('\''), "brû");
        assert_eq!(range["start"]["character"], characters + u64::from(!covered.starts_with('\'')));
    }
}

#[test]
fn a_burst_of_edits_is_applied_in_order_with_any_line_ending() {
    let project = shop();
    project.write(AGENT, project.read(AGENT).replace('\n', "\r\n"));
    let mut editor = Editor::writing(&project);
    editor.replace(AGENT, "brew", "cup_0");
    for number in 0..100 {
        editor.replace(AGENT, "  name", "\r\n  name");
        editor.replace(AGENT, &format!("cup_{number}"), &format!("cup_{}", number + 1));
    }
    editor.wait_until("the last edit", |editor| {
        editor.finding(AGENT, "unknown-tool").is_some_and(|finding| {
            string(&finding["message"]).contains("cup_100") && line(&finding["range"]) == 105
        })
    });
}

#[test]
fn a_rule_can_be_turned_off_while_the_editor_is_open() {
    let project = shop();
    project.remove(AGENT);
    let mut editor = Editor::writing(&project);
    editor.wait_for_finding(TOOL, "unused-tool");
    project.write(".agents-md.json", r#"{ "rules": { "unused-tool": "off" } }"#);
    editor.wait_for_no_finding(TOOL, "unused-tool");
}
