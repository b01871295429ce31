//! A server's table as an app's facts and sections, in any language.

use std::sync::Arc;

use agentsmap_db::{File, Notes, project};
use agentsmap_protocol::{App, Section};

use super::description::Order;
use super::findings::report;
use super::table::{Table, remarks};
use crate::prose::prose;
use crate::{Db, Layout, Model, Prose};

impl Table {
    /// `key` is the framework's name in the inventory.
    pub fn model(&self, db: &dyn Db, root: File, key: &str, order: Order) -> Model {
        let mut notes = Notes::default();
        report(db, self, order, &mut notes);
        for (middleware, place) in &self.middleware {
            middleware
                .name
                .iter()
                .for_each(|name| notes.define(Section::Middleware, name, place.clone()));
        }
        let facts = App {
            routes: self.routes(db, &mut notes),
            middleware: self.middleware.iter().map(|(middleware, _)| middleware.clone()).collect(),
            ..App::empty(project::relative(db, root).clone(), key)
        };
        Model { facts: Arc::new(facts), notes, exact: true }
    }

    pub fn layout(&self, db: &dyn Db, root: File, facts: &App, title: &'static str) -> Layout {
        let servers = Prose::join(self.servers.iter().map(|it| Prose::path(db, root, *it)), ", ");
        let opening = match self.servers.len() {
            1 => {
                prose!["They are declared in code, and reach the ", title, " app in ", servers, "."]
            }
            _ => prose![
                "They are declared in code, and belong to separate ",
                title,
                " apps: ",
                servers,
                "."
            ],
        };
        let sections = [
            (Section::Routes, opening),
            (Section::Middleware, prose!["In the order in which it is added."]),
            (Section::Env, Prose::default()),
        ];
        let mut layout = Layout::of_sections(sections.into(), &[]);
        layout.remarks.extend(
            remarks(&facts.routes, self.is_partial).into_iter().map(|it| (Section::Routes, it)),
        );
        layout
    }
}
