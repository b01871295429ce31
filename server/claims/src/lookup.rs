//! Looks for a written path in the project: where it says, under a longer path, or nearby.

use std::ffi::OsStr;
use std::path::Path;

use agentsmap_db::{File, Kind, ignored, project, tree};
use agentsmap_protocol::normalize;
use agentsmap_text::wording;

use crate::claim::Claim;
use crate::db::Db;

/// An entry point that is renamed most often gets another of these names.
const ENTRIES: &[&str] = &["app", "cli", "index", "main", "server"];

/// Whether the path exists, or lies where the analysis could not see it.
pub(super) fn may_exist(db: &dyn Db, path: &Path, is_folder: bool) -> bool {
    let top = project::top(db);
    let Ok(inside) = path.strip_prefix(top) else { return true };
    let mut file = File::at(db, top);
    for (index, part) in inside.iter().filter_map(|part| part.to_str()).enumerate() {
        let (folder, is_last) = (file, index + 1 == inside.iter().count());
        file = folder.child(db, part);
        let is_ignored = |is_folder: bool| ignored::is_named(db, top, file.path(db), is_folder);
        if is_made(db, part) || is_ignored(true) || (is_last && is_ignored(false)) {
            return true;
        }
        match file.kind(db) {
            Kind::Link(_) | Kind::Hidden => return true,
            // Nothing is below a file.
            Kind::File => return is_last,
            // An import leaves out the extension.
            Kind::Missing if is_last && !is_folder && !part.contains('.') => {
                return folder
                    .entries(db)
                    .iter()
                    .any(|entry| entry.name.split('.').next() == Some(part));
            }
            Kind::Folder | Kind::Missing => {}
        }
    }
    *file.kind(db) != Kind::Missing
}

/// Whether a file at `path` would lie where the analysis does not look.
pub(super) fn is_unseen(db: &dyn Db, path: &Path) -> bool {
    let top = project::top(db);
    let mut folders = path.ancestors().skip(1).take_while(|it| it.starts_with(top) && *it != top);
    folders.any(|it| is_made(db, File::at(db, it).name(db)))
        || ignored::is_within_named(db, top, path, false)
}

fn is_made(db: &dyn Db, name: &str) -> bool {
    tree::is_built(db, name) || name.contains("generated") || name.contains(".local")
}

/// The folders that a path in `document` may start from: its own, and those above it.
pub(super) fn bases(db: &dyn Db, document: File) -> Vec<File> {
    let folders = project::upwards(db, document.folder(db));
    folders.take_while(|it| it.path(db).starts_with(project::top(db))).collect()
}

/// `path` as the listings below `base` spell it, so that the answer is the same on a disk that ignores
/// the case of letters.
pub(super) fn spelling(db: &dyn Db, base: File, path: &str) -> Option<String> {
    let (mut folder, mut parts) = (base, Vec::new());
    for part in path.split('/') {
        let names = || folder.entries(db).iter().map(|entry| entry.name.as_str());
        let name = match part {
            "." | ".." => part,
            _ if tree::has_entry(db, folder, part) => part,
            _ => names().find(|name| name.eq_ignore_ascii_case(part))?,
        };
        folder = File::at(db, &normalize(&folder.path(db).join(name)));
        parts.push(name);
    }
    Some(parts.join("/"))
}

/// False for a command that follows a `cd` to a folder that the project lacks, such as a new app's.
pub(super) fn runs_here(db: &dyn Db, claim: &Claim) -> bool {
    let Some(folder) = &claim.folder else { return true };
    let top = File::at(db, project::top(db));
    let name = folder.rsplit('/').find(|name| !matches!(*name, "" | "." | ".."));
    let is_back = folder == "-" || folder.contains("git rev-parse") || folder.contains("path/to");
    is_back
        || name.is_none_or(|name| tree::tree(db, top).folders.iter().any(|it| it.name(db) == name))
}

/// Git keeps no folder whose files it ignores, so a fresh clone lacks it.
pub(super) fn holds_ignored_files(db: &dyn Db, bases: &[File], path: &str) -> bool {
    let inside = format!("{path}/");
    let rules = bases.iter().filter_map(|base| base.child(db, ".gitignore").text(db));
    rules.flat_map(str::lines).any(|rule| {
        let rule = rule.trim_start_matches('!');
        rule.starts_with(&inside) || rule.contains(&format!("/{inside}"))
    })
}

/// Whether a longer path ends with `path`, or with it and an extension.
pub(super) fn ends_a_path(db: &dyn Db, root: File, path: &str, is_folder: bool) -> bool {
    let path = Path::new(path.trim_start_matches("../"));
    let (name, parent) = (
        path.file_name().and_then(|name| name.to_str()).unwrap_or_default(),
        path.parent().unwrap_or(path),
    );
    let is_it = |other: &str| {
        let rest = other.strip_prefix(name);
        rest.is_some_and(|rest| rest.is_empty() || !is_folder && rest.starts_with('.'))
    };
    // People leave out a package's `src` and a route's group.
    let is_said = |part: &&OsStr| *part != "src" && !part.as_encoded_bytes().starts_with(b"(");
    let is_short_for = |folder: &Path| {
        let mut parts = folder.iter().rev().filter(is_said);
        parent.iter().rev().all(|part| parts.next() == Some(part))
    };
    let folders = tree::tree(db, root).folders.iter();
    // A folder that cannot be listed may hold any path, but one whose folder is here most likely means it.
    let is_anchored = || {
        !parent.as_os_str().is_empty() && folders.clone().any(|it| it.path(db).ends_with(parent))
    };
    (tree::has_closed_folder(db, root) && !is_anchored())
        || folders
            .filter(|folder| folder.path(db).ends_with(parent) || is_short_for(folder.path(db)))
            .any(|folder| folder.entries(db).iter().any(|entry| is_it(&entry.name)))
}

/// Suggests what `path` may have become: the same name with another extension or as a folder, the
/// path without its first folder, the only file of that name, or a name with a typo.
pub(super) fn nearest(db: &dyn Db, root: File, base: &Path, path: &str) -> Option<File> {
    fn stem(name: &str) -> &str {
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }
    let missing = normalize(&base.join(path));
    let name = missing.file_name()?.to_str()?;
    let folder = File::at(db, missing.parent()?);
    let siblings = || {
        let names = folder.entries(db).iter().map(|entry| entry.name.as_str());
        names.filter(|other| other.contains('.') == name.contains('.'))
    };
    let sibling = |wanted: &str| {
        let alike = siblings().filter(|other| stem(other) == wanted);
        Some(folder.child(db, alike.min_by_key(|other| strsim::levenshtein(other, name))?))
    };
    let entry = || {
        let mut entries = siblings().map(stem).filter(|other| ENTRIES.contains(other));
        sibling(
            entries.next().filter(|_| ENTRIES.contains(&stem(name)) && entries.next().is_none())?,
        )
    };
    let moved = || {
        let namesakes = tree::files_named(db, root, &[name]);
        let distance = |file: &File| {
            strsim::levenshtein(&missing.to_string_lossy(), &file.path(db).to_string_lossy())
        };
        let closest = namesakes.iter().copied().min_by_key(distance);
        closest.filter(|file| namesakes.len() == 1 || distance(file) <= 2)
    };
    let split = || Some(folder.child(db, stem(name))).filter(|it| *it.kind(db) == Kind::Folder);
    let moved_up = || {
        let (_, rest) = path.split_once('/').filter(|_| !path.contains(".."))?;
        Some(File::at(db, &normalize(&base.join(rest.trim_start_matches('/')))))
            .filter(|file| *file.kind(db) != Kind::Missing)
    };
    (sibling(stem(name)).or_else(split).or_else(moved_up).or_else(entry).or_else(moved))
        .or_else(|| sibling(wording::nearest(stem(name), siblings().map(stem))?))
}
