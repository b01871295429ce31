//! What stands between an agent and a true AGENTS.md, each with its fix. It writes nothing to the
//! project, and runs the modules of a trusted one only.

mod hosts;
mod project;

use std::path::Path;

use agentsmap_protocol::{Checkup, DoctorOutput, Health, Topic};
use anyhow::Result;

use crate::hook::Scope;
use crate::setup::status;

pub fn examine(root: &Path, place: &Scope) -> Result<DoctorOutput> {
    let survey = status::survey(root, place)?;
    let mut checks = Checks(Vec::new());
    project::examine(&mut checks, root, survey.status.trusted)?;
    hosts::examine(&mut checks, &survey, place);
    Ok(DoctorOutput { ok: checks.0.iter().all(|it| it.status != Health::Error), checks: checks.0 })
}

struct Checks(Vec<Checkup>);

impl Checks {
    fn problem(
        &mut self,
        name: Topic,
        status: Health,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) {
        let checkup = Checkup { name, status, message: message.into(), fix: Some(fix.into()) };
        if !self.0.contains(&checkup) {
            self.0.push(checkup);
        }
    }

    /// For a problem whose last sentence is its fix.
    fn explained(&mut self, name: Topic, status: Health, text: &str) {
        let text = text.trim_end_matches('.');
        let (message, fix) = text.rsplit_once(". ").unwrap_or((text, "Run `agentsmap check`"));
        self.problem(name, status, message, fix);
    }

    /// Says that all is well, unless the topic has a problem.
    fn otherwise(&mut self, name: Topic, message: impl Into<String>) {
        if self.0.iter().all(|check| check.name != name) {
            self.0.push(Checkup { name, status: Health::Ok, message: message.into(), fix: None });
        }
    }
}
