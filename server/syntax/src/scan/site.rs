//! A place that the scan visits.

use std::rc::Rc;

use tree_sitter::Node;

use crate::scopes::Scope;

#[derive(Clone)]
pub(super) struct Site<'t> {
    pub node: Node<'t>,
    pub scope: Rc<Scope<'t>>,
}
