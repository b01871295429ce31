//! Tools that are defined with the AI SDK's `tool()`, or registered with an MCP server.

use agentsmap_protocol::{Section, Tool};
use agentsmap_syntax::NotedCall;

use super::lookup::{Lookup, Value};
use super::scanned;
use crate::database::Db;
use crate::inputs::File;
use crate::model::{Notes, Place};
use crate::project;

/// The opening line of the section, which an app without such tools leaves out.
pub(crate) const OPENING: &str =
    "Add one beside these, with the AI SDK's `tool()` or an MCP server's `registerTool`.";

/// Sorted by name.
pub(crate) fn tools(db: &dyn Db, files: &[File], notes: &mut Notes) -> Vec<Tool> {
    let mut found: Vec<_> = files.iter().flat_map(|file| tools_in(db, *file)).collect();
    found.sort_by_key(|(tool, _)| (&tool.name, &tool.file));
    found.dedup_by_key(|(tool, _)| tool);
    found.iter().for_each(|(tool, place)| notes.define(Section::Tools, &tool.name, place.clone()));
    found.into_iter().map(|(tool, _)| tool.clone()).collect()
}

#[salsa::tracked]
fn tools_in(db: &dyn Db, file: File) -> Vec<(Tool, Place)> {
    let calls = scanned(db, file).into_iter().flat_map(|module| &module.calls);
    let describe = |call: &NotedCall| {
        let (name, description) = read(&Lookup::new(db, file), file, call)?;
        let tool = Tool {
            name,
            file: project::relative(db, file).clone(),
            description,
            input: None,
            output: None,
        };
        Some((tool, Place::syntax(file, call.at)))
    };
    calls.filter_map(describe).collect()
}

fn read<'db>(
    lookup: &Lookup<'db>,
    file: File,
    call: &'db NotedCall,
) -> Option<(String, Option<String>)> {
    let argument = |index: usize| Some(Value::new(file, call.arguments.get(index)?));
    let text = |value: Value<'db>| lookup.string(value).known();
    let description = |options: Value<'db>| text(lookup.property(options, "description").known()?);
    let is_of_sdk = lookup.follow(Value::new(file, &call.callee)).name_in("ai").is_some();
    // `server.tool` is the older form, and too common a name to trust without the import.
    let uses_mcp = || {
        super::module(lookup.db, file).imports.iter().any(|it| {
            it.specifier.contains("mcp") || it.specifier.starts_with("@modelcontextprotocol/")
        })
    };
    match call.name.as_str() {
        "tool" | "dynamicTool" if is_of_sdk => {
            let stem = || file.name(lookup.db).split('.').next().map(str::to_owned);
            let name = call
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
