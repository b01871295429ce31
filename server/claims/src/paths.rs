//! `dead-path`: a file or folder that is nowhere in the project.

use agentsmap_db::{File, Kind, project, tree};
use agentsmap_frameworks::Db;
use agentsmap_protocol::{Code, RelativePath, normalize};

use crate::claims::{Claim, Form, claims, names_another_repository};
use crate::dead::Dead;
use crate::hedges;
use crate::lookup::{ends_a_path, holds_ignored_files, may_exist, nearest};
use crate::placeholders::has_placeholder;
use crate::sentence::{has_any, is_one_of, words};

const EXTENSIONS: &[&str] = &[
    "astro", "c", "cc", "cjs", "cpp", "cs", "css", "dart", "ex", "exs", "go", "gradle", "graphql",
    "h", "hpp", "html", "java", "js", "json", "jsonc", "jsx", "kt", "kts", "lua", "md", "mdx",
    "mjs", "mts", "php", "prisma", "proto", "ps1", "py", "rb", "rs", "rst", "scala", "scss", "sh",
    "sql", "svelte", "swift", "tf", "toml", "ts", "tsx", "vue", "yaml", "yml", "zig",
];
/// With no extension after it, one of these starts a branch's name, a MIME type or a Go package.
const NOT_FOLDERS: &str = "application|audio|build|chore|ci|dev|docs|feat|feature|fix|font|image|\
    model|perf|pkg|release|style|test|text|video";
/// At the start of a path, these stand for a folder on the user's machine.
const STAND_INS: &str = "appdata|cwd|home|project|repo|root|userdata|workspace";
/// A link that starts with one of these leads to its author's disk.
const DISKS: &str = "Users|Volumes|home|mnt|opt|private|root|srv|var|workspace|workspaces";
/// Most projects have such folders, so a path that starts with one is meant for this project.
const USUAL_FOLDERS: &str = "app|apps|backend|client|components|config|docs|frontend|lib|packages|\
    scripts|server|src|test|tests|utils";
/// These often stand empty, or are filled by a program, so git does not keep them.
const FILLED_LATER: &str = "adr|archive|artifacts|assets|backups|bin|cache|data|decisions|\
    downloads|exports|logs|output|outputs|plans|reports|results|scratch|screenshots|specs|uploads";
/// What is in these is often its author's alone, and kept out of git by rules that we cannot see.
const PERSONAL: &str = ".agents|.claude|.cursor|.vscode";
const MCP_METHODS: &str = "prompts/get|prompts/list|resources/list|resources/read|tools/call|\
    tools/list";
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
    let is_unmade = || {
        is_one_of(name, FILLED_LATER)
            || holds_ignored_files(db, &bases, path)
            || hedges::is_destination(&claim.sentence, &claim.heading)
    };
    let is_sure = match (claim.form, home) {
        (Form::Link, None) if written.starts_with('/') && is_one_of(first, DISKS) => false,
        (Form::Link, _) => is_file || is_folder || home.is_some(),
        _ if is_branch || is_one_of(first, PERSONAL) || !is_file && is_unmade() => false,
        (_, Some(_)) if is_file || is_folder => true,
        // A path that starts at a folder in between is more likely a module's name, a symbol or a
        // key.
        (_, Some(home)) => {
            !is_symbol(db, File::at(db, &at(home)))
                && !is_one_of(path, MCP_METHODS)
                && [bases.first(), bases.last()].contains(&Some(home))
                && !has_any(&words(&claim.heading), "exports|import|imports")
                && !is_one_of(first, NOT_FOLDERS)
                && !is_foreign(db, &bases, path)
        }
        // Either the path's first folder is gone too, or the file belongs to a package or a host.
        (_, None) => {
            let is_listed = is_folder
                && claim.sentence.is_led_by_name()
                && is_one_of(first, USUAL_FOLDERS)
                && !is_one_of(first, NOT_FOLDERS);
            (is_file || is_folder)
                && !has_any(&words(&claim.sentence.before), "each|every|per")
                && (path.contains('/') && is_likely_ours(db, first, name, is_file)
                    || written.starts_with("./") && (first == name || name.ends_with(".sh"))
                    || is_listed
                    || is_pointed_at(claim))
                && !is_foreign(db, &bases, path)
                && !names_another_repository(db, document)
        }
    };
    let root = File::at(db, project::root(db));
    // A link is followed from its document. Any other path may be short for a longer one.
    let is_elsewhere = || {
        // A TypeScript file is imported, and run once it is built, under this name.
        let source = path.strip_suffix(".js").map(|stem| format!("{stem}.ts"));
        !tree::tree(db, root).is_complete
            || ends_a_path(db, root, path, is_folder)
            || source.is_some_and(|source| ends_a_path(db, root, &source, false))
    };
    // The text may have named the folder earlier, as in "The scripts are in `.tools/bin`".
    let is_in_named_folder = || {
        let folders =
            claims(db, document).iter().filter(|it| it.form == Form::Code && it.text.contains('/'));
        folders.take(200).any(|folder| {
            let file = normalize(&document.folder(db).join(&folder.text).join(path));
            file.starts_with(root.path(db)) && File::at(db, &file).is_file(db)
        })
    };
    if !is_sure || (claim.form != Form::Link && (is_elsewhere() || is_in_named_folder())) {
        return None;
    }
    let base = home.or(bases.first())?.path(db);
    let base = if claim.form == Form::Link && !written.starts_with('/') {
        document.folder(db)
    } else {
        base
    };
    let nearest = nearest(db, root, base, path).filter(|it| it.path(db) != base).map(|found| {
        written.replacen(path, RelativePath::between(base, found.path(db)).as_str(), 1)
    });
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
        || has_placeholder(path);
    Some(path).filter(|_| {
        is_plain && !is_url && !is_rooted && !is_vague && path.contains(char::is_alphabetic)
    })
}

/// A bare name may be a convention, or a product such as Next.js, unless the reader is sent to it.
fn is_pointed_at(claim: &Claim) -> bool {
    let is_product = claim.text.ends_with(".js") && claim.text.starts_with(char::is_uppercase);
    !is_product
        && !claim.text.trim_end_matches('/').contains('/')
        && !claim.text.starts_with(['.', '_'])
        && ["see", "read", "edit", "defined in", "lives in", "live in", "entry point is"]
            .iter()
            .any(|cue| claim.sentence.before.trim_end().to_lowercase().ends_with(cue))
}

/// A path whose first folder is not here is often in another repository, unless that folder has a
/// usual name, or both it and the file are elsewhere in the project.
fn is_likely_ours(db: &dyn Db, first: &str, name: &str, is_file: bool) -> bool {
    let is_here =
        |name| !tree::files_named(db, File::at(db, project::root(db)), &[name]).is_empty();
    is_one_of(first, USUAL_FOLDERS) || is_file && is_here(first) && is_here(name)
}

/// Whether the last segment names a symbol, as in `http/run_server`. A capital letter also suggests
/// one, except beside components whose files have capitals.
fn is_symbol(db: &dyn Db, missing: File) -> bool {
    let (name, siblings) = (missing.name(db), File::at(db, missing.folder(db)).entries(db));
    let is_component = |name: &str| name.starts_with(char::is_uppercase) && !name.ends_with(".md");
    name.contains(['.', '_'])
        || name.contains(char::is_uppercase)
            && !(is_component(name) && siblings.iter().any(|it| is_component(&it.name)))
}

fn is_foreign(db: &dyn Db, bases: &[File], path: &str) -> bool {
    let Some((first, _)) = path.split_once('/') else { return false };
    (first.contains('.') && !first.starts_with('.'))
        || STAND_INS.split('|').any(|it| it.eq_ignore_ascii_case(first))
        || bases.iter().any(|base| project::depends_on(db, *base, first))
}
