//! What a name means where it is used. A scope lists its names only when one is looked up.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

use tree_sitter::Node;

use crate::Imported;
use crate::patterns::{Bound, bound_names};
use crate::tree::{Source, Syntax, nested_statements};
use crate::words::find_word;

pub(crate) struct Scope<'t> {
    source: Source<'t>,
    node: Node<'t>,
    parent: Option<Rc<Scope<'t>>>,
    pub depth: usize,
    names: OnceCell<Names<'t>>,
}

type Names<'t> = HashMap<String, Declared<'t>>;

pub(crate) struct Declared<'t> {
    pub id: DeclarationId,
    pub meaning: Meaning<'t>,
}

/// The offset of the declared name. Imports have none, since nothing can assign to them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct DeclarationId(pub Option<usize>);

impl DeclarationId {
    pub fn at(name_start: usize) -> Self {
        Self(Some(name_start))
    }
}

pub(crate) enum Meaning<'t> {
    Import { specifier: String, imported: Imported },
    Variable { statement: Node<'t>, value: Node<'t>, bound: Bound<'t>, is_const: bool },
    Function(Node<'t>),
    Parameter { parameter: Node<'t>, position: usize, bound: Bound<'t> },
    Other,
}

impl<'t> Scope<'t> {
    /// Finds the declaration of a name and the scope that holds it. A global has neither.
    pub fn resolve<'s>(self: &'s Rc<Self>, name: &str) -> Option<(&'s Declared<'t>, &'s Rc<Self>)> {
        std::iter::successors(Some(self), |scope| scope.parent.as_ref()).find_map(|scope| {
            Some((scope.names.get_or_init(|| scope.list_names()).get(name)?, scope))
        })
    }

    pub fn top_level<'i>(
        source: Source<'t>,
        statements: &[Node<'t>],
        imports: impl Iterator<Item = (&'i str, &'i str, &'i Imported)>,
    ) -> Rc<Self> {
        let mut names = Names::new();
        for (local, specifier, imported) in imports {
            let meaning =
                Meaning::Import { specifier: specifier.to_owned(), imported: imported.clone() };
            names.insert(local.to_owned(), Declared { id: DeclarationId(None), meaning });
        }
        let mut list = NameList { source, names };
        statements.iter().for_each(|statement| list.add_statement(*statement));
        Rc::new(Scope {
            source,
            node: source.root,
            parent: None,
            depth: 0,
            names: list.names.into(),
        })
    }

    /// The scope of the node's children.
    pub fn enter(self: &Rc<Self>, node: Node<'t>) -> Rc<Self> {
        let is_block = matches!(
            node.kind(),
            "statement_block"
                | "switch_body"
                | "for_statement"
                | "for_in_statement"
                | "catch_clause"
        );
        if !is_block && !node.is_function() {
            return self.clone();
        }
        let parent = Some(self.clone());
        Rc::new(Scope {
            source: self.source,
            node,
            parent,
            depth: self.depth + 1,
            names: OnceCell::new(),
        })
    }

    pub fn top(self: &Rc<Self>) -> &Rc<Self> {
        std::iter::successors(Some(self), |scope| scope.parent.as_ref()).last().unwrap_or(self)
    }

    pub fn is_top_level(&self) -> bool {
        self.parent.is_none()
    }

    /// Whether the name means a top-level binding or an import here.
    pub fn sees_top_level(self: &Rc<Self>, name: &str) -> bool {
        self.resolve(name).is_some_and(|(_, scope)| scope.is_top_level())
    }

    fn list_names(&self) -> Names<'t> {
        let mut list = NameList { source: self.source, names: Names::new() };
        let node = self.node;
        match node.kind() {
            "statement_block" | "for_statement" => {
                node.parts().into_iter().for_each(|part| list.add_statement(part))
            }
            "switch_body" => node
                .parts()
                .into_iter()
                .flat_map(Syntax::parts)
                .for_each(|part| list.add_statement(part)),
            "for_in_statement" => list.add_opaque(node.field("kind").and(node.field("left"))),
            "catch_clause" => list.add_opaque(node.field("parameter")),
            _ => list.add_function(node),
        }
        list.names
    }
}

/// A function's parameters, leaving out error nodes and a `this` parameter.
pub(crate) fn parameters(function: Node) -> Vec<Node> {
    let Some(list) = function.field("parameters") else {
        return function.field("parameter").into_iter().collect();
    };
    let mut parameters = list.parts();
    parameters.retain(|parameter| {
        parameter.field("pattern").is_some_and(|pattern| pattern.kind() != "this")
    });
    parameters
}

struct NameList<'t> {
    source: Source<'t>,
    names: Names<'t>,
}

impl<'t> NameList<'t> {
    fn add_statement(&mut self, statement: Node<'t>) {
        let declaration = match statement.kind() {
            "export_statement" => statement.field("declaration"),
            "expression_statement" => {
                statement.first_part().filter(|part| part.kind() == "internal_module")
            }
            _ => Some(statement),
        };
        let Some(declaration) = declaration else { return };
        match (declaration.kind(), declaration.field("name")) {
            ("lexical_declaration" | "variable_declaration", _) => self.add_variables(declaration),
            ("function_declaration" | "generator_function_declaration", Some(name)) => {
                self.add(name, Meaning::Function(declaration));
            }
            (
                "class_declaration"
                | "abstract_class_declaration"
                | "enum_declaration"
                | "internal_module",
                Some(name),
            ) => {
                self.add(name, Meaning::Other);
            }
            _ => {}
        }
    }

    fn add_variables(&mut self, statement: Node<'t>) {
        let is_const = statement.field("kind").is_some_and(|keyword| keyword.kind() == "const");
        for declarator in statement.parts() {
            let Some(pattern) = declarator.field("name") else { continue };
            let value = declarator.field("value").filter(|_| !declarator.is_broken());
            for bound in bound_names(self.source, pattern) {
                let name = bound.name;
                self.add(
                    name,
                    value.map_or(Meaning::Other, |value| Meaning::Variable {
                        statement,
                        value,
                        bound,
                        is_const,
                    }),
                );
            }
        }
    }

    fn add_function(&mut self, function: Node<'t>) {
        if matches!(function.kind(), "function_expression" | "generator_function") {
            self.add_opaque(function.field("name"));
        }
        // A `var` belongs to the function, whichever block it stands in.
        if let Some(body) = function.field("body")
            && find_word(self.source.of(body), "var").next().is_some()
        {
            let hoisted = nested_statements(body)
                .filter(|statement| statement.kind() == "variable_declaration");
            hoisted
                .flat_map(Syntax::parts)
                .for_each(|declarator| self.add_opaque(declarator.field("name")));
        }
        for (position, parameter) in parameters(function).into_iter().enumerate() {
            for bound in bound_names(self.source, parameter.field("pattern").unwrap_or(parameter)) {
                self.add(bound.name, Meaning::Parameter { parameter, position, bound });
            }
        }
    }

    fn add_opaque(&mut self, pattern: Option<Node<'t>>) {
        for bound in pattern.map(|pattern| bound_names(self.source, pattern)).unwrap_or_default() {
            self.add(bound.name, Meaning::Other);
        }
    }

    fn add(&mut self, name: Node, meaning: Meaning<'t>) {
        let id = DeclarationId::at(name.start_byte());
        self.names.insert(self.source.of(name).to_owned(), Declared { id, meaning });
    }
}
