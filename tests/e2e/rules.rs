//! Rules that a comment makes binding. `tests/hosts` has the real programs.

use std::fs::File;

use serde_json::{Value, json};

use crate::harness::git::{commit, git};
use crate::harness::{Output, Project, assert_contains, assert_lacks, findings};

const NO_USE: &str = r#"Log through tell. <!-- agentsmap:rule no-use="console.log" in="src/**" except="src/cli/**" -->"#;

fn project() -> Project {
    let project = Project::empty();
    project.write_all(
        r#"//- AGENTS.md
        Never install with npm. <!-- agentsmap:rule no-run="npm install" -->
        The client is generated. <!-- agentsmap:rule no-edit="src/made/**" -->
        @docs/git.md
        //- docs/git.md
        Never force. <!-- agentsmap:rule no-run="git push --force" -->
        //- api/AGENTS.md
        Use uv. <!-- agentsmap:rule no-run="pip" -->
        //- .cursor/rules/sql.mdc
        ---
        globs: api/**
        ---
        Add a migration instead. <!-- agentsmap:rule no-edit="*.sql" -->
        //- api/old.sql
        //- src/made/client.ts
        // @generated
        console.log(0);
        //- src/cli/main.ts
        console.log(1);
        //- src/tea.ts
        console.log("old");"#,
    );
    git(&project, "init -q");
    project
}

fn send(project: &Project, host: &str, mut request: Value) -> String {
    (request["session_id"], request["cwd"]) = ("one".into(), json!(project.path("")));
    project.write("../request", request.to_string());
    let mut command = project.command(&format!("hook --host {host}"));
    command.stdin(File::open(project.path("../request")).unwrap());
    Output::of(&mut command).exits(0).stdout
}

fn before(project: &Project, tool: &str, input: Value) -> String {
    send(
        project,
        "claude-code",
        json!({ "hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input }),
    )
}

#[test]
fn each_host_is_refused_in_its_own_words() {
    let project = project();
    for (host, event, tool, decision, reason) in [
        (
            "claude-code",
            "PreToolUse",
            "Bash",
            "/hookSpecificOutput/permissionDecision",
            "/hookSpecificOutput/permissionDecisionReason",
        ),
        (
            "codex",
            "PreToolUse",
            "Bash",
            "/hookSpecificOutput/permissionDecision",
            "/hookSpecificOutput/permissionDecisionReason",
        ),
        ("copilot", "PreToolUse", "Bash", "/permissionDecision", "/permissionDecisionReason"),
        ("gemini", "BeforeTool", "run_shell_command", "/decision", "/reason"),
        ("cursor", "preToolUse", "Shell", "/permission", "/agent_message"),
    ] {
        let run = |command: &str| {
            send(
                &project,
                host,
                json!({ "hook_event_name": event, "tool_name": tool, "tool_input": { "command": command } }),
            )
        };
        let answer: Value = serde_json::from_str(&run("CI=1 npm install")).unwrap();
        assert_eq!(answer.pointer(decision).unwrap(), "deny", "{host}");
        assert_contains(
            answer.pointer(reason).unwrap().as_str().unwrap(),
            "Never install with npm.",
        );
        assert_eq!(run("echo npm install"), "", "a rule never approves");
    }
}

#[test]
fn a_rule_covers_the_folder_of_its_file_or_its_scope() {
    let project = project();
    let run = |command: &str| before(&project, "Bash", json!({ "command": command }));
    assert_eq!(run("pip install a"), "");
    assert_contains(&run("cd api && pip install a"), "api/AGENTS.md: Use uv.");
    assert_contains(&run("cd api && npm install"), "Never install");
    assert_eq!(run("cd ../home && npm install"), "");
    assert_contains(&run("git push --force origin"), "Never force.");
    assert_eq!(run("echo a > src/made/client.ts"), "");

    let write = |path: &str| before(&project, "Write", json!({ "file_path": project.path(path) }));
    assert_contains(&write("src/made/new/a.ts"), "The client is generated.");
    assert_contains(&write("api/old.sql"), "Add a migration");
    assert_eq!(write("src/seed.sql") + &write("src/tea.ts"), "");
    let patch =
        "*** Begin Patch\n*** Update File: src/tea.ts\n*** Move to: src/made/tea.ts\n*** End Patch";
    assert_contains(&before(&project, "apply_patch", json!({ "command": patch })), "generated");
    assert_contains(&run(&format!("apply_patch <<'E'\n{patch}\nE")), "generated");
    assert_eq!(findings(&project.run("check --json").exits(0).json()), [""; 0]);
}

#[test]
fn a_mistake_is_reported_and_blocks_nothing() {
    let project = project();
    project.write(
        "AGENTS.md",
        "No. <!-- agentsmap:rule no-run=\"ls\" exept=\"a\" -->\nNo. <!-- agentsmap:rule no-use=\"a\" in=\"lib/**\" -->\n",
    );
    assert_eq!(before(&project, "Bash", json!({ "command": "ls" })), "");
    let found = findings(&project.run("check --json").exits(0).json());
    assert_eq!(found, ["AGENTS.md:1 warning bad-rule", "AGENTS.md:2 warning bad-rule"]);
}

#[test]
fn a_rule_can_be_adopted_though_old_code_breaks_it() {
    let project = project();
    commit(&project);
    project.write("AGENTS.md", NO_USE);
    let check = |arguments: &str| {
        findings(&project.run(&format!("check --json {arguments}")).exits(0).json())
    };
    assert_eq!(check(""), ["src/tea.ts:1 warning broken-rule"]);
    assert_eq!(check("--since HEAD"), [""; 0]);
    project.write("src/tea.ts", "console.log(\"older\");");
    assert_eq!(check("--since HEAD"), [""; 0]);
    project.write(
        "src/tea.ts",
        "console.log(2);\nconsole.log(\"old\");\nconsole.log(3); // agentsmap-ignore",
    );
    assert_eq!(check("--since HEAD"), ["src/tea.ts:1 warning broken-rule"]);

    assert_contains(&project.run("rules").exits(0).stdout, "broken 2 times in 1 file");
    let rules = project.run("rules --json").exits(0).json();
    let rule = rules.as_array().unwrap().iter().find(|it| it["file"] == "AGENTS.md").unwrap();
    assert_eq!((&rule["sentence"], &rule["count"]), (&json!("Log through tell."), &json!(2)));
    assert_contains(&project.run("guide src/new.ts").exits(0).stdout, "Log through tell.");
    assert_lacks(&project.run("guide src/cli/new.ts").exits(0).stdout, "Log through tell.");
}

#[test]
fn the_agent_hears_only_of_its_own_use() {
    let project = project();
    let tell = |request: Value| send(&project, "claude-code", request);
    let write = |path: &str, text: &str| {
        project.write(path, text);
        tell(
            json!({ "hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": { "file_path": path } }),
        )
    };
    tell(json!({ "hook_event_name": "SessionStart" }));
    assert_eq!(write("AGENTS.md", NO_USE), "");
    let told = write("src/tea.ts", "console.log(2);\nconsole.log(\"old\");");
    assert_contains(
        &told,
        "src/tea.ts:1: `console.log` breaks a rule of AGENTS.md: Log through tell.",
    );
    assert_lacks(&told, "src/tea.ts:2");
    assert_contains(&tell(json!({ "hook_event_name": "Stop" })), "src/tea.ts:1");
    assert_eq!(tell(json!({ "hook_event_name": "Stop" })), "");
}
