//! Lists the packages that manifests have named. It reads a few commits, and of each only the folders
//! that no later one has too.

use std::collections::BTreeSet;

use agentsmap_analysis::history::{Head, Question, Vocabulary};
use gix::ObjectId;
use rustc_hash::FxHashSet;

use super::definitions::Definitions;
use super::objects::Objects;
use super::removal::trees_since_written;
use super::subjects::INSTALLED;

pub(super) fn dependencies(
    objects: &mut Objects,
    definitions: &mut Definitions,
    head: &Head,
    question: &Question,
) -> Option<Vec<String>> {
    let head = objects.commit(ObjectId::from_hex(head.commit.as_bytes()).ok()?)?;
    let mut seen = FxHashSet::default();
    let now = named_below(objects, definitions, vec![head.tree], &mut seen);
    if question.document.is_empty() {
        return Some(Vec::from_iter(now));
    }
    let earlier = trees_since_written(objects, head, question)?;
    let then = named_below(objects, definitions, earlier, &mut seen);
    Some(then.difference(&now).cloned().collect())
}

fn named_below(
    objects: &mut Objects,
    definitions: &mut Definitions,
    mut folders: Vec<ObjectId>,
    seen: &mut FxHashSet<ObjectId>,
) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    while let Some(folder) = folders.pop() {
        if !seen.insert(folder) {
            continue;
        }
        for item in objects.items(folder).iter() {
            if item.is_folder() && !INSTALLED.contains(&&*item.name) {
                folders.push(item.id);
            }
            let named = definitions.all(objects, item, Vocabulary::Dependencies);
            if !named.is_empty() && seen.insert(item.id) {
                names.extend(named.iter().cloned());
            }
        }
    }
    names
}
