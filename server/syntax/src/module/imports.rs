use tree_sitter::Node;

use crate::tree::{Source, Syntax};
use crate::{Import, Imported, Module};

pub(crate) fn read_imports(source: Source, statements: &[Node], module: &mut Module) {
    for statement in statements.iter().filter(|statement| statement.kind() == "import_statement") {
        read_import(source, *statement, module);
    }
}

fn read_import(source: Source, statement: Node, module: &mut Module) -> Option<()> {
    let required = statement.child_of_kind("import_require_clause");
    let specifier = source.string(required.unwrap_or(statement).field("source")?)?;
    let all_types = has_type_keyword(statement);
    let first = module.imports.len();
    let mut add = |local: Node, imported: Imported, type_only: bool| {
        let local = source.of(local).to_owned();
        module.imports.push(Import {
            local,
            specifier: specifier.clone(),
            imported,
            type_only: all_types || type_only,
        });
    };
    if let Some(local) = required.and_then(Syntax::first_part) {
        add(local, Imported::Namespace, false);
    }
    for part in statement.child_of_kind("import_clause").map(Syntax::parts).unwrap_or_default() {
        match (part.kind(), part.first_part()) {
            ("identifier", _) => add(part, Imported::Name("default".to_owned()), false),
            ("namespace_import", Some(local)) => add(local, Imported::Namespace, false),
            _ => {
                for item in part.parts() {
                    let Some(name) = item.field("name") else { continue };
                    let Some(imported) = source.key(name) else { continue };
                    add(
                        item.field("alias").unwrap_or(name),
                        Imported::Name(imported),
                        has_type_keyword(item),
                    );
                }
            }
        }
    }
    let added = &module.imports[first..];
    if !all_types && (added.is_empty() || added.iter().any(|import| !import.type_only)) {
        module.loads.push(specifier);
    }
    Some(())
}

pub(super) fn has_type_keyword(node: Node) -> bool {
    node.child_of_kind("type").is_some()
}
