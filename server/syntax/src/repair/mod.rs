//! Parses, and parses again with patches if that gave errors.
//!
//! A patch keeps the length of the text, so every node's range still applies to the original.

mod containment;
mod gaps;

use std::ops::Range;

use tree_sitter::{Node, Tree};

use crate::parser::parse_bytes;
use crate::scan::Hints;
use crate::{Dialect, skim};

pub(crate) struct Repaired {
    pub tree: Tree,
    /// The first error that the tree does not show, because the body around it was blanked.
    pub blanked_error: Option<Range<usize>>,
}

/// `None` if the text is too long for 32-bit offsets.
pub(crate) fn parse(text: &str, dialect: Dialect, hints: &Hints) -> Option<Repaired> {
    u32::try_from(text.len()).ok()?;
    let mut tree =
        skim::parse(text, dialect, hints).or_else(|| parse_bytes(text.as_bytes(), dialect))?;
    let mut blanked_error = None;
    if tree.root_node().has_error() {
        let mut draft = Draft { bytes: text.into(), tree, dialect };
        draft.apply(gaps::patches(text, dialect));
        if draft.tree.root_node().has_error() {
            blanked_error = containment::contain_errors(&mut draft);
        }
        tree = draft.tree;
    }
    Some(Repaired { tree, blanked_error })
}

struct Draft {
    bytes: Vec<u8>,
    tree: Tree,
    dialect: Dialect,
}

struct Patch {
    range: Range<usize>,
    /// Repeated to fill the range.
    filler: &'static str,
    /// The kinds that the smallest named node around the patch may have. Empty if any will do.
    lands_in: &'static [&'static str],
}

impl Draft {
    /// Patches are guessed from the text alone, so all are tried, and those that the new tree
    /// shows to be in the wrong place are taken back. That takes two parses however many there are.
    fn apply(&mut self, mut patches: Vec<Patch>) -> Vec<Patch> {
        let Some(mut patched) = self.patched(&patches) else { return Vec::new() };
        let tried = patches.len();
        patches.retain(|patch| patch.landed(patched.tree.root_node()));
        if patches.len() < tried {
            let Some(confirmed) = self.patched(&patches) else { return Vec::new() };
            patched = confirmed;
        }
        *self = patched;
        patches
    }

    fn patched(&self, patches: &[Patch]) -> Option<Draft> {
        if patches.is_empty() {
            return None;
        }
        let mut bytes = self.bytes.clone();
        for patch in patches {
            for (byte, filler) in
                bytes[patch.range.clone()].iter_mut().zip(patch.filler.bytes().cycle())
            {
                *byte = filler;
            }
        }
        let tree = parse_bytes(&bytes, self.dialect)?;
        Some(Draft { bytes, tree, dialect: self.dialect })
    }
}

impl Patch {
    fn new(range: Range<usize>, filler: &'static str) -> Self {
        Patch { range, filler, lands_in: &[] }
    }

    fn blank(range: Range<usize>) -> Self {
        Patch::new(range, " ")
    }

    fn only_in(self, lands_in: &'static [&'static str]) -> Self {
        Patch { lands_in, ..self }
    }

    fn landed(&self, root: Node) -> bool {
        self.lands_in.is_empty()
            || root
                .named_descendant_for_byte_range(self.range.start, self.range.end)
                .is_some_and(|node| self.lands_in.contains(&node.kind()))
    }
}
