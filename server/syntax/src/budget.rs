//! A limit on the work of parsing one file. It counts no time, so each run gives up on the same files.

use std::cell::Cell;
use std::ffi::c_void;

use libmimalloc_sys::mi_calloc;
use tree_sitter::Node;

use crate::tree::Syntax;

/// A text up to this length is always parsed to its end.
pub const UNLIMITED_BYTES: usize = 32 << 10;

/// A unit of work is one byte that tree-sitter reads or copies. The work on valid code grows with its
/// length, and that of the recovery from errors with the square of their number.
const BASE: usize = 256 << 20;
const PER_BYTE: usize = 64;
/// To pass a child in a search takes about as long as to copy this many bytes.
const PASSED_CHILD: usize = 4;

thread_local! {
    static SPENT: Cell<usize> = const { Cell::new(0) };
}

/// All parses of one file share it. It must stay on its thread.
#[derive(Clone, Copy)]
pub(crate) struct Budget(usize);

impl Budget {
    pub fn start(text: &str) -> Self {
        reset();
        match text.len() {
            ..=UNLIMITED_BYTES => Self(usize::MAX),
            length => Self(BASE.saturating_add(length.saturating_mul(PER_BYTE))),
        }
    }

    /// Pays for `count` searches of a node by its position, and says whether they may be made. Each
    /// may pass every child of an error node, which unlike other nodes is not balanced.
    pub fn affords_searches(self, root: Node, count: usize) -> bool {
        let (mut widest, mut pending) = (0, vec![root]);
        while let Some(node) = pending.pop() {
            let children = node.all_children();
            widest = widest.max(if node.is_error() { children.len() } else { 0 });
            pending.extend(children.into_iter().filter(Node::has_error));
        }
        spend(widest.saturating_mul(count).saturating_mul(PASSED_CHILD));
        !self.is_spent()
    }

    pub fn is_spent(self) -> bool {
        SPENT.get() > self.0
    }
}

pub(crate) fn reset() {
    SPENT.set(0);
}

pub(crate) fn spend(work: usize) {
    SPENT.set(SPENT.get().saturating_add(work));
}

/// tree-sitter copies a parse stack's nodes into memory from `calloc`, so this measures the work
/// that its count of steps leaves out.
pub(crate) unsafe extern "C" fn counting_calloc(count: usize, size: usize) -> *mut c_void {
    spend(count.saturating_mul(size));
    // SAFETY: it accepts any sizes.
    unsafe { mi_calloc(count, size) }
}
