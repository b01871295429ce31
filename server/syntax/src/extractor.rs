//! The state that expressions and types are built with: their spans, and the limits on their size.

use std::collections::HashSet;
use std::ops::Range;

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use crate::scopes::DeclarationId;
use crate::tree::Source;
use crate::{BodyId, CallId, Detail, Expr, ExprKind, MAX_DEPTH, SpanId, VariableId};

pub(crate) struct Extractor<'t> {
    pub source: Source<'t>,
    pub detail: Detail,
    pub mutated: HashSet<DeclarationId>,
    /// The locals that are being inlined. Meeting one of them again means a cycle.
    pub inlining: Vec<DeclarationId>,
    pub too_deep: bool,
    links: Links,
    spans: Vec<Range<u32>>,
    depth: usize,
    /// How many more bytes may be read a second time. Inlining can grow exponentially.
    repeat_budget: usize,
}

/// The rows of a flow that its expressions refer to. They stay empty while a module is read.
#[derive(Default)]
pub(crate) struct Links {
    /// By the id of the call's node.
    pub calls: FxHashMap<usize, CallId>,
    /// By the id of the function's node.
    pub bodies: FxHashMap<usize, BodyId>,
    /// The bytes of each variable's declared name, by [`VariableId`].
    pub names: Vec<Range<usize>>,
    variables: FxHashMap<usize, VariableId>,
}

impl Links {
    /// The id of the variable whose declared name is at `name`. Its first use numbers it.
    pub fn variable(&mut self, name: Range<usize>) -> VariableId {
        *self.variables.entry(name.start).or_insert_with(|| {
            self.names.push(name);
            VariableId(self.names.len() as u32 - 1)
        })
    }
}

/// A state to go back to, so that a discarded expression leaves no trace in the facts.
#[derive(Clone, Copy)]
pub(crate) struct Checkpoint {
    spans: usize,
    too_deep: bool,
}

impl<'t> Extractor<'t> {
    pub fn new(source: Source<'t>, detail: Detail, mutated: HashSet<DeclarationId>) -> Self {
        let repeat_budget = source.text.len().saturating_mul(8).max(1 << 17);
        Extractor {
            source,
            detail,
            links: Links::default(),
            mutated,
            inlining: Vec::new(),
            too_deep: false,
            spans: Vec::new(),
            depth: 0,
            repeat_budget,
        }
    }

    pub fn span(&mut self, range: Range<usize>) -> SpanId {
        let text = self.source.text;
        self.spans.push(
            text.floor_char_boundary(range.start) as u32..text.ceil_char_boundary(range.end) as u32,
        );
        SpanId::new(self.spans.len() - 1, self.detail)
    }

    pub fn links(&mut self) -> &mut Links {
        &mut self.links
    }

    pub fn located(&mut self, kind: ExprKind, node: Node) -> Expr {
        Expr { kind, at: self.span(node.byte_range()) }
    }

    /// Builds something one level deeper, or gives `None` if that would pass [`MAX_DEPTH`].
    pub fn nested<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MAX_DEPTH {
            self.too_deep = true;
            return None;
        }
        self.depth += 1;
        let built = build(self);
        self.depth -= 1;
        Some(built)
    }

    /// Whether the budget allows for one more copy of the node.
    pub fn may_repeat(&mut self, node: Node) -> bool {
        let remaining = self.repeat_budget.checked_sub(node.byte_range().len());
        self.repeat_budget = remaining.unwrap_or(self.repeat_budget);
        remaining.is_some()
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { spans: self.spans.len(), too_deep: self.too_deep }
    }

    pub fn spans_since(&self, checkpoint: Checkpoint) -> usize {
        self.spans.len() - checkpoint.spans
    }

    pub fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.spans.truncate(checkpoint.spans);
        self.too_deep = checkpoint.too_deep;
    }

    pub fn into_spans(self) -> Vec<Range<u32>> {
        self.spans
    }
}
