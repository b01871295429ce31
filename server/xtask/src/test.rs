//! `cargo xtask test`: every test of every crate.

use std::env;

use anyhow::Result;

use crate::{npm, shell};

pub fn run() -> Result<()> {
    npm::install()?;
    if env::var_os("PATTIES_PEER").is_none_or(|folder| folder.is_empty()) {
        eprintln!(
            "note: PATTIES_PEER is not set. Tests run on a stand-in for Patties, and the comparison \
             with the real router is skipped.\n      To run it, set PATTIES_PEER to the absolute \
             path of a node_modules folder with patties, zod, react and react-dom."
        );
    }
    shell::run(shell::cargo().args(["test", "--workspace", "--locked"]))
}
