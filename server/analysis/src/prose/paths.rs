//! `dead-path`: a file or folder that is nowhere in the project.

use std::path::Path;

use agentsmap_protocol::{Code, RelativePath, normalize};

use super::claims::{Claim, Form};
use super::sentence::{has_any, words};
use super::{Dead, hedges};
use crate::database::Db;
use crate::inputs::{File, Kind, tree, walk};
use crate::{project, wording};

const EXTENSIONS: &[&str] = &[
    "astro", "c", "cc", "cjs", "cpp", "cs", "css", "dart", "ex", "exs", "go", "gradle", "graphql",
    "h", "hpp", "html", "java", "js", "json", "jsonc", "jsx", "kt", "kts", "lua", "md", "mdx",
    "mjs", "mts", "php", "prisma", "proto", "ps1", "py", "rb", "rs", "rst", "scala", "scss", "sh",
    "sql", "svelte", "swift", "tf", "toml", "ts", "tsx", "vue", "yaml", "yml", "zig",
];
/// With no extension after it, one of these starts a branch's name or a MIME type.
const NOT_FOLDERS: &str = "application|audio|build|chore|ci|dev|docs|feat|feature|fix|font|image|\
    model|perf|release|style|test|text|video";
/// At the start of a path, these stand for a folder on the user's machine.
const STAND_INS: &str = "appdata|cwd|home|project|repo|root|userdata|workspace";
/// An entry point that is renamed most often gets another of these names.
const ENTRIES: &[&str] = &["app", "cli", "index", "main", "server"];
const RUNNERS: &[&str] = &["bash", "bun", "node", "python", "python3", "sh", "source", "tsx"];

pub(super) fn check<'a>(db: &dyn Db, document: File, claim: &'a Claim) -> Option<Dead<'a>> {
    let written = candidate(claim)?;
    let path = written.trim_start_matches("./").trim_start_matches('/').trim_end_matches('/');
    let (first, name) = (path.split('/').next()?, path.rsplit('/').next()?);
    let bases: Vec<File> = project::upwards(db, document.folder(db))
        .take_while(|it| it.path(db).starts_with(project::top(db)))
        .collect();
    let at = |base: &File| normalize(&base.path(db).join(path));
    if bases.iter().any(|base| may_exist(db, &at(base), written.ends_with('/'))) {
        return None;
    }

    let is_file = name
        .rsplit_once('.')
        .is_some_and(|(stem, extension)| !stem.is_empty() && EXTENSIONS.contains(&extension));
    let home = bases.iter().find(|base| {
        path.contains('/') && *base.child(db, first).kind(db) == Kind::Folder || first == ".."
    });
    let is_folder = written.ends_with('/');
    let is_branch = !is_file
        && has_any(&words(&claim.sentence.whole()), "branch|branches|label|prefix|prefixes");
    let is_sure = match (claim.form, home) {
        (Form::Link, _) => is_file || is_folder || home.is_some(),
        _ if is_branch => false,
        (_, Some(_)) if is_file || is_folder => true,
        (_, Some(_)) => {
            !name.contains('.')
                && !NOT_FOLDERS.split('|').any(|it| it == first)
                && !is_foreign(db, &bases, path)
        }
        // Its first folder is gone too, or it is a package's file, or a host's.
        (_, None) => {
            let is_listed = is_folder
                && claim.sentence.is_led_by_name()
                && !NOT_FOLDERS.split('|').any(|it| it == first);
            (is_file || is_folder)
                && !has_any(&words(&claim.sentence.before), "each|every|per")
                && (path.contains('/') && is_likely_ours(db, first, name)
                    || written.starts_with("./")
                    || is_listed
                    || is_pointed_at(claim))
                && !is_foreign(db, &bases, path)
        }
    };
    let root = File::at(db, project::root(db));
    // A link is followed from its document. Any other path may be short for a longer one.
    let is_elsewhere =
        || !tree::tree(db, root).is_complete || ends_a_path(db, root, path, is_folder);
    if !is_sure || (claim.form != Form::Link && is_elsewhere()) {
        return None;
    }
    let base = home.or(bases.first())?.path(db);
    let base = if claim.form == Form::Link && !written.starts_with('/') {
        document.folder(db)
    } else {
        base
    };
    let nearest =
        nearest(db, root, &normalize(&base.join(path))).filter(|it| it.path(db) != base).map(
            |found| written.replacen(path, RelativePath::between(base, found.path(db)).as_str(), 1),
        );
    Some(Dead {
        code: Code::DeadPath,
        name: written,
        message: format!("`{written}` does not exist."),
        nearest,
    })
}

/// The part of the claim that has the form of one path.
fn candidate(claim: &Claim) -> Option<&str> {
    let mut words = claim.text.trim_start_matches(['$', ' ']).split_whitespace();
    let text = match (words.next()?, words.next(), claim.form) {
        (only, None, Form::Code | Form::Link) => only,
        (_, _, Form::Link) => return None,
        (script, _, _) if script.starts_with("./") && script.contains(".sh") => script,
        (runner, Some(script), _) if RUNNERS.contains(&runner) && script.contains('/') => script,
        _ => return None,
    };
    // A line, an anchor or a symbol may follow.
    let path = text.split([':', '#']).next()?;
    let is_plain = path
        .replace("[id]", "")
        .replace("[slug]", "")
        .chars()
        .all(|letter| letter.is_alphanumeric() || "/._-+()".contains(letter));
    let is_url = text[path.len()..].starts_with(":/")
        || (claim.form == Form::Link && text[path.len()..].starts_with(':'));
    let is_rooted = path.starts_with('/') && (claim.form != Form::Link || path.starts_with("//"));
    let is_vague = path.contains("...")
        || path.contains("()")
        || path.starts_with('-')
        || hedges::has_placeholder(path);
    Some(path).filter(|_| {
        is_plain && !is_url && !is_rooted && !is_vague && path.contains(char::is_alphabetic)
    })
}

/// It exists, or would not be seen here if it did.
fn may_exist(db: &dyn Db, path: &Path, is_folder: bool) -> bool {
    let top = project::top(db);
    let Ok(inside) = path.strip_prefix(top) else { return true };
    let mut file = File::at(db, top);
    for (index, part) in inside.iter().filter_map(|part| part.to_str()).enumerate() {
        let (folder, is_last) = (file, index + 1 == inside.iter().count());
        file = folder.child(db, part);
        let is_ignored = |is_folder: bool| walk::is_ignored(db, top, file.path(db), is_folder);
        if tree::is_built(part)
            || part.contains("generated")
            || part.contains(".local")
            || is_ignored(true)
            || (is_last && is_ignored(false))
        {
            return true;
        }
        match file.kind(db) {
            Kind::Link(_) | Kind::File => return true,
            // A submodule that is not checked out.
            Kind::Folder
                if file.entries(db).is_empty()
                    && project::holds(db, File::at(db, top), ".gitmodules") =>
            {
                return true;
            }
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

/// A bare name may be a convention, or a product such as Next.js, unless the reader is sent to it.
fn is_pointed_at(claim: &Claim) -> bool {
    let is_product = claim.text.ends_with(".js") && claim.text.starts_with(char::is_uppercase);
    !is_product
        && !claim.text.starts_with(['.', '_'])
        && ["see", "read", "edit", "defined in", "lives in", "live in", "entry point is"]
            .iter()
            .any(|cue| claim.sentence.before.trim_end().to_lowercase().ends_with(cue))
}

/// A path whose first folder is not here is often in another repository, unless that folder has a
/// usual name or the file has only moved.
fn is_likely_ours(db: &dyn Db, first: &str, name: &str) -> bool {
    let usual = "app|apps|backend|client|components|config|docs|frontend|lib|packages|scripts|\
        server|src|test|tests|utils";
    usual.split('|').any(|it| it == first)
        || !tree::files_named(db, File::at(db, project::root(db)), &[name]).is_empty()
}

fn is_foreign(db: &dyn Db, bases: &[File], path: &str) -> bool {
    let Some((first, _)) = path.split_once('/') else { return false };
    (first.contains('.') && !first.starts_with('.'))
        || STAND_INS.split('|').any(|it| it.eq_ignore_ascii_case(first))
        || bases.iter().any(|base| project::depends_on(db, *base, first))
}

/// Whether a longer path ends with `path`, or with it and an extension.
fn ends_a_path(db: &dyn Db, root: File, path: &str, is_folder: bool) -> bool {
    let path = Path::new(path.trim_start_matches("../"));
    let (name, parent) = (
        path.file_name().and_then(|name| name.to_str()).unwrap_or_default(),
        path.parent().unwrap_or(path),
    );
    let is_it = |other: &str| {
        let rest = other.strip_prefix(name);
        rest.is_some_and(|rest| rest.is_empty() || !is_folder && rest.starts_with('.'))
    };
    let folders = tree::tree(db, root).folders.iter();
    folders
        .filter(|folder| folder.path(db).ends_with(parent))
        .any(|folder| folder.entries(db).iter().any(|entry| is_it(&entry.name)))
}

/// The same name with another extension, the one file of that name elsewhere, or a name with a slip.
fn nearest(db: &dyn Db, root: File, missing: &Path) -> Option<File> {
    fn stem(name: &str) -> &str {
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }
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
        closest.filter(|file| namesakes.len() == 1 || distance(file) <= 3)
    };
    (sibling(stem(name)).or_else(entry).or_else(moved))
        .or_else(|| sibling(wording::nearest(stem(name), siblings().map(stem))?))
}
