//! Rust's standard library for another system.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::{binary, conda, shell};

/// Has rustup add `target`, unless it is there.
pub fn add_target(target: &str) -> Result<()> {
    if Path::new(&ask_rustc(&["--print", "target-libdir", "--target", target])?).is_dir() {
        return Ok(());
    }
    shell::run(shell::command("rustup").args(["target", "add", target]))
}

/// The library's source for this compiler, from which cargo can build it for any target.
pub fn library_source() -> Result<PathBuf> {
    let banner = ask_rustc(&["--version"])?;
    let version = banner.split(' ').nth(1).context("rustc did not give its version")?;
    let prefix = binary::target_folder()?.join(format!("rust-src-{version}"));
    let library = prefix.join("lib/rustlib/src/rust/library");
    if !library.is_dir() {
        conda::install(&prefix, &["--no-deps".to_owned(), format!("rust-src={version}")])?;
    }
    Ok(library)
}

fn ask_rustc(arguments: &[&str]) -> Result<String> {
    let output = shell::command("rustc").args(arguments).output().context("cannot start rustc")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}
