//! Checks that the files of a crate do not import each other in a circle.
//!
//! A file imports another if it names an item that the other defines, through any re-exports.
//! Declaring a module is no import, and tests may import anything.

mod modules;
mod resolve;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;

use crate::shell;

pub fn check() -> Result<()> {
    let mut found = Vec::new();
    for entry in entry_files()? {
        found.extend(circles(&entry)?);
    }
    ensure!(
        found.is_empty(),
        "these files import each other in a circle. Move what they share into a file of its own\n\n{}",
        found.join("\n")
    );
    Ok(())
}

/// The `lib.rs` or `main.rs` of each crate.
fn entry_files() -> Result<Vec<PathBuf>> {
    let mut crates = vec![shell::root().join("protocol")];
    for entry in fs::read_dir(shell::root().join("server"))? {
        crates.push(entry?.path());
    }
    crates.retain(|folder| folder.join("Cargo.toml").is_file());
    crates.sort();
    let entry_of = |folder: &PathBuf| {
        let mut files = ["src/lib.rs", "src/main.rs"].into_iter().map(|name| folder.join(name));
        let found = files.find(|file| file.is_file());
        found.with_context(|| format!("{} has no lib.rs or main.rs", folder.display()))
    };
    crates.iter().map(entry_of).collect()
}

/// Describes each circle in the crate that starts at `entry`, with a line for each import in it.
fn circles(entry: &Path) -> Result<Vec<String>> {
    let modules = modules::read(entry)?;
    let mut imports: BTreeMap<(&Path, &Path), String> = BTreeMap::new();
    for (name, module) in &modules {
        for path in &module.paths {
            let Some(other) = resolve::defining_file(&modules, name, path) else { continue };
            if other != module.file {
                imports.entry((&module.file, other)).or_insert_with(|| path.join("::"));
            }
        }
    }
    let graph: DiGraphMap<&Path, ()> = imports.keys().copied().collect();
    let folder = entry.parent().unwrap_or(entry);
    let shown = |file: &Path| file.strip_prefix(folder).unwrap_or(file).display().to_string();
    let describe = |files: Vec<&Path>| {
        let inside =
            imports.iter().filter(|((from, to), _)| files.contains(from) && files.contains(to));
        let lines = inside
            .map(|((from, to), path)| format!("  {} -> {} ({path})\n", shown(from), shown(to)));
        format!("{}\n{}", folder.display(), lines.collect::<String>())
    };
    Ok(tarjan_scc(&graph).into_iter().filter(|files| files.len() > 1).map(describe).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn imports_in_circles(root: &str, a: &str, b: &str) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [("lib.rs", root), ("a.rs", a), ("b.rs", b)] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let found = circles(&folder.path().join("lib.rs")).unwrap();
        found.iter().flat_map(|it| it.lines().skip(1)).map(|it| it.trim().to_owned()).collect()
    }

    const ROOT: &str = "mod a; mod b; pub use a::A; pub use b::*;";

    #[test]
    fn a_circle_is_found_however_the_import_is_written() {
        for (a, path) in [
            ("use crate::b::{B as C};", "crate::b::B"),
            ("use crate::B;", "crate::B"),
            ("use super::b::{self}; fn f() { b::B::new(); }", "b::B::new"),
            ("use crate::b::*;", "crate::b::*"),
            ("fn f() { vec![format!(\"{}\", crate::b::B); 2]; }", "crate::b::B"),
            ("mod inner { use super::super::B; }", "super::super::B"),
        ] {
            assert_eq!(
                imports_in_circles(
                    ROOT,
                    &format!("pub struct A; {a}"),
                    "use crate::A; pub struct B;"
                ),
                [format!("a.rs -> b.rs ({path})"), "b.rs -> a.rs (crate::A)".to_owned()]
            );
        }
    }

    #[test]
    fn a_parent_and_its_child_can_form_a_circle() {
        let root = "mod a; mod b; struct Shared; fn run() { a::run() }";
        assert_eq!(
            imports_in_circles(root, "use super::Shared; pub fn run() {}", ""),
            ["a.rs -> lib.rs (super::Shared)", "lib.rs -> a.rs (a::run)"]
        );
    }

    #[test]
    fn re_exports_and_tests_make_no_circle() {
        let a = "pub struct A; #[cfg(test)] mod tests { use crate::B; }";
        assert_eq!(imports_in_circles(ROOT, a, "use crate::A; pub struct B;"), [""; 0]);
    }
}
