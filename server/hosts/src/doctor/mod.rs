//! What stands between an agent and a true AGENTS.md, each with its fix. It writes nothing to the
//! project, and runs the modules of a trusted one only.

mod checks;
mod hosts;
mod loading;
mod project;

use std::path::Path;

use agentsmap_protocol::{DoctorOutput, Health, Topic};
use anyhow::Result;
use checks::Checks;

use crate::hook::Scope;
use crate::setup::status;

pub fn examine(root: &Path, place: &Scope) -> Result<DoctorOutput> {
    let survey = status::survey(root, place)?;
    let mut checks = Checks(Vec::new());
    let apps = project::examine(&mut checks, root, survey.status.trusted)?;
    hosts::examine(&mut checks, &survey, place);
    loading::examine(&mut checks, &survey.status, place, &apps);
    let daemon = &survey.status.daemon;
    if daemon.running && daemon.clients.is_none() {
        let message = "The daemon does not answer, so each hook and command waits for it in vain";
        checks.problem(Topic::Daemon, Health::Warning, message, "Run `agentsmap daemon stop`");
    }
    let state = daemon.pid.map(|pid| format!("The daemon is running, as process {pid}"));
    checks.otherwise(Topic::Daemon, state.as_deref().unwrap_or("No daemon is running"));
    Ok(DoctorOutput { ok: checks.0.iter().all(|it| it.status != Health::Error), checks: checks.0 })
}
