//! `cargo xtask package`: what users install, for one platform.

use std::env::consts::{ARCH, OS};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::{binary, tarballs, vsix};

#[derive(clap::Args)]
pub struct Arguments {
    /// Pack this binary, instead of building one
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
    /// The platform of that binary, such as linux-x64, darwin-arm64 or win32-x64 [default: this one]
    #[arg(long, value_name = "PLATFORM")]
    target: Option<String>,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let platform = arguments.target.unwrap_or_else(this_platform);
    let binary = match arguments.binary {
        Some(binary) => binary,
        None => {
            ensure!(platform == this_platform(), "pass a binary for {platform} with --binary");
            binary::release()?
        }
    };
    ensure!(binary.is_file(), "there is no binary at {}", binary.display());

    let dist = binary::target_folder()?.join("dist");
    tarballs::pack(&binary, &platform, &dist)?;
    println!("{}", vsix::pack(&binary, &platform, &dist)?.display());
    Ok(())
}

/// In Node's words, which VS Code uses too.
pub fn this_platform() -> String {
    let os = match OS {
        "macos" => "darwin",
        "windows" => "win32",
        "linux" if cfg!(target_env = "musl") => "alpine",
        other => other,
    };
    let arch = match ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    };
    format!("{os}-{arch}")
}
