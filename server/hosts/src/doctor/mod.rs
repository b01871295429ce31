//! What stands between an agent and a true AGENTS.md, each with its fix. It writes nothing to the
//! project, and runs the modules of a trusted one only.

mod checks;
mod hosts;
mod project;

use std::path::Path;

use agentsmap_protocol::{DoctorOutput, Health};
use anyhow::Result;
use checks::Checks;

use crate::hook::Scope;
use crate::setup::status;

pub fn examine(root: &Path, place: &Scope) -> Result<DoctorOutput> {
    let survey = status::survey(root, place)?;
    let mut checks = Checks(Vec::new());
    project::examine(&mut checks, root, survey.status.trusted)?;
    hosts::examine(&mut checks, &survey, place);
    Ok(DoctorOutput { ok: checks.0.iter().all(|it| it.status != Health::Error), checks: checks.0 })
}
