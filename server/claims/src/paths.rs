//! `dead-path`: a file or folder that is nowhere in the project.

use std::path::Path;

use agentsmap_db::history::{Removal, Remover, SAME_FILE, Subject, likeness};
use agentsmap_db::{File, Kind, project, tree};
use agentsmap_index::is_code;
use agentsmap_protocol::{Code, RelativePath, normalize};

use crate::claim::{Claim, Form};
use crate::claims::claims;
use crate::db::Db;
use crate::dead::{Dead, Evidence, NewName};
use crate::hedges::Doubt;
use crate::lookup::{self, ends_a_path, may_exist, nearest};
use crate::past;
use crate::placeholders::has_placeholder;
use crate::plain_paths::{home, is_in_named_folder, is_plainly_ours};
use crate::written::{self, WrittenPath};

pub(super) fn check<'a>(db: &dyn Db, document: File, claim: &'a Claim) -> Option<Dead<'a>> {
    let written = written::path(claim)?;
    let (path, is_branch) = (written.path.as_str(), claim.form == Form::Branch);
    let is_path = path.contains('/') || written.is_file() || written.is_folder();
    // After a `/`, one word is a URL or a slash command, and more may still be a URL.
    let is_rooted = written.start == "/" && claim.form != Form::Link && !written.is_file();
    if !(is_path || is_branch || claim.form == Form::Link) {
        return None;
    }
    let mut bases = match &claim.folder {
        Some(folder) if is_branch => drawn_folders(db, document, folder),
        _ => lookup::bases(db, document),
    };
    let at = |base: &File| normalize(&base.path(db).join(path));
    // A link's `../` starts at its document. From a folder above, it could leave the repository, where
    // anything may exist.
    let is_import = claim.form == Form::Import && follows_imports(document.name(db));
    if claim.form == Form::Link && path.starts_with("../") || is_import && written.start != "/" {
        bases.truncate(1);
    }
    let root = File::at(db, project::root(db));
    // A link is followed from its document. Any other path may be short for a longer one.
    let may_be_short = !(is_import || matches!(claim.form, Form::Link | Form::Branch));
    let is_elsewhere = || {
        // A TypeScript file is imported, and run once it is built, under this name.
        let source = path.strip_suffix(".js").map(|stem| format!("{stem}.ts"));
        !tree::tree(db, root).is_complete
            || ends_a_path(db, root, path, written.is_folder())
            || source.is_some_and(|source| ends_a_path(db, root, &source, false))
            || is_in_named_folder(db, document, path)
    };
    let dead = |nearest: Option<String>, evidence: Evidence| {
        let shown = claim.folder.as_deref().filter(|_| is_branch).unwrap_or_default();
        let message = format!("`{shown}{}` does not exist.", written.text);
        Dead { code: Code::DeadPath, name: written.text, message, nearest, evidence }
    };

    let spellings: Vec<_> = bases.iter().filter_map(|it| lookup::spelling(db, *it, path)).collect();
    if let Some(right) = spellings.first() {
        let is_wrong = claim.doubt <= Doubt::Files
            && (is_path || !is_branch)
            && !is_rooted
            && (claim.form != Form::Plain || path.contains('/') && written.is_file())
            && spellings.iter().all(|it| it != path)
            && (path.contains('/') || !may_be_short || path.ends_with(".md"))
            && !(may_be_short && is_elsewhere());
        return is_wrong
            .then(|| dead(None, Evidence::Spelling(written.respell(right, claim.form))));
    }
    // A document may itself lie in a folder that tools fill, where anything may exist.
    let is_seen = |base: &&File| !may_be_short || !lookup::is_unseen(db, &base.path(db).join("a"));
    if bases.iter().filter(is_seen).any(|base| may_exist(db, &at(base), written.is_folder()))
        || may_be_short && is_elsewhere()
    {
        return None;
    }

    let base = match claim.form {
        Form::Link if written.start != "/" && !claim.text.starts_with("mdc:") => *bases.first()?,
        _ => home(db, &written, &bases).or(bases.first().copied())?,
    };
    let guess = nearest(db, root, base.path(db), path).filter(|found| *found != base);
    let is_sure = match is_branch {
        true => is_among_real_branches(db, document, claim, &written, base),
        false => is_plainly_ours(db, document, claim, &written, &bases),
    };
    // An alias in an import stands for its package's folder, or for the `src` in that.
    let is_alias = claim.form == Form::Module;
    let sources = bases.iter().filter(|_| is_alias).map(|base| base.child(db, "src"));
    let starts = bases.iter().copied().chain(sources);
    let exact = starts.filter_map(|base| past::from_top(db, &at(&base))).collect();
    // A bare name stands for no one file if it is like `+page.ts`, or if a program or the reader is to
    // write such a file.
    let is_data = written.is_file() && !is_code(path) && !path.ends_with(".md");
    let is_kind = !path.contains('/')
        && (!path.starts_with(char::is_alphanumeric) || is_data || claim.doubt == Doubt::Files);
    // "Input/output" in running text is no path, whatever some deep folder once held.
    let is_loose = is_rooted || is_alias || claim.form == Form::Plain && !written.is_file();
    let ending =
        (may_be_short && !is_kind && !is_loose && !path.starts_with("..")).then(|| path.to_owned());
    let subject = Subject::Path { exact, ending };
    let removal = match is_sure {
        true => past::ever(db, document, subject),
        false => Some(past::since_written(db, document, claim, written.text, subject)?),
    };
    // What git once tracked and now ignores is still there for whoever runs the project.
    let was = |it: &Removal| past::file_at(db, &it.path).path(db);
    let removal = removal.filter(|it| !may_exist(db, was(it), written.is_folder()));
    let from_base = |file: File| {
        written.respell(RelativePath::between(base.path(db), file.path(db)).as_str(), claim.form)
    };
    let new_name = removal.as_ref().and_then(|removal| {
        let new = successor(db, removal, guess)?;
        Some(match (claim.form, in_the_same_style(was(removal), new.path(db), path)) {
            (Form::Link | Form::Import, _) => NewName::InPlace(from_base(new)),
            (_, Some(alike)) => NewName::InPlace(written.respell(&alike, claim.form)),
            _ => NewName::Elsewhere(past::from_top(db, new.path(db))?),
        })
    });
    let is_renamed = new_name.is_some();
    let guess =
        guess.map(from_base).filter(|it| !(is_renamed || is_branch && it.starts_with("..")));
    (is_sure || removal.is_some()).then(|| dead(guess, Evidence::of(removal, new_name)))
}

/// Claude Code and Gemini CLI resolve an `@path` from the file that holds it. Cursor starts at the root.
fn follows_imports(document_name: &str) -> bool {
    document_name.starts_with("CLAUDE.") || document_name == "GEMINI.md"
}

/// Where the file went. Git has recorded no uncommitted rename, so its text has to show it.
fn successor(db: &dyn Db, removal: &Removal, guess: Option<File>) -> Option<File> {
    let Remover::WorkTree(Some(old)) = &removal.by else {
        let new = past::file_at(db, removal.successor.as_ref()?);
        return Some(new).filter(|new| *new.kind(db) != Kind::Missing);
    };
    let folder = File::at(db, past::file_at(db, &removal.path).folder(db));
    let extension = Path::new(&removal.path).extension();
    let beside =
        folder.entries(db).iter().filter(|it| Path::new(&it.name).extension() == extension);
    let mut alike: Vec<File> = beside.map(|it| folder.child(db, &it.name)).chain(guess).collect();
    alike.retain(|file| file.text(db).is_some_and(|new| likeness(old, new) >= SAME_FILE));
    alike.retain(|file| past::is_uncommitted(db, *file));
    let first = *alike.first()?;
    alike.iter().all(|file| *file == first).then_some(first)
}

/// `new` from the folder at which `written` starts in `old`, if it is below that, and without an
/// extension if `written` has none.
fn in_the_same_style(old: &Path, new: &Path, written: &str) -> Option<String> {
    let start = old.ancestors().nth(written.split('/').count()).filter(|it| new.starts_with(it))?;
    let is_import = old.file_name()? != written.rsplit('/').next()?;
    let new = if is_import { new.with_extension("") } else { new.to_path_buf() };
    (!written.contains("../")).then(|| RelativePath::between(start, &new).to_string())
}

/// The real folders that a folder of a drawn tree may stand for. Its first line is often the
/// project's own name.
fn drawn_folders(db: &dyn Db, document: File, drawn: &str) -> Vec<File> {
    let bases = lookup::bases(db, document);
    let below = |path: &str| -> Vec<File> {
        let folders = bases.iter().map(|it| File::at(db, &normalize(&it.path(db).join(path))));
        folders
            .filter(|it| *it.kind(db) == Kind::Folder && it.path(db).starts_with(project::top(db)))
            .collect()
    };
    let drawn = drawn.trim_start_matches('/');
    let (first, rest) = drawn.split_once('/').unwrap_or_default();
    let mut found = below(drawn);
    if below(first).is_empty() || bases.iter().any(|base| base.name(db) == first) {
        found.extend(below(rest));
    }
    if !drawn.is_empty() {
        let all = &tree::tree(db, File::at(db, project::root(db))).folders;
        found.extend(all.iter().filter(|folder| folder.path(db).ends_with(drawn)));
    }
    found
}

/// A tree may be a sketch or a template. It shows the real `folder` if most of the other names in
/// that folder exist.
fn is_among_real_branches(
    db: &dyn Db,
    document: File,
    claim: &Claim,
    written: &WrittenPath<'_>,
    folder: File,
) -> bool {
    let siblings = claims(db, document).iter().filter(|it| {
        it.form == Form::Branch
            && (&it.folder, &it.heading, &it.lead_in)
                == (&claim.folder, &claim.heading, &claim.lead_in)
            && it.start != claim.start
    });
    let exists =
        |it: &&Claim| lookup::spelling(db, folder, it.text.trim_end_matches('/')).is_some();
    let (real, all) = (siblings.clone().filter(exists).count(), siblings.count());
    claim.doubt == Doubt::None
        && written.is_file()
        && claim.folder.as_ref().is_some_and(|it| !it.is_empty())
        && !folder.name(db).starts_with('.')
        && !has_placeholder(&written.path)
        && !written.path.contains(['[', '$'])
        && real > 1
        && real * 3 >= all * 2
}
