//! Targets that are more than a plain file of text.

use std::fs;

use crate::harness::git::{commit, git};
use crate::harness::shop::shop;
use crate::harness::{Project, assert_contains, symlink};

#[test]
fn a_target_that_is_not_text_is_left_as_it_is() {
    let pointer = b"version https://git-lfs.github.com/spec/v1\nsize 1\n";
    for bytes in [&b"\0GITCRYPT\0\x80\x81"[..], b"#\0 \0A\0\n\0", pointer] {
        let project = shop(1);
        project.write("AGENTS.md", bytes);
        project.run("generate").exits(2);
        project.run("init").exits(2);
        assert_eq!(fs::read(project.path("AGENTS.md")).unwrap(), bytes);
    }
}

#[test]
fn a_hard_link_follows_a_block_that_grows_and_shrinks() {
    let project = shop(3);
    project.write("AGENTS.md", "# Mine\n");
    fs::hard_link(project.path("AGENTS.md"), project.path("CLAUDE.md")).unwrap();
    assert_eq!(project.generate(), project.read("CLAUDE.md"));
    project.remove("app/api");
    assert_eq!(project.generate(), project.read("CLAUDE.md"));
    assert!(project.read("CLAUDE.md").starts_with("# Mine\n"));
    project.run("check").exits(0);
}

#[cfg(unix)]
#[test]
fn extended_attributes_are_kept() {
    let project = shop(1);
    project.write("AGENTS.md", "# Mine\n");
    if xattr::set(project.path("AGENTS.md"), "user.tag", b"tea").is_err() {
        return eprintln!("skipped: the temporary folder has no extended attributes");
    }
    project.generate();
    assert_eq!(xattr::get(project.path("AGENTS.md"), "user.tag").unwrap().unwrap(), b"tea");
}

/// AGENTS.md is a committed link to CLAUDE.md, as a clone without links has it.
fn without_links() -> Project {
    let project = shop(1);
    project.write("CLAUDE.md", "# Mine\n");
    symlink("CLAUDE.md", project.path("AGENTS.md"));
    git(&project, "init -q");
    commit(&project);
    git(&project, "config core.symlinks false");
    project.remove("AGENTS.md");
    git(&project, "checkout -q AGENTS.md");
    project
}

#[test]
fn a_link_that_git_checked_out_as_text_is_followed() {
    let project = without_links();
    for command in ["generate", "check", "init", "setup", "check --fix"] {
        project.run(command).exits(0);
        assert_eq!(project.read("AGENTS.md"), "CLAUDE.md", "{command}");
    }
    project.run("migrate");
    assert_eq!(project.read("AGENTS.md"), "CLAUDE.md");
    assert_eq!(project.read("CLAUDE.md").matches("`/api/tea-0`").count(), 1);
}

#[test]
fn such_a_link_is_refused_once_someone_has_edited_it() {
    let project = without_links();
    project.write("AGENTS.md", "CLAUDE.md\nMine.\n");
    assert_contains(&project.run("generate").exits(2).stderr, "symbolic link");
    assert_eq!(project.read("AGENTS.md"), "CLAUDE.md\nMine.\n");
}
