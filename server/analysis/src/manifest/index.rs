//! The list of a monorepo's apps, for the file at its root.

use agentsmap_protocol::{RelativePath, normalize};

use super::{cell, targets};
use crate::database::Db;
use crate::project;

/// A section, or nothing if there is no app below the root.
#[salsa::tracked]
pub(super) fn index(db: &dyn Db) -> String {
    let mut rows = String::new();
    for &app in project::apps(db).iter().filter(|app| app.root.path(db) != project::root(db)) {
        let layout = app.framework().layout(db, app.root);
        let target =
            targets(db, app.root, layout.markers, layout.targets.as_ref()).into_iter().next();
        let path = normalize(&app.root.path(db).join(target.unwrap_or_default()));
        let path = cell::code(RelativePath::between(project::root(db), &path).as_str());
        rows += &format!("| {path} | {} |\n", app.framework().title());
    }
    if rows.is_empty() {
        return rows;
    }
    format!(
        "\n## Apps\nEach has a map of its own. Read it before you work there.\n\n| Map | Framework |\n|---|---|\n{rows}"
    )
}
