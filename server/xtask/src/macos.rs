//! Checks the code for macOS from another system, which cannot link or run it.

use anyhow::Result;

use crate::{shell, toolchain};

const TARGET: &str = "aarch64-apple-darwin";

pub fn check() -> Result<()> {
    if cfg!(target_os = "macos") {
        // On macOS itself, the ordinary run of Clippy has checked this code already.
        return Ok(());
    }
    if let Err(error) = toolchain::add_target(TARGET) {
        eprintln!("note: SKIPPED the type check for macOS: {error:#}");
        return Ok(());
    }
    // The dependencies' C needs Apple's SDK. A check links nothing, so `true` stands in for the tools.
    let tools = ["CC", "AR"].map(|tool| (format!("{tool}_{TARGET}"), "true"));
    let check =
        ["check", "--locked", "--package", "agentsmap", "--all-targets", "--target", TARGET];
    shell::run(shell::cargo().args(check).envs(tools))
}
