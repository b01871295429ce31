//! Turns TypeScript and JavaScript into small owned facts. Knows nothing of salsa or of other files.
//!
//! `repair` makes a tree of the text, `module` reads its top-level statements, and `scan` finds
//! what may stand at any depth.

#![deny(clippy::disallowed_methods)]

mod bodies;
mod comments;
mod directives;
pub mod embedded;
mod errors;
mod expressions;
mod extractor;
mod facts;
mod functions;
pub mod markup;
mod module;
mod one_line;
mod parser;
mod patterns;
mod repair;
mod scan;
mod scopes;
mod skim;
mod strings;
mod tree;
mod types;
mod words;

pub use facts::*;

use std::borrow::Cow;

use extractor::Extractor;
use scopes::Scope;
use tree::Source;

/// Extracts what it can from any text, however broken.
pub fn parse(text: &str, dialect: Dialect) -> Parsed {
    let text = &*without_lone_returns(text);
    let hints = scan::Hints::find(text, dialect);
    let Some(repaired) = repair::parse(text, dialect, &hints) else {
        let module = Module { hides_exports: true, ..Module::default() };
        return Parsed { module, spans: Vec::new() };
    };
    let source = Source { text, root: repaired.tree.root_node() };
    let statements = errors::surviving_statements(source);
    let mut module = Module {
        doc: source.file_doc(),
        directive: source.directive(source.root),
        ..Module::default()
    };
    module::read_imports(source, &statements, &mut module);

    // The scan comes first, because a mutated constant must not be inlined. Its facts get their
    // spans last, so that a new one does not renumber those of the declarations.
    let scope = Scope::top_level(source, &statements, &module.imports);
    let mut sightings = scan::scan(source, &hints, &scope);
    let mut extractor = Extractor::new(source, std::mem::take(&mut sightings.mutated));
    let owners = module::read_declarations(&mut extractor, &statements, &scope, &mut module);
    sightings.record(&mut extractor, &owners, &mut module);
    module::read_env_imports(&mut extractor, &statements, &mut module);

    let errors = errors::first_error(source.root).into_iter().chain(repaired.blanked_error);
    module.error = errors.min_by_key(|error| error.start).map(|error| extractor.span(error));
    module.hides_exports = errors::hides_exports(source, &statements);
    module.too_deep |= extractor.too_deep;
    Parsed { module, spans: extractor.into_spans() }
}

/// A lone CR ends a line, as LF does. No offset moves.
fn without_lone_returns(text: &str) -> Cow<'_, str> {
    let mut plain = Cow::Borrowed(text);
    for at in memchr::memchr_iter(b'\r', text.as_bytes()) {
        if !text[at..].starts_with("\r\n") {
            plain.to_mut().replace_range(at..=at, "\n");
        }
    }
    plain
}

/// How deeply expressions, types and scopes may nest before [`Module::too_deep`] is set. Each link
/// of a method chain counts twice. Whoever recurses over facts can rely on it.
pub const MAX_DEPTH: usize = 200;
