//! The files of an earlier commit, as the analysis would have seen them then.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use agentsmap_analysis::history::{Answer, Head, Question};
use agentsmap_analysis::{
    Checkout, Content, Detail, Dialect, Entry, FileSystem, Host, Kind, Listing, Parsed,
};
use agentsmap_protocol::RelativePath;
use agentsmap_text::Text;
use anyhow::{Context, Result, ensure};
use gix::ObjectId;
use gix::object::tree::EntryKind;

use super::answers::Answers;
use super::objects::{Item, Objects};

const MAX_LINKS: usize = 40;

pub struct Snapshot {
    top: PathBuf,
    head: Head,
    tree: ObjectId,
    objects: Mutex<Objects>,
    answers: Answers,
    /// It parses, and gives what lies outside the repository.
    present: Arc<dyn Host>,
}

impl Snapshot {
    /// Opens the commit at which `HEAD` parted from `revision`.
    pub fn where_branched(top: &Path, revision: &str, present: Arc<dyn Host>) -> Result<Self> {
        let (mut objects, head) = Objects::open(top).zip(present.head(top)).with_context(|| {
            format!("{} has no git history. Run this in a clone, or without --since", top.display())
        })?;
        let fix = match head.cuts.is_empty() {
            true => "Name a branch, tag or commit that shares history with HEAD",
            false => "This clone is shallow: run `git fetch --unshallow`, and fetch that branch",
        };
        let repository = &objects.repository;
        let named = repository.rev_parse_single(format!("{revision}^{{commit}}").as_str()).ok();
        let named = named.with_context(|| format!("git knows no commit `{revision}`. {fix}"))?;
        let now = repository.head_id()?.detach();
        let base = repository.merge_base(named, now).ok().flatten();
        let base = base.map(gix::Id::detach).and_then(|base| objects.commit(base));
        let base =
            base.with_context(|| format!("`{revision}` shares no commit with HEAD. {fix}"))?;
        // Without the old text of a file, its old findings would look new.
        let now = objects.commit(now).map(|commit| commit.tree);
        ensure!(
            !objects.lacks_part_of(base.tree, now),
            "this partial clone lacks files of the commit at which HEAD parted from `{revision}`, so \
             it is unknown which findings are new. Fetch them with `git diff --shortstat {} HEAD`, \
             and run this again",
            base.id.to_hex_with_len(12)
        );
        Ok(Self {
            top: top.to_path_buf(),
            head: Head { commit: base.id.to_string(), ..head },
            tree: base.tree,
            objects: Mutex::new(objects),
            answers: Answers::default(),
            present,
        })
    }

    fn with<T>(&self, work: impl FnOnce(&mut Objects) -> T) -> T {
        work(&mut self.objects.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn holds(&self, path: &Path) -> bool {
        path.starts_with(&self.top) && !path.starts_with(self.top.join(".git"))
    }

    fn item(&self, path: &Path) -> Option<Item> {
        let inside = RelativePath::between(&self.top, path);
        let inside = if path == self.top { "" } else { inside.as_str() };
        self.with(|objects| objects.item(self.tree, inside))
    }

    /// The item that `path` leads to, if it is a link.
    fn item_behind(&self, path: &Path) -> Option<Item> {
        let mut path = path.to_path_buf();
        for _ in 0..MAX_LINKS {
            let item = self.item(&path)?;
            let Kind::Link(target) = self.kind_of(&item) else { return Some(item) };
            path = agentsmap_protocol::normalize(&path.parent()?.join(target));
        }
        None
    }

    fn kind_of(&self, item: &Item) -> Kind {
        match item.kind {
            EntryKind::Tree | EntryKind::Commit => Kind::Folder,
            EntryKind::Blob | EntryKind::BlobExecutable => Kind::File,
            EntryKind::Link => {
                let target = self.with(|objects| objects.text(item.id));
                target.map_or(Kind::Missing, |target| Kind::Link(target.as_str().into()))
            }
        }
    }
}

impl Host for Snapshot {
    fn parse(&self, text: &Text, dialect: Dialect, detail: Detail) -> Arc<Parsed> {
        self.present.parse(text, dialect, detail)
    }
}

impl FileSystem for Snapshot {
    fn read(&self, path: &Path) -> Content {
        if !self.holds(path) {
            return self.present.read(path);
        }
        let Some(file) = self.item_behind(path) else { return Content::Missing };
        let text = self.with(|objects| objects.text(file.id));
        text.map_or_else(|| Content::Unreadable("git lacks its text".to_owned()), Content::Text)
    }

    fn kind(&self, path: &Path) -> Kind {
        match self.holds(path) {
            true => self.item(path).map_or(Kind::Missing, |item| self.kind_of(&item)),
            false => self.present.kind(path),
        }
    }

    fn list(&self, path: &Path) -> Listing {
        if !self.holds(path) {
            return self.present.list(path);
        }
        let folder = self.item_behind(path).filter(Item::is_folder);
        let items = folder.map(|it| self.with(|objects| objects.items(it.id))).unwrap_or_default();
        let entry = |item: &Item| Entry { name: item.name.to_string(), kind: self.kind_of(item) };
        let mut entries: Vec<Entry> = items.iter().map(entry).collect();
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    }

    /// The commit has all of its files, whichever of them are checked out now.
    fn checkout(&self, top: &Path) -> Option<Arc<Checkout>> {
        let tracked = self.present.checkout(top)?.tracked.clone();
        Some(Arc::new(Checkout { tracked, ..Checkout::default() }))
    }

    fn head(&self, _top: &Path) -> Option<Head> {
        Some(self.head.clone())
    }

    fn ask_history(&self, top: &Path, head: &Head, question: &Question) -> Answer {
        self.answers.ask(top, head, question)
    }
}
