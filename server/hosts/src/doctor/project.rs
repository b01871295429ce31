//! Bun, trust, the blocks, and whoever else writes them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use agentsmap_analysis::{Database, Generator};
use agentsmap_engine::workspace::log;
use agentsmap_engine::workspace::trust::Trust;
use agentsmap_engine::{Options, Workspace};
use agentsmap_evaluator::Bun;
use agentsmap_protocol::Health::{Error, Warning};
use agentsmap_protocol::{Code, RelativePath, Severity, Topic};
use anyhow::Result;

use super::checks::Checks;
use crate::setup::file;

const RECENT: Duration = Duration::from_secs(24 * 60 * 60);

/// Gives the apps' folders.
pub(super) fn examine(checks: &mut Checks, root: &Path, is_trusted: bool) -> Result<Vec<PathBuf>> {
    let look = |runs_modules: bool| {
        let options = Options { runs_modules, ..Options::default() };
        Workspace::inspect(root, &options, |db| {
            let mut found = Checks(Vec::new());
            (examine_apps(&mut found, db, is_trusted), db.has_modules(), found)
        })
    };
    let (apps, needs_bun, mut found) = look(false)?;
    let bun = Bun::find_with_apps(root, &apps.iter().map(PathBuf::as_path).collect::<Vec<_>>());
    if bun.is_some() && needs_bun && Trust::of(root).runs {
        match look(true) {
            Ok((.., evaluated)) => found = evaluated,
            Err(error) => checks.explained(Topic::Bun, Error, &format!("{error:#}")),
        }
    }
    match bun {
        Some(bun) => checks.otherwise(Topic::Bun, format!("Bun is at {}", bun.path.display())),
        None if needs_bun => checks.problem(
            Topic::Bun,
            Error,
            "Bun was not found, so the app's modules cannot run",
            "Install it from https://bun.sh, or set AGENTSMAP_BUN to its path",
        ),
        None => checks.otherwise(Topic::Bun, "Bun was not found, and nothing here needs it"),
    }
    checks.0.extend(found.0);
    Ok(apps)
}

fn examine_apps(checks: &mut Checks, db: &Database, is_trusted: bool) -> Vec<PathBuf> {
    for skipped in db.skipped() {
        let fix = "Its instructions are still checked. To stop this note, list it in `skipApps`";
        checks.problem(Topic::Apps, Warning, skipped.to_string(), fix);
    }
    if !db.has_apps() {
        checks.otherwise(Topic::Trust, "There is no app here, so nothing needs trust");
        checks.otherwise(Topic::Manifest, "There is no app here, so there is no block to keep");
        return Vec::new();
    }
    if !is_trusted {
        checks.problem(
            Topic::Trust,
            Warning,
            "The project is not trusted, so hooks and editors do not refresh its block",
            "Run `agentsmap trust`, if you trust its code",
        );
    }
    checks.otherwise(Topic::Trust, "The project is trusted");
    blocks(checks, db);
    rivals(checks, db);
    db.app_folders().into_iter().map(Path::to_path_buf).collect()
}

fn blocks(checks: &mut Checks, db: &Database) {
    let mut others = 0;
    for finding in db.report().diagnostics() {
        match finding.code {
            Code::StaleManifest => checks.explained(Topic::Manifest, Error, &finding.message),
            Code::LeftoverBlock => checks.explained(Topic::Manifest, Warning, &finding.message),
            Code::DamagedMarkers
            | Code::ConfigFailed
            | Code::UnreadInput
            | Code::ModuleFailed
            | Code::ModuleTimeout => {
                let text = format!("{}:{}: {}", finding.file, finding.line, finding.message);
                checks.explained(Topic::Manifest, Error, &text);
            }
            _ => others += usize::from(finding.severity == Severity::Error),
        }
    }
    if others > 0 {
        let health = if db.plan().is_blocked { Error } else { Warning };
        checks.problem(
            Topic::Manifest,
            health,
            format!("Other errors in the app: {others}"),
            "Run `agentsmap check`",
        );
    }
    let message = if db.is_exact() {
        "The block is current"
    } else {
        "The block lists every item. Its cells were not compared, as the modules did not run"
    };
    checks.otherwise(Topic::Manifest, message);
}

fn rivals(checks: &mut Checks, db: &Database) {
    for (folder, generator) in db.generators() {
        let Generator { name, occasion, fix: Some(fix), default_target, .. } = generator else {
            continue;
        };
        // The two collide in a target that the config names, or once the default one has markers.
        let default = file::real(&folder.join(default_target));
        let collides = generator.possible_targets.is_some()
            || db.plan().outputs.iter().any(|it| it.path == default);
        let harm = if collides {
            "overwrites the block".to_owned()
        } else {
            format!("writes a block of its own into {default_target}")
        };
        checks.problem(
            Topic::RivalWriter,
            if collides { Error } else { Warning },
            format!("{name} {harm} {occasion}"),
            format!("In {}, {fix}", RelativePath::between(db.root(), &generator.config)),
        );
    }
    let entries = log::entries().unwrap_or_default();
    let last =
        entries.iter().rfind(|it| it.kind == log::Kind::RivalWriter && it.project == db.root());
    let age = |entry: &log::Entry| humantime::parse_rfc3339(&entry.time).ok()?.elapsed().ok();
    if let Some(entry) = last.filter(|entry| age(entry).is_some_and(|age| age < RECENT)) {
        checks.explained(
            Topic::RivalWriter,
            Warning,
            &format!("At {}, {}", entry.time, entry.message),
        );
    }
    checks.otherwise(Topic::RivalWriter, "No other program is known to write the block");
}
