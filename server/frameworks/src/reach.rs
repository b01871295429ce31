//! Where an app's code is.

use agentsmap_code::usage::Handler;
use agentsmap_db::File;

use crate::Db;

/// All that an app's facts are read from. Finding it must parse as little as possible, since it
/// says what to parse on several threads.
#[derive(Default)]
pub struct Reach {
    /// The app's own code. What that imports counts too.
    pub sources: Vec<Source>,
    /// The files that hold facts but whose imports do not count, such as MDX pages.
    pub documents: Vec<File>,
    /// The folders that its router searches, through links too.
    pub routers: Vec<File>,
    /// The folders that are searched for its other code.
    pub code: Vec<File>,
    /// The folders that both searches leave out.
    pub skipped: Vec<File>,
}

/// A query for the handlers that one file exports.
pub type ReadHandlers = fn(&dyn Db, File) -> &Vec<Handler>;

#[derive(Clone, Copy)]
pub struct Source {
    pub file: File,
    /// The file defines an item, so it is parsed even if it imports nothing.
    pub is_item: bool,
    /// If the file is an endpoint, the thread that parses it runs this while it still has the tree.
    pub handlers: Option<ReadHandlers>,
}

impl Source {
    pub fn plain(file: File) -> Self {
        Self { file, is_item: false, handlers: None }
    }

    pub(crate) fn item(file: File) -> Self {
        Self { is_item: true, ..Self::plain(file) }
    }

    pub(crate) fn endpoint(file: File, read: ReadHandlers) -> Self {
        Self { handlers: Some(read), ..Self::item(file) }
    }

    /// `files` in their order, each as `known` describes it, or else plain.
    pub(crate) fn all(files: &[File], known: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let known: rustc_hash::FxHashMap<_, _> =
            known.into_iter().map(|it| (it.file, it)).collect();
        files.iter().map(|file| known.get(file).copied().unwrap_or(Self::plain(*file))).collect()
    }
}

/// `sources` with what they import. A framework and its libraries share this one walk.
#[salsa::tracked]
pub(crate) fn with_imports(db: &dyn Db, _root: File, sources: Vec<File>) -> Vec<File> {
    agentsmap_code::with_imports(db, sources)
}
