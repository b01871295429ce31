//! An outline in the making, with the place in the tree that is being read.

use std::collections::BTreeSet;

use tree_sitter::Node;

use crate::env;
use crate::facts::{Definition, EnvRead, Import, Imported, Kind, Outline, Qualifier, Span, Use};

/// A longer qualifier counts as an expression, so that a long chain does not cost its square.
const MAX_QUALIFIER_BYTES: usize = 200;

pub(crate) struct Reader<'a> {
    text: &'a str,
    pub outline: Outline,
    /// The nodes around the present one, the outermost first. tree-sitter would search for a parent.
    pub around: Vec<Node<'a>>,
    /// Where each open definition ends, and its name.
    owners: Vec<(usize, &'a str)>,
    /// The starts of the definitions' names.
    defined: BTreeSet<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, is_partial: bool) -> Self {
        let outline = Outline { is_partial, ..Outline::default() };
        Self { text, outline, around: Vec::new(), owners: Vec::new(), defined: BTreeSet::new() }
    }

    pub fn text(&self, node: Node) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// The node's parent for 1, its grandparent for 2, and so on.
    pub fn above(&self, steps: usize) -> Option<Node<'a>> {
        self.around.get(self.around.len().checked_sub(steps)?).copied()
    }

    pub fn kind_above(&self, steps: usize) -> &'a str {
        self.above(steps).map_or("", |node| node.kind())
    }

    /// Records a definition for each `name` field of `node`.
    pub fn define(&mut self, node: Node, kind: Kind) {
        for name in node.children_by_field_name("name", &mut node.walk()) {
            self.define_as(name, node, kind);
        }
    }

    pub fn define_as(&mut self, name: Node, whole: Node, kind: Kind) {
        if !name.kind().ends_with("identifier") || name.is_missing() {
            return;
        }
        let span = whole.byte_range();
        while self.owners.pop_if(|(end, _)| *end <= span.start).is_some() {}
        self.outline.definitions.push(Definition {
            name: self.text(name).to_owned(),
            kind,
            parent: self.owners.last().map(|(_, name)| (*name).to_owned()),
            name_span: name.byte_range(),
            span,
        });
        self.defined.insert(name.start_byte());
        if !matches!(kind, Kind::Variable | Kind::Field) {
            self.enter(name, whole);
        }
    }

    /// Makes `name` the parent of what is defined in `whole`.
    pub fn enter(&mut self, name: Node, whole: Node) {
        while self.owners.pop_if(|(end, _)| *end <= whole.start_byte()).is_some() {}
        self.owners.push((whole.end_byte(), self.text(name)));
    }

    pub fn import(&mut self, module: &str, names: Vec<Imported>, whole: Node) {
        let module = module.trim_matches(['"', '\'', '`']).to_owned();
        self.outline.imports.push(Import { module, names, span: whole.byte_range() });
    }

    pub fn imported(&self, name: &str, alias: Option<Node>, whole: Node) -> Imported {
        let alias = alias.map(|it| self.text(it).to_owned());
        Imported { name: name.to_owned(), alias, span: whole.byte_range() }
    }

    pub fn record_use(&mut self, name: Node, qualifier: Option<Node>, is_call: bool) {
        if self.defined.contains(&name.start_byte()) || name.is_missing() {
            return;
        }
        let is_plain =
            |it: char| it.is_alphanumeric() || it.is_whitespace() || "_$#.:?".contains(it);
        let qualifier = match qualifier.map(|it| self.text(it)) {
            None => Qualifier::None,
            Some(path) if path.len() <= MAX_QUALIFIER_BYTES && path.chars().all(is_plain) => {
                Qualifier::Path(path.replace(|it: char| it.is_whitespace() || it == '?', ""))
            }
            Some(_) => Qualifier::Expression,
        };
        let (span, name) = (name.byte_range(), self.text(name).to_owned());
        self.outline.uses.push(Use { name, qualifier, is_call, span });
    }

    /// Records the word at `span` if the code before it reads an env var.
    pub fn try_env_read(&mut self, span: Span) {
        if env::is_read_at(self.text, &span) {
            self.env_read(span);
        }
    }

    pub fn env_read(&mut self, span: Span) {
        let name = self.text.get(span.clone()).filter(|name| env::is_name(name));
        self.outline.env_reads.extend(name.map(|it| EnvRead { name: it.to_owned(), span }));
    }
}

pub(crate) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|it| !it.is_extra()).collect()
}
