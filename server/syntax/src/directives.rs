//! `"use client"` and `"use server"`.

use tree_sitter::Node;

use crate::Directive;
use crate::tree::{Source, Syntax};

impl Source<'_> {
    /// Only the strings that open `block`, a module or a function's body, are directives.
    pub fn directive(self, block: Node) -> Option<Directive> {
        let mut cursor = block.walk();
        let statements = block
            .named_children(&mut cursor)
            .filter(|node| !node.is_comment() && node.kind() != "hash_bang_line");
        let mut strings = statements.map_while(|statement| {
            let value = statement.first_part().filter(|value| value.kind() == "string")?;
            self.string(value).filter(|_| statement.kind() == "expression_statement")
        });
        strings.find_map(|text| match text.as_str() {
            "use client" => Some(Directive::Client),
            "use server" => Some(Directive::Server),
            _ => None,
        })
    }
}
