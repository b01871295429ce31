//! Astro 5 to 7.

mod config;
mod env;
mod islands;
mod layout;
mod middleware;
mod props;
mod router;
mod routes;

use std::sync::Arc;

use agentsmap_code as code;
use agentsmap_db::{File, Notes, Part, project};
use agentsmap_protocol::{App, Section, Tool};

use crate::routing::RouteMatch;
use crate::{Db, Framework, Layout, Model, Reach, Source};

pub(super) struct Astro;

impl Framework for Astro {
    fn title(&self) -> &'static str {
        "Astro"
    }

    fn pass_throughs(&self) -> &'static [(&'static str, &'static str)] {
        &[("astro", "defineConfig"), ("astro", "defineMiddleware")]
    }

    fn detect(&self, db: &dyn Db, root: File) -> bool {
        // The config is optional, and a library depends on Astro too.
        (config::file(db, root).is_some() && !project::has_dropped(db, root, &["astro"]))
            || (project::depends_on(db, root, "astro")
                && project::holds(db, root.child(db, "src"), "pages"))
    }

    fn model<'db>(&self, db: &'db dyn Db, root: File) -> &'db Model {
        model(db, root)
    }

    fn layout<'db>(&self, db: &'db dyn Db, root: File) -> &'db Layout {
        layout::layout(db, root)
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
        root: project::relative(db, root).clone(),
        framework: "astro".to_owned(),
        routes: notes.adopt(routes::routes(db, root)),
        islands: notes.adopt(islands::islands(db, root)),
        agents: Vec::new(),
        tools: notes.adopt(tools(db, root)),
        jobs: Vec::new(),
        middleware: notes.adopt(middleware::middleware(db, root)),
        env: notes.adopt(env::variables(db, root)),
        actions: Vec::new(),
    };
    Model { facts: Arc::new(facts), notes, exact: true }
}

#[salsa::tracked]
fn tools(db: &dyn Db, root: File) -> Part<Tool> {
    Part::of(|notes| crate::libraries::tools::tools(db, reachable_sources(db, root), notes))
}

fn without_code(db: &dyn Db, root: File) -> [File; 2] {
    ["public", "dist"].map(|name| root.child(db, name))
}

#[salsa::tracked]
fn own_sources(db: &dyn Db, root: File) -> Vec<File> {
    let skipped = without_code(db, root);
    let mut files = code::sources_below(db, config::config(db, root).src, &skipped);
    let pages = routes::scan(db, root).iter().map(|page| page.real);
    files.extend(pages.filter(|file| code::dialect(file.name(db)).is_some()));
    files.extend(config::file(db, root));
    files
}

/// All of the app's code, with what it imports from elsewhere in the project.
#[salsa::tracked]
fn reachable_sources(db: &dyn Db, root: File) -> Vec<File> {
    code::with_imports(db, own_sources(db, root).clone())
}

fn extension(name: &str) -> &str {
    name.rsplit_once('.').unwrap_or_default().1
}
