//! The real git, with a fixed author and date.

use std::process::Command;

use super::{Output, Project};

pub fn git_command(project: &Project, arguments: &str) -> Command {
    let mut command = project.program("git");
    command.args(arguments.split(' ')).env("GIT_EDITOR", "true").env("GIT_CONFIG_NOSYSTEM", "1");
    for role in ["AUTHOR", "COMMITTER"] {
        command
            .env(format!("GIT_{role}_NAME"), "test")
            .env(format!("GIT_{role}_EMAIL"), "test@example.com");
        command.env(format!("GIT_{role}_DATE"), "2026-01-01T00:00:00Z");
    }
    command
}

#[track_caller]
pub fn git(project: &Project, arguments: &str) -> String {
    Output::of(&mut git_command(project, arguments)).exits(0).stdout
}

pub fn commit(project: &Project) {
    git(project, "add -A");
    git(project, "commit -q --allow-empty -m work");
}
