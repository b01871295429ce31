//! A prompt to an agent follows the same rule for writing as a watcher, with a daemon and without.

use super::{PROSE, assert_clean, repository, stale_branch};
use crate::harness::daemon::hook;
use crate::harness::git::{commit, git};
use crate::harness::{Editor, PAGE, Project, assert_contains, row};

/// Runs `test` twice. Its second argument sends a prompt, and gives what the agent is told.
fn each_way(test: impl Fn(&Project, &dyn Fn() -> String)) {
    for daemon in ["1", "0"] {
        let project = repository();
        test(&project, &|| hook(&project, "UserPromptSubmit", &[("AGENTSMAP_DAEMON", daemon)]));
    }
}

fn has_row(project: &Project, name: &str) -> bool {
    row(&project.read("AGENTS.md"), name).is_some()
}

#[test]
fn a_stale_commit_stays_until_the_app_is_edited_and_comes_back_when_that_is_undone() {
    each_way(|project, prompt| {
        stale_branch(project, "stale", &[("app/old/page.tsx", PAGE)]);
        git(project, "checkout -q stale");
        project.write("notes.txt", "Not an edit of the app.");
        assert_contains(&prompt(), "may be out of date");
        assert_eq!(git(project, "status --porcelain -uno"), "");

        project.write("app/new/page.tsx", PAGE);
        prompt();
        assert!(has_row(project, "/new") && has_row(project, "/old"));
        git(project, "clean -fdq");
        prompt();
        assert_clean(project);
    });
}

#[test]
fn a_block_that_was_laid_out_anew_comes_back_when_the_edit_is_undone() {
    each_way(|project, prompt| {
        project.write("app/new/page.tsx", PAGE);
        prompt();
        assert!(has_row(project, "/new"));
        project.write("AGENTS.md", project.read("AGENTS.md").replace(" |\n", "   |\n"));
        project.remove("app/new");
        prompt();
        assert_clean(project);
    });
}

#[test]
fn a_deleted_route_is_an_edit() {
    each_way(|project, prompt| {
        project.write("app/old/page.tsx", PAGE);
        project.generate();
        commit(project);
        project.remove("app/old");
        prompt();
        assert!(!has_row(project, "/old"));
    });
}

#[test]
fn a_stash_pops_after_a_prompt() {
    for stash in ["stash -q", "stash push -q AGENTS.md"] {
        each_way(|project, prompt| {
            project.write("app/new/page.tsx", PAGE);
            prompt();
            git(project, stash);
            prompt();
            git(project, "stash pop -q");
            assert!(has_row(project, "/new"));
        });
    }
}

#[test]
fn a_block_that_the_user_took_from_another_commit_stays() {
    each_way(|project, prompt| {
        git(project, "checkout -q -b other");
        project.write("app/other/page.tsx", PAGE);
        project.generate();
        commit(project);
        git(project, "checkout -q main");
        git(project, "restore --source other AGENTS.md");
        prompt();
        assert!(has_row(project, "/other"));
    });
}

#[test]
fn nothing_is_written_during_a_merge() {
    each_way(|project, prompt| {
        stale_branch(project, "stale", &[("app/old/page.tsx", PAGE)]);
        git(project, "merge -q --no-ff --no-commit stale");
        project.write("app/new/page.tsx", PAGE);
        prompt();
        assert!(!has_row(project, "/new"));
    });
}

#[test]
fn no_block_is_created_or_put_back() {
    each_way(|project, prompt| {
        project.write("AGENTS.md", PROSE);
        project.write("app/new/page.tsx", PAGE);
        prompt();
        assert_eq!(project.read("AGENTS.md"), PROSE);
        project.remove("AGENTS.md");
        prompt();
        assert!(!project.exists("AGENTS.md"));
    });
}

#[test]
fn nothing_is_written_beneath_unsaved_edits() {
    each_way(|project, prompt| {
        let (mut editor, saved) = (Editor::reporting(project), project.read("AGENTS.md"));
        editor.open("AGENTS.md");
        editor.replace("AGENTS.md", "Be brief.", "See [this](gone.md).");
        editor.wait_for_finding("AGENTS.md", "dead-path");
        project.write("app/new/page.tsx", PAGE);
        prompt();
        assert_eq!(project.read("AGENTS.md"), saved);

        editor.save("AGENTS.md");
        editor.quit();
        prompt();
        assert!(has_row(project, "/new"));
    });
}
