//! The tables that one file declares.

use agentsmap_code::lookup::{Lookup, Value};
use agentsmap_code::{Entry, flow, module};
use agentsmap_db::{File, Place, project};
use agentsmap_index::may_have;
use agentsmap_protocol::{DataModel, Field};
use agentsmap_syntax::{Call, CallSite, ExprKind, Origin};

use crate::Db;

pub(super) const PACKAGE: &str = "drizzle-orm";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Tables {
    pub listed: Vec<(DataModel, Place)>,
    /// The file makes tables that have no name of their own, as a factory does.
    pub has_more: bool,
}

/// Most files that import the package only query.
#[salsa::tracked(returns(copy))]
pub(super) fn looks_like_schema(db: &dyn Db, file: File) -> bool {
    let may_declare = |text: &str| {
        text.contains(PACKAGE) && (text.contains("drizzle-orm/") || text.contains("Table("))
    };
    may_have(db, file, PACKAGE) && file.derive(db, "drizzle schema", may_declare) == Some(true)
}

#[salsa::tracked]
pub(super) fn in_file(db: &dyn Db, file: File) -> Tables {
    let listed = in_constants(db, file);
    let is_table = |site: &&CallSite| {
        let call = site.call();
        call.arguments.len() > 1
            && affixes(&Lookup::new(db, file), Value::new(file, &call.callee)).is_some()
    };
    // The calls are read only if the text has more of them than there are tables.
    let count = |text: &str| text.matches("able(").count() + text.matches(".withRLS(").count();
    let has_more = file.derive(db, "drizzle calls", count).is_some_and(|it| it > listed.len())
        && flow(db, file).calls.iter().filter(is_table).count() > listed.len();
    Tables { listed, has_more }
}

fn in_constants(db: &dyn Db, file: File) -> Vec<(DataModel, Place)> {
    let mut tables = Vec::new();
    for binding in &module(db, file).bindings {
        let lookup = Lookup::new(db, file);
        let mut links = links(&lookup, Value::new(file, &binding.value)).into_iter();
        let table = links.find_map(|(value, call)| {
            let [name, columns, ..] = &call.arguments[..] else { return None };
            let affixes = affixes(&lookup, value.part(&call.callee))?;
            let name = lookup.string(value.part(name)).known().zip(affixes);
            Some((
                name.map(|(name, (before, after))| format!("{before}{name}{after}")),
                value.part(columns),
            ))
        });
        // A constant that only names another table is no table of its own.
        let Some((table, columns)) =
            table.filter(|_| matches!(binding.value.kind, ExprKind::Call(_)))
        else {
            continue;
        };
        let columns = match &columns.expr.kind {
            ExprKind::Function(build) => {
                build.result.as_ref().map_or(columns, |it| columns.part(it))
            }
            _ => columns,
        };
        let entries = lookup.entries(columns);
        let model = DataModel {
            name: binding.name.clone(),
            file: project::relative(db, file).clone(),
            table,
            fields: entries.known.iter().map(|entry| field(&lookup, entry)).collect(),
            partial: entries.is_partial,
        };
        tables.push((model, Place::syntax(file, binding.at)));
    }
    tables
}

/// The calls of `a(…).b(…)`, from the last to the first.
fn links<'db>(lookup: &Lookup<'db>, value: Value<'db>) -> Vec<(Value<'db>, &'db Call)> {
    let call = |value: Value<'db>| {
        let value = lookup.descend(|| lookup.settle(value))?;
        if let ExprKind::Call(call) = &value.expr.kind { Some((value, &**call)) } else { None }
    };
    let before = |(value, link): &(Value<'db>, &'db Call)| match &link.callee.kind {
        ExprKind::Member(object, _) => call(value.part(object)),
        _ => None,
    };
    std::iter::successors(call(value), before).collect()
}

/// If `callee` declares a table: what it puts before and after the name, if that is known.
fn affixes<'db>(lookup: &Lookup<'db>, callee: Value<'db>) -> Option<Option<(String, String)>> {
    let callee = match &callee.expr.kind {
        ExprKind::Member(plain, name) if name == "withRLS" => callee.part(plain),
        _ => callee,
    };
    // Drizzle 1 also has `snakeCase.table` and `snakeCase.schema`.
    let is_plain =
        |name: &str| name == "table" || name.ends_with("Table") && name != "aliasedTable";
    if lookup.follow(callee).name_in(PACKAGE).is_some_and(is_plain) {
        return Some(Some(Default::default()));
    }
    let is_of_schema = matches!(&callee.expr.kind, ExprKind::Member(_, name) if name == "table");
    let maker = match &callee.expr.kind {
        ExprKind::Member(schema, _) if is_of_schema => callee.part(schema),
        _ => callee,
    };
    let maker = lookup.settle(maker)?;
    let ExprKind::Call(call) = &maker.expr.kind else { return None };
    let made_by = lookup.follow(maker.part(&call.callee));
    match made_by.name_in(PACKAGE)? {
        name if is_of_schema && (name == "schema" || name.ends_with("Schema")) => {
            let schema =
                call.arguments.first().and_then(|it| lookup.string(maker.part(it)).known());
            Some(schema.map(|schema| (format!("{schema}."), String::new())))
        }
        name if name.ends_with("TableCreator") => Some(created_affixes(lookup, maker)),
        _ => None,
    }
}

/// The text around the name in ``pgTableCreator((name) => `shop_${name}`)``.
fn created_affixes<'db>(lookup: &Lookup<'db>, creator: Value<'db>) -> Option<(String, String)> {
    let flow = flow(lookup.db, creator.file);
    let Origin::Value(value) = &flow.top_level(creator.binding?)?.origin else { return None };
    let ExprKind::Result(id) = value.kind else { return None };
    let ExprKind::Function(naming) = &flow[id].call().arguments.first()?.kind else { return None };
    let [exit] = &flow[naming.body?].exits[..] else { return None };
    let parts = match &exit.value.as_ref()?.kind {
        ExprKind::Concat(parts) => parts.as_slice(),
        _ => exit.value.as_slice(),
    };
    let name = parts.iter().position(|part| matches!(part.kind, ExprKind::Local(_)))?;
    let [before, after] = [&parts[..name], &parts[name + 1..]].map(|side| {
        side.iter()
            .map(|part| lookup.string(creator.part(part)).known())
            .collect::<Option<String>>()
    });
    before.zip(after)
}

fn field<'db>(lookup: &Lookup<'db>, entry: &Entry<'db>) -> Field {
    let links = links(lookup, entry.value);
    let name_of = |call: &'db Call| match &call.callee.kind {
        ExprKind::Name(name) | ExprKind::Member(_, name) => name.as_str(),
        _ => "",
    };
    let has = |names: &[&str]| links.iter().any(|(_, call)| names.contains(&name_of(call)));
    let is_required = has(&[
        "notNull",
        "primaryKey",
        "serial",
        "bigserial",
        "smallserial",
        "generatedAlwaysAsIdentity",
        "generatedByDefaultAsIdentity",
    ]);
    // A function of the project may make the column, and add anything to it.
    let first = links.last().filter(|(value, call)| {
        let maker = lookup.settle(value.part(&call.callee));
        !maker.is_some_and(|it| matches!(it.expr.kind, ExprKind::Function(_)))
    });
    let list = if has(&["array"]) { "[]" } else { "" };
    Field {
        name: entry.name.to_owned(),
        r#type: first.map(|(_, call)| format!("{}{list}", name_of(call))),
        optional: (is_required || first.is_some()).then_some(!is_required),
    }
}
