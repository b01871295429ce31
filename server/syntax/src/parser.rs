//! tree-sitter's parsers. Each thread keeps one for each dialect.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::Once;

use libmimalloc_sys::{mi_free, mi_malloc, mi_realloc};
use tree_sitter::{Allocator, ParseOptions, ParseState, Parser, Tree};

use crate::Dialect;
use crate::budget::{self, Budget, counting_calloc};

/// The lexer gets the text in pieces, so that it shows when it reads the same bytes again.
const PIECE_BYTES: usize = 1024;
/// To lex a byte takes about as long as to copy this many.
const LEXED_BYTE: usize = 4;

/// `None` if the budget runs out.
pub(crate) fn parse_bytes(bytes: &[u8], dialect: Dialect, budget: Budget) -> Option<Tree> {
    thread_local! {
        static TYPESCRIPT: RefCell<Parser> = parser(tree_sitter_typescript::LANGUAGE_TYPESCRIPT);
        static TSX: RefCell<Parser> = parser(tree_sitter_typescript::LANGUAGE_TSX);
    }
    let parser = match dialect {
        Dialect::TypeScript => &TYPESCRIPT,
        Dialect::Tsx => &TSX,
    };
    parser.with_borrow_mut(|parser| run(parser, bytes, budget))
}

/// The same, for another language's grammar.
pub(crate) fn parse_by(grammar: tree_sitter::Language, text: &str) -> Option<Tree> {
    let mut parser = parser(grammar).into_inner();
    run(&mut parser, text.as_bytes(), Budget::start(text))
}

fn run(parser: &mut Parser, bytes: &[u8], budget: Budget) -> Option<Tree> {
    let mut read = |at: usize, _| {
        let rest = bytes.get(at..).unwrap_or_default();
        let piece = &rest[..rest.len().min(PIECE_BYTES)];
        budget::spend(piece.len() * LEXED_BYTE);
        if budget.is_spent() { &[] } else { piece }
    };
    let mut progress = |_: &ParseState| match budget.is_spent() {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    let options = ParseOptions::new().progress_callback(&mut progress);
    let tree = parser.parse_with_options(&mut read, None, Some(options));
    // A parser that was stopped would go on from there with the next text.
    parser.reset();
    tree.filter(|_| !budget.is_spent())
}

fn parser(language: impl Into<tree_sitter::Language>) -> RefCell<Parser> {
    static ALLOCATOR: Once = Once::new();
    let allocator = Allocator {
        malloc: mi_malloc,
        calloc: counting_calloc,
        realloc: mi_realloc,
        free: mi_free,
    };
    // SAFETY: every use of tree-sitter starts here, so it has allocated nothing yet.
    ALLOCATOR.call_once(|| unsafe { tree_sitter::set_allocator(Some(allocator)) });
    let mut parser = Parser::new();
    parser.set_language(&language.into()).expect("the grammar suits this tree-sitter");
    // What a new parser allocates is no work on the text that happens to be its first.
    budget::reset();
    RefCell::new(parser)
}
