//! `hook`, `preview` and `logs`.

use std::fs::{self, File};
use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::harness::{Output, Project, assert_contains, assert_lacks, symlink, tool};

/// A repository whose CLAUDE.md keeps the host from loading AGENTS.md.
fn repository(files: &[(&str, &str)]) -> Project {
    let project = Project::empty();
    for (path, text) in
        [(".git/HEAD", "ref: refs/heads/fix/tea\n"), ("CLAUDE.md", "Hi.")].iter().chain(files)
    {
        project.write(path, text);
    }
    project
}

fn send(project: &Project, mut request: Value, variables: &[(&str, &str)]) -> String {
    request["session_id"] = "../../one".into();
    request["cwd"] = json!(project.path(request["cwd"].as_str().unwrap_or(".")));
    project.write("../request", request.to_string());
    let mut command = project.command("hook");
    command.stdin(File::open(project.path("../request")).unwrap()).envs(variables.iter().copied());
    let output = Output::of(&mut command).exits(0);
    assert!(output.stdout.encode_utf16().count() <= 10_000);
    assert_eq!(output.stderr, "");
    if output.stdout.is_empty() {
        return String::new();
    }
    let answer = output.json()["hookSpecificOutput"].take();
    assert_eq!(answer["hookEventName"], request["hook_event_name"]);
    answer["additionalContext"].as_str().unwrap().to_owned()
}

fn start_with(project: &Project, folder: &str, variables: &[(&str, &str)]) -> String {
    send(
        project,
        json!({ "hook_event_name": "SessionStart", "source": "startup", "cwd": folder }),
        variables,
    )
}

fn start(project: &Project) -> String {
    start_with(project, ".", &[])
}

fn prompt(project: &Project) -> String {
    send(project, json!({ "hook_event_name": "UserPromptSubmit", "prompt": "private words" }), &[])
}

#[test]
fn files_come_root_first_and_siblings_by_name() {
    let project = repository(&[
        ("AGENTS.md", "@one"),
        (".claude/AGENTS.md", "@two"),
        ("AGENTS.local.md", "@three"),
        ("packages/a/AGENTS.md", "@four"),
        ("packages/b/AGENTS.md", "@five"),
        ("../AGENTS.md", "@outside"),
    ]);
    let context = start_with(&project, "packages/a", &[]);
    let words: Vec<_> = context.lines().filter(|line| line.starts_with('@')).collect();
    assert_eq!(words, ["@one", "@two", "@three", "@four"]);
    assert_contains(&context.replace('\\', "/"), "packages/b/AGENTS.md");
    assert_eq!(project.run("preview packages/a --json").exits(0).json()["context"], context);
    for exclude in ["packages", "packages/*/AGENTS.md", "**/[ab]/**,x"] {
        assert_lacks(
            &start_with(&project, "packages/a", &[("AGENTS_MD_EXCLUDE", exclude)]),
            "packages",
        );
    }
}

#[test]
fn what_the_host_loads_is_not_repeated() {
    let project = repository(&[("AGENTS.md", "Brew tea."), ("CLAUDE.md", "`@AGENTS.md`")]);
    assert_contains(&start(&project), "Brew tea.");
    assert_eq!(start_with(&project, ".", &[("AGENTS_MD_INJECT", "never")]), "");
    project.write("CLAUDE.md", "See @docs/more.md");
    project.write("docs/more.md", "@../AGENTS.md");
    assert_eq!(start(&project), "");
    project.remove("CLAUDE.md");
    project.write("../home/.claude/CLAUDE.md", "Mine.");
    assert_eq!(start(&project), "");
    for variable in [("AI_AGENT", "claude-code_2-1-276_agent"), ("AGENTS_MD_INJECT", "always")] {
        assert_contains(&start_with(&project, ".", &[variable]), "Brew tea.");
    }
    symlink("AGENTS.md", project.path("CLAUDE.md"));
    assert_eq!(start(&project), "");
}

#[test]
fn compaction_and_subagents_get_what_the_host_will_not_give() {
    let project = repository(&[
        ("AGENTS.md", "Shared."),
        ("AGENTS.local.md", "Mine."),
        ("CLAUDE.md", "@AGENTS.md"),
    ]);
    start(&project);
    let again = |source| {
        send(&project, json!({ "hook_event_name": "SessionStart", "source": source }), &[])
    };
    let subagent = |kind| {
        send(&project, json!({ "hook_event_name": "SubagentStart", "agent_type": kind }), &[])
    };
    assert_eq!(again("resume"), "");
    for context in [again("compact"), subagent("general-purpose")] {
        assert_contains(&context, "Mine.");
        assert_lacks(&context, "Shared.");
    }
    assert_contains(&subagent("Explore"), "Shared.");
    project.write("AGENTS.md", "Shared.\nNew.");
    assert_contains(&subagent("general-purpose"), "+ New.");
    assert_contains(&prompt(&project), "+ New.");
}

#[test]
fn a_prompt_gets_each_change_once() {
    let project = repository(&[("AGENTS.md", "# Shop\nKept.\n## Tests\nUse jest.\n")]);
    assert_contains(&prompt(&project), "Kept.");
    assert_eq!(prompt(&project), "");
    project.write("AGENTS.md", "# Shop\r\nKept.\r\n\r\n## Tests\r\nUse bun.");
    assert_contains(&prompt(&project), "holds):\n## Tests\n- Use jest.\n+ Use bun.");
    assert_eq!(prompt(&project), "");
    project.write("AGENTS.md", "Rule.\n".repeat(100));
    assert_contains(&prompt(&project), "AGENTS.md again");
    project.remove("AGENTS.md");
    assert_contains(&prompt(&project), "was deleted");
    assert_eq!(prompt(&project), "");
    assert_lacks(&project.run("logs").exits(0).stdout, "private words");
    let log = project.run("logs --json --lines 2").exits(0).json();
    assert_eq!(log["entries"].as_array().unwrap().len(), 2);
}

#[test]
fn what_does_not_fit_becomes_a_path() {
    let wide = "🍵\"".repeat(1500);
    let project = repository(&[
        ("AGENTS.md", &wide),
        ("AGENTS.local.md", &wide),
        (".claude/AGENTS.md", &"x\n".repeat(201)),
    ]);
    let context = start(&project);
    assert_eq!((context.matches(&wide).count(), context.matches("Read ").count()), (1, 2));
    assert_contains(&start_with(&project, ".", &[("AGENTS_MD_INLINE_THRESHOLD", "201")]), "x\nx");
    (0..300).for_each(|number| project.write(&format!("rules/{number}.md"), "Rule."));
    assert_contains(
        &start_with(&project, ".", &[("AGENTS_MD_PATTERNS", "rules/*.md")]),
        "did not fit",
    );
}

#[test]
fn nothing_outside_the_project_is_given() {
    let project = repository(&[("../outside.md", "Outside."), (".env", "KEY=1")]);
    symlink("../outside.md", project.path("AGENTS.md"));
    let patterns =
        json!(["AGENTS.md", "../outside.md", project.path("../outside.md"), ".env", ".git/*"]);
    project.write(".agents-md.json", json!({ "patterns": patterns }).to_string());
    assert_eq!(start(&project), "");
}

#[test]
fn templates_are_off_until_switched_on() {
    let kept = "`{{branch}}` ${{ branch }} {{other}}\n<!-- if os=none -->\nUnclosed.";
    let text = "On {{branch}}.\n<!-- if branch=fix/* -->\nFix.\n<!-- endif -->\n<!-- if branch=main -->\nShip.\n<!-- endif -->\n";
    let project = repository(&[("AGENTS.md", &format!("{text}{kept}"))]);
    assert_contains(&start(&project), text);
    project.write(".agents-md.json", r#"{ "templates": true, "threshold": "wrong" }"#);
    assert_contains(&start(&project), &format!("On fix/tea.\nFix.\n{kept}"));

    // A lone `*` takes any value, even none.
    project.write("AGENTS.md", "<!-- if branch=* -->\nAny.\n<!-- endif -->\n");
    project.write(".git/HEAD", "0123456789012345678901234567890123456789\n");
    assert_contains(&start(&project), "Any.");
}

#[test]
fn only_a_trusted_project_is_refreshed() {
    let project = Project::app("");
    let before = project.generate();
    project.run("trust --revoke").exits(0);
    project.write("app/tools/brew.ts", tool("brew", "", "'Brews'"));
    assert_eq!((start(&project), project.read("AGENTS.md")), (String::new(), before));
    project.run("trust").exits(0);
    assert_contains(&start(&project), "+ | `brew` | Brews");
    project.write("app/tools/pour.ts", tool("pour", "", "'Pours'"));
    assert_contains(&prompt(&project), "## Tools\n+ | `pour` | Pours");
    assert_eq!(prompt(&project), "");
    assert_contains(&project.run("logs").stdout, "wrote AGENTS.md");
}

#[test]
fn the_agent_hears_nothing_of_the_blocks_layout() {
    let project = Project::app("//- CLAUDE.md\nHi.");
    project.write("app/tools/brew.ts", tool("brew", "", "'Brews'"));
    let written = project.generate();
    let context = start(&project);
    assert_contains(&context, "| `brew` | Brews |");
    assert_lacks(&context, "prettier");

    let padded = written.replace(" |", "    |").replace("---|", " ------ |");
    for text in [padded.replace("Change the", "Change\nthe"), padded] {
        project.write("AGENTS.md", &text);
        assert_eq!((prompt(&project), project.read("AGENTS.md")), (String::new(), text));
    }
    project.write("app/tools/pour.ts", tool("pour", "", "'Pours'"));
    let news = prompt(&project);
    assert_contains(&news, "## Tools\n+ | `pour` | Pours");
    assert_eq!(news.lines().filter(|line| line.starts_with(['+', '-'])).count(), 1, "{news}");
}

#[test]
fn a_module_that_hangs_changes_nothing_and_is_ended() {
    let project = Project::app("");
    project.write("app/tools/brew.ts", tool("brew", "", "'Brews'"));
    let before = project.generate();
    let hang = format!(
        "await Bun.write({}, `${{process.pid}}`); while (true) {{}}",
        json!(project.path("../pid"))
    );
    project.write("app/tools/brew.ts", tool("brew", &hang, "'Brews'"));
    assert_contains(&start(&project), "could not be refreshed");
    assert_eq!(project.read("AGENTS.md"), before);
    assert_contains(&project.run("logs").stdout, "time ran out");
    // On a busy machine it may not have started, and a killed one may still be on its way out.
    if let Ok(pid) = fs::read_to_string(project.path("../pid")) {
        let is_running = || fs::read(format!("/proc/{pid}/cmdline")).is_ok_and(|it| !it.is_empty());
        assert!((0..600).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(50));
            !is_running()
        }));
    }
}

#[test]
fn no_input_fails_or_blocks_the_host() {
    let project = repository(&[("AGENTS.md", "Brew tea.")]);
    let valid = "\u{feff}{\"hook_event_name\":\"SessionStart\"}";
    for input in ["", "{", "[]", "null", r#"{"hook_event_name":"Stop"}"#, valid] {
        let mut command = project.command("hook --no-such-flag");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let mut still_open = child.stdin.take().unwrap();
        still_open.write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stdout.is_empty()), (Some(0), input != valid));
    }
}

#[test]
fn a_request_larger_than_one_read_is_answered() {
    let project = repository(&[("AGENTS.md", "Be kind.\n")]);
    let request = json!({ "prompt": "a".repeat(100_000), "hook_event_name": "SessionStart" });
    assert_contains(&send(&project, request, &[]), "Be kind.");
}

#[test]
fn a_line_whose_heading_changed_is_given() {
    for [old, new, rows] in [
        [
            "## Always\n- test\n\n## Never\n- push",
            "## Always\n- test\n- push",
            "- ## Never\n- - push\n## Always\n+ - push",
        ],
        ["Always\n---\ntest\n\nNever\n---\npush", "Always\n---\ntest\n\npush", "Always\n+ push"],
        ["## Do\n## Never\n### Git\npush", "## Do\n### Git\npush", "## Do\n+ ### Git\n+ push"],
    ] {
        let project = repository(&[("AGENTS.md", old)]);
        start(&project);
        project.write("AGENTS.md", new);
        assert_contains(&prompt(&project), rows);
    }
}

#[test]
fn a_named_sibling_that_changes_gets_one_line() {
    let project = repository(&[("apps/web/AGENTS.md", "Old.")]);
    start(&project);
    assert_eq!(prompt(&project), "");
    project.write("apps/web/AGENTS.md", "New.");
    let context = prompt(&project);
    assert_contains(&context, "AGENTS.md has changed: read it again");
    assert_eq!((context.lines().count(), prompt(&project)), (1, String::new()));
    project.remove("apps/web/AGENTS.md");
    assert_contains(&prompt(&project), "was deleted");
    assert_eq!(prompt(&project), "");
}

#[test]
fn a_copy_of_what_the_host_loads_is_not_repeated() {
    let project = repository(&[("CLAUDE.local.md", "@AGENTS.md\n\nMine.\n")]);
    project.run("migrate").exits(0);
    assert_eq!(start(&project), "");
    project.write("CLAUDE.local.md", "Mine.\r\n");
    assert_eq!(start(&project), "");
    project.write("AGENTS.md", "Hi.\nNew.");
    assert_contains(&prompt(&project), "holds):\n+ New.");
}

#[test]
fn a_template_leaves_a_block_with_indented_markers_alone() {
    let text =
        "On {{branch}}.\n\n  <!-- agentsmap:start -->\nIn {{branch}}.\n  <!-- agentsmap:end -->\n";
    let project =
        repository(&[("AGENTS.md", text), (".agents-md.json", r#"{ "templates": true }"#)]);
    let context = start(&project);
    assert_contains(&context, "On fix/tea.");
    assert_contains(&context, "In {{branch}}.");
}

#[test]
fn siblings_come_from_a_pnpm_list_in_brackets() {
    let project = repository(&[
        ("pnpm-workspace.yaml", "packages: ['tools/*']"),
        ("tools/a/AGENTS.md", "A."),
    ]);
    assert_contains(&start(&project).replace('\\', "/"), "tools/a/AGENTS.md");
}
