//! tree-sitter's parsers, one of each for each thread.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::{LazyLock, Once};

use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};
use rustc_hash::FxHashMap;
use tree_sitter::{Allocator, Node, Parser, Point, Tree};

use crate::Dialect;

pub(crate) fn parse_bytes(bytes: &[u8], dialect: Dialect) -> Option<Tree> {
    parse_without(bytes, std::iter::empty(), dialect)
}

/// Passes over `gaps`, which are in order. Each node keeps its offsets.
pub(crate) fn parse_without(
    bytes: &[u8],
    gaps: impl Iterator<Item = Range<usize>>,
    dialect: Dialect,
) -> Option<Tree> {
    thread_local! {
        static TYPESCRIPT: RefCell<Parser> = parser(tree_sitter_typescript::LANGUAGE_TYPESCRIPT);
        static TSX: RefCell<Parser> = parser(tree_sitter_typescript::LANGUAGE_TSX);
    }
    let parser = match dialect {
        Dialect::TypeScript => &TYPESCRIPT,
        Dialect::Tsx => &TSX,
    };
    let (mut included, mut start_byte) = (Vec::new(), 0);
    for gap in gaps.chain(std::iter::once(bytes.len()..bytes.len())) {
        // Nothing reads rows or columns, but they must not run backwards.
        let (start_point, end_point) = (Point::new(start_byte, 0), Point::new(gap.start, 0));
        included.push(tree_sitter::Range {
            start_byte,
            end_byte: gap.start,
            start_point,
            end_point,
        });
        start_byte = gap.end;
    }
    parser.with_borrow_mut(|parser| {
        parser.set_included_ranges(if included.len() > 1 { &included } else { &[] }).ok()?;
        parser.parse(bytes, None)
    })
}

/// tree-sitter's own look-up compares every name. The grammar with JSX has more fields.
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

fn parser(language: impl Into<tree_sitter::Language>) -> RefCell<Parser> {
    static ALLOCATOR: Once = Once::new();
    let allocator =
        Allocator { malloc: mi_malloc, calloc: mi_calloc, realloc: mi_realloc, free: mi_free };
    // SAFETY: every use of tree-sitter starts here, so it has allocated nothing yet.
    ALLOCATOR.call_once(|| unsafe { tree_sitter::set_allocator(Some(allocator)) });
    let mut parser = Parser::new();
    parser.set_language(&language.into()).expect("the grammar suits this tree-sitter");
    RefCell::new(parser)
}
