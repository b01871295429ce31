//! The files that recent commits changed. Each commit is compared with its parent only once: the
//! result stays in this process, and in the cache for later ones.

use std::collections::BTreeMap;
use std::sync::Arc;

use agentsmap_analysis::Host;
use agentsmap_index::is_test;
use agentsmap_text::Text;
use gix::ObjectId;
use gix::objs::TreeRefIter;
use gix::objs::tree::EntryRef;
use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use super::rule::{Change, split};
use crate::history::objects::Objects;

pub(super) const MAX_COMMITS: usize = 3000;
/// A larger commit is a sweep or a release, in which anything changes with anything.
const MAX_FILES: usize = 80;
const JOB: &str = "change";

/// Each commit of the last walk, with its first parent. A commit's id fixes both.
static KNOWN: Mutex<BTreeMap<ObjectId, (ObjectId, Arc<Change>)>> = Mutex::new(BTreeMap::new());

/// The changes of `count` commits from `start` along first parents. It ends at one that cannot be read.
pub(super) fn read(
    objects: &mut Objects,
    start: ObjectId,
    count: usize,
    cache: &dyn Host,
    stop_if_cancelled: &dyn Fn(),
) -> Vec<Arc<Change>> {
    let _span = tracing::info_span!("log").entered();
    // No lock is held while git is read, since another question may be waiting.
    let recall = |id: ObjectId| KNOWN.lock().get(&id).cloned();
    let (mut log, mut walked, mut id) = (Vec::new(), FxHashSet::default(), start);
    while log.len() < count
        && let Some((parent, change)) = recall(id).or_else(|| step(objects, id, cache))
    {
        KNOWN.lock().insert(id, (parent, change.clone()));
        walked.insert(id);
        log.push(change);
        id = parent;
        stop_if_cancelled();
    }
    KNOWN.lock().retain(|id, _| walked.contains(id));
    log
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Files {
    added: Vec<String>,
    modified: Vec<String>,
    deleted: Vec<String>,
}

fn step(objects: &mut Objects, id: ObjectId, cache: &dyn Host) -> Option<(ObjectId, Arc<Change>)> {
    let (commit, key) = (objects.commit(id)?, Text::decode(id.to_string().as_bytes()));
    let parent = commit.parent?;
    let kept = cache.kept(&key, JOB).and_then(|bytes| postcard::from_bytes(&bytes).ok());
    let Files { added, modified, mut deleted } = kept.or_else(|| {
        let (old, mut files) = (objects.commit(parent)?.tree, Files::default());
        files.compare(&objects.repository, "", Some(old), Some(commit.tree))?;
        let files = if files.is_too_large() { Files::default() } else { files };
        cache.keep(&key, JOB, &|| postcard::to_stdvec(&files).unwrap_or_default());
        Some(files)
    })?;
    let mut written = [added.clone(), modified].concat();
    written.sort_unstable();
    deleted.sort_unstable();
    let added = added.into_iter().filter(|it| is_new_of_its_kind(it, &deleted)).collect();
    Some((parent, Arc::new(Change { tree: commit.tree, added, written, deleted })))
}

/// Tests have no companions, and a file whose name the same change `deleted` elsewhere only moved.
pub fn is_new_of_its_kind(path: &str, deleted: &[String]) -> bool {
    !is_test(path) && !deleted.iter().any(|it| split(it).1 == split(path).1)
}

impl Files {
    fn is_too_large(&self) -> bool {
        self.added.len() + self.modified.len() + self.deleted.len() > MAX_FILES
    }

    /// Adds what differs between two folders. It reads no file, and `None` is a folder that git lacks.
    fn compare(
        &mut self,
        repository: &gix::Repository,
        folder: &str,
        old: Option<ObjectId>,
        new: Option<ObjectId>,
    ) -> Option<()> {
        let read = |tree: Option<ObjectId>| match tree {
            Some(id) => Some(repository.find_tree(id).ok()?.detach().data),
            None => Some(Vec::new()),
        };
        let (old, new, hash) = (read(old)?, read(new)?, repository.object_hash());
        let entries = |data| TreeRefIter::from_bytes(data, hash).map_while(Result::ok).peekable();
        let (mut old, mut new) = (entries(&old), entries(&new));
        // Git keeps a folder's entries sorted, so the two lists are merged in one pass.
        while !self.is_too_large() {
            let order = match (old.peek(), new.peek()) {
                (Some(a), Some(b)) if a.filename == b.filename && a.mode == b.mode => {
                    std::cmp::Ordering::Equal
                }
                (Some(a), Some(b)) => a.cmp(b),
                (a, b) => b.is_some().cmp(&a.is_some()),
            };
            let (before, after) = (old.next_if(|_| order.is_le()), new.next_if(|_| order.is_ge()));
            let Some(entry) = before.or(after) else { break };
            let id = |entry: Option<EntryRef<'_>>| entry.map(|it| it.oid.to_owned());
            if before.map(|it| it.oid) == after.map(|it| it.oid) {
                continue;
            }
            let path = format!("{folder}{}", entry.filename);
            match (before, after) {
                _ if entry.mode.is_tree() => {
                    self.compare(repository, &(path + "/"), id(before), id(after))?
                }
                (None, _) => self.added.push(path),
                (_, None) => self.deleted.push(path),
                _ => self.modified.push(path),
            }
        }
        Some(())
    }
}
