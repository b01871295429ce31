//! The table of workers' results, each of which is an input of the database.

use std::path::Path;
use std::sync::Arc;

use agentsmap_db::File;
use agentsmap_protocol::evaluation::{Reply, Task};
use dashmap::DashMap;
use rustc_hash::FxBuildHasher;
use salsa::Setter;
use serde::{Deserialize, Serialize};

#[salsa::db]
pub trait Db: agentsmap_code::Db {
    fn evaluations(&self) -> &Evaluations;

    /// The result that an earlier run kept. It is used only while it is fresh.
    fn kept_evaluation(&self, file: &Path, task: Task) -> Option<Arc<Evaluation>>;

    /// See `Framework::passive_imports`, for the app in `root`.
    fn passive_imports(&self, root: File) -> &'static [&'static str];
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evaluation {
    pub(super) reply: Reply,
    pub(super) fingerprint: u64,
    /// Hash of the Markdown sent to the plugins' transforms.
    pub(super) argument: u64,
    /// The fingerprint covers all that the module read.
    pub(super) is_tracked: bool,
}

#[derive(Default)]
pub struct Evaluations(DashMap<(File, Task), EvaluationInput, FxBuildHasher>);

#[salsa::input]
struct EvaluationInput {
    value: Option<Arc<Evaluation>>,
}

impl Evaluations {
    pub fn get<'db>(&self, db: &'db dyn Db, file: File, task: Task) -> Option<&'db Evaluation> {
        self.input(db, file, task).value(db).as_deref()
    }

    pub fn all<'db>(&self, db: &'db dyn Db) -> Vec<(File, Task, &'db Evaluation)> {
        let inputs = self.0.iter().map(|entry| (*entry.key(), *entry.value()));
        inputs
            .filter_map(|((file, task), input)| Some((file, task, input.value(db).as_deref()?)))
            .collect()
    }

    pub fn set(&self, db: &mut dyn Db, file: File, task: Task, evaluation: Arc<Evaluation>) {
        let input = self.input(db, file, task);
        if input.value(db).as_ref() != Some(&evaluation) {
            input.set_value(db).to(Some(evaluation));
        }
    }

    fn input(&self, db: &dyn Db, file: File, task: Task) -> EvaluationInput {
        let create = || EvaluationInput::new(db, db.kept_evaluation(file.path(db), task));
        *self.0.entry((file, task)).or_insert_with(create)
    }
}
