//! Django, with Django REST framework.
//!
//! `settings` names the root URLconf, `urlconf` and `routers` turn that into patterns, and `views`
//! says what answers each one, from its `decorators`, `classes` and `permissions`.

mod bases;
mod classes;
mod decorators;
mod kinds;
mod overrides;
mod permissions;
mod reader;
mod routers;
mod settings;
mod shipped;
mod spelling;
mod urlconf;
mod views;
mod viewsets;

use std::sync::Arc;

use agentsmap_code::env::catalog::Catalog;
use agentsmap_db::{File, Notes, project};
use agentsmap_protocol::{App, Section};

use self::reader::Site;
use crate::parts::{Matcher, Parts, Traced};
use crate::prose::{code, prose};
use crate::routing::{RouteMatch, most_specific};
use crate::servers::remarks;
use crate::{Db, Framework, Layout, Model, Prose, Reach, Served, python};

pub(super) struct Django;

impl Framework for Django {
    fn title(&self) -> &'static str {
        "Django"
    }

    fn packages(&self) -> &'static [&'static str] {
        &[decorators::PLUMBING]
    }

    fn parts(&self) -> Parts<'_> {
        Parts { traced: Some(self), matcher: Some(self), ..Parts::default() }
    }

    fn detect(&self, db: &dyn Db, root: File) -> bool {
        settings::source(db, root).is_some()
    }

    fn reach(&self, db: &dyn Db, root: File) -> Reach {
        python::reach(db, root)
    }

    fn model<'db>(&self, db: &'db dyn Db, root: File) -> &'db Model {
        model(db, root)
    }

    fn handlers<'db>(&self, db: &'db dyn Db, root: File, section: Section) -> Vec<Served<'db>> {
        if section == Section::Routes { site(db, root).table.served() } else { Vec::new() }
    }

    fn env<'db>(&self, db: &'db dyn Db, root: File) -> &'db Catalog {
        python::env::catalog(db, root)
    }

    fn layout(&self, db: &dyn Db, root: File, facts: &App, _: Option<File>) -> Layout {
        let site = site(db, root);
        let start = site.table.servers.first().map(|it| Prose::path(db, root, *it));
        let start = start.map(|it| prose!["URL patterns start in ", it, "."]);
        let settings = settings::source(db, root).map(|it| Prose::path(db, root, it.file));
        let settings = settings.map(|it| prose!["Settings and middleware are in ", it, "."]);
        let sections = [
            (Section::Routes, start.unwrap_or_default()),
            (Section::Middleware, prose!["In the order of ", code!("MIDDLEWARE"), "."]),
            (Section::Env, Prose::default()),
        ];
        let mut layout = Layout::of_sections(sections.into(), &[]);
        let suffixes = site.has_suffixes.then(|| {
            prose!["A router's URLs also take a format suffix, such as ", code!(".json"), "."]
        });
        let lines = remarks(&facts.routes, site.table.is_partial).into_iter().chain(suffixes);
        layout.remarks.extend(lines.map(|it| (Section::Routes, it)));
        layout.pointers.extend(settings.map(|it| (Section::Middleware, it)));
        layout
    }
}

impl Traced for Django {
    fn is_server(&self) -> bool {
        true
    }

    fn may_serve_more(&self, db: &dyn Db, root: File) -> bool {
        let site = site(db, root);
        site.table.is_partial || site.is_loose
    }

    fn serves_unlisted(&self, db: &dyn Db, root: File, path: &str) -> bool {
        site(db, root).has_suffixes && path.rsplit('/').any(|it| it.contains('.'))
    }
}

impl Matcher for Django {
    /// The first pattern takes a request, whatever its method. Ours lack their converters, so the
    /// most specific one is the likeliest to be it.
    fn find_route<'db>(&self, db: &'db dyn Db, root: File, path: &str) -> Vec<RouteMatch<'db>> {
        most_specific(&model(db, root).facts.routes, path)
    }
}

#[salsa::tracked]
fn site(db: &dyn Db, root: File) -> Site {
    settings::source(db, root).map(|it| urlconf::read(db, root, it)).unwrap_or_default()
}

#[salsa::tracked]
fn model(db: &dyn Db, root: File) -> Model {
    let (table, mut notes) = (&site(db, root).table, Notes::default());
    for (middleware, place) in &table.middleware {
        middleware.name.iter().for_each(|it| notes.define(Section::Middleware, it, place.clone()));
    }
    let facts = App {
        routes: table.routes(db, &mut notes),
        middleware: table.middleware.iter().map(|it| it.0.clone()).collect(),
        ..App::empty(project::relative(db, root).clone(), "django")
    };
    Model { facts: Arc::new(facts), notes, exact: true }
}
