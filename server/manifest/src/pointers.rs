//! The lines that say where something is. One about a package that several apps share is stated once,
//! in the index of their monorepo.

use agentsmap_db::{File, project};
use agentsmap_frameworks::apps::{self, AppId};
use agentsmap_frameworks::{Db, Piece, Prose};
use agentsmap_packages::{self as packages, workspace};
use agentsmap_protocol::{RelativePath, Section, normalize};

use crate::prose::markdown;

pub(crate) const HEADING: &str = "## Where";

/// The lines that the app's own block states for `section`.
pub(crate) fn own(db: &dyn Db, app: AppId, section: Section) -> Vec<String> {
    let all = apps::layout(db, app).pointers.iter().filter(|it| it.0 == section);
    all.filter(|it| !is_shared(db, app, &it.1)).map(|it| markdown(&it.1)).collect()
}

/// The app's other lines, with paths that start at `home`.
pub(crate) fn shared(db: &dyn Db, app: AppId, home: File) -> Vec<String> {
    let rebased = |piece: &Piece| match piece {
        Piece::Name(path) if path.starts_with("../") => {
            let slash = if path.ends_with('/') { "/" } else { "" };
            let path = normalize(&app.root.path(db).join(path));
            Piece::Name(format!("{}{slash}", RelativePath::between(home.path(db), &path)))
        }
        other => other.clone(),
    };
    let all = apps::layout(db, app).pointers.iter().filter(|it| is_shared(db, app, &it.1));
    all.map(|(_, line)| line.pieces().iter().map(|it| markdown(&rebased(it).into())).collect())
        .collect()
}

/// A section, or nothing if there is no line.
pub(crate) fn section(lines: &[String]) -> String {
    if lines.is_empty() { String::new() } else { format!("\n{HEADING}\n{}\n", lines.join("\n")) }
}

/// Whether all of the line's files lie outside the app, the first in a package that another app uses too.
fn is_shared(db: &dyn Db, app: AppId, line: &Prose) -> bool {
    let paths = line.pieces().iter().filter_map(|piece| match piece {
        Piece::Name(name) if name.contains(['/', '.']) => Some(name),
        _ => None,
    });
    let paths: Vec<&String> = paths.collect();
    let Some(first) = paths.first().filter(|_| paths.iter().all(|it| it.starts_with("../"))) else {
        return false;
    };
    let path = normalize(&app.root.path(db).join(first));
    let package = project::upwards(db, &path).find(|it| packages::package_json(db, *it).is_some());
    package.is_some_and(|it| has_several_apps(db, it))
}

#[salsa::tracked(returns(copy))]
fn has_several_apps(db: &dyn Db, package: File) -> bool {
    let name = packages::package_json(db, package).as_ref().and_then(|it| it["name"].as_str());
    let root = project::upwards(db, package.path(db)).find(|it| workspace::is_root(db, *it));
    let Some((name, root)) = name.zip(root) else { return false };
    let lists_it = |folder: &File| {
        let manifest = packages::package_json(db, *folder).iter();
        manifest
            .flat_map(|it| [&it["dependencies"], &it["devDependencies"]])
            .any(|it| it[name].is_string())
    };
    let users = workspace::candidates(db, root).into_iter().filter(lists_it);
    users.filter(|it| apps::is_app(db, *it)).nth(1).is_some()
}
