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
use agentsmap_code::usage::{self, Handler};
use agentsmap_db::{File, Notes, project};
use agentsmap_packages as packages;
use agentsmap_protocol::{App, Route, Section};

use self::files::{own_sources, without_code};
use crate::parts::{FileRouter, Matcher, Parts};
use crate::routing::RouteMatch;
use crate::{Db, Framework, Layout, Model, Prose, Reach, Served, Source, doubts};

pub(super) struct Astro;

impl Framework for Astro {
    fn title(&self) -> &'static str {
        "Astro"
    }

    fn packages(&self) -> &'static [&'static str] {
        &["astro"]
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            file_router: Some(self),
            matcher: Some(self),
            scan: Some(|db, file| {
                env::secrets_in(db, file);
            }),
            pass_throughs: &[("astro", "defineConfig"), ("astro", "defineMiddleware")],
            ..Parts::default()
        }
    }

    fn detect(&self, db: &dyn Db, root: File) -> bool {
        // The config is optional, and a library depends on Astro too.
        (config::file(db, root).is_some() && !packages::has_dropped(db, root, &["astro"]))
            || (packages::depends_on(db, root, "astro")
                && project::holds(db, root.child(db, "src"), "pages"))
    }

    fn reach(&self, db: &dyn Db, root: File) -> Reach {
        let src = config::config(db, root).src;
        let pages = routes::scan(db, root).iter().map(|page| page.real);
        let scripts = pages.filter(|file| matches!(config::extension(file.name(db)), "js" | "ts"));
        Reach {
            sources: Source::all(
                own_sources(db, root),
                scripts.map(|it| Source::endpoint(it, by_method)),
            ),
            documents: islands::mdx_files(db, root).clone(),
            routers: vec![File::behind(db, &src.path(db).join("pages"))],
            code: vec![src],
            skipped: without_code(db, root).into(),
        }
    }

    fn model<'db>(&self, db: &'db dyn Db, root: File) -> &'db Model {
        model(db, root)
    }

    fn handlers<'db>(&self, db: &'db dyn Db, root: File, section: Section) -> Vec<Served<'db>> {
        Served::of_routes(db, model(db, root), section, |file| by_method(db, file))
    }

    fn env<'db>(&self, db: &'db dyn Db, root: File) -> &'db Catalog {
        env::catalog(db, root)
    }

    fn layout(&self, db: &dyn Db, root: File, facts: &App, _: Option<File>) -> Layout {
        layout::layout(db, root, facts)
    }
}

impl FileRouter for Astro {
    fn implies(&self, db: &dyn Db, root: File, section: Section, name: &str, file: &str) -> bool {
        layout::implied_file(db, root, section, name).is_some_and(|implied| implied == file)
    }

    fn reroutes(&self, db: &dyn Db, root: File) -> Vec<Prose> {
        middleware::reroutes(db, root).clone()
    }
}

impl Matcher for Astro {
    fn find_route<'db>(&self, db: &'db dyn Db, root: File, path: &str) -> Vec<RouteMatch<'db>> {
        router::find(&model(db, root).facts.routes, config::config(db, root), path)
    }
}

fn by_method(db: &dyn Db, file: File) -> &Vec<Handler> {
    usage::by_method(db, file, Some("ALL"))
}

#[salsa::tracked]
fn model(db: &dyn Db, root: File) -> Model {
    let config = config::config(db, root);
    let mut notes = Notes { findings: config.findings.clone(), ..Notes::default() };
    let options =
        [("`base`", config.base == Route::UNKNOWN_PART), ("`srcDir`", config.may_miss_routes)];
    doubts::of_options(&mut notes, config::file(db, root), &options);
    let facts = App {
        routes: notes.adopt(routes::routes(db, root)),
        islands: notes.adopt(islands::islands(db, root)),
        middleware: notes.adopt(middleware::middleware(db, root)),
        ..App::empty(project::relative(db, root).clone(), "astro")
    };
    Model { facts: Arc::new(facts), notes, exact: true }
}
