//! One engine for all of a project's clients, which changes none of their answers.

use std::os::unix::fs::PermissionsExt;
use std::{fs, thread};

use serde_json::json;

use crate::harness::daemon::{hook, signal_daemon, wait_until};
use crate::harness::shop::{BARE, shop};
use crate::harness::{
    Editor, Output, PAGE, Project, Watcher, assert_contains, assert_lacks, row, tool,
};

/// A trusted project whose hook has started a daemon.
fn served(project: Project) -> Project {
    project.generate();
    assert_eq!(project.daemon(), None);
    hook(&project, "SessionStart", &[]);
    assert!(project.daemon().is_some());
    project
}

#[test]
fn only_a_trusted_hook_starts_it_and_a_variable_rules_it_out() {
    let project = shop(2);
    project.write(".git/HEAD", "");
    hook(&project, "SessionStart", &[]);
    project.generate();
    hook(&project, "SessionStart", &[("AGENTSMAP_DAEMON", "0")]);
    hook(&project, "SessionStart", &[("CI", "true")]);
    let status = project.run("daemon status --json").exits(0).json();
    assert_eq!((&status["running"], &status["pid"]), (&json!(false), &json!(null)));

    let hooks = [(); 6].map(|()| || hook(&project, "UserPromptSubmit", &[]));
    thread::scope(|scope| hooks.iter().for_each(|hook| drop(scope.spawn(hook))));
    assert_eq!(project.run("logs").stdout.matches("the daemon has started").count(), 1);
    let id = project.daemon().unwrap().to_string();
    assert_contains(&project.run("status").stdout, &id);
    assert_contains(&project.run("doctor --json").stdout, &id);
    project.run("trust --revoke").exits(0);
    assert_eq!(project.daemon(), None);
    assert_contains(&project.run("daemon stop").exits(0).stdout, "was not running");
}

#[test]
fn its_socket_is_private_and_it_holds_no_pipe_of_its_starter() {
    let project = shop(2);
    project.generate();
    // The shell ends only when every holder of the pipe has closed it.
    let start = r#"echo '{"hook_event_name":"SessionStart"}' | "$0" hook 7>&1 | cat"#;
    Output::of(&mut project.script("", start)).exits(0);
    assert!(project.daemon().is_some());
    let folder = project.path("../home/.local/state/agentsmap/daemons");
    assert_eq!(folder.metadata().unwrap().permissions().mode() & 0o777, 0o700);
}

#[test]
fn each_command_prints_what_it_would_alone_right_after_a_write() {
    let project = served(shop(30));
    let commands = [
        "check",
        "check --format sarif",
        "diff",
        "inventory --json",
        "list routes",
        "show lib/shop.ts",
        "show nothing",
        "generate --stdout",
    ];
    for (step, command) in commands.iter().enumerate() {
        // Neither the size nor the time of modification shows this edit.
        let (file, method) = ("app/api/health/route.ts", ["PUT", "GET"][step % 2]);
        let modified = project.path(file).metadata().unwrap().modified().unwrap();
        project.write(file, BARE.replace("GET", method));
        fs::File::open(project.path(file)).unwrap().set_modified(modified).unwrap();
        project.write(&format!("app/page-{step}/page.tsx"), PAGE);
        let [shared, alone] = [project.run(command), project.run_alone(command)];
        assert_eq!((shared.stdout, shared.stderr), (alone.stdout, alone.stderr), "{command}");
    }
    assert_contains(&project.run("generate").exits(0).stdout, "Wrote AGENTS.md");
    project.run_alone("check").exits(0);
}

#[test]
fn it_runs_the_modules_for_a_command_but_not_for_one_that_forbids_them() {
    let project = Project::app("");
    let counted = "import { appendFileSync } from 'node:fs'; appendFileSync('../runs', 'x');";
    project.write("app/tools/brew.ts", tool("brew", counted, "'tea'.toUpperCase()"));
    let project = served(project);
    project.run("check").exits(0);
    // Without a cache, only the daemon can know the module's result.
    project.remove("../home/.cache");
    let runs = project.read("../runs");
    assert_contains(&project.run("generate --stdout").stdout, "TEA");
    assert_lacks(&project.run("generate --stdout --no-eval").stdout, "TEA");
    assert_eq!(project.read("../runs"), runs);
}

#[test]
fn an_editors_unsaved_text_reaches_no_other_client() {
    let project = served(shop(2));
    let mut editors = [Editor::writing(&project), Editor::writing(&project)];
    let _watcher = Watcher::start(&project);
    wait_until("all three are clients", || {
        project.run("daemon status --json").json()["clients"] == 3
    });
    let file = "app/api/health/route.ts";
    editors[0].open(file);
    editors[0].replace(file, "GET", "get");
    editors[0].wait_for_finding(file, "no-handler");
    project.run("check").exits(0);
    project.write("app/new/page.tsx", PAGE);
    editors[1].wait_for_row("/new", "");
    editors[1].wait_for_lens(file, "GET /api/health");
    assert_eq!(editors[1].finding(file, "no-handler"), None);
    assert_contains(row(&project.read("AGENTS.md"), "/api/health").unwrap(), "GET");
    editors[0].wait_for_lens(file, "/api/health (no methods)");
}

#[test]
fn lasting_clients_carry_on_when_it_dies_or_hangs() {
    for signal in ["KILL", "STOP"] {
        let project = served(shop(2));
        let (mut editor, mut watcher) = (Editor::reporting(&project), Watcher::start(&project));
        let file = "app/api/health/route.ts";
        editor.open(file);
        editor.replace(file, "GET", "get");
        editor.wait_for_finding(file, "no-handler");

        signal_daemon(&project, signal);
        project.write("app/new/page.tsx", PAGE);
        // The request is under way while the editor's server changes.
        editor.wait_for_lens(file, "/api/health (no methods)");
        editor.wait_for_finding(file, "no-handler");
        editor.replace(file, "get", "PUT");
        editor.wait_for_no_finding(file, "no-handler");
        watcher.wait_for_row("/new", "");
        project.run("check").exits(0);
        assert_eq!(project.run("doctor").text().contains("does not answer"), signal == "STOP");
        project.run("daemon stop").exits(0);
        assert_eq!(project.daemon(), None);
        editor.quit();
    }
}

#[test]
fn it_ends_when_idle_with_its_project_and_with_its_last_watcher() {
    let project = shop(2);
    drop(Watcher::start(&project));
    wait_until("it ends with the watcher", || project.daemon().is_none());

    hook(&project, "SessionStart", &[("AGENTSMAP_DAEMON_IDLE", "1")]);
    wait_until("it ends when idle", || project.run("logs").stdout.contains("it was idle"));
    wait_until("its lock is free", || project.daemon().is_none());

    hook(&project, "SessionStart", &[]);
    fs::rename(project.path(""), project.path("../away")).unwrap();
    let log = project.path("").with_file_name("home/.local/state/agentsmap/log.jsonl");
    wait_until("it ends with its project", || {
        fs::read_to_string(&log).unwrap().contains("project is gone")
    });
}

#[test]
fn another_build_has_a_daemon_of_its_own() {
    let project = served(shop(2));
    let other = [fs::read(env!("CARGO_BIN_EXE_agentsmap")).unwrap(), vec![0]].concat();
    project.write("../other", other);
    let status = "chmod +x ../other && cp ../other ../copy && ../copy daemon status";
    assert_contains(&Output::of(&mut project.script("", status)).exits(0).stdout, "not running");
}
