//! `setup` and `remove`.

use serde_json::{Value, json};

use crate::harness::{Output, Project, assert_contains, assert_lacks, symlink};

const USER: &str = "../home/.claude/settings.json";
const HOSTS: &str = "claude-code,claude-desktop,vscode,cursor,codex,gemini";

fn settings(project: &Project, path: &str) -> Value {
    serde_json::from_str(&project.read(path)).unwrap()
}

#[test]
fn setup_is_repeatable_and_remove_gives_back_every_byte() {
    let theirs = r#"{"hooks":[{"type":"command","command":"echo agentsmap hook"}]}"#;
    for original in [
        "",
        "// nothing yet\n",
        "{}",
        "{ }\n",
        "{\n}\n",
        r#"{"allow":"é agentsmap","hooks":{}}"#,
        "\u{feff}{\r\n\t// mine\r\n\t\"a\": [1, 2,], // too\r\n}\r\n",
        "{\n    \"a\": 1.50 // last\n\n}",
        "{\n  // nothing yet\n}\n",
        "{\n  \"hooks\": { \"SessionStart\": [] },\n  \"a\": 1\n}\n",
        &format!("{{\"hooks\": {{\n  \"SessionStart\": [\n    {theirs} /* x */\n  ]\n}}}}"),
    ] {
        let project = Project::empty();
        project.write(USER, original);
        project.run("setup").exits(0);
        let once = project.read(USER);
        assert_eq!(once.matches("\"timeout\"").count(), 8, "{once}");
        assert_eq!(once.contains('\r'), original.contains('\r'));
        project.run("setup").exits(0);
        project.run("remove --dry-run").exits(0);
        assert_eq!(project.read(USER), once);
        project.run("remove").exits(0);
        assert_eq!(project.read(USER), original);
    }
}

#[test]
fn bad_settings_stop_every_write() {
    for bad in ["{\"a\": ", "[]", "{\"hooks\": []}", "{\"hooks\":{\"SubagentStart\":1}}", "{a:1}"] {
        let project = Project::empty();
        project.write(USER, bad);
        assert_contains(&project.run("setup --native").exits(2).stderr, "settings.json alone");
        assert_eq!(project.read(USER), bad);
        assert!(!project.exists("CLAUDE.md"));
    }
}

#[test]
fn a_moved_binary_is_updated_in_place() {
    let project = Project::empty();
    let old = json!({ "type": "command", "command": "'/old place/agentsmap' hook", "timeout": 3 });
    let theirs = json!({ "type": "command", "command": "agentsmap check" });
    project.write(
        USER,
        json!({ "hooks": { "SessionStart": [{ "hooks": [old, theirs] }] } }).to_string(),
    );
    project.run("setup").exits(0);
    assert_lacks(&project.read(USER), "old place");
    let groups = settings(&project, USER)["hooks"]["SessionStart"].take();
    assert_eq!(
        (groups.as_array().unwrap().len(), &groups[0]["hooks"][0]["timeout"]),
        (1, &json!(3))
    );
    project.run("remove").exits(0);
    assert_eq!(
        settings(&project, USER),
        json!({ "hooks": { "SessionStart": [{ "hooks": [theirs] }] } })
    );
}

#[cfg(unix)]
#[test]
fn a_linked_private_file_stays_so_and_a_path_with_spaces_runs() {
    use std::os::unix::fs::PermissionsExt;
    let project = Project::empty();
    project.write("../dotfiles/claude.json", "{}\n");
    project.write("../config/keep", "");
    let real = project.path("../dotfiles/claude.json");
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o600)).unwrap();
    symlink(&real, project.path("../config/settings.json"));
    let script = r#"mkdir "../it's here" && ln -s "$0" "../it's here/agentsmap" &&
        PATH="$PWD/../it's here:$PATH" CLAUDE_CONFIG_DIR=../config "$0" setup"#;
    Output::of(&mut project.script("", script)).exits(0);
    assert!(project.path("../config/settings.json").is_symlink() && !project.exists(USER));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let hook =
        &settings(&project, "../dotfiles/claude.json")["hooks"]["SessionStart"][0]["hooks"][0];
    let command = hook["command"].as_str().unwrap();
    assert_contains(command, "s here");
    let version = command.strip_suffix("hook ; exit 0").unwrap().to_owned() + "--version";
    Output::of(&mut project.script("", &version)).exits(0);
}

#[test]
fn a_project_names_its_own_copy_and_remove_leaves_no_trace() {
    let project = Project::empty();
    project.write("node_modules/.bin/keep", "");
    symlink(env!("CARGO_BIN_EXE_agentsmap"), project.path("node_modules/.bin/agentsmap"));
    project.run("setup --project --mcp claude-code,vscode,cursor,codex,gemini").exits(0);
    assert_contains(&project.read(".claude/settings.json"), "${CLAUDE_PROJECT_DIR}/node_modules");
    assert_eq!(
        settings(&project, ".vscode/mcp.json")["servers"]["agentsmap"],
        json!({
            "type": "stdio",
            "command": "${workspaceFolder}/node_modules/.bin/agentsmap",
            "args": ["mcp", "${workspaceFolder}"],
        })
    );
    project.run("remove --project").exits(0);
    assert_eq!(std::fs::read_dir(project.path("")).unwrap().count(), 1);
}

#[test]
fn other_servers_keep_their_bytes() {
    const CODEX: &str = "../home/.codex/config.toml";
    for original in [
        "\u{feff}# mine\r\nmodel = 'x'\r\n\r\n[mcp_servers.other]\r\ncommand = \"y\" # why\r\n\r\n[z]\r\n# end",
        "mcp_servers = { other = { command = \"y\" } }\n",
        "# only this\n",
        "a = 1\r\nb = 2\n",
        "[mcp_servers]\n",
    ] {
        let project = Project::empty();
        let cursor = "{\n  \"mcpServers\": {\n    \"other\": { \"command\": \"y\" }\n  }\n}\n";
        project.write(CODEX, original);
        project.write("../home/.cursor/mcp.json", cursor);
        project.run(&format!("setup --mcp {HOSTS}")).exits(0);
        let again = project.run(&format!("setup --mcp {HOSTS}")).exits(0);
        assert_eq!(again.stdout.matches("already has").count(), 7);
        project.run("remove").exits(0);
        assert_eq!(project.read(CODEX), original);
        assert_eq!(project.read("../home/.cursor/mcp.json"), cursor);
    }
}

#[test]
fn the_import_is_added_once() {
    let project = Project::empty();
    let original = "# Notes\r\n\r\n```\r\n@AGENTS.md\r\n```\r\n";
    project.write("CLAUDE.md", original);
    project.run("setup --native").exits(0);
    project.run("setup --native").exits(0);
    assert_eq!(project.read("CLAUDE.md"), format!("@AGENTS.md\r\n\r\n{original}"));
    project.run("remove --native").exits(0);
    assert_eq!(project.read("CLAUDE.md"), original);

    project.rename("CLAUDE.md", "AGENTS.md");
    symlink("AGENTS.md", project.path("CLAUDE.md"));
    project.run("setup --native").exits(0);
    assert_eq!(project.read("AGENTS.md"), original);
}

#[test]
fn a_servers_folder_and_flags_stay() {
    let project = Project::empty();
    let args = json!(["mcp", "apps/web", "--no-eval"]);
    let entry = json!({ "mcpServers": { "agentsmap": { "command": "agentsmap", "args": args } } });
    for (host, file) in [("claude-code", ".mcp.json"), ("cursor", ".cursor/mcp.json")] {
        project.write(file, entry.to_string());
        project.run(&format!("setup --project --mcp {host}")).exits(0);
        assert_eq!(settings(&project, file)["mcpServers"]["agentsmap"]["args"], args);
    }
}

#[test]
fn a_shared_list_that_hides_the_users_own_file_is_named() {
    let project = Project::empty();
    project.write("../home/.gemini/settings.json", r#"{ "context": { "fileName": "MINE.md" } }"#);
    project.write("MINE.md", "Be brief.\n");
    let output = project.run("setup --project --host gemini").exits(0);
    assert_contains(&output.stderr, "does not load MINE.md");

    project.write("../home/.gemini/settings.json", r#"{ "context": { "fileName": "GEMINI.md" } }"#);
    project.write(".gemini/settings.json", r#"{ "context": { "fileName": "AGENTS.md" } }"#);
    project.write("GEMINI.md", "Be brief.\n");
    assert_lacks(&project.run("setup --project --host gemini").exits(0).stderr, "does not load");
}

#[test]
fn an_import_that_the_user_wrote_stays() {
    let project = Project::empty();
    // What an earlier `setup` added proves nothing once it has been removed.
    project.run("setup --native").exits(0);
    project.run("remove --native").exits(0);
    assert!(!project.exists("CLAUDE.md"));
    project.write("CLAUDE.md", "@AGENTS.md\n");
    project.run("setup --native").exits(0);
    assert_contains(
        &project.run("remove --native").exits(0).stdout,
        "Left the `@AGENTS.md` import",
    );
    assert_eq!(project.read("CLAUDE.md"), "@AGENTS.md\n");
}

#[test]
fn in_another_clone_only_entries_that_run_agentsmap_go() {
    let project = Project::empty();
    let mine = "{\n  \"context\": { \"fileName\": [\"GEMINI.md\", \"AGENTS.md\"] }\n}\n";
    project.write(".gemini/settings.json", mine);
    project.write(".cursor/hooks.json", r#"{ "version": 1 }"#);
    project.run("setup --project --host gemini,cursor,copilot").exits(0);
    let project = project.moved_to("other");
    project.run("setup --project --host gemini").exits(0);
    let said = project.run("remove --project").exits(0).stdout;
    assert_contains(&said, "Left AGENTS.md in `context.fileName`");
    assert_contains(&said, "Left `version`");
    assert_eq!(project.read(".gemini/settings.json"), mine);
    assert_eq!(project.read(".cursor/hooks.json"), r#"{ "version": 1 }"#);
    assert!(!project.exists(".github"));
}

#[test]
fn what_the_user_adds_after_setup_stays() {
    let project = Project::empty();
    project.run("setup --project --host gemini,cursor").exits(0);
    let (gemini, cursor) = (".gemini/settings.json", ".cursor/hooks.json");
    project
        .write(gemini, project.read(gemini).replace("\"AGENTS.md\"", "\"AGENTS.md\", \"MINE.md\""));
    let mut hooks = settings(&project, cursor);
    hooks["hooks"]["mine"] = json!([{ "command": "echo" }]);
    project.write(cursor, hooks.to_string());
    project.run("remove --project").exits(0);
    assert_eq!(
        settings(&project, gemini),
        json!({ "context": { "fileName": ["GEMINI.md", "MINE.md"] } })
    );
    assert_eq!(
        settings(&project, cursor),
        json!({ "version": 1, "hooks": { "mine": [{ "command": "echo" }] } })
    );
}

#[test]
fn removing_a_server_leaves_the_hooks() {
    let project = Project::empty();
    project.run("setup --mcp cursor").exits(0);
    let hooks = project.read(USER);
    project.run("remove --mcp cursor").exits(0);
    assert_eq!(project.read(USER), hooks);
    assert!(!project.exists("../home/.cursor/mcp.json"));
}

#[test]
fn a_hook_through_a_runner_is_ours_and_a_longer_command_is_not() {
    let project = Project::empty();
    let group = |command| json!([{ "hooks": [{ "type": "command", "command": command }] }]);
    let (runner, longer) = ("env A=1 agentsmap hook", group("agentsmap hook | tee log"));
    let hooks = json!({ "SessionStart": group(runner), "UserPromptSubmit": group("pnpm exec agentsmap hook"), "Mine": longer });
    project.write(USER, json!({ "hooks": hooks }).to_string());
    project.run("setup").exits(0);
    let after = settings(&project, USER);
    assert_eq!(after["hooks"]["SessionStart"], group(runner));
    assert_eq!(after["hooks"]["UserPromptSubmit"].as_array().unwrap().len(), 1);
    assert_contains(&project.run("remove").exits(0).stdout, "Left a Mine hook");
    assert_eq!(settings(&project, USER), json!({ "hooks": { "Mine": longer } }));
}

#[test]
fn an_entry_that_holds_the_users_text_stays() {
    let json = |more| {
        format!(
            r#"{{"mcpServers":{{"agentsmap":{{"command":"agentsmap","args":["mcp"]{more}}}}}}}"#
        )
    };
    let toml =
        |more| format!("[mcp_servers.agentsmap]\ncommand = 'agentsmap'\nargs = ['mcp']{more}\n");
    for (file, text) in [
        (".cursor/mcp.json", json(r#","env":{"A":"1"}"#)),
        (".cursor/mcp.json", json("/* Mine. */")),
        (".codex/config.toml", toml(" # Mine.")),
        (".codex/config.toml", toml("\nenv.A = '1'")),
        (
            ".cursor/hooks.json",
            r#"{"hooks":{"stop":[{"command":"agentsmap hook"/* Mine. */}]}}"#.into(),
        ),
    ] {
        let project = Project::empty();
        project.write(file, &text);
        assert_contains(&project.run("remove --project").exits(0).stdout, "of yours");
        assert_eq!(project.read(file), text);
    }
}
