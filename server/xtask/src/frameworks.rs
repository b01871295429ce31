//! Compares our routes with each framework's own route table, on the apps in `tests/frameworks`.

use std::fs;

use anyhow::Result;

use crate::npm::{self, Packages};
use crate::{binary, shell};

/// With `only`, just the framework in that folder.
pub fn test(only: Option<&str>) -> Result<()> {
    let binary = binary::debug()?;
    let mut names: Vec<String> = Vec::new();
    for entry in fs::read_dir(shell::root().join("tests/frameworks"))? {
        let entry = entry?;
        names.extend(
            entry
                .file_name()
                .into_string()
                .ok()
                .filter(|_| entry.path().join("package.json").exists()),
        );
    }
    names.retain(|name| only.is_none_or(|only| only == name));
    names.sort();
    anyhow::ensure!(!names.is_empty(), "tests/frameworks has no such framework");
    for name in names {
        let packages = Packages::at(format!("tests/frameworks/{name}").leak());
        packages.install()?;
        let mut test = shell::command(npm::bun());
        // Bun runs every `*.test.ts`, and must leave out those of the samples.
        test.args(["test", "--timeout=300000", "--path-ignore-patterns=sample/**"]);
        test.current_dir(packages.folder());
        shell::run(test.env("AGENTSMAP_BINARY", &binary))?;
    }
    Ok(())
}
