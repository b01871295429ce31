//! The custom methods, which tell of whole projects.

use agentsmap_analysis::ide::Symbol;
use agentsmap_protocol::lsp::{
    self as custom, AppOutline, OutlineItem, ProjectStatus, Proposal, Scope, State, Status,
};
use agentsmap_protocol::{Code, Inventory};
use serde::{Deserialize, Serialize};
use tower_lsp_server::ls_types::notification::Notification;

use crate::lsp::session::Session;
use crate::lsp::view::{Feature, View};
use crate::lsp::wording::{for_an_editor, with_its_file};

enum StatusChanged {}

impl Notification for StatusChanged {
    type Params = Status;
    const METHOD: &'static str = custom::STATUS;
}

impl Session {
    pub fn inventory(&mut self, scope: &Scope) -> Inventory {
        let mut all = Inventory {
            version: Inventory::VERSION,
            diagnostics: Vec::new(),
            apps: Vec::new(),
            skipped: Vec::new(),
        };
        for Inventory { diagnostics, apps, skipped, .. } in self.ask_each(scope, || TakeInventory) {
            all.diagnostics.extend(diagnostics);
            all.apps.extend(apps);
            all.skipped.extend(skipped);
        }
        all
    }

    pub fn outline(&mut self, scope: &Scope) -> Vec<AppOutline> {
        self.ask_each(scope, || Outlines).into_iter().flatten().collect()
    }

    pub fn proposals(&mut self, scope: &Scope) -> Vec<Proposal> {
        self.ask_each(scope, || Proposals).into_iter().flatten().collect()
    }

    pub fn publish_status(&mut self, has_news: bool) {
        let with_apps = (0..self.projects.len()).filter(|it| self.projects[*it].has_apps());
        let with_apps: Vec<usize> =
            with_apps.filter(|_| self.options.status_notifications).collect();
        let projects: Vec<_> = with_apps.into_iter().filter_map(|it| self.status_of(it)).collect();
        if projects != self.status.projects || (has_news && !projects.is_empty()) {
            self.status = Status { projects, revision: self.status.revision + u64::from(has_news) };
            self.editor.notify::<StatusChanged>(self.status.clone());
        }
    }

    pub fn status_of(&mut self, index: usize) -> Option<ProjectStatus> {
        let found = self.ask(index, Condition)?;
        let project = &self.projects[index];
        let (state, message) = match project.trouble() {
            _ if project.is_off() => (State::Off, None),
            _ if !project.is_trusted() => (State::Untrusted, None),
            _ if project.is_provisional || project.is_running_modules => (State::Working, None),
            Some(trouble) => (State::Blocked, Some(for_an_editor(trouble))),
            None if found.state == State::Stale && self.is_opening => (State::Working, None),
            None => return Some(found),
        };
        Some(ProjectStatus { state, message, ..found })
    }

    fn ask_each<F: Feature>(&mut self, scope: &Scope, feature: impl Fn() -> F) -> Vec<F::Answer> {
        let projects = self.projects_in(scope.uri.as_deref());
        projects.into_iter().filter_map(|index| self.ask(index, feature())).collect()
    }
}

#[derive(Serialize, Deserialize)]
pub struct TakeInventory;

impl Feature for TakeInventory {
    type Answer = Inventory;

    fn answer(&self, view: &View<'_>) -> Self::Answer {
        let mut inventory = view.db.inventory();
        inventory.diagnostics.retain(|it| !view.is_premature(it.code));
        inventory
    }
}

#[derive(Serialize, Deserialize)]
pub struct Outlines;

impl Feature for Outlines {
    type Answer = Vec<AppOutline>;

    fn answer(&self, view: &View<'_>) -> Self::Answer {
        let item = |Symbol { section, name, detail, location, is_unlisted }: Symbol| {
            let location = view.location(&location)?;
            let (line, character) = (location.range.start.line, location.range.start.character);
            Some(OutlineItem {
                section,
                heading: section.heading().to_owned(),
                name,
                detail,
                uri: location.uri.as_str().to_owned(),
                line,
                character,
                is_unlisted,
            })
        };
        let apps = view.ide().symbols().into_iter().map(|(root, framework, symbols)| AppOutline {
            uri: view.names.uri_text(&root),
            framework: framework.to_owned(),
            items: symbols.into_iter().filter_map(item).collect(),
        });
        apps.collect()
    }
}

#[derive(Serialize, Deserialize)]
pub struct Proposals;

impl Feature for Proposals {
    type Answer = Vec<Proposal>;

    fn answer(&self, view: &View<'_>) -> Self::Answer {
        // Until the modules have run, the plan is not what regenerating would write.
        let outputs = view.db.plan().outputs.iter().filter(|_| has_all_facts(view));
        let proposals = outputs.filter_map(|output| {
            let (old, new) = view.db.before_and_after(output)?;
            Some(Proposal { uri: view.names.uri_text(&output.path), old: old.to_owned(), new })
        });
        proposals.collect()
    }
}

/// Asks for a project's status as far as its files show it.
#[derive(Serialize, Deserialize)]
pub struct Condition;

impl Feature for Condition {
    type Answer = ProjectStatus;

    fn answer(&self, view: &View<'_>) -> Self::Answer {
        let (View { db, reach, names, .. }, plan) = (view, view.db.plan());
        let findings = db.report().findings.iter().filter(|finding| reach.covers(&finding.path));
        let obstacle = findings.map(|finding| &finding.diagnostic).find(|it| {
            matches!(it.code, Code::ConfigFailed | Code::DamagedMarkers | Code::BadTarget)
        });
        let mut in_reach = plan.outputs.iter().filter(|it| reach.covers(&it.path));
        let target = in_reach.clone().next().or(plan.outputs.first());
        let state = match obstacle {
            Some(_) => State::Blocked,
            None if in_reach.any(|it| it.is_expected && db.is_stale(it)) => State::Stale,
            None => State::Current,
        };
        ProjectStatus {
            uri: names.uri_text(db.root()),
            state,
            target: target.map(|output| names.uri_text(&output.path)),
            message: obstacle.map(with_its_file),
            has_diff: has_all_facts(view) && !plan.is_blocked && plan.transforms.is_empty(),
        }
    }
}

fn has_all_facts(view: &View<'_>) -> bool {
    view.db.is_exact() && !view.is_provisional
}
