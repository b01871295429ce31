//! Coding agents as hosts: their hooks, our entries in their settings, and the checks of both.

pub mod agents;
pub mod delivery;
pub mod doctor;
pub mod hook;
pub mod import;
mod passages;
mod scope;
pub mod setup;
