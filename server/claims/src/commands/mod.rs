//! `dead-script` and `dead-path` in a command: it must work in the folder where the prose puts it.

mod cargo;
mod flags;
mod node;
mod operands;
mod programs;
mod python;
mod runners;
mod site;
mod task_files;
mod task_texts;
mod tasks;

use agentsmap_db::File;
pub use task_texts::{Task, Tasks, Tool};

use crate::claim::Claim;
use crate::db::Db;
use crate::dead::Dead;

pub(super) fn check<'a>(db: &dyn Db, document: File, claim: &'a Claim) -> Vec<Dead<'a>> {
    programs::check_line(db, document, claim)
}
