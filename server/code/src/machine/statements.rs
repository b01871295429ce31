//! Goes through the calls and assignments of a frame, in their order.

use agentsmap_syntax::{Assignment, CallId, Context, ExprKind, GuardId, GuardKind};

use super::state::Machine;
use super::value::{Condition, FrameId, Lazy, Value};

#[derive(Clone, Copy)]
enum Event<'db> {
    Call(CallId),
    Assignment(&'db Assignment),
    /// A `return` or a `throw`, by its place among the body's exits.
    Exit(usize),
}

/// What a function may have returned so far.
#[derive(Default)]
struct Outcome<'db> {
    values: Vec<Value<'db>>,
    has_ended: bool,
}

impl<'db> Machine<'db> {
    /// Runs the frame's body, and gives what it returns, which may still be lazy.
    pub(super) fn run(&mut self, frame: FrameId) -> Value<'db> {
        let (flow, body) = (self.frame(frame).flow, self.frame(frame).body);
        let ids: Vec<CallId> = match body {
            Some(body) => flow.call_ids_within(body).collect(),
            None => (0..flow.calls.len() as u32).map(CallId).collect(),
        };
        let calls = ids.into_iter().map(|id| ((id, 2), flow[id].context, Event::Call(id)));
        let assignments = flow
            .assignments
            .iter()
            .map(|it| ((it.next_call, 0), it.context, Event::Assignment(it)));
        let exits = body.iter().flat_map(|body| flow[*body].exits.iter().enumerate());
        let exits = exits.map(|(at, it)| {
            ((it.next_call, 1), Context { owner: None, body, guard: it.guard }, Event::Exit(at))
        });
        let mut events: Vec<_> =
            calls.chain(assignments).chain(exits).filter(|it| it.1.body == body).collect();
        // The fields and decorators of a class wait until something needs them.
        let is_in_class = |context: Context| {
            let origin = context.owner.filter(|_| body.is_none()).map(|owner| &flow[owner].origin);
            matches!(origin, Some(agentsmap_syntax::Origin::Value(value)) if matches!(value.kind, ExprKind::Class(_)))
        };
        events.retain(|it| !is_in_class(it.1));
        events.sort_by_key(|it| it.0);
        let events: Vec<_> =
            events.into_iter().map(|(_, context, event)| (context, event)).collect();

        let mut outcome = Outcome::default();
        self.run_events(frame, &events, &mut outcome);
        if !outcome.has_ended && !outcome.values.is_empty() {
            outcome.values.push(Value::Nothing);
        }
        match &outcome.values[..] {
            [only] => only.clone(),
            _ => Value::either(outcome.values.into_iter().map(|it| self.force(it)).collect()),
        }
    }

    /// The open conditions under which the code at `context` runs. `None` if it does not run.
    pub(super) fn conditions(
        &mut self,
        frame: FrameId,
        context: Context,
    ) -> Option<Vec<Condition>> {
        let (flow, mut conditions) = (self.frame(frame).flow, self.frame(frame).conditions.clone());
        for id in self.open_guards(frame, context) {
            let runs = match &flow[id].kind {
                GuardKind::If { test, holds } => {
                    self.evaluate(frame, test).truth().map(|it| it == *holds)
                }
                GuardKind::Case { subject, labels } => {
                    let mut text = |expr| {
                        self.text(Value::Lazy(Lazy { expr, frame }))
                            .filter(|it| it.defaults.is_empty() && it.known().is_some())
                    };
                    let labels: Option<Vec<_>> =
                        labels.iter().map(|it| text(it.as_ref()?)).collect();
                    text(subject).zip(labels).map(|(subject, labels)| labels.contains(&subject))
                }
                GuardKind::Catch => Some(false),
                GuardKind::Loop(_) => None,
            };
            match runs {
                Some(false) => return None,
                Some(true) => {}
                None => conditions.push(Condition(frame, id.0)),
            }
        }
        Some(conditions)
    }

    /// If one list leads into an `if` and the other into its `else`: the conditions that they share.
    pub fn either_way(&self, one: &[Condition], other: &[Condition]) -> Option<Vec<Condition>> {
        let branch = |Condition(frame, id): &Condition| {
            let guard = self.frame(*frame).flow.guards.get(*id as usize)?;
            let GuardKind::If { holds, .. } = guard.kind else { return None };
            Some((*frame, guard.context, holds))
        };
        let ((last, shared), (other_last, other_shared)) =
            one.split_last().zip(other.split_last())?;
        let (frame, context, holds) = branch(last)?;
        let is_else = holds && branch(other_last)? == (frame, context, false);
        (is_else && shared == other_shared).then(|| shared.to_vec())
    }

    /// The guards around `context` that lie inside the frame, outermost first.
    fn open_guards(&self, frame: FrameId, context: Context) -> Vec<GuardId> {
        let (flow, turn) = (self.frame(frame).flow, self.frame(frame).turn.as_ref().map(|it| it.0));
        let guards = std::iter::successors(context.guard, |id| flow[*id].context.guard);
        let mut guards: Vec<GuardId> = guards.take_while(|id| Some(*id) != turn).collect();
        guards.reverse();
        guards
    }

    fn run_events(
        &mut self,
        frame: FrameId,
        mut events: &[(Context, Event<'db>)],
        outcome: &mut Outcome<'db>,
    ) {
        let flow = self.frame(frame).flow;
        while let Some(&(context, event)) = events.first().filter(|_| !outcome.has_ended) {
            let mut guards = self.open_guards(frame, context).into_iter();
            if let Some(id) = guards.find(|id| matches!(flow[*id].kind, GuardKind::Loop(_))) {
                let inside = events
                    .iter()
                    .take_while(|it| self.open_guards(frame, it.0).contains(&id))
                    .count();
                self.descend(|this| this.run_loop(frame, id, &events[..inside], outcome));
                events = &events[inside..];
                continue;
            }
            events = &events[1..];
            match event {
                Event::Call(id) if self.may_matter(frame, id) => {
                    if self.conditions(frame, context).is_some() {
                        self.result(frame, id);
                    }
                }
                Event::Call(_) => {}
                Event::Assignment(assignment) => {
                    let Some(conditions) = self.conditions(frame, context) else { continue };
                    let outside = self.home(frame, Context { guard: None, ..context });
                    self.assign(
                        frame,
                        assignment,
                        conditions.len() <= self.frame(outside).conditions.len(),
                    );
                }
                Event::Exit(at) => self.exit(frame, context, at, outcome),
            }
        }
    }

    fn exit(&mut self, frame: FrameId, context: Context, at: usize, outcome: &mut Outcome<'db>) {
        let flow = self.frame(frame).flow;
        let Some(exit) = context.body.map(|body| &flow[body].exits[at]).filter(|it| !it.throws)
        else {
            return;
        };
        let Some(conditions) = self.conditions(frame, context) else { return };
        outcome.values.push(
            exit.value.as_ref().map_or(Value::Nothing, |expr| Value::Lazy(Lazy { expr, frame })),
        );
        let is_in_loop = self.frame(frame).turn.is_some();
        outcome.has_ended = conditions.len() == self.frame(frame).conditions.len() && !is_in_loop;
        // All that follows runs only if this exit is not taken.
        self.frame_mut(frame)
            .conditions
            .extend((!outcome.has_ended).then_some(Condition(frame, u32::MAX)));
    }

    fn run_loop(
        &mut self,
        frame: FrameId,
        id: GuardId,
        events: &[(Context, Event<'db>)],
        outcome: &mut Outcome<'db>,
    ) {
        let guard = &self.frame(frame).flow[id];
        let Some(mut conditions) = self.conditions(frame, guard.context) else { return };
        let items = match &guard.kind {
            GuardKind::Loop(Some(expr)) => self.items(Value::Lazy(Lazy { expr, frame })),
            _ => None,
        };
        conditions.extend(items.is_none().then_some(Condition(frame, id.0)));
        for item in items.unwrap_or_else(|| vec![Value::Unknown]) {
            let turn = self.add_frame(self.frame(frame).file, Some(frame));
            (self.frame_mut(turn).turn, self.frame_mut(turn).conditions) =
                (Some((id, item)), conditions.clone());
            self.descend(|this| this.run_events(turn, events, outcome));
        }
    }

    /// Whether a call may touch a logged value, or change a list that is read later.
    fn may_matter(&mut self, frame: FrameId, id: CallId) -> bool {
        let site = &self.frame(frame).flow[id];
        let (call, is_live) = (site.call(), self.frame(frame).is_live);
        let is_near = !self.is_far(frame, &call.callee);
        let has_callback =
            || call.arguments.iter().any(|it| matches!(it.kind, ExprKind::Function(_)));
        is_near
            && (is_live
                || matches!(
                    site.name(),
                    Some("push" | "pop" | "shift" | "unshift" | "splice" | "forEach" | "assign")
                ))
            || is_live
                && (has_callback() || call.arguments.iter().any(|it| self.holds_logged(frame, it)))
    }
}
