//! Tools that are registered with an MCP server.

use agentsmap_code::definition::{Definition, Home};
use agentsmap_code::lookup::{Lookup, Value};
use agentsmap_code::{calls, flow, module};
use agentsmap_db::{File, Place};
use agentsmap_syntax::{CallSite, Expr, ExprKind, Flow, Origin};

use super::tools::{self, Found};
use crate::library::{AppCode, Assembly, Library};
use crate::prose::{code, prose};
use crate::{Db, Prose};

pub(super) struct McpServers;

impl Library for McpServers {
    fn prefetch(&self, db: &dyn Db, file: File) {
        registered_in(db, file);
    }

    fn extend(&self, db: &dyn Db, app: AppCode<'_>, assembly: &mut Assembly) {
        let registered = || app.files.iter().map(|file| (*file, registered_in(db, *file)));
        let helpers: Vec<Helper> = registered().flat_map(|it| it.1.helpers.clone()).collect();
        let mut all: Vec<_> = registered().collect();
        if !helpers.is_empty() {
            all.extend(app.files.iter().map(|file| (*file, through(db, *file, helpers.clone()))));
        }
        let found: Vec<Found> = all.iter().flat_map(|it| it.1.tools.clone()).collect();
        let is_mostly_indirect = found.iter().filter(|it| it.is_indirect).count() * 2 > found.len();
        let opening = match &helpers[..] {
            [Helper { definition: Definition { home: Home::File(file), name }, .. }]
                if is_mostly_indirect =>
            {
                let file = Prose::path(db, app.root, *file);
                prose!["Add an MCP tool with ", Prose::name(name), ", from ", file, "."]
            }
            _ if is_mostly_indirect => prose!["Add an MCP tool in the way of those beside it."],
            _ => prose![
                "Add an MCP tool beside these, with the server's ",
                code!("registerTool"),
                "."
            ],
        };
        tools::add(db, found, opening, assembly);
        if let Some((file, _)) = all.iter().find(|it| it.1.has_unnamed) {
            tools::note_unnamed(*file, assembly);
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
struct Registered {
    tools: Vec<Found>,
    helpers: Vec<Helper>,
    has_unnamed: bool,
}

/// A top-level function that registers the tool that its parameters describe.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct Helper {
    definition: Definition,
    name: Slot,
    /// The description, or the options that hold it.
    about: Option<Slot>,
}

/// A parameter's position, and the keys that lead into it.
type Slot = (usize, Vec<String>);

#[salsa::tracked]
fn registered_in(db: &dyn Db, file: File) -> Registered {
    let (mut found, lookup) = (Registered::default(), Lookup::new(db, file));
    for site in calls::named(db, file, &["tool", "registerTool"]) {
        let (name, about) = match (site.name(), &site.call().arguments[..]) {
            (Some("registerTool"), [name, options, _]) => (name, options),
            // `server.tool` is the older form, and too common a name to trust without the import.
            (Some("tool"), [name, description, ..]) if imports_mcp(db, file) => (name, description),
            _ => continue,
        };
        let (flow, about) = (flow(db, file), Value::new(file, about));
        if let Some(tool) = tool(&lookup, site, Value::new(file, name), Some(about)) {
            found.tools.push(tool);
        } else if let Some((owner, name)) = site.context.owner.zip(slot(flow, site, name)) {
            let description = lookup.property(about, "description").known().unwrap_or(about);
            let definition = Definition::in_file(file, &flow[owner].name);
            found.helpers.push(Helper {
                definition,
                name,
                about: slot(flow, site, description.expr),
            });
        } else {
            found.has_unnamed = true;
        }
    }
    found
}

/// The tools that `file` registers by calling `helpers`.
#[salsa::tracked]
fn through(db: &dyn Db, file: File, helpers: Vec<Helper>) -> Registered {
    let (mut found, lookup) = (Registered::default(), Lookup::new(db, file));
    for helper in &helpers {
        for site in calls::named(db, file, &[&helper.definition.name]) {
            if Definition::of(db, file, &site.call().callee)
                .is_none_or(|it| it.1 != helper.definition)
            {
                continue;
            }
            let given = |(position, keys): &Slot| {
                let argument = Value::new(file, site.call().arguments.get(*position)?);
                lookup.path(argument, &keys.iter().map(String::as_str).collect::<Vec<_>>()).known()
            };
            match given(&helper.name)
                .and_then(|name| tool(&lookup, site, name, helper.about.as_ref().and_then(given)))
            {
                Some(tool) => found.tools.push(Found { is_indirect: true, ..tool }),
                None => found.has_unnamed = true,
            }
        }
    }
    found
}

fn tool<'db>(
    lookup: &Lookup<'db>,
    site: &CallSite,
    name: Value<'db>,
    about: Option<Value<'db>>,
) -> Option<Found> {
    let description = about.map(|it| lookup.property(it, "description").known().unwrap_or(it));
    Some(Found {
        name: lookup.string(name).known()?,
        description: description.and_then(|it| lookup.string(it).known()),
        place: Place::syntax(
            name.file,
            if name.file == lookup.origin() { site.expr.at } else { name.expr.at },
        ),
        is_indirect: false,
    })
}

/// Which parameter of the top-level function around `site` the expression is, or is a member of.
fn slot(flow: &Flow, site: &CallSite, expr: &Expr) -> Option<Slot> {
    match &expr.kind {
        ExprKind::Member(object, key) => {
            let (position, keys) = slot(flow, site, object)?;
            Some((position, [keys, vec![key.clone()]].concat()))
        }
        ExprKind::Local(id) => match &flow.variables.get(id.0 as usize)?.origin {
            Origin::Parameter { body, position, path }
                if flow[*body].context.body.is_none() && flow.is_within(site.context, *body) =>
            {
                Some((*position as usize, path.clone()))
            }
            _ => None,
        },
        _ => None,
    }
}

fn imports_mcp(db: &dyn Db, file: File) -> bool {
    let mut specifiers = module(db, file).imports.iter().map(|import| &import.specifier);
    specifiers.any(|it| it.contains("mcp") || it.starts_with("@modelcontextprotocol/"))
}
