//! What one commit renamed a file, a folder or a definition to.

use agentsmap_analysis::history::{SAME_FILE, Subject, likeness};
use gix::ObjectId;

use super::objects::Objects;

/// The most new files whose text is compared with that of a deleted one.
const MAX_COMPARED: usize = 100;
/// How many of a folder's files must agree on where it went.
const WITNESSES: usize = 5;

/// The new path or name of the subject, which was at `path` in the tree `old`.
pub(super) fn successor(
    objects: &mut Objects,
    subject: &Subject,
    path: &str,
    old: ObjectId,
    new: ObjectId,
) -> Option<String> {
    let (item, added) = (objects.item(old, path)?, objects.added(Some(old), new));
    match subject {
        Subject::Dependencies | Subject::Member { .. } => None,
        Subject::Defined(vocabulary, name) => {
            let after = match objects.text_at(new, path) {
                Some(text) => text,
                None => objects.text(moved_file(objects, &added, path, item.id)?.1)?,
            };
            let before = objects.text(item.id)?;
            agentsmap_index::successor(
                *vocabulary,
                &item.name,
                name,
                before.as_str(),
                after.as_str(),
            )
        }
        Subject::Path { .. } if item.is_folder() => {
            let mut files = objects.added(None, item.id);
            // Empty files are all alike, so they witness nothing.
            files.retain(|(_, id)| !id.is_empty_blob());
            let step = files.len().div_ceil(WITNESSES).max(1);
            let mut homes = files.iter().step_by(step).map(|(inside, id)| {
                let (moved, _) = moved_file(objects, &added, inside, *id)?;
                moved.strip_suffix(inside)?.strip_suffix('/')
            });
            let first = homes.next()??;
            homes.all(|home| home == Some(first)).then(|| first.to_owned())
        }
        Subject::Path { .. } => Some(moved_file(objects, &added, path, item.id)?.0.clone()),
    }
}

/// The new file that is most like the deleted one, if it is the only one that is so.
fn moved_file<'a>(
    objects: &Objects,
    added: &'a [(String, ObjectId)],
    path: &str,
    id: ObjectId,
) -> Option<&'a (String, ObjectId)> {
    let old = objects.text(id)?;
    let shared_end =
        |other: &str| path.rsplit('/').zip(other.rsplit('/')).take_while(|(a, b)| a == b).count();
    let mut candidates: Vec<_> = added.iter().collect();
    candidates.sort_by_key(|(other, other_id)| (*other_id != id, usize::MAX - shared_end(other)));
    let score = |file: &'a (String, ObjectId)| {
        let likeness = likeness(old.as_str(), objects.text(file.1)?.as_str());
        (likeness >= SAME_FILE).then(|| ((shared_end(&file.0), (likeness * 100.0) as u32), file))
    };
    let mut scored: Vec<_> = candidates.into_iter().take(MAX_COMPARED).filter_map(score).collect();
    scored.sort_by_key(|(score, _)| *score);
    let (best, file) = scored.pop()?;
    scored.last().is_none_or(|(second, _)| *second < best).then_some(file)
}
