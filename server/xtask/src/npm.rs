//! The pinned npm packages in `tests/`: Bun, Zod, the stand-in for Patties, and the linters.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell;

/// What an installation is made from. The stand-in is copied, so an edit to it counts too.
const SOURCES: &[&str] = &[".npmrc", "package.json", "package-lock.json", "stand-in"];

/// Installs the packages, unless they are there and up to date.
pub fn install() -> Result<()> {
    let tests = shell::root().join("tests");
    let mut hasher = DefaultHasher::new();
    for source in SOURCES {
        hash_contents(&tests.join(source), &mut hasher)?;
    }
    let wanted = format!("{:016x}", hasher.finish());

    let stamp = modules().join(".installed-from");
    if fs::read_to_string(&stamp).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }
    // Bun's install script puts its binary in place, whatever the user's npm defaults are.
    let arguments = ["ci", "--include=dev", "--ignore-scripts=false", "--no-audit", "--no-fund"];
    shell::run(shell::command(script("npm")).args(arguments).current_dir(tests))
        .context("could not install the npm packages; this needs Node.js 20 or later")?;
    Ok(fs::write(stamp, wanted)?)
}

/// A program that one of the packages provides.
pub fn program(name: &str) -> Command {
    shell::command(modules().join(".bin").join(script(name)))
}

/// Bun's own binary, which its package calls `bun.exe` on every platform.
pub fn bun() -> PathBuf {
    modules().join("bun/bin/bun.exe")
}

fn modules() -> PathBuf {
    shell::root().join("tests/node_modules")
}

fn script(name: &str) -> String {
    if cfg!(windows) { format!("{name}.cmd") } else { name.to_owned() }
}

fn hash_contents(path: &Path, hasher: &mut DefaultHasher) -> Result<()> {
    path.file_name().hash(hasher);
    if path.is_dir() {
        let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let mut children = entries.collect::<Result<Vec<_>>>()?;
        children.sort();
        return children.iter().try_for_each(|child| hash_contents(child, hasher));
    }
    fs::read(path).with_context(|| format!("could not read {}", path.display()))?.hash(hasher);
    Ok(())
}
