//! What looks like an app and is not mapped. It is named, so that silence about it misleads no one.

use agentsmap_db::{File, project, settings};
use agentsmap_packages::{self as packages, workspace};
use agentsmap_protocol::Skipped;

use crate::frameworks::FRAMEWORKS;
use crate::python::project as python;
use crate::servers::{is_program, start_scripts, unread_framework};
use crate::{Db, Framework, apps};

#[salsa::tracked]
pub fn all(db: &dyn Db) -> Vec<Skipped> {
    let root = File::at(db, project::root(db));
    let folders = [root].into_iter().chain(workspace::candidates(db, root));
    let others = folders.filter(|it| !settings::skips_app(db, *it));
    let skip = |it: File| {
        Some(Skipped { reason: reason(db, it)?, root: project::relative(db, it).clone() })
    };
    others.filter_map(skip).collect()
}

fn reason(db: &dyn Db, folder: File) -> Option<String> {
    let is_app = apps::is_app(db, folder);
    if let Some(title) = python_framework(db, folder) {
        return Some(match is_app {
            true => format!("it holds a {title} app beside another, and a folder gets one map"),
            false => format!("it depends on {title}, and no app of that was found"),
        });
    }
    // A monorepo's root may list what its packages use.
    if is_app || workspace::is_root(db, folder) {
        return None;
    }
    if let Some(title) = unread_framework(db, folder) {
        return Some(format!("agentsmap does not read {title}"));
    }
    let title = FRAMEWORKS.iter().find(|it| seems_to_run(db, folder, **it))?.title();
    Some(match is_program(db, folder) {
        true => format!("it depends on {title}, and none of its routes was found"),
        false => format!("it depends on {title}, but its package.json is that of a library"),
    })
}

/// Whether the package depends on the framework, and has a script that may start it. A library's `dev`
/// script only builds it.
fn seems_to_run(db: &dyn Db, folder: File, framework: &dyn Framework) -> bool {
    let Some((package, name)) =
        packages::package_json(db, folder).as_ref().zip(framework.packages().first())
    else {
        return false;
    };
    let is_started = || {
        package["scripts"]["start"].is_string()
            || start_scripts(db, folder).any(|script| {
                script.split(' ').any(|word| word == *name)
                    || framework.is_server() && is_program(db, folder) && !script.starts_with("tsc")
            })
    };
    package["dependencies"][name].is_string() && is_started()
}

/// The framework that a deployed Python project declares, if no app lies in it or around it. A library
/// for a framework has neither a Dockerfile nor pinned requirements.
fn python_framework(db: &dyn Db, folder: File) -> Option<&'static str> {
    let is_deployed = ["Dockerfile", "Procfile", "manage.py", "requirements.txt"]
        .iter()
        .any(|it| project::holds(db, folder, it));
    let servers = FRAMEWORKS
        .iter()
        .filter(|it| it.is_server() && is_deployed && python::is_project(db, folder));
    let title = servers
        .map(|it| it.title())
        .find(|it| python::depends_on(db, folder, &it.to_lowercase()))?;
    let path = folder.path(db);
    let is_near = |app: &apps::AppId| {
        let root = app.root.path(db);
        app.framework().title() == title && (root.starts_with(path) || path.starts_with(root))
    };
    (!apps::all(db).iter().any(is_near)).then_some(title)
}
