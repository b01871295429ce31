//! What only some frameworks have. In each method, `root` is the app's folder.

use std::path::PathBuf;

use agentsmap_code::AutoImport;
use agentsmap_code::env::catalog::Advice;
use agentsmap_db::{File, Part};
use agentsmap_protocol::evaluation::Task;
use agentsmap_protocol::{Island, Route, Section};
use agentsmap_text::Markers;

use crate::routing::RouteMatch;
use crate::{Db, Prose};

/// A framework fills in the parts that it has, and leaves the rest to `Default`.
#[derive(Default)]
pub struct Parts<'a> {
    pub file_router: Option<&'a dyn FileRouter>,
    pub traced: Option<&'a dyn Traced>,
    /// Without one, the most specific route gets a request.
    pub matcher: Option<&'a dyn Matcher>,
    pub frames: Option<&'a dyn Frames>,
    pub aliases: Option<&'a dyn Aliases>,
    pub modules: Option<&'a dyn Modules>,
    pub own_block: Option<&'a dyn OwnBlock>,
    pub hints: Option<&'a dyn Hints>,
    /// The islands, if finding them is so costly that the model leaves them out.
    pub costly_islands: Option<FindIslands>,
    /// The folders that the package in a folder names as apps, although they are no packages.
    pub apps_named_by: Option<ListFolders>,
    /// The framework's query for each file of an app. Several threads run it ahead of time.
    pub scan: Option<fn(&dyn Db, File)>,
    /// The functions that return their first argument, each as a package and a prefix of the
    /// function's name.
    pub pass_throughs: &'static [(&'static str, &'static str)],
    /// How to recognise the framework where no app has been analysed, as in `init`.
    pub signature: Option<&'static Signature>,
}

type FindIslands = fn(&dyn Db, File) -> &Part<Island>;
type ListFolders = fn(&dyn Db, File) -> Vec<File>;

/// The place of a file says what it is.
pub trait FileRouter {
    /// Whether the section's opening line already tells a reader that `name` lives in `file`,
    /// which is relative to the app.
    fn implies(&self, db: &dyn Db, root: File, section: Section, name: &str, file: &str) -> bool;

    /// A sentence for each thing that may send a request to another route than its URL names.
    fn reroutes(&self, _db: &dyn Db, _root: File) -> Vec<Prose> {
        Vec::new()
    }
}

/// Code lists the routes. Detecting such an app follows imports, so it can have no [`Aliases`].
pub trait Traced {
    /// Whether the routes are those of a server that the app's own code sets up.
    fn is_server(&self) -> bool;

    /// Whether the app may answer URLs that none of its routes has.
    fn may_serve_more(&self, db: &dyn Db, root: File) -> bool;

    /// Whether `path` may be answered by what is not listed as a route, such as static files.
    fn serves_unlisted(&self, _db: &dyn Db, _root: File, _path: &str) -> bool {
        false
    }
}

/// The framework has its own rules for which route gets a request.
pub trait Matcher {
    /// The routes that a request for `path`, as it is sent, can reach. The first takes precedence.
    fn find_route<'db>(&self, db: &'db dyn Db, root: File, path: &str) -> Vec<RouteMatch<'db>>;
}

/// Files such as layouts run for a route without being imported by its own.
pub trait Frames {
    fn companions(&self, db: &dyn Db, root: File, route: &Route) -> Vec<File>;
}

/// The framework gives some imports a meaning that no config of the language has in a fresh checkout.
pub trait Aliases {
    /// What an import such as `$lib/x` stands for. It must not follow imports itself, which would
    /// ask it again.
    fn alias(&self, db: &dyn Db, root: File, specifier: &str) -> Option<PathBuf>;

    /// The import that it adds for a name that a file in `folder` neither declares nor imports.
    fn auto_import<'db>(
        &self,
        _db: &'db dyn Db,
        _root: File,
        _folder: File,
        _name: &str,
    ) -> Option<&'db AutoImport> {
        None
    }
}

/// The path that the first of `aliases` to start `specifier` makes of it.
pub(crate) fn aliased(aliases: &[(String, PathBuf)], specifier: &str) -> Option<PathBuf> {
    aliases.iter().find_map(|(name, target)| match specifier.strip_prefix(name.as_str())? {
        "" => Some(target.clone()),
        rest => Some(target.join(rest.strip_prefix('/')?)),
    })
}

/// Some facts are known only once a worker has run the app's modules.
pub trait Modules {
    fn modules(&self, db: &dyn Db, root: File) -> Vec<(File, Task)>;

    /// The framework's imports that load no further file when they are called. A spare worker loads
    /// them while it waits.
    fn passive_imports(&self) -> &'static [&'static str];
}

/// The framework writes a block too. Its tools expect one, so each of its apps gets ours.
pub trait OwnBlock {
    /// The comments that enclose that block.
    fn markers(&self) -> Markers;

    fn generator(&self, db: &dyn Db, root: File) -> Generator;
}

/// The framework helps with what a person is writing.
pub trait Hints {
    /// The section whose names may stand after the source text `before`.
    fn expects(&self, before: &str) -> Option<Section>;

    /// How to declare an undeclared variable, since `.env.example` is not the only place.
    fn advise_on_env(&self, db: &dyn Db, root: File, name: &str) -> Advice;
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
