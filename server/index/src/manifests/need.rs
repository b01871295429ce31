//! One thing that a manifest asks for.

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Need {
    pub name: String,
    /// As npm or pip would write it. It is empty if the file gives none.
    pub range: String,
    pub role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Package,
    /// A runtime or a toolchain, of which no other version works.
    Required,
    /// A runtime or a toolchain, in the version that the project picks for its own use.
    Chosen,
}

pub(super) type Reader = fn(&str) -> Option<Vec<Need>>;

impl Role {
    pub(super) fn of(self, name: &str, range: &str) -> Need {
        Need { name: name.to_owned(), range: range.trim().to_owned(), role: self }
    }
}
