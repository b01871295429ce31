//! Builds, packs and tests the npm packages.

use std::path::{self, Path};

use anyhow::Result;

use crate::{binary, npm, platform, shell};

/// Leaves the tarballs of `agentsmap` and of `platform`'s package in `folder`, and prints them.
pub fn pack(binary: &Path, platform: &str, folder: &Path) -> Result<()> {
    build()?;
    // Only VS Code tells Alpine from Linux. A release's Linux binary is static, and runs on both.
    let platform = platform.replace("alpine", "linux");
    shell::run(
        shell::command("node")
            .args(["npm/pack.mjs", env!("CARGO_PKG_VERSION"), &platform])
            .args([&path::absolute(binary)?, folder]),
    )
}

/// Generates the package's types, and compiles it.
pub fn build() -> Result<()> {
    npm::PACKAGE.install()?;
    shell::run(shell::command("node").arg("npm/build.mjs"))
}

pub fn test() -> Result<()> {
    if cfg!(windows) {
        eprintln!(
            "note: SKIPPED the tests of the npm packages: they need a POSIX shell and signals"
        );
        return Ok(());
    }
    npm::PACKAGE_TESTS.install()?;
    let folder = tempfile::tempdir()?;
    pack(&binary::debug()?, &platform::this_platform(), folder.path())?;
    shell::run(
        shell::command(npm::bun())
            .args(["test", "--timeout", "180000"])
            .current_dir(npm::PACKAGE_TESTS.folder())
            .env("AGENTSMAP_TARBALLS", folder.path()),
    )
}
