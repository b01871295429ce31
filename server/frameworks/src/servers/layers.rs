//! The middleware and the doubts that a request meets on its way to a route.

use std::ops::Range;

use agentsmap_code::machine::{Condition, Lazy, Machine};
use agentsmap_code::usage::{Usage, Use};
use agentsmap_protocol::Method;
use agentsmap_syntax::ExprKind;

use super::description::Description;
use super::routers::{Extent, Piece, Reach};
use super::scope::{Cover, Scope};

#[derive(Clone)]
pub(super) struct Layer<'db> {
    /// `None` if it runs for the routes of its router, whatever their URLs.
    pub scope: Option<Scope>,
    /// It is empty for any method.
    pub methods: Vec<Method>,
    pub effect: Effect,
    /// It is there wherever these hold, unless it is not sure.
    pub needs: Vec<Condition>,
    pub is_sure: bool,
    pub reach: Reach,
    /// The layers of an earlier phase run first.
    pub phase: usize,
    pub at: Lazy<'db>,
    /// The table's rows for it, if it was added as a route, as by `all("/api/*", auth)`.
    pub rows: Range<usize>,
}

#[derive(Clone)]
pub(super) enum Effect {
    Runs {
        /// `None` if it has no name. A route's wrappers are then not all known.
        used: Option<Use>,
        /// The middleware that it is given or hands requests to, and so may run.
        inner: Vec<Use>,
        /// It runs for the whole app, and so is itself no wrapper.
        is_listed: bool,
        /// It cannot pass a request on.
        is_end: bool,
    },
    /// Something was not understood.
    Doubt(Extent),
}

impl<'db> Layer<'db> {
    /// A layer that surely runs for each later route of its router.
    pub fn new(effect: Effect, at: Lazy<'db>) -> Self {
        Self {
            scope: None,
            methods: Vec::new(),
            effect,
            needs: Vec::new(),
            is_sure: true,
            reach: Reach::Local,
            phase: 0,
            at,
            rows: 0..0,
        }
    }

    pub fn of(
        machine: &mut Machine<'db>,
        description: &Description,
        piece: &Piece<'db>,
        at: Lazy<'db>,
    ) -> Self {
        let (value, next) = (&piece.argument.value, description.next_position);
        let own = match piece.argument.source {
            Some(source) => machine.use_of(source),
            None => machine.use_of_function(value),
        };
        let is_literal =
            piece.argument.source.is_some_and(|it| matches!(it.expr.kind, ExprKind::Function(_)));
        let made_by = piece.argument.source.and_then(|it| machine.made_by(it));
        // This is how a package's middleware is given its exceptions.
        let has_exceptions = made_by.as_ref().is_some_and(|(name, _)| *name == "unless");
        let mut inner = made_by.map(|it| it.1).unwrap_or_default();
        inner.retain(|it| {
            let given = machine.unwrapped(*it).1;
            machine.arity(&given) == Some(next)
        });
        if own.is_none() {
            inner.extend(machine.delegates(value, next.saturating_sub(1)));
        }
        let effect = Effect::Runs {
            used: match &piece.owner {
                // A function literal is most often named after its key, if at all.
                Some(owner) if own.is_none() || is_literal => Some(owner.clone()),
                _ => own,
            },
            inner: inner.into_iter().filter_map(|it| machine.use_of(it)).collect(),
            is_listed: false,
            is_end: description.cannot_pass(machine.arity(value)),
        };
        let is_sure = piece.is_sure && piece.is_read && !has_exceptions;
        Self { is_sure, phase: piece.phase, ..Self::new(effect, at) }
    }

    /// `method` is `None` for a route that takes any, or whose methods are not known.
    pub fn cover(&self, url: &str, method: Option<Method>) -> Cover {
        let by_method = match method {
            _ if self.methods.is_empty() => Cover::All,
            Some(method) if self.methods.contains(&method) => Cover::All,
            Some(Method::Head) if self.methods.contains(&Method::Get) => Cover::Some,
            Some(_) => return Cover::None,
            None => Cover::Some,
        };
        match &self.scope {
            _ if self.reach == Reach::Everywhere => Cover::None,
            Some(scope) if !scope.may_reach_below(url) => Cover::None,
            Some(scope) => by_method.min(scope.cover(url)),
            None => by_method,
        }
    }
}

/// Puts the layers around a handler. Each comes with whether it surely runs.
pub(super) fn wrap(usage: &mut Usage, mut layers: Vec<(&Layer<'_>, bool)>) {
    layers.sort_by_key(|(layer, _)| layer.phase);
    let (mut sure, mut maybe) = (Vec::new(), Vec::new());
    let may_be_rewritten =
        layers.iter().any(|it| matches!(it.0.effect, Effect::Doubt(Extent::Rewrite)));
    if may_be_rewritten {
        maybe.append(&mut usage.wrappers);
    }
    for (layer, is_sure) in layers {
        match &layer.effect {
            Effect::Doubt(_) => usage.is_doubted = true,
            Effect::Runs { used, inner, is_listed, .. } => {
                usage.is_whole &= used.is_some() || *is_listed;
                let used = (!is_listed).then(|| used.clone().unwrap_or_else(Use::inline));
                if is_sure && !may_be_rewritten { &mut sure } else { &mut maybe }.extend(used);
                maybe.extend_from_slice(inner);
            }
        }
    }
    usage.wrappers.splice(..0, sure);
    usage.wrappers.dedup_by(|a, b| a.name == b.name);
    add_maybe(usage, maybe);
    usage.is_whole &= !usage.is_doubted;
}

/// Leaves as wrappers only those that a second way to the same handler has too.
pub(super) fn keep_shared(usage: &mut Usage, other: &Usage) {
    let is_shared = |own: &Use| other.wrappers.iter().any(|it| it.name == own.name);
    let (shared, lost) = std::mem::take(&mut usage.wrappers).into_iter().partition(is_shared);
    usage.wrappers = shared;
    usage.is_doubted |= other.is_doubted;
    add_maybe(usage, [lost, other.wrappers.clone(), other.maybe.clone()].concat());
}

pub(super) fn add_maybe(usage: &mut Usage, more: Vec<Use>) {
    for used in more {
        if !usage.wrappers.iter().chain(&usage.maybe).any(|it| it.name == used.name) {
            usage.maybe.push(used);
        }
    }
    usage.is_whole &= usage.maybe.is_empty();
}
