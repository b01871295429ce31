//! What `setup` did to a file besides adding entries that run agentsmap. A user may well write the same
//! lines, so this note is the only proof that `remove` may take them out.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct Note {
    /// The objects and arrays that were empty before `setup` filled them. The file itself is `""`.
    pub kept: Vec<String>,
    pub(super) added: BTreeSet<Addition>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Addition {
    /// The outer braces, in a file that had only comments or spaces.
    Braces,
    /// `"version": 1`, in a file that had no hooks.
    Version,
    /// `"version": 1`, in a file whose hooks did without it.
    VersionBesideHooks,
    /// The whole list of Gemini CLI's instruction files.
    List,
    /// That list, around the one name that was there.
    ListAroundName,
    /// AGENTS.md, in a list that was there.
    NameInList,
    /// `@AGENTS.md`, in a CLAUDE.md.
    Import,
}

impl Note {
    pub fn has(&self, addition: Addition) -> bool {
        self.added.contains(&addition)
    }

    /// Whether `setup` put AGENTS.md among Gemini CLI's instruction files.
    pub fn has_list(&self) -> bool {
        self.has(Addition::List)
            || self.has(Addition::ListAroundName)
            || self.has(Addition::NameInList)
    }
}
