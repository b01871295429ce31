//! Writing the manifest around the editor's unsaved edits. A file that has some is never written
//! on disk, which would be a save conflict: its block goes through the editor.

use std::path::Path;

use agentsmap_protocol::lsp::State;
use tower_lsp::lsp_types::request::ApplyWorkspaceEdit;
use tower_lsp::lsp_types::{
    ApplyWorkspaceEditParams, DocumentChanges, MessageType, OneOf,
    OptionalVersionedTextDocumentIdentifier, TextDocumentEdit, TextEdit, Url, WorkspaceEdit,
};

use crate::lsp::positions::Lines;
use crate::lsp::session::Session;
use crate::lsp::view::real_path;

impl Session {
    pub fn request_write(&mut self, index: usize) {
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
        (project.is_write_requested, project.was_offered_trust) = (true, false);
        project.live.engine_mut().refresh(None);
    }

    /// After a pass, which has written each file that has no unsaved edits.
    pub fn finish_requested_write(&mut self, index: usize) {
        let project = &mut self.projects[index];
        if !(project.is_write_requested && project.is_trusted() && project.live.engine().is_idle())
        {
            return;
        }
        project.is_write_requested = false;
        if let (State::Blocked, Some(cause)) = self.state(index) {
            self.editor.say(MessageType::WARNING, &cause);
        }
        for path in self.drafts.keys().cloned().collect::<Vec<_>>() {
            if let Some(edit) = self.block_edit(index, &path) {
                self.apply(&path, edit);
            }
        }
    }

    pub fn edits_before_save(&mut self, uri: &Url) -> Option<Vec<TextEdit>> {
        let path = real_path(uri).filter(|_| self.options.auto_write)?;
        Some(vec![self.block_edit(self.project_of(&path)?, &path)?])
    }

    fn block_edit(&mut self, index: usize, path: &Path) -> Option<TextEdit> {
        let project = &self.projects[index];
        let engine = project.live.engine();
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
            return self
                .editor
                .say(MessageType::WARNING, &format!("save {} first.", path.display()));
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
