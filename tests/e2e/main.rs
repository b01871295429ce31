//! Drives the real binary, with a real Bun, on temporary projects.
//!
//! It is one test binary, so that it links once. Run it through `cargo xtask test`, which installs
//! the npm packages first.

mod harness;

mod adoption;
mod astro;
mod changes;
mod checkouts;
mod commands;
#[cfg(unix)]
mod daemon;
mod dependencies;
mod determinism;
mod dev_server;
mod doctor;
mod example;
mod faults;
mod findings;
mod first_run;
mod formatters;
mod git;
mod guide;
mod history;
mod hook;
mod hosts;
mod init;
mod init_commands;
mod list_and_show;
mod lsp;
mod migrate;
mod models;
mod module_reads;
mod monorepo;
mod next;
mod opt_in;
mod prose;
mod released_blocks;
// The samples have the folders of Unix.
#[cfg(unix)]
mod released_settings;
mod rules;
mod sections;
mod servers;
mod settings;
mod setup;
mod survival;
mod sveltekit;
mod targets;
mod trust;
mod turn_end;
mod typed;
mod unread;
mod watch;
mod writer;
