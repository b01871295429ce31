//! Finds what may stand at any depth: env reads, JSX tags, loads and mutations.

mod elements;
mod env;
mod hints;
mod site;

use std::collections::HashSet;
use std::rc::Rc;

use tree_sitter::Node;

use crate::extractor::Extractor;
use crate::module::Owners;
use crate::scopes::{DeclarationId, Scope};
use crate::tree::{Source, Syntax, is_type_level};
use crate::words::split_import_call;
use crate::{EnvRead, MAX_DEPTH, Module, mutations};
pub(crate) use env::environment;
pub(crate) use hints::Hints;
use site::Site;

/// Visits only the nodes whose text holds a hint, and skips the rest of the tree.
pub(crate) fn scan<'t>(source: Source<'t>, hints: &Hints, scope: &Rc<Scope<'t>>) -> Sightings<'t> {
    let mut sightings = Sightings::default();
    // This holds the ids of callees and of assignment targets, where `env.X` reads no variable.
    let mut unread = HashSet::new();
    let mut cursor = source.root.walk();
    let mut pending = vec![Site { node: source.root, scope: scope.clone() }];
    while let Some(site) = pending.pop() {
        let node = site.node;
        let kind = node.kind();
        if is_type_level(kind) {
            continue;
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
        pending.extend(children.map(|node| Site { node, scope: scope.clone() }));
        pending[first..].reverse();
    }
    sightings
}

#[derive(Default)]
pub(crate) struct Sightings<'t> {
    pub mutated: HashSet<DeclarationId>,
    env_reads: Vec<env::Read>,
    tags: Vec<Site<'t>>,
    loads: Vec<String>,
    too_deep: bool,
}

impl<'t> Sightings<'t> {
    fn note(&mut self, source: Source<'t>, site: &Site<'t>) {
        match site.node.kind() {
            "jsx_opening_element" | "jsx_self_closing_element" => self.tags.push(site.clone()),
            "call_expression" => self.loads.extend(loaded_specifier(source, site.node)),
            // A repair turns `import("x")` into an identifier.
            "identifier" => self.loads.extend(
                split_import_call(source.of(site.node)).map(|(specifier, _)| specifier.into()),
            ),
            _ => {}
        }
    }

    pub fn record(mut self, extractor: &mut Extractor<'t>, owners: &Owners, module: &mut Module) {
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
    }
}

/// The literal that `import()` or `require()` is called with.
fn loaded_specifier(source: Source, call: Node) -> Option<String> {
    let callee = call.field("function")?.unwrapped();
    if !matches!(source.of(callee), "import" | "require") {
        return None;
    }
    let arguments = call.field("arguments").filter(|list| list.kind() == "arguments")?;
    source.string(arguments.first_part()?.unwrapped())
}
