//! tRPC. A procedure's name is the keys that lead to it from the app's router.

use agentsmap_code::machine::{Argument, ForeignId, Lazy, Link, Machine, Value};
use agentsmap_code::usage::{Handler, Usage, Use};
use agentsmap_code::{flow, loads};
use agentsmap_db::{File, Part, project};
use agentsmap_index::may_have;
use agentsmap_protocol::{Method, Procedure, Section};
use agentsmap_syntax::{Expr, ExprKind, Key};
use rustc_hash::FxHashSet;

use crate::library::{AppCode, Assembly, Library};
use crate::prose::prose;
use crate::{Db, Prose, Served};

const TYPES: [&str; 3] = ["query", "mutation", "subscription"];
/// A client is typed by `export type AppRouter = typeof appRouter`.
const TYPE_OF_ROUTER: &str = "Router = typeof ";
const MAX_DEPTH: usize = 16;

pub(super) struct Trpc;

impl Library for Trpc {
    fn prefetch(&self, db: &dyn Db, file: File) {
        names_router(db, file);
    }

    fn handlers<'db>(
        &self,
        db: &'db dyn Db,
        app: AppCode<'db>,
        section: Section,
    ) -> Vec<Served<'db>> {
        let all = (section == Section::Procedures).then(|| &routers(db, app).handlers);
        let served =
            |it: &'db Handler| Served { name: it.name.clone(), file: it.place.file, handler: it };
        all.into_iter().flatten().map(served).collect()
    }

    fn extend(&self, db: &dyn Db, app: AppCode<'_>, assembly: &mut Assembly) {
        let Routers { part, homes, .. } = routers(db, app);
        if part.items.is_empty() {
            return;
        }
        assembly.facts.procedures = assembly.notes.adopt(part);
        let homes = Prose::join(homes.iter().map(|it| Prose::path(db, app.root, *it)), ", ");
        assembly.open(Section::Procedures, prose!["The tRPC router is in ", homes, "."]);
    }
}

#[derive(PartialEq)]
struct Routers {
    part: Part<Procedure>,
    handlers: Vec<Handler>,
    /// The files of the outermost routers.
    homes: Vec<File>,
}

fn routers<'db>(db: &'db dyn Db, app: AppCode<'_>) -> &'db Routers {
    procedures(db, app.root, app.files.iter().copied().filter(|it| names_router(db, *it)).collect())
}

/// Whether the file may give a router its type, or hand one to an adapter.
#[salsa::tracked(returns(copy))]
fn names_router(db: &dyn Db, file: File) -> bool {
    let is_adapter =
        |it: &String| it.starts_with("@trpc/server/adapters") || it == "@hono/trpc-server";
    let gives_type = |text: &str| text.contains(TYPE_OF_ROUTER);
    may_have(db, file, "typeof") && file.derive(db, "router type", gives_type) == Some(true)
        || loads(db, file).iter().any(is_adapter)
}

#[salsa::tracked]
fn procedures(db: &dyn Db, _root: File, files: Vec<File>) -> Routers {
    let relevant = FxHashSet::default();
    let mut walker = Walker {
        machine: Machine::new(db, Vec::new(), &relevant),
        found: Vec::new(),
        inner: FxHashSet::default(),
        is_partial: false,
    };
    let mut roots = Vec::new();
    for file in files {
        let frame = walker.machine.load(file);
        let typed = file.text(db).unwrap_or_default().split(TYPE_OF_ROUTER).skip(1);
        let names = typed
            .filter_map(|rest| rest.split(|it: char| !it.is_alphanumeric() && it != '_').next());
        roots.extend(names.map(|name| walker.machine.top_level(file, name)).collect::<Vec<_>>());
        let options = flow(db, file).calls.iter().flat_map(|site| &site.call().arguments);
        roots.extend(
            options
                .filter_map(router_option)
                .map(|expr| walker.machine.evaluate(frame, expr))
                .collect::<Vec<_>>(),
        );
    }
    let mut walks: Vec<(ForeignId, File, Vec<_>)> = Vec::new();
    for root in roots {
        let Value::Foreign(id) = root else { continue };
        if let Some((_, call)) = walker
            .machine
            .foreign_call(&root)
            .filter(|_| walks.iter().all(|(other, ..)| *other != id))
        {
            walker.add(root.into(), "", 0);
            walks.push((id, walker.machine.file_of(call.call), std::mem::take(&mut walker.found)));
        }
    }
    // A router inside another has its names there.
    walks.retain(|(id, _, found)| !walker.inner.contains(id) && !found.is_empty());
    let mut homes: Vec<File> = walks.iter().map(|it| it.1).collect();
    homes.dedup();
    let mut found: Vec<_> = walks.into_iter().flat_map(|it| it.2).collect();
    found.sort_by(|a, b| a.0.name.cmp(&b.0.name));
    found.dedup_by(|a, b| a.0 == b.0);
    let part = Part::of(|notes| {
        found
            .iter()
            .for_each(|(_, it)| notes.define(Section::Procedures, &it.name, it.place.clone()));
        for home in homes.iter().filter(|_| walker.is_partial) {
            notes.doubt(Section::Procedures, *home, "a router could not be followed".to_owned());
        }
        found.iter().map(|(procedure, _)| procedure.clone()).collect()
    });
    Routers { part, handlers: found.into_iter().map(|(_, handler)| handler).collect(), homes }
}

/// The `router` among an adapter's options, at any depth.
fn router_option(options: &Expr) -> Option<&Expr> {
    let ExprKind::Object(properties) = &options.kind else { return None };
    properties.iter().find_map(|it| match &it.key {
        Key::Name(name) if name == "router" => Some(&it.value),
        _ => router_option(&it.value),
    })
}

struct Walker<'db> {
    machine: Machine<'db>,
    found: Vec<(Procedure, Handler)>,
    inner: FxHashSet<ForeignId>,
    is_partial: bool,
}

impl<'db> Walker<'db> {
    fn add(&mut self, written: Argument<'db>, name: &str, depth: usize) {
        let value =
            if depth < MAX_DEPTH { self.machine.force(written.value) } else { Value::Unknown };
        let call = match value {
            Value::Foreign(id) if self.machine.foreign(id).package.starts_with("@trpc/server") => {
                self.inner.extend((depth > 0).then_some(id));
                self.machine.foreign_call(&value)
            }
            _ => None,
        };
        match (call, &value) {
            (Some((kind, call)), _) if TYPES.contains(&kind.as_str()) => {
                self.add_procedure(name, kind, &value, written.source.unwrap_or(call.call))
            }
            (Some((kind, call)), _) if kind == "lazy" => {
                let load = call
                    .arguments
                    .first()
                    .map_or(Value::Unknown, |it| self.machine.force(it.value.clone()));
                let mut loaded = self.machine.call(&load, Vec::new(), &[]);
                if let (Value::Module(_), [(_, only)]) =
                    (&loaded, &self.machine.properties(loaded.clone()).0[..])
                {
                    loaded = only.clone();
                }
                self.add(loaded.into(), name, depth + 1);
            }
            (Some((kind, call)), _) if kind == "router" || kind == "mergeRouters" => {
                call.arguments.iter().for_each(|it| self.add(it.clone(), name, depth + 1));
            }
            (_, Value::Object(_) | Value::Module(_)) => {
                let (properties, is_open) = self.machine.properties(value);
                self.is_partial |= is_open;
                for (key, value) in properties {
                    self.add(
                        value.into(),
                        format!("{name}.{key}").trim_start_matches('.'),
                        depth + 1,
                    );
                }
            }
            (_, Value::Either(options)) => {
                options.iter().for_each(|it| self.add(it.clone().into(), name, depth + 1))
            }
            (_, Value::Nothing) => {}
            _ => self.is_partial = true,
        }
    }

    fn add_procedure(
        &mut self,
        name: &str,
        r#type: String,
        procedure: &Value<'db>,
        written: Lazy<'db>,
    ) {
        let written = self.machine.written_as(written);
        let (mut input, mut wrappers) = (None, Vec::new());
        let (_, own_links) =
            flow(self.machine.db, self.machine.file_of(written)).chain(written.expr);
        let mut link = if let Value::Foreign(id) = procedure { Some(*id) } else { None };
        while let Some(id) = link {
            link = match self.machine.foreign(id).link {
                Link::Start => None,
                Link::Member(next, _) | Link::Call(next, _) => Some(next),
            };
            let Some((method, call)) = self.machine.foreign_call(&Value::Foreign(id)) else {
                continue;
            };
            let Some(source) = call.arguments.first().and_then(|it| it.source) else { continue };
            match method.as_str() {
                "input" if input.is_none() => {
                    input = Some(self.machine.spelling(source).unwrap_or("inline".to_owned()))
                }
                "use" if own_links.iter().any(|it| std::ptr::eq(&it.expr, call.call.expr)) => {
                    wrappers.push(self.machine.use_of(source).unwrap_or_else(Use::inline));
                }
                _ => {}
            }
        }
        let base = self.machine.start_of_chain(written);
        let is_whole = base.is_some();
        wrappers.extend(base);
        wrappers.reverse();
        let place = self.machine.place(written);
        let file = project::relative(self.machine.db, place.file).clone();
        let names =
            wrappers.iter().filter(|it| !it.is_inline()).map(|it| it.name.clone()).collect();
        let handler = Handler {
            name: name.to_owned(),
            // tRPC sends a mutation by POST, and the others by GET.
            method: Some(if r#type == "mutation" { Method::Post } else { Method::Get }),
            place,
            usage: Usage { wrappers, is_whole, ..Usage::default() },
        };
        let procedure = Procedure { name: name.to_owned(), r#type, file, wrappers: names, input };
        self.found.push((procedure, handler));
    }
}
