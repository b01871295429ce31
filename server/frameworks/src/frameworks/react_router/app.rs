//! An app of route modules, in each of which a `loader` answers GET and an `action` POST.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use agentsmap_code::env::catalog::Catalog;
use agentsmap_code::usage::{self, Handler};
use agentsmap_code::{self as code};
use agentsmap_db::{File, Notes, project};
use agentsmap_packages as packages;
use agentsmap_protocol::{App, Method, Route, Section};

use super::lister::{Config, Listed};
use super::routes;
use crate::parts::{Frames, Parts, Traced};
use crate::prose::prose;
use crate::{Db, Framework, Layout, Model, Prose, Reach, Served, Source, reach};

/// What differs between React Router and Remix.
pub(crate) struct Flavor {
    pub title: &'static str,
    /// Its name in the inventory.
    pub key: &'static str,
    pub packages: &'static [&'static str],
    pub detect: fn(&dyn Db, File) -> bool,
    pub config: fn(&dyn Db, File) -> &Config,
    pub listed: fn(&dyn Db, File) -> &Listed,
}

impl PartialEq for Flavor {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Flavor {}

impl Hash for Flavor {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

pub(crate) struct RouteModules(pub &'static Flavor);

impl Framework for RouteModules {
    fn title(&self) -> &'static str {
        self.0.title
    }

    fn packages(&self) -> &'static [&'static str] {
        self.0.packages
    }

    fn parts(&self) -> Parts<'_> {
        Parts { traced: Some(self), frames: Some(self), ..Parts::default() }
    }

    fn detect(&self, db: &dyn Db, root: File) -> bool {
        (self.0.detect)(db, root)
    }

    fn reach(&self, db: &dyn Db, root: File) -> Reach {
        let entries = (self.0.listed)(db, root).entries.iter();
        let routes = entries.map(|it| Source::endpoint(it.file, |db, file| handlers(db, file)));
        Reach {
            sources: Source::all(&own_sources(db, root, self.0), routes),
            code: vec![(self.0.config)(db, root).folder],
            ..Reach::default()
        }
    }

    fn model<'db>(&self, db: &'db dyn Db, root: File) -> &'db Model {
        model(db, root, self.0)
    }

    fn handlers<'db>(&self, db: &'db dyn Db, root: File, section: Section) -> Vec<Served<'db>> {
        let routes =
            model(db, root, self.0).facts.routes.iter().filter(|_| section == Section::Routes);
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
        catalog(db, root, self.0)
    }

    fn layout(&self, db: &dyn Db, root: File, facts: &App, _: Option<File>) -> Layout {
        let list = (self.0.listed)(db, root).list.map(|it| Prose::path(db, root, it));
        let opening = list.map(|it| prose!["They are set up in ", it, "."]).unwrap_or_default();
        let mut layout = Layout::of_sections(
            vec![(Section::Routes, opening), (Section::Env, Prose::default())],
            &[],
        );
        let remarks = crate::servers::remarks(&facts.routes, false);
        layout.remarks.extend(remarks.into_iter().map(|it| (Section::Routes, it)));
        layout
    }
}

impl Traced for RouteModules {
    fn is_server(&self) -> bool {
        false
    }

    fn may_serve_more(&self, db: &dyn Db, root: File) -> bool {
        !(self.0.listed)(db, root).doubts.is_empty()
    }
}

impl Frames for RouteModules {
    fn companions(&self, db: &dyn Db, root: File, route: &Route) -> Vec<File> {
        let file = File::behind(db, &route.file.under(project::root(db)));
        let entry = (self.0.listed)(db, root).entries.iter().find(|it| it.file == file);
        entry.map(|it| it.parents.clone()).unwrap_or_default()
    }
}

#[salsa::tracked]
fn model(db: &dyn Db, root: File, flavor: &'static Flavor) -> Model {
    let (listed, mut notes) = ((flavor.listed)(db, root), Notes::default());
    let routes = routes::routes(db, &listed.entries, &mut notes);
    let file = listed.list.or(listed.config).unwrap_or_else(|| packages::package_file(db, root));
    for reason in &listed.doubts {
        notes.doubt(Section::Routes, file, reason.clone());
    }
    let facts = App { routes, ..App::empty(project::relative(db, root).clone(), flavor.key) };
    Model { facts: Arc::new(facts), notes, exact: true }
}

#[salsa::tracked]
fn handlers(db: &dyn Db, file: File) -> Vec<Handler> {
    usage::by_name(db, file, &[("loader", Method::Get), ("action", Method::Post)])
}

fn own_sources(db: &dyn Db, root: File, flavor: &'static Flavor) -> Vec<File> {
    let own = code::sources_below(db, (flavor.config)(db, root).folder, &[]);
    [&own[..], crate::servers::entries(db, root)].concat()
}

#[salsa::tracked]
fn catalog(db: &dyn Db, root: File, flavor: &'static Flavor) -> Catalog {
    let mut catalog = Catalog::default();
    catalog.public_prefixes = vec!["VITE_".to_owned()];
    catalog.built_in = &["BASE_URL", "DEV", "MODE", "PROD", "SSR"];
    catalog.scan(db, reach::with_imports(db, root, own_sources(db, root, flavor)));
    catalog
}
