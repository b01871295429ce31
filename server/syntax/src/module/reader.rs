//! The state that is filled in while the top-level statements are read.

use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;

use crate::extractor::Extractor;
use crate::scopes::Scope;
use crate::{Doc, Module};

pub(super) struct Reader<'a, 't> {
    pub extractor: &'a mut Extractor<'t>,
    pub scope: &'a Rc<Scope<'t>>,
    pub module: &'a mut Module,
    pub owners: Owners,
    /// The names that `declare` introduces.
    pub ambient: HashSet<&'t str>,
    /// Doc comments that stand apart from their binding: on an overload, or on `export default name`.
    pub pending_docs: Vec<(&'t str, Doc)>,
}

/// The text that each top-level binding covers, in order.
#[derive(Default)]
pub(crate) struct Owners(pub(super) Vec<(Range<usize>, String)>);

impl Owners {
    pub fn at(&self, offset: usize) -> Option<&str> {
        let (range, name) = self.0.get(self.0.partition_point(|(range, _)| range.end <= offset))?;
        range.contains(&offset).then_some(name)
    }
}
