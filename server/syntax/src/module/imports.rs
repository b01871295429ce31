//! Import statements.

use tree_sitter::Node;

use crate::extractor::Extractor;
use crate::tree::{Source, Syntax};
use crate::{Import, Imported};

/// A file's imports before they have spans. The top-level scope is built from these.
#[derive(Default)]
pub(crate) struct Imports<'t> {
    written: Vec<Written<'t>>,
    /// The specifiers of the statements that load a module at run time.
    pub loads: Vec<String>,
}

struct Written<'t> {
    local: &'t str,
    specifier: String,
    imported: Imported,
    type_only: bool,
    at: Node<'t>,
}

pub(crate) fn read_imports<'t>(source: Source<'t>, statements: &[Node<'t>]) -> Imports<'t> {
    let mut imports = Imports::default();
    for statement in statements.iter().filter(|statement| statement.kind() == "import_statement") {
        read_import(source, *statement, &mut imports);
    }
    imports
}

impl Imports<'_> {
    /// Each local name, with its specifier and what it imports.
    pub fn names(&self) -> impl Iterator<Item = (&str, &str, &Imported)> {
        self.written.iter().map(|it| (it.local, it.specifier.as_str(), &it.imported))
    }

    pub fn located(self, extractor: &mut Extractor) -> Vec<Import> {
        let locate = |Written { local, specifier, imported, type_only, at }| Import {
            local: local.to_owned(),
            specifier,
            imported,
            type_only,
            at: extractor.span(at.byte_range()),
        };
        self.written.into_iter().map(locate).collect()
    }
}

fn read_import<'t>(
    source: Source<'t>,
    statement: Node<'t>,
    imports: &mut Imports<'t>,
) -> Option<()> {
    let required = statement.child_of_kind("import_require_clause");
    let specifier = source.string(required.unwrap_or(statement).field("source")?)?;
    let all_types = has_type_keyword(statement);
    let first = imports.written.len();
    let mut add = |local: Node, at: Node<'t>, imported: Imported, type_only: bool| {
        imports.written.push(Written {
            local: source.of(local),
            at,
            specifier: specifier.clone(),
            imported,
            type_only: all_types || type_only,
        });
    };
    if let Some(local) = required.and_then(Syntax::first_part) {
        add(local, local, Imported::Namespace, false);
    }
    for part in statement.child_of_kind("import_clause").map(Syntax::parts).unwrap_or_default() {
        match (part.kind(), part.first_part()) {
            ("identifier", _) => add(part, part, Imported::Name("default".to_owned()), false),
            ("namespace_import", Some(local)) => add(local, local, Imported::Namespace, false),
            _ => {
                for item in part.parts() {
                    let Some(name) = item.field("name") else { continue };
                    let Some(imported) = source.key(name) else { continue };
                    add(
                        item.field("alias").unwrap_or(name),
                        name,
                        Imported::Name(imported),
                        has_type_keyword(item),
                    );
                }
            }
        }
    }
    let added = &imports.written[first..];
    if !all_types && (added.is_empty() || added.iter().any(|import| !import.type_only)) {
        imports.loads.push(specifier);
    }
    Some(())
}

pub(super) fn has_type_keyword(node: Node) -> bool {
    node.child_of_kind("type").is_some()
}
