//! Which items have a wrapper or a call, which lack it, and of which that is not known.

use std::collections::HashMap;

use agentsmap_code::definition::Definition;
use agentsmap_code::usage::{self, Usage, Use};
use agentsmap_db::{File, project};
use agentsmap_frameworks::Db;
use agentsmap_frameworks::apps::{self, AppId};
use agentsmap_protocol::{Procedure, RelativePath, RouteKind, Section};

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
    let handlers = match section {
        Section::Routes | Section::Actions => apps::handlers(db, app, section),
        _ => Vec::new(),
    };
    // Middleware that runs for the whole app is among no handler's wrappers.
    let is_of_app = |name: &&String| {
        facts.middleware.iter().any(|it| it.name.as_ref() == Some(*name))
            && !handlers.iter().any(|it| it.handler.usage.wrappers.iter().any(is_named(name)))
    };
    let of_app: Vec<&String> = wanted.with.iter().chain(wanted.without).filter(is_of_app).collect();
    for served in &handlers {
        let holds = wanted.judge(|name| match has(db, &served.handler.usage, name) {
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
    for procedure in facts.procedures.iter().filter(|_| section == Section::Procedures) {
        let holds = wanted.judge(|name| is_built_on(db, procedure, name));
        audit.insert((procedure.name.clone(), &procedure.file), holds);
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

fn is_built_on(db: &dyn Db, procedure: &Procedure, name: &str) -> Holds {
    let file = File::behind(db, &procedure.file.under(project::root(db)));
    let builds_on_it = |wrapper: &&String| {
        let definition = Definition::of_import(db, file, wrapper)
            .unwrap_or_else(|| Definition::in_file(file, wrapper));
        usage::builds_on(db, &definition).iter().any(|it| it.name == name)
    };
    match &procedure.wrappers[..] {
        [] => Holds::Undecided(NOT_FOLLOWED.to_owned()),
        all if all.iter().any(|it| it == name) => Holds::Yes,
        all => all.iter().find(builds_on_it).map_or(Holds::No, |other| through(other, name)),
    }
}

fn through(other: &str, name: &str) -> Holds {
    Holds::Undecided(format!("`{other}` builds on `{name}`"))
}
