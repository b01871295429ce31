//! The repository's manifests, and the names that people give to what they ask for.

use agentsmap_db::{File, Kind, ignored, tree};
use agentsmap_index::manifests::{self, Need};

use crate::db::Db;

/// Shallow ones first.
#[salsa::tracked]
pub(super) fn all(db: &dyn Db, top: File) -> Vec<File> {
    tree::tree(db, top).folders.iter().flat_map(|it| in_folder(db, *it)).copied().collect()
}

#[salsa::tracked]
fn in_folder(db: &dyn Db, folder: File) -> Vec<File> {
    let entries = folder.entries(db).iter();
    let named = entries.filter(|it| it.kind != Kind::Folder && manifests::is_manifest(&it.name));
    let files = named.map(|entry| folder.child(db, &entry.name));
    files.filter(|file| !ignored::is_local(db, *file, false)).collect()
}

/// `None` if the file cannot be read or parsed.
#[salsa::tracked]
pub(super) fn needs(db: &dyn Db, file: File) -> Option<Vec<Need>> {
    manifests::read(file.name(db), File::behind(db, file.path(db)).text(db)?)
}

/// "Next.js" and `next` have one key, as have "Tailwind" and `tailwindcss`.
pub(super) fn key(name: &str) -> String {
    let key: String = name.chars().filter(|it| it.is_alphanumeric()).collect();
    let key = key.to_lowercase();
    let stem = ["js", "css"].iter().find_map(|ending| key.strip_suffix(ending));
    stem.filter(|stem| stem.len() > 2).unwrap_or(&key).to_owned()
}

/// What people call a package for short: "Echo" for `github.com/labstack/echo/v5`, "React Query" for
/// `@tanstack/react-query`, and "Radix" for the scope `@radix-ui`.
pub(super) fn short_name(package: &str) -> Option<&str> {
    let is_major = |it: &str| it.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok());
    match package.strip_prefix('@').map(|it| (it, it.split_once('/'))) {
        Some((_, Some(("types", _)))) => None,
        Some((_, Some((scope, "core")))) => Some(scope),
        Some((_, Some((_, name)))) => Some(name).filter(|it| it.contains('-')),
        Some((scope, None)) => {
            ["-ui", "-run", "-js"].iter().find_map(|it| scope.strip_suffix(it)).or(Some(scope))
        }
        None => package.rsplit('/').find(|it| !is_major(it)).filter(|it| *it != package),
    }
}
