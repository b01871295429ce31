//! Next.js, with the App Router, the Pages Router or both.

mod actions;
mod config;
mod conventions;
mod env;
mod files;
mod islands;
mod metadata;
mod middleware;
mod rewrites;
mod routes;
mod sources;
mod urls;

use std::path::PathBuf;
use std::sync::Arc;

use agentsmap_code::env::catalog::Catalog;
use agentsmap_code::{resolve, usage};
use agentsmap_db::{File, Notes, Part, project};
use agentsmap_packages as packages;
use agentsmap_protocol::{App, Island, Route, Section};
use rustc_hash::FxHashSet;

use self::urls::Role;
use crate::{Db, Framework, Layout, Model, Reach, Served, Source};

pub(super) struct Next;

impl Framework for Next {
    fn title(&self) -> &'static str {
        "Next.js"
    }

    fn packages(&self) -> &'static [&'static str] {
        &["next", "react"]
    }

    fn detect(&self, db: &dyn Db, root: File) -> bool {
        let runs_next = || {
            let Some(package) = packages::package_json(db, root) else {
                return project::parent(db, root).is_some_and(|parent| {
                    let package = project::upwards(db, parent.path(db))
                        .find(|it| project::holds(db, *it, "package.json"));
                    package.is_some_and(|package| files::built_by(db, package).contains(&root))
                });
            };
            // A library has Next.js among its peers or its tools.
            package["dependencies"].get("next").is_some() || !files::built_by(db, root).is_empty()
        };
        // In a monorepo, `app/` may be a package.
        let is_own = |router: &files::Router| {
            router.folder(db, root).is_some_and(|it| !project::holds(db, it, "package.json"))
        };
        let has_config = config::file(db, root).is_some()
            && !packages::has_dropped(db, root, &["next", "vinext"]);
        (has_config || runs_next()) && files::Router::BOTH.iter().any(is_own)
    }

    fn model<'db>(&self, db: &'db dyn Db, root: File) -> &'db Model {
        model(db, root)
    }

    fn costly_islands<'db>(&self, db: &'db dyn Db, root: File) -> Option<&'db Part<Island>> {
        Some(islands::islands(db, root))
    }

    fn handlers<'db>(&self, db: &'db dyn Db, root: File, section: Section) -> Vec<Served<'db>> {
        if section == Section::Actions {
            return actions::handlers(db, root);
        }
        let in_pages: FxHashSet<File> = urls::route_files(db, root)
            .iter()
            .filter(|it| it.role == Role::PagesApi)
            .map(|it| it.file)
            .collect();
        Served::of_routes(db, model(db, root), section, |file| match in_pages.contains(&file) {
            true => usage::of_default_export(db, file),
            false => usage::by_method(db, file, None),
        })
    }

    fn reroutes(&self, db: &dyn Db, root: File) -> Vec<String> {
        rewrites::unlisted(db, root)
    }

    fn companions(&self, db: &dyn Db, root: File, route: &Route) -> Vec<File> {
        files::frames(db, root, route)
    }

    fn apps_named_by(&self, db: &dyn Db, folder: File) -> Vec<File> {
        files::built_by(db, folder).iter().copied().filter(|it| *it != folder).collect()
    }

    fn env<'db>(&self, db: &'db dyn Db, root: File) -> &'db Catalog {
        env::catalog(db, root)
    }

    fn layout(&self, db: &dyn Db, root: File, facts: &App, env_schema: Option<File>) -> Layout {
        conventions::layout(db, root, facts, env_schema)
    }

    fn implies(&self, db: &dyn Db, root: File, section: Section, name: &str, file: &str) -> bool {
        conventions::file_for(db, root, section, name).is_some_and(|it| it == file)
    }

    fn reach(&self, db: &dyn Db, root: File) -> Reach {
        Reach {
            files: sources::sources(db, root).clone(),
            routers: files::Router::BOTH.iter().filter_map(|it| it.folder(db, root)).collect(),
            code: sources::CODE_FOLDERS.iter().map(|name| root.child(db, name)).collect(),
            skipped: Vec::new(),
        }
    }

    fn sources(&self, db: &dyn Db, root: File) -> Vec<Source> {
        let routes: FxHashSet<File> =
            urls::route_files(db, root).iter().map(|it| it.file).collect();
        let sources = sources::own_sources(db, root).iter();
        sources.map(|&file| Source { file, is_item: routes.contains(&file) }).collect()
    }

    fn alias(&self, db: &dyn Db, root: File, specifier: &str) -> Option<PathBuf> {
        resolve::through_tsconfig(db, config::tsconfig(db, root)?, specifier)
    }

    fn prefetch(&self, db: &dyn Db, file: File) {
        if file.name(db).starts_with("route.") {
            usage::by_method(db, file, None);
        }
        actions::prefetch(db, file);
    }
}

#[salsa::tracked]
fn model(db: &dyn Db, root: File) -> Model {
    let findings = config::config(db, root).findings.clone();
    let mut notes = Notes { findings, ..Notes::default() };
    let facts = App {
        routes: notes.adopt(routes::routes(db, root)),
        middleware: notes.adopt(middleware::middleware(db, root)),
        actions: notes.adopt(actions::actions(db, root)),
        rewrites: notes.adopt(&rewrites::configured(db, root).0),
        ..App::empty(project::relative(db, root).clone(), "next")
    };
    Model { facts: Arc::new(facts), notes, exact: true }
}
