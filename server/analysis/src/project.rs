//! Where the project is, and which apps it holds.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use agentsmap_protocol::{App, Overrides, RelativePath, Settings};
use serde_json::Value;

use crate::database::{Db, Project};
use crate::frameworks::{FRAMEWORKS, Framework};
use crate::inputs::{File, Kind};
use crate::model::Model;
use crate::{Database, Host, Mode, config_file, workspace};

/// The nearest app at or above `start`, within its git repository. Without one: the nearest
/// monorepo, else the nearest folder with settings, else the repository, else the nearest with a
/// package or an AGENTS.md, else `start`.
pub fn find_root(start: &Path, host: Arc<dyn Host>) -> PathBuf {
    let db = &Database::new(start, Mode::Static, host);
    let folders: Vec<File> = upwards(db, start).collect();
    let with = |names: &[&str]| {
        folders.iter().find(|folder| names.iter().any(|name| holds(db, **folder, name)))
    };
    let root = (folders.iter().find(|folder| framework_index(db, **folder).is_some()))
        .or_else(|| folders.iter().find(|folder| workspace::may_be_root(db, **folder)))
        .or_else(|| with(&[Settings::FILE_NAME]))
        .or_else(|| with(&[".git"]))
        .or_else(|| with(&["package.json", "AGENTS.md"]));
    root.map_or(start, |root| root.path(db)).to_path_buf()
}

/// `start` and the folders above it, up to the top of its git repository.
pub(crate) fn upwards<'db>(db: &'db dyn Db, start: &'db Path) -> impl Iterator<Item = File> + 'db {
    std::iter::successors(Some(File::at(db, start)), move |folder| {
        let parent = folder.path(db).parent().filter(|_| !holds(db, *folder, ".git"))?;
        Some(File::at(db, parent))
    })
}

pub(crate) fn holds(db: &dyn Db, folder: File, name: &str) -> bool {
    !matches!(folder.child(db, name).kind(db), Kind::Missing | Kind::Hidden)
}

/// The first of `names` in `folder` that is a file, or a link to one.
pub(crate) fn first_file(db: &dyn Db, folder: File, names: &[&str]) -> Option<File> {
    let mut files = names.iter().map(|name| File::behind(db, &folder.path(db).join(name)));
    files.find(|file| file.is_file(db))
}

/// An app, by its folder and its framework's place in [`FRAMEWORKS`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct AppId {
    pub root: File,
    framework: usize,
}

impl AppId {
    pub fn framework(self) -> &'static dyn Framework {
        FRAMEWORKS[self.framework]
    }
}

/// In the order of their paths.
#[salsa::tracked]
pub(crate) fn apps(db: &dyn Db) -> Vec<AppId> {
    let root = File::at(db, root(db));
    app_in(db, root).into_iter().chain(apps_below(db, root).iter().copied()).collect()
}

#[salsa::tracked]
pub(crate) fn apps_below(db: &dyn Db, folder: File) -> Vec<AppId> {
    workspace::candidates(db, folder).into_iter().filter_map(|it| app_in(db, it)).collect()
}

fn app_in(db: &dyn Db, root: File) -> Option<AppId> {
    Some(AppId { root, framework: framework_index(db, root)? })
}

#[salsa::tracked(returns(copy))]
fn framework_index(db: &dyn Db, folder: File) -> Option<usize> {
    FRAMEWORKS.iter().position(|framework| framework.detect(db, folder))
}

pub(crate) fn is_app(db: &dyn Db, folder: File) -> bool {
    framework_index(db, folder).is_some()
}

/// The innermost app that holds `file`.
pub(crate) fn owner(db: &dyn Db, file: File) -> Option<AppId> {
    apps(db).iter().rfind(|app| file.path(db).starts_with(app.root.path(db))).copied()
}

pub(crate) fn model(db: &dyn Db, app: AppId) -> &Model {
    app.framework().model(db, app.root)
}

/// The model without its places and findings: an edit that leaves this equal renders nothing.
pub(crate) fn facts(db: &dyn Db, app: AppId) -> &Arc<App> {
    #[salsa::tracked]
    fn facts(db: &dyn Db, _root: File, app: AppId) -> Arc<App> {
        model(db, app).facts.clone()
    }
    facts(db, app.root, app)
}

/// The app that `folder` is in, whether or not this project takes that app in.
#[salsa::tracked(returns(copy))]
pub(crate) fn app_around(db: &dyn Db, folder: File) -> Option<AppId> {
    let may_be_app = folder.path(db) == root(db) || workspace::is_package(db, folder);
    may_be_app.then(|| app_in(db, folder)).flatten().or_else(|| app_around(db, parent(db, folder)?))
}

/// `None` at the [`outermost`] folder.
pub(crate) fn parent(db: &dyn Db, folder: File) -> Option<File> {
    let parent = folder.path(db).parent().filter(|parent| parent.starts_with(outermost(db)))?;
    Some(File::at(db, parent))
}

pub(crate) fn package_file(db: &dyn Db, folder: File) -> File {
    File::behind(db, &folder.path(db).join("package.json"))
}

#[salsa::tracked]
pub(crate) fn package_json(db: &dyn Db, folder: File) -> Option<Value> {
    config_file::json(db, package_file(db, folder)).clone().ok()?
}

pub(crate) fn depends_on(db: &dyn Db, folder: File, package: &str) -> bool {
    let Some(manifest) = package_json(db, folder) else { return false };
    ["dependencies", "devDependencies"].iter().any(|key| manifest[key].get(package).is_some())
}

/// A config is left over from a former framework if another tool builds the package, and neither it
/// nor its workspace depends on one of `packages`.
pub(crate) fn has_dropped(db: &dyn Db, folder: File, packages: &[&str]) -> bool {
    const BUILDERS: &[&str] = &["parcel", "react-router", "react-scripts", "vite", "webpack"];
    let build = package_json(db, folder).as_ref().and_then(|it| it["scripts"]["build"].as_str());
    let runs =
        |programs: &[&str]| build.unwrap_or_default().split(' ').any(|it| programs.contains(&it));
    let uses = |folder: File| packages.iter().any(|package| depends_on(db, folder, package));
    runs(BUILDERS) && !runs(packages) && !upwards(db, folder.path(db)).any(uses)
}

pub(crate) fn root(db: &dyn Db) -> &Path {
    Project::get(db).root(db)
}

/// The top of the git repository, else the root.
#[salsa::tracked(returns(deref))]
pub(crate) fn top(db: &dyn Db) -> PathBuf {
    let top = upwards(db, root(db)).last().filter(|top| holds(db, *top, ".git"));
    top.map_or(root(db), |top| top.path(db)).to_path_buf()
}

/// The top of the git repository, else of the monorepo, else the root. Unlike the root, it is the
/// same wherever in a monorepo a command runs.
#[salsa::tracked(returns(deref))]
pub(crate) fn outermost(db: &dyn Db) -> PathBuf {
    let top = File::at(db, top(db));
    let monorepo = upwards(db, top.path(db)).filter(|it| workspace::may_be_root(db, *it)).last();
    monorepo.unwrap_or(top).path(db).to_path_buf()
}

/// What to sort a path by, so that the order does not depend on the root.
pub(crate) fn rank(db: &dyn Db, path: &RelativePath) -> RelativePath {
    match outermost(db) {
        top if top == root(db) => path.clone(),
        top => RelativePath::between(top, &path.under(root(db))),
    }
}

pub(crate) fn overrides(db: &dyn Db) -> &Overrides {
    Project::get(db).overrides(db)
}

pub(crate) fn evaluates(db: &dyn Db) -> bool {
    *Project::get(db).mode(db) != Mode::Static
}

#[salsa::tracked]
pub(crate) fn relative(db: &dyn Db, file: File) -> RelativePath {
    RelativePath::between(root(db), file.path(db))
}

/// `path` from the folder of `app`.
pub(crate) fn in_app(db: &dyn Db, app: File, path: &Path) -> String {
    RelativePath::between(app.path(db), path).to_string()
}

/// `folder` from that of `app`, with a final `/`; empty if they are one.
pub(crate) fn prefix_in_app(db: &dyn Db, app: File, folder: &Path) -> String {
    match in_app(db, app, folder).as_str() {
        "." => String::new(),
        folder => format!("{folder}/"),
    }
}

/// Sorted, without repeats.
pub(crate) fn relative_set(
    db: &dyn Db,
    files: impl IntoIterator<Item = File>,
) -> Vec<RelativePath> {
    let paths: std::collections::BTreeSet<_> =
        files.into_iter().map(|file| relative(db, file)).collect();
    let mut paths: Vec<_> = paths.into_iter().cloned().collect();
    paths.sort_by_cached_key(|path| rank(db, path));
    paths
}
