//! `cargo xtask lint`: formatting, lints and types. It changes nothing.

use anyhow::Result;

use crate::{npm, shell};

/// The TypeScript that ships.
const TSCONFIGS: &[&str] = &["server/evaluator/worker/tsconfig.json"];

pub fn run() -> Result<()> {
    npm::install()?;
    shell::run(shell::cargo().args(["fmt", "--all", "--check"]))?;
    // `.biome.json` says which files are code, and which are test data.
    shell::run(npm::program("biome").args(["check", "--error-on-warnings"]))?;
    for tsconfig in TSCONFIGS {
        shell::run(npm::program("tsc").args(["--strict", "--noEmit", "--project", tsconfig]))?;
    }
    let clippy = ["clippy", "--workspace", "--all-targets", "--locked", "--", "-D", "warnings"];
    shell::run(shell::cargo().args(clippy))
}
