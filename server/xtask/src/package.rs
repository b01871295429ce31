//! `cargo xtask package`: what users install, for one platform.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::platform::this_platform;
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
