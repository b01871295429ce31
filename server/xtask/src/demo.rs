//! `cargo xtask demo`: the main job, on the example app.

use std::fs;

use anyhow::Result;

use crate::{binary, npm, shell};

const EXAMPLE: &str = "tests/example";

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

pub fn run() -> Result<()> {
    npm::TESTS.install()?;
    let binary = binary::debug()?;

    // `generate` records trust and fills a cache. A demo should leave neither behind.
    let home = tempfile::tempdir()?;
    shell::run(
        shell::command(binary)
            .args(["generate", EXAMPLE])
            .envs(USER_FOLDERS.iter().map(|name| (name, home.path())))
            .env("AGENTSMAP_BUN", npm::bun()),
    )?;

    let manifest = format!("{EXAMPLE}/AGENTS.md");
    eprintln!("\n{manifest}:\n");
    print!("{}", fs::read_to_string(shell::root().join(manifest))?);
    Ok(())
}
