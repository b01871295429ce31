//! Folders, slow modules, bad requests, and the server's end.

use serde_json::{Value, json};

use super::{AGENT, MANIFEST, SCHEMA, TOOL, footprint, shop};
use crate::harness::editor::{list, uri};
use crate::harness::{Editor, PAGE, Project, assert_contains, symlink, tool};

/// An editor in which a module is running, and goes on until `../go` exists.
fn with_a_slow_module(project: &Project) -> Editor<'_> {
    let go = json!(project.path("../go"));
    let wait = format!("while (!await Bun.file({go}).exists()) await Bun.sleep(10);");
    project.write(TOOL, tool("brew", &(footprint(project) + &wait), "'Brews'"));
    project.write(".agents-md.json", r#"{ "timeoutMs": 600000 }"#);
    let mut editor = Editor::writing(project);
    editor.wait_until("the module to start", |editor| !editor.text("../ran").is_empty());
    editor
}

#[test]
fn a_slow_module_shows_progress_and_delays_no_answer() {
    let project = shop();
    let mut editor = with_a_slow_module(&project);
    let begun = |editor: &Editor, work: &str| {
        let sent = editor.messages("$/progress");
        let begin = sent.iter().find(|it| it["params"]["value"].to_string().contains(work));
        begin.map(|it| it["params"]["token"].clone())
    };
    let has_ended = |editor: &Editor, work: &str| {
        let ends = |it: &Value| {
            it["value"]["kind"] == "end" && Some(&it["token"]) == begun(editor, work).as_ref()
        };
        editor.messages("$/progress").iter().any(|sent| ends(&sent["params"]))
    };
    editor.wait_until("progress to begin", |editor| begun(editor, "running").is_some());
    editor.wait_for_lens(TOOL, "used by");
    editor.request("agentsmap/inventory", json!({}));
    editor.execute(&json!({ "command": "agentsmap.regenerate" }));
    editor.replace(AGENT, "brew", "brw");
    editor.wait_for_finding(AGENT, "unknown-tool");

    project.write("../go", "");
    editor.wait_for_row("brew", SCHEMA);
    editor.wait_until("progress to end", |editor| has_ended(editor, "running"));
}

#[test]
fn rows_are_known_before_any_module_has_answered() {
    let project = shop();
    project.generate();
    let mut editor = with_a_slow_module(&project);
    editor.open(MANIFEST);
    assert!(!editor.ask("documentLink", MANIFEST).is_empty());
    assert_contains(&json!(editor.ask("codeLens", AGENT)).to_string(), "in AGENTS.md, line");
}

#[test]
fn folders_come_and_go() {
    let project = shop();
    let tool_file = "../other/app/tools/pour.ts";
    for file in ["package.json", "patties.config.ts"] {
        project.write(&format!("../other/{file}"), project.read(file));
    }
    project.write(tool_file, tool("spill", "", "'Pours'"));
    symlink(project.path("node_modules"), project.path("../other/node_modules"));
    let mut editor = Editor::writing(&project);
    let other = json!([{ "uri": editor.uri("../other"), "name": "other" }]);
    let apps = |editor: &mut Editor, scope| {
        list(editor.request("agentsmap/inventory", scope)["apps"].take()).len()
    };

    let change = json!({ "event": { "added": other, "removed": [] } });
    editor.notify("workspace/didChangeWorkspaceFolders", change);
    editor.wait_for_finding(tool_file, "name-mismatch");
    editor.wait_until("its manifest", |_| project.exists("../other/AGENTS.md"));
    assert_eq!(apps(&mut editor, json!({})), 2);
    assert_eq!(apps(&mut editor, json!({ "uri": other[0]["uri"] })), 1);

    let change = json!({ "event": { "added": [], "removed": other } });
    editor.notify("workspace/didChangeWorkspaceFolders", change);
    editor.wait_for_no_finding(tool_file, "name-mismatch");
    assert_eq!(apps(&mut editor, json!({})), 1);
}

#[test]
fn uris_come_back_as_the_editor_spells_them() {
    let project = shop().moved_to("thé vert (1) #100%");
    symlink(project.path(""), project.path("../a link"));
    let real = uri(&project.path(""));
    let link = format!("{}/a%20link", real.rsplit_once('/').unwrap().0);
    for root in [real.replace("%C3%A9", "%c3%a9").replace("%28", "("), real, link] {
        let mut editor = Editor::start(&project, &root, |_| {});
        editor.wait_for_row("brew", SCHEMA);
        let definition = list(editor.ask_at("definition", AGENT, "br|ew"));
        assert_eq!(definition[0]["uri"], editor.uri(TOOL));
        editor.open_with("app/routes/api/[thé].ts", "export {};");
        editor.wait_for_finding("app/routes/api/[thé].ts", "no-handler");
        editor.quit();
        project.remove(MANIFEST);
    }
}

#[test]
fn the_project_is_found_from_a_root_uri_a_subfolder_or_a_lone_file() {
    let project = shop();
    let root = uri(&project.path(""));
    for folder in [json!(root), json!(format!("{root}/app/tools")), Value::Null] {
        let mut editor = Editor::start(&project, &root, |params| {
            params["workspaceFolders"] = Value::Null;
            params["rootUri"] = folder;
            params["initializationOptions"]["evaluate"] = json!(false);
        });
        editor.open(TOOL);
        editor.wait_for_lens(TOOL, "not in AGENTS.md");
    }
}

#[test]
fn an_app_that_is_made_later_is_noticed() {
    let project = Project::empty();
    let mut editor = Editor::writing(&project);
    editor.request("agentsmap/inventory", json!({}));
    project.write("package.json", r#"{ "dependencies": { "patties": "*" } }"#);
    project.write("app/routes/about.tsx", PAGE);
    editor.wait_for_row("/about", "");
}

#[test]
fn the_status_follows_the_manifest() {
    let project = shop();
    let options = json!({ "evaluate": true, "autoWrite": false, "statusNotifications": true });
    let mut editor = Editor::with_options(&project, options);
    for state in ["stale", "current"] {
        editor.wait_until(state, |editor| {
            let last = editor.messages("agentsmap/status").pop();
            last.is_some_and(|status| status["params"]["projects"][0]["state"] == state)
        });
        editor.execute(&json!({ "command": "agentsmap.regenerate" }));
    }
}

#[test]
fn bad_and_cancelled_requests_are_answered_and_do_no_harm() {
    let project = shop();
    let mut editor = Editor::reporting(&project);
    editor.open(AGENT);
    let at = |uri: &str, line: u32, character: u32| json!({ "textDocument": { "uri": uri }, "position": { "line": line, "character": character } });
    for (method, params) in [
        ("textDocument/hover", at(&editor.uri(AGENT), 999, 999)),
        // Inside the emoji.
        ("textDocument/completion", at(&editor.uri(AGENT), 4, 22)),
        ("textDocument/definition", at("untitled:Untitled-1", 0, 0)),
        ("textDocument/definition", at(&editor.uri("gone.ts"), 0, 0)),
        ("textDocument/hover", json!({})),
        ("agentsmap/unknown", json!({})),
        ("workspace/executeCommand", json!({ "command": "agentsmap.reveal", "arguments": [1] })),
        ("workspace/executeCommand", json!({ "command": "agentsmap.applyFix" })),
    ] {
        let id = editor.send(method, params);
        assert_ne!(editor.response(id)["error"]["code"], -32603, "{method} broke");
    }
    let id = editor.send("agentsmap/inventory", json!({}));
    editor.notify("$/cancelRequest", json!({ "id": id }));
    let response = editor.response(id);
    assert!(response["result"].is_object() || response["error"]["code"] == -32800, "{response}");

    editor.replace(AGENT, "brew", "brw");
    editor.wait_for_finding(AGENT, "unknown-tool");
    editor.quit();
}

#[test]
fn exit_without_shutdown_is_a_failure() {
    let project = shop();
    let mut editor = Editor::writing(&project);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.wait_for_exit(), Some(1));
}

#[test]
fn it_ends_when_the_editors_process_does() {
    let project = shop();
    let mut command = project.bun();
    command.args(["-e", "await Bun.stdin.text()"]).stdin(std::process::Stdio::piped());
    let mut client = command.spawn().unwrap();
    let root = uri(&project.path(""));
    let mut editor =
        Editor::start(&project, &root, |params| params["processId"] = json!(client.id()));
    editor.wait_for_row("brew", SCHEMA);
    // Waiting closes its stdin, which ends it.
    client.wait().unwrap();
    editor.wait_for_exit();
}

#[test]
fn however_it_ends_it_leaves_no_bun() {
    for is_told in [true, false] {
        let project = shop();
        let mut editor = with_a_slow_module(&project);
        if is_told {
            editor.quit()
        } else {
            editor.hang_up()
        }
        editor.wait_for_exit();
        #[cfg(target_os = "linux")]
        {
            let status = format!("/proc/{}/status", project.read("../ran"));
            let is_alive =
                || std::fs::read_to_string(&status).is_ok_and(|it| !it.contains("zombie"));
            editor.wait_until("Bun to end", |_| !is_alive());
        }
    }
}
