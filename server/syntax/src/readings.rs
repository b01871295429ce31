//! The two ways to read a file.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::extractor::Extractor;
use crate::facts::{Detail, Dialect, Module, SpanId};
use crate::flow::facts::Flow;
use crate::scopes::Scope;
use crate::tree::Source;
use crate::{errors, flow, module, repair, scan};

/// One reading of a file. The facts of the other reading are empty.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parsed {
    pub module: Module,
    pub flow: Flow,
    /// Byte ranges in the text. Look one up with [`Parsed::span`].
    pub spans: Vec<Range<u32>>,
}

/// Extracts the [`Module`] from any text, however broken.
pub fn parse(text: &str, dialect: Dialect) -> Parsed {
    let text = &*without_lone_returns(text);
    let hints = scan::Hints::find(text, dialect);
    let Some(repaired) = repair::parse(text, dialect) else {
        let mut parsed = Parsed::unread();
        parsed.module.too_slow = true;
        return parsed;
    };
    let source = Source { text, root: repaired.tree.root_node() };
    let statements = errors::surviving_statements(source);
    let imports = module::read_imports(source, &statements);
    let scope = Scope::top_level(source, &statements, imports.names());
    let mut module = Module {
        doc: source.file_doc(),
        directive: source.directive(source.root),
        loads: imports.loads.clone(),
        ..Module::default()
    };

    // The scan comes first, because a mutated constant must not be inlined. Its facts get their
    // spans last, so that a new one does not renumber those of the declarations.
    let mut sightings = scan::scan(source, &hints, &scope);
    let mut extractor =
        Extractor::new(source, Detail::Module, std::mem::take(&mut sightings.mutated));
    module.imports = imports.located(&mut extractor);
    let owners = module::read_declarations(&mut extractor, &statements, &scope, &mut module);
    sightings.record(&mut extractor, &owners, &mut module);

    let errors = errors::first_error(source.root).into_iter().chain(repaired.blanked_error);
    module.error = errors.min_by_key(|error| error.start).map(|error| extractor.span(error));
    module.hides_exports = errors::hides_exports(source, &statements);
    module.too_deep |= extractor.too_deep;
    Parsed { module, flow: Flow::default(), spans: extractor.into_spans() }
}

/// Extracts the [`Flow`] from any text, however broken.
pub fn parse_flow(text: &str, dialect: Dialect) -> Parsed {
    let text = &*without_lone_returns(text);
    let Some(repaired) = repair::parse(text, dialect) else { return Parsed::unread() };
    let source = Source { text, root: repaired.tree.root_node() };
    let statements = errors::surviving_statements(source);
    let imports = module::read_imports(source, &statements);
    let scope = Scope::top_level(source, &statements, imports.names());
    let mut extractor = Extractor::new(source, Detail::Flow, HashSet::new());
    let mut flow = flow::walk::read(&mut extractor, scope);
    flow.is_partial |= source.root.has_error() || repaired.blanked_error.is_some();
    Parsed { module: Module::default(), flow, spans: extractor.into_spans() }
}

impl Parsed {
    pub fn read(text: &str, dialect: Dialect, detail: Detail) -> Self {
        match detail {
            Detail::Module => parse(text, dialect),
            Detail::Flow => parse_flow(text, dialect),
        }
    }

    /// The facts of a file that could not be read, and so may hold anything.
    pub fn unread() -> Self {
        Self {
            module: Module { hides_exports: true, ..Module::default() },
            flow: Flow { is_partial: true, ..Flow::default() },
            spans: Vec::new(),
        }
    }

    /// The bytes that `at` stands for. It must come from this reading.
    pub fn span(&self, at: SpanId) -> Range<usize> {
        self.spans.get(at.index()).map_or(0..0, |span| span.start as usize..span.end as usize)
    }
}

/// Replaces each lone CR with LF, since both end a line. No offset moves.
pub(crate) fn without_lone_returns(text: &str) -> Cow<'_, str> {
    let mut plain = Cow::Borrowed(text);
    for at in memchr::memchr_iter(b'\r', text.as_bytes()) {
        if !text[at..].starts_with("\r\n") {
            plain.to_mut().replace_range(at..=at, "\n");
        }
    }
    plain
}
