//! What the database may ask of the disk.

use std::path::Path;
use std::sync::Arc;

use agentsmap_text::Text;

use crate::checkout_state::Checkout;
use crate::history::{Answer, Head, Question};
pub use crate::kind::Kind;

pub const MAX_FILE_BYTES: u64 = 4 << 20;

/// Sorted by name, and empty for anything but a folder; or why the folder cannot be read.
pub type Listing = Result<Vec<Entry>, String>;

/// The outside world.
pub trait FileSystem: Send + Sync {
    fn read(&self, path: &Path) -> Content;
    /// Does not follow a link.
    fn kind(&self, path: &Path) -> Kind;
    fn list(&self, path: &Path) -> Listing;

    /// A number that differs once the file's text or the folder's listing may have changed. `None` if
    /// that cannot be told without reading it.
    fn stamp(&self, _path: &Path) -> Option<u64> {
        None
    }

    /// The content, and the [stamp](Self::stamp) that the file had just before.
    fn read_stamped(&self, path: &Path) -> (Content, Option<u64>) {
        let stamp = self.stamp(path);
        (self.read(path), stamp)
    }

    /// What an earlier run [kept](Self::keep) for this job on the same text.
    fn kept(&self, _text: &Text, _job: &str) -> Option<Vec<u8>> {
        None
    }

    fn keep(&self, _text: &Text, _job: &str, _result: &dyn Fn() -> Vec<u8>) {}

    /// `None` if there is no repository at `top`, or its index cannot be read.
    fn checkout(&self, _top: &Path) -> Option<Arc<Checkout>> {
        None
    }

    /// `None` if there is no repository at `top`, or it has no commit that can be read.
    fn head(&self, _top: &Path) -> Option<Head> {
        None
    }

    fn ask_history(&self, _top: &Path, _head: &Head, _question: &Question) -> Answer {
        Answer::default()
    }

    /// Grows whenever a pending answer has arrived.
    fn history_progress(&self) -> u64 {
        0
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Content {
    Missing,
    Text(Text),
    /// Over [`MAX_FILE_BYTES`].
    TooLarge,
    /// The file cannot be read, for this reason.
    Unreadable(String),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Entry {
    pub name: String,
    pub kind: Kind,
}
