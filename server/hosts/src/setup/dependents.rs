//! What would break if `migrate` deleted a file.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use agentsmap_analysis::{Database, Mode};
use agentsmap_engine::workspace::Disk;
use agentsmap_protocol::{RelativePath, Settings};

use super::file;
use crate::import;
use crate::scope::{read_json, strings};

/// A clause for each thing that points at the real `path`. `folders` go up to the top, `all` are the
/// project's folders, and `instructions` are the instruction files that those may hold.
pub fn of(
    path: &Path,
    folders: &[&Path],
    all: &[PathBuf],
    instructions: &[PathBuf],
) -> Vec<String> {
    let top = folders.last().copied().unwrap_or(path);
    let shown = |path: &Path| RelativePath::between(top, path);
    let mut found = Vec::new();
    for link in all.iter().flat_map(|it| links(it)).filter(|link| file::real(link) == path) {
        found.push(format!("{} links to it", shown(&link)));
    }
    for folder in folders {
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

/// The folders `above`, and each one in `top` that git does not ignore. A folder with a leading dot
/// counts even if it is ignored, since hosts keep their files there.
pub fn folders(top: &Path, above: &[&Path]) -> Vec<PathBuf> {
    let mut walk = ::ignore::WalkBuilder::new(top);
    walk.hidden(false).filter_entry(|entry| {
        entry.file_type().is_some_and(|it| it.is_dir())
            && ![".git", "node_modules"].iter().any(|name| entry.file_name() == *name)
    });
    let below = walk.build().flatten().map(::ignore::DirEntry::into_path);
    let is_hidden = |path: &PathBuf| {
        path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."))
            && !path.is_symlink()
    };
    let hidden = above.iter().flat_map(|it| entries(it)).filter(is_hidden);
    let all = below.chain(hidden).chain(above.iter().map(|it| it.to_path_buf()));
    all.collect::<BTreeSet<_>>().into_iter().collect()
}

fn links(folder: &Path) -> BTreeSet<PathBuf> {
    entries(folder).filter(|path| path.is_symlink()).collect()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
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
