//! Collects the outcome of each check.

use agentsmap_protocol::{Checkup, Health, Topic};

pub struct Checks(pub Vec<Checkup>);

impl Checks {
    pub fn problem(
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

    /// Adds a problem from a text whose last sentence is the fix.
    pub fn explained(&mut self, name: Topic, status: Health, text: &str) {
        let text = text.trim_end_matches('.');
        let (message, fix) = text.rsplit_once(". ").unwrap_or((text, "Run `agentsmap check`"));
        self.problem(name, status, message, fix);
    }

    /// Says that all is well, unless the topic has a problem.
    pub fn otherwise(&mut self, name: Topic, message: impl Into<String>) {
        if self.0.iter().all(|check| check.name != name) {
            self.fine(name, message);
        }
    }

    pub fn fine(&mut self, name: Topic, message: impl Into<String>) {
        self.0.push(Checkup { name, status: Health::Ok, message: message.into(), fix: None });
    }
}
