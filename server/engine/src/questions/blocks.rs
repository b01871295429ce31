//! What to write, and which edits call for it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::engine::{Blocks, Snapshot};
use crate::interface::Question;

#[derive(Serialize, Deserialize)]
pub struct PlanBlocks;

impl Question for PlanBlocks {
    type Answer = Blocks;

    fn answer(&self, db: &Snapshot) -> Blocks {
        Blocks::of(db)
    }
}

/// Which of these files may alter what a block says.
#[derive(Serialize, Deserialize)]
pub struct BearsOnBlocks(pub Vec<PathBuf>);

impl Question for BearsOnBlocks {
    type Answer = Vec<PathBuf>;

    fn answer(&self, db: &Snapshot) -> Vec<PathBuf> {
        self.0.iter().filter(|path| db.may_bear_on_blocks(path)).cloned().collect()
    }
}
