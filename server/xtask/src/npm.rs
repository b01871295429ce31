//! The pinned npm packages.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell;

/// A folder with a `package.json` and its lock file.
pub struct Packages {
    folder: &'static str,
    /// Local packages. They are copied, so an edit to one calls for a new installation.
    copied: &'static [&'static str],
    needs_install_scripts: bool,
}

/// Bun, Zod, the stand-in for Patties, and the linters. Bun's script puts its binary in place.
pub const TESTS: Packages =
    Packages { folder: "tests", copied: &["stand-in"], needs_install_scripts: true };
pub const EDITOR_TESTS: Packages =
    Packages { folder: "tests/editors", copied: &[], needs_install_scripts: false };
pub const PACKAGE: Packages = Packages { folder: "npm", copied: &[], needs_install_scripts: false };
pub const PACKAGE_TESTS: Packages =
    Packages { folder: "tests/npm", copied: &[], needs_install_scripts: false };
pub const VSCODE: Packages =
    Packages { folder: "editors/vscode", copied: &[], needs_install_scripts: false };

impl Packages {
    pub fn at(folder: &'static str) -> Self {
        Self { folder, copied: &[], needs_install_scripts: false }
    }

    /// Installs the packages, unless they are there and up to date.
    pub fn install(&self) -> Result<()> {
        let mut hasher = DefaultHasher::new();
        for source in [".npmrc", "package.json", "package-lock.json"].iter().chain(self.copied) {
            hash_contents(&self.folder().join(source), &mut hasher)?;
        }
        let wanted = format!("{:016x}", hasher.finish());

        let stamp = self.modules().join(".installed-from");
        if fs::read_to_string(&stamp).is_ok_and(|installed| installed == wanted) {
            return Ok(());
        }
        // Stated either way, so that the user's npm defaults do not matter.
        let scripts = format!("--ignore-scripts={}", !self.needs_install_scripts);
        let arguments = ["ci", "--include=dev", &scripts, "--no-audit", "--no-fund"];
        shell::run(shell::command(script("npm")).args(arguments).current_dir(self.folder()))
            .context("could not install the npm packages; this needs Node.js 20 or later")?;
        Ok(fs::write(stamp, wanted)?)
    }

    /// A program that one of the packages provides.
    pub fn program(&self, name: &str) -> Command {
        shell::command(self.modules().join(".bin").join(script(name)))
    }

    pub fn folder(&self) -> PathBuf {
        shell::root().join(self.folder)
    }

    fn modules(&self) -> PathBuf {
        self.folder().join("node_modules")
    }
}

/// Bun's own binary, which its package calls `bun.exe` on every platform.
pub fn bun() -> PathBuf {
    TESTS.modules().join("bun/bin/bun.exe")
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
