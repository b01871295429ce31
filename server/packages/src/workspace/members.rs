//! The packages of a monorepo: npm, Yarn, Bun and pnpm workspaces, and Nx layouts.

use agentsmap_db::{Db, File, Kind, ignored, project, tree};
use globset::Glob;

use super::declared::{is_root, patterns};
use crate::package::package_json;
use crate::pnpm::pnpm_file;

/// How far down `**` and an Nx layout are searched.
const MAX_DEPTH: usize = 4;

/// The folders in which a package of the workspace at `root` is looked for.
#[salsa::tracked]
pub fn searched(db: &dyn Db, root: File) -> Vec<File> {
    let mut found = members(db, root).clone();
    for pattern in patterns(db, root).iter().filter(|it| !it.starts_with('!')) {
        let ends = pattern.match_indices('/').map(|it| it.0).chain([pattern.len()]);
        found.extend(ends.flat_map(|end| expand(db, root, &pattern[..end])));
    }
    let excluded = excluded(db, root);
    found.retain(|folder| *folder != root && !excluded.contains(folder));
    found.sort_by_key(|folder| folder.path(db));
    found.dedup();
    found
}

/// The package that a bare specifier names, and the path inside it.
pub fn split_specifier(specifier: &str) -> (&str, &str) {
    let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    specifier.split_at(slash.map_or(specifier.len(), |it| it.0))
}

/// The package called `name` in the workspace that holds `folder`.
pub fn package(db: &dyn Db, folder: File, name: &str) -> Option<File> {
    let root = project::upwards(db, folder.path(db)).find(|folder| is_root(db, *folder))?;
    let named = names(db, root);
    Some(named[named.binary_search_by(|(other, _)| other.as_str().cmp(name)).ok()?].1)
}

#[salsa::tracked]
fn names(db: &dyn Db, root: File) -> Vec<(String, File)> {
    let named = |folder: &File| {
        Some((package_json(db, *folder).as_ref()?["name"].as_str()?.to_owned(), *folder))
    };
    let mut names: Vec<_> = members(db, root).iter().filter_map(named).collect();
    names.sort_by(|a, b| a.0.cmp(&b.0));
    names.dedup_by(|a, b| a.0 == b.0);
    names
}

#[salsa::tracked]
pub(super) fn members(db: &dyn Db, root: File) -> Vec<File> {
    let mut members = listed(db, root).clone();
    if project::holds(db, root, "nx.json") {
        let excluded = excluded(db, root);
        members.extend(
            packages_below(db, root, MAX_DEPTH).into_iter().filter(|it| !excluded.contains(it)),
        );
    }
    members.retain(|folder| *folder != root && is_package(db, *folder));
    members.sort_by_key(|folder| folder.path(db));
    members.dedup();
    members
}

/// The folders that the workspace's patterns take in.
#[salsa::tracked]
fn listed(db: &dyn Db, root: File) -> Vec<File> {
    let (included, excluded) =
        (patterns(db, root).iter().filter(|it| !it.starts_with('!')), excluded(db, root));
    included.flat_map(|it| expand(db, root, it)).filter(|it| !excluded.contains(it)).collect()
}

/// For npm a later pattern takes a folder in again, and for pnpm it does not.
pub(super) fn excluded(db: &dyn Db, root: File) -> Vec<File> {
    let mut excluded = Vec::new();
    for pattern in patterns(db, root) {
        match pattern.strip_prefix('!') {
            Some(pattern) => excluded.extend(expand(db, root, pattern)),
            None if excluded.is_empty() || pnpm_file(db, root).is_file(db) => {}
            None => {
                let again = expand(db, root, pattern);
                excluded.retain(|folder| !again.contains(folder));
            }
        }
    }
    excluded
}

/// Expands a glob one segment at a time, so that only the folders on the way are listed and
/// watched.
pub(super) fn expand(db: &dyn Db, root: File, pattern: &str) -> Vec<File> {
    // A choice such as `{apps/shop,site}` may span several segments.
    if let Some((before, rest)) = pattern.split_once('{')
        && let Some((choices, after)) = rest.split_once('}').filter(|it| it.0.contains('/'))
    {
        let each = choices.split(',').map(|choice| format!("{before}{choice}{after}"));
        return each.flat_map(|it| expand(db, root, &it)).collect();
    }
    let segments = pattern.split('/').filter(|segment| !matches!(*segment, "" | "."));
    segments.fold(vec![root], |folders, segment| {
        let children = |folders: &[File]| {
            folders.iter().flat_map(|it| tree::subfolders(db, *it)).copied().collect::<Vec<_>>()
        };
        match Glob::new(segment).map(|glob| glob.compile_matcher()) {
            _ if segment == "**" => std::iter::successors(Some(folders), |it| Some(children(it)))
                .take(MAX_DEPTH + 1)
                .flatten()
                .collect(),
            Ok(glob) => {
                let named = folders.iter().flat_map(|folder| named_folders(db, *folder));
                // As in a shell, only a pattern that starts with a dot takes a dot-folder.
                let is_taken = |name: &str| {
                    glob.is_match(name) && (segment.starts_with('.') || !name.starts_with('.'))
                };
                named.copied().filter(|folder| is_taken(folder.name(db))).collect()
            }
            Err(_) => Vec::new(),
        }
    })
}

/// The folders that a pattern may name: any that is committed, whatever it is called.
#[salsa::tracked]
fn named_folders(db: &dyn Db, folder: File) -> Vec<File> {
    let entries =
        folder.entries(db).iter().filter(|it| it.kind == Kind::Folder && it.name != "node_modules");
    let children = entries.map(|entry| folder.child(db, &entry.name));
    children.filter(|it| !ignored::is_local(db, *it, true)).collect()
}

/// Finds the outermost packages below `folder`.
fn packages_below(db: &dyn Db, folder: File, depth: usize) -> Vec<File> {
    let children = tree::subfolders(db, folder).iter().filter(|_| depth > 0);
    children
        .flat_map(|child| {
            if is_package(db, *child) {
                vec![*child]
            } else {
                packages_below(db, *child, depth - 1)
            }
        })
        .collect()
}

pub fn is_package(db: &dyn Db, folder: File) -> bool {
    ["package.json", "project.json"].iter().any(|name| project::holds(db, folder, name))
}
