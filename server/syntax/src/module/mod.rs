//! The top-level statements: what a module imports, declares and exports.

mod commonjs;
mod declarations;
mod exports;
mod imports;
mod reader;

use std::collections::HashSet;
use std::rc::Rc;

use tree_sitter::Node;

pub(crate) use imports::read_imports;
pub(crate) use reader::Owners;
use reader::Reader;

use crate::Module;
use crate::extractor::Extractor;
use crate::scopes::Scope;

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
