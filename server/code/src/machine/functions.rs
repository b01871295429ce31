//! What a function of the project does with its parameters, and what is attached to it.

use agentsmap_db::Place;
use agentsmap_syntax::{BodyId, Expr, ExprKind, Flow, Function, Origin};

use super::state::Machine;
use super::value::{FrameId, Holder, Lazy, Value};

impl<'db> Machine<'db> {
    /// The property that the project has assigned to a function or to a package's value. A key such as
    /// `Symbol.for("a")` has the name `a`.
    pub fn attached(&self, holder: &Value<'db>, name: &str) -> Option<Value<'db>> {
        self.attached.get(&Holder::of(holder)?)?.get(name).cloned()
    }

    pub(super) fn attach(&mut self, holder: &Value<'db>, name: &str, value: Value<'db>) {
        if let Some(holder) = Holder::of(holder) {
            self.attached.entry(holder).or_default().set(name, value);
        }
    }

    /// The number of a function's parameters. `None` if it is no function, or takes any number.
    pub fn arity(&self, function: &Value<'db>) -> Option<usize> {
        let (function, frame, body) = written(function)?;
        let has_rest = (self.frame(frame).flow.variables.iter())
            .any(|it| matches!(it.origin, Origin::Rest { body: own, .. } if own == body));
        (!has_rest).then_some(function.parameters.len())
    }

    pub fn is_async(&self, function: &Value<'db>) -> bool {
        written(function).is_some_and(|(_, frame, body)| {
            let (file, at) = (self.frame(frame).file, self.frame(frame).flow[body].at);
            self.text_around(&Place::syntax(file, at)).1.split([' ', '(']).next() == Some("async")
        })
    }

    /// Whether `lazy` leads to a promise that is not awaited. The machine takes each for its value.
    pub fn is_promise(&mut self, lazy: Lazy<'db>) -> bool {
        let written = self.written_as(lazy);
        let ExprKind::Result(id) = written.expr.kind else { return false };
        let site = &self.frame(written.frame).flow[id];
        let callee = self.evaluate(written.frame, &site.call().callee);
        let is_awaited = |it: &Lazy<'db>| {
            let (before, text) = self.text_around(&self.place(*it));
            before.trim_end().ends_with("await") || text.starts_with("await ")
        };
        (site.name() == Some("then") || self.is_async(&callee))
            && ![lazy, written].iter().any(is_awaited)
    }

    /// Whether a function calls its parameter at `position` with nothing, or with a literal text.
    pub fn calls_parameter(&self, function: &Value<'db>, position: usize) -> bool {
        let Some((_, frame, body)) = written(function) else { return false };
        let flow = self.frame(frame).flow;
        flow.calls_within(body).map(|it| it.call()).any(|call| {
            is_parameter(flow, &call.callee, body, position)
                && call.arguments.iter().all(|it| matches!(it.kind, ExprKind::Str(_)))
        })
    }

    /// The functions to which a function hands its parameter at `position`, in that same position.
    pub fn delegates(&self, function: &Value<'db>, position: usize) -> Vec<Lazy<'db>> {
        let Some((_, frame, body)) = written(function) else { return Vec::new() };
        let flow = self.frame(frame).flow;
        let calls = flow.calls_within(body).map(|it| it.call()).filter(|call| {
            call.arguments.get(position).is_some_and(|it| is_parameter(flow, it, body, position))
        });
        calls.map(|call| Lazy { expr: &call.callee, frame }).collect()
    }

    /// False only if a function surely leaves these properties of its first parameter as they are.
    pub fn may_change(&self, function: &Value<'db>, names: &[&str]) -> bool {
        let Some((_, frame, body)) = written(function) else { return true };
        let flow = self.frame(frame).flow;
        let is_whole = |expr: &Expr| is_parameter(flow, expr, body, 0);
        let is_part = |expr: &Expr| match &expr.kind {
            ExprKind::Member(object, name) => is_whole(object) && names.contains(&name.as_str()),
            ExprKind::Index(object, _) => is_whole(object),
            _ => false,
        };
        let changes_it = |site: &agentsmap_syntax::CallSite| match &site.call().callee.kind {
            ExprKind::Member(object, name) if ["push", "unshift", "splice"].contains(&&**name) => {
                is_part(object)
            }
            _ => site.call().arguments.iter().any(is_whole),
        };
        let is_inside = |target: &Expr| is_whole(start_of(target));
        // A change such as `+=` is no assignment of a flow, and only marks the variable.
        let is_marked = flow.variables.iter().any(|it| {
            it.mutated && matches!(it.origin, Origin::Parameter { body: own, position: 0, .. } if own == body)
        });
        is_marked && !flow.assignments.iter().any(|it| is_inside(&it.target))
            || flow.assignments.iter().any(|it| is_part(&it.target))
            || flow.calls_within(body).any(changes_it)
    }
}

fn written<'db>(value: &Value<'db>) -> Option<(&'db Function, FrameId, BodyId)> {
    match value {
        Value::Function(function, frame) => Some((function, *frame, function.body?)),
        Value::Bound(bound) => written(&bound.0),
        _ => None,
    }
}

fn start_of(mut expr: &Expr) -> &Expr {
    while let ExprKind::Member(object, _) | ExprKind::Index(object, _) = &expr.kind {
        expr = object;
    }
    expr
}

fn is_parameter(flow: &Flow, expr: &Expr, of: BodyId, at: usize) -> bool {
    let ExprKind::Local(id) = expr.kind else { return false };
    matches!(
        &flow[id].origin,
        Origin::Parameter { body, position, path, .. }
            if *body == of && *position as usize == at && path.is_empty()
    )
}
