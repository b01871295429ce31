//! A file's bytes as text, however an editor saved them.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use encoding_rs::UTF_8;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// Decoded text without a byte order mark. Equal bytes give equal texts.
///
/// A large project's text would fill the memory, and little of it is needed twice. So a text may be
/// only its [`Summary`], and a way to read it again.
#[derive(Clone)]
pub struct Text(Arc<Inner>);

struct Inner {
    summary: Summary,
    kept: OnceLock<Arc<str>>,
    read_again: Option<Box<dyn Fn() -> Vec<u8> + Send + Sync>>,
    /// Reading again gave other bytes, so what was learnt from this text is not that of its summary.
    is_torn: AtomicBool,
}

/// What tells one text from another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    hash: u64,
    length: usize,
    encoding: Encoding,
}

thread_local! {
    /// Several questions about one file mostly come in a row.
    static LAST_READ: RefCell<Option<(Summary, Arc<str>)>> = const { RefCell::new(None) };
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Encoding {
    /// UTF-8, or a legacy encoding whose other bytes are read as U+FFFD.
    AsciiCompatible,
    Utf16,
    /// It has a NUL byte, as an encrypted file and UTF-16 without a byte order mark do.
    Binary,
}

impl Encoding {
    /// Only a byte order mark says that a file is UTF-16.
    pub fn of(bytes: &[u8]) -> Self {
        match encoding_rs::Encoding::for_bom(bytes) {
            Some((encoding, _)) if encoding != UTF_8 => Self::Utf16,
            _ if memchr::memchr(0, bytes).is_some() => Self::Binary,
            _ => Self::AsciiCompatible,
        }
    }
}

impl Summary {
    /// The text is also left at hand, for a [`Text::unloaded`] that is about to be used.
    pub fn of(bytes: &[u8]) -> Self {
        let (summary, text) = decode(bytes);
        LAST_READ.set(Some((summary, text)));
        summary
    }
}

impl Text {
    pub fn decode(bytes: &[u8]) -> Self {
        let (summary, text) = decode(bytes);
        Self(Arc::new(Inner {
            summary,
            kept: text.into(),
            read_again: None,
            is_torn: false.into(),
        }))
    }

    /// A text that is read only when it is needed.
    pub fn unloaded(summary: Summary, read: impl Fn() -> Vec<u8> + Send + Sync + 'static) -> Self {
        let (kept, is_torn) = Default::default();
        Self(Arc::new(Inner { summary, kept, read_again: Some(Box::new(read)), is_torn }))
    }

    /// The text stays in memory from now on. For one look, use [`Self::load`].
    pub fn as_str(&self) -> &str {
        self.0.kept.get_or_init(|| self.load())
    }

    pub fn load(&self) -> Arc<str> {
        let Inner { summary, kept, read_again, is_torn } = &*self.0;
        let last = || LAST_READ.with_borrow(|it| it.clone().filter(|it| it.0 == *summary));
        kept.get().cloned().or_else(|| Some(last()?.1)).unwrap_or_else(|| {
            let (found, text) = decode(&read_again.as_ref().map(|read| read()).unwrap_or_default());
            is_torn.fetch_or(found != *summary, Ordering::Relaxed);
            LAST_READ.set(Some((found, text.clone())));
            text
        })
    }

    /// Whether the file had changed when it was read again. Such a text equals no other, so it is
    /// replaced at the next look, and nothing that was learnt from it is kept.
    pub fn is_torn(&self) -> bool {
        self.0.is_torn.load(Ordering::Relaxed)
    }

    /// XXH3-64 of the bytes, as a worker reports it too.
    pub fn digest(&self) -> u64 {
        self.0.summary.hash
    }

    /// The number of bytes of the decoded text.
    pub fn size(&self) -> usize {
        self.0.summary.length
    }

    pub fn encoding(&self) -> Encoding {
        self.0.summary.encoding
    }
}

fn decode(bytes: &[u8]) -> (Summary, Arc<str>) {
    let (text, ..) = UTF_8.decode(bytes);
    (
        Summary { hash: xxh3_64(bytes), length: text.len(), encoding: Encoding::of(bytes) },
        text.into(),
    )
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || self.0.summary == other.0.summary && !self.is_torn() && !other.is_torn()
    }
}

impl Eq for Text {}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.digest() ^ u64::from(self.is_torn())).hash(state);
    }
}

impl std::fmt::Debug for Text {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.summary.fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_whose_file_changed_before_it_was_read_equals_no_other() {
        let summary = Summary::of(b"tea");
        Summary::of(b"another file");
        let [same, changed] = [b"tea", b"pot"].map(|now| Text::unloaded(summary, || now.to_vec()));
        assert_eq!([changed.as_str(), same.as_str()], ["pot", "tea"]);
        assert_eq!([&same, &changed].map(|it| *it == Text::decode(b"tea")), [true, false]);
    }
}
