//! What the session must know of a project between two passes.

use std::path::{Path, PathBuf};

use agentsmap_analysis::Database;
use agentsmap_analysis::ide::Ide;
use agentsmap_engine::{Question, Snapshot};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Survey {
    pub app_folders: Vec<PathBuf>,
    pub has_modules: bool,
    /// The folders of the apps, and of the monorepo, that have a block.
    pub homes: Vec<PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub struct TakeSurvey;

impl Question for TakeSurvey {
    type Answer = Survey;

    fn answer(&self, db: &Snapshot) -> Survey {
        Survey::of(db)
    }
}

impl Survey {
    /// It parses no app, so it can be taken before the project has an engine.
    pub fn of(db: &Database) -> Self {
        Self {
            app_folders: db.app_folders().into_iter().map(Path::to_path_buf).collect(),
            has_modules: db.has_modules(),
            homes: Ide::new(db).existing_blocks().into_iter().map(|it| it.home).collect(),
        }
    }
}

/// The part of a project whose apps the user wants to hear about. With `optIn`, having a block is
/// what opts in, so the choice is shared by a team and follows the branch.
#[derive(Clone, Serialize, Deserialize)]
pub enum Reach {
    Everything,
    Below(Vec<PathBuf>),
}

impl Reach {
    pub fn of(root: &Path, survey: &Survey, is_opt_in: bool) -> Self {
        // A block at a monorepo's root opts in all of its apps, and what they import from outside.
        match is_opt_in && survey.homes.iter().all(|home| home != root) {
            true => Self::Below(survey.homes.clone()),
            false => Self::Everything,
        }
    }

    pub fn covers(&self, path: &Path) -> bool {
        match self {
            Self::Everything => true,
            Self::Below(homes) => homes.iter().any(|home| path.starts_with(home)),
        }
    }
}
