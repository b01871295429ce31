//! The arguments that say which project, and how to read it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use agentsmap_analysis::{Database, Mode};
use agentsmap_engine::workspace::{self, Disk, trust};
use agentsmap_engine::{Engine, Options, Verdict, terminal};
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
    /// Run none of the project's code; what the source does not show is "see source"
    #[arg(long)]
    no_eval: bool,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
    /// For the npm API, whose caller gives parts of the config
    #[arg(long, hide = true, value_parser = |json: &str| serde_json::from_str::<Overrides>(json))]
    overrides: Option<Overrides>,
}

/// Where a one-shot command gets its engine.
pub enum Source<'a> {
    Own,
    /// The daemon's engine, which is settled, and the client's working folder.
    Daemon(&'a mut Engine, &'a Path),
}

impl<'a> Source<'a> {
    pub fn settled(self, project: &Project) -> Result<&'a mut Engine> {
        match self {
            Self::Own => Engine::settled(&project.root()?, &project.options()),
            Self::Daemon(engine, _) => Ok(engine),
        }
    }

    pub fn recall(&self, project: &Project) -> Result<Option<Verdict>> {
        match self {
            Self::Own => Ok(Verdict::recall(&project.root()?, &project.options())),
            Self::Daemon(..) => Ok(None),
        }
    }

    pub fn working_folder(&self) -> Option<PathBuf> {
        match self {
            Self::Own => std::env::current_dir().and_then(dunce::canonicalize).ok(),
            Self::Daemon(_, folder) => Some(folder.to_path_buf()),
        }
    }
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

    /// Whether a daemon's engine, which has the default options, can stand in for one of its own.
    pub fn can_share(&self) -> bool {
        !self.no_eval && !self.no_cache && self.overrides.is_none()
    }

    /// Whoever has run a project's modules by hand trusts it.
    pub fn record_trust(&self, root: &Path) {
        if !self.no_eval
            && self.overrides.is_none()
            && let Err(error) = trust::grant(root)
        {
            terminal::warning(format_args!("{error:#}"));
        }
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
