//! With `optIn`, an app is left alone until it has a block.

use serde_json::{Value, json};

use super::{AGENT, MANIFEST, SCHEMA, TOOL, footprint, monorepo, shop, wait_for_state};
use crate::harness::{Editor, PAGE, Project, assert_lacks, tool};

fn attach(project: &Project, evaluate: Value) -> Editor<'_> {
    let options =
        json!({ "evaluate": evaluate, "optIn": true, "statusNotifications": true, "unsaved": [] });
    Editor::with_options(project, options)
}

#[test]
fn without_a_block_there_is_only_the_status_and_the_prose() {
    for evaluate in [json!(true), json!(false), Value::Null] {
        let project = shop();
        project.write(TOOL, tool("misnamed", &footprint(&project), "'Brews'"));
        project.write(MANIFEST, "See `app/gone.ts`.\n");
        let mut editor = attach(&project, evaluate);
        wait_for_state(&mut editor, "off");
        editor.replace(MANIFEST, "See", "Read");
        editor.save(MANIFEST);
        editor.save(AGENT);
        assert!(editor.ask("codeLens", TOOL).is_empty());
        editor.wait_for_finding(MANIFEST, "dead-path");
        editor.quit();
        assert_eq!(json!(editor.messages("window/showMessageRequest")), json!([]));
        let published = json!(editor.messages("textDocument/publishDiagnostics")).to_string();
        ["misnamed", "stale-manifest"].iter().for_each(|it| assert_lacks(&published, it));
        assert_eq!(project.read(MANIFEST), "Read `app/gone.ts`.\n");
        assert!(!project.exists("../ran"));
    }
}

#[test]
fn regenerating_is_the_yes_and_deleting_the_block_takes_it_back() {
    let project = shop();
    let mut editor = attach(&project, json!(true));
    let status = wait_for_state(&mut editor, "off");
    editor.execute(&json!({ "command": "agentsmap.regenerate", "arguments": [status["uri"]] }));
    editor.wait_for_row("brew", SCHEMA);
    project.write("app/routes/about.tsx", PAGE);
    editor.wait_for_row("/about", "");
    wait_for_state(&mut editor, "current");

    project.remove(MANIFEST);
    wait_for_state(&mut editor, "off");
    editor.replace(TOOL, "Brews", "Steeps");
    editor.save(TOOL);
    editor.request("agentsmap/inventory", json!({}));
    editor.quit();
    assert!(!project.exists(MANIFEST));
}

#[test]
fn a_block_that_appears_is_kept() {
    let project = shop();
    project.run("trust").exits(0);
    let mut editor = attach(&project, Value::Null);
    wait_for_state(&mut editor, "off");
    project.generate();
    wait_for_state(&mut editor, "current");
    project.write("app/routes/about.tsx", PAGE);
    editor.wait_for_row("/about", "");
    assert!(editor.messages("window/showMessageRequest").is_empty());
}

#[test]
fn the_block_of_one_app_does_not_speak_for_another() {
    let project = monorepo();
    project.write("apps/shop/AGENTS.md", "<!-- agentsmap:start -->\n<!-- agentsmap:end -->\n");
    let mut editor = attach(&project, json!(true));
    project.write("apps/shop/app/about/page.tsx", PAGE);
    editor.wait_until("the row", |_| project.read("apps/shop/AGENTS.md").contains("/about"));
    let status = wait_for_state(&mut editor, "current");
    editor.execute(&json!({ "command": "agentsmap.regenerate", "arguments": [status["uri"]] }));
    editor.quit();
    assert!(!project.exists(MANIFEST) && !project.exists("apps/blog/AGENTS.md"));
    assert_lacks(&json!(editor.messages("textDocument/publishDiagnostics")).to_string(), "blog");
}

#[test]
fn closed_instructions_get_findings_without_an_app() {
    let project = Project::empty();
    project.write("CLAUDE.md", "See [the guide](docs/gone.md).\n");
    attach(&project, json!(true)).wait_for_finding("CLAUDE.md", "dead-path");
}

#[test]
fn any_editor_leaves_an_app_that_needs_no_block_without_one() {
    for options in [json!({ "evaluate": true }), json!({})] {
        let project = crate::harness::shop::shop(1);
        project.write(MANIFEST, "See [the guide](docs/gone.md).\n");
        let mut editor = Editor::with_options(&project, options);
        editor.wait_for_finding(MANIFEST, "dead-path");
        editor.open(MANIFEST);
        editor.replace(MANIFEST, "[the guide](docs/gone.md)", "the code");
        editor.save(MANIFEST);
        editor.wait_for_no_finding(MANIFEST, "dead-path");
        editor.quit();
        assert_eq!(project.read(MANIFEST), "See the code.\n");
        assert!(editor.messages("window/showMessageRequest").is_empty());
    }
}
