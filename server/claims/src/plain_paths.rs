//! Whether a missing path can only mean a file of this project, judged without history.

use agentsmap_db::{File, Kind, project, tree};
use agentsmap_index::is_code;
use agentsmap_packages as packages;
use agentsmap_protocol::normalize;

use crate::claim::{Claim, Form};
use crate::claims::{claims, names_another_repository};
use crate::db::Db;
use crate::hedges::{self, Doubt};
use crate::lookup::{self, holds_ignored_files};
use crate::placeholders::has_placeholder;
use crate::sentence::{has_any, is_one_of, words};
use crate::written::{self, WrittenPath};

/// At the start of a path, these stand for a folder on the user's machine.
const STAND_INS: &str = "appdata|cwd|home|project|repo|root|userdata|workspace";
/// Most projects have such folders, so a path that starts with one is meant for this project.
const USUAL_FOLDERS: &str = "app|apps|backend|client|components|config|docs|frontend|lib|packages|\
    scripts|server|src|test|tests|utils";
/// These often stand empty, or are filled by a program, so git does not keep them.
const FILLED_LATER: &str = "adr|archive|artifacts|assets|backups|bin|cache|data|decisions|\
    downloads|exports|logs|output|outputs|plans|reports|results|scratch|screenshots|specs|uploads";
/// What is in these is often its author's alone, and kept out of git by rules that we cannot see.
const PERSONAL: &str = ".agents|.claude|.cursor|.vscode";

pub(super) fn is_plainly_ours(
    db: &dyn Db,
    document: File,
    claim: &Claim,
    written: &WrittenPath<'_>,
    bases: &[File],
) -> bool {
    let (path, first, name) = (written.path.as_str(), written.first(), written.name());
    let (is_file, is_folder) = (written.is_file(), written.is_folder());
    let has_parameter = path.replace("[id]", "").replace("[slug]", "").contains(['[', '$']);
    if claim.doubt != Doubt::None || has_parameter || has_placeholder(path) || written.start == "@/"
    {
        return false;
    }
    let has_home = home(db, written, bases).is_some();
    let is_branch =
        || has_any(&words(&claim.sentence.whole()), "branch|branches|label|prefix|prefixes");
    // The folder is there, but one level higher than the path says.
    let is_misplaced = || {
        let above = path.rsplitn(3, '/').nth(2).map(|above| format!("{above}/{name}"));
        above.is_some_and(|it| bases.iter().any(|base| lookup::spelling(db, *base, &it).is_some()))
    };
    let is_unmade = || {
        is_one_of(name, FILLED_LATER)
            || holds_ignored_files(db, bases, path)
            || hedges::is_destination(&claim.sentence, &claim.heading) && !is_misplaced()
    };
    match claim.form {
        // It may be a URL of a site, or lead to its author's disk.
        Form::Link | Form::Import if written.start == "/" => has_home,
        Form::Link => is_file || is_folder || has_home,
        Form::Import => is_file && (has_home || name.ends_with(".md")),
        Form::Module => false,
        Form::Plain if !(path.contains('/') && (is_file || is_folder && has_home)) => false,
        // Without an extension it may be a module, a symbol or a key, and with a leading `/` a URL.
        _ if written.start == "/" || !(is_file || is_folder) || is_one_of(first, PERSONAL) => false,
        _ if is_folder && (is_branch() || is_unmade()) => false,
        _ if has_home => true,
        // Either the path's first folder is gone too, or the file belongs to a package or a host.
        _ => {
            let is_listed =
                is_folder && claim.sentence.is_led_by_name() && is_one_of(first, USUAL_FOLDERS);
            let is_meant = !has_any(&words(&claim.sentence.before), "each|every|per")
                && (path.contains('/') && is_likely_ours(db, first, name, is_file)
                    || written.start == "./" && (first == name || name.ends_with(".sh"))
                    || is_listed
                    || is_pointed_at(claim));
            (is_meant || is_file && (is_moved(db, written) || is_among_real(db, document, claim)))
                && !is_foreign(db, bases, path)
                && !names_another_repository(db, document)
        }
    }
}

/// Exactly one source file has the path's name, in another folder.
fn is_moved(db: &dyn Db, written: &WrittenPath<'_>) -> bool {
    written.path.contains('/')
        && is_code(written.name())
        && tree::files_named(db, File::at(db, project::root(db)), &[written.name()]).len() == 1
}

/// The claim stands in a list of paths, of which nearly all others exist.
fn is_among_real(db: &dyn Db, document: File, claim: &Claim) -> bool {
    let sentence = claim.sentence.whole();
    let all = claims(db, document);
    let at = all.partition_point(|it| it.start < claim.start);
    let near = all[at.saturating_sub(8)..].iter().take(16);
    let listed = near.filter(|it| it.form == Form::Code && it.start != claim.start);
    let paths = listed.filter(|it| it.sentence.whole() == sentence).filter_map(written::path);
    let root = File::at(db, project::root(db));
    let (real, missing): (Vec<_>, Vec<_>) = paths
        .filter(|it| it.is_file() || it.is_folder())
        .partition(|it| lookup::ends_a_path(db, root, &it.path, it.is_folder()));
    real.len() >= 2 && real.len() >= missing.len() * 3 && !has_any(&words(&sentence), "or")
}

/// The nearest of `bases` that has the path's first folder.
pub(super) fn home(db: &dyn Db, written: &WrittenPath<'_>, bases: &[File]) -> Option<File> {
    let first = written.first();
    bases.iter().copied().find(|base| {
        written.path.contains('/') && *base.child(db, first).kind(db) == Kind::Folder
            || first == ".."
    })
}

/// The text may have named the folder earlier, as in "The scripts are in `.tools/bin`".
pub(super) fn is_in_named_folder(db: &dyn Db, document: File, path: &str) -> bool {
    let claims = claims(db, document).iter();
    let folders = claims.filter(|it| it.form == Form::Code && it.text.contains('/'));
    folders.take(200).any(|folder| {
        let file = normalize(&document.folder(db).join(&folder.text).join(path));
        file.starts_with(project::root(db)) && File::at(db, &file).is_file(db)
    })
}

/// A bare name may be a convention, or a product such as Next.js, unless the reader is sent to it.
fn is_pointed_at(claim: &Claim) -> bool {
    let is_product = claim.text.ends_with(".js") && claim.text.starts_with(char::is_uppercase);
    // A data file is often one that the program writes.
    (claim.text.ends_with(".md") || is_code(&claim.text))
        && !is_product
        && !claim.text.contains('/')
        && !claim.text.starts_with(['.', '_'])
        && ["see", "read", "edit", "defined in", "lives in", "live in", "entry point is"]
            .iter()
            .any(|cue| {
                format!(" {}", claim.sentence.before.trim_end().to_lowercase())
                    .ends_with(&format!(" {cue}"))
            })
}

/// A path whose first folder is not here is often in another repository, unless that folder has a
/// usual name, or both it and the file are elsewhere in the project.
fn is_likely_ours(db: &dyn Db, first: &str, name: &str, is_file: bool) -> bool {
    let is_here =
        |name| !tree::files_named(db, File::at(db, project::root(db)), &[name]).is_empty();
    is_one_of(first, USUAL_FOLDERS) || is_file && is_here(first) && is_here(name)
}

fn is_foreign(db: &dyn Db, bases: &[File], path: &str) -> bool {
    let Some((first, _)) = path.split_once('/') else { return false };
    (first.contains('.') && !first.starts_with('.'))
        || STAND_INS.split('|').any(|it| it.eq_ignore_ascii_case(first))
        || bases.iter().any(|base| packages::depends_on(db, *base, first))
}
