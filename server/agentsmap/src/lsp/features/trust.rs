//! Asking, once, whether a project's code may run.

use std::path::{Path, PathBuf};

use agentsmap_engine::workspace::trust::{self, Trust};
use tower_lsp_server::ls_types::MessageType;

use crate::lsp::session::Session;

impl Session {
    /// Asks the user for trust once, and again only if they request a write.
    pub fn offer_trust(&mut self, index: usize) {
        let project = &mut self.projects[index];
        if project.is_trusted()
            || project.is_off()
            || project.vouched.is_some()
            || project.was_offered_trust
        {
            return;
        }
        // The project is trusted and its block has just appeared, so its modules are about to run.
        if project.is_enough(project.granted_trust()) {
            return;
        }
        project.was_offered_trust = true;
        // Whoever opens one package of a monorepo has not come for the apps beside it.
        let folders = &self.names.folders;
        let is_at_hand = |app: &PathBuf| {
            self.names.holds(app)
                || folders.is_empty()
                || folders.iter().any(|it| it.0.starts_with(app))
        };
        let is_unwanted =
            trust::is_declined(&project.root) || !project.survey.app_folders.iter().any(is_at_hand);
        if is_unwanted && project.requested_write.is_none() {
            return;
        }
        let (root, queue) = (project.root.clone(), self.queue.clone());
        let name = match folders.is_empty() || self.names.holds(&root) {
            true => root.file_name().unwrap_or_default().display().to_string(),
            false => format!("{}, above the folder that you opened", root.display()),
        };
        let question = format!(
            "agentsmap can keep AGENTS.md up to date in {name}. For that it writes the file, and may run \
             the app's config, agents, tools and jobs. Do you trust this project?"
        );
        self.editor.choose(
            question,
            ["Trust", "Not this project"].map(str::to_owned).into(),
            move |choice| {
                queue.tell(move |session| session.record_trust(&root, choice == Some(0)));
            },
        );
    }

    pub fn record_trust(&mut self, root: &Path, is_granted: bool) {
        let Some(project) = self.projects.iter_mut().find(|project| project.root == root) else {
            return;
        };
        project.requested_write = project.requested_write.filter(|_| is_granted);
        project.request_pass();
        if let Err(error) = if is_granted {
            trust::grant(root, Trust::FULL).map(drop)
        } else {
            trust::decline(root)
        } {
            self.editor.say(MessageType::ERROR, &format!("{error:#}"));
        }
    }
}
