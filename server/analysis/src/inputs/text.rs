//! A file's bytes as text, however an editor saved them.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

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
}

impl Encoding {
    pub fn of(bytes: &[u8]) -> Self {
        if utf16_decoder(bytes).is_some() { Self::Utf16 } else { Self::AsciiCompatible }
    }
}

impl Text {
    pub fn decode(bytes: &[u8]) -> Self {
        let text = match utf16_decoder(bytes) {
            Some(unit) => {
                let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
                String::from_utf16_lossy(&units).into()
            }
            // `from_utf8` is several times faster on valid text.
            None => {
                str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Into::into)
            }
        };
        Self {
            text: text.trim_start_matches('\u{feff}').into(),
            hash: xxh3_64(bytes),
            encoding: Encoding::of(bytes),
        }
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

fn utf16_decoder(bytes: &[u8]) -> Option<fn([u8; 2]) -> u16> {
    match bytes {
        [0xFF, 0xFE, ..] | [1..=127, 0, 1..=127, 0, ..] => Some(u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=127, 0, 1..=127, ..] => Some(u16::from_be_bytes),
        _ => None,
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
