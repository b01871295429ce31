//! The routers that a program makes, and what it adds to each.

use std::rc::Rc;

use agentsmap_code::machine::{Argument, Condition, ForeignId, Lazy, Site, Text};
use agentsmap_protocol::Method;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct Routers<'db> {
    pub(super) all: Vec<Router<'db>>,
    pub(super) handles: FxHashMap<ForeignId, Handle>,
    /// Something was mounted that could not be followed.
    pub(super) has_lost_mount: bool,
    /// A path was handed over to code that is not read.
    pub(super) has_opaque_mount: bool,
    /// How many plugins are running inside one another.
    pub(super) nesting: usize,
}

#[derive(Default)]
pub(crate) struct Router<'db> {
    pub(super) steps: Vec<Step<'db>>,
    /// Each call of a method that the tracer has no verb for.
    pub other_calls: Vec<(Rc<str>, Rc<Site<'db>>)>,
    /// The call that made it. A plugin's scope has none.
    pub(super) origin: Option<Rc<Site<'db>>>,
    /// What it is made under does not make its steps conditional.
    pub conditions: Vec<Condition>,
    pub(super) can_serve: bool,
    pub(super) is_served: bool,
    pub(super) is_mounted: bool,
    /// The paths of its last route, which one without a path goes on with.
    pub(super) last_paths: Vec<Text>,
    /// The conditions of its last step.
    pub(super) last_conditions: Vec<Condition>,
}

/// A value through which a router is added to.
#[derive(Clone, Default)]
pub(super) struct Handle {
    pub router: usize,
    /// What comes before each path that is added through it.
    pub base: Text,
    /// The paths that `route(path)` has fixed.
    pub paths: Option<Vec<Text>>,
    /// The plugin that shares this router's scope, and whose name its unnamed middleware takes.
    pub plugin: Option<agentsmap_code::usage::Use>,
}

pub(super) struct Step<'db> {
    pub kind: StepKind<'db>,
    pub path: Text,
    pub is_conditional: bool,
    /// Where it is written.
    pub at: Lazy<'db>,
}

pub(super) enum StepKind<'db> {
    Route {
        /// `None` if they are not known, and empty for any method.
        methods: Option<Vec<Method>>,
        middleware: Vec<Argument<'db>>,
        handler: Option<Argument<'db>>,
        is_constrained: bool,
    },
    Middleware {
        function: Argument<'db>,
        plugin: Option<agentsmap_code::usage::Use>,
    },
    Mount {
        router: usize,
        /// How many of its steps count.
        steps: Option<usize>,
        /// How the mount names it, for a router that turns out to be only middleware.
        source: Option<Argument<'db>>,
    },
}

impl<'db> Routers<'db> {
    pub(super) fn add(&mut self, router: Router<'db>) -> Handle {
        self.all.push(router);
        Handle { router: self.all.len() - 1, ..Handle::default() }
    }

    /// The number of routes in a router and below it.
    pub(super) fn count_routes(&self, router: usize) -> usize {
        let (mut pending, mut seen, mut count) = (vec![router], vec![router], 0);
        while let Some(router) = pending.pop() {
            for step in &self.all[router].steps {
                match step.kind {
                    StepKind::Route { .. } => count += 1,
                    StepKind::Mount { router, .. } if !seen.contains(&router) => {
                        seen.push(router);
                        pending.push(router);
                    }
                    _ => {}
                }
            }
        }
        count
    }
}

impl Router<'_> {
    pub fn is_conditional(&self, conditions: &[Condition]) -> bool {
        conditions.iter().any(|condition| !self.conditions.contains(condition))
    }
}
