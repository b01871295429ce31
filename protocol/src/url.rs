//! A route's URL: its segments, and when two URLs are one to a router.

use std::hash::{Hash, Hasher};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Segment<'a> {
    /// Fixed text, or text with a parameter inside it.
    Text(&'a str),
    /// What follows the `:`, such as `id` or `lang?`.
    Parameter(&'a str),
    /// `*`, or `*?` if it can match nothing.
    Rest { is_optional: bool },
}

impl<'a> Segment<'a> {
    /// The root has one segment, which is empty.
    pub fn all_of(url: &'a str) -> impl Iterator<Item = Self> {
        url.strip_prefix('/').unwrap_or(url).split('/').map(|segment| match segment {
            "*" | "*?" => Self::Rest { is_optional: segment == "*?" },
            _ => segment.strip_prefix(':').map_or(Self::Text(segment), Self::Parameter),
        })
    }
}

/// A URL, compared without the names of its parameters.
#[derive(Debug, Clone, Copy, Eq)]
pub struct Shape<'a>(pub &'a str);

impl<'a> Shape<'a> {
    fn segments(self) -> impl Iterator<Item = Segment<'a>> {
        Segment::all_of(self.0).map(|segment| match segment {
            Segment::Parameter(_) => Segment::Parameter(""),
            other => other,
        })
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
