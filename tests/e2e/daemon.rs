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
fn a_write_through_another_name_is_in_the_next_answer() {
    let project = shop(2);
    project.write("../outside/hard.ts", "export const GET = () => 1;");
    project.write("../outside/soft.ts", "export const GET = () => 1;");
    let route = |name: &str| format!("app/api/{name}/route.ts");
    for name in ["hard", "soft"] {
        fs::create_dir_all(project.path(&route(name)).parent().unwrap()).unwrap();
    }
    fs::hard_link(project.path("../outside/hard.ts"), project.path(&route("hard"))).unwrap();
    std::os::unix::fs::symlink(project.path("../outside/soft.ts"), project.path(&route("soft")))
        .unwrap();
    let project = served(project);
    for method in ["PUT", "GET", "PUT"] {
        let before = project.run("list routes").stdout;
        for name in ["hard", "soft"] {
            let text = format!("export const {method} = () => 1;");
            fs::write(project.path(&format!("../outside/{name}.ts")), text).unwrap();
        }
        let after = project.run("list routes").stdout;
        assert!(method == "GET" || after != before, "{after}");
        assert_eq!(after, project.run("list routes --no-cache").stdout);
    }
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
    project.write("app/api/open/route.ts", BARE);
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
fn another_build_has_a_daemon_of_its_own_and_stops_all() {
    for stop in ["daemon stop", "trust --revoke"] {
        let project = served(shop(2));
        let other = [fs::read(env!("CARGO_BIN_EXE_agentsmap")).unwrap(), vec![0]].concat();
        project.write("../other", other);
        let script = format!(
            "chmod +x ../other && cp ../other ../copy && ../copy daemon status && ../copy {stop}"
        );
        assert_contains(
            &Output::of(&mut project.script("", &script)).exits(0).stdout,
            "not running",
        );
        assert_eq!(project.daemon(), None);
    }
}

#[test]
fn a_file_gets_the_umask_of_the_command_that_writes_it() {
    for (of_daemon, of_command, mode) in [("077", "022", 0o644), ("000", "077", 0o600)] {
        let project = shop(2);
        project.run("trust").exits(0);
        let script = format!(
            r#"umask {of_daemon}; echo '{{"hook_event_name":"SessionStart"}}' | "$0" hook; umask {of_command}; "$0" generate"#
        );
        Output::of(&mut project.script("", &script)).exits(0);
        assert!(project.daemon().is_some());
        assert_eq!(
            project.path("AGENTS.md").metadata().unwrap().permissions().mode() & 0o777,
            mode
        );
    }
}

#[test]
fn a_hung_one_is_ended_by_its_socket_and_not_by_its_recorded_id() {
    let project = served(shop(2));
    let mut bystander = project.program("sleep").arg("60").spawn().unwrap();
    signal_daemon(&project, "STOP");
    let records = fs::read_dir(project.path("../home/.local/state/agentsmap/daemons")).unwrap();
    let record =
        records.map(|it| it.unwrap().path()).find(|it| it.extension().unwrap() == "json").unwrap();
    // A daemon in a container records the id that it has there.
    let mut fields: serde_json::Value =
        serde_json::from_slice(&fs::read(&record).unwrap()).unwrap();
    fields["pid"] = json!(bystander.id());
    fs::write(&record, fields.to_string()).unwrap();

    project.run("daemon stop").exits(0);
    let has_survived = bystander.try_wait().unwrap().is_none();
    bystander.kill().unwrap();
    bystander.wait().unwrap();
    assert!(has_survived);
    assert_eq!(project.daemon(), None);
}

#[cfg(target_os = "linux")]
#[test]
fn it_answers_no_client_that_has_other_mounts() {
    let project = served(shop(2));
    if !project.script("unshare -Urm", "true").status().is_ok_and(|status| status.success()) {
        return eprintln!("note: SKIPPED, since this user cannot make a mount namespace");
    }
    project.write("../other/package.json", project.read("package.json"));
    project.write("../other/app/cars/page.tsx", PAGE);
    for (from, to) in [("../other", "."), ("../other/app", "app")] {
        let script = format!(r#"mount --bind {from} {to} && cd "$PWD" && "$0" list routes"#);
        let routes = Output::of(&mut project.script("unshare -Urm", &script)).exits(0).stdout;
        assert_eq!(routes.lines().map(|line| &line[..5]).collect::<Vec<_>>(), ["/cars"]);
    }
}

#[test]
fn unsaved_text_never_reaches_the_cache() {
    let project = served(shop(2));
    let (mut editor, file) = (Editor::writing(&project), "app/api/health/route.ts");
    editor.open(file);
    editor.replace(file, "export", "const key = 'NEVER_SAVED';\nexport");
    editor.replace(file, "GET", "get");
    editor.wait_for_finding(file, "no-handler");
    project.write("app/new/page.tsx", format!("export const key = 'WAS_SAVED';\n{PAGE}"));
    editor.wait_for_row("/new", "");
    editor.wait_for_lens(file, "/api/health (no methods)");
    let search = |text: &str| {
        Output::of(&mut project.script("", &format!("grep -rla {text} ../home/.cache"))).stdout
    };
    wait_until("the cache is saved", || !search("WAS_SAVED").is_empty());
    assert_eq!(search("NEVER_SAVED"), "");
}

#[test]
fn a_hung_module_is_waited_for_once() {
    for daemon in ["1", "0"] {
        let project = Project::app("");
        project.generate();
        project.write(".agents-md.json", r#"{ "timeoutMs": 1500 }"#);
        let hangs = "import { appendFileSync } from 'node:fs'; appendFileSync('../runs', 'x');\n\
                     await new Promise((done) => setTimeout(done, 60000));";
        project.write("app/tools/brew.ts", tool("brew", hangs, "'tea'.toUpperCase()"));
        let prompt = || hook(&project, "UserPromptSubmit", &[("AGENTSMAP_DAEMON", daemon)]);
        wait_until("the module has timed out", || {
            prompt();
            row(&project.read("AGENTS.md"), "brew").is_some()
        });
        let runs = project.read("../runs");
        project.write("app/routes/new.tsx", PAGE);
        prompt();
        assert!(row(&project.read("AGENTS.md"), "/new").is_some());
        assert_eq!(project.read("../runs"), runs);

        // A command that the user types tries again.
        project.run("check").exits(1);
        assert_ne!(project.read("../runs"), runs);
    }
}
