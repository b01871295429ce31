//! The watcher's folders are touched, copied, moved and deleted.

use super::{logging_watcher, wait_for_log};
use crate::harness::{PAGE, Project, Watcher};

fn next_app(project: &Project) {
    project.write("package.json", r#"{ "dependencies": { "next": "16.0.0" } }"#);
    project.write("app/shop/page.tsx", PAGE);
}

fn watching(project: &Project) -> Watcher<'_> {
    next_app(project);
    let mut command = project.command("watch --json");
    // Windows cannot rename a process's working folder.
    command.arg(project.path("")).current_dir(project.path(".."));
    logging_watcher(project, command)
}

#[cfg(target_os = "linux")]
#[test]
fn it_comes_to_rest_after_a_folder_is_touched_or_copied_over() {
    let project = Project::empty();
    let mut watcher = watching(&project);
    let counters = format!("/proc/{}/io", watcher.id());
    let reads_and_writes = || std::fs::read_to_string(&counters).unwrap();
    for (page, script) in
        ["touch . app app/shop", "cp -a app ../copy && cp -a ../copy/. app"].iter().enumerate()
    {
        assert!(project.script("", script).status().unwrap().success());
        project.write(&format!("app/shop/{page}/page.tsx"), PAGE);
        watcher.wait_for_row(&format!("/shop/{page}"), "");
        watcher.wait_until("a second without reads or writes", || {
            let before = reads_and_writes();
            std::thread::sleep(std::time::Duration::from_secs(1));
            reads_and_writes() == before
        });
    }
}

#[test]
fn it_follows_a_project_that_is_moved_away_and_back() {
    let project = Project::empty();
    let mut watcher = watching(&project);
    let here = project.path("");
    let [away, log] = ["away", "log"].map(|name| here.with_file_name(name));
    std::fs::rename(&here, &away).unwrap();
    watcher.wait_until("word of it", || std::fs::read_to_string(&log).unwrap().contains("is gone"));
    assert!(!here.exists());
    std::fs::rename(&away, &here).unwrap();
    project.write("app/back/page.tsx", PAGE);
    watcher.wait_for_row("/back", "");
    project.write("app/back/later/page.tsx", PAGE);
    watcher.wait_for_row("/back/later", "");
}

#[test]
fn it_follows_a_project_that_is_deleted_and_made_again() {
    let project = Project::empty();
    let mut watcher = watching(&project);
    for pause in [0, 700] {
        project.remove("");
        std::thread::sleep(std::time::Duration::from_millis(pause));
        assert!(!project.exists(""));
        next_app(&project);
        watcher.wait_for_row("/shop", "");
        project.write("app/shop/later/page.tsx", PAGE);
        watcher.wait_for_row("/shop/later", "");
    }
}

#[test]
fn it_says_when_the_app_goes() {
    let project = Project::empty();
    let mut watcher = watching(&project);
    project.remove("package.json");
    project.remove("app");
    wait_for_log(&mut watcher, &project, "there is no app in");
    next_app(&project);
    project.write("app/back/page.tsx", PAGE);
    watcher.wait_for_row("/back", "");
}
