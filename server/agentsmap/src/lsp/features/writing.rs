//! Writing the manifest around the editor's unsaved edits. A file that has some is never written
//! on disk, which would be a save conflict: its block goes through the editor.

use std::path::Path;

use agentsmap_analysis::ide::has_block;
use agentsmap_engine::workspace::unsaved;
use agentsmap_protocol::lsp::State;
use tower_lsp::lsp_types::request::ApplyWorkspaceEdit;
use tower_lsp::lsp_types::{
    ApplyWorkspaceEditParams, DocumentChanges, MessageType, OneOf,
    OptionalVersionedTextDocumentIdentifier, TextDocumentEdit, TextEdit, Url, WorkspaceEdit,
};

use crate::lsp::positions::Lines;
use crate::lsp::project::Write;
use crate::lsp::reach::Reach;
use crate::lsp::session::Session;
use crate::lsp::view::real_path;

impl Session {
    /// `file` is the document in which the user asked for the write, if there is one.
    pub fn request_write(&mut self, index: usize, file: Option<&Path>) {
        let project = &mut self.projects[index];
        if !project.has_apps() {
            return;
        }
        if project.vouched == Some(false) {
            return self.editor.say(
                MessageType::WARNING,
                "this workspace is not trusted, so nothing is run or written.",
            );
        }
        // Rows come from saved files only, so a write would ignore this file's unsaved edits.
        if let Some(file) = file
            && self.drafts.contains_key(file)
            && !project.targets.iter().any(|target| target == file)
        {
            return self.ask_to_save(file);
        }
        let is_update = !project.reach.is_empty() && file.is_some();
        let write = if is_update { Write::WithinReach } else { Write::Everywhere };
        project.requested_write = project.requested_write.max(Some(write));
        project.was_offered_trust = false;
        // Bun may have been installed since.
        if project.member.live().engine().failure().is_some() {
            project.member.live_mut().engine_mut().allow_modules(true);
        }
        project.member.live_mut().engine_mut().refresh(None);
        project.member.live_mut().command_write();
    }

    /// Finishes a write after a pass, which has already written each file without unsaved edits.
    pub fn finish_requested_write(&mut self, index: usize) {
        let project = &self.projects[index];
        let is_done = project.is_trusted() && project.member.live().engine().is_idle();
        let Some(write) = project.requested_write.filter(|_| is_done) else { return };
        let mut targets = project.targets.clone();
        targets.retain(|path| write == Write::Everywhere || project.reach.covers(path));
        if let (State::Blocked, Some(cause)) = self.state(index) {
            self.editor.say(MessageType::WARNING, &cause);
        }
        self.projects[index].requested_write = None;
        let held = self.unsaved();
        for path in targets {
            if held.contains(&path) && self.names.documents.contains_key(&path) {
                if let Some(edit) = self.block_edit(index, &path) {
                    self.apply(&path, edit);
                }
            } else if held.contains(&path) {
                self.ask_to_save(&path);
            } else if unsaved::is_claimed(&path) {
                let advice = format!(
                    "{} has unsaved edits in another window. Save it there.",
                    path.display()
                );
                self.editor.say(MessageType::WARNING, &advice);
            }
        }
    }

    pub fn edits_before_save(&mut self, uri: &Url) -> Option<Vec<TextEdit>> {
        let path = real_path(uri).filter(|_| self.options.auto_write)?;
        let index = self.project_of(&path)?;
        let reach = &self.projects[index].reach;
        // With `optIn`, a user who deletes the block has opted out, so it is not put back.
        let is_wanted = *reach == Reach::Everything
            || reach.covers(&path) && has_block(&self.names.documents.get(&path)?.text);
        let plan = self.projects[index].member.live().engine().db().plan();
        let is_wanted = is_wanted && plan.outputs.iter().all(|it| it.path != path || !it.is_first);
        Some(vec![self.block_edit(index, &path).filter(|_| is_wanted)?])
    }

    fn ask_to_save(&self, path: &Path) {
        self.editor.say(MessageType::WARNING, &format!("save {} first.", path.display()));
    }

    fn block_edit(&mut self, index: usize, path: &Path) -> Option<TextEdit> {
        let project = &self.projects[index];
        let engine = project.member.live().engine();
        if !engine.runs_modules() || project.is_provisional || engine.failure().is_some() {
            return None;
        }
        let view = self.view(index);
        let output = view.db.plan().outputs.iter().find(|output| output.path == path)?;
        let text = &view.names.documents.get(path)?.text;
        let new = String::from_utf8(output.apply(text.as_bytes()).ok()?).ok()?;
        Lines::new(text, view.names.encoding).edit_to(&new)
    }

    fn apply(&self, path: &Path, edit: TextEdit) {
        let Some(document) = self.names.documents.get(path) else { return };
        if !self.editor.can("/workspace/applyEdit") {
            return self.ask_to_save(path);
        }
        // With a version, the editor refuses the edit if the user has typed since.
        let edit = if self.editor.can("/workspace/workspaceEdit/documentChanges") {
            let text_document = OptionalVersionedTextDocumentIdentifier::new(
                document.uri.clone(),
                document.version,
            );
            let changes = DocumentChanges::Edits(vec![TextDocumentEdit {
                text_document,
                edits: vec![OneOf::Left(edit)],
            }]);
            WorkspaceEdit { document_changes: Some(changes), ..WorkspaceEdit::default() }
        } else {
            WorkspaceEdit::new([(document.uri.clone(), vec![edit])].into())
        };
        let params =
            ApplyWorkspaceEditParams { label: Some("Regenerate the manifest".to_owned()), edit };
        self.editor.request::<ApplyWorkspaceEdit>(params, drop);
    }
}
