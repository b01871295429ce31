//! Which apps have asked for a block. The others get one only when the user says so.

use agentsmap_db::{File, settings};
use agentsmap_frameworks::apps::{self, AppId};
use agentsmap_frameworks::{Db, all_markers};

use crate::targets::{has_markers, targets};

/// Whether the app's block is kept true: it has one, or must have one.
pub fn is_mapped(db: &dyn Db, app: AppId) -> bool {
    !settings::skips_app(db, app.root) && expects_block(db, app.root, Some(app))
}

/// Whether a missing or stale block is a finding. Without `app`, the block is the index in `home`.
pub(crate) fn expects_block(db: &dyn Db, home: File, app: Option<AppId>) -> bool {
    app.is_some_and(|app| app.framework().parts().own_block.is_some())
        || settings::settings(db, home).targets.as_ref().is_some_and(|it| !it.is_empty())
        || has_block(db, home, app)
}

/// Whether any target of `app`, or of the index in `home`, has a block.
pub(crate) fn has_block(db: &dyn Db, home: File, app: Option<AppId>) -> bool {
    let configured = app.and_then(|app| apps::layout(db, app).targets.as_ref());
    all_markers().any(|markers| {
        let mut names = targets(db, home, markers, configured).into_iter();
        names.any(|name| has_markers(db, File::behind(db, &home.path(db).join(name)), markers))
    })
}
