//! Whether a wrapper or a call can refuse a request: it may throw, answer, or not call the handler.
//! The code decides, and never a name. What cannot be read may refuse.

use agentsmap_db::File;
use agentsmap_syntax::{CallId, CallSite, Context, Expr, ExprKind, Flow, GuardKind, Origin};

use super::facts::{Outcome, Use};
use super::python::conduct_of;
use super::results::{Fate, exits, fates};
use super::statuses::{is_caught, is_denied_in};
use crate::Db;
use crate::definition::Definition;
use crate::source::flow;

/// How many definitions deep a refusal is looked for.
const MAX_LAYERS: usize = 4;

/// The definitions that can refuse a request, among `wrapper` and those that it is made of.
pub fn gates(db: &dyn Db, wrapper: &Definition) -> Vec<Definition> {
    let is_gate = |it: &Definition| {
        declaration(db, it)
            .is_none_or(|own| own.is_from_package || own.may_skip_handler || throws(db, it))
    };
    // A builder that a package makes, as tRPC's `t` is, does nothing until something is added to it.
    let is_builder =
        |it: &&Definition| declaration(db, it).is_some_and(|own| own.is_package_object);
    let parts = |own: &Declaration| {
        own.parts.iter().chain(own.bases.iter().filter(|it| !is_builder(it))).cloned().collect()
    };
    layers(db, wrapper, parts).into_iter().filter(is_gate).collect()
}

/// Whether the wrapper is a package's own, or is made by one.
pub fn is_foreign(db: &dyn Db, wrapper: &Definition) -> bool {
    wrapper.file().is_none() || declaration(db, wrapper).is_some_and(|own| own.is_from_package)
}

/// Whether a handler's call can refuse the request, by itself or through the handler's test of it.
pub fn call_can_refuse(db: &dyn Db, call: &Use) -> bool {
    let own = || declaration(db, &call.definition);
    // A function that is given nothing of the request can only get at it through a package.
    let is_blind = || {
        let steps = layers(db, &call.definition, |own| own.steps.clone());
        steps.iter().all(|it| declaration(db, it).is_some_and(|own| !own.is_from_package))
    };
    match (call.outcome, call.is_routine) {
        (outcome, _) if outcome != Outcome::Denies && call.takes_constants && is_blind() => false,
        _ if call.takes_function && own().is_some_and(|own| own.may_skip_handler) => true,
        (Outcome::Denies | Outcome::Decides, _) | (Outcome::Tested, true) => true,
        (Outcome::Dropped, true) if own().is_none() => call.gets_request,
        (Outcome::Dropped | Outcome::Used, true) => throws(db, &call.definition),
        (Outcome::Dropped, false) => own().is_some_and(|own| own.throws && !own.has_effects),
        (Outcome::Tested | Outcome::Used, false) => false,
    }
}

fn throws(db: &dyn Db, function: &Definition) -> bool {
    let all = layers(db, function, |own| own.steps.clone());
    all.iter().any(|it| declaration(db, it).is_some_and(|own| own.throws))
}

fn layers(
    db: &dyn Db,
    start: &Definition,
    next: impl Fn(&Declaration) -> Vec<Definition>,
) -> Vec<Definition> {
    let (mut found, mut layer) = (vec![start.clone()], 0..1);
    for _ in 1..MAX_LAYERS {
        for index in layer.clone() {
            for inner in declaration(db, &found[index]).map(&next).into_iter().flatten() {
                found.extend((!found.contains(&inner)).then_some(inner));
            }
        }
        layer = layer.end..found.len();
    }
    found
}

/// What the code of one top-level name does by itself.
#[derive(Default, PartialEq)]
struct Declaration {
    /// It throws, or answers 401 or 403.
    throws: bool,
    may_skip_handler: bool,
    /// A package makes it, and is given no function to do so.
    is_from_package: bool,
    /// It always makes a call for the call's own sake, so it does more than check.
    has_effects: bool,
    /// The wrappers that it is made of.
    parts: Vec<Definition>,
    /// The values whose members it is made from, as `base` in `base.use(f)`.
    bases: Vec<Definition>,
    /// It is the result of a package's function, whatever that is given.
    is_package_object: bool,
    /// The functions that it always calls.
    steps: Vec<Definition>,
}

/// `None` for a package's export, a class, or anything else whose code we do not follow.
fn declaration<'db>(db: &'db dyn Db, definition: &Definition) -> Option<&'db Declaration> {
    read(db, definition.file()?, definition.name.clone()).as_ref()
}

#[salsa::tracked]
fn read(db: &dyn Db, file: File, name: String) -> Option<Declaration> {
    if agentsmap_python::is_python(db, file) {
        let own = conduct_of(db, file, name).as_ref()?;
        return Some(Declaration {
            throws: own.refuses,
            may_skip_handler: own.may_skip_handler,
            is_from_package: own.is_from_package,
            has_effects: own.has_effects,
            parts: own.parts.clone(),
            steps: [&own.parts[..], &own.calls].concat(),
            ..Declaration::default()
        });
    }
    let flow = flow(db, file);
    let variable = flow.top_level(&name).filter(|_| !flow.is_partial)?;
    let Origin::Value(value) = &variable.origin else { return None };
    let mut own = Declaration::default();
    match &value.kind {
        ExprKind::Function(_) => {}
        ExprKind::Result(id) if matches!(flow[*id].expr.kind, ExprKind::Call(_)) => {}
        ExprKind::Name(_) | ExprKind::Member(..) => own.made_from(db, file, value, false)?,
        _ => return None,
    }
    let is_own = |context: Context| context.owner.is_some_and(|it| flow[it].name == name);
    let is_branch = |context: Context| {
        let mut guards = flow.guards_of(context);
        !is_caught(flow, context) && guards.any(|it| !matches!(it.kind, GuardKind::Loop(_)))
    };
    own.throws = is_denied_in(db, &Definition::in_file(file, &name));
    for (exit, context) in exits(flow).filter(|it| is_own(it.1)) {
        let result = exit.value.as_ref().and_then(|value| match value.kind {
            ExprKind::Result(id) => Some(&flow[id]),
            _ => None,
        });
        // An error that is only thrown again is no refusal.
        own.throws |= exit.throws && (result.is_some() || !is_caught(flow, context));
        own.may_skip_handler |= is_branch(context) && !result.is_some_and(|it| passes_on(flow, it));
    }
    let (mut passes_on_always, mut passes_on_sometimes) = (false, false);
    for (id, site) in (0..).map(CallId).zip(&flow.calls).filter(|it| is_own(it.1.context)) {
        let (call, is_certain) = (site.call(), site.context.guard.is_none());
        if is_parameter(flow, &call.callee) {
            passes_on_always |= is_certain;
            passes_on_sometimes |= is_branch(site.context);
            own.may_skip_handler |= is_branch(site.context) && !passes_on(flow, site);
            continue;
        }
        let is_dropped = fates(db, file)[id.0 as usize] == Fate::Dropped;
        let has_function = call.arguments.iter().any(|it| matches!(it.kind, ExprKind::Function(_)));
        if site.context.body.is_none() {
            own.made_from(db, file, &call.callee, has_function);
            let given = call.arguments.iter().filter_map(|it| Definition::of(db, file, it));
            own.parts.extend(given.map(|it| it.1));
            continue;
        }
        own.has_effects |= is_dropped && is_certain;
        let Some((_, callee)) = Definition::of(db, file, &call.callee) else {
            own.bases.extend(
                start(db, file, &call.callee).filter(|it| has_function && it.file().is_some()),
            );
            continue;
        };
        // A framework's `redirect()` throws.
        own.throws |= is_dropped && is_branch(site.context) && callee.file().is_none();
        let is_outermost = site.context.body.is_some_and(|it| flow[it].context.body.is_none());
        if has_function || is_outermost && call.arguments.iter().any(|it| is_parameter(flow, it)) {
            own.parts.push(callee.clone());
        }
        own.steps.extend(is_certain.then_some(callee));
    }
    own.may_skip_handler |= passes_on_sometimes && !passes_on_always;
    Some(own)
}

impl Declaration {
    /// Notes what gives the value. A package's `middleware(f)` only adds a type to `f`, which is read.
    fn made_from(
        &mut self,
        db: &dyn Db,
        file: File,
        maker: &Expr,
        has_function: bool,
    ) -> Option<()> {
        let start = start(db, file, maker)?;
        if start.file().is_none() {
            self.is_package_object = true;
            self.is_from_package |= !has_function;
        } else if Definition::of(db, file, maker).is_some() {
            self.parts.push(start);
        } else {
            self.bases.push(start);
        }
        Some(())
    }
}

/// The first name of a chain of members.
fn start(db: &dyn Db, file: File, expr: &Expr) -> Option<Definition> {
    match (Definition::of(db, file, expr), &expr.kind) {
        (Some((_, definition)), _) => Some(definition),
        (None, ExprKind::Member(object, _)) => start(db, file, object),
        _ => None,
    }
}

/// Whether the call is `next()` or `handler(request)`, as against `next(new Error())`.
fn passes_on(flow: &Flow, site: &CallSite) -> bool {
    let is_plain = |it: &Expr| matches!(it.kind, ExprKind::Local(_) | ExprKind::Array(_));
    is_parameter(flow, &site.call().callee) && site.call().arguments.iter().all(is_plain)
}

fn is_parameter(flow: &Flow, expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Local(id) if matches!(flow[id].origin, Origin::Parameter { .. }))
}
