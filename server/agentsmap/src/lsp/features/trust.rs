//! Asking, once, whether a project's code may run.

use std::path::Path;

use tower_lsp::lsp_types::MessageType;

use crate::lsp::session::Session;
use crate::workspace::trust;

impl Session {
    /// Asks again only for a user who wants a write.
    pub fn offer_trust(&mut self, index: usize) {
        let project = &mut self.projects[index];
        if project.is_trusted() || project.vouched.is_some() || project.was_offered_trust {
            return;
        }
        project.was_offered_trust = true;
        if trust::is_declined(&project.root) && !project.is_write_requested {
            return;
        }
        let (root, queue) = (project.root.clone(), self.queue.clone());
        let name = root.file_name().unwrap_or_default().display();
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
        project.is_write_requested &= is_granted;
        project.live.request_pass();
        if let Err(error) = if is_granted { trust::grant(root) } else { trust::decline(root) } {
            self.editor.say(MessageType::ERROR, &format!("{error:#}"));
        }
    }
}
