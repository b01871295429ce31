//! When two URLs are one to a router.

use std::hash::{Hash, Hasher};

/// A URL, compared without the names of its parameters.
#[derive(Clone, Copy, Eq)]
pub struct Shape<'a>(pub &'a str);

impl<'a> Shape<'a> {
    fn segments(self) -> impl Iterator<Item = &'a [u8]> {
        let segments = self.0.as_bytes().split(|byte| *byte == b'/');
        segments.map(|segment| if segment.starts_with(b":") { b":" } else { segment })
    }
}

impl PartialEq for Shape<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.segments().eq(other.segments())
    }
}

impl Hash for Shape<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.segments().for_each(|segment| segment.hash(state));
    }
}
