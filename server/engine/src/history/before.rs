//! How the work tree differs from the commit that a change started from.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use agentsmap_analysis::history::Head;
use agentsmap_index::is_name_part;
use agentsmap_protocol::RelativePath;
use agentsmap_text::Text;
use gix::ObjectId;
use gix::index::entry::{Flags, Stat};
use rustc_hash::FxHashMap;

use super::objects::Objects;

pub struct Before {
    top: PathBuf,
    tree: ObjectId,
    objects: RefCell<Objects>,
    texts: RefCell<FxHashMap<ObjectId, Option<Text>>>,
}

impl Before {
    pub fn open(top: &Path, head: &Head) -> Option<Self> {
        let mut objects = Objects::open(top)?;
        let tree = objects.commit(ObjectId::from_hex(head.commit.as_bytes()).ok()?)?.tree;
        let (objects, texts) = (objects.into(), RefCell::default());
        Some(Self { top: top.to_path_buf(), tree, objects, texts })
    }

    /// Whether the file had `word`, or had a text that cannot be read.
    pub fn may_have_had(&self, path: &Path, word: &str) -> bool {
        let (mut objects, mut texts) = (self.objects.borrow_mut(), self.texts.borrow_mut());
        let item = objects.item(self.tree, RelativePath::between(&self.top, path).as_str());
        item.filter(|it| it.is_file()).is_some_and(|item| {
            let text = texts.entry(item.id).or_insert_with(|| objects.text(item.id));
            text.as_ref().map(Text::as_str).is_none_or(|text| {
                text.match_indices(word).any(|(at, _)| {
                    !text[..at].ends_with(is_name_part)
                        && !text[at + word.len()..].starts_with(is_name_part)
                })
            })
        })
    }

    /// The commit's files by their paths from the top, and whether each now differs or is gone.
    /// `text_now` is asked only for those that git's index does not vouch for.
    pub fn files<'a>(
        &self,
        text_now: impl Fn(&Path) -> Option<&'a str>,
    ) -> FxHashMap<String, bool> {
        let mut objects = self.objects.borrow_mut();
        let files = objects.added(None, self.tree);
        let index = objects.repository.open_index().ok();
        let is_as_staged = |name: &str, path: &Path, id: ObjectId| {
            let index = index.as_ref()?;
            let entry = index.entry_by_path(name.into()).filter(|it| it.id == id)?;
            if entry.flags.contains(Flags::SKIP_WORKTREE) {
                return Some(true);
            }
            let now = Stat::from_fs(&gix::index::fs::Metadata::from_path_no_follow(path).ok()?);
            let options = gix::index::entry::stat::Options::default();
            Some(
                entry.stat.matches(&now.ok()?, options)
                    && !entry.stat.is_racy(index.timestamp(), options),
            )
        };
        let differs = |name: &str, id: ObjectId| {
            let path = self.top.join(name);
            // Git may have converted the line endings on checkout.
            let is_same = || Some(text_now(&path)?.lines().eq(objects.text(id)?.as_str().lines()));
            is_as_staged(name, &path, id) != Some(true) && is_same() != Some(true)
        };
        files.iter().map(|(name, id)| (name.clone(), differs(name, *id))).collect()
    }
}
