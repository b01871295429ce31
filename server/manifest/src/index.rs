//! The list of a monorepo's apps, for the file at its root.

use agentsmap_db::{File, project, settings};
use agentsmap_frameworks::{Db, all_markers, apps, unread_framework};
use agentsmap_packages::workspace;
use agentsmap_protocol::{RelativePath, normalize};
use agentsmap_text::{Markers, block, cell};

use crate::opt_in;
use crate::targets::targets;

const UNREAD: &str = "\nThese have no map, since agentsmap does not read their frameworks: ";
pub(super) const HEADING: &str = "## Apps";

/// A section, or nothing if there is no app below `home`.
#[salsa::tracked]
pub(super) fn index(db: &dyn Db, home: File) -> String {
    let mut rows = String::new();
    // The first index is written together with the first blocks of its apps.
    let is_first = !opt_in::has_block(db, home, apps::owner(db, home));
    let is_listed = |app: &&apps::AppId| {
        opt_in::is_mapped(db, **app) || is_first && !settings::skips_app(db, app.root)
    };
    for &app in apps::below(db, home).iter().filter(is_listed) {
        let layout = apps::layout(db, app);
        let target =
            targets(db, app.root, layout.markers, layout.targets.as_ref()).into_iter().next();
        let path = normalize(&app.root.path(db).join(target.unwrap_or_default()));
        let path = cell::code(RelativePath::between(home.path(db), &path).as_str());
        rows += &format!("| {path} | {} |\n", app.framework().title());
    }
    if rows.is_empty() {
        return rows;
    }
    let packages = workspace::candidates(db, home).into_iter().filter(|it| !apps::is_app(db, *it));
    let unread = packages.filter_map(|folder| {
        Some(format!(
            "{} ({})",
            cell::code(&project::in_app(db, home, folder.path(db))),
            unread_framework(db, folder)?
        ))
    });
    let unread = unread.collect::<Vec<_>>().join(", ");
    let unread = if unread.is_empty() { unread } else { format!("{UNREAD}{unread}.\n") };
    format!(
        "\n{HEADING}\nEach has a map of its own. Read it before you work there.\n\n| Map | Framework |\n|---|---|\n{rows}{unread}"
    )
}

/// The folders of the maps that the index in `home` lists, as it was last written.
#[salsa::tracked]
pub fn listed_folders(db: &dyn Db, home: File) -> Vec<File> {
    let rows = written(db, home).lines().skip_while(|line| line.trim_end() != HEADING);
    let maps = rows.filter_map(|row| cell::leading_code(row.strip_prefix('|')?.trim_start()));
    maps.filter_map(|map| Some(File::at(db, normalize(&home.path(db).join(map)).parent()?)))
        .collect()
}

/// The folders that the index in `home` says have no map, as it was last written.
#[salsa::tracked]
pub(super) fn named_without_map(db: &dyn Db, home: File) -> Vec<File> {
    let line = written(db, home).lines().find_map(|line| line.strip_prefix(UNREAD.trim_start()));
    let names = line.unwrap_or_default().split("), ").filter_map(cell::leading_code);
    names.map(|name| File::at(db, &normalize(&home.path(db).join(name)))).collect()
}

fn written(db: &dyn Db, home: File) -> &str {
    let body = |name: &String| {
        let text = File::behind(db, &home.path(db).join(name)).text(db)?;
        let mut markers = all_markers();
        Some(&text[markers.find_map(|it| block::find(text.as_bytes(), it).ok()?)?.body])
    };
    targets(db, home, Markers::OURS, None).iter().find_map(body).unwrap_or_default()
}
