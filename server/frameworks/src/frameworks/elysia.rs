//! Elysia.

use crate::servers::{Description, Maker, Order, Verb};

pub(crate) const ELYSIA: Description = Description {
    title: "Elysia",
    key: "elysia",
    packages: &["elysia"],
    makers: &[
        Maker { package: "elysia", path: "", can_serve: true },
        Maker { package: "elysia", path: "Elysia", can_serve: true },
    ],
    verbs: &[
        ("all", Verb::AnyMethod),
        ("route", Verb::MethodsFirst),
        ("use", Verb::Use),
        ("group", Verb::Group),
        ("guard", Verb::Group),
        ("onRequest", Verb::Before),
        ("onBeforeHandle", Verb::Before),
        ("mount", Verb::Opaque),
        ("listen", Verb::Listen),
    ],
    order: Order::MostSpecific,
    mounts_copy: true,
    has_prefix_option: true,
    uses_plugins: true,
    next_position: usize::MAX,
    middleware_options: &["beforeHandle"],
    ..Description::PLAIN
};
