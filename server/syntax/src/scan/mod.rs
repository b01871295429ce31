//! Finds what may stand at any depth: env reads, JSX tags, noted calls, loads and mutations.

mod elements;
mod env;
mod hints;
mod mutations;

use std::collections::HashSet;
use std::rc::Rc;

use tree_sitter::Node;

use crate::extractor::Extractor;
use crate::module::Owners;
use crate::scopes::{DeclarationId, Scope};
use crate::strings::inside_quotes;
use crate::tree::{Source, Syntax};
use crate::words::split_import_call;
use crate::{EnvRead, ExprKind, MAX_DEPTH, Module, NOTED_CALLS, NotedCall};
pub(crate) use hints::Hints;

/// Walks only into nodes whose text has a hint.
pub(crate) fn scan<'t>(source: Source<'t>, hints: &Hints, scope: &Rc<Scope<'t>>) -> Sightings<'t> {
    let mut sightings = Sightings::default();
    // Callees and the targets of assignments, by node id: `env.X` is no read there.
    let mut unread = HashSet::new();
    let mut cursor = source.root.walk();
    let mut pending = vec![Site { node: source.root, scope: scope.clone(), statement_start: 0 }];
    while let Some(mut site) = pending.pop() {
        let node = site.node;
        let kind = node.kind();
        if is_type_level(kind) {
            continue;
        }
        if kind.ends_with("_statement")
            || kind == "lexical_declaration" && !is_exported(source, &site)
        {
            site.statement_start = node.start_byte();
        }
        if let Some(target) = mutations::target(source, node) {
            sightings.mutated.extend(mutations::declarations(source, target, &site.scope));
            unread.extend((kind != "call_expression").then(|| target.unwrapped().id()));
        }
        if kind == "call_expression" {
            unread.extend(node.field("function").map(|callee| callee.unwrapped().id()));
        }
        if !unread.remove(&node.id()) {
            env::find_reads(source, node, &site.scope, &mut sightings.env_reads);
        }
        sightings.note(source, &site);

        let scope = site.scope.enter(node);
        if scope.depth > MAX_DEPTH {
            sightings.too_deep = true;
            continue;
        }
        let first = pending.len();
        let is_cast = matches!(kind, "as_expression" | "satisfies_expression");
        let children = node.children(&mut cursor).take(if is_cast { 1 } else { usize::MAX });
        let children =
            children.filter(|child| hints.any_in(child.byte_range()) && child.is_named());
        pending.extend(children.map(|node| Site {
            node,
            scope: scope.clone(),
            statement_start: site.statement_start,
        }));
        pending[first..].reverse();
    }
    sightings
}

#[derive(Clone)]
struct Site<'t> {
    node: Node<'t>,
    scope: Rc<Scope<'t>>,
    statement_start: usize,
}

#[derive(Default)]
pub(crate) struct Sightings<'t> {
    pub mutated: HashSet<DeclarationId>,
    env_reads: Vec<env::Read>,
    tags: Vec<Site<'t>>,
    /// Each with the last name of its callee.
    calls: Vec<(Site<'t>, Node<'t>)>,
    loads: Vec<String>,
    too_deep: bool,
}

impl<'t> Sightings<'t> {
    fn note(&mut self, source: Source<'t>, site: &Site<'t>) {
        match site.node.kind() {
            "jsx_opening_element" | "jsx_self_closing_element" => self.tags.push(site.clone()),
            "call_expression" => _ = self.note_call(source, site),
            // A repair turns `import("x")` into an identifier.
            "identifier" => self.loads.extend(
                split_import_call(source.of(site.node)).map(|(specifier, _)| specifier.into()),
            ),
            _ => {}
        }
    }

    fn note_call(&mut self, source: Source<'t>, site: &Site<'t>) -> Option<()> {
        let callee = site.node.field("function")?.unwrapped();
        let arguments = site.node.field("arguments").filter(|list| list.kind() == "arguments")?;
        let name = source.member_access(callee).map_or(callee, |(_, key)| key);
        if NOTED_CALLS.contains(&source.slice(inside_quotes(name))) {
            self.calls.push((site.clone(), name));
        } else if matches!(source.of(callee), "import" | "require") {
            self.loads.push(source.string(arguments.first_part()?.unwrapped())?);
        }
        Some(())
    }

    pub fn record(mut self, extractor: &mut Extractor<'t>, owners: &Owners, module: &mut Module) {
        let source = extractor.source;
        module.too_deep |= self.too_deep;
        module.elements = elements::read(extractor, &self.tags, owners);

        let mut seen = HashSet::new();
        module.loads.append(&mut self.loads);
        module.loads.retain(|specifier| seen.insert(specifier.clone()));

        self.env_reads.sort_by_key(|read| read.range.start);
        for read in self.env_reads {
            module.env_reads.push(EnvRead {
                name: read.name,
                source: read.source,
                has_fallback: read.has_fallback,
                at: extractor.span(read.range),
            });
        }

        // The walk meets the last call of a chain first.
        self.calls.sort_by_key(|(_, name)| name.start_byte());
        for (site, name) in self.calls {
            // The arguments of nested calls are read once for each call around them.
            let is_affordable =
                site.node.field("arguments").is_some_and(|list| extractor.may_repeat(list));
            module.calls.push(NotedCall {
                name: source.key(name).unwrap_or_default(),
                callee: match site.node.field("function").map(Syntax::unwrapped) {
                    Some(callee)
                        if callee.field("object").unwrap_or(callee).kind() == "identifier" =>
                    {
                        extractor.expression(callee, &site.scope)
                    }
                    _ => extractor.located(ExprKind::Unknown, name),
                },
                holder: holder(source, site.node),
                arguments: match is_affordable {
                    true => extractor.arguments(site.node, &site.scope),
                    false => vec![extractor.located(ExprKind::Unknown, site.node)],
                },
                comment: source.comment_above(site.statement_start),
                at: extractor.span(site.node.byte_range()),
            });
        }
    }
}

fn holder(source: Source, call: Node) -> Option<String> {
    const WRAPPERS: &[&str] = &[
        "arrow_function",
        "as_expression",
        "await_expression",
        "function_expression",
        "parenthesized_expression",
        "return_statement",
        "satisfies_expression",
        "statement_block",
    ];
    let above = std::iter::successors(call.parent(), Node::parent)
        .take(8)
        .find(|node| !WRAPPERS.contains(&node.kind()))?;
    match above.kind() {
        "pair" => source.key(above.field("key")?),
        "variable_declarator" | "function_declaration" => above
            .field("name")
            .filter(|it| it.kind() == "identifier")
            .map(|it| source.of(it).to_owned()),
        "export_statement" => Some("default".to_owned()),
        _ => None,
    }
}

fn is_exported(source: Source, site: &Site) -> bool {
    source.slice(site.statement_start..site.node.start_byte()).trim_end() == "export"
}

/// Nothing in it runs.
fn is_type_level(kind: &str) -> bool {
    matches!(
        kind,
        "ambient_declaration"
            | "implements_clause"
            | "interface_declaration"
            | "type_alias_declaration"
            | "type_annotation"
            | "type_arguments"
            | "type_parameters"
            | "type_predicate_annotation"
    )
}
