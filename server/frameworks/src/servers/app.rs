//! A described server as a framework: an app is a package whose program serves a router.

use agentsmap_code::env::catalog::Catalog;
use agentsmap_db::{File, project};
use agentsmap_packages as packages;
use agentsmap_protocol::{App, Section};

use super::description::Description;
use super::program::{entries, is_program};
use super::table::Table;
use super::tracer::trace;
use super::unread::unread_framework;
use crate::parts::{Matcher, Parts, Traced};
use crate::prose::prose;
use crate::routing::RouteMatch;
use crate::{Db, Framework, Layout, Model, Reach, Served, Source, reach};

pub(crate) struct Server(pub &'static Description);

impl Framework for Server {
    fn title(&self) -> &'static str {
        self.0.title
    }

    fn packages(&self) -> &'static [&'static str] {
        self.0.packages
    }

    fn parts(&self) -> Parts<'_> {
        Parts { traced: Some(self), matcher: Some(self), ..Parts::default() }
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
        is_own
            && depends
            && is_program(db, root)
            && !entries(db, root).is_empty()
            && is_serving(db, root, self.0)
    }

    fn reach(&self, db: &dyn Db, root: File) -> Reach {
        let items = entries(db, root).iter().map(|&file| Source::item(file));
        Reach { sources: Source::all(&own_sources(db, root, self.0), items), ..Reach::default() }
    }

    fn model<'db>(&self, db: &'db dyn Db, root: File) -> &'db Model {
        model(db, root, self.0)
    }

    fn handlers<'db>(&self, db: &'db dyn Db, root: File, section: Section) -> Vec<Served<'db>> {
        if section == Section::Routes { table(db, root, self.0).served() } else { Vec::new() }
    }

    fn env<'db>(&self, db: &'db dyn Db, root: File) -> &'db Catalog {
        catalog(db, root, self.0)
    }

    fn layout(&self, db: &dyn Db, root: File, facts: &App, _: Option<File>) -> Layout {
        let table = table(db, root, self.0);
        let mut layout = table.layout(db, root, facts, self.0.title);
        let unread = unread_framework(db, root);
        layout.remarks.extend(
            unread.map(|it| (Section::Routes, prose!["The routes of ", it, " are not listed."])),
        );
        layout
    }
}

impl Traced for Server {
    fn is_server(&self) -> bool {
        true
    }

    fn may_serve_more(&self, db: &dyn Db, root: File) -> bool {
        let table = table(db, root, self.0);
        table.is_partial || unread_framework(db, root).is_some()
    }
}

impl Matcher for Server {
    fn find_route<'db>(&self, db: &'db dyn Db, root: File, path: &str) -> Vec<RouteMatch<'db>> {
        table(db, root, self.0).find(db, &self.model(db, root).facts.routes, path, self.0.order)
    }
}

fn table<'db>(db: &'db dyn Db, root: File, description: &'static Description) -> &'db Table {
    trace(db, root, description, entries(db, root).clone())
}

#[salsa::tracked(returns(copy))]
fn is_serving(db: &dyn Db, root: File, description: &'static Description) -> bool {
    !table(db, root, description).declared.is_empty()
}

fn own_sources(db: &dyn Db, root: File, description: &'static Description) -> Vec<File> {
    [&entries(db, root)[..], loaded(db, root, description)].concat()
}

/// This query keeps an edit to a route from reaching those that list the app's files.
#[salsa::tracked]
fn loaded(db: &dyn Db, root: File, description: &'static Description) -> Vec<File> {
    table(db, root, description).loaded.clone()
}

#[salsa::tracked]
fn catalog(db: &dyn Db, root: File, description: &'static Description) -> Catalog {
    let mut catalog = Catalog::default();
    catalog.scan(db, reach::with_imports(db, root, own_sources(db, root, description)));
    catalog
}

#[salsa::tracked]
fn model(db: &dyn Db, root: File, description: &'static Description) -> Model {
    table(db, root, description).model(db, root, description.key, description.order)
}
