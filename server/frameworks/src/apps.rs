//! Which apps the project holds.

use std::path::PathBuf;
use std::sync::Arc;

use agentsmap_db::{File, project, workspace};
use agentsmap_protocol::App;

use crate::evaluation::{Status, Wanted, status, want};
use crate::frameworks::FRAMEWORKS;
use crate::{Db, Framework, Model};

/// An app, by its folder and its framework's place in [`FRAMEWORKS`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct AppId {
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
pub fn all(db: &dyn Db) -> Vec<AppId> {
    let root = File::at(db, project::root(db));
    app_in(db, root).into_iter().chain(below(db, root).iter().copied()).collect()
}

#[salsa::tracked]
pub fn below(db: &dyn Db, folder: File) -> Vec<AppId> {
    workspace::candidates(db, folder).into_iter().filter_map(|it| app_in(db, it)).collect()
}

fn app_in(db: &dyn Db, root: File) -> Option<AppId> {
    Some(AppId { root, framework: framework_index(db, root)? })
}

#[salsa::tracked(returns(copy))]
fn framework_index(db: &dyn Db, folder: File) -> Option<usize> {
    FRAMEWORKS.iter().position(|framework| framework.detect(db, folder))
}

pub fn is_app(db: &dyn Db, folder: File) -> bool {
    framework_index(db, folder).is_some()
}

/// The innermost app that holds `file`.
pub fn owner(db: &dyn Db, file: File) -> Option<AppId> {
    all(db).iter().rfind(|app| file.path(db).starts_with(app.root.path(db))).copied()
}

pub fn model(db: &dyn Db, app: AppId) -> &Model {
    app.framework().model(db, app.root)
}

/// The model without its places and findings: an edit that leaves this equal renders nothing.
pub fn facts(db: &dyn Db, app: AppId) -> &Arc<App> {
    #[salsa::tracked]
    fn facts(db: &dyn Db, _root: File, app: AppId) -> Arc<App> {
        model(db, app).facts.clone()
    }
    facts(db, app.root, app)
}

/// The app that `folder` is in, whether or not this project takes that app in.
#[salsa::tracked(returns(copy))]
pub fn around(db: &dyn Db, folder: File) -> Option<AppId> {
    let may_be_app = folder.path(db) == project::root(db) || workspace::is_package(db, folder);
    may_be_app
        .then(|| app_in(db, folder))
        .flatten()
        .or_else(|| around(db, project::parent(db, folder)?))
}

/// What an import stands for in `folder`, by the rules of its app's framework.
pub fn alias(db: &dyn Db, folder: File, specifier: &str) -> Option<PathBuf> {
    let app = around(db, folder)?;
    app.framework().alias(db, app.root, specifier)
}

/// The modules that have no fresh result.
#[salsa::tracked]
pub fn wanted(db: &dyn Db) -> Vec<Wanted> {
    let mut wanted = Vec::new();
    for &app in all(db).iter().filter(|_| project::evaluates(db)) {
        for (file, task) in app.framework().modules(db, app.root) {
            if let Status::Pending(_) = status(db, app.root, file, task) {
                wanted.push(want(db, app.root, file, task, None));
            }
        }
    }
    wanted
}
