//! Express 4 and 5.

use crate::servers::{Description, Maker, Verb};

pub(crate) const EXPRESS: Description = Description {
    title: "Express",
    key: "express",
    packages: &["express"],
    makers: &[
        Maker { package: "express", path: "", can_serve: true },
        Maker { package: "express", path: "Router", can_serve: false },
        Maker { package: "express-promise-router", path: "", can_serve: false },
    ],
    verbs: &[
        ("all", Verb::AnyMethod),
        ("route", Verb::Path),
        ("use", Verb::Use),
        ("param", Verb::Parameter),
        ("set", Verb::Setting(None)),
        ("enable", Verb::Setting(Some(true))),
        ("disable", Verb::Setting(Some(false))),
        ("ws", Verb::Opaque),
        ("listen", Verb::Listen),
    ],
    harmless: &["engine", "on", "once"],
    queries: &["disabled", "emit", "enabled", "handle", "path", "render"],
    internals: &["_router", "router", "stack"],
    harmless_options: &["caseSensitive", "mergeParams"],
    strict_options: &[("strict", true), ("strict routing", true)],
    is_strict_per_router: true,
    needs_slash: true,
    next_position: 3,
    ..Description::PLAIN
};
