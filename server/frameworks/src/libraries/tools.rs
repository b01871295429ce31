//! Tools that are defined with the AI SDK's `tool()`, or registered with an MCP server.

use agentsmap_code::lookup::{Lookup, Value};
use agentsmap_code::{calls, module};
use agentsmap_db::{File, Notes, Place, project};
use agentsmap_protocol::{Section, Tool};
use agentsmap_syntax::{CallSite, ExprKind};

use crate::Db;

/// The opening line of the section, which an app without such tools leaves out.
pub(crate) const OPENING: &str =
    "Add one beside these, with the AI SDK's `tool()` or an MCP server's `registerTool`.";

/// Sorted by name.
pub(crate) fn tools(db: &dyn Db, files: &[File], notes: &mut Notes) -> Vec<Tool> {
    let defined: Vec<_> = files.iter().flat_map(|file| tools_in(db, *file)).collect();
    // Most apps have none, and the keys cost a query for each file.
    if defined.is_empty() {
        return Vec::new();
    }
    let keys: Vec<&Key> = files.iter().flat_map(|file| keys_in(db, *file)).collect();
    let mut found = Vec::new();
    for (tool, place) in defined {
        let own = keys.iter().filter(|key| key.file == place.file && key.holder == tool.name);
        let names = own
            .clone()
            .map(|key| &key.name)
            .chain(own.clone().next().is_none().then_some(&tool.name));
        found.extend(names.map(|name| (Tool { name: name.clone(), ..tool.clone() }, place)));
    }
    found.sort_by_cached_key(|(it, _)| (it.name.clone(), project::rank(db, &it.file)));
    found.dedup_by(|a, b| a.0 == b.0);
    found
        .iter()
        .for_each(|(tool, place)| notes.define(Section::Tools, &tool.name, (*place).clone()));
    found.into_iter().map(|(tool, _)| tool).collect()
}

/// A model knows a tool by its key in `tools: { … }`, whatever holds it.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Key {
    name: String,
    file: File,
    holder: String,
}

#[salsa::tracked]
fn keys_in(db: &dyn Db, file: File) -> Vec<Key> {
    let lookup = Lookup::new(db, file);
    let calls = calls::named(db, file, &["streamText", "generateText"]);
    let options = calls.iter().filter_map(|site| site.call().arguments.first());
    let mut keys = Vec::new();
    for set in options
        .filter_map(|it| lookup.settle(lookup.property(Value::new(file, it), "tools").known()?))
    {
        let ExprKind::Object(properties) = &set.expr.kind else { continue };
        for property in properties {
            // It may be made by a function, as in `search({ session })`.
            let Some(value) = lookup.settle(set.part(&property.value)) else { continue };
            let maker = match &value.expr.kind {
                ExprKind::Call(call) => lookup.settle(value.part(&call.callee)),
                _ => None,
            };
            if let agentsmap_syntax::Key::Name(name) = &property.key
                && let Value { file, name: Some(holder), .. } = maker.unwrap_or(value)
            {
                keys.push(Key { name: name.clone(), file, holder: holder.to_owned() });
            }
        }
    }
    keys
}

#[salsa::tracked]
fn tools_in(db: &dyn Db, file: File) -> Vec<(Tool, Place)> {
    let calls = calls::named(db, file, &["tool", "dynamicTool", "registerTool"]).into_iter();
    let describe = |site: &CallSite| {
        let (name, description) = read(&Lookup::new(db, file), file, site)?;
        let tool = Tool {
            name,
            file: project::relative(db, file).clone(),
            description,
            input: None,
            output: None,
        };
        Some((tool, Place::syntax(file, site.expr.at)))
    };
    calls.filter_map(describe).collect()
}

fn read<'db>(
    lookup: &Lookup<'db>,
    file: File,
    site: &'db CallSite,
) -> Option<(String, Option<String>)> {
    let call = site.call();
    let argument = |index: usize| Some(Value::new(file, call.arguments.get(index)?));
    let text = |value: Value<'db>| lookup.string(value).known();
    let description = |options: Value<'db>| text(lookup.property(options, "description").known()?);
    let is_of_sdk = lookup.follow(Value::new(file, &call.callee)).name_in("ai").is_some();
    // `server.tool` is the older form, and too common a name to trust without the import.
    let uses_mcp = || {
        module(lookup.db, file).imports.iter().any(|it| {
            it.specifier.contains("mcp") || it.specifier.starts_with("@modelcontextprotocol/")
        })
    };
    match site.name()? {
        "tool" | "dynamicTool" if is_of_sdk => {
            let stem = || file.name(lookup.db).split('.').next().map(str::to_owned);
            let name = site
                .holder
                .clone()
                .and_then(|name| if name == "default" { stem() } else { Some(name) })?;
            Some((name, argument(0).and_then(description)))
        }
        "registerTool" if call.arguments.len() == 3 => {
            Some((text(argument(0)?)?, description(argument(1)?)))
        }
        "tool" if call.arguments.len() > 1 && uses_mcp() => {
            Some((text(argument(0)?)?, text(argument(1)?)))
        }
        _ => None,
    }
}
