//! Where an app keeps its routers.

use agentsmap_db::{File, Kind, ignored, project, walk};
use agentsmap_packages as packages;
use agentsmap_protocol::{Route, RouteKind, normalize};

use super::config;
use crate::Db;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Router {
    App,
    Pages,
}

impl Router {
    pub const BOTH: [Self; 2] = [Self::App, Self::Pages];

    /// The router's path from the app's folder. A router at the top hides one in `src/`.
    pub fn path(self, db: &dyn Db, root: File) -> Option<&'static str> {
        let paths = match self {
            Self::App => ["app", "src/app"],
            Self::Pages => ["pages", "src/pages"],
        };
        paths
            .into_iter()
            .find(|it| *File::behind(db, &root.path(db).join(it)).kind(db) == Kind::Folder)
    }

    pub fn folder(self, db: &dyn Db, root: File) -> Option<File> {
        Some(File::behind(db, &root.path(db).join(self.path(db, root)?)))
    }
}

/// `src/` or nothing: where the routers lie, and so the middleware.
pub(super) fn prefix(db: &dyn Db, root: File) -> &'static str {
    let path = Router::Pages.path(db, root).or_else(|| Router::App.path(db, root));
    if path.is_some_and(|path| path.starts_with("src/")) { "src/" } else { "" }
}

/// Each file that a router sees, with its path from there. Next.js follows links, and enters
/// dot-folders.
#[salsa::tracked]
pub(super) fn scan(db: &dyn Db, root: File, router: Router) -> Vec<(String, File)> {
    let Some(top) = router.folder(db, root) else { return Vec::new() };
    let skips =
        |name: &str| name == "node_modules" || (router == Router::App && name.starts_with('_'));
    let mut found = walk::through_links(db, top, &skips);
    found.sort_by(|a, b| a.0.cmp(&b.0));
    found
}

/// The file beside the routers that is called `stem`, such as `middleware`.
pub(super) fn beside_routers(db: &dyn Db, root: File, stem: &str) -> Option<File> {
    let folder = File::behind(db, &root.path(db).join(prefix(db, root)));
    let config = config::config(db, root);
    let named =
        ignored::shared_entries(db, folder).filter(|it| config.page_stem(&it.name) == Some(stem));
    named.map(|it| File::behind(db, &folder.path(db).join(&it.name))).find(|it| it.is_file(db))
}

/// The folders that the scripts of `package` build: its own, or one that `next build` is given.
#[salsa::tracked]
pub(super) fn built_by(db: &dyn Db, package: File) -> Vec<File> {
    let manifest = packages::package_json(db, package)
        .iter()
        .filter(|_| packages::depends_on(db, package, "next"));
    let scripts = manifest.filter_map(|it| it["scripts"].as_object()).flat_map(|it| it.values());
    let built = scripts.filter_map(|script| {
        let rest = script.as_str()?.split_once("next build")?.1.split(['&', ';', '|']).next()?;
        let mut named = rest
            .split_whitespace()
            .map(|word| File::at(db, &normalize(&package.path(db).join(word))));
        let inside = named
            .find(|it| it.path(db).starts_with(package.path(db)) && *it.kind(db) == Kind::Folder);
        Some(inside.unwrap_or(package))
    });
    built.collect()
}

/// The layouts and the like that Next.js renders around a page.
pub(super) fn frames(db: &dyn Db, root: File, route: &Route) -> Vec<File> {
    const STEMS: &[&str] = &["layout", "template", "loading", "error", "_app", "_document"];
    let (config, page) = (config::config(db, root), route.file.under(project::root(db)));
    let files = Router::BOTH.into_iter().flat_map(|router| scan(db, root, router)).map(|it| it.1);
    let is_frame =
        |file: &File| config.page_stem(file.name(db)).is_some_and(|it| STEMS.contains(&it));
    files
        .filter(|it| {
            route.kind == RouteKind::Page && is_frame(it) && page.starts_with(it.folder(db))
        })
        .collect()
}

/// Whether the folder is a group or a slot, which is no part of a URL.
pub(super) fn is_hidden(folder: &str) -> bool {
    folder.starts_with('@') || (folder.starts_with('(') && folder.ends_with(')'))
}
