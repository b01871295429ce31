//! Server actions: the exports of `"use server"` files, and exported functions that say so.

use agentsmap_code as code;
use agentsmap_code::lookup::{Lookup, Meaning, Space};
use agentsmap_db::{File, Part, Place, project};
use agentsmap_protocol::{Action, Section};
use agentsmap_syntax::{Directive, Export, ExportSource, ExprKind};

use super::files;
use crate::Db;

#[salsa::tracked]
pub(super) fn actions(db: &dyn Db, root: File) -> Part<Action> {
    let mut found: Vec<_> =
        files::sources(db, root).iter().flat_map(|it| actions_in(db, *it)).collect();
    found.sort_by_cached_key(|(it, _)| (&it.name, project::rank(db, &it.file)));
    Part::of(|notes| {
        for (action, place) in &found {
            notes.define(Section::Actions, &action.name, place.clone());
        }
        found.iter().map(|(action, _)| action.clone()).collect()
    })
}

#[salsa::tracked]
fn actions_in(db: &dyn Db, file: File) -> Vec<(Action, Place)> {
    if !file.text(db).is_some_and(|text| text.contains("use server")) {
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
        let action = Action {
            name: name.clone(),
            file: project::relative(db, file).clone(),
            summary: value.and_then(|value| value.doc?.summary.clone()),
        };
        (says_so || module.directive == Some(Directive::Server)).then_some((action, place))
    };
    module.exports.iter().filter(|export| !export.type_only).filter_map(describe).collect()
}
