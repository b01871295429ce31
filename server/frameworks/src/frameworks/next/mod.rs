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
use agentsmap_code::resolve;
use agentsmap_code::usage::{self, Handler};
use agentsmap_db::{File, Notes, project};
use agentsmap_packages as packages;
use agentsmap_protocol::{App, Route, Section};
use rustc_hash::FxHashSet;

use self::urls::Role;
use crate::parts::{Aliases, FileRouter, Frames, Parts};
use crate::{Db, Framework, Layout, Model, Prose, Reach, Served, Source, doubts};

pub(super) struct Next;

impl Framework for Next {
    fn title(&self) -> &'static str {
        "Next.js"
    }

    fn packages(&self) -> &'static [&'static str] {
        &["next", "react"]
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            file_router: Some(self),
            frames: Some(self),
            aliases: Some(self),
            costly_islands: Some(|db, root| islands::islands(db, root)),
            apps_named_by: Some(|db, folder| {
                files::built_by(db, folder).iter().copied().filter(|it| *it != folder).collect()
            }),
            scan: Some(actions::prefetch),
            ..Parts::default()
        }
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
            // A library has `exports`, or has Next.js among its peers or its tools.
            package["dependencies"].get("next").is_some() && package["exports"].is_null()
                || !files::built_by(db, root).is_empty()
        };
        // In a monorepo, `app/` may be a package.
        let is_own = |router: &files::Router| {
            router.folder(db, root).is_some_and(|it| !project::holds(db, it, "package.json"))
        };
        let has_config = config::file(db, root).is_some()
            && !packages::has_dropped(db, root, &["next", "vinext"]);
        (has_config || runs_next()) && files::Router::BOTH.iter().any(is_own)
    }

    fn reach(&self, db: &dyn Db, root: File) -> Reach {
        let routes = urls::route_files(db, root).iter().map(|it| match it.role {
            Role::Handler => Source::endpoint(it.file, by_method),
            Role::PagesApi => {
                Source::endpoint(it.file, |db, file| usage::of_default_export(db, file))
            }
            _ => Source::item(it.file),
        });
        Reach {
            sources: Source::all(sources::own_sources(db, root), routes),
            routers: files::Router::BOTH.iter().filter_map(|it| it.folder(db, root)).collect(),
            code: sources::CODE_FOLDERS.iter().map(|name| root.child(db, name)).collect(),
            ..Reach::default()
        }
    }

    fn model<'db>(&self, db: &'db dyn Db, root: File) -> &'db Model {
        model(db, root)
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
            false => by_method(db, file),
        })
    }

    fn env<'db>(&self, db: &'db dyn Db, root: File) -> &'db Catalog {
        env::catalog(db, root)
    }

    fn layout(&self, db: &dyn Db, root: File, facts: &App, env_schema: Option<File>) -> Layout {
        conventions::layout(db, root, facts, env_schema)
    }
}

impl FileRouter for Next {
    fn implies(&self, db: &dyn Db, root: File, section: Section, name: &str, file: &str) -> bool {
        conventions::file_for(db, root, section, name).is_some_and(|it| it == file)
    }

    fn reroutes(&self, db: &dyn Db, root: File) -> Vec<Prose> {
        rewrites::unlisted(db, root)
    }
}

impl Frames for Next {
    fn companions(&self, db: &dyn Db, root: File, route: &Route) -> Vec<File> {
        files::frames(db, root, route)
    }
}

impl Aliases for Next {
    fn alias(&self, db: &dyn Db, root: File, specifier: &str) -> Option<PathBuf> {
        resolve::through_tsconfig(db, config::tsconfig(db, root)?, specifier)
    }
}

fn by_method(db: &dyn Db, file: File) -> &Vec<Handler> {
    usage::by_method(db, file, None)
}

#[salsa::tracked]
fn model(db: &dyn Db, root: File) -> Model {
    let config = config::config(db, root);
    let mut notes = Notes { findings: config.findings.clone(), ..Notes::default() };
    let options = [
        ("`basePath`", config.base_path.is_unknown()),
        ("`pageExtensions`", config.page_extensions.is_unknown()),
    ];
    doubts::of_options(&mut notes, config::file(db, root), &options);
    let facts = App {
        routes: notes.adopt(routes::routes(db, root)),
        middleware: notes.adopt(middleware::middleware(db, root)),
        actions: notes.adopt(actions::actions(db, root)),
        rewrites: notes.adopt(&rewrites::configured(db, root).0),
        ..App::empty(project::relative(db, root).clone(), "next")
    };
    Model { facts: Arc::new(facts), notes, exact: true }
}
