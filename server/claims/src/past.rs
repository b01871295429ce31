//! Asks git whether the project had what a claim names.

use std::path::Path;

use agentsmap_db::history::{Question, Removal, Remover, Subject, Vocabulary};
use agentsmap_db::{File, project};
use agentsmap_protocol::RelativePath;

use crate::claim::Claim;
use crate::db::Db;
use crate::hedges::Doubt;

/// The removal of `subject`, if the project had it when the document came to say `name`. Where the
/// words leave doubt, the whole line must date from then: one that was rewritten later may well say
/// that the thing is gone, in any language.
pub(super) fn since_written(
    db: &dyn Db,
    document: File,
    claim: &Claim,
    name: &str,
    subject: Subject,
) -> Option<Removal> {
    let (before, after) = claim.line(document.text(db)?);
    let line = format!("{before}{after}");
    ask(db, document, if claim.doubt == Doubt::None { name } else { line.trim() }, subject)
}

/// The last removal of `subject` at any time, which explains a claim that is known to be wrong.
pub(super) fn ever(db: &dyn Db, document: File, subject: Subject) -> Option<Removal> {
    ask(db, document, "", subject)
}

fn ask(db: &dyn Db, document: File, words: &str, subject: Subject) -> Option<Removal> {
    let document = from_top(db, document.path(db))?;
    let question = Question { document, words: words.to_owned(), subject };
    db.store().removal(db, File::at(db, project::top(db)), &question)
}

/// What a removed definition or script is called now, also where the rename is not committed yet.
pub(super) fn new_name(
    db: &dyn Db,
    removal: &Removal,
    vocabulary: Vocabulary,
    name: &str,
) -> Option<String> {
    let Remover::WorkTree(Some(old)) = &removal.by else { return removal.successor.clone() };
    let file = file_at(db, &removal.path);
    file.peek(db, |new| agentsmap_index::successor(vocabulary, file.name(db), name, old, new))?
}

/// Whether `HEAD` has nothing at the path of `file`.
pub(super) fn is_uncommitted(db: &dyn Db, file: File) -> bool {
    let exact = Vec::from_iter(from_top(db, file.path(db)));
    let found = ever(db, file, Subject::Path { exact, ending: None });
    !found.is_some_and(|it| matches!(it.by, Remover::WorkTree(_)))
}

pub(super) fn from_top(db: &dyn Db, path: &Path) -> Option<String> {
    let top = project::top(db);
    (path.starts_with(top) && path != top).then(|| RelativePath::between(top, path).to_string())
}

pub(super) fn file_at(db: &dyn Db, from_top: &str) -> File {
    File::at(
        db,
        &from_top.split('/').fold(project::top(db).to_path_buf(), |it, name| it.join(name)),
    )
}
