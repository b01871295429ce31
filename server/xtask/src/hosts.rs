//! Runs the real hosts against a mock model, with no other network.

use std::process::Command;

use anyhow::{Context, Result};

use crate::npm::{self, Packages};
use crate::{binary, shell};

const PACKAGES: &str = "tests/hosts";

pub fn install() -> Result<()> {
    shell::run(isolated().arg("true")).context("they need Linux, `unshare` and `ip`")?;
    Packages::at(PACKAGES).install()
}

pub fn test() -> Result<()> {
    let mut test = isolated();
    test.arg(npm::bun()).args(["test", "--timeout=300000", "./delivery.test.ts", "./turn.test.ts"]);
    shell::run(
        test.current_dir(Packages::at(PACKAGES).folder()).env("AGENTSMAP_BINARY", binary::debug()?),
    )
}

/// Runs its arguments in a network namespace that has only loopback.
fn isolated() -> Command {
    let mut command = shell::command("unshare");
    command.args([
        "--map-root-user",
        "--net",
        "sh",
        "-c",
        r#"ip link set lo up && exec "$@""#,
        "sh",
    ]);
    command
}
