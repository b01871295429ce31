//! One file for each thing that the editor can ask of a session.

mod actions;
mod commands;
mod diagnostics;
mod lenses;
mod navigation;
mod overview;
mod symbols;
mod trust;
mod writing;
