//! The arguments that say which project, and how to read it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use agentsmap_analysis::{Database, Mode};
use agentsmap_engine::workspace::trust::{self, Trust};
use agentsmap_engine::workspace::{self, Disk};
use agentsmap_engine::{Client, Options, Workspace, terminal};
use agentsmap_protocol::Overrides;
use anyhow::{Result, ensure};

#[derive(clap::Args)]
pub struct Folder {
    /// Any folder inside the project
    #[arg(default_value = ".", hide_default_value = true)]
    pub folder: PathBuf,
}

#[derive(clap::Args)]
pub struct Project {
    #[command(flatten)]
    folder: Folder,
    /// Run none of the project's code; a fact that needs it then reads "see source"
    #[arg(long)]
    no_eval: bool,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
    /// For the npm API, whose caller gives parts of the config
    #[arg(long, hide = true, value_parser = |json: &str| serde_json::from_str::<Overrides>(json))]
    overrides: Option<Overrides>,
}

impl Folder {
    pub fn root(&self) -> Result<PathBuf> {
        workspace::find_root(&self.folder)
    }

    /// The folder itself, behind any links.
    pub fn real(&self) -> Result<PathBuf> {
        workspace::real_folder(&self.folder)
    }
}

impl Project {
    pub fn root(&self) -> Result<PathBuf> {
        let root = self.folder.root()?;
        match self.options().overrides.app_dir {
            Some(app) if !workspace::is_app(&root) => {
                Ok(app.parent().unwrap_or(&app).to_path_buf())
            }
            _ => Ok(root),
        }
    }

    pub fn real_folder(&self) -> Result<PathBuf> {
        self.folder.real()
    }

    pub fn options(&self) -> Options {
        let mut overrides = self.overrides.clone().unwrap_or_default();
        overrides.app_dir = overrides.app_dir.map(|app| dunce::canonicalize(&app).unwrap_or(app));
        let (runs_modules, skips_cache) = (!self.no_eval, self.no_cache);
        Options { runs_modules, skips_cache, overrides, ..Options::default() }
    }

    pub fn has_apps(&self, root: &Path) -> bool {
        let mut db = Database::new(root, Mode::Static, Arc::new(Disk));
        db.set_overrides(self.options().overrides);
        db.has_apps()
    }

    /// Runs a command on the project, with the help of its daemon if one runs.
    pub fn with_workspace<T>(&self, run: impl FnOnce(&mut Workspace) -> Result<T>) -> Result<T> {
        let mut workspace = Workspace::open(&self.root()?, &self.options(), Some(Client::Command));
        let outcome = run(&mut workspace);
        workspace.abandon();
        outcome
    }

    /// What the user has had done by hand, hooks and editors may do from now on.
    pub fn record_trust(&self, root: &Path, used: Trust) {
        if self.overrides.is_some() {
            return;
        }
        let leave = match trust::grant(root, used) {
            Ok(Trust { writes: true, runs: true }) => {
                "keep its block up to date, and run its modules"
            }
            Ok(Trust { writes: true, .. }) => "keep its block up to date",
            Ok(Trust { runs: true, .. }) => "run its modules",
            Ok(_) => return,
            Err(error) => return terminal::warning(format_args!("{error:#}")),
        };
        terminal::note(format_args!(
            "you now trust this project: hooks and editors may {leave}, on any branch. \
             `agentsmap trust --revoke` takes that back"
        ));
    }
}

pub fn require_app(has_apps: bool, root: &Path) -> Result<()> {
    if !has_apps
        && let Some(cause) = Database::new(root, Mode::Static, Arc::new(Disk)).first_unread()
    {
        anyhow::bail!("found no app in {}, and {}", root.display(), cause.trim_end_matches('.'));
    }
    let mut titles: Vec<&str> = agentsmap_analysis::titles().collect();
    let last = titles.pop().unwrap_or_default();
    ensure!(
        has_apps,
        "found no app in {}. Run this in a {} or {last} app or in their monorepo, or name one",
        root.display(),
        titles.join(", ")
    );
    Ok(())
}
