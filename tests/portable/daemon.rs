//! The daemon's socket, or its named pipe.

use crate::harness::daemon::hook;
use crate::harness::{Watcher, assert_contains};
use crate::{PAGE, shop};

#[test]
fn a_hook_starts_it_and_a_watcher_outlives_it() {
    let project = shop();
    project.generate();
    hook(&project, "SessionStart", &[]);
    let id = project.daemon().expect("a daemon");
    project.write("app/tea/page.tsx", PAGE);
    assert_contains(&hook(&project, "UserPromptSubmit", &[]), "/tea");

    let mut watcher = Watcher::start(&project);
    let status = project.run("daemon status --json").json();
    assert_eq!((&status["pid"], &status["clients"]), (&id.into(), &1.into()));
    assert_contains(&project.run("daemon stop").exits(0).stdout, "Stopped");
    assert_eq!(project.daemon(), None);
    project.write("app/cup/page.tsx", PAGE);
    watcher.wait_for_row("/cup", "");
}
