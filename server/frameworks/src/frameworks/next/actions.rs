//! Server actions: the exports of `"use server"` files, and exported functions that say so.

use agentsmap_code as code;
use agentsmap_code::lookup::{Lookup, Meaning, Space};
use agentsmap_code::usage;
use agentsmap_db::{File, Part, Place, project};
use agentsmap_index::has_phrase;
use agentsmap_protocol::{Action, Section};
use agentsmap_syntax::{Directive, Export, ExportSource, ExprKind};

use super::sources;
use crate::{Db, Served};

#[salsa::tracked]
pub(super) fn actions(db: &dyn Db, root: File) -> Part<Action> {
    let mut found: Vec<_> = homes(db, root).iter().flat_map(|it| actions_in(db, *it)).collect();
    found.sort_by_cached_key(|it| (&it.action.name, project::rank(db, &it.action.file)));
    Part::of(|notes| {
        for Found { action, place, .. } in &found {
            notes.define(Section::Actions, &action.name, place.clone());
        }
        found.iter().map(|it| it.action.clone()).collect()
    })
}

pub(super) fn handlers(db: &dyn Db, root: File) -> Vec<Served<'_>> {
    let of_file = |&file: &File| {
        actions_in(db, file).iter().filter_map(move |found| {
            let handler = usage::of_exports(db, file).iter().find(|it| it.name == found.export)?;
            Some(Served { name: found.action.name.clone(), file, handler })
        })
    };
    homes(db, root).iter().flat_map(of_file).collect()
}

pub(super) fn prefetch(db: &dyn Db, file: File) {
    if !actions_in(db, file).is_empty() {
        usage::of_exports(db, file);
    }
}

/// The files that hold actions, whether or not anything imports them yet.
#[salsa::tracked]
fn homes(db: &dyn Db, root: File) -> Vec<File> {
    let all = sources::sources(db, root).iter().chain(sources::other_sources(db, root));
    let mut homes: Vec<File> =
        all.copied().filter(|file| !actions_in(db, *file).is_empty()).collect();
    homes.sort_by_key(|file| file.path(db));
    homes.dedup();
    homes
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Found {
    action: Action,
    export: String,
    place: Place,
}

#[salsa::tracked]
fn actions_in(db: &dyn Db, file: File) -> Vec<Found> {
    if !has_phrase(db, file, "use server") {
        return Vec::new();
    }
    let module = code::module(db, file);
    let describe = |export: &Export| {
        let (meaning, place) =
            Lookup::new(db, file).export(file, &export.name, Space::Value).known()?;
        let value = if let Meaning::Value(value) = meaning { Some(value) } else { None };
        let says_so = value.is_some_and(|value| {
            let is_server = matches!(&value.expr.kind, ExprKind::Function(it) if it.directive == Some(Directive::Server));
            is_server && value.file == file
        });
        let name = match &export.source {
            ExportSource::Local(local) if export.name == "default" => local,
            _ => &export.name,
        };
        let summary = value.and_then(|value| value.doc?.summary.clone());
        let action = Action::new(name.clone(), project::relative(db, file).clone(), summary);
        let is_action = says_so || module.directive == Some(Directive::Server);
        is_action.then(|| Found { action, export: export.name.clone(), place })
    };
    module.exports.iter().filter(|export| !export.type_only).filter_map(describe).collect()
}
