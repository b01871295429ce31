//! The top-level statements: what a module imports, declares and exports.

mod commonjs;
mod declarations;
mod exports;
mod imports;

use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;

use tree_sitter::Node;

pub(crate) use imports::{read_env_imports, read_imports};

use crate::extractor::Extractor;
use crate::scopes::Scope;
use crate::{Doc, Module};

pub(crate) fn read_declarations<'t>(
    extractor: &mut Extractor<'t>,
    statements: &[Node<'t>],
    scope: &Rc<Scope<'t>>,
    module: &mut Module,
) -> Owners {
    let mut reader = Reader {
        extractor,
        scope,
        module,
        owners: Owners::default(),
        ambient: HashSet::new(),
        pending_docs: Vec::new(),
    };
    for &statement in statements {
        match statement.kind() {
            "export_statement" => reader.export(statement),
            _ => _ = reader.declare(statement, statement),
        }
    }
    reader.commonjs(statements);
    reader.attach_pending_docs();
    reader.settle_exports();
    reader.owners
}

struct Reader<'a, 't> {
    extractor: &'a mut Extractor<'t>,
    scope: &'a Rc<Scope<'t>>,
    module: &'a mut Module,
    owners: Owners,
    /// The names that `declare` introduces.
    ambient: HashSet<&'t str>,
    /// Doc comments that stand apart from their binding: on an overload, or on `export default name`.
    pending_docs: Vec<(&'t str, Doc)>,
}

/// The text that each top-level binding covers, in order.
#[derive(Default)]
pub(crate) struct Owners(Vec<(Range<usize>, String)>);

impl Owners {
    pub fn at(&self, offset: usize) -> Option<&str> {
        let (range, name) = self.0.get(self.0.partition_point(|(range, _)| range.end <= offset))?;
        range.contains(&offset).then_some(name)
    }
}
