//! Too many events, lost ones, and none at all.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use super::{can_run, logging_watcher, save, wait_for_log};
use crate::harness::{PAGE, Project, Watcher, tool};

fn signal(watcher: &Watcher<'_>, signal: Signal) {
    kill_process(Pid::from_raw(watcher.id() as i32).unwrap(), signal).unwrap();
}

#[test]
fn a_branch_switch_settles_in_two_writes() {
    let project = Project::app("");
    let file = |number: usize| format!("app/routes/api/shelf-{}/tea-{number}.ts", number / 100);
    (0..2000).for_each(|number| project.write(&file(number), "export const GET = () => 1;"));
    let mut watcher = Watcher::start(&project);
    let before = watcher.updates();

    // A busy machine may halt this loop, which rightly looks like the end of a switch.
    let mut halts = 0;
    for number in 0..2000 {
        let start = Instant::now();
        project.remove(&file(number));
        project.write(&file(number), "export const PUT = () => 1;");
        halts += usize::from(start.elapsed() > Duration::from_millis(100));
    }
    watcher.wait_for_manifest("the new branch", |text| text.matches("| PUT").count() == 2000);
    save(&project, ".agents-md.json", r#"{ "last": 1 }"#);
    watcher.wait_for_event("diagnostics", |event| event.to_string().contains("`last`"));
    let writes = watcher.updates() - before;
    assert!(writes <= 2 * (1 + halts), "{writes} writes, {halts} halts");
}

#[test]
fn lost_events_cause_a_rescan() {
    let project = Project::app("");
    project.write("app/routes/old/tea.tsx", PAGE);
    let mut watcher = Watcher::start(&project);
    let queue = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap();
    signal(&watcher, Signal::STOP);
    // Two files, because the system merges equal events in a row.
    let files = ["a.txt", "b.txt"].map(|name| fs::File::create(project.path(name)).unwrap());
    for file in files.iter().cycle().take(queue.trim().parse::<usize>().unwrap() + 5000) {
        file.set_len(0).unwrap();
    }
    project.remove("app/routes/old");
    project.write("app/routes/old/unseen.tsx", PAGE);
    signal(&watcher, Signal::CONT);
    watcher.wait_for_row("/old/unseen", "");
    watcher.wait_for_no_row("/old/tea");

    project.write("app/routes/old/later.tsx", PAGE);
    watcher.wait_for_row("/old/later", "");
}

#[test]
fn without_watches_it_polls_and_says_so() {
    for limit in ["max_inotify_watches", "max_inotify_instances"] {
        let project = Project::app("");
        // These limits belong to the new user namespace, not to the machine.
        let lower =
            format!("echo {} > /proc/sys/user/{limit}", u8::from(limit.ends_with("watches")));
        if can_run("running out of watches", &project, "unshare -Ur", &lower) {
            let script = format!(r#"{lower} && exec "$0" watch --json"#);
            let mut watcher = logging_watcher(&project, project.script("unshare -Ur", &script));
            wait_for_log(&mut watcher, &project, "polling");
            project.write("app/routes/new/about.tsx", PAGE);
            watcher.wait_for_row("/new/about", "");
        }
    }
}

#[test]
fn polling_can_be_asked_for() {
    let project = Project::app("");
    let mut command = project.command("watch --json");
    let mut watcher = Watcher::with_command(&project, command.env("AGENTSMAP_POLL", "1"));
    project.write("app/tools/brew.ts", tool("brew", "", "'Brews'"));
    watcher.wait_for_row("brew", "required");
    assert!(watched_inodes(&watcher).is_empty());
}

#[test]
fn packages_git_and_build_output_are_not_watched_but_an_install_is_noticed() {
    let project = Project::app("//- patties.config.ts\nexport default {};");
    fs::remove_file(project.path("node_modules")).unwrap();
    let unwatched = [".git", ".git/refs", "dist", ".patties", "node_modules/old"];
    for folder in unwatched {
        project.write(&format!("{folder}/index.js"), "export const old = process.env.OLD;");
    }
    project.write(
        "app/tools/brew.ts",
        "import 'old'; import { text } from 'tea';
         export default { name: 'brew', description: text.toUpperCase(), handler() {} };",
    );
    let mut watcher = Watcher::start(&project);
    watcher.wait_for_row("brew", "see source");
    project.write("node_modules/tea/index.js", "export const text = 'installed';");
    watcher.wait_for_row("brew", "INSTALLED");

    let inodes = watched_inodes(&watcher);
    let is_watched = |folder| inodes.contains(&project.path(folder).metadata().unwrap().ino());
    assert!(is_watched("app/tools"));
    for folder in unwatched.into_iter().chain(["node_modules/tea"]) {
        assert!(!is_watched(folder), "{folder}");
    }
}

fn watched_inodes(watcher: &Watcher<'_>) -> Vec<u64> {
    let descriptors = fs::read_dir(format!("/proc/{}/fdinfo", watcher.id())).unwrap().flatten();
    let text: String = descriptors.filter_map(|it| fs::read_to_string(it.path()).ok()).collect();
    let watches = text.lines().filter(|line| line.starts_with("inotify"));
    let inodes = watches.flat_map(str::split_whitespace).filter_map(|it| it.strip_prefix("ino:"));
    inodes.map(|inode| u64::from_str_radix(inode, 16).unwrap()).collect()
}
