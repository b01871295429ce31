//! Nuxt 3 and 4: pages, and what Nitro serves beside them.

mod config;
mod doubts;
mod env;
mod files;
mod imports;
mod layers;
mod pages;
mod routes;
mod server;

use std::path::PathBuf;
use std::sync::Arc;

use agentsmap_code::AutoImport;
use agentsmap_code::env::catalog::Catalog;
use agentsmap_code::usage;
use agentsmap_db::{File, Notes, project};
use agentsmap_packages as packages;
use agentsmap_protocol::{App, Middleware, Route, Section};

use self::layers::Layer;
use crate::parts::{Aliases, Frames, Parts};
use crate::prose::{code, prose};
use crate::{Db, Framework, Layout, Model, Prose, Reach, Served, Source, base_path};

pub(super) struct Nuxt;

impl Framework for Nuxt {
    fn title(&self) -> &'static str {
        "Nuxt"
    }

    fn packages(&self) -> &'static [&'static str] {
        &["nuxt", "h3", "nitropack"]
    }

    fn parts(&self) -> Parts<'_> {
        Parts { frames: Some(self), aliases: Some(self), ..Parts::default() }
    }

    fn detect(&self, db: &dyn Db, root: File) -> bool {
        // The config is optional, and a module depends on Nuxt too.
        let has_source =
            |folder: File| ["app.vue", "pages"].iter().any(|it| project::holds(db, folder, it));
        let has_config = config::file(db, root).is_some();
        has_config && !packages::has_dropped(db, root, &["nuxt"])
            || packages::depends_on(db, root, "nuxt")
                && (has_source(root) || has_source(root.child(db, "app")))
    }

    fn reach(&self, db: &dyn Db, root: File) -> Reach {
        let endpoints = server::endpoints(db, root).iter();
        let endpoints = endpoints.map(|it| {
            Source::endpoint(it.file.real, |db, file| usage::of_default_export(db, file))
        });
        let layers = layers::layers(db, root).iter();
        let routers =
            |it: &Layer| [it.pages, it.server.child(db, "api"), it.server.child(db, "routes")];
        Reach {
            sources: Source::all(files::own_sources(db, root), endpoints),
            routers: layers.clone().flat_map(routers).collect(),
            code: layers.flat_map(|it| files::code_folders(db, it)).collect(),
            ..Reach::default()
        }
    }

    fn model<'db>(&self, db: &'db dyn Db, root: File) -> &'db Model {
        model(db, root)
    }

    fn handlers<'db>(&self, db: &'db dyn Db, root: File, section: Section) -> Vec<Served<'db>> {
        let mut served = Vec::new();
        if section == Section::Routes && !doubts::is_too_old(db, root) {
            for endpoint in server::endpoints(db, root) {
                let (file, name) = (endpoint.file.real, routes::url(db, root, &endpoint.url));
                let handlers = server::handlers(db, file, endpoint.method()).iter();
                served.extend(handlers.map(|handler| Served { name: name.clone(), file, handler }));
            }
        }
        served
    }

    fn env<'db>(&self, db: &'db dyn Db, root: File) -> &'db Catalog {
        env::catalog(db, root)
    }

    fn layout(&self, db: &dyn Db, root: File, facts: &App, _: Option<File>) -> Layout {
        let sections = vec![
            (Section::Routes, Prose::default()),
            (Section::Middleware, prose!["Rows run in order."]),
            (Section::Env, Prose::default()),
        ];
        let mut layout = Layout::of_sections(sections, &[Middleware::RUNS_ON]);
        let config = config::file(db, root).map(|it| Prose::path(db, root, it));
        if let Some(config) = config.filter(|_| routes::base(db, root) == Route::UNKNOWN_PART) {
            layout.remarks.push((Section::Routes, base_path::remark("app.baseURL", &config)));
        }
        // The usual pointer names at most two files, and this middleware has a folder.
        let folder = layers::layers(db, root)[0].server.child(db, "middleware").path(db);
        let is_inside = |it: &Middleware| it.file.under(project::root(db)).starts_with(folder);
        if facts.middleware.len() > 2 && facts.middleware.iter().all(is_inside) {
            let folder = code!("{}", project::prefix_in_app(db, root, folder));
            layout.pointers.push((Section::Middleware, prose!["Middleware is in ", folder, "."]));
        }
        layout
    }
}

impl Frames for Nuxt {
    fn companions(&self, db: &dyn Db, root: File, route: &Route) -> Vec<File> {
        let all = pages::pages(db, root);
        let Some(page) = all.iter().find(|it| it.file.path == route.file) else {
            return Vec::new();
        };
        all.iter().filter(|it| page.is_below(it)).map(|it| it.file.real).collect()
    }
}

impl Aliases for Nuxt {
    fn alias(&self, db: &dyn Db, root: File, specifier: &str) -> Option<PathBuf> {
        crate::parts::aliased(imports::aliases(db, root), specifier)
    }

    fn auto_import<'db>(
        &self,
        db: &'db dyn Db,
        root: File,
        folder: File,
        name: &str,
    ) -> Option<&'db AutoImport> {
        let mut servers = layers::layers(db, root).iter().map(|it| it.server.path(db));
        let is_on_server = servers.any(|it| folder.path(db).starts_with(it));
        is_on_server.then(|| imports::of_server(db, root).get(name))?
    }
}

#[salsa::tracked]
fn model(db: &dyn Db, root: File) -> Model {
    let mut notes = Notes::default();
    let facts = App {
        routes: notes.adopt(routes::routes(db, root)),
        middleware: notes.adopt(server::middleware(db, root)),
        ..App::empty(project::relative(db, root).clone(), "nuxt")
    };
    Model { facts: Arc::new(facts), notes, exact: true }
}
