//! `cargo xtask lint`: imports, formatting, lints, types and AGENTS.md. It changes no tracked file.

use anyhow::Result;

use crate::{binary, circles, macos, npm, python, shell, tarballs, vsix, workflows};

const TSCONFIGS: &[&str] = &[
    "server/evaluator/worker/tsconfig.json",
    "editors/vscode/tsconfig.json",
    "tests/editors/tsconfig.json",
    "tests/npm/tsconfig.json",
];

#[derive(clap::Args)]
pub struct Arguments {
    /// Check only that no files of a crate import each other in a circle
    #[arg(long)]
    only_circles: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    circles::check()?;
    if arguments.only_circles {
        return Ok(());
    }
    npm::TESTS.install()?;
    npm::EDITOR_TESTS.install()?;
    npm::PACKAGE_TESTS.install()?;
    // Compiling the package checks its types.
    tarballs::build()?;
    // It generates the types that the extension is checked against.
    vsix::bundle()?;
    shell::run(shell::cargo().args(["fmt", "--all", "--check"]))?;
    // `.biome.json` says which files are code, and which are test data.
    shell::run(npm::TESTS.program("biome").args(["check", "--error-on-warnings"]))?;
    for tsconfig in TSCONFIGS {
        shell::run(npm::TESTS.program("tsc").args([
            "--strict",
            "--noEmit",
            "--project",
            tsconfig,
        ]))?;
    }
    match python::install() {
        Ok(python) => python.lint()?,
        Err(error) => eprintln!("note: SKIPPED the lints of the Python: {error:#}"),
    }
    workflows::lint()?;
    let clippy = ["clippy", "--workspace", "--all-targets", "--locked", "--", "-D", "warnings"];
    shell::run(shell::cargo().args(clippy))?;
    macos::check()?;
    // Finally, agentsmap checks this repository's own AGENTS.md.
    let home = tempfile::tempdir()?;
    shell::run(
        shell::command_at_home(binary::debug()?, home.path()).args(["check", "--deny-warnings"]),
    )
}
