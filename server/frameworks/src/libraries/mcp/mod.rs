//! Tools that are registered with an MCP server.

use agentsmap_code::lookup::{Lookup, Value};
use agentsmap_code::{calls, module};
use agentsmap_db::{File, Place};
use agentsmap_syntax::CallSite;

use super::tools::{self, Found};
use crate::Db;
use crate::library::{AppCode, Draft, Library};

pub(super) struct McpServers;

impl Library for McpServers {
    fn prefetch(&self, db: &dyn Db, file: File) {
        tools_in(db, file);
    }

    fn extend(&self, db: &dyn Db, app: AppCode<'_>, draft: &mut Draft) {
        let found = app.files.iter().flat_map(|file| tools_in(db, *file));
        tools::add(db, found.cloned().collect(), draft);
    }
}

#[salsa::tracked]
fn tools_in(db: &dyn Db, file: File) -> Vec<Found> {
    let read = |site: &CallSite| {
        let lookup = Lookup::new(db, file);
        let (name, description) = match (site.name()?, &site.call().arguments[..]) {
            ("registerTool", [name, options, _]) => {
                (name, lookup.property(Value::new(file, options), "description").known())
            }
            // `server.tool` is the older form, and too common a name to trust without the import.
            ("tool", [name, description, ..]) if imports_mcp(db, file) => {
                (name, Some(Value::new(file, description)))
            }
            _ => return None,
        };
        Some(Found {
            name: lookup.string(Value::new(file, name)).known()?,
            description: description.and_then(|it| lookup.string(it).known()),
            place: Place::syntax(file, site.expr.at),
        })
    };
    calls::named(db, file, &["tool", "registerTool"]).into_iter().filter_map(read).collect()
}

fn imports_mcp(db: &dyn Db, file: File) -> bool {
    let mut specifiers = module(db, file).imports.iter().map(|import| &import.specifier);
    specifiers.any(|it| it.contains("mcp") || it.starts_with("@modelcontextprotocol/"))
}
