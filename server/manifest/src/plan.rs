//! From facts to what should be written, and where.

use std::path::PathBuf;
use std::sync::Arc;

use agentsmap_db::{File, Finding, Place, project, settings};
use agentsmap_frameworks::apps::{self, AppId};
use agentsmap_frameworks::evaluation::{self, Status, Wanted};
use agentsmap_frameworks::{Db, all_markers};
use agentsmap_protocol::evaluation::{Outcome, Task};
use agentsmap_protocol::{Code, RelativePath, Section, normalize};
use agentsmap_text::{Markers, block, formatters};

use crate::notice::NOTICE;
use crate::targets::{has_markers, section_file, targets, writable_path};
use crate::{index, opt_in, render, unread};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Plan {
    pub outputs: Vec<Output>,
    /// Each app's block, wherever it goes.
    pub bodies: Vec<Arc<str>>,
    /// Plugins' transforms of a block, which must run before their app has outputs.
    pub transforms: Vec<Wanted>,
    /// An app's config or settings are broken or not known yet, so it has no outputs.
    pub is_blocked: bool,
    /// The folders that keep their last block, and have no outputs, because an input is unread.
    pub held: Vec<RelativePath>,
    pub findings: Vec<Finding>,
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
    pub app: Option<AppId>,
    /// The folder whose settings apply.
    pub home: File,
    /// No target of its app, or of the index, has a block yet. One is created only when the user asks.
    pub is_first: bool,
    /// The block is there or is required, so `check` compares the file with it.
    pub is_expected: bool,
}

impl Output {
    /// False if running modules could add to it.
    pub fn is_exact(&self, db: &dyn Db) -> bool {
        self.app.is_none_or(|app| apps::model(db, app).exact)
    }

    /// What a file that now holds `text` should hold.
    pub fn apply(&self, text: &[u8]) -> Result<Vec<u8>, agentsmap_text::Damage> {
        match &self.body {
            Some(body) => formatters::update_block(text, self.markers, body),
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

/// While the inputs hold an editor's unsaved text, this is the plan for the saved files.
#[salsa::input(singleton)]
pub struct SavedPlan {
    pub plan: Option<Arc<Plan>>,
}

/// Unsaved text is never planned for.
pub fn shown_plan(db: &dyn Db) -> &Plan {
    SavedPlan::get(db).plan(db).as_deref().unwrap_or_else(|| plan(db))
}

#[salsa::tracked]
fn plan(db: &dyn Db) -> Plan {
    let _span = tracing::info_span!("render").entered();
    let mut plan = Plan::default();
    for &app in apps::all(db).iter().filter(|app| !settings::skips_app(db, app.root)) {
        add_app(db, app, &mut plan);
    }
    let root = File::at(db, project::root(db));
    let index = index::index(db, root);
    let is_app = apps::owner(db, root).is_some();
    // An index whose last map is gone must stop naming it.
    let is_emptied = || !apps::all(db).is_empty() && opt_in::has_block(db, root, None);
    if settings::are_broken(db, root) {
        plan.is_blocked = true;
    } else if !is_app && !unread::of_index(db, root).is_empty() {
        plan.held.push(project::relative(db, root).clone());
    } else if !is_app && (!index.is_empty() || is_emptied()) {
        let body: Arc<str> = format!("{}\n{index}", NOTICE).into();
        plan.bodies.insert(0, body.clone());
        // A framework's scaffold may have left its own markers at the root, for the index to fill.
        for markers in all_markers() {
            let file = |name: &str| File::behind(db, &root.path(db).join(name));
            let found = |name: &str| all_markers().find(|it| has_markers(db, file(name), *it));
            let names = targets(db, root, markers, None)
                .into_iter()
                .filter(|it| found(it).unwrap_or(Markers::OURS) == markers);
            add_outputs(
                db,
                None,
                root,
                markers,
                names.map(|name| (name, None, Some(body.clone()))),
                &mut plan,
            );
        }
    }
    plan
}

fn add_app(db: &dyn Db, app: AppId, plan: &mut Plan) {
    let layout = apps::layout(db, app);
    if layout.is_blocked || settings::are_broken(db, app.root) {
        plan.is_blocked = true;
        return;
    }
    if !unread::of_app(db, app.root, app).is_empty() {
        return plan.held.push(project::relative(db, app.root).clone());
    }
    let rendered = render::render(db, app.root, app);
    let body = match layout.transformer {
        Some(config) => transformed(db, app, config, &rendered.body, plan),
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
        let (name, body) = (section_file(section), rendered.files.get(&section).cloned());
        (body.is_some() || has_block(&name)).then_some((name, Some(section), body))
    });
    add_outputs(db, Some(app), app.root, layout.markers, targets.chain(sections), plan);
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
    let is_first = !opt_in::has_block(db, home, app);
    let is_expected = opt_in::expects_block(db, home, app);
    for (name, section, body) in files {
        let given = File::at(db, &normalize(&root.join(&name)));
        match writable_path(db, root, given) {
            // Two names may be one file.
            Ok(path) if plan.outputs.iter().any(|output| output.path == path) => {}
            Ok(path) => {
                let file = project::relative(db, given).clone();
                plan.outputs.push(Output {
                    file,
                    path,
                    markers,
                    body,
                    section,
                    app,
                    home,
                    is_first,
                    is_expected,
                });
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

fn transformed(
    db: &dyn Db,
    app: AppId,
    config: File,
    body: &str,
    plan: &mut Plan,
) -> Option<Arc<str>> {
    let status = evaluation::transform_status(db, app.root, config, body);
    let failure = match &status {
        Status::Off | Status::Pending(_) | Status::Edited(_) => {
            plan.transforms.push(evaluation::want(
                db,
                app.root,
                config,
                Task::Transform,
                Some(body.to_owned()),
            ));
            return None;
        }
        Status::Fresh(Outcome::Value(value)) => {
            match value["markdown"].as_str().map(agentsmap_text::as_body) {
                Some(body) if block::can_hold(&body, apps::layout(db, app).markers) => {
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
