//! A target that cannot be written stays whole, and the message says why.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use super::{assert_no_drafts, can_run, logging_watcher, wait_for_log};
use crate::harness::{Output, Project, assert_contains};

fn app_with_prose() -> (Project, String) {
    let (project, prose) = (Project::app(""), "Be brief.\n".repeat(60_000));
    project.write("AGENTS.md", &prose);
    (project, prose)
}

#[test]
fn a_limit_on_file_size_is_reported() {
    let (project, prose) = app_with_prose();
    let output = Output::of(&mut project.script("", r#"ulimit -f 512; exec "$0" generate"#));
    assert_contains(&output.exits(2).stderr, "cannot write AGENTS.md: file too large");
    assert!(project.read("AGENTS.md") == prose);
    assert_no_drafts(&project);
}

#[test]
fn a_full_disk_is_reported() {
    let (project, prose) = app_with_prose();
    project.write("../disk/.keep", "");
    let mount = "mount -t tmpfs -o size=1m tmpfs ../disk";
    if can_run("a full disk", &project, "unshare -Urm", mount) {
        // The disk goes with the namespace, so what is on it is copied back.
        let script = format!(
            r#"{mount} && cp -RP . ../disk && cd ../disk || exit 9
               "$0" generate; status=$?
               rm node_modules; cp -R . ../project; exit $status"#
        );
        let output = Output::of(&mut project.script("unshare -Urm", &script)).exits(2);
        assert_contains(&output.stderr, "Make room on the disk");
        assert!(project.read("AGENTS.md") == prose);
        assert_no_drafts(&project);
    }
}

#[test]
fn a_read_only_target_is_left_alone_until_it_is_writable() {
    let (project, prose) = app_with_prose();
    let set_mode = |mode| {
        fs::set_permissions(project.path("AGENTS.md"), Permissions::from_mode(mode)).unwrap()
    };
    set_mode(0o444);
    assert_contains(&project.run("generate").exits(2).stderr, "read-only");

    let mut watcher = logging_watcher(&project, project.command("watch --json"));
    wait_for_log(&mut watcher, &project, "read-only");
    assert!(project.read("AGENTS.md") == prose);
    set_mode(0o644);
    watcher.wait_for_row("/", "");
    assert!(project.read("AGENTS.md").starts_with(&prose));
}
