//! Commits, folders and files from git's object store. What cannot be read is `None`, as in a shallow
//! or a partial clone.

use std::path::Path;
use std::sync::Arc;

use agentsmap_analysis::MAX_FILE_BYTES;
use agentsmap_analysis::history::Head;
use agentsmap_text::Text;
use gix::ObjectId;
use gix::object::tree::EntryKind;
use rustc_hash::FxHashMap;

/// The bytes kept of delta bases, which the versions of one file share.
const PACK_CACHE_BYTES: usize = 8 << 20;

pub(super) struct Objects {
    pub repository: gix::Repository,
    commits: FxHashMap<ObjectId, Option<Commit>>,
    trees: FxHashMap<ObjectId, Arc<[Item]>>,
}

#[derive(Clone, Copy)]
pub(super) struct Commit {
    pub id: ObjectId,
    pub tree: ObjectId,
    pub parent: Option<ObjectId>,
    /// The second parent of a merge.
    pub merged: Option<ObjectId>,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Item {
    pub name: Box<str>,
    pub id: ObjectId,
    pub kind: EntryKind,
}

pub fn head(top: &Path) -> Option<Head> {
    let repository = open(top)?;
    let cuts = repository.shallow_commits().ok()?;
    Some(Head {
        commit: repository.head_id().ok()?.to_string(),
        cuts: cuts.iter().flat_map(|cuts| cuts.iter()).map(ObjectId::to_string).collect(),
    })
}

/// The user's own config and `GIT_DIR` are left out, since they may describe another repository.
fn open(top: &Path) -> Option<gix::Repository> {
    gix::open_opts(top, gix::open::Options::isolated()).ok()
}

impl Item {
    pub fn is_folder(&self) -> bool {
        self.kind == EntryKind::Tree
    }

    pub fn is_file(&self) -> bool {
        matches!(self.kind, EntryKind::Blob | EntryKind::BlobExecutable)
    }
}

impl Objects {
    pub fn open(top: &Path) -> Option<Self> {
        let mut repository = open(top)?;
        repository.objects.set_pack_cache(|| {
            Box::new(gix::odb::pack::cache::lru::MemoryCappedHashmap::new(PACK_CACHE_BYTES))
        });
        // Otherwise each missing object makes gix look at all packs again.
        repository.objects.refresh_never();
        Some(Self { repository, commits: FxHashMap::default(), trees: FxHashMap::default() })
    }

    pub fn commit(&mut self, id: ObjectId) -> Option<Commit> {
        let read = || {
            let commit = self.repository.find_commit(id).ok()?;
            let mut parents = commit.parent_ids().map(gix::Id::detach);
            let tree = commit.tree_id().ok()?.detach();
            Some(Commit { id, tree, parent: parents.next(), merged: parents.next() })
        };
        *self.commits.entry(id).or_insert_with(read)
    }

    /// The day of a commit, in its committer's own time zone.
    pub fn day(&self, id: ObjectId) -> Option<String> {
        let time = self.repository.find_commit(id).ok()?.time().ok()?;
        time.format(gix::date::time::format::SHORT).ok()
    }

    pub fn items(&mut self, tree: ObjectId) -> Arc<[Item]> {
        let read = || {
            let Ok(tree) = self.repository.find_tree(tree) else { return Arc::default() };
            let items = tree.iter().map_while(Result::ok).map(|entry| Item {
                name: entry.filename().to_string().into(),
                id: entry.object_id(),
                kind: entry.mode().kind(),
            });
            items.collect()
        };
        self.trees.entry(tree).or_insert_with(read).clone()
    }

    pub fn item(&mut self, tree: ObjectId, path: &str) -> Option<Item> {
        let top = Item { name: "".into(), id: tree, kind: EntryKind::Tree };
        path.split('/').filter(|name| !name.is_empty()).try_fold(top, |folder, name| {
            let items = folder.is_folder().then(|| self.items(folder.id))?;
            items.iter().find(|item| *item.name == *name).cloned()
        })
    }

    pub fn text(&self, file: ObjectId) -> Option<Text> {
        let size = self.repository.find_header(file).ok()?.size();
        let blob = (size <= MAX_FILE_BYTES).then(|| self.repository.find_blob(file).ok())??;
        Some(Text::decode(&blob.data))
    }

    pub fn text_at(&mut self, tree: ObjectId, path: &str) -> Option<Text> {
        let file = self.item(tree, path).filter(Item::is_file)?;
        self.text(file.id)
    }

    /// Whether this clone lacks a folder or a file of `tree`, among those that differ in `other`.
    pub fn lacks_part_of(&mut self, tree: ObjectId, other: Option<ObjectId>) -> bool {
        let others = other.map(|other| self.items(other)).unwrap_or_default();
        let others: FxHashMap<&str, &Item> = others.iter().map(|it| (&*it.name, it)).collect();
        self.repository.find_tree(tree).is_err()
            || self.items(tree).iter().any(|item| match others.get(&*item.name) {
                Some(other) if other.id == item.id => false,
                other if item.is_folder() => {
                    self.lacks_part_of(item.id, other.filter(|it| it.is_folder()).map(|it| it.id))
                }
                // A submodule's commit is in another repository.
                _ => item.kind != EntryKind::Commit && !self.repository.has_object(item.id),
            })
    }

    /// Each file of the tree `new` at a path where the tree `old` has nothing.
    pub fn added(&mut self, old: Option<ObjectId>, new: ObjectId) -> Vec<(String, ObjectId)> {
        let before = old.map(|old| self.items(old)).unwrap_or_default();
        let mut added = Vec::new();
        for item in self.items(new).iter() {
            match before.iter().find(|it| it.name == item.name) {
                Some(old) if old.id == item.id => {}
                old if item.is_folder() => {
                    let below =
                        self.added(old.filter(|it| it.is_folder()).map(|it| it.id), item.id);
                    added.extend(
                        below.into_iter().map(|(it, id)| (format!("{}/{it}", item.name), id)),
                    );
                }
                None if item.is_file() => added.push((item.name.to_string(), item.id)),
                _ => {}
            }
        }
        added
    }
}
