//! Hosts other than Claude Code, from their payloads. `tests/hosts` runs the real ones.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::harness::{Output, Project, assert_contains, assert_lacks};

fn repository() -> Project {
    let project = Project::empty();
    project.write_all("//- .git/HEAD\n//- CLAUDE.md\nHi.\n//- AGENTS.md\nShared words.\n//- AGENTS.local.md\nOwn words.");
    project
}

fn send(project: &Project, arguments: &str, request: &Value, variables: &[(&str, &str)]) -> String {
    project.write("../request", request.to_string());
    let mut command = project.command(arguments);
    command.stdin(File::open(project.path("../request")).unwrap()).envs(variables.iter().copied());
    Output::of(&mut command).exits(0).stdout
}

fn event(name: &str) -> Value {
    json!({ "hook_event_name": name, "session_id": "one" })
}

#[test]
fn remove_gives_back_every_byte_of_every_host() {
    let files = [
        (".gemini/settings.json", r#"{ "context": { "fileName": "MINE.md" } }"#),
        (".gemini/settings.json", "{\n  \"context\": { \"fileName\": [\"A.md\"] }\n}\n"),
        (".gemini/settings.json", r#"{ "context": { "fileName": ["GEMINI.md", "AGENTS.md"] } }"#),
        (".gemini/settings.json", "{\r\n\t\"context\": {} // mine\r\n}"),
        (".cursor/hooks.json", r#"{ "version": 1 }"#),
        (".cursor/hooks.json", r#"{ "hooks": { "stop": [{ "command": "a" }] } }"#),
        (
            ".cursor/hooks.json",
            r#"{ "version": 1, "hooks": { "sessionStart": [{ "command": "a" }] } }"#,
        ),
        (
            ".codex/config.toml",
            "[mcp_servers.alpha]\r\nenv.A = \"1\"\r\ncommand = \"x\"\r\nenv.B = \"2\"",
        ),
    ];
    for (file, original) in files {
        let project = Project::empty();
        project.write(file, original);
        for _ in 0..2 {
            project.run("setup --project --host claude-code,codex,gemini,copilot,cursor").exits(0);
        }
        assert_contains(&project.read(file), "agentsmap");
        assert_contains(&project.read(".gemini/settings.json"), "AGENTS.md");
        project.run("remove --project").exits(0);
        assert_eq!(project.read(file), original);
        assert_eq!(std::fs::read_dir(project.path(".")).unwrap().count(), 1, "{file}");
    }
}

#[test]
fn a_hook_that_lost_its_arguments_answers_in_its_hosts_shape() {
    let project = repository();
    let answer: Value =
        send(&project, "", &event("SessionStart"), &[("COPILOT_CLI", "1")]).parse().unwrap();
    let text = answer["additionalContext"].as_str().unwrap();
    assert_contains(text, "Own words");
    assert_lacks(text, "Shared words");
    assert_eq!(send(&project, "", &json!({ "other": 1 }), &[]), "");
    assert_eq!(send(&project, "hook --host nobody", &event("SessionStart"), &[]), "");
    project.run("").exits(2);
}

#[test]
fn cursor_hears_of_a_change_after_a_tool() {
    let project = repository();
    let ask = |name: &str| {
        let request = json!({ "hook_event_name": name, "conversation_id": "c", "workspace_roots": [project.path(".")] });
        send(&project, "hook --host cursor", &request, &[])
    };
    assert_contains(
        ask("sessionStart").parse::<Value>().unwrap()["additional_context"].as_str().unwrap(),
        "Own words",
    );
    project.write("AGENTS.md", "Newer words.");
    assert_eq!(ask("beforeSubmitPrompt"), "");
    assert_contains(&ask("postToolUse"), "Newer words");
    assert_eq!(ask("postToolUse"), "");
}

#[test]
fn gemini_gets_a_change_once_and_is_told_how_to_read_it() {
    let project = repository();
    let ask = |name: &str| send(&project, "hook --host gemini", &event(name), &[]);
    assert_contains(&ask("SessionStart"), "Shared words");
    project.write("AGENTS.md", "Return `Promise<Tea>`.");
    let told = ask("BeforeAgent");
    assert_contains(&told, "Promise<Tea>");
    assert_contains(&told, "stand for angle brackets");
    assert_eq!(ask("BeforeAgent"), "");
}

#[test]
fn cursor_gets_each_of_its_roots() {
    let project = repository();
    project.write_all("//- ../second/.git/HEAD\n//- ../second/AGENTS.md\nLoaded.\n//- ../second/AGENTS.local.md\nSecond words.");
    let roots = [project.path("."), project.path("../second")];
    let request = json!({ "hook_event_name": "sessionStart", "conversation_id": "c", "cwd": "", "workspace_roots": roots });
    let told = send(&project, "hook --host cursor", &request, &[]);
    assert_contains(&told, "Own words");
    assert_contains(&told, "Second words");
    assert_lacks(&told, "Loaded");
}

#[test]
fn copilot_is_not_given_what_it_imports() {
    let project = repository();
    project.write("CLAUDE.md", "@AGENTS.local.md\n");
    assert_lacks(&project.run("preview --host copilot").stdout, "Own words");
}

#[test]
fn a_subagent_is_briefed_once_and_leaves_the_main_agent_its_news() {
    for (host, start) in [
        (
            "codex",
            json!({ "hook_event_name": "SubagentStart", "session_id": "one", "agent_id": "a" }),
        ),
        ("copilot", json!({ "sessionId": "one", "agentName": "task", "agent_id": "a" })),
    ] {
        let project = repository();
        let ask = |request: &Value| send(&project, &format!("hook --host {host}"), request, &[]);
        ask(&event("SessionStart"));
        project.write("AGENTS.local.md", "Newer words.");
        assert_contains(&ask(&start), "Newer words");
        let mut prompt = event("UserPromptSubmit");
        prompt["agent_id"] = "a".into();
        if host == "copilot" {
            (prompt["session_id"], prompt["parent_agent_id"]) = ("a".into(), "one".into());
        }
        assert_eq!(ask(&prompt), "");
        assert_contains(&ask(&event("UserPromptSubmit")), "Newer words");
    }
}

#[cfg(unix)]
#[test]
fn a_missing_or_failing_program_blocks_nothing() {
    let project = repository();
    project.run("setup --project --host claude-code,codex,gemini,copilot,cursor").exits(0);
    for file in [
        ".claude/settings.json",
        ".codex/hooks.json",
        ".gemini/settings.json",
        ".github/hooks/agentsmap.json",
        ".cursor/hooks.json",
    ] {
        let settings: Value = project.read(file).parse().unwrap();
        for groups in settings["hooks"].as_object().unwrap().values() {
            let hook = groups[0].pointer("/hooks/0").unwrap_or(&groups[0]);
            let (_, arguments) = hook["command"].as_str().unwrap().split_once(" hook").unwrap();
            for program in ["/gone/agentsmap", "sh -c 'exit 2'"] {
                Output::of(&mut project.script("", &format!("{program} hook{arguments}"))).exits(0);
            }
        }
    }
}

#[test]
fn codex_gets_what_lies_past_its_cap_and_nothing_that_is_overridden() {
    let project = repository();
    project
        .write("AGENTS.md", format!("Early words.\n\n{}Late words.\n", "Filler.\n\n".repeat(4000)));
    let context = project.run("preview --host codex").stdout;
    assert_contains(&context, "Late words");
    assert_lacks(&context, "Early words");
    assert_contains(&project.run("doctor").stdout, "AGENTS.md (cut after 32768 of 36026 bytes)");
    project.write("AGENTS.override.md", "Instead.");
    assert_lacks(&project.run("preview --host codex").stdout, "Late words");
}

#[test]
fn claude_code_gets_an_import_from_above_and_no_excluded_file() {
    let project = repository();
    project.write_all("//- CLAUDE.md\n@AGENTS.md\n//- apps/web/a.ts");
    assert_lacks(&project.run("preview").stdout, "Shared words");
    assert_contains(&project.run("preview apps/web").stdout, "Shared words");
    project.write("../home/.claude/settings.json", r#"{ "claudeMdExcludes": ["**/AGENTS.md"], }"#);
    assert_lacks(&project.run("preview apps/web").stdout, "Shared words");
    assert_contains(&project.run("doctor").exits(1).stdout, "not strict JSON");
}

#[cfg(unix)]
#[test]
fn the_users_own_hooks_outlast_the_projects_packages() {
    let project = repository();
    project.write("node_modules/own/.keep", "");
    let installed = project.path("node_modules/own/agentsmap");
    Output::of(project.program("cp").arg(env!("CARGO_BIN_EXE_agentsmap")).arg(&installed)).exits(0);
    Output::of(project.program(installed.to_str().unwrap()).arg("setup")).exits(0);
    project.remove("node_modules");
    assert_eq!(project.run("status --json").json()["installed"], true);
}

#[test]
fn an_mcp_server_that_starts_elsewhere_asks_for_the_roots() {
    let project = Project::app("");
    let mut command = project.command("mcp");
    command.current_dir(project.path("../home")).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut server = command.spawn().unwrap();
    let mut input = server.stdin.take().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut tell = |mut message: Value| {
        message["jsonrpc"] = "2.0".into();
        writeln!(input, "{message}").unwrap();
    };
    let client = json!({ "protocolVersion": "2025-06-18", "capabilities": { "roots": {} }, "clientInfo": { "name": "test", "version": "0" } });
    tell(json!({ "id": 1, "method": "initialize", "params": client }));
    lines.next();
    tell(json!({ "method": "notifications/initialized" }));
    tell(
        json!({ "id": 2, "method": "tools/call", "params": { "name": "find_route", "arguments": { "url": "/" } } }),
    );
    let question: Value = lines.next().unwrap().unwrap().parse().unwrap();
    let root = format!("file://{}", project.path(".").display());
    tell(json!({ "id": question["id"], "result": { "roots": [{ "uri": root }] } }));
    assert_contains(&lines.next().unwrap().unwrap(), "app/routes/index.tsx");
    drop(input);
    assert!(server.wait().unwrap().success());
}
