//! The pool against real Bun. `AGENTSMAP_BUN` chooses another than the one in `tests/node_modules`.

mod config;
mod faults;
mod independence;
mod lifetime;
mod loaded;
mod project;
mod schemas;
mod unknowns;
mod variables;
