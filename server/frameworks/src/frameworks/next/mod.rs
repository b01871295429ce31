//! Next.js, with the App Router, the Pages Router or both.

mod actions;
mod config;
mod conventions;
mod env;
mod files;
mod islands;
mod metadata;
mod middleware;
mod routes;
mod urls;

use std::sync::Arc;

use agentsmap_code::env::catalog::Catalog;
use agentsmap_db::{File, Notes, project};
use agentsmap_protocol::{App, Section};

use crate::{Db, Framework, Layout, Model, Reach, Source};

pub(super) struct Next;

impl Framework for Next {
    fn title(&self) -> &'static str {
        "Next.js"
    }

    fn detect(&self, db: &dyn Db, root: File) -> bool {
        let runs_next = || {
            let Some(package) = project::package_json(db, root) else { return false };
            let mut scripts = package["scripts"].as_object().into_iter().flatten();
            // A library has Next.js among its peers or its tools.
            package["dependencies"].get("next").is_some()
                || (project::depends_on(db, root, "next")
                    && scripts
                        .any(|(_, it)| it.as_str().is_some_and(|it| it.contains("next build"))))
        };
        // In a monorepo, `app/` may be a package.
        let is_own = |router: &files::Router| {
            router.folder(db, root).is_some_and(|it| !project::holds(db, it, "package.json"))
        };
        let has_config = config::file(db, root).is_some()
            && !project::has_dropped(db, root, &["next", "vinext"]);
        (has_config || runs_next()) && files::Router::BOTH.iter().any(is_own)
    }

    fn model<'db>(&self, db: &'db dyn Db, root: File) -> &'db Model {
        model(db, root)
    }

    fn env<'db>(&self, db: &'db dyn Db, root: File) -> &'db Catalog {
        env::catalog(db, root)
    }

    fn layout(&self, db: &dyn Db, root: File, facts: &App, env_schema: Option<File>) -> Layout {
        conventions::layout(db, root, facts, env_schema)
    }

    fn implies(&self, db: &dyn Db, root: File, section: Section, name: &str, file: &str) -> bool {
        conventions::conventions(db, root).file_for(section, name).is_some_and(|it| it == file)
    }

    fn reach(&self, db: &dyn Db, root: File) -> Reach {
        Reach {
            files: files::sources(db, root).clone(),
            routers: files::Router::BOTH.iter().filter_map(|it| it.folder(db, root)).collect(),
            code: files::CODE_FOLDERS.iter().map(|name| root.child(db, name)).collect(),
            skipped: Vec::new(),
        }
    }

    fn sources(&self, db: &dyn Db, root: File) -> Vec<Source> {
        files::own_sources(db, root).iter().map(|&file| Source { file, is_item: true }).collect()
    }
}

#[salsa::tracked]
fn model(db: &dyn Db, root: File) -> Model {
    let findings = config::config(db, root).findings.clone();
    let mut notes = Notes { findings, ..Notes::default() };
    let facts = App {
        root: project::relative(db, root).clone(),
        framework: "next".to_owned(),
        routes: notes.adopt(routes::routes(db, root)),
        islands: notes.adopt(islands::islands(db, root)),
        agents: Vec::new(),
        tools: Vec::new(),
        jobs: Vec::new(),
        middleware: notes.adopt(middleware::middleware(db, root)),
        env: Vec::new(),
        actions: notes.adopt(actions::actions(db, root)),
    };
    Model { facts: Arc::new(facts), notes, exact: true }
}
