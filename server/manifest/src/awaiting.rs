//! Apps of a framework that the release of format 1 did not read. A project that passed `check` before
//! must still pass it, so such an app needs no block until `generate` has given it one.

use agentsmap_db::File;
use agentsmap_frameworks::apps::{self, AppId};
use agentsmap_frameworks::{Db, all_markers};
use agentsmap_text::{block, formatters};

use crate::notice::DETAILS;
use crate::targets::targets;

pub fn awaits_block(db: &dyn Db, app: AppId) -> bool {
    #[salsa::tracked(returns(copy))]
    fn has_own_block(db: &dyn Db, root: File, app: AppId) -> bool {
        let layout = apps::layout(db, app);
        targets(db, root, layout.markers, layout.targets.as_ref()).iter().any(|name| {
            let text = File::behind(db, &root.path(db).join(name)).text(db).unwrap_or_default();
            // The list of a monorepo's apps may stand in the same file, and is not this app's block.
            all_markers().any(|markers| match block::find(text.as_bytes(), markers) {
                Ok(block) => block
                    .is_some_and(|it| formatters::single_spaced(&text[it.body]).contains(DETAILS)),
                Err(_) => true,
            })
        })
    }
    !app.framework().is_in_format_1() && !has_own_block(db, app.root, app)
}
