//! TanStack Start: file routes with their server handlers, and server functions.

mod config;
mod functions;
mod id;
mod middleware;
mod options;
mod routes;

use std::sync::Arc;

use agentsmap_code::env::catalog::Catalog;
use agentsmap_code::sources_below;
use agentsmap_db::{File, Notes, project};
use agentsmap_packages as packages;
use agentsmap_protocol::{Action, App, Middleware, Route, Section};

use self::config::PACKAGES;
use crate::parts::{Frames, Parts, Traced};
use crate::prose::prose;
use crate::{Db, Framework, Layout, Model, Prose, Reach, Served, Source, reach, servers};

pub(super) struct TanStackStart;

impl Framework for TanStackStart {
    fn title(&self) -> &'static str {
        "TanStack Start"
    }

    fn packages(&self) -> &'static [&'static str] {
        &[
            "@tanstack/react-start",
            "@tanstack/react-router",
            "@tanstack/solid-router",
            "@tanstack/solid-start",
        ]
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            traced: Some(self),
            frames: Some(self),
            scan: Some(|db, file| {
                functions::in_file(db, file);
            }),
            ..Parts::default()
        }
    }

    fn detect(&self, db: &dyn Db, root: File) -> bool {
        PACKAGES.iter().any(|it| packages::depends_on(db, root, it))
            && !routes::scan(db, root).is_empty()
    }

    fn reach(&self, db: &dyn Db, root: File) -> Reach {
        let config = config::config(db, root);
        let routes = routes::scan(db, root).iter().map(|it| Source::item(it.1));
        Reach {
            sources: Source::all(own_sources(db, root), routes),
            routers: vec![config.routes],
            code: vec![config.src],
            ..Reach::default()
        }
    }

    fn model<'db>(&self, db: &'db dyn Db, root: File) -> &'db Model {
        model(db, root)
    }

    fn handlers<'db>(&self, db: &'db dyn Db, root: File, section: Section) -> Vec<Served<'db>> {
        let mut served = Vec::new();
        if section == Section::Routes {
            for (url, file, handler) in routes::handlers(db, root) {
                served.push(Served { name: url.clone(), file: *file, handler });
            }
        } else if section == Section::Actions {
            for &file in all_sources(db, root) {
                let handlers = functions::in_file(db, file).iter().map(|it| &it.handler);
                served.extend(handlers.map(|handler| Served {
                    name: handler.name.clone(),
                    file,
                    handler,
                }));
            }
        }
        served
    }

    fn env<'db>(&self, db: &'db dyn Db, root: File) -> &'db Catalog {
        catalog(db, root)
    }

    fn layout(&self, _: &dyn Db, _: File, facts: &App, _: Option<File>) -> Layout {
        let sections = vec![
            (Section::Routes, Prose::default()),
            (Section::Actions, Prose::default()),
            (Section::Middleware, prose!["Rows run in order."]),
            (Section::Env, Prose::default()),
        ];
        let mut layout = Layout::of_sections(sections, &[Middleware::RUNS_ON]);
        let remarks = servers::remarks(&facts.routes, false).into_iter();
        layout.remarks.extend(remarks.map(|it| (Section::Routes, it)));
        layout
    }
}

impl Traced for TanStackStart {
    fn is_server(&self) -> bool {
        false
    }

    fn may_serve_more(&self, db: &dyn Db, root: File) -> bool {
        !routes::routes(db, root).notes.doubts.is_empty()
    }
}

impl Frames for TanStackStart {
    fn companions(&self, db: &dyn Db, root: File, route: &Route) -> Vec<File> {
        let (nodes, file) =
            (routes::nodes(db, root), File::behind(db, &route.file.under(project::root(db))));
        let own = nodes.iter().filter(|it| it.file == file);
        own.flat_map(|it| routes::parents(nodes, it)).map(|it| it.file).collect()
    }
}

#[salsa::tracked]
fn model(db: &dyn Db, root: File) -> Model {
    let mut notes = Notes::default();
    let facts = App {
        routes: notes.adopt(routes::routes(db, root)),
        actions: actions(db, root, &mut notes),
        middleware: global_middleware(db, root, &mut notes),
        ..App::empty(project::relative(db, root).clone(), "tanstack-start")
    };
    Model { facts: Arc::new(facts), notes, exact: true }
}

fn actions(db: &dyn Db, root: File, notes: &mut Notes) -> Vec<Action> {
    let mut actions = Vec::new();
    for &file in all_sources(db, root) {
        for functions::ServerFunction { handler, summary } in functions::in_file(db, file) {
            notes.define(Section::Actions, &handler.name, handler.place.clone());
            let file = project::relative(db, file).clone();
            actions.push(Action::new(handler.name.clone(), file, summary.clone()));
        }
    }
    actions.sort_by_cached_key(|it| (it.name.clone(), project::rank(db, &it.file)));
    actions
}

/// What `createStart` adds. It runs for the whole app, and so is no handler's wrapper.
fn global_middleware(db: &dyn Db, root: File, notes: &mut Notes) -> Vec<Middleware> {
    let mut found = Vec::new();
    let lists = [
        ("requestMiddleware", None),
        ("functionMiddleware", Some("Runs for server functions alone.")),
    ];
    for (key, summary) in lists {
        let stack = middleware::global(db, root, key);
        if let Some(file) = middleware::start_file(db, root).filter(|_| stack.is_partial) {
            notes.doubt(Section::Middleware, file, format!("`{key}` could not be read"));
        }
        for (used, place) in &stack.items {
            let name = (!used.is_inline()).then(|| used.name.clone());
            name.iter().for_each(|name| notes.define(Section::Middleware, name, place.clone()));
            let home = project::relative(db, used.definition.file().unwrap_or(place.file)).clone();
            found.push(Middleware {
                summary: summary.map(str::to_owned),
                ..Middleware::new(name, home)
            });
        }
    }
    found
}

#[salsa::tracked]
fn own_sources(db: &dyn Db, root: File) -> Vec<File> {
    let mut files = sources_below(db, config::config(db, root).src, &[]);
    // The generated tree only imports the routes, and a project may not commit it.
    files.retain(|it| !it.name(db).starts_with("routeTree.gen."));
    let outside = routes::scan(db, root).iter().map(|it| it.1).filter(|it| !files.contains(it));
    files.extend(outside.collect::<Vec<_>>());
    files
}

fn all_sources(db: &dyn Db, root: File) -> &[File] {
    reach::with_imports(db, root, own_sources(db, root).clone())
}

#[salsa::tracked]
fn catalog(db: &dyn Db, root: File) -> Catalog {
    let mut catalog = Catalog::default();
    catalog.public_prefixes = vec!["VITE_".to_owned()];
    catalog.built_in = &["BASE_URL"];
    catalog.scan(db, all_sources(db, root));
    catalog
}
