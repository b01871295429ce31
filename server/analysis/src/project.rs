//! Where the project is, and which apps it holds.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use agentsmap_protocol::{App, Overrides, RelativePath, Settings};
use serde_json::Value;

use crate::database::{Db, Project};
use crate::frameworks::{FRAMEWORKS, Framework};
use crate::inputs::{File, Kind};
use crate::model::Model;
use crate::{Database, Host, Mode, workspace};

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
        .or_else(|| folders.iter().find(|folder| workspace::is_root(db, **folder)))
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
    *folder.child(db, name).kind(db) != Kind::Missing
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
    let folders = [root].into_iter().chain(workspace::candidates(db, root));
    folders.filter_map(|root| Some(AppId { root, framework: framework_index(db, root)? })).collect()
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

#[salsa::tracked]
pub(crate) fn package_json(db: &dyn Db, folder: File) -> Option<Value> {
    let text = File::behind(db, &folder.path(db).join("package.json")).text(db)?;
    crate::settings::parse_jsonc(text).ok()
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
    paths.into_iter().cloned().collect()
}
