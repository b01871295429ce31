//! Turns TypeScript and JavaScript into small owned facts. Knows nothing of salsa or of other files.

mod facts;

pub use facts::*;

/// Extracts what it can from any text, however broken.
pub fn parse(_text: &str, _dialect: Dialect) -> Parsed {
    Parsed::default()
}
