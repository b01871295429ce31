//! Coding agents as hosts: their hooks, our entries in their settings, and the checks of both.

pub mod doctor;
pub mod hook;
pub mod import;
pub mod setup;
