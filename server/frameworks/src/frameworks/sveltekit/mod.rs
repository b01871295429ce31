//! SvelteKit 2 and 3.

mod actions;
mod config;
mod env;
mod folders;
mod hooks;
mod id;
mod router;
mod routes;
mod wording;

use std::path::PathBuf;
use std::sync::Arc;

use agentsmap_code as code;
use agentsmap_db::{File, Kind, Notes, Part, project};
use agentsmap_protocol::{App, Section, Tool};

use crate::libraries::tools;
use crate::routing::RouteMatch;
use crate::{Db, Framework, Layout, Model, Reach, Source};

const PACKAGE: &str = "@sveltejs/kit";

pub(super) struct SvelteKit;

impl Framework for SvelteKit {
    fn title(&self) -> &'static str {
        "SvelteKit"
    }

    fn pass_throughs(&self) -> &'static [(&'static str, &'static str)] {
        &[("@sveltejs/kit", "defineEnvVars")]
    }

    fn detect(&self, db: &dyn Db, root: File) -> bool {
        let depends = |folder: File| project::depends_on(db, folder, PACKAGE);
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

    fn model<'db>(&self, db: &'db dyn Db, root: File) -> &'db Model {
        model(db, root)
    }

    fn layout<'db>(&self, db: &'db dyn Db, root: File) -> &'db Layout {
        wording::layout(db, root)
    }

    fn implies(&self, db: &dyn Db, root: File, section: Section, name: &str, file: &str) -> bool {
        wording::implies(db, root, section, name, file)
    }

    fn reach(&self, db: &dyn Db, root: File) -> Reach {
        let config = config::config(db, root);
        Reach {
            files: reachable_sources(db, root).clone(),
            routers: vec![config.routes],
            code: vec![config.source],
            skipped: Vec::new(),
        }
    }

    fn sources(&self, db: &dyn Db, root: File) -> Vec<Source> {
        app_sources(db, root).iter().map(|&file| Source { file, is_item: false }).collect()
    }

    fn find_route<'db>(&self, db: &'db dyn Db, root: File, path: &str) -> Vec<RouteMatch<'db>> {
        router::find(db, root, path)
    }

    fn alias(&self, db: &dyn Db, root: File, specifier: &str) -> Option<PathBuf> {
        config::aliases(db, root).iter().find_map(|(name, target)| {
            match specifier.strip_prefix(name.as_str())? {
                "" => Some(target.clone()),
                rest => Some(target.join(rest.strip_prefix('/')?)),
            }
        })
    }
}

#[salsa::tracked]
fn model(db: &dyn Db, root: File) -> Model {
    let mut notes =
        Notes { findings: config::config(db, root).findings.clone(), ..Notes::default() };
    let facts = App {
        root: project::relative(db, root).clone(),
        framework: "sveltekit".to_owned(),
        routes: notes.adopt(routes::routes(db, root)),
        islands: Vec::new(),
        agents: Vec::new(),
        tools: notes.adopt(all_tools(db, root)),
        jobs: Vec::new(),
        middleware: notes.adopt(hooks::handles(db, root)),
        env: notes.adopt(env::variables(db, root)),
        actions: notes.adopt(actions::actions(db, root)),
    };
    Model { facts: Arc::new(facts), notes, exact: true }
}

#[salsa::tracked]
fn all_tools(db: &dyn Db, root: File) -> Part<Tool> {
    Part::of(|notes| tools::tools(db, reachable_sources(db, root), notes))
}

#[salsa::tracked]
fn app_sources(db: &dyn Db, root: File) -> Vec<File> {
    let config = config::config(db, root);
    let mut files = code::sources_below(db, config.source, &[]);
    let routed = folders::scan(db, root).items.iter().flat_map(|folder| &folder.files);
    files.extend(routed.map(|(_, file)| *file).chain(config.server_hooks).chain(config.file));
    files
}

/// All of the app's code, with what it imports from elsewhere in the project.
#[salsa::tracked]
fn reachable_sources(db: &dyn Db, root: File) -> Vec<File> {
    code::with_imports(db, app_sources(db, root).clone())
}
