//! Fastify, with `fastify-plugin` and `@fastify/autoload`.

use crate::servers::{Coverage, Description, Maker, Order, Verb};

pub(crate) const FASTIFY: Description = Description {
    title: "Fastify",
    key: "fastify",
    packages: &["fastify"],
    makers: &[
        Maker { package: "fastify", path: "", can_serve: true },
        Maker { package: "fastify", path: "fastify", can_serve: true },
    ],
    verbs: &[
        ("all", Verb::AnyMethod),
        ("route", Verb::Described),
        ("register", Verb::Plugin),
        ("addHook", Verb::NamedBefore),
        ("listen", Verb::Listen),
    ],
    order: Order::MostSpecific,
    coverage: Coverage::All,
    is_strict: true,
    next_position: usize::MAX,
    middleware_options: &["onRequest", "preParsing", "preValidation", "preHandler"],
    constraint_option: Some("constraints"),
    unscoped: &["fastify-plugin"],
    autoload: &["@fastify/autoload", "fastify-autoload"],
    ..Description::PLAIN
};
