//! Hono, also with its OpenAPI wrapper.

use crate::servers::{Description, Maker, Verb, merge};

pub(crate) const HONO: Description = Description {
    title: "Hono",
    key: "hono",
    packages: &["hono"],
    makers: &[
        Maker { package: "hono", path: "Hono", can_serve: true },
        Maker { package: "hono", path: "createFactory().createApp", can_serve: true },
        Maker { package: "@hono/zod-openapi", path: "OpenAPIHono", can_serve: true },
    ],
    verbs: &[
        ("all", Verb::AnyMethod),
        ("on", Verb::MethodsFirst),
        ("openapi", Verb::Described),
        ("use", Verb::Use),
        ("route", Verb::Mount),
        ("basePath", Verb::Base),
        ("doc", Verb::Document),
        ("doc31", Verb::Document),
        ("mount", Verb::Opaque),
        ("fire", Verb::Listen),
    ],
    harmless: &["notFound", "onError"],
    queries: &["fetch", "getOpenAPI31Document", "getOpenAPIDocument", "request"],
    internals: &["router", "routes"],
    harmless_options: &["defaultHook", "router"],
    url_options: &["getPath"],
    strict_options: &[("strict", true)],
    join: merge,
    has_error_handlers: false,
    mounts_copy: true,
    is_strict: true,
    repeats_paths: true,
    has_exact_middleware: true,
    next_position: 2,
    middleware_options: &["middleware"],
    ..Description::PLAIN
};
