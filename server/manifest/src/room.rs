//! How large a block may be: within its own budget, and short of the byte at which a host stops reading.

use agentsmap_db::{File, project, settings};
use agentsmap_frameworks::{Db, all_markers, apps};
use agentsmap_packages::workspace;
use agentsmap_text::{Markers, block, formatters};

use crate::targets::targets;

/// The blank line before a new block.
const GAP: u64 = 4;
/// What an index has besides its rows, with a few lines about shared packages.
const INDEX_FRAME: u64 = 900;
/// What a row of an index has besides its folder.
const INDEX_ROW: u64 = 40;

/// The bytes that are left for the body of the block in `home`.
#[salsa::tracked(returns(copy))]
pub(crate) fn of(db: &dyn Db, home: File, app: Option<apps::AppId>) -> u64 {
    let (settings, layout) = (settings::settings(db, home), app.map(|it| apps::layout(db, it)));
    let markers = layout.map_or(Markers::OURS, |it| it.markers);
    let names = targets(db, home, markers, layout.and_then(|it| it.targets.as_ref()));
    let left = names.iter().filter_map(|name| left_below_cap(db, home, name));
    let frame = formatters::update_block(b"", markers, "\n").map_or(0, |it| it.len() as u64);
    left.fold(settings.block_budget, u64::min).saturating_sub(frame)
}

/// What the target and the files that a host loads before it leave for the block. `None` if their
/// hand-written text is over the cap by itself, so that no block would fit.
fn left_below_cap(db: &dyn Db, home: File, name: &str) -> Option<u64> {
    let (target, own) = (File::at(db, &home.path(db).join(name)), settings::settings(db, home));
    let folders = project::upwards(db, target.folder(db));
    let folders = folders.take_while(|it| it.path(db).starts_with(project::outermost(db)));
    let (mut prose, mut above) = (0, Vec::new());
    for folder in folders {
        let (size, has_block) =
            hand_written(db, File::behind(db, &folder.path(db).join(target.name(db))));
        prose += size + GAP;
        let is_above = folder != home && home.path(db).starts_with(folder.path(db));
        above.extend((is_above && (has_block || workspace::is_root(db, folder))).then_some(folder));
    }
    let left = own.budget.checked_sub(prose)?;
    let at_most = |folder: &File| settings::settings(db, *folder).block_budget;
    // Its size takes a walk over the packages, so an index counts at its budget far from the cap.
    let is_close = left < own.block_budget + above.iter().map(at_most).sum::<u64>();
    let size = |folder: &File| match is_close && !apps::is_app(db, *folder) {
        true => index_size(db, *folder).min(at_most(folder)),
        false => at_most(folder),
    };
    Some(left.saturating_sub(above.iter().map(size).sum()))
}

/// An upper bound, from the names of the packages alone.
fn index_size(db: &dyn Db, home: File) -> u64 {
    let row = |it: &File| project::in_app(db, home, it.path(db)).len() as u64 + INDEX_ROW;
    INDEX_FRAME + workspace::candidates(db, home).iter().map(row).sum::<u64>()
}

/// The size of the text outside any block, which a write leaves as it is.
fn hand_written(db: &dyn Db, file: File) -> (u64, bool) {
    let text = file.text(db).unwrap_or_default();
    let found = all_markers().find_map(|it| block::find(text.as_bytes(), it).ok()?);
    let parts =
        found.as_ref().map_or([text, ""], |it| [&text[..it.whole.start], &text[it.whole.end..]]);
    (parts.iter().map(|it| it.trim().len() as u64).sum(), found.is_some())
}
