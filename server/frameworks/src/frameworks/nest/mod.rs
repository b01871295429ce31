//! NestJS. The tracer finds the app and the calls on it, and decorators give the routes.
//!
//! Each file lists what it understands. Anything else that may touch a route is one of the `doubts`.

mod addresses;
mod app;
mod bindings;
mod config;
mod consumer;
mod controllers;
mod decorators;
mod doubts;
mod modules;
mod patterns;
mod providers;
mod setup;
mod values;

use crate::servers::{Description, Maker, Verb};

pub(crate) const NEST: Description = Description {
    title: "NestJS",
    key: "nest",
    packages: &["@nestjs/core"],
    makers: &[Maker { package: "@nestjs/core", path: "NestFactory.create", can_serve: true }],
    verbs: &[("listen", Verb::Listen), ("init", Verb::Listen)],
    queries: &setup::QUERIES,
    extend: Some(app::add),
    ..Description::PLAIN
};
