//! Reads of env vars, found by tracing an expression back to where the environment comes from.

use std::ops::Range;
use std::rc::Rc;

use tree_sitter::Node;

use crate::patterns::{Bound, Entry};
use crate::scopes::{Meaning, Scope, parameters};
use crate::strings::inside_quotes;
use crate::tree::{Source, Syntax};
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
                finder.add(key, from, has_fallback(source, node));
            }
        }
        "call_expression" => {
            let argument =
                node.field("arguments").and_then(Syntax::first_part).map(Syntax::unwrapped);
            if let Some(name) = argument.filter(|argument| source.string(*argument).is_some())
                && let Some(Origin::Getter) = trace(node.field("function"))
            {
                finder.add(name, EnvSource::Getter, has_fallback(source, node));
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
                    context(source, parameter, position)
                });
            }
        }
        _ => {}
    }
}

fn has_fallback(source: Source, read: Node) -> bool {
    let Some(parent) = read.parent() else { return false };
    let is_condition = |node: Node| {
        node.parent().and_then(|it| {
            it.field(if it.kind() == "switch_statement" { "value" } else { "condition" })
        }) == Some(node)
    };
    if is_condition(read) || parent.kind() == "parenthesized_expression" && is_condition(parent) {
        return true;
    }
    let other = parent.field("right").filter(|right| *right != read);
    match parent.field("operator").map(|operator| source.of(operator)) {
        // `?? ""` only calms the type checker, and a call may throw.
        Some("??" | "||") => other.is_some_and(|it| {
            it.kind() != "call_expression" && source.string(it).is_none_or(|it| !it.is_empty())
        }),
        Some("&&") => other.is_some(),
        Some("==" | "===" | "!=" | "!==") => parent
            .parts()
            .into_iter()
            .any(|side| source.string(side).is_some_and(|it| !it.is_empty())),
        _ => false,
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
                    self.add(entry.key, from.clone(), entry.has_default);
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
    Patties,
    AstroEnv,
    Getter,
}

impl Origin {
    fn member(&self, key: &str) -> Option<Origin> {
        match (self, key) {
            (Origin::GlobalObject, "globalThis" | "global") => Some(Origin::GlobalObject),
            (Origin::GlobalObject, "process" | "Bun") => Some(Origin::Holder(EnvSource::Process)),
            (Origin::Holder(source), "env") => Some(Origin::Env(source.clone())),
            (Origin::Patties, "getEnv") | (Origin::AstroEnv, "getSecret") => Some(Origin::Getter),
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
            context(source, *parameter, *position)?.part(bound)
        }
        Meaning::Function(_) | Meaning::Other => None,
    }
}

fn imported_origin(specifier: &str, imported: &Imported) -> Option<Origin> {
    let module = match specifier {
        "bun" | "process" | "node:process" => Origin::Holder(EnvSource::Process),
        "astro:env/server" if matches!(imported, Imported::Name(_)) => Origin::AstroEnv,
        _ if specifier.split('/').next() == Some("patties") => Origin::Patties,
        _ => return None,
    };
    match imported {
        Imported::Name(name) if name != "default" => module.member(name),
        _ => Some(module),
    }
}

fn context(source: Source, parameter: Node, position: usize) -> Option<Origin> {
    let is_context = match parameter.field("type").and_then(Syntax::first_part) {
        Some(written) => {
            let name =
                if written.kind() == "generic_type" { written.field("name")? } else { written };
            source.of(name).rsplit('.').next() == Some("PattiesContext")
        }
        None => position == 1,
    };
    is_context.then_some(Origin::Holder(EnvSource::Context))
}
