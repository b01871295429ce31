//! What a file's code does with the result of each of its calls.

use agentsmap_db::File;
use agentsmap_syntax::{BodyId, CallId, Context, Exit, Expr, ExprKind, Flow, GuardKind, Origin};

use crate::Db;
use crate::source::flow;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    /// The call is a statement of its own.
    Dropped,
    /// A variable holds the result, or a condition tests it.
    Kept,
    /// The result, or a part of it, goes into another call, an assignment or the function's result.
    Passed,
}

/// One for each of [`Flow::calls`].
#[salsa::tracked]
pub(super) fn fates(db: &dyn Db, file: File) -> Vec<Fate> {
    let flow = flow(db, file);
    let (mut kept, mut passed) = (Sources::new(flow), Sources::new(flow));
    for variable in &flow.variables {
        if let Origin::Value(value) | Origin::Item { list: value, .. } = &variable.origin {
            kept.add(value);
        }
    }
    for guard in &flow.guards {
        if let GuardKind::If { test, .. } | GuardKind::Case { subject: test, .. } = &guard.kind {
            kept.add(test);
        }
    }
    let calls = flow.calls.iter().map(|it| it.call());
    let inputs = calls.flat_map(|call| call.arguments.iter().chain([&call.callee]));
    let returned = flow.bodies.iter().flat_map(|it| &it.exits).filter_map(|it| it.value.as_ref());
    let assigned = flow.assignments.iter().map(|it| &it.value);
    inputs.chain(returned).chain(assigned).for_each(|it| passed.add(it));
    let fate = |id: CallId| match (passed.has(id), kept.has(id)) {
        (true, _) => Fate::Passed,
        (false, true) => Fate::Kept,
        (false, false) => Fate::Dropped,
    };
    (0..flow.calls.len() as u32).map(CallId).map(fate).collect()
}

/// Each `return` and `throw` of the file, with where it stands.
pub(super) fn exits(flow: &Flow) -> impl Iterator<Item = (&Exit, Context)> {
    (0..).map(BodyId).zip(&flow.bodies).flat_map(|(id, body)| {
        let owner = body.context.owner;
        body.exits.iter().map(move |it| (it, Context { owner, body: Some(id), guard: it.guard }))
    })
}

/// The calls whose results some expressions hold, themselves or through local variables.
pub(super) struct Sources<'f> {
    flow: &'f Flow,
    calls: Vec<bool>,
    variables: Vec<bool>,
}

impl<'f> Sources<'f> {
    pub fn new(flow: &'f Flow) -> Self {
        let (calls, variables) = (vec![false; flow.calls.len()], vec![false; flow.variables.len()]);
        Self { flow, calls, variables }
    }

    pub fn add(&mut self, expr: &'f Expr) {
        let mut pending = vec![expr];
        while let Some(expr) = pending.pop() {
            match &expr.kind {
                ExprKind::Result(id) if !self.has(*id) => {
                    self.calls[id.0 as usize] = true;
                    pending.push(&self.flow[*id].call().callee);
                }
                ExprKind::Local(id) if !self.variables[id.0 as usize] => {
                    self.variables[id.0 as usize] = true;
                    if let Origin::Value(value) = &self.flow[*id].origin {
                        pending.push(value);
                    }
                }
                ExprKind::Member(object, _) | ExprKind::Index(object, _) => pending.push(object),
                ExprKind::Operation(_, parts) | ExprKind::Concat(parts) => pending.extend(parts),
                ExprKind::Array(items) => pending.extend(items.iter().map(|it| &it.value)),
                ExprKind::Object(entries) => pending.extend(entries.iter().map(|it| &it.value)),
                _ => {}
            }
        }
    }

    pub fn has(&self, id: CallId) -> bool {
        self.calls[id.0 as usize]
    }
}
