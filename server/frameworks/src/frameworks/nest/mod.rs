//! NestJS. The tracer finds the app and its settings, and decorators give the routes.

mod controllers;
mod modules;
mod settings;

use agentsmap_code::machine::{Machine, Site};

use crate::servers::{Description, Maker, Router, Table, Verb};

pub(crate) const NEST: Description = Description {
    title: "NestJS",
    key: "nest",
    packages: &["@nestjs/core"],
    makers: &[Maker { package: "@nestjs/core", path: "NestFactory.create", can_serve: true }],
    verbs: &[("use", Verb::Use), ("listen", Verb::Listen), ("init", Verb::Listen)],
    extend: Some(extend),
    ..Description::PLAIN
};

fn extend<'db>(
    machine: &mut Machine<'db>,
    app: &Router<'db>,
    created: &Site<'db>,
    table: &mut Table,
) {
    let is_on_express = !created
        .arguments
        .iter()
        .any(|it| modules::path_of(machine, &it.value).contains("Fastify"));
    let settings = settings::Settings::of(machine, app, is_on_express, table);
    let Some(root) = created.arguments.first() else { return };
    for controller in modules::controllers(machine, root.value.clone(), table) {
        controllers::add(machine, &controller, &settings, table);
    }
}
