//! A git command that succeeds without a watcher succeeds with one, with the same result.

mod hook;
mod random;

use std::time::Duration;
use std::{fs, thread};

use crate::harness::git::{commit, git, git_command};
use crate::harness::{Editor, Output, PAGE, Project, Watcher, findings, row};

const PROSE: &str = "# Shop\n\nBe brief.\n";

/// A committed Next.js app with a true block, on `main`.
fn repository() -> Project {
    let project = Project::empty();
    project.write("package.json", r#"{ "dependencies": { "next": "16.0.0" } }"#);
    project.write("app/page.tsx", PAGE);
    project.write("AGENTS.md", PROSE);
    git(&project, "init -q -b main");
    project.generate();
    commit(&project);
    project
}

/// Commits `files` on a new branch, without a new block, and goes back to `main`.
fn stale_branch(project: &Project, name: &str, files: &[(&str, &str)]) {
    git(project, &format!("checkout -q -b {name}"));
    files.iter().for_each(|(file, text)| project.write(file, text));
    commit(project);
    git(project, "checkout -q main");
}

/// Waits until the watcher has seen all that happened so far, and has said that the block is stale.
#[track_caller]
fn wait_until_held(watcher: &mut Watcher<'_>) {
    watcher.wait_for_event("diagnostics", |event| {
        findings(event).iter().any(|finding| finding.ends_with("stale-manifest"))
    });
}

/// Longer than any wait of the watcher's. A slow machine can only hide a fault, never invent one.
fn give_time_to_interfere() {
    thread::sleep(Duration::from_millis(1300));
}

#[track_caller]
fn assert_clean(project: &Project) {
    assert_eq!(git(project, "status --porcelain"), "");
}

#[test]
fn a_stale_commit_stays_as_it_is_until_the_next_edit() {
    let project = repository();
    stale_branch(&project, "stale", &[("app/old/page.tsx", PAGE)]);
    let mut watcher = Watcher::start(&project);
    git(&project, "checkout -q stale");
    wait_until_held(&mut watcher);
    project.write("notes.txt", "Not an edit of the app.");
    give_time_to_interfere();
    project.remove("notes.txt");
    assert_clean(&project);
    git(&project, "checkout -q main");

    git(&project, "checkout -q stale");
    project.write("app/new/page.tsx", PAGE);
    watcher.wait_for_row("/new", "");
    watcher.wait_for_row("/old", "");
}

#[test]
fn undoing_an_edit_gives_back_the_stale_block_that_git_has() {
    let project = repository();
    stale_branch(&project, "stale", &[("app/old/page.tsx", PAGE)]);
    let mut watcher = Watcher::start(&project);
    git(&project, "checkout -q stale");
    wait_until_held(&mut watcher);
    project.write("app/new/page.tsx", PAGE);
    watcher.wait_for_row("/new", "");

    git(&project, "clean -fdq");
    watcher.wait_for_no_row("/old");
    give_time_to_interfere();
    assert_clean(&project);
}

#[test]
fn a_restored_block_stays_and_git_is_no_rival() {
    let project = repository();
    let mut watcher = Watcher::start(&project);
    for (round, restore) in
        ["restore", "restore --source HEAD", "checkout HEAD --"].iter().cycle().take(7).enumerate()
    {
        project.write(&format!("app/page-{round}/page.tsx"), PAGE);
        watcher.wait_for_row(&format!("/page-{round}"), "");
        git(&project, &format!("{restore} AGENTS.md"));
        wait_until_held(&mut watcher);
        assert_eq!(git(&project, "status --porcelain -uno"), "");
    }
    crate::harness::assert_lacks(&project.run("logs").stdout, "keeps replacing");
}

#[test]
fn a_stash_pops_beside_a_new_untracked_route() {
    let project = repository();
    let mut watcher = Watcher::start(&project);
    project.write("app/new/page.tsx", PAGE);
    watcher.wait_for_row("/new", "");
    git(&project, "stash -q");
    wait_until_held(&mut watcher);
    git(&project, "stash pop -q");
    assert!(row(&project.read("AGENTS.md"), "/new").is_some());
}

#[test]
fn a_merge_aborts_and_a_rebase_continues() {
    let project = repository();
    let route = |method: &str| format!("export const {method} = () => 1;\n");
    stale_branch(&project, "put", &[("app/api/route.ts", &route("PUT")), ("app/a/page.tsx", PAGE)]);
    stale_branch(
        &project,
        "post",
        &[("app/api/route.ts", &route("POST")), ("app/b/page.tsx", PAGE)],
    );
    let _watcher = Watcher::start(&project);
    git(&project, "checkout -q post");

    Output::of(&mut git_command(&project, "merge put")).exits(1);
    give_time_to_interfere();
    git(&project, "merge --abort");
    assert_clean(&project);

    Output::of(&mut git_command(&project, "rebase put")).exits(1);
    project.write("app/api/route.ts", route("GET"));
    give_time_to_interfere();
    git(&project, "add app/api/route.ts");
    git(&project, "rebase --continue");
    give_time_to_interfere();
    assert_clean(&project);
}

#[test]
fn a_branch_without_the_file_does_not_get_one() {
    let project = repository();
    git(&project, "checkout -q -b early");
    git(&project, "rm -q AGENTS.md");
    commit(&project);
    git(&project, "checkout -q main");
    let mut watcher = Watcher::start(&project);

    git(&project, "checkout -q early");
    give_time_to_interfere();
    project.write("app/fix/page.tsx", PAGE);
    give_time_to_interfere();
    assert!(!project.exists("AGENTS.md"));
    git(&project, "checkout -q main");
    project.write("app/new/page.tsx", PAGE);
    watcher.wait_for_row("/fix", "");
}

#[test]
fn a_cleaned_file_stays_away_until_the_next_edit() {
    let project = repository();
    git(&project, "rm -q AGENTS.md");
    commit(&project);
    let mut watcher = Watcher::start(&project);
    git(&project, "clean -fq");
    give_time_to_interfere();
    assert_clean(&project);
    project.write("app/new/page.tsx", PAGE);
    watcher.wait_for_row("/new", "");
}

/// Git deletes a file and then creates it, while it holds the lock.
#[test]
fn nothing_is_written_while_git_holds_its_lock_in_a_linked_worktree() {
    let main = repository();
    let project = Project::empty();
    git(&main, &format!("worktree add -q -b linked {}", project.path("").display()));
    let mut watcher = Watcher::start(&project);
    let (lock, text) = (main.path(".git/worktrees/project/index.lock"), project.read("AGENTS.md"));

    fs::write(&lock, "").unwrap();
    project.remove("AGENTS.md");
    project.write("app/new/page.tsx", PAGE);
    give_time_to_interfere();
    assert!(!project.exists("AGENTS.md"));
    project.write("AGENTS.md", text);
    fs::remove_file(lock).unwrap();

    project.write("app/later/page.tsx", PAGE);
    watcher.wait_for_row("/later", "");
    assert!(project.read("AGENTS.md").starts_with(PROSE));
}

#[test]
fn edits_are_followed_between_everyday_commands() {
    let project = repository();
    let mut watcher = Watcher::start(&project);
    for (page, command) in
        ["status", "add -A", "checkout -q -b topic", "commit -qam work"].iter().enumerate()
    {
        git(&project, command);
        project.write(&format!("app/page-{page}/page.tsx"), PAGE);
        watcher.wait_for_row(&format!("/page-{page}"), "");
    }
    commit(&project);
    project.write("app/added/page.tsx", PAGE);
    git(&project, "add -A");
    watcher.wait_for_row("/added", "");
    commit(&project);
    git(&project, "mv app/added app/moved");
    watcher.wait_for_row("/moved", "");
}

#[test]
fn an_editor_holds_the_block_until_it_is_told_to_regenerate() {
    let project = repository();
    stale_branch(&project, "stale", &[("app/old/page.tsx", PAGE)]);
    let mut editor = Editor::writing(&project);
    project.write("app/new/page.tsx", PAGE);
    editor.wait_for_row("/new", "");
    git(&project, "stash -qu");
    git(&project, "checkout -q stale");
    give_time_to_interfere();
    assert_clean(&project);
    editor.execute(&serde_json::json!({ "command": "agentsmap.regenerate", "arguments": [] }));
    editor.wait_for_row("/old", "");
}

#[test]
fn opening_a_window_on_a_stale_commit_is_no_edit() {
    let project = repository();
    stale_branch(&project, "stale", &[("app/old/page.tsx", PAGE)]);
    git(&project, "checkout -q stale");
    project.write("notes.txt", "Not an edit of the app.");
    let options = serde_json::json!({ "evaluate": true, "optIn": true, "unsaved": [] });
    let mut editor = Editor::with_options(&project, options.clone());
    editor.wait_for_finding("AGENTS.md", "stale-manifest");
    give_time_to_interfere();
    editor.quit();
    assert_eq!(git(&project, "status --porcelain -uno"), "");

    // An edit counts even if it was made while the window was closed.
    project.write("app/new/page.tsx", PAGE);
    let mut editor = Editor::with_options(&project, options);
    editor.wait_for_row("/new", "");
}

#[test]
fn git_never_sees_a_draft() {
    let project = repository();
    let mut seen = Vec::new();
    thread::scope(|scope| {
        let writer = scope.spawn(|| {
            for page in 0..10 {
                project.write(&format!("app/{page}/page.tsx"), PAGE);
                project.generate();
            }
        });
        while !writer.is_finished() {
            let names = fs::read_dir(project.path("")).unwrap().map(|it| it.unwrap().file_name());
            seen.extend(names.filter(|it| it.to_string_lossy().contains("draft")).take(1));
        }
    });
    assert_eq!(seen.first(), None);
}

#[test]
fn a_draft_goes_beside_its_target_if_gits_folder_takes_none() {
    let project = repository();
    project.remove(".git/agentsmap");
    project.write(".git/agentsmap", "");
    project.write("app/new/page.tsx", PAGE);
    assert!(row(&project.generate(), "/new").is_some());
}
