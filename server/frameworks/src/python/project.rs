//! Whether a folder is a Python project, and which packages it declares.

use std::collections::BTreeSet;

use agentsmap_db::{File, Kind, project};
use agentsmap_index::{manifests, may_have};
use agentsmap_python::sources_below;
use agentsmap_python::syntax::each_expr;

use crate::Db;

#[salsa::tracked(returns(copy))]
pub(crate) fn is_project(db: &dyn Db, folder: File) -> bool {
    project::holds(db, folder, "manage.py") || !manifests_in(db, folder).is_empty()
}

/// Whether the project at `root` declares `package`, which is in lower case and has `-` for `_`.
pub(crate) fn depends_on(db: &dyn Db, root: File, package: &str) -> bool {
    dependencies(db, root).contains(package)
}

/// What the nearest folder with any declares, since requirements may lie above the code.
#[salsa::tracked]
pub(crate) fn dependencies(db: &dyn Db, root: File) -> BTreeSet<String> {
    let of_folder = |folder: File| -> BTreeSet<String> {
        let names = manifests_in(db, folder).into_iter().flat_map(|it| declared(db, it));
        names.map(|it| it.to_lowercase().replace(['_', '.'], "-")).collect()
    };
    project::upwards(db, root.path(db)).map(of_folder).find(|it| !it.is_empty()).unwrap_or_default()
}

/// The app's Python files that may have one of `words`, less those of a project further in. It parses nothing.
pub(crate) fn sources_with(db: &dyn Db, root: File, words: &[&str]) -> Vec<File> {
    let is_own = |file: &File| {
        let above = project::upwards(db, file.folder(db));
        let mut between = above.take_while(|it| *it != root);
        // A package that only lists what it needs besides is no project of its own.
        !between.any(|it| is_project(db, it) && !project::holds(db, it, "__init__.py"))
    };
    let all = sources_below(db, root).iter().copied();
    all.filter(|file| words.iter().any(|it| may_have(db, *file, it))).filter(is_own).collect()
}

fn manifests_in(db: &dyn Db, folder: File) -> Vec<File> {
    let mut found = Vec::new();
    for entry in folder.entries(db) {
        let (name, child) = (entry.name.as_str(), || folder.child(db, &entry.name));
        if name == "requirements" && entry.kind == Kind::Folder {
            let lists = child().entries(db).iter().filter(|it| it.name.ends_with(".txt"));
            found.extend(lists.map(|it| child().child(db, &it.name)));
        } else if ["pyproject.toml", "setup.py", "Pipfile"].contains(&name)
            || name.ends_with(".txt") && manifests::lists_packages(name)
        {
            found.push(child());
        }
    }
    // A module of a package may have the name of the build script.
    found.retain(|it| it.name(db) != "setup.py" || may_have(db, *it, "setuptools"));
    found
}

fn declared(db: &dyn Db, manifest: File) -> Vec<String> {
    let text = manifest.text(db).unwrap_or_default();
    let needs = match manifest.name(db) {
        "pyproject.toml" => manifests::read("pyproject.toml", text),
        "Pipfile" => {
            let table =
                text.trim_start_matches('\u{feff}').parse::<toml::Table>().unwrap_or_default();
            let packages = table.get("packages").and_then(|it| it.as_table());
            return packages.into_iter().flat_map(|it| it.keys().cloned()).collect();
        }
        "setup.py" => {
            let mut lines = Vec::new();
            let body = &agentsmap_python::module(db, manifest).body;
            each_expr(body, &mut |it| lines.extend(it.as_str()));
            manifests::read("requirements.txt", &lines.join("\n"))
        }
        _ => manifests::read("requirements.txt", text),
    };
    let packages = needs.into_iter().flatten().filter(|it| it.role == manifests::Role::Package);
    packages.map(|it| it.name).collect()
}
