//! Tools that are defined with the AI SDK's `tool()`.

use agentsmap_code::lookup::{Lookup, Value};
use agentsmap_code::{calls, flow};
use agentsmap_db::{File, Place};
use agentsmap_syntax::{CallSite, ExprKind, Origin, find_word};

use super::tools::{self, Found};
use crate::Db;
use crate::library::{AppCode, Draft, Library};

pub(super) struct AiSdk;

impl Library for AiSdk {
    fn prefetch(&self, db: &dyn Db, file: File) {
        tools_in(db, file);
    }

    fn extend(&self, db: &dyn Db, app: AppCode<'_>, draft: &mut Draft) {
        let defined: Vec<&Found> = app.files.iter().flat_map(|file| tools_in(db, *file)).collect();
        // Most apps have no tools, and the keys cost a query for each file.
        if defined.is_empty() {
            return;
        }
        let keys: Vec<&Key> = app.files.iter().flat_map(|file| keys_in(db, *file)).collect();
        let mut found = Vec::new();
        for tool in defined {
            let own = keys.iter().filter(|it| it.file == tool.place.file && it.holder == tool.name);
            let renamed: Vec<Found> =
                own.map(|key| Found { name: key.name.clone(), ..tool.clone() }).collect();
            found.extend(if renamed.is_empty() { vec![tool.clone()] } else { renamed });
        }
        tools::add(db, found, draft);
    }
}

/// Each tool is named after the variable, property or function that holds it.
#[salsa::tracked]
fn tools_in(db: &dyn Db, file: File) -> Vec<Found> {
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
        Some(Found {
            name: name.to_owned(),
            description,
            place: Place::syntax(file, site.expr.at),
            is_indirect: false,
        })
    };
    calls::named(db, file, &["tool", "dynamicTool"]).into_iter().filter_map(read).collect()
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
    let has_word = file.text(db).is_some_and(|text| find_word(text, "tools").next().is_some());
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
