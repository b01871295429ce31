//! The functions in a chain of middleware, in the order in which they run.

use agentsmap_db::{Fact, File, Notes, Place, project};
use agentsmap_protocol::{Middleware, Section};
use agentsmap_syntax::{Doc, ExprKind};

use super::lookup::{Lookup, Meaning, Space, Value};
use crate::Db;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Link {
    pub name: Option<String>,
    pub summary: Option<String>,
    /// Where the function is defined, or where it is used if it comes from a package.
    pub place: Place,
}

/// The function that joins middleware, such as `compose`, by package and name.
#[derive(Clone, Copy)]
pub struct Combinator {
    pub package: &'static str,
    pub name: &'static str,
    /// The combinator takes its links as separate arguments, not as one list.
    pub is_variadic: bool,
}

/// The middleware that `file` exports as `name`.
pub fn exported(
    db: &dyn Db,
    file: File,
    name: &str,
    combinator: Combinator,
    notes: &mut Notes,
) -> Vec<Middleware> {
    let lookup = Lookup::new(db, file);
    let links = match lookup.export(file, name, Space::Value) {
        Fact::Known((Meaning::Value(value), _)) => lookup.chain(value, combinator),
        Fact::Known((_, place)) => vec![Link { name: Some(name.to_owned()), summary: None, place }],
        Fact::Unknown => vec![Link { name: None, summary: None, place: Place::start(file) }],
        Fact::Absent => Vec::new(),
    };
    notes.findings.extend(lookup.obstacles());
    let describe = |Link { name, summary, place }: Link| {
        let file = project::relative(db, place.file).clone();
        if let Some(name) = &name {
            notes.define(Section::Middleware, name, place);
        }
        Middleware { summary, ..Middleware::new(name, file) }
    };
    links.into_iter().map(describe).collect()
}

impl<'db> Lookup<'db> {
    pub fn chain(&self, value: Value<'db>, combinator: Combinator) -> Vec<Link> {
        let settled = self.settle(value);
        let joined =
            settled.and_then(|inner| self.inside(&inner, || self.joined(inner, combinator)));
        joined.unwrap_or_else(|| vec![self.link(value)])
    }

    /// The links, if `value` is a call of the combinator or a function that only runs one.
    fn joined(&self, value: Value<'db>, combinator: Combinator) -> Option<Vec<Link>> {
        let call = match &value.expr.kind {
            ExprKind::Function(function) => {
                return self.joined(value.part(function.result.as_ref()?), combinator);
            }
            ExprKind::Call(call) => call,
            _ => return None,
        };
        let callee = value.part(&call.callee);
        if self.follow(callee).name_in(combinator.package) != Some(combinator.name) {
            let inner =
                self.settle(callee).filter(|inner| matches!(inner.expr.kind, ExprKind::Call(_)))?;
            return self.inside(&inner, || self.joined(inner, combinator));
        }
        let arguments =
            if combinator.is_variadic { &call.arguments } else { call.arguments.get(..1)? };
        let links = arguments.iter().flat_map(|argument| match &argument.kind {
            // A spread argument is an array.
            ExprKind::Array(_) => self.listed(value.part(argument), combinator),
            _ if combinator.is_variadic => self.chain(value.part(argument), combinator),
            _ => self.listed(value.part(argument), combinator),
        });
        Some(links.collect())
    }

    fn listed(&self, list: Value<'db>, combinator: Combinator) -> Vec<Link> {
        let Fact::Known(items) = self.items(list) else { return vec![opaque(list)] };
        let links = items.iter().flat_map(|item| match item.is_opaque_spread {
            true => vec![opaque(item.value)],
            false => self.chain(item.value, combinator),
        });
        links.collect()
    }

    pub fn link(&self, value: Value<'db>) -> Link {
        let link = Link {
            name: value.name.or(self.written_name(value)).map(str::to_owned),
            summary: summary(value.doc),
            place: value.place(),
        };
        let Some(defined) = self.settle(value) else { return link };
        let own = match &defined.expr.kind {
            ExprKind::Function(function) => {
                (function.name.as_deref(), summary(function.doc.as_ref()))
            }
            // `cors({ … })` is described by `cors`.
            ExprKind::Call(call) => match self.follow(defined.part(&call.callee)) {
                Meaning::Value(factory) if defined.name.is_none() => {
                    return Link { summary: summary(factory.doc), place: factory.place(), ..link };
                }
                Meaning::Value(factory) => (self.written_name(defined), summary(factory.doc)),
                _ => (self.written_name(defined), None),
            },
            _ => (None, None),
        };
        let names = [link.name.as_deref(), defined.name, own.0];
        let name = names.into_iter().flatten().find(|name| *name != "default").map(str::to_owned);
        Link { name, summary: summary(defined.doc).or(own.1), place: defined.place() }
    }

    fn written_name(&self, value: Value<'db>) -> Option<&'db str> {
        match &self.unfold(value).expr.kind {
            ExprKind::Name(name) | ExprKind::Member(_, name) => Some(name),
            ExprKind::Call(call) => self
                .descend(|| self.written_name(value.part(&call.callee)))
                .filter(|name| !name.starts_with("define")),
            _ => None,
        }
    }
}

fn opaque(value: Value<'_>) -> Link {
    Link { name: None, summary: None, place: value.place() }
}

fn summary(doc: Option<&Doc>) -> Option<String> {
    doc?.summary.clone()
}
