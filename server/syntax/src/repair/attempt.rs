//! A patched copy of the text, with its tree.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use crate::Dialect;
use crate::budget::Budget;
use crate::parser::parse_bytes;

pub(super) struct Attempt {
    pub bytes: Vec<u8>,
    pub tree: Tree,
    pub dialect: Dialect,
    pub budget: Budget,
}

pub(super) struct Patch {
    pub range: Range<usize>,
    /// This text is repeated to fill the range.
    filler: &'static str,
    /// The kinds that the smallest named node around the patch may have. Empty if any will do.
    lands_in: &'static [&'static str],
}

impl Attempt {
    /// Patches are guessed from the text alone, so all are tried, and those that the new tree
    /// shows to be in the wrong place are taken back. That takes two parses however many there are.
    pub fn apply(&mut self, mut patches: Vec<Patch>) -> Vec<Patch> {
        let Some(mut patched) = self.patched(&patches) else { return Vec::new() };
        let tried = patches.len();
        let searches = patches.iter().filter(|patch| !patch.lands_in.is_empty()).count();
        if !self.budget.affords_searches(patched.tree.root_node(), searches) {
            return Vec::new();
        }
        patches.retain(|patch| patch.landed(patched.tree.root_node()));
        if patches.len() < tried {
            let Some(confirmed) = self.patched(&patches) else { return Vec::new() };
            patched = confirmed;
        }
        *self = patched;
        patches
    }

    fn patched(&self, patches: &[Patch]) -> Option<Attempt> {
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
        let tree = parse_bytes(&bytes, self.dialect, self.budget)?;
        Some(Attempt { bytes, tree, dialect: self.dialect, budget: self.budget })
    }
}

impl Patch {
    pub fn new(range: Range<usize>, filler: &'static str) -> Self {
        Patch { range, filler, lands_in: &[] }
    }

    pub fn blank(range: Range<usize>) -> Self {
        Patch::new(range, " ")
    }

    pub fn only_in(self, lands_in: &'static [&'static str]) -> Self {
        Patch { lands_in, ..self }
    }

    fn landed(&self, root: Node) -> bool {
        self.lands_in.is_empty()
            || root
                .named_descendant_for_byte_range(self.range.start, self.range.end)
                .is_some_and(|node| self.lands_in.contains(&node.kind()))
    }
}
