//! What a wrapper builds on, as a `withAdmin` may call `withUser`.

use agentsmap_db::File;
use agentsmap_syntax::{Expr, ExprKind, Origin};

use super::facts::{Usage, Use};
use super::python::conduct_of;
use crate::Db;
use crate::definition::Definition;
use crate::source::flow;

/// How many definitions deep one wrapper is followed to those that it builds on.
const MAX_LAYERS: usize = 3;

impl Usage {
    /// The wrapper, or the function that gets the request, which builds on what `is_it` picks.
    pub fn through(&self, db: &dyn Db, is_it: impl Fn(&Definition) -> bool) -> Option<&Use> {
        let delegates = self.calls.iter().filter(|call| call.gets_request);
        let mut all = self.wrappers.iter().chain(delegates);
        all.find(|it| builds_on(db, &it.definition).iter().any(&is_it))
    }
}

/// `wrapper`, and what its declaration calls, extends or is made of.
pub fn builds_on(db: &dyn Db, wrapper: &Definition) -> Vec<Definition> {
    let mut found = vec![wrapper.clone()];
    let mut layer = 0..1;
    for _ in 0..MAX_LAYERS {
        for index in layer.clone() {
            let Some(file) = found[index].file() else { continue };
            for used in used_by(db, file, found[index].name.clone()) {
                if !found.contains(used) {
                    found.push(used.clone());
                }
            }
        }
        layer = layer.end..found.len();
    }
    found
}

#[salsa::tracked]
fn used_by(db: &dyn Db, file: File, name: String) -> Vec<Definition> {
    if agentsmap_python::is_python(db, file) {
        let own = conduct_of(db, file, name).iter();
        return own.flat_map(|it| it.parts.iter().chain(&it.calls)).cloned().collect();
    }
    let flow = flow(db, file);
    let inside =
        flow.calls.iter().filter(|it| it.context.owner.is_some_and(|it| flow[it].name == name));
    let mut named: Vec<&Expr> = Vec::new();
    for site in inside {
        named.push(&site.call().callee);
        // As in `const guard = compose(a, b)`.
        named.extend(site.call().arguments.iter().filter(|_| site.context.body.is_none()));
    }
    if let Some(Origin::Value(value)) = flow.top_level(&name).map(|it| &it.origin) {
        match &value.kind {
            ExprKind::Operation(_, operands) => named.extend(operands),
            _ => named.push(value),
        }
    }
    let definition = |expr: &Expr| {
        Definition::of(db, file, expr).or_else(|| match &expr.kind {
            ExprKind::Member(object, _) => Definition::of(db, file, object),
            _ => None,
        })
    };
    named.into_iter().filter_map(definition).map(|(_, definition)| definition).collect()
}
