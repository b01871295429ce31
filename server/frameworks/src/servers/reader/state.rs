//! The reader's state, and the steps that it adds to a router.

use agentsmap_code::machine::{Lazy, Machine, Site, Text, Value};
use agentsmap_syntax::ExprKind;

use crate::servers::description::Description;
use crate::servers::routers::{
    Doubt, Extent, Handle, Piece, Reach, Route, Routers, Step, StepKind,
};

pub(in crate::servers) struct Reader<'m, 'db> {
    pub machine: &'m mut Machine<'db>,
    pub description: &'static Description,
    pub routers: Routers<'db>,
}

impl<'db> Reader<'_, 'db> {
    pub fn handle_of(&self, value: &Value<'db>) -> Option<Handle> {
        let Value::Foreign(id) = value else { return None };
        self.routers.handles.get(id).cloned()
    }

    pub(super) fn middleware(
        &mut self,
        handle: &Handle,
        path: &Text,
        (mut piece, reach): (Piece<'db>, Reach),
        site: &Site<'db>,
    ) {
        if !piece.is_read {
            let reason = format!("{} could not be followed", self.quoted(piece.argument.source));
            self.doubt_below(handle, path, (reason, Extent::Middleware), site);
        }
        let at = piece.argument.source.unwrap_or(site.call);
        piece.owner = piece.owner.or_else(|| handle.plugin.clone());
        self.add_step(handle, StepKind::Middleware(piece, reach), path, at, site);
    }

    pub(super) fn doubt(
        &mut self,
        handle: &Handle,
        reason: String,
        extent: Extent,
        site: &Site<'db>,
    ) {
        self.doubt_below(handle, &Text::of("/"), (reason, extent), site);
    }

    pub(super) fn doubt_below(
        &mut self,
        handle: &Handle,
        path: &Text,
        (reason, extent): (String, Extent),
        site: &Site<'db>,
    ) {
        let doubt = Doubt { reason, extent, call: None };
        self.add_step(handle, StepKind::Doubt(doubt), path, site.call, site);
    }

    /// How a reason names an expression, or the function that it calls.
    pub(super) fn quoted(&mut self, source: Option<Lazy<'db>>) -> String {
        let name = source.and_then(|Lazy { expr, frame }| match &expr.kind {
            ExprKind::Call(call) | ExprKind::New(call) => {
                let last =
                    if let ExprKind::Member(_, it) = &call.callee.kind { Some(it) } else { None };
                self.machine.spelling(Lazy { expr: &call.callee, frame }).or(last.cloned())
            }
            _ => self.machine.use_of(Lazy { expr, frame }).map(|it| it.name),
        });
        name.map_or_else(|| "a computed value".to_owned(), |name| format!("`{name}`"))
    }

    /// Marks the steps that `add` adds as there only under a condition, unless `is_sure`.
    pub(super) fn optionally(
        &mut self,
        handle: &Handle,
        is_sure: bool,
        add: impl FnOnce(&mut Self),
    ) {
        let start = self.routers.all[handle.router].steps.len();
        add(self);
        let added = &mut self.routers.all[handle.router].steps[start..];
        added.iter_mut().for_each(|step| step.is_optional |= !is_sure);
    }

    /// The rank of the next step. The one below it is free for what must come just before.
    pub(super) fn next_rank(&self, handle: &Handle) -> usize {
        self.routers.all[handle.router].steps.len() * 2 + 2
    }

    pub(super) fn add_step(
        &mut self,
        handle: &Handle,
        kind: StepKind<'db>,
        path: &Text,
        at: Lazy<'db>,
        site: &Site<'db>,
    ) {
        let rank = handle.paths.as_ref().map_or(self.next_rank(handle), |(_, rank)| *rank);
        let router = &mut self.routers.all[handle.router];
        let path = (self.description.join)(&handle.base, path);
        let open =
            |all: &[_]| all.iter().filter(|it| !router.conditions.contains(it)).copied().collect();
        let last_conditions =
            std::mem::replace(&mut router.last_conditions, site.conditions.clone());
        // A route that both branches of an `if` add is there either way.
        if let Some(shared) = self.machine.either_way(&last_conditions, &site.conditions)
            && let Some(last) = router.steps.last_mut().filter(|last| last.path == path)
            && let (StepKind::Route(one), StepKind::Route(other)) = (&mut last.kind, &kind)
            && one.methods == other.methods
        {
            merge(self.machine, one, other);
            last.conditions = open(&shared);
            return;
        }
        let conditions = open(&site.conditions);
        router.steps.push(Step { kind, path, rank, conditions, is_optional: false, at });
    }
}

/// Leaves as sure only the middleware that both routes have.
fn merge<'db>(machine: &mut Machine<'db>, one: &mut Route<'db>, other: &Route<'db>) {
    let mut name = |it: &Piece<'db>| Some(machine.use_of(it.argument.source?)?.name);
    let sure: Vec<_> =
        other.middleware.iter().filter(|it| it.is_sure).filter_map(&mut name).collect();
    for piece in &mut one.middleware {
        piece.is_sure &= name(piece).is_some_and(|it| sure.contains(&it));
    }
    let others = other.middleware.iter().map(|it| Piece { is_sure: false, ..it.clone() });
    one.middleware.extend(others);
    if let Some((own, other)) = one.handler.as_mut().zip(other.handler.as_ref()) {
        own.is_sure &= name(own) == name(other);
    }
    one.doubt = one.doubt.take().or_else(|| other.doubt.clone());
}
