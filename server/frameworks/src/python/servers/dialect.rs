//! What a framework says of itself.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use agentsmap_db::{Content, File};
use agentsmap_python::machine::{Arguments, Call, Setup, Value};

use super::routers::Routers;
use crate::servers::Order;

pub(crate) struct Dialect {
    pub title: &'static str,
    /// Its name in the inventory, which is also that of its package.
    pub key: &'static str,
    /// The packages that make it up, as code imports them.
    pub packages: &'static [&'static str],
    pub order: Order,
    pub setup: Setup,
    /// The methods that add routes or routers. A call of one that was not reached is a doubt.
    pub registrars: &'static [&'static str],
    /// The attributes of a router that hold its routes. Code that changes one may move any route.
    pub route_holders: &'static [&'static str],
    /// The attributes and methods through which code can take a guard away.
    pub guard_holders: &'static [&'static str],
    /// The packages that may be given an app or a router, and add no route to it.
    pub bystanders: &'static [&'static str],
    /// Adds a router, if the installed class of this path makes one.
    pub make: for<'db> fn(&mut Routers<'db>, &str, Value, &Arguments<'db>, &Call<'db>) -> bool,
    /// Interprets a call on a router. False if it is not understood.
    pub read: for<'db> fn(&mut Routers<'db>, &Step<'db>) -> bool,
    pub join: fn(&str, &str) -> String,
    /// The brackets around a parameter in a path.
    pub brackets: [char; 2],
    /// Our way to write what is between those, and whether it takes every value.
    pub parameter: fn(&str) -> (String, bool),
}

/// A call of a router's method.
pub(crate) struct Step<'db> {
    pub router: usize,
    pub name: Rc<str>,
    pub call: Rc<Call<'db>>,
    /// What the call's result is then applied to, as a decorator. The call is first seen without it.
    pub target: Option<Value>,
}

impl PartialEq for Dialect {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Dialect {}

impl Hash for Dialect {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

/// Whether the file has one of `phrases`, or a decorator that is given a path. One that cannot be
/// read may. `job` names the phrases.
pub(crate) fn has_set_up(
    db: &dyn agentsmap_db::Db,
    file: File,
    job: &str,
    phrases: &[&str],
) -> bool {
    let adds_route = |line: &str| {
        let call = line.trim_start().strip_prefix('@').and_then(|it| it.split_once('('));
        call.is_some_and(|(callee, rest)| {
            let verbs =
                [".get", ".post", ".put", ".patch", ".delete", ".head", ".options", "route"];
            verbs.iter().any(|it| callee.ends_with(it))
                || rest.starts_with("\"/")
                || rest.starts_with("'/")
        })
    };
    let search =
        |text: &str| phrases.iter().any(|it| text.contains(it)) || text.lines().any(adds_route);
    file.derive(db, job, search).unwrap_or_else(|| !matches!(file.content(db), Content::Missing))
}
