//! Runs programs from the top of the repository, with their output shown.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// Every variable through which `agentsmap` finds the user's own folders.
const USER_FOLDERS: &[&str] = &[
    "HOME",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_STATE_HOME",
    "USERPROFILE",
    "APPDATA",
    "LOCALAPPDATA",
];

/// Runs `command` to its end, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let line = display(command);
    eprintln!("$ {line}");
    let status = command.status().with_context(|| format!("could not start `{line}`"))?;
    ensure!(status.success(), "`{line}` failed with {status}");
    Ok(())
}

pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root()).stdin(Stdio::null());
    command
}

/// A command that takes `home` for the user's own folders.
pub fn command_at_home(program: impl AsRef<OsStr>, home: &Path) -> Command {
    let mut command = command(program);
    command.envs(USER_FOLDERS.iter().map(|name| (name, home)));
    command
}

/// Cargo, as if the user had started it. `cargo run` describes this package in env vars that the
/// build script of `ring` watches, so passing them on would compile it and the binary again.
pub fn cargo() -> Command {
    like_cargo(env!("CARGO"))
}

/// Cargo, or a program that runs it.
pub fn like_cargo(program: impl AsRef<OsStr>) -> Command {
    let mut cargo = command(program);
    let describes_package =
        |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(describes_package))
    {
        cargo.env_remove(name);
    }
    cargo
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("xtask is two folders deep")
}

pub fn on_path(name: &str) -> Option<PathBuf> {
    which::which(name).ok()
}

fn display(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_stem();
    let words = program.into_iter().chain(command.get_args());
    words.map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cargo_does_not_inherit_the_description_of_this_package() {
        assert!(env::var_os("CARGO_MANIFEST_DIR").is_some(), "run this test through cargo");
        assert!(cargo().get_envs().any(|it| it == ("CARGO_MANIFEST_DIR".as_ref(), None)));
    }
}
