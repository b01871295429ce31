//! Koa, with `@koa/router` or `koa-router`, `koa-mount` and `koa-compose`.

use agentsmap_protocol::Method;

use crate::servers::{Description, Maker, Stacks, Verb, concatenated};

pub(crate) const KOA: Description = Description {
    title: "Koa",
    key: "koa",
    packages: &["koa", "@koa/router", "koa-router"],
    makers: &[
        Maker { package: "koa", path: "", can_serve: true },
        Maker { package: "@koa/router", path: "", can_serve: false },
        Maker { package: "@koa/router", path: "Router", can_serve: false },
        Maker { package: "koa-router", path: "", can_serve: false },
        Maker { package: "koa-router", path: "Router", can_serve: false },
        Maker { package: "koa-mount", path: "", can_serve: false },
    ],
    verbs: &[
        ("all", Verb::AnyMethod),
        ("del", Verb::Method(Method::Delete)),
        ("register", Verb::MethodsSecond),
        ("use", Verb::Use),
        ("prefix", Verb::Prefix),
        ("param", Verb::Parameter),
        ("redirect", Verb::Opaque),
        ("listen", Verb::Listen),
        ("callback", Verb::Listen),
    ],
    harmless: &["middleware", "on", "once", "routes"],
    queries: &["allowedMethods", "createContext", "emit", "match", "onerror", "route", "url"],
    internals: &["middleware", "stack"],
    harmless_options: &[
        "asyncLocalStorage",
        "env",
        "keys",
        "maxIpsCount",
        "methods",
        "prefix",
        "proxy",
        "proxyIpHeader",
        "sensitive",
        "subdomainOffset",
    ],
    url_options: &["exclusive", "host", "routerPath"],
    strict_options: &[("strict", true)],
    is_strict_per_router: true,
    join: |prefix, path| concatenated(prefix, path.clone()),
    next_position: 2,
    stacks: Some(Stacks { mounter: "koa-mount", composer: "koa-compose" }),
    ..Description::PLAIN
};
