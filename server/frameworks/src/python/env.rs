//! The env vars that a Python app reads: through `os`, django-environ, environs, decouple, or a
//! function of its own that passes a name on to one of those.

use std::collections::BTreeSet;

use agentsmap_code::env::catalog::Catalog;
use agentsmap_db::File;
use agentsmap_index::has_word;
use agentsmap_python::machine::{Arguments, Machine, Value};

use super::env_reads::{DECOUPLE, MAKERS, WORDS, default_position, in_file};
use super::project::sources_with;
use crate::Db;

#[salsa::tracked]
pub(crate) fn catalog(db: &dyn Db, root: File) -> Catalog {
    let direct = sources_with(db, root, &WORDS);
    let names: BTreeSet<&str> =
        direct.iter().flat_map(|it| &in_file(db, *it).readers).map(String::as_str).collect();
    let names = Vec::from_iter(names);
    let mut files = sources_with(db, root, &[&WORDS[..], &names].concat());
    files.retain(|file| direct.contains(file) || names.iter().any(|it| has_word(db, *file, it)));
    let mut catalog = Catalog::default();
    catalog.built_in = &["DJANGO_SETTINGS_MODULE"];
    for file in files {
        let found = in_file(db, file);
        catalog.unnamed_in = catalog.unnamed_in.or(found.has_unnamed.then_some(file));
        for read in &found.reads {
            catalog.add_read(&read.name, read.place.clone(), read.has_fallback);
        }
        for name in &found.required {
            catalog.implied.entry(name.clone()).or_default().required = Some(true);
        }
    }
    catalog
}

/// The variable that a call of a library reads, and its default.
pub(super) fn read_by_library(
    machine: &Machine<'_>,
    callee: Value,
    arguments: &Arguments<'_>,
) -> Option<(String, Value)> {
    let (object, method) = machine.member(callee).unwrap_or((callee, "".into()));
    let maker = machine.call_of(object).and_then(|it| machine.path(it.callee).map(str::to_owned));
    let maker = maker.filter(|it| MAKERS.contains(&it.as_str()));
    let maker =
        maker.or_else(|| machine.path(callee).filter(|it| *it == DECOUPLE).map(str::to_owned))?;
    let name = machine.string(arguments.positional().next()?.value)?;
    let default = arguments.get(default_position(&maker, &method)?, "default");
    Some((name.to_owned(), default.unwrap_or(Value::UNKNOWN)))
}
