//! A framework's sentences, as Markdown.

use agentsmap_frameworks::{Piece, Prose};
use agentsmap_text::cell;

pub fn markdown(prose: &Prose) -> String {
    let piece = |piece: &Piece| match piece {
        Piece::Text(text) => text.clone(),
        Piece::Code(code) => format!("`{code}`"),
        Piece::Name(name) => cell::code(name),
    };
    prose.pieces().iter().map(piece).collect()
}
