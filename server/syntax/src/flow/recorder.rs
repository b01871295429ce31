//! The state that a walk over a file fills in.

use std::collections::HashMap;
use std::rc::Rc;

use tree_sitter::Node;

use super::facts::{Context, Flow, Variable};
use crate::extractor::Extractor;
use crate::facts::VariableId;
use crate::scopes::Scope;

pub(super) struct Recorder<'a, 't> {
    pub extractor: &'a mut Extractor<'t>,
    pub flow: Flow,
    /// A variable can be used above its declaration, so these join the flow only at the end.
    pub declared: HashMap<VariableId, Variable>,
    /// The nodes around the one being visited, outermost first.
    pub ancestors: Vec<Frame<'t>>,
}

/// A node, with the scope and the context of its children.
#[derive(Clone)]
pub(super) struct Frame<'t> {
    pub node: Node<'t>,
    pub scope: Rc<Scope<'t>>,
    pub context: Context,
    pub statement_start: usize,
}
