//! The routers that a program makes, and what it adds to each.

use std::rc::Rc;

use agentsmap_code::machine::{Argument, Condition, ForeignId, Lazy, Site, Text, Value};
use agentsmap_code::usage::Use;
use agentsmap_protocol::Method;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub(crate) struct Routers<'db> {
    pub(super) all: Vec<Router<'db>>,
    pub(super) handles: FxHashMap<ForeignId, Handle>,
    /// Something was mounted that could not be followed.
    pub(super) has_lost_mount: bool,
    /// The values from packages that are used as middleware.
    pub(super) middleware: FxHashSet<ForeignId>,
    /// How many paths have had a part that is not known.
    pub(super) gaps: usize,
    /// How many plugins are running inside one another.
    pub(super) nesting: usize,
}

#[derive(Default)]
pub(crate) struct Router<'db> {
    pub(super) steps: Vec<Step<'db>>,
    /// Each call on it, if the framework reads them itself.
    pub other_calls: Vec<(Rc<str>, Rc<Site<'db>>)>,
    /// The call that made it. A plugin's scope has none.
    pub(super) origin: Option<Rc<Site<'db>>>,
    /// What it is made under does not make its steps conditional.
    pub conditions: Vec<Condition>,
    pub(super) can_serve: bool,
    pub(super) is_served: bool,
    pub(super) is_mounted: bool,
    /// It was given to a package, which may serve it or mount it.
    pub(super) is_given_away: bool,
    /// It was given to code that is not known.
    pub is_lost: bool,
    /// `None` leaves it to the framework's default.
    pub(super) is_strict: Option<bool>,
    /// Of the plugins that have one name, only the first adds its hooks.
    pub(super) name: Option<String>,
    pub(super) macros: Vec<(Use, Value<'db>)>,
    /// The functions of `param`, by the names of their parameters.
    pub(super) loaders: Vec<(String, Piece<'db>)>,
    /// The paths of its last route, which one without a path goes on with.
    pub(super) last_paths: Vec<Text>,
    /// The conditions of its last step.
    pub(super) last_conditions: Vec<Condition>,
    pub(super) stack: Option<Stack>,
}

/// A router as Koa has them. It copies the routers that it is given into one flat list, and runs its
/// middleware only for a request that one of its routes matches.
pub(super) struct Stack {
    pub prefix: Text,
    /// The major version of its package.
    pub version: Option<u32>,
    pub is_case_sensitive: bool,
    /// It runs only the last of what matches, or its middleware may keep an earlier prefix.
    pub may_skip_middleware: bool,
}

/// A value through which a router is added to.
#[derive(Clone, Default)]
pub(super) struct Handle {
    pub router: usize,
    /// What comes before each path that is added through it.
    pub base: Text,
    /// The paths that `route(path)` has fixed, and the rank at which it did.
    pub paths: Option<(Vec<Text>, usize)>,
    /// The plugin that shares this router's scope, and whose name its unnamed middleware takes.
    pub plugin: Option<Use>,
    /// It is the result of a method that is not understood, and so may be another router.
    pub made_by_unknown: bool,
}

pub(super) struct Step<'db> {
    pub kind: StepKind<'db>,
    pub path: Text,
    /// Its place in the router's order.
    pub rank: usize,
    /// Those that the router itself is not made under.
    pub conditions: Vec<Condition>,
    /// It is one of several things that a value may be.
    pub is_optional: bool,
    /// Where it is written.
    pub at: Lazy<'db>,
}

pub(super) enum StepKind<'db> {
    Route(Route<'db>),
    Middleware(Piece<'db>, Reach),
    Mount(Mount<'db>),
    /// The middleware so far reaches at least this far.
    Promotion(Reach),
    Doubt(Doubt),
}

#[derive(Clone, Default)]
pub(super) struct Route<'db> {
    /// `None` if they are not known, and empty for any method.
    pub methods: Option<Vec<Method>>,
    pub middleware: Vec<Piece<'db>>,
    pub handler: Option<Piece<'db>>,
    pub is_constrained: bool,
    /// At `/` below a prefix, it answers with and without the slash.
    pub has_both_spellings: bool,
    pub doubt: Option<String>,
}

/// One function among the arguments or the options of a call.
#[derive(Clone)]
pub(super) struct Piece<'db> {
    pub argument: Argument<'db>,
    /// No condition picks it.
    pub is_sure: bool,
    /// It is known to be one value, and not a list or nothing.
    pub is_read: bool,
    /// The plugin or macro whose name it takes if it has none.
    pub owner: Option<Use>,
    /// Its place among the framework's `middleware_options`.
    pub phase: usize,
}

#[derive(Default)]
pub(super) struct Mount<'db> {
    pub router: usize,
    /// How many of its steps count.
    pub steps: Option<usize>,
    /// How the mount names it, for its middleware that has no name.
    pub source: Option<Lazy<'db>>,
    /// It is added after all else.
    pub is_lazy: bool,
    /// The lazy plugins inside it are never served.
    pub drops_lazy: bool,
    /// Its hooks stay inside it, however far they ask to reach.
    pub is_closed: bool,
    pub doubt: Option<String>,
}

/// How far beyond its own router a hook applies.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    Local,
    Parent,
    Global,
    /// To each request, also for the routes that came before it.
    Everywhere,
}

/// Something on a router that is not understood.
#[derive(Clone)]
pub(super) struct Doubt {
    pub reason: String,
    pub extent: Extent,
    /// The call, which is understood after all if its result is used as middleware.
    pub call: Option<ForeignId>,
}

/// What a doubt bears on, besides the routes that may be missing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    NoHandler,
    /// As `Later`, but on no handler where it is on the whole app, whose middleware is no wrapper.
    Middleware,
    /// The handlers that middleware in its place would wrap.
    Later,
    /// The same, and it may also take their wrappers away.
    Rewrite,
    /// Each handler of the router.
    Whole,
}

impl Step<'_> {
    pub fn is_conditional(&self) -> bool {
        self.is_optional || !self.conditions.is_empty()
    }

    /// Says that the step may not be there, or not as it seems.
    pub fn doubt(&mut self, reason: &str) {
        match &mut self.kind {
            StepKind::Route(Route { doubt, .. }) | StepKind::Mount(Mount { doubt, .. }) => {
                doubt.get_or_insert_with(|| reason.to_owned());
            }
            _ => self.is_optional = true,
        }
    }
}

impl<'db> From<Argument<'db>> for Piece<'db> {
    fn from(argument: Argument<'db>) -> Self {
        Self { argument, is_sure: true, is_read: true, owner: None, phase: 0 }
    }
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
                    StepKind::Route(_) => count += 1,
                    StepKind::Mount(Mount { router, .. }) if !seen.contains(&router) => {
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
