//! Tools that are defined with the AI SDK's `tool()`.

use agentsmap_code::definition::Definition;
use agentsmap_code::lookup::{Lookup, Value};
use agentsmap_code::{calls, flow};
use agentsmap_db::{File, Place};
use agentsmap_index::has_word;
use agentsmap_syntax::{CallSite, Expr, ExprKind, Flow, Origin};

use super::tools::{self, Found};
use crate::Db;
use crate::library::{AppCode, Assembly, Library};
use crate::prose::{code, prose};

pub(super) struct AiSdk;

impl Library for AiSdk {
    fn prefetch(&self, db: &dyn Db, file: File) {
        tools_in(db, file);
    }

    fn extend(&self, db: &dyn Db, app: AppCode<'_>, assembly: &mut Assembly) {
        let defined: Vec<&Defined> =
            app.files.iter().flat_map(|file| tools_in(db, *file)).collect();
        // Most apps have no tools, and the keys cost a query for each file.
        if defined.is_empty() {
            return;
        }
        let factories: Vec<String> =
            defined.iter().filter(|it| it.is_made).map(|it| it.tool.name.clone()).collect();
        let mut keys: Vec<&Key> = app.files.iter().flat_map(|file| keys_in(db, *file)).collect();
        keys.extend(app.files.iter().flat_map(|file| keys_of_made(db, *file, factories.clone())));
        let (mut found, mut unnamed_in) = (Vec::new(), None);
        for Defined { tool, is_made } in defined {
            let own = keys.iter().filter(|it| it.file == tool.place.file && it.holder == tool.name);
            let renamed: Vec<Found> =
                own.map(|key| Found { name: key.name.clone(), ..tool.clone() }).collect();
            match (renamed.is_empty(), is_made) {
                (false, _) => found.extend(renamed),
                (true, false) => found.push(tool.clone()),
                // No model can call a tool by the name of its factory.
                (true, true) => unnamed_in = unnamed_in.or(Some(tool.place.file)),
            }
        }
        tools::add(
            db,
            found,
            prose!["Add one beside these, with the AI SDK's ", code!("tool()"), "."],
            assembly,
        );
        if let Some(file) = unnamed_in {
            tools::note_unnamed(file, assembly);
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Defined {
    /// It is named after the variable, property or function that holds it.
    tool: Found,
    /// A function returns it.
    is_made: bool,
}

#[salsa::tracked]
fn tools_in(db: &dyn Db, file: File) -> Vec<Defined> {
    let read = |site: &CallSite| {
        let (lookup, call) = (Lookup::new(db, file), site.call());
        lookup.follow(Value::new(file, &call.callee)).name_in("ai")?;
        let name = match site.holder.as_deref()? {
            "default" => file.name(db).split('.').next()?,
            holder => holder,
        };
        let description = call.arguments.first().and_then(|options| {
            let written = lookup.property(Value::new(file, options), "description");
            lookup.string(written.known()?).known()
        });
        let place = Place::syntax(file, site.expr.at);
        let tool = Found { name: name.to_owned(), description, place, is_indirect: false };
        Some(Defined { tool, is_made: is_returned(flow(db, file), site) })
    };
    calls::named(db, file, &["tool", "dynamicTool"]).into_iter().filter_map(read).collect()
}

fn is_returned(flow: &Flow, site: &CallSite) -> bool {
    let exits = site.context.body.iter().flat_map(|body| &flow[*body].exits);
    exits.filter_map(|exit| exit.value.as_ref()).any(|value| is_result_of(flow, value, site))
}

fn is_result_of(flow: &Flow, value: &Expr, site: &CallSite) -> bool {
    matches!(value.kind, ExprKind::Result(id) if flow[id].expr.at == site.expr.at)
}

/// The keys that hold what one of `factories` makes, in any object.
#[salsa::tracked]
fn keys_of_made(db: &dyn Db, file: File, factories: Vec<String>) -> Vec<Key> {
    let key = |site: &CallSite| {
        let flow = flow(db, file);
        let is_variable = flow.variables.iter().any(
            |it| matches!(&it.origin, Origin::Value(value) if is_result_of(flow, value, site)),
        );
        let name = site.holder.clone().filter(|_| !is_variable && !is_returned(flow, site))?;
        let (_, factory) = Definition::of(db, file, &site.call().callee)?;
        Some(Key { name, file: factory.file()?, holder: factory.name })
    };
    let names: Vec<&str> = factories.iter().map(String::as_str).collect();
    calls::named(db, file, &names).into_iter().filter_map(key).collect()
}

/// A model knows a tool by its key in `tools: { … }`, whatever holds it.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Key {
    name: String,
    /// The file and the name of what holds the tool.
    file: File,
    holder: String,
}

#[salsa::tracked]
fn keys_in(db: &dyn Db, file: File) -> Vec<Key> {
    let lookup = Lookup::new(db, file);
    // The object may reach the SDK through any of the project's functions, or through a variable.
    let has_word = has_word(db, file, "tools");
    let Some(flow) = has_word.then(|| flow(db, file)) else { return Vec::new() };
    let arguments = flow.calls.iter().flat_map(|site| &site.call().arguments);
    let given = arguments.filter_map(|it| lookup.property(Value::new(file, it), "tools").known());
    let named = flow.variables.iter().filter_map(|variable| match &variable.origin {
        Origin::Value(value) if variable.name == "tools" => Some(Value::new(file, value)),
        _ => None,
    });
    let sets = given.chain(named);
    let mut keys = Vec::new();
    for entry in sets.flat_map(|set| lookup.entries(set).known) {
        let Some(value) = lookup.settle(entry.value) else { continue };
        // A function may make the tool, as in `search({ session })`.
        let maker = match &value.expr.kind {
            ExprKind::Call(call) => lookup.settle(value.part(&call.callee)),
            _ => None,
        };
        if let Value { file, name: Some(holder), .. } = maker.unwrap_or(value) {
            keys.push(Key { name: entry.name.to_owned(), file, holder: holder.to_owned() });
        }
    }
    keys
}
