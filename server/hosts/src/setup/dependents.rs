//! What would break if `migrate` deleted a file.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use agentsmap_analysis::{Database, Mode};
use agentsmap_engine::workspace::Disk;
use agentsmap_protocol::{RelativePath, Settings};

use super::file;
use crate::import;
use crate::scope::{read_json, strings};

/// A clause for each thing that points at the real `path`. `folders` go up to the top, and
/// `instructions` are the instruction files in them.
pub fn of(path: &Path, folders: &[&Path], instructions: &[PathBuf]) -> Vec<String> {
    let top = folders.last().copied().unwrap_or(path);
    let shown = |path: &Path| RelativePath::between(top, path);
    let mut found = Vec::new();
    for folder in folders {
        for link in links(folder).filter(|link| file::real(link) == path) {
            found.push(format!("{} links to it", shown(&link)));
        }
        let settings = folder.join(Settings::FILE_NAME);
        if is_target(path, &settings) {
            found.push(format!("`targets` in {} names it", shown(&settings)));
        }
        let db = Database::new(folder, Mode::Static, Arc::new(Disk));
        for (app, generator) in db.generators().filter(|(app, _)| app == folder) {
            // A config that must run has no plan here, so a name in its text counts too.
            let Some(names) = &generator.possible_targets else { continue };
            if names.iter().any(|name| file::real(&app.join(name)) == path)
                || db.plan().outputs.iter().any(|output| output.path == path)
            {
                found.push(format!(
                    "`{}` in {} names it",
                    generator.setting,
                    shown(&generator.config)
                ));
            }
        }
    }
    let home = etcetera::home_dir().unwrap_or_default();
    for other in import::with_imports(instructions.to_vec(), &|_| true) {
        let text = file::read(&other).ok().flatten().unwrap_or_default();
        let leads_here = |import: &String| {
            let beside = || other.parent().unwrap_or(&other).join(import);
            file::real(&import.strip_prefix("~/").map_or_else(beside, |it| home.join(it))) == path
        };
        if other != path && import::imports(&text).iter().any(leads_here) {
            found.push(format!("{} imports it", shown(&other)));
        }
    }
    found
}

/// Lists the links in `folder`, and in its dot-folders such as `.github`.
fn links(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let list = |folder: &Path| -> Vec<PathBuf> {
        fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect()
    };
    let mut paths = list(folder);
    let is_hidden = |path: &&PathBuf| {
        !path.is_symlink()
            && path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."))
    };
    let inner: Vec<_> = paths.iter().filter(is_hidden).flat_map(|it| list(it)).collect();
    paths.extend(inner);
    paths.sort();
    paths.into_iter().filter(|path| path.is_symlink())
}

/// A target is relative to its app, which may be below the settings.
fn is_target(path: &Path, settings: &Path) -> bool {
    let targets = &read_json(settings).unwrap_or_default()["targets"];
    let home = settings.parent().unwrap_or(settings);
    let mut apps = path.ancestors().skip(1).take_while(|folder| folder.starts_with(home));
    apps.any(|app| {
        strings(targets).chain(targets.as_str()).any(|it| file::real(&app.join(it)) == path)
    })
}
