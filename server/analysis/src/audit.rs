//! Which items have a wrapper or a call, which lack it, and of which that is not known.

use std::collections::HashMap;

use agentsmap_code::usage::{self, Handler, Usage, Use};
use agentsmap_code::{flow, range, span};
use agentsmap_db::project;
use agentsmap_frameworks::Db;
use agentsmap_frameworks::apps::{self, AppId};
use agentsmap_protocol::{RelativePath, RouteKind, Section};
use agentsmap_syntax::ExprKind;

const NOT_FOLLOWED: &str = "its code could not be followed";

/// The names that a handler must all have, and those of which it must have none.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub with: &'a [String],
    pub without: &'a [String],
}

/// Whether something holds. The later variant is the stronger.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holds {
    No,
    /// With the reason, as a clause.
    Undecided(String),
    Yes,
}

/// For each item, by its name and its file: whether one of its handlers is as wanted.
pub type Audit<'db> = HashMap<(String, &'db RelativePath), Holds>;

pub(crate) fn of<'db>(
    db: &'db dyn Db,
    app: AppId,
    section: Section,
    wanted: Wanted<'_>,
) -> Audit<'db> {
    let (facts, mut audit) = (apps::facts(db, app), Audit::new());
    let handlers = apps::handlers(db, app, section);
    // Middleware that runs for the whole app is among no handler's wrappers.
    let is_wrapper =
        |name: &str| handlers.iter().any(|it| it.handler.usage.wrappers.iter().any(is_named(name)));
    let is_of_app = |name: &&String| {
        facts.middleware.iter().any(|it| it.name.as_ref() == Some(*name)) && !is_wrapper(name)
    };
    let may_be_calls: Vec<&String> =
        wanted.with.iter().chain(wanted.without).filter(|it| !is_wrapper(it)).collect();
    let of_app: Vec<&String> = wanted.with.iter().chain(wanted.without).filter(is_of_app).collect();
    for served in &handlers {
        let has = |name: &String| match section {
            Section::Procedures if may_be_calls.contains(&name) => {
                has(db, &with_resolver(db, served.handler), name)
            }
            _ => has(db, &served.handler.usage, name),
        };
        let holds = wanted.judge(|name| match has(name) {
            Holds::No if of_app.contains(&name) => {
                Holds::Undecided(format!("`{name}` is middleware of the app"))
            }
            other => other,
        });
        let key = (served.name.clone(), project::relative(db, served.file));
        let best = audit.entry(key).or_insert(Holds::No);
        *best = holds.max(best.clone());
    }
    for route in facts.routes.iter().filter(|_| section == Section::Routes) {
        if route.kind == RouteKind::Api && route.methods.is_none() {
            let unread = Holds::Undecided(NOT_FOLLOWED.to_owned());
            audit.entry((route.url.clone(), &route.file)).or_insert(unread);
        }
    }
    audit
}

impl Wanted<'_> {
    fn judge(self, has: impl Fn(&String) -> Holds) -> Holds {
        let lacks = |name| match has(name) {
            Holds::Yes => Holds::No,
            Holds::No => Holds::Yes,
            undecided => undecided,
        };
        let all = self.with.iter().map(&has).chain(self.without.iter().map(lacks));
        all.min().unwrap_or(Holds::Yes)
    }
}

fn is_named(name: &str) -> impl Fn(&Use) -> bool {
    move |it| it.name == name || it.definition.name == name
}

fn has(db: &dyn Db, usage: &Usage, name: &str) -> Holds {
    let builds_on_it =
        |it: &&Use| usage::builds_on(db, &it.definition).iter().any(|it| it.name == name);
    if usage.is_doubted {
        Holds::Undecided(NOT_FOLLOWED.to_owned())
    } else if usage.wrappers.iter().any(is_named(name)) {
        Holds::Yes
    } else if usage.maybe.iter().any(is_named(name)) {
        Holds::Undecided(format!("`{name}` may not run for every request"))
    } else if usage.calls.iter().any(is_named(name)) {
        Holds::Yes
    } else if let Some(other) =
        usage.through(db, |it| it.name == name).or_else(|| usage.maybe.iter().find(builds_on_it))
    {
        through(&other.name, name)
    } else if usage.is_whole {
        Holds::No
    } else {
        Holds::Undecided("not all that runs for it is known".to_owned())
    }
}

/// A procedure's usage, with the calls of the function that answers it. Those are known only if
/// that function is written in place, and no inline middleware runs before it.
fn with_resolver(db: &dyn Db, Handler { place, usage, .. }: &Handler) -> Usage {
    let (file, own) = (place.file, range(db, place));
    let site = flow(db, file).calls.iter().find(|it| span(db, file, it.expr.at) == own);
    let body = site.and_then(|it| match &it.call().arguments.last()?.kind {
        ExprKind::Function(function) => function.body,
        _ => None,
    });
    let resolver = body.map(|it| usage::of_body(db, file, it).clone()).unwrap_or_default();
    let is_whole =
        usage.is_whole && resolver.is_whole && !usage.wrappers.iter().any(Use::is_inline);
    Usage { calls: resolver.calls, is_whole, ..usage.clone() }
}

fn through(other: &str, name: &str) -> Holds {
    Holds::Undecided(format!("`{other}` builds on `{name}`"))
}
