//! A watcher that lives and ends with a dev server.

use std::process::{Child, Stdio};

use crate::harness::{Output, Project, assert_contains, row};

/// `agentsmap watch -- bun -e <script>`.
fn beside(project: &Project, script: &str) -> std::process::Command {
    let mut command = project.command("watch --");
    command.arg(project.bun().get_program()).args(["-e", script]);
    command
}

fn until_written() -> &'static str {
    "while (!require('node:fs').existsSync('AGENTS.md')) await Bun.sleep(10);"
}

fn wait_for(what: &str, mut condition: impl FnMut() -> bool) {
    let is_met = (0..3000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        condition()
    });
    assert!(is_met, "time ran out while waiting for {what}");
}

fn has_ended(child: &mut Child) -> bool {
    child.try_wait().unwrap().is_some()
}

#[test]
fn it_ends_with_its_command_and_with_its_status() {
    let project = Project::app("");
    let script = format!("{} console.log('served'); process.exit(7);", until_written());
    assert_contains(&Output::of(&mut beside(&project, &script)).exits(7).stdout, "served");
    assert!(row(&project.read("AGENTS.md"), "/").is_some());
}

#[test]
fn the_command_runs_even_where_nothing_can_be_watched() {
    let output = Output::of(&mut beside(&Project::empty(), "console.log('served')")).exits(0);
    assert_contains(&output.stdout, "served");
    assert_contains(&output.stderr, "found no app");
}

#[test]
fn a_command_that_does_not_exist_is_named() {
    assert_contains(
        &Project::app("").run("watch -- no-such-server").exits(2).stderr,
        "no-such-server",
    );
}

#[cfg(unix)]
#[test]
fn a_signal_reaches_the_command() {
    let project = Project::app("");
    let script = "process.on('SIGTERM', () => process.exit(9)); await Bun.write('../up', ''); await Bun.sleep(1e6);";
    let mut watcher = beside(&project, script).stdout(Stdio::null()).spawn().unwrap();
    wait_for("the command", || project.exists("../up"));
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&watcher),
        rustix::process::Signal::TERM,
    )
    .unwrap();
    assert_eq!(watcher.wait().unwrap().code(), Some(9));
}

#[test]
fn one_watcher_follows_a_server_and_ends_when_that_is_killed() {
    let project = Project::app("");
    let mut server = project.bun().args(["-e", "await Bun.sleep(1e6)"]).spawn().unwrap();
    let arguments = format!("watch --single --follow {}", server.id());
    let mut watcher = project.command(&arguments).stdout(Stdio::null()).spawn().unwrap();
    wait_for("the manifest", || project.exists("AGENTS.md"));

    assert_eq!(project.run(&arguments).exits(0).text(), "");
    assert!(!has_ended(&mut watcher));
    server.kill().unwrap();
    server.wait().unwrap();
    assert!(watcher.wait().unwrap().success());
}

#[test]
fn each_shell_gets_completions() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_contains(
            &Project::empty().run(&format!("completions {shell}")).exits(0).stdout,
            "deny-warnings",
        );
    }
}
