//! React Router 7 in framework mode. A route's `loader` answers GET, and its `action` POST.

mod config;
mod file_routes;
mod routes;

use std::sync::Arc;

use agentsmap_code::env::catalog::Catalog;
use agentsmap_code::usage::{self, Handler};
use agentsmap_code::{self as code};
use agentsmap_db::{File, Notes, project};
use agentsmap_packages as packages;
use agentsmap_protocol::{App, Method, Route, Section};

use crate::parts::{Frames, Parts, Traced};
use crate::prose::prose;
use crate::{Db, Framework, Layout, Model, Prose, Reach, Served, Source, reach};

pub(super) struct ReactRouter;

impl Framework for ReactRouter {
    fn title(&self) -> &'static str {
        "React Router"
    }

    fn packages(&self) -> &'static [&'static str] {
        &["react-router", "react"]
    }

    fn parts(&self) -> Parts<'_> {
        Parts { traced: Some(self), frames: Some(self), ..Parts::default() }
    }

    fn detect(&self, db: &dyn Db, root: File) -> bool {
        packages::depends_on(db, root, "@react-router/dev")
            && config::config(db, root).routes.is_some()
    }

    fn reach(&self, db: &dyn Db, root: File) -> Reach {
        let entries = config::listed(db, root).entries.iter();
        let routes = entries.map(|it| Source::endpoint(it.file, |db, file| handlers(db, file)));
        Reach {
            sources: Source::all(&own_sources(db, root), routes),
            code: vec![config::config(db, root).folder],
            ..Reach::default()
        }
    }

    fn model<'db>(&self, db: &'db dyn Db, root: File) -> &'db Model {
        model(db, root)
    }

    fn handlers<'db>(&self, db: &'db dyn Db, root: File, section: Section) -> Vec<Served<'db>> {
        let routes = model(db, root).facts.routes.iter().filter(|_| section == Section::Routes);
        let of_route = |route: &'db Route| {
            let file = File::behind(db, &route.file.under(project::root(db)));
            handlers(db, file).iter().map(move |handler| Served {
                name: route.url.clone(),
                file,
                handler,
            })
        };
        routes.flat_map(of_route).collect()
    }

    fn env<'db>(&self, db: &'db dyn Db, root: File) -> &'db Catalog {
        catalog(db, root)
    }

    fn layout(&self, db: &dyn Db, root: File, facts: &App, _: Option<File>) -> Layout {
        let list = config::config(db, root).routes.map(|it| Prose::path(db, root, it));
        let opening = prose!["They are set up in ", list, "."];
        let mut layout = Layout::of_sections(
            vec![(Section::Routes, opening), (Section::Env, Prose::default())],
            &[],
        );
        let remarks = crate::servers::remarks(&facts.routes, false);
        layout.remarks.extend(remarks.into_iter().map(|it| (Section::Routes, it)));
        layout
    }
}

impl Traced for ReactRouter {
    fn is_server(&self) -> bool {
        false
    }

    fn may_serve_more(&self, db: &dyn Db, root: File) -> bool {
        !config::listed(db, root).doubts.is_empty()
    }
}

impl Frames for ReactRouter {
    fn companions(&self, db: &dyn Db, root: File, route: &Route) -> Vec<File> {
        let file = File::behind(db, &route.file.under(project::root(db)));
        let entry = config::listed(db, root).entries.iter().find(|it| it.file == file);
        entry.map(|it| it.parents.clone()).unwrap_or_default()
    }
}

#[salsa::tracked]
fn model(db: &dyn Db, root: File) -> Model {
    let mut notes = Notes::default();
    let routes = routes::routes(db, root, &mut notes);
    let list = config::config(db, root).routes.unwrap_or(root);
    for reason in &config::listed(db, root).doubts {
        notes.doubt(Section::Routes, list, reason.clone());
    }
    let facts = App { routes, ..App::empty(project::relative(db, root).clone(), "react-router") };
    Model { facts: Arc::new(facts), notes, exact: true }
}

#[salsa::tracked]
fn handlers(db: &dyn Db, file: File) -> Vec<Handler> {
    usage::by_name(db, file, &[("loader", Method::Get), ("action", Method::Post)])
}

fn own_sources(db: &dyn Db, root: File) -> Vec<File> {
    let own = code::sources_below(db, config::config(db, root).folder, &[]);
    [&own[..], crate::servers::entries(db, root)].concat()
}

#[salsa::tracked]
fn catalog(db: &dyn Db, root: File) -> Catalog {
    let mut catalog = Catalog::default();
    catalog.public_prefixes = vec!["VITE_".to_owned()];
    catalog.built_in = &["BASE_URL", "DEV", "MODE", "PROD", "SSR"];
    catalog.scan(db, reach::with_imports(db, root, own_sources(db, root)));
    catalog
}
