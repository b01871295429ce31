//! A file's bytes as text, however an editor saved them.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use encoding_rs::UTF_8;
use xxhash_rust::xxh3::xxh3_64;

/// Decoded text without a byte order mark. Equal bytes give equal texts.
#[derive(Debug, Clone)]
pub struct Text {
    text: Arc<str>,
    hash: u64,
    encoding: Encoding,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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

impl Text {
    pub fn decode(bytes: &[u8]) -> Self {
        let (text, ..) = UTF_8.decode(bytes);
        Self { text: text.into(), hash: xxh3_64(bytes), encoding: Encoding::of(bytes) }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// XXH3-64 of the bytes, as a worker reports it too.
    pub fn digest(&self) -> u64 {
        self.hash
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash && self.text == other.text
    }
}

impl Eq for Text {}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.hash.hash(state);
    }
}
