//! The section of data models, which several ORMs fill.

use std::cmp::Reverse;

use agentsmap_code::lookup::{Lookup, MAX_CHAIN, Meaning, Space, Value};
use agentsmap_code::{flow, imports, module};
use agentsmap_db::{File, Kind, Place, ignored, project};
use agentsmap_index::has_phrase;
use agentsmap_packages::{self as packages, workspace};
use agentsmap_protocol::{DataModel, Section};
use agentsmap_syntax::{CallSite, ExportSource, Expr, ExprKind, Flow, Origin, VariableId};

use crate::library::{AppCode, Assembly};
use crate::prose::prose;
use crate::{Db, Prose};

/// What one ORM says of one database.
pub(super) struct Database {
    pub orm: &'static str,
    /// The file or the folder that holds the models.
    pub schema: File,
    pub migrations: Option<File>,
    pub models: Vec<(DataModel, Place)>,
}

/// The app's folder, and those of the workspace's packages that it depends on.
pub(super) fn packages(db: &dyn Db, root: File) -> Vec<File> {
    let manifest = packages::package_json(db, root).iter();
    let lists = manifest.flat_map(|it| [&it["dependencies"], &it["devDependencies"]]);
    let names = lists.filter_map(|list| list.as_object()).flat_map(|list| list.keys());
    [root].into_iter().chain(names.filter_map(|name| workspace::package(db, root, name))).collect()
}

/// Whether the package itself lists one of `names`. The root of a workspace may list what few use.
pub(super) fn has_own(db: &dyn Db, package: File, names: &[&str]) -> bool {
    packages::package_json(db, package).iter().any(|manifest| {
        let lists = [&manifest["dependencies"], &manifest["devDependencies"]];
        lists.iter().any(|list| names.iter().any(|name| list[name].is_string()))
    })
}

/// The object that a config file exports.
pub(super) fn config<'db>(lookup: &Lookup<'db>, file: File) -> Option<Value<'db>> {
    let Meaning::Value(config) = lookup.export(file, "default", Space::Value).known()?.0 else {
        return None;
    };
    options(lookup, config)
}

/// `value`, or what it hands to a call such as `defineConfig`.
pub(super) fn options<'db>(lookup: &Lookup<'db>, value: Value<'db>) -> Option<Value<'db>> {
    let value = lookup.settle(value)?;
    match &value.expr.kind {
        ExprKind::Call(define) => Some(value.part(define.arguments.first()?)),
        _ => Some(value),
    }
}

/// A path in a config: a string, or the `join` of strings.
pub(super) fn path<'db>(lookup: &Lookup<'db>, value: Value<'db>) -> Option<String> {
    let value = lookup.settle(value)?;
    let ExprKind::Call(call) = &value.expr.kind else { return lookup.string(value).known() };
    let Meaning::Package { specifier: "path" | "node:path", .. } =
        lookup.follow(value.part(&call.callee))
    else {
        return None;
    };
    let parts = call.arguments.iter().map(|part| lookup.string(value.part(part)).known());
    Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
}

/// Adds the models, which stay sorted by name. `client` finds the client that a file creates.
pub(super) fn add(
    db: &dyn Db,
    app: AppCode<'_>,
    database: Database,
    client: fn(&dyn Db, File) -> &Option<Client>,
    assembly: &mut Assembly,
) {
    if database.models.is_empty() {
        return;
    }
    let path = |file: File| {
        let slash = if *file.kind(db) == Kind::Folder { "/" } else { "" };
        Prose::name(&(project::in_app(db, app.root, file.path(db)) + slash))
    };
    let schema = prose!["The ", database.orm, " schema is in ", path(database.schema), "."];
    let clients = app.files.iter().filter_map(|file| Some((*file, client(db, *file).as_ref()?)));
    let importers =
        |file: File| app.files.iter().filter(|it| imports(db, **it).contains(&file)).count();
    let client = match clients.min_by_key(|(file, _)| Reverse(importers(*file))) {
        Some((file, Client::Exported(name))) => {
            prose![" The client is ", Prose::name(name), ", from ", path(file), "."]
        }
        Some((file, Client::DefaultExport)) => {
            prose![" The client is the default export of ", path(file), "."]
        }
        Some((file, Client::Inside)) => prose![" The client is created in ", path(file), "."],
        None => Prose::default(),
    };
    let is_committed =
        |folder: &File| *folder.kind(db) == Kind::Folder && !ignored::is_local(db, *folder, true);
    let migrations = database.migrations.filter(is_committed);
    let migrations = migrations.map(|it| prose!["Migrations are in ", path(it), "."]);
    for (model, place) in database.models {
        if !assembly.facts.models.contains(&model) {
            assembly.notes.define(Section::Models, &model.name, place);
            assembly.facts.models.push(model);
        }
    }
    assembly.facts.models.sort_by_cached_key(|it| (it.name.clone(), project::rank(db, &it.file)));
    assembly.open(Section::Models, prose![schema, client]);
    assembly.remarks.extend(migrations.map(|line| (Section::Models, line)));
    assembly.orms.push(database.orm);
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Client {
    Exported(String),
    DefaultExport,
    Inside,
}

impl Client {
    /// The client of `file`, if one of the calls that `creates` picks is there.
    pub fn in_file(
        db: &dyn Db,
        file: File,
        word: &str,
        creates: impl Fn(&CallSite) -> bool,
    ) -> Option<Self> {
        let flow = has_phrase(db, file, word).then(|| flow(db, file))?;
        flow.calls.iter().find(|site| creates(site))?;
        let locals = module(db, file).exports.iter().filter_map(|export| match &export.source {
            ExportSource::Local(local) => Some((export, local)),
            _ => None,
        });
        let mut exported = locals.filter(|(_, local)| {
            matches!(flow.top_level(local).map(|it| &it.origin), Some(Origin::Value(value))
                if gives(flow, value, &creates, &mut Vec::new()))
        });
        Some(match exported.next().map(|(export, _)| export.name.as_str()) {
            Some("default") => Self::DefaultExport,
            Some(name) => Self::Exported(name.to_owned()),
            None => Self::Inside,
        })
    }
}

/// Whether `value` may be the result of such a call, as `cached ?? create()` is.
fn gives(
    flow: &Flow,
    value: &Expr,
    creates: &impl Fn(&CallSite) -> bool,
    seen: &mut Vec<VariableId>,
) -> bool {
    let named = |expr: &Expr, seen: &mut Vec<VariableId>| {
        let id = match &expr.kind {
            ExprKind::Local(id) => *id,
            ExprKind::Name(name) => VariableId(
                flow.variables.iter().rposition(|it| it.is_top_level && it.name == *name)? as u32,
            ),
            _ => return None,
        };
        let is_new = !seen.contains(&id) && seen.len() < MAX_CHAIN;
        seen.push(id);
        if let Origin::Value(value) = &flow[id].origin
            && is_new
        {
            Some(value)
        } else {
            None
        }
    };
    match &value.kind {
        ExprKind::Operation(_, operands) => {
            operands.iter().any(|it| gives(flow, it, creates, seen))
        }
        ExprKind::Result(id) if creates(&flow[*id]) => true,
        ExprKind::Result(id) => match &flow[*id].call().callee.kind {
            // An extended client is still the client.
            ExprKind::Member(object, name) if name.starts_with("$extends") => {
                gives(flow, object, creates, seen)
            }
            _ => match named(&flow[*id].call().callee, seen).map(|it| &it.kind) {
                Some(ExprKind::Function(function)) => {
                    let exits = function.body.iter().flat_map(|body| &flow[*body].exits);
                    exits
                        .filter_map(|exit| exit.value.as_ref())
                        .any(|it| gives(flow, it, creates, seen))
                }
                _ => false,
            },
        },
        _ => named(value, seen).is_some_and(|it| gives(flow, it, creates, seen)),
    }
}
