//! SvelteKit 2 and 3.

mod actions;
mod config;
mod env;
mod files;
mod folders;
mod hooks;
mod id;
mod router;
mod routes;
mod wording;

use std::path::PathBuf;
use std::sync::Arc;

use agentsmap_code::env::catalog::Catalog;
use agentsmap_code::usage::{self, Handler};
use agentsmap_db::{File, Kind, Notes, project};
use agentsmap_packages as packages;
use agentsmap_protocol::{App, Route, RouteKind, Section};

use self::config::PACKAGE;
use self::files::app_sources;
use self::folders::Role;
use crate::parts::{Aliases, FileRouter, Frames, Matcher, Parts};
use crate::prose::{code, prose};
use crate::routing::RouteMatch;
use crate::{Db, Framework, Layout, Model, Prose, Reach, Served, Source, doubts};

pub(super) struct SvelteKit;

impl Framework for SvelteKit {
    fn title(&self) -> &'static str {
        "SvelteKit"
    }

    fn packages(&self) -> &'static [&'static str] {
        &["@sveltejs/kit", "$app"]
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            file_router: Some(self),
            matcher: Some(self),
            frames: Some(self),
            aliases: Some(self),
            pass_throughs: &[("@sveltejs/kit", "defineEnvVars")],
            ..Parts::default()
        }
    }

    fn detect(&self, db: &dyn Db, root: File) -> bool {
        let depends = |folder: File| packages::depends_on(db, folder, PACKAGE);
        let has_template = || File::behind(db, &root.path(db).join("src/app.html")).is_file(db);
        // A plain Svelte app beside ours may have `src/routes` too, but no `app.html`.
        if depends(root) {
            has_template() || *config::config(db, root).routes.kind(db) == Kind::Folder
        } else {
            config::has_file(db, root)
                && has_template()
                && project::upwards(db, root.path(db)).any(depends)
        }
    }

    fn reach(&self, db: &dyn Db, root: File) -> Reach {
        let config = config::config(db, root);
        let routed = folders::scan(db, root).items.iter().filter_map(|it| it.file(Role::Endpoint));
        Reach {
            sources: Source::all(
                app_sources(db, root),
                routed.map(|it| Source::endpoint(it, by_method)),
            ),
            routers: vec![config.routes],
            code: vec![config.source],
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
        Served::of_routes(db, model(db, root), section, |file| by_method(db, file))
    }

    fn env<'db>(&self, db: &'db dyn Db, root: File) -> &'db Catalog {
        env::catalog(db, root)
    }

    fn layout(&self, db: &dyn Db, root: File, _: &App, _: Option<File>) -> Layout {
        wording::layout(db, root)
    }
}

impl FileRouter for SvelteKit {
    fn implies(&self, db: &dyn Db, root: File, section: Section, name: &str, file: &str) -> bool {
        wording::implies(db, root, section, name, file)
    }

    fn reroutes(&self, db: &dyn Db, root: File) -> Vec<Prose> {
        let file = hooks::rerouter(db, root).map(|file| project::in_app(db, root, file.path(db)));
        file.map(|file| {
            prose![code!("reroute"), " in ", code!("{file}"), " may send other URLs to these."]
        })
        .into_iter()
        .collect()
    }
}

impl Matcher for SvelteKit {
    fn find_route<'db>(&self, db: &'db dyn Db, root: File, path: &str) -> Vec<RouteMatch<'db>> {
        router::find(db, root, path)
    }
}

impl Frames for SvelteKit {
    fn companions(&self, db: &dyn Db, root: File, route: &Route) -> Vec<File> {
        let page = route.file.under(project::root(db));
        let files = folders::scan(db, root).items.iter().flat_map(|folder| &folder.files);
        let runs_for_it = |(role, file): &&(Role, File)| match role {
            Role::Frame => page.starts_with(file.folder(db)),
            Role::Endpoint => false,
            _ => page.parent() == Some(file.folder(db)),
        };
        files.filter(|_| route.kind == RouteKind::Page).filter(runs_for_it).map(|it| it.1).collect()
    }
}

impl Aliases for SvelteKit {
    fn alias(&self, db: &dyn Db, root: File, specifier: &str) -> Option<PathBuf> {
        crate::parts::aliased(config::aliases(db, root), specifier)
    }
}

fn by_method(db: &dyn Db, file: File) -> &Vec<Handler> {
    usage::by_method(db, file, Some("fallback"))
}

#[salsa::tracked]
fn model(db: &dyn Db, root: File) -> Model {
    let config = config::config(db, root);
    let mut notes = Notes { findings: config.findings.clone(), ..Notes::default() };
    let options = [
        ("`paths.base`", config.base == Route::UNKNOWN_PART),
        ("the folder or the extensions of routes", config.may_miss_routes),
    ];
    doubts::of_options(&mut notes, config.file, &options);
    notes.findings.extend_from_slice(env::undeclared_imports(db, root));
    let facts = App {
        routes: notes.adopt(routes::routes(db, root)),
        middleware: notes.adopt(hooks::handles(db, root)),
        actions: notes.adopt(actions::actions(db, root)),
        ..App::empty(project::relative(db, root).clone(), "sveltekit")
    };
    Model { facts: Arc::new(facts), notes, exact: true }
}
