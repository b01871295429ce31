use tree_sitter::Node;

use crate::extractor::Extractor;
use crate::tree::{Source, Syntax};
use crate::{EnvImport, Import, Imported, Module};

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

/// These get their spans last, as the scan's facts do.
pub(crate) fn read_env_imports(
    extractor: &mut Extractor,
    statements: &[Node],
    module: &mut Module,
) {
    let source = extractor.source;
    for statement in
        statements.iter().filter(|it| it.kind() == "import_statement" && !has_type_keyword(**it))
    {
        let specifier = statement.field("source").and_then(|it| source.string(it));
        let Some(specifier) = specifier.filter(|it| {
            ["$env/", "$app/env/", "astro:env/"].iter().any(|start| it.starts_with(start))
        }) else {
            continue;
        };
        let list = statement
            .child_of_kind("import_clause")
            .and_then(|clause| clause.child_of_kind("named_imports"));
        for name in list.into_iter().flat_map(Syntax::parts).filter_map(|item| item.field("name")) {
            let at = extractor.span(name.byte_range());
            module.env_imports.push(EnvImport {
                name: source.of(name).to_owned(),
                specifier: specifier.clone(),
                at,
            });
        }
    }
}
