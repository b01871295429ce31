//! What the rest of the analysis may ask of a framework.

use std::path::PathBuf;
use std::sync::Arc;

use agentsmap_code::env::catalog::{Advice, Catalog};
use agentsmap_code::usage::{self, Handler};
use agentsmap_db::{File, Notes, Part, project};
use agentsmap_protocol::evaluation::Task;
use agentsmap_protocol::{App, Column, Island, Placement, Route, RouteKind, Section};
use agentsmap_text::Markers;

use crate::Db;
use crate::routing::{self, RouteMatch};

/// In each method, `root` is the app's folder.
pub trait Framework: Sync {
    /// The framework's name, as people write it.
    fn title(&self) -> &'static str;

    /// The packages that make up the framework.
    fn packages(&self) -> &'static [&'static str];

    fn detect(&self, db: &dyn Db, root: File) -> bool;

    /// Whether [`Self::detect`] follows imports. Such a framework has no say in what an import means.
    fn is_traced(&self) -> bool {
        false
    }

    /// Whether the app's routes are those of a server that its own code sets up.
    fn is_server(&self) -> bool {
        false
    }

    /// A second test for an app, which may be costly.
    fn is_confirmed(&self, _db: &dyn Db, _root: File) -> bool {
        true
    }

    /// Whether such an app must have a block, because the framework's own tools expect one.
    fn needs_block(&self) -> bool {
        false
    }

    /// Whether the app may answer URLs that none of its routes has.
    fn may_serve_more(&self, _db: &dyn Db, _root: File) -> bool {
        false
    }

    /// What the framework alone says of the app. It leaves the env vars to [`Self::env`].
    /// [`crate::apps::model`] adds those, and what the libraries say.
    fn model<'db>(&self, db: &'db dyn Db, root: File) -> &'db Model;

    /// The islands, if finding them is so costly that [`Self::model`] leaves them out.
    fn costly_islands<'db>(&self, _db: &'db dyn Db, _root: File) -> Option<&'db Part<Island>> {
        None
    }

    /// The handlers of the app's routes or actions. Its conventions are drawn from these.
    fn handlers<'db>(&self, db: &'db dyn Db, root: File, section: Section) -> Vec<Served<'db>> {
        Served::of_routes(db, self.model(db, root), section, |file| {
            usage::by_method(db, file, None)
        })
    }

    /// A sentence for each thing that may send a request to another route than its URL names.
    fn reroutes(&self, _db: &dyn Db, _root: File) -> Vec<String> {
        Vec::new()
    }

    /// The files that run for a route without being imported by its own, such as layouts.
    fn companions(&self, _db: &dyn Db, _root: File, _route: &Route) -> Vec<File> {
        Vec::new()
    }

    /// The folders that the package in `folder` names as apps, although they are no packages.
    fn apps_named_by(&self, _db: &dyn Db, _folder: File) -> Vec<File> {
        Vec::new()
    }

    /// The env vars that the framework declares, and the reads of the kinds that it knows.
    fn env<'db>(&self, db: &'db dyn Db, root: File) -> &'db Catalog;

    /// How to declare an undeclared variable, if `.env.example` is not the only place.
    fn advise_on_env(&self, _db: &dyn Db, _root: File, _name: &str) -> Option<Advice> {
        None
    }

    /// The framework's own sections, to which [`crate::apps::layout`] adds those of the libraries.
    /// `facts` are the whole app's, and `env_schema` is where a library declares env vars.
    fn layout(&self, db: &dyn Db, root: File, facts: &App, env_schema: Option<File>) -> Layout;

    /// Whether the section's opening line already tells a reader that `name` lives in `file`,
    /// which is relative to the app.
    fn implies(&self, db: &dyn Db, root: File, section: Section, name: &str, file: &str) -> bool;

    /// The files worth parsing ahead of time.
    fn sources(&self, db: &dyn Db, root: File) -> Vec<Source>;

    /// Runs its queries for one of those files. Several threads call this ahead of time, so it is
    /// the place to ask for a file's flow.
    fn prefetch(&self, _db: &dyn Db, _file: File) {}

    /// All that the app's facts are read from.
    fn reach(&self, db: &dyn Db, root: File) -> Reach;

    /// The routes that a request for `path`, as it is sent, can reach. The first takes precedence.
    fn find_route<'db>(&self, db: &'db dyn Db, root: File, path: &str) -> Vec<RouteMatch<'db>> {
        routing::most_specific(&self.model(db, root).facts.routes, path)
    }

    /// What an import such as `$lib/x` stands for, where no tsconfig says so in a fresh checkout.
    /// It must not follow imports itself, which would ask it again.
    fn alias(&self, _db: &dyn Db, _root: File, _specifier: &str) -> Option<PathBuf> {
        None
    }

    /// The comments that enclose the block in an app of this framework.
    fn markers(&self) -> Markers {
        Markers::OURS
    }

    /// The framework's functions that return their first argument, each as a package and a prefix
    /// of the function's name.
    fn pass_throughs(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// The section whose names may stand after the source text `before`.
    fn expects(&self, _before: &str) -> Option<Section> {
        None
    }

    /// How to recognise the framework where no app has been analysed, as in `init`.
    fn signature(&self) -> Option<&'static Signature> {
        None
    }

    /// The framework's own generator of a block, if it has one.
    fn generator(&self, _db: &dyn Db, _root: File) -> Option<Generator> {
        None
    }

    /// The framework's imports that load no further file when they are called. A spare worker loads
    /// them while it waits.
    fn passive_imports(&self) -> &'static [&'static str] {
        &[]
    }

    /// The modules that a worker must run.
    fn modules(&self, _db: &dyn Db, _root: File) -> Vec<(File, Task)> {
        Vec::new()
    }
}

/// A handler, with the route or the action that it serves.
#[derive(Clone)]
pub struct Served<'db> {
    /// The route's URL, or the action's name.
    pub name: String,
    /// The item's own file. The handler may be defined in another.
    pub file: File,
    pub handler: &'db Handler,
}

impl<'db> Served<'db> {
    /// The handlers that `read` finds in each API route's file. Other sections have none.
    pub fn of_routes(
        db: &'db dyn Db,
        model: &Model,
        section: Section,
        read: impl Fn(File) -> &'db Vec<Handler>,
    ) -> Vec<Self> {
        let routes = model.facts.routes.iter().filter(|_| section == Section::Routes);
        let mut served = Vec::new();
        for route in routes.filter(|route| route.kind == RouteKind::Api) {
            let file = File::behind(db, &route.file.under(project::root(db)));
            let is_listed = |handler: &&Handler| {
                handler.method.zip(route.methods.as_ref()).is_none_or(|(it, all)| all.contains(&it))
            };
            let handlers = read(file).iter().filter(is_listed);
            served.extend(handlers.map(|handler| Self { name: route.url.clone(), file, handler }));
        }
        served
    }
}

/// The names by which a framework shows in a project.
pub struct Signature {
    pub title: &'static str,
    pub package: &'static str,
    pub configs: &'static [&'static str],
    /// The only package manager that its apps can use, if there is just one.
    pub package_manager: Option<&'static str>,
    /// The folders that it fills with generated code, whether or not git ignores them.
    pub generated_folders: &'static [&'static str],
}

/// A part of a framework that writes a block too, and so may overwrite ours.
pub struct Generator {
    /// What to call it at the start of a sentence.
    pub name: &'static str,
    /// When it runs, as the end of a sentence.
    pub occasion: &'static str,
    /// How the user hands its job to agentsmap by editing `config`. `None` if that is done.
    pub fix: Option<&'static str>,
    pub config: PathBuf,
    /// The key in `config` that names its targets.
    pub setting: &'static str,
    /// If `config` has that key, each string in its source that may be a target.
    pub possible_targets: Option<Vec<String>>,
    /// The file that it writes without that key, from the app's folder.
    pub default_target: &'static str,
}

pub struct Source {
    pub file: File,
    /// The file defines an item, so it is parsed even if it imports nothing.
    pub is_item: bool,
}

pub struct Reach {
    /// The app's code, with what it imports.
    pub files: Vec<File>,
    /// The folders that its router searches, through links too.
    pub routers: Vec<File>,
    /// The folders that are searched for its other code.
    pub code: Vec<File>,
    /// The folders that both searches leave out.
    pub skipped: Vec<File>,
}

/// How an app's manifest is laid out, and where it goes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Layout {
    pub markers: Markers,
    /// Each section that the framework has, with the line that says where a new item goes.
    pub sections: Vec<(Section, String)>,
    /// Facts to state below a table.
    pub remarks: Vec<(Section, String)>,
    /// The targets that the user wrote in the framework's config.
    pub targets: Option<Vec<String>>,
    /// The config whose plugins rewrite the manifest.
    pub hooks: Option<File>,
    /// The config is broken or has not run yet, so nothing may be written.
    pub is_blocked: bool,
    /// The columns that would say nothing here.
    pub omitted_columns: &'static [Column],
    /// The placement of a section that the settings do not name.
    pub placement: Placement,
}

impl Layout {
    /// For a framework whose code is only read.
    pub fn of_sections(
        sections: Vec<(Section, String)>,
        omitted_columns: &'static [Column],
    ) -> Self {
        Self {
            markers: Markers::OURS,
            sections,
            remarks: Vec::new(),
            targets: None,
            hooks: None,
            is_blocked: false,
            omitted_columns,
            placement: Placement::Auto,
        }
    }
}

/// What an adapter says about an app.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Model {
    pub facts: Arc<App>,
    pub notes: Notes,
    /// False if running modules could add to the facts or to the manifest.
    pub exact: bool,
}
