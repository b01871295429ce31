//! The custom methods, which tell of whole projects.

use agentsmap_analysis::ide::Symbol;
use agentsmap_protocol::lsp::{
    self as custom, AppOutline, OutlineItem, ProjectStatus, Proposal, Scope, State, Status,
};
use agentsmap_protocol::{Code, Inventory};
use tower_lsp::lsp_types::notification::Notification;

use crate::lsp::session::Session;
use crate::lsp::view::View;
use crate::lsp::wording::for_an_editor;

enum StatusChanged {}

impl Notification for StatusChanged {
    type Params = Status;
    const METHOD: &'static str = custom::STATUS;
}

impl Session {
    pub fn inventory(&mut self, scope: &Scope) -> Inventory {
        let mut all =
            Inventory { version: Inventory::VERSION, diagnostics: Vec::new(), apps: Vec::new() };
        for index in self.projects_in(scope.uri.as_deref()) {
            let view = self.view(index);
            let Inventory { mut diagnostics, apps, .. } = view.db.inventory();
            diagnostics.retain(|it| !view.is_premature(it.code));
            all.diagnostics.extend(diagnostics);
            all.apps.extend(apps);
        }
        all
    }

    pub fn outline(&mut self, scope: &Scope) -> Vec<AppOutline> {
        let mut outlines = Vec::new();
        for index in self.projects_in(scope.uri.as_deref()) {
            let view = self.view(index);
            let item = |Symbol { section, name, detail, location, is_unlisted }: Symbol| {
                let location = view.location(&location)?;
                let (line, character) = (location.range.start.line, location.range.start.character);
                Some(OutlineItem {
                    section,
                    heading: section.heading().to_owned(),
                    name,
                    detail,
                    uri: location.uri.into(),
                    line,
                    character,
                    is_unlisted,
                })
            };
            outlines.extend(view.ide().symbols().into_iter().map(|(root, framework, symbols)| {
                AppOutline {
                    uri: view.names.uri_text(&root),
                    framework: framework.to_owned(),
                    items: symbols.into_iter().filter_map(item).collect(),
                }
            }));
        }
        outlines
    }

    pub fn proposals(&mut self, scope: &Scope) -> Vec<Proposal> {
        let mut proposals = Vec::new();
        for index in self.projects_in(scope.uri.as_deref()) {
            let view = self.view(index);
            // Until the modules have run, the plan is not what regenerating would write.
            let outputs = view.db.plan().outputs.iter().filter(|_| has_all_facts(&view));
            proposals.extend(outputs.filter_map(|output| {
                let (old, new) = view.db.before_and_after(output)?;
                Some(Proposal { uri: view.names.uri_text(&output.path), old: old.to_owned(), new })
            }));
        }
        proposals
    }

    pub fn publish_status(&mut self, has_news: bool) {
        if !self.options.status_notifications {
            return;
        }
        let mut projects = Vec::new();
        for index in 0..self.projects.len() {
            if self.projects[index].has_apps() {
                let (state, message) = self.state(index);
                let view = self.view(index);
                let outputs = &view.db.plan().outputs;
                let first =
                    outputs.iter().find(|it| view.reach.covers(&it.path)).or(outputs.first());
                let target = first.map(|output| view.names.uri_text(&output.path));
                projects.push(ProjectStatus {
                    uri: view.names.uri_text(view.db.root()),
                    state,
                    target,
                    message,
                    has_diff: has_all_facts(&view)
                        && !view.db.plan().is_blocked
                        && view.db.plan().hooks.is_empty(),
                });
            }
        }
        if projects != self.status.projects || (has_news && !projects.is_empty()) {
            self.status = Status { projects, revision: self.status.revision + u64::from(has_news) };
            self.editor.notify::<StatusChanged>(self.status.clone());
        }
    }

    /// Returns the project's state, with the cause if it is blocked.
    pub fn state(&mut self, index: usize) -> (State, Option<String>) {
        let project = &self.projects[index];
        if project.is_off() {
            return (State::Off, None);
        } else if !project.is_trusted() {
            return (State::Untrusted, None);
        } else if project.is_provisional || !project.member.live().engine().is_idle() {
            return (State::Working, None);
        } else if let Some(trouble) = project.member.live().trouble() {
            return (State::Blocked, Some(for_an_editor(trouble)));
        }
        let is_opening = self.is_opening;
        let View { db, reach, .. } = self.view(index);
        let findings = db.report().findings.iter().filter(|finding| reach.covers(&finding.path));
        let mut diagnostics = findings.map(|finding| &finding.diagnostic);
        match diagnostics.find(|it| {
            matches!(it.code, Code::ConfigFailed | Code::DamagedMarkers | Code::BadTarget)
        }) {
            Some(obstacle) => {
                (State::Blocked, Some(format!("{}: {}", obstacle.file, obstacle.message)))
            }
            None if db
                .plan()
                .outputs
                .iter()
                .any(|it| reach.covers(&it.path) && db.is_stale(it)) =>
            {
                (if is_opening { State::Working } else { State::Stale }, None)
            }
            None => (State::Current, None),
        }
    }
}

fn has_all_facts(view: &View<'_>) -> bool {
    view.db.is_exact() && !view.is_provisional
}
