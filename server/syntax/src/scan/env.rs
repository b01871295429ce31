//! Reads of env vars, found by tracing an expression back to where the environment comes from.

use std::ops::Range;
use std::rc::Rc;

use tree_sitter::Node;

use crate::fallbacks::has_fallback;
use crate::patterns::{Bound, Entry};
use crate::scopes::{Meaning, Scope, parameters};
use crate::strings::inside_quotes;
use crate::tree::{Source, Syntax};
use crate::words::last_word;
use crate::{EnvSource, Imported};

/// How many members and aliases a trace follows. Aliases can form a cycle.
const MAX_STEPS: usize = 8;

pub(super) struct Read {
    pub name: String,
    pub source: EnvSource,
    pub has_fallback: bool,
    pub range: Range<usize>,
}

/// Adds the reads that the node itself makes, not those of its children.
pub(super) fn find_reads<'t>(
    source: Source<'t>,
    node: Node<'t>,
    scope: &Rc<Scope<'t>>,
    reads: &mut Vec<Read>,
) {
    let mut finder = Finder { source, reads };
    let trace = |value: Option<Node<'t>>| trace(source, value?, scope, MAX_STEPS);
    match node.kind() {
        "member_expression" | "subscript_expression" => {
            if let Some((object, key)) = source.member_access(node)
                && let Some(Origin::Env(from)) = trace(Some(object))
            {
                let around = std::iter::successors(node.parent(), Node::parent);
                finder.add(key, from, has_fallback(source, node, around));
            }
        }
        "variable_declarator" => {
            finder.destructure(node.field("name"), || trace(node.field("value")))
        }
        "required_parameter" => {
            finder.destructure(node.field("pattern"), || trace(node.field("value")))
        }
        "assignment_expression" => {
            finder.destructure(node.field("left"), || trace(node.field("right")))
        }
        _ if node.is_function() => {
            for (position, parameter) in parameters(node).into_iter().enumerate() {
                finder.destructure(parameter.field("pattern"), || {
                    Some(parameter_origin(source, parameter, position))
                });
            }
        }
        _ => {}
    }
}

/// The env vars that `node` holds as a whole, as `process.env` does.
pub(crate) fn environment<'t>(
    source: Source<'t>,
    node: Node<'t>,
    scope: &Rc<Scope<'t>>,
) -> Option<EnvSource> {
    match trace(source, node, scope, MAX_STEPS)? {
        Origin::Env(from) => Some(from),
        _ => None,
    }
}

struct Finder<'a, 't> {
    source: Source<'t>,
    reads: &'a mut Vec<Read>,
}

impl<'t> Finder<'_, 't> {
    fn destructure(&mut self, pattern: Option<Node<'t>>, origin: impl FnOnce() -> Option<Origin>) {
        let pattern = pattern.filter(|pattern| pattern.kind() == "object_pattern");
        let mut pending = Vec::from_iter(pattern.and_then(|pattern| Some((pattern, origin()?))));
        while let Some((pattern, origin)) = pending.pop() {
            for entry in pattern.parts().into_iter().filter_map(Entry::of) {
                if let Origin::Env(from) = &origin {
                    self.add(entry.key, from.clone(), entry.default.is_some());
                } else if entry.target.kind() == "object_pattern" {
                    let inner = self.source.key(entry.key).and_then(|key| origin.member(&key));
                    pending.extend(inner.map(|inner| (entry.target, inner)));
                }
            }
        }
    }

    fn add(&mut self, key: Node<'t>, source: EnvSource, has_fallback: bool) {
        let Some(name) = self.source.key(key).filter(|name| !name.is_empty()) else { return };
        let literal = if key.kind() == "computed_property_name" { key.first_part() } else { None };
        self.reads.push(Read {
            name,
            source,
            has_fallback,
            range: inside_quotes(literal.map_or(key, Syntax::unwrapped)),
        });
    }
}

/// A value on the way to an env var.
#[derive(Clone)]
enum Origin {
    GlobalObject,
    /// Something with an `env` member.
    Holder(EnvSource),
    Env(EnvSource),
}

impl Origin {
    fn member(&self, key: &str) -> Option<Origin> {
        match (self, key) {
            (Origin::GlobalObject, "globalThis" | "global") => Some(Origin::GlobalObject),
            (Origin::GlobalObject, "process" | "Bun") => Some(Origin::Holder(EnvSource::Process)),
            (Origin::Holder(source), "env") => Some(Origin::Env(source.clone())),
            _ => None,
        }
    }

    fn part(self, bound: &Bound) -> Option<Origin> {
        bound.path.as_ref()?.iter().try_fold(self, |origin, key| origin.member(key))
    }
}

fn trace<'t>(
    source: Source<'t>,
    node: Node<'t>,
    scope: &Rc<Scope<'t>>,
    steps: usize,
) -> Option<Origin> {
    let steps = steps.checked_sub(1)?;
    let node = node.unwrapped();
    if source.of(node) == "import.meta" {
        return Some(Origin::Holder(EnvSource::ImportMeta));
    }
    if node.kind() != "identifier" {
        let (object, key) = source.member_access(node)?;
        return trace(source, object, scope, steps)?.member(&source.key(key)?);
    }
    let Some((declared, home)) = scope.resolve(source.of(node)) else {
        return Origin::GlobalObject.member(source.of(node));
    };
    let name = source.of(node);
    let named = |is_env: bool| {
        (is_env && scope.sees_top_level(name))
            .then(|| Origin::Env(EnvSource::Named(name.to_owned())))
    };
    match &declared.meaning {
        Meaning::Import { specifier, imported } => {
            imported_origin(specifier, imported).or_else(|| {
                named(name == "env" || matches!(imported, Imported::Name(it) if it == "env"))
            })
        }
        Meaning::Variable { value, bound, .. } => trace(source, *value, home, steps)
            .and_then(|origin| origin.part(bound))
            .or_else(|| named(name == "env")),
        Meaning::Parameter { parameter, position, bound } => {
            parameter_origin(source, *parameter, *position).part(bound)
        }
        Meaning::Function(_) | Meaning::Other => None,
    }
}

/// The runtimes' own modules hold the environment too.
fn imported_origin(specifier: &str, imported: &Imported) -> Option<Origin> {
    let module = matches!(specifier, "bun" | "process" | "node:process")
        .then_some(Origin::Holder(EnvSource::Process))?;
    match imported {
        Imported::Name(name) if name != "default" => module.member(name),
        _ => Some(module),
    }
}

fn parameter_origin(source: Source, parameter: Node, position: usize) -> Origin {
    let type_name = parameter.field("type").and_then(Syntax::first_part).map(|written| {
        let name = written.field("name").filter(|_| written.kind() == "generic_type");
        let name = name.unwrap_or(written);
        let is_name = name.kind().ends_with("type_identifier");
        (if is_name { last_word(source.of(name)) } else { "" }).to_owned()
    });
    Origin::Holder(EnvSource::Parameter { position: position as u32, type_name })
}
