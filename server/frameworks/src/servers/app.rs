//! A described server as a framework: an app is a package whose program serves a router.

use std::sync::Arc;

use agentsmap_code::env::catalog::Catalog;
use agentsmap_code::with_imports;
use agentsmap_db::{File, Notes, project};
use agentsmap_packages as packages;
use agentsmap_protocol::{App, Section};
use agentsmap_text::cell;

use super::description::Description;
use super::findings;
use super::program::{entries, is_program};
use super::table::{Table, remarks};
use super::tracer::trace;
use super::unread::unread_framework;
use crate::routing::RouteMatch;
use crate::{Db, Framework, Layout, Model, Reach, Served, Source};

pub(crate) struct Server(pub &'static Description);

impl Framework for Server {
    fn title(&self) -> &'static str {
        self.0.title
    }

    fn packages(&self) -> &'static [&'static str] {
        self.0.packages
    }

    fn is_traced(&self) -> bool {
        true
    }

    fn is_server(&self) -> bool {
        true
    }

    fn detect(&self, db: &dyn Db, root: File) -> bool {
        // An Nx project, and a package that lists no dependencies, has those of the root.
        let lists_some = |it: &File| {
            packages::package_json(db, *it)
                .as_ref()
                .is_some_and(|it| it["dependencies"].as_object().is_some_and(|all| !all.is_empty()))
        };
        let package = project::upwards(db, root.path(db)).find(lists_some);
        let is_own = ["package.json", "project.json"].iter().any(|it| project::holds(db, root, it));
        let has_it = |it: File| {
            self.0.makers.iter().any(|maker| packages::depends_on(db, it, maker.package))
        };
        let depends = has_it(root) || package.is_some_and(has_it);
        is_own && depends && is_program(db, root) && !entries(db, root).is_empty()
    }

    fn is_confirmed(&self, db: &dyn Db, root: File) -> bool {
        is_serving(db, root, self.0)
    }

    fn model<'db>(&self, db: &'db dyn Db, root: File) -> &'db Model {
        model(db, root, self.0)
    }

    fn handlers<'db>(&self, db: &'db dyn Db, root: File, section: Section) -> Vec<Served<'db>> {
        if section == Section::Routes { table(db, root, self.0).served() } else { Vec::new() }
    }

    fn find_route<'db>(&self, db: &'db dyn Db, root: File, path: &str) -> Vec<RouteMatch<'db>> {
        table(db, root, self.0).find(db, &self.model(db, root).facts.routes, path, self.0)
    }

    fn may_serve_more(&self, db: &dyn Db, root: File) -> bool {
        let table = table(db, root, self.0);
        table.is_partial || table.has_opaque_part || unread_framework(db, root).is_some()
    }

    fn env<'db>(&self, db: &'db dyn Db, root: File) -> &'db Catalog {
        catalog(db, root, self.0)
    }

    fn layout(&self, db: &dyn Db, root: File, facts: &App, _: Option<File>) -> Layout {
        let table = table(db, root, self.0);
        let servers: Vec<String> = table
            .servers
            .iter()
            .map(|it| cell::code(&project::in_app(db, root, it.path(db))))
            .collect();
        let opening = match &servers[..] {
            [only] => {
                format!("They are declared in code, and reach the {} app in {only}.", self.0.title)
            }
            _ => format!(
                "They are declared in code, and belong to separate {} apps: {}.",
                self.0.title,
                servers.join(", ")
            ),
        };
        let sections = [
            (Section::Routes, opening),
            (Section::Middleware, "In the order in which it is added.".to_owned()),
            (Section::Env, String::new()),
        ];
        let mut layout = Layout::of_sections(sections.into(), &[]);
        layout.remarks.extend(
            remarks(&facts.routes, table.is_partial).into_iter().map(|it| (Section::Routes, it)),
        );
        let unread = unread_framework(db, root);
        layout.remarks.extend(
            unread.map(|it| (Section::Routes, format!("The routes of {it} are not listed."))),
        );
        layout
    }

    fn implies(&self, _: &dyn Db, _: File, _: Section, _: &str, _: &str) -> bool {
        false
    }

    fn sources(&self, db: &dyn Db, root: File) -> Vec<Source> {
        entries(db, root).iter().map(|&file| Source { file, is_item: true }).collect()
    }

    fn reach(&self, db: &dyn Db, root: File) -> Reach {
        Reach {
            files: files(db, root, self.0).clone(),
            routers: Vec::new(),
            code: Vec::new(),
            skipped: Vec::new(),
        }
    }
}

fn table<'db>(db: &'db dyn Db, root: File, description: &'static Description) -> &'db Table {
    trace(db, root, description, entries(db, root).clone())
}

#[salsa::tracked(returns(copy))]
fn is_serving(db: &dyn Db, root: File, description: &'static Description) -> bool {
    !table(db, root, description).declared.is_empty()
}

#[salsa::tracked]
fn files(db: &dyn Db, root: File, description: &'static Description) -> Vec<File> {
    with_imports(db, [&entries(db, root)[..], &table(db, root, description).loaded].concat())
}

#[salsa::tracked]
fn catalog(db: &dyn Db, root: File, description: &'static Description) -> Catalog {
    let mut catalog = Catalog::default();
    catalog.scan(db, files(db, root, description));
    catalog
}

#[salsa::tracked]
fn model(db: &dyn Db, root: File, description: &'static Description) -> Model {
    let (table, mut notes) = (table(db, root, description), Notes::default());
    findings::report(db, table, description, &mut notes);
    for (middleware, place) in &table.middleware {
        middleware
            .name
            .iter()
            .for_each(|name| notes.define(Section::Middleware, name, place.clone()));
    }
    let facts = App {
        routes: table.routes(db, &mut notes),
        middleware: table.middleware.iter().map(|(middleware, _)| middleware.clone()).collect(),
        ..App::empty(project::relative(db, root).clone(), description.key)
    };
    Model { facts: Arc::new(facts), notes, exact: true }
}
