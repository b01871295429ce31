//! `status` and `doctor`.

use serde_json::json;

use crate::harness::{Output, Project, assert_contains, tool};

const USER: &str = "../home/.claude/settings.json";

/// Each check that is not fine, as `status name`.
#[track_caller]
fn problems(project: &Project, status: i32) -> Vec<String> {
    let report = project.run("doctor --json").exits(status).json();
    let checks = report["checks"].as_array().unwrap().iter().filter(|it| it["status"] != "ok");
    let describe = |check: &serde_json::Value| {
        assert!(check["fix"].is_string(), "{check}");
        format!("{} {}", check["status"].as_str().unwrap(), check["name"].as_str().unwrap())
    };
    checks.map(describe).collect()
}

#[test]
fn an_untrusted_project_is_only_read_and_each_fix_works() {
    let project = Project::app("");
    let trace = json!(project.path("ran"));
    let prelude = format!("require('node:fs').writeFileSync({trace}, '');");
    project.write("app/tools/brew.ts", tool("brew", &prelude, "'Brews'"));
    assert_eq!(
        problems(&project, 1),
        ["warning trust", "error manifest", "warning rival-writer", "error hooks"]
    );
    assert_eq!(project.run("status --json").exits(0).json()["installed"], false);
    assert!(!project.exists("ran") && !project.exists("AGENTS.md"));

    project.generate();
    project.run("setup --mcp codex").exits(0);
    assert_eq!(problems(&project, 0), ["warning rival-writer"]);
    let status = project.run("status --json").exits(0).json();
    assert_eq!([&status["installed"], &status["trusted"], &status["mcp"][0]["found"]], [true; 3]);
    assert_eq!(status["files"].as_array().unwrap().len(), 1);
}

#[test]
fn it_finds_a_moved_binary_the_older_tool_and_a_file_past_the_caps() {
    let project = Project::empty();
    project.write("CLAUDE.md", "Notes\n");
    project.write("AGENTS.md", "word ".repeat(8000));
    let commands = ["/gone/agentsmap hook", "bash /opt/cc-agents-md/bin/loader.sh"];
    let hooks = commands.map(|command| json!({ "type": "command", "command": command }));
    project.write(USER, json!({ "hooks": { "SessionStart": [{ "hooks": hooks }] } }).to_string());
    assert_eq!(
        problems(&project, 1),
        ["error hooks", "error binary", "warning size", "error cc-agents-md", "warning size"]
    );
    project.run("setup --native").exits(0);
    assert_eq!(problems(&project, 1), ["error cc-agents-md", "warning size"]);
    project.write(USER, "{");
    assert_eq!(problems(&project, 1)[0], "error settings");
}

#[test]
fn it_finds_a_missing_bun_and_a_generator_that_overwrites_the_block() {
    let project = Project::app("");
    project.write("patties.config.ts", "export default { agentsMd: { path: 'AGENTS.md' } };\n");
    project.generate();
    project.run("setup").exits(0);
    assert_eq!(problems(&project, 1), ["error rival-writer"]);

    let wrapped =
        "import { withAgentsmap } from 'agentsmap/patties';\nexport default withAgentsmap({});\n";
    project.write("patties.config.ts", wrapped);
    let report = Output::of(project.command("doctor").env("AGENTSMAP_BUN", "gone")).exits(1);
    assert_contains(&report.stdout, "Bun was not found");
    assert_contains(&report.stdout, "No other program is known to write the block");
}

#[test]
fn it_finds_what_keeps_a_host_from_running_the_hooks() {
    let says = |project: &Project, words: &str| project.run("doctor").stdout.contains(words);
    let project = Project::empty();
    project.run("setup --host codex,gemini,copilot").exits(0);

    let key = format!(
        "{}:session_start:0:0",
        project.path("../home/.codex/hooks.json").canonicalize().unwrap().display()
    );
    for (config, words) in [
        (format!("[hooks.state.'{key}']\ntrusted_hash = 'sha256:0'"), "again after it changes"),
        (format!("[hooks.state.'{key}']\nenabled = false"), "is disabled in Codex"),
        ("[features]\nhooks = false".to_owned(), "switches the hooks of Codex off"),
    ] {
        project.write("../home/.codex/config.toml", config);
        assert!(says(&project, words), "{words}");
    }

    assert!(says(&project, "a folder that it does not trust"));
    let rules = json!({ project.path("sub").to_str().unwrap(): "TRUST_PARENT" });
    project.write("../home/.gemini/trustedFolders.json", rules.to_string());
    assert!(!says(&project, "a folder that it does not trust"));

    assert!(!says(&project, "hooks of Copilot off"));
    project.write(".github/copilot/settings.json", r#"{ "disableAllHooks": true }"#);
    assert!(says(&project, "hooks of Copilot off"));
}
