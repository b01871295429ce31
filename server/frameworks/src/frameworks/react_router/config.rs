//! `react-router.config.ts`, and the routes that `routes.ts` lists.

use agentsmap_code::machine::{Machine, Value};
use agentsmap_db::File;
use rustc_hash::FxHashSet;

use super::lister::{Config, Listed, Lister};
use crate::Db;
use crate::vite::script;

#[salsa::tracked]
pub(super) fn config(db: &dyn Db, root: File) -> Config {
    let relevant = FxHashSet::default();
    let mut machine = Machine::new(db, Vec::new(), &relevant);
    let options = script(db, root, "react-router.config")
        .map_or(Value::Nothing, |it| machine.export(it, "default"));
    Config::new(db, root, &mut machine, &options)
}

#[salsa::tracked]
pub(super) fn listed(db: &dyn Db, root: File) -> Listed {
    let (config, relevant) = (config(db, root), FxHashSet::default());
    let mut lister = Lister::new(db, Machine::new(db, Vec::new(), &relevant), config);
    if let Some(file) = config.routes {
        lister.add_list(file);
    }
    lister.listed
}
