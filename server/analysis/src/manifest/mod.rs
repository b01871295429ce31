//! From facts to what should be written, and where.

pub mod block;
pub(crate) mod cell;
mod conflict;
pub(crate) mod drift;
pub mod formatters;
mod index;
mod render;
pub(crate) mod tables;
pub(crate) mod typescript;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use agentsmap_protocol::evaluation::{Outcome, Task};
use agentsmap_protocol::{Code, RelativePath, Section, normalize};

use crate::database::{Db, Project};
use crate::evaluation::{self, Status, Wanted};
use crate::inputs::{Content, Encoding, File, Kind, real_path};
use crate::model::{Finding, Place};
use crate::project::{self, AppId};
use crate::{code, settings, unread};
pub use block::Markers;
pub(crate) use index::listed_folders;

const STRUCTURED: &[&str] = &["json", "jsonc", "lock", "toml", "yaml", "yml", "env", "css", "sh"];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Plan {
    pub outputs: Vec<Output>,
    /// Each app's block, wherever it goes.
    pub bodies: Vec<Arc<str>>,
    /// Plugins' hooks that must run before their app has outputs.
    pub hooks: Vec<Wanted>,
    /// An app's config or settings are broken or not known yet, so it has no outputs.
    pub is_blocked: bool,
    /// The folders that keep their last block, and have no outputs, because an input is unread.
    pub held: Vec<RelativePath>,
    pub(crate) findings: Vec<Finding>,
}

/// A block for one file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Output {
    /// As the user knows it.
    pub file: RelativePath,
    /// Behind any links.
    pub path: PathBuf,
    pub markers: Markers,
    /// `None` takes the block out: its section has moved.
    pub body: Option<Arc<str>>,
    /// The one section that it holds, unless it is a target.
    pub section: Option<Section>,
    /// `None` for the index of a monorepo.
    pub(crate) app: Option<AppId>,
    /// The folder whose settings apply.
    pub(crate) home: File,
}

impl Output {
    /// False if running modules could add to it.
    pub(crate) fn is_exact(&self, db: &dyn Db) -> bool {
        self.app.is_none_or(|app| project::model(db, app).exact)
    }

    /// What a file that now holds `text` should hold.
    pub fn apply(&self, text: &[u8]) -> Result<Vec<u8>, block::Damage> {
        match &self.body {
            Some(body) => block::update(text, self.markers, body),
            None => block::remove(text, self.markers),
        }
    }
}

impl Plan {
    /// A target was left out because it cannot be written.
    pub fn has_refusals(&self) -> bool {
        self.findings.iter().any(|finding| finding.code == Code::BadTarget)
    }
}

/// Unsaved text is never planned for.
pub(crate) fn shown_plan(db: &dyn Db) -> &Plan {
    Project::get(db).saved_plan(db).as_deref().unwrap_or_else(|| plan(db))
}

#[salsa::tracked]
fn plan(db: &dyn Db) -> Plan {
    let mut plan = Plan::default();
    for &app in project::apps(db) {
        add_app(db, app, &mut plan);
    }
    let root = File::at(db, project::root(db));
    let index = index::index(db, root);
    let is_app = project::owner(db, root).is_some();
    if settings::are_broken(db, root) {
        plan.is_blocked = true;
    } else if !is_app && !unread::of_index(db, root).is_empty() {
        plan.held.push(project::relative(db, root).clone());
    } else if !is_app && !index.is_empty() {
        let body: Arc<str> = format!("{}{index}", render::NOTICE).into();
        plan.bodies.insert(0, body.clone());
        let files = targets(db, root, Markers::OURS, None)
            .into_iter()
            .map(|name| (name, None, Some(body.clone())));
        add_outputs(db, None, root, Markers::OURS, files, &mut plan);
    }
    plan
}

fn add_app(db: &dyn Db, app: AppId, plan: &mut Plan) {
    let layout = app.framework().layout(db, app.root);
    if layout.is_blocked || settings::are_broken(db, app.root) {
        plan.is_blocked = true;
        return;
    }
    if !unread::of_app(db, app.root, app).is_empty() {
        return plan.held.push(project::relative(db, app.root).clone());
    }
    let rendered = render::render(db, app.root, app);
    let body = match layout.hooks {
        Some(config) => after_hooks(db, app, config, &rendered.body, plan),
        None => Some(rendered.body.clone()),
    };
    let Some(body) = body else { return };
    plan.bodies.push(body.clone());

    let has_block = |name: &str| {
        has_markers(db, File::behind(db, &app.root.path(db).join(name)), layout.markers)
    };
    let targets = targets(db, app.root, layout.markers, layout.targets.as_ref())
        .into_iter()
        .map(|name| (name, None, Some(body.clone())));
    let sections = Section::ALL.into_iter().filter_map(|section| {
        let (name, body) = (render::section_file(section), rendered.files.get(&section).cloned());
        (body.is_some() || has_block(&name)).then_some((name, Some(section), body))
    });
    add_outputs(db, Some(app), app.root, layout.markers, targets.chain(sections), plan);
}

/// The names of the files that get the block, from `home`. `configured` are the framework's.
fn targets(
    db: &dyn Db,
    home: File,
    markers: Markers,
    configured: Option<&Vec<String>>,
) -> Vec<String> {
    let defaults = || {
        let has_block =
            has_markers(db, File::behind(db, &home.path(db).join("CLAUDE.md")), markers);
        ["AGENTS.md"]
            .into_iter()
            .chain(has_block.then_some("CLAUDE.md"))
            .map(str::to_owned)
            .collect()
    };
    settings::settings(db, home).targets.as_ref().or(configured).cloned().unwrap_or_else(defaults)
}

/// Each of `files` is a name, the one section that it holds if any, and its body.
fn add_outputs(
    db: &dyn Db,
    app: Option<AppId>,
    home: File,
    markers: Markers,
    files: impl Iterator<Item = (String, Option<Section>, Option<Arc<str>>)>,
    plan: &mut Plan,
) {
    let root = home.path(db);
    for (name, section, body) in files {
        let given = File::at(db, &normalize(&root.join(&name)));
        match writable_path(db, root, given) {
            // Two names may be one file.
            Ok(path) if plan.outputs.iter().any(|output| output.path == path) => {}
            Ok(path) => {
                let file = project::relative(db, given).clone();
                plan.outputs.push(Output { file, path, markers, body, section, app, home });
            }
            Err(reason) => {
                let is_inside = given.path(db).starts_with(root);
                let place = Place::start(if is_inside {
                    given
                } else {
                    settings::file(db, home).unwrap_or(given)
                });
                plan.findings.push(Finding::new(
                    Code::BadTarget,
                    place,
                    format!("The target {name} {reason}"),
                ));
            }
        }
    }
}

fn after_hooks(
    db: &dyn Db,
    app: AppId,
    config: File,
    body: &str,
    plan: &mut Plan,
) -> Option<Arc<str>> {
    let status = evaluation::hooks_status(db, app.root, config, body);
    let failure = match &status {
        Status::Off | Status::Pending(_) | Status::Edited(_) => {
            plan.hooks.push(evaluation::want(
                db,
                app.root,
                config,
                Task::Hooks,
                Some(body.to_owned()),
            ));
            return None;
        }
        Status::Fresh(Outcome::Value(value)) => {
            match value["markdown"].as_str().map(block::as_body) {
                Some(body)
                    if block::can_hold(&body, app.framework().layout(db, app.root).markers) =>
                {
                    return Some(body.into());
                }
                Some(_) => "put a marker or an unclosed code fence into the manifest. Take it out.",
                None => "gave text that depends on env vars. Set them in `evalEnv`.",
            }
        }
        Status::Fresh(_) => "failed.",
    };
    let described = || {
        Finding::new(
            Code::ConfigFailed,
            Place::start(config),
            format!("A plugin's `onAgentsMdGenerate` {failure}"),
        )
    };
    let finding = status.failure(db, config, Code::ConfigFailed, "has a hook that failed");
    plan.findings.push(finding.unwrap_or_else(described));
    plan.is_blocked = true;
    None
}

fn writable_path(db: &dyn Db, root: &Path, given: File) -> Result<PathBuf, &'static str> {
    let path =
        real_path(db, given.path(db)).ok_or("is a loop of links. Replace it with a file.")?;
    let inside = path
        .strip_prefix(root)
        .or(Err("leads out of the project. Name a file inside it, or replace the link."))?;
    if inside.iter().any(|part| part.eq_ignore_ascii_case(".git")) {
        return Err("is one of git's own files. Name another.");
    }
    let file = File::at(db, &path);
    let extension = file.name(db).rsplit_once('.').unwrap_or_default().1;
    if code::dialect(file.name(db)).is_some() || STRUCTURED.contains(&extension) {
        return Err("is code or data, which the block would break. Name a Markdown file.");
    }
    obstacle_to_writing(db, file).map_or(Ok(path), Err)
}

/// Apart from the plan, so that an edit of the prose does not plan again.
#[salsa::tracked(returns(copy))]
fn obstacle_to_writing(db: &dyn Db, file: File) -> Option<&'static str> {
    match (file.kind(db), file.content(db)) {
        (Kind::Folder, _) => Some("is a folder. Name a file."),
        (_, Content::Text(text)) if text.encoding() == Encoding::Utf16 => {
            Some("is UTF-16, which agents do not read. Save it as UTF-8.")
        }
        (_, Content::TooLarge) => Some("is over 4 MiB, far more than an agent reads. Shorten it."),
        (_, Content::Unreadable(_)) => {
            Some("cannot be read. Check that it is a regular file, and its permissions.")
        }
        _ => None,
    }
}

/// Whether a target in `home`, which has no outputs for now, has a block.
pub(crate) fn keeps_block(db: &dyn Db, home: File) -> bool {
    let layout = project::app_around(db, home).map(|app| app.framework().layout(db, app.root));
    let markers = layout.map_or(Markers::OURS, |layout| layout.markers);
    let names = targets(db, home, markers, layout.and_then(|layout| layout.targets.as_ref()));
    names.iter().any(|name| has_markers(db, File::behind(db, &home.path(db).join(name)), markers))
}

/// Damaged markers count: the user should hear of them.
#[salsa::tracked(returns(copy))]
pub(crate) fn has_markers(db: &dyn Db, file: File, markers: Markers) -> bool {
    file.text(db).is_some_and(|text| block::find(text.as_bytes(), markers) != Ok(None))
}
