//! A dialect as a framework: an app is a Python project whose program serves a router.

use agentsmap_code::env::catalog::Catalog;
use agentsmap_db::File;
use agentsmap_protocol::{App, Section};

use super::dialect::Dialect;
use super::tracer::trace;
use crate::parts::{Matcher, Parts, Traced};
use crate::python::{self, env, project};
use crate::routing::{Pattern, RouteMatch};
use crate::{Db, Framework, Layout, Model, Reach, Served};

pub(crate) struct PythonServer(pub &'static Dialect);

impl Framework for PythonServer {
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
        // An extension, such as `flask-restful`, brings the framework with it.
        project::is_project(db, root)
            && project::dependencies(db, root)
                .iter()
                .any(|it| it.split('-').next() == Some(self.0.key))
            && is_serving(db, root, self.0)
    }

    fn reach(&self, db: &dyn Db, root: File) -> Reach {
        python::reach(db, root)
    }

    fn model<'db>(&self, db: &'db dyn Db, root: File) -> &'db Model {
        model(db, root, self.0)
    }

    fn handlers<'db>(&self, db: &'db dyn Db, root: File, section: Section) -> Vec<Served<'db>> {
        if section == Section::Routes { trace(db, root, self.0).table.served() } else { Vec::new() }
    }

    fn env<'db>(&self, db: &'db dyn Db, root: File) -> &'db Catalog {
        env::catalog(db, root)
    }

    fn layout(&self, db: &dyn Db, root: File, facts: &App, _: Option<File>) -> Layout {
        trace(db, root, self.0).table.layout(db, root, facts, self.0.title)
    }
}

impl Traced for PythonServer {
    fn is_server(&self) -> bool {
        true
    }

    fn may_serve_more(&self, db: &dyn Db, root: File) -> bool {
        trace(db, root, self.0).table.is_partial
    }

    fn serves_unlisted(&self, db: &dyn Db, root: File, path: &str) -> bool {
        let bare = path.trim_end_matches('/');
        // A request that differs from a route by its last slash may be redirected.
        let is_redirected =
            [bare, &format!("{bare}/")].iter().any(|it| !self.find_route(db, root, it).is_empty());
        let mut unlisted = trace(db, root, self.0).unlisted.iter();
        is_redirected || unlisted.any(|url| Pattern::parse(url, "").capture(bare).is_some())
    }
}

impl Matcher for PythonServer {
    fn find_route<'db>(&self, db: &'db dyn Db, root: File, path: &str) -> Vec<RouteMatch<'db>> {
        trace(db, root, self.0).table.find(
            db,
            &self.model(db, root).facts.routes,
            path,
            self.0.order,
        )
    }
}

#[salsa::tracked(returns(copy))]
fn is_serving(db: &dyn Db, root: File, dialect: &'static Dialect) -> bool {
    let table = &trace(db, root, dialect).table;
    !table.declared.is_empty() || table.is_partial && !table.servers.is_empty()
}

#[salsa::tracked]
fn model(db: &dyn Db, root: File, dialect: &'static Dialect) -> Model {
    trace(db, root, dialect).table.model(db, root, dialect.key, dialect.order)
}
