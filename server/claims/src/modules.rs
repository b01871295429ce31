//! A module that is named as code would name it, and a member that its module no longer has. Either
//! may be a library's or an example, so it needs history, or a package that is surely the project's.

use agentsmap_db::history::{Removal, Subject};
use agentsmap_db::{File, project, tree};
use agentsmap_index::corpus::{self, Group};
use agentsmap_index::{has_phrase, has_word, is_name_part, names};
use agentsmap_protocol::Code;

use crate::claim::{Claim, Form};
use crate::db::Db;
use crate::dead::{Dead, Evidence};
use crate::hedges::Doubt;
use crate::mentions::searched;
use crate::placeholders::has_placeholder;
use crate::{lookup, past, written};

pub(super) fn check<'a>(db: &dyn Db, document: File, claim: &'a Claim) -> Option<Dead<'a>> {
    dead_module(db, document, claim).or_else(|| dead_member(db, document, claim))
}

/// `shop.teas`, `shop.main:app` or `crate::shop::teas`, whose file is gone.
fn dead_module<'a>(db: &dyn Db, document: File, claim: &'a Claim) -> Option<Dead<'a>> {
    let text = claim.text.trim_start_matches("crate::");
    let name = if text.contains("::") { text } else { text.split(':').next()? };
    let parts: Vec<&str> = name.split(['.', ':']).filter(|it| !it.is_empty()).collect();
    let is_part = |part: &&str| part.chars().all(|it| is_name_part(it) && !it.is_uppercase());
    let root = File::at(db, project::root(db));
    let is_ours = matches!(claim.form, Form::Code | Form::Module)
        && parts.len() > 1
        && parts.iter().all(is_part)
        && !written::has_extension(name)
        && tree::tree(db, root).folders.iter().any(|it| it.name(db) == parts[0]);
    let path = parts.join("/");
    if !is_ours || lookup::ends_a_path(db, root, &path, false) || is_in_code(db, name, parts[0]) {
        return None;
    }
    let package = parts[..parts.len() - 1].join("/");
    let is_package = |folder: &File| {
        folder.path(db).ends_with(&package) && project::holds(db, *folder, "__init__.py")
    };
    let is_sure = claim.form == Form::Module
        && parts.len() > 2
        && !has_placeholder(&path)
        && tree::tree(db, root).folders.iter().any(is_package);
    let subject = Subject::Path { exact: Vec::new(), ending: Some(path) };
    let removal = past::since_written(db, document, claim, name, subject);
    let is_seen = |it: &Removal| !lookup::is_unseen(db, past::file_at(db, &it.path).path(db));
    removal.as_ref().map_or(is_sure, is_seen).then(|| Dead {
        code: Code::DeadPath,
        name,
        message: format!("The module `{name}` does not exist."),
        nearest: None,
        evidence: Evidence::of(removal, None),
    })
}

/// `config.Service` or `shop::open`, where the name may live on in another module.
fn dead_member<'a>(db: &dyn Db, document: File, claim: &'a Claim) -> Option<Dead<'a>> {
    let chain = written::chain(claim)?;
    let (before, name) = chain.rsplit_once(['.', ':'])?;
    let module = before.trim_end_matches(':').rsplit(['.', ':']).next()?;
    let top = searched(db);
    let is_inside = |file: &File| {
        file.name(db).split('.').next() == Some(module) || file.folder(db).ends_with(module)
    };
    let written = &chain[before.trim_end_matches(':').len() - module.len()..];
    if module.is_empty()
        || name.is_empty()
        || corpus::is_partial(db, top)
        || !corpus::files(db, top, Group::Code).any(|it| is_inside(&it))
        || corpus::holders(db, top, Group::Code, name)
            .any(|it| is_inside(&it) && has_word(db, it, name))
        || is_in_code(db, written, name)
    {
        return None;
    }
    let subject = Subject::Member { module: module.to_owned(), name: name.to_owned() };
    let removal = past::since_written(db, document, claim, chain, subject);
    // In Go, a capital after a package's name is its export, unless the standard library has a namesake.
    let is_go_package = || {
        let mut files = corpus::files(db, top, Group::Code);
        files.any(|it| it.name(db).ends_with(".go") && it.folder(db).ends_with(module))
            && !is_in_code(db, &format!("\t\"{module}\""), module)
            && is_in_code(db, &format!("/{module}\""), module)
    };
    // In a fence, a variable may have the package's name, so the member must be nowhere at all.
    let is_plain = name.starts_with(char::is_uppercase)
        && match claim.form {
            Form::Source => before == module && !names::is_used(db, top, name.to_owned()),
            _ => claim.doubt == Doubt::None,
        };
    (removal.is_some() || is_plain && !has_placeholder(name) && is_go_package()).then(|| Dead {
        code: Code::DeadName,
        name,
        message: format!("`{module}` has no `{name}`."),
        nearest: None,
        evidence: Evidence::of(removal, None),
    })
}

/// Code that still writes the whole `phrase` gets it from somewhere, as through a re-export.
fn is_in_code(db: &dyn Db, phrase: &str, word: &str) -> bool {
    corpus::holders(db, searched(db), Group::Code, word).any(|file| has_phrase(db, file, phrase))
}
