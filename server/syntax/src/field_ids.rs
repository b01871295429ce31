//! The numbers that each grammar gives to the fields of its nodes.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use tree_sitter::Node;

/// Finds a field's id in a table, because tree-sitter's own look-up compares every name. The two
/// grammars number their fields differently, and are told apart by how many they have.
pub(crate) fn field_id(node: Node, name: &str) -> Option<u16> {
    static IDS: LazyLock<[FxHashMap<String, u16>; 2]> = LazyLock::new(|| {
        [
            fields(tree_sitter_typescript::LANGUAGE_TYPESCRIPT),
            fields(tree_sitter_typescript::LANGUAGE_TSX),
        ]
    });
    IDS.iter().find(|ids| ids.len() == node.language().field_count())?.get(name).copied()
}

fn fields(language: impl Into<tree_sitter::Language>) -> FxHashMap<String, u16> {
    let language = language.into();
    let ids = 1..=language.field_count() as u16;
    ids.filter_map(|id| Some((language.field_name_for_id(id)?.to_owned(), id))).collect()
}
