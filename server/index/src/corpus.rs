//! Which of a project's files may have a word.
//!
//! The files are dealt into shards. A word is looked up in one shard after another, so a search can
//! stop early, and after an edit only one shard is searched again.

use agentsmap_db::{Content, Db, File, Kind, tree};
use xxhash_rust::xxh3::xxh3_64;

use crate::filter::{Words, words};
use crate::{env, languages};

const SHARDS: u64 = 32;
/// Code in these languages has words, but no outline.
const OTHER_CODE: &[&str] = &[
    "bash", "c", "cc", "clj", "cpp", "cs", "cu", "dart", "ex", "exs", "fs", "h", "hpp", "hs",
    "java", "jl", "kt", "kts", "lua", "m", "ml", "mm", "php", "prisma", "proto", "ps1", "r",
    "rake", "rb", "scala", "sh", "sol", "swift", "zig",
];
const CONFIGS: &[&str] = &[
    "cfg",
    "conf",
    "css",
    "erb",
    "gql",
    "gradle",
    "graphql",
    "hcl",
    "html",
    "ini",
    "json",
    "jsonc",
    "nix",
    "properties",
    "sql",
    "tf",
    "toml",
    "xml",
    "yaml",
    "yml",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Group {
    /// Source files, and examples of `.env`.
    Code,
    /// Configs, templates, and scripts without an extension.
    Configs,
}

/// The files below `top` that may have `word`, in any case, in an order that their paths decide.
pub fn holders<'a>(
    db: &'a dyn Db,
    top: File,
    group: Group,
    word: &'a str,
) -> impl Iterator<Item = File> + 'a {
    (0..SHARDS).flat_map(move |shard| holders_in(db, top, group, shard, word.to_owned())).copied()
}

pub fn files(db: &dyn Db, top: File, group: Group) -> impl Iterator<Item = File> {
    dealt(db, top, group).iter().flatten().copied()
}

/// Whether some code could not be read, so that a word which no file has may still exist. A file that
/// is too large to read was made by a program, and does not count.
#[salsa::tracked(returns(copy))]
pub fn is_partial(db: &dyn Db, top: File) -> bool {
    let tree = tree::tree(db, top);
    !tree.is_complete
        || tree.folders.iter().any(|it| it.listing(db).is_err())
        || (0..SHARDS).any(|shard| has_unreadable(db, top, shard))
}

pub fn is_code(file_name: &str) -> bool {
    let extension = file_name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_source = languages::of_file(file_name).is_some() || OTHER_CODE.contains(&extension);
    (is_source && !file_name.contains(".min.")) || env::is_example(file_name)
}

fn is_config(file_name: &str) -> bool {
    match file_name.rsplit_once('.') {
        Some((stem, extension)) => CONFIGS.contains(&extension) || stem == "Dockerfile",
        None => !file_name.chars().all(|letter| letter.is_ascii_uppercase()),
    }
}

#[salsa::tracked]
fn holders_in(db: &dyn Db, top: File, group: Group, shard: u64, word: String) -> Vec<File> {
    let files = filters(db, top, group, shard).iter();
    files.filter(|(_, words)| words.may_have(&word)).map(|(file, _)| *file).collect()
}

/// One query holds a shard's filters, so that each word depends on it and not on each file.
#[salsa::tracked]
fn filters(db: &dyn Db, top: File, group: Group, shard: u64) -> Vec<(File, Words)> {
    let files = dealt(db, top, group)[shard as usize].iter();
    files.map(|file| (*file, words(db, *file).clone())).collect()
}

#[salsa::tracked(returns(copy))]
fn has_unreadable(db: &dyn Db, top: File, shard: u64) -> bool {
    let mut files = dealt(db, top, Group::Code)[shard as usize].iter();
    files.any(|file| matches!(file.content(db), Content::Unreadable(_)))
}

#[salsa::tracked]
fn dealt(db: &dyn Db, top: File, group: Group) -> Vec<Vec<File>> {
    let mut shards = vec![Vec::new(); SHARDS as usize];
    for folder in &tree::tree(db, top).folders {
        let shard = xxh3_64(folder.path(db).as_os_str().as_encoded_bytes()) % SHARDS;
        shards[shard as usize].extend(in_folder(db, *folder, group));
    }
    shards
}

#[salsa::tracked]
fn in_folder(db: &dyn Db, folder: File, group: Group) -> Vec<File> {
    let belongs = if group == Group::Code { is_code } else { is_config };
    let files = folder.entries(db).iter().filter(|it| it.kind == Kind::File && belongs(&it.name));
    files.map(|entry| folder.child(db, &entry.name)).collect()
}
