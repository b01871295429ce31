//! `cargo xtask demo`: the main job, on the example app.

use std::fs;

use anyhow::Result;

use crate::{binary, npm, shell};

const EXAMPLE: &str = "tests/example";

pub fn run() -> Result<()> {
    npm::TESTS.install()?;
    let binary = binary::debug()?;

    // `generate` records trust and fills a cache. A demo should leave neither behind.
    let home = tempfile::tempdir()?;
    shell::run(
        shell::command_at_home(binary, home.path())
            .args(["generate", EXAMPLE])
            .env("AGENTSMAP_BUN", npm::bun()),
    )?;

    let manifest = format!("{EXAMPLE}/AGENTS.md");
    eprintln!("\n{manifest}:\n");
    print!("{}", fs::read_to_string(shell::root().join(manifest))?);
    Ok(())
}
