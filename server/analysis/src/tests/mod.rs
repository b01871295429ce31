//! One file for each topic, over a project that is held in memory.

mod astro;
mod block;
mod cells;
mod env;
mod evaluation;
mod fixture;
mod fuzz;
mod incremental;
mod islands;
mod middleware;
mod monorepos;
mod next;
mod prose;
mod random_edits;
mod routes;
mod routing;
mod schedules;
mod schemas;
mod settings;
mod sveltekit;
mod tools;
mod unread;
mod working_folder;
