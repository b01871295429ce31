//! cargo's packages, targets and aliases.

use agentsmap_db::File;
use toml::{Table, Value};

use super::flags::Flags;
use super::operands::{self, Proof};
use super::site::Site;
use super::tasks;
use crate::dead::Dead;
use crate::sentence::is_one_of;

/// The commands that work on the project's own packages.
const COMMANDS: &str = "b|bench|build|c|check|clippy|doc|fmt|nextest|r|run|t|test";
/// Each kind of target, and the folder in which cargo finds one by itself.
const TARGETS: [(&str, &str); 4] =
    [("bin", "src/bin"), ("example", "examples"), ("test", "tests"), ("bench", "benches")];

pub(super) fn check<'a>(
    site: &Site<'_, 'a>,
    words: &[&'a str],
    dead: &mut Vec<Dead<'a>>,
) -> Option<()> {
    let (db, command) = (site.db, *words.iter().find(|it| !it.starts_with('+'))?);
    let files = site.files_named(&["Cargo.toml"]);
    // Any other unknown command may be a program on the user's machine.
    if command == "xtask" && !files.is_empty() {
        dead.extend(tasks::check_among(
            site,
            command,
            &aliases(site)?,
            "No cargo config has an alias",
        ));
    }
    if !is_one_of(command, COMMANDS) {
        return None;
    }
    let flags = Flags::among(words, "-p|--package|--bin|--example|--test|--bench|--manifest-path");
    for path in flags.values("--manifest-path") {
        dead.extend(operands::check(site, path, Proof::Absence));
    }
    if !flags.has("-p|--package|--bin|--example|--test|--bench") {
        return None;
    }
    let read = |it: &File| Some((*it, it.text(db)?.parse::<Table>().ok()?));
    let manifests = files.iter().map(read).collect::<Option<Vec<_>>>()?;
    let name_of = |table: &Value| Some(table.get("name")?.as_str()?.to_owned());
    let packages: Vec<_> =
        manifests.iter().filter_map(|it| name_of(it.1.get("package")?)).collect();
    for name in flags.values("-p|--package") {
        // A dependency can be selected too.
        let (locks, entry) = (site.files_named(&["Cargo.lock"]), format!("name = \"{name}\""));
        let is_locked = locks.iter().any(|it| it.text(db).is_none_or(|it| it.contains(&entry)));
        if !is_locked && !name.contains(['@', ':']) {
            dead.extend(tasks::check_among(site, name, &packages, "No Cargo.toml has a package"));
        }
    }
    for (kind, folder) in TARGETS {
        for name in flags.values(&format!("--{kind}")) {
            let mut known = packages.clone();
            for (file, manifest) in &manifests {
                let listed = manifest.get(kind).and_then(Value::as_array).into_iter().flatten();
                known.extend(listed.filter_map(name_of));
                let found = File::behind(db, &file.folder(db).join(folder)).entries(db).iter();
                known.extend(found.map(|it| it.name.trim_end_matches(".rs").to_owned()));
            }
            let lack = format!("No crate has the {kind} target");
            dead.extend(tasks::check_among(site, name, &known, &lack));
        }
    }
    Some(())
}

/// The aliases of every config, with the built-in ones.
fn aliases(site: &Site<'_, '_>) -> Option<Vec<String>> {
    let (db, mut names) = (site.db, Vec::from_iter(COMMANDS.split('|').map(str::to_owned)));
    for folder in site.files_named(&[".cargo"]) {
        let files = ["config.toml", "config"].map(|it| File::behind(db, &folder.path(db).join(it)));
        for file in files.into_iter().filter(|it| it.is_file(db)) {
            let config: Table = file.text(db)?.parse().ok()?;
            let aliases = config.get("alias").and_then(Value::as_table).into_iter().flatten();
            names.extend(aliases.map(|it| it.0.clone()));
        }
    }
    Some(names)
}
