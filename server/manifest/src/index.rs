//! The list of a monorepo's apps, for the file at its root.

use agentsmap_db::File;
use agentsmap_frameworks::{Db, all_markers, apps};
use agentsmap_protocol::{RelativePath, normalize};
use agentsmap_text::{Markers, block, cell};

use crate::targets::targets;

const HEADING: &str = "## Apps";

/// A section, or nothing if there is no app below `home`.
#[salsa::tracked]
pub(super) fn index(db: &dyn Db, home: File) -> String {
    let mut rows = String::new();
    for &app in apps::below(db, home) {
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
    format!(
        "\n{HEADING}\nEach has a map of its own. Read it before you work there.\n\n| Map | Framework |\n|---|---|\n{rows}"
    )
}

/// The folders of the maps that the index in `home` lists, as it was last written.
#[salsa::tracked]
pub fn listed_folders(db: &dyn Db, home: File) -> Vec<File> {
    let body = |name: &String| {
        let text = File::behind(db, &home.path(db).join(name)).text(db)?;
        let mut markers = all_markers();
        Some(&text[markers.find_map(|it| block::find(text.as_bytes(), it).ok()?)?.body])
    };
    let body = targets(db, home, Markers::OURS, None).iter().find_map(body).unwrap_or_default();
    let rows = body.lines().skip_while(|line| line.trim_end() != HEADING);
    let maps = rows.filter_map(|row| cell::leading_code(row.strip_prefix('|')?.trim_start()));
    maps.filter_map(|map| Some(File::at(db, normalize(&home.path(db).join(map)).parent()?)))
        .collect()
}
