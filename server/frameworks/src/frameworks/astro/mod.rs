//! Astro 5 to 7.

mod config;
mod env;
mod files;
mod islands;
mod layout;
mod middleware;
mod props;
mod router;
mod routes;

use std::sync::Arc;

use agentsmap_code::env::catalog::Catalog;
use agentsmap_code::usage;
use agentsmap_db::{File, Notes, project};
use agentsmap_packages as packages;
use agentsmap_protocol::{App, Section};

use self::files::{own_sources, reachable_sources, without_code};
use crate::routing::RouteMatch;
use crate::{Db, Framework, Layout, Model, Reach, Served, Source};

pub(super) struct Astro;

impl Framework for Astro {
    fn title(&self) -> &'static str {
        "Astro"
    }

    fn pass_throughs(&self) -> &'static [(&'static str, &'static str)] {
        &[("astro", "defineConfig"), ("astro", "defineMiddleware")]
    }

    fn packages(&self) -> &'static [&'static str] {
        &["astro"]
    }

    fn detect(&self, db: &dyn Db, root: File) -> bool {
        // The config is optional, and a library depends on Astro too.
        (config::file(db, root).is_some() && !packages::has_dropped(db, root, &["astro"]))
            || (packages::depends_on(db, root, "astro")
                && project::holds(db, root.child(db, "src"), "pages"))
    }

    fn model<'db>(&self, db: &'db dyn Db, root: File) -> &'db Model {
        model(db, root)
    }

    fn handlers<'db>(&self, db: &'db dyn Db, root: File, section: Section) -> Vec<Served<'db>> {
        Served::of_routes(db, model(db, root), section, |file| {
            usage::by_method(db, file, Some("ALL"))
        })
    }

    fn reroutes(&self, db: &dyn Db, root: File) -> Vec<String> {
        middleware::reroutes(db, root).clone()
    }

    fn env<'db>(&self, db: &'db dyn Db, root: File) -> &'db Catalog {
        env::catalog(db, root)
    }

    fn layout(&self, db: &dyn Db, root: File, facts: &App, _: Option<File>) -> Layout {
        layout::layout(db, root, facts)
    }

    fn implies(&self, db: &dyn Db, root: File, section: Section, name: &str, file: &str) -> bool {
        layout::implied_file(db, root, section, name).is_some_and(|implied| implied == file)
    }

    fn reach(&self, db: &dyn Db, root: File) -> Reach {
        let src = config::config(db, root).src;
        Reach {
            files: [&reachable_sources(db, root)[..], islands::mdx_files(db, root)].concat(),
            routers: vec![File::behind(db, &src.path(db).join("pages"))],
            code: vec![src],
            skipped: without_code(db, root).into(),
        }
    }

    fn sources(&self, db: &dyn Db, root: File) -> Vec<Source> {
        own_sources(db, root).iter().map(|&file| Source { file, is_item: false }).collect()
    }

    fn prefetch(&self, db: &dyn Db, file: File) {
        env::secrets_in(db, file);
    }

    fn find_route<'db>(&self, db: &'db dyn Db, root: File, path: &str) -> Vec<RouteMatch<'db>> {
        router::find(&model(db, root).facts.routes, config::config(db, root), path)
    }
}

#[salsa::tracked]
fn model(db: &dyn Db, root: File) -> Model {
    let mut notes =
        Notes { findings: config::config(db, root).findings.clone(), ..Notes::default() };
    let facts = App {
        routes: notes.adopt(routes::routes(db, root)),
        islands: notes.adopt(islands::islands(db, root)),
        middleware: notes.adopt(middleware::middleware(db, root)),
        ..App::empty(project::relative(db, root).clone(), "astro")
    };
    Model { facts: Arc::new(facts), notes, exact: true }
}
