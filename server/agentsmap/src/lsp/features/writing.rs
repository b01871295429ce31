//! Writing blocks around the editor's user. A file that they are typing in is never written on disk,
//! which would be a save conflict: its block goes through the editor.

use std::path::Path;

use agentsmap_analysis::ide::has_block;
use agentsmap_engine::workspace::unsaved::Reason;
use agentsmap_engine::{Planned, Refusal, Writes};
use agentsmap_protocol::lsp::{self as custom, EditAndSave, State};
use tower_lsp_server::ls_types::request::{ApplyWorkspaceEdit, Request};
use tower_lsp_server::ls_types::{
    ApplyWorkspaceEditParams, DocumentChanges, OneOf, OptionalVersionedTextDocumentIdentifier,
    Range, TextDocumentEdit, TextEdit, Uri, WorkspaceEdit,
};

use crate::lsp::positions::Lines;
use crate::lsp::project::Write;
use crate::lsp::session::{Session, has_same_lines};
use crate::lsp::uris::real_path;

enum EditAndSaveRequest {}

impl Request for EditAndSaveRequest {
    type Params = EditAndSave;
    type Result = bool;
    const METHOD: &'static str = custom::EDIT_AND_SAVE;
}

impl Session {
    /// `file` is the document in which the user asked for the write, if there is one.
    pub fn request_write(&mut self, index: usize, file: Option<&Path>) {
        let project = &mut self.projects[index];
        if !project.has_apps() {
            return;
        }
        if project.vouched == Some(false) {
            return self.warn("this workspace is not trusted, so nothing is run or written.");
        }
        // Rows come from saved files only, so a write would ignore this file's unsaved edits.
        if let Some(file) =
            file.filter(|it| self.buffers.contains_key(*it) && !project.is_target(it))
        {
            return self.ask_to_save(file);
        }
        let is_update = !project.survey.homes.is_empty() && file.is_some();
        let write = if is_update { Write::WithinReach } else { Write::Everywhere };
        project.requested_write = project.requested_write.max(Some(write));
        project.was_offered_trust = false;
        project.refresh(None);
    }

    /// Writes what a pass has planned, if the user has asked for that or has `autoWrite` on.
    pub fn write_blocks(&mut self, index: usize) {
        let (in_editor, project) = (self.in_editor(), &mut self.projects[index]);
        let is_ready = project.is_trusted() && !project.is_running_modules;
        let (asked, reach) = (project.requested_write.take_if(|_| is_ready), project.reach());
        if asked.is_none() && (!self.options.auto_write || self.is_opening) {
            return;
        }
        let is_meant =
            |block: &Planned| asked == Some(Write::Everywhere) || reach.covers(&block.path);
        let writes = project.keep(asked.is_some(), &in_editor, is_meant);
        self.tell_of(&writes);
        for block in &writes.for_editor {
            match in_editor.get(&block.path) {
                Some(Reason::Focused) => self.edit_and_save(block),
                _ if asked.is_none() => {}
                _ if !self.names.documents.contains_key(&block.path) => {
                    self.ask_to_save(&block.path)
                }
                _ => self.block_edit(block).into_iter().for_each(|it| self.apply(&block.path, it)),
            }
        }
        if asked.is_some() {
            for (file, _) in writes.refused.iter().filter(|(_, it)| *it == Refusal::Unsaved) {
                self.warn(&format!("{file} has unsaved edits in another window. Save it there."));
            }
            let status = self.status_of(index).filter(|it| it.state == State::Blocked);
            status.and_then(|it| it.message).iter().for_each(|cause| self.warn(cause));
        }
    }

    pub fn edits_before_save(&mut self, uri: &Uri) -> Option<Vec<TextEdit>> {
        let path = real_path(uri).filter(|_| self.options.auto_write)?;
        let index = self.project_of(&path).filter(|it| self.projects[*it].is_target(&path))?;
        // No pass is made while many files change, so the last one may be from the middle of a
        // checkout. Without a new one, the block is written after the save.
        self.advance_project(index);
        self.projects[index].refresh(None);
        self.advance_project(index).then_some(())?;
        // A user who deletes the block has opted out, so it is not put back.
        let is_there = has_block(&self.names.documents.get(&path)?.text);
        let is_opt_in = self.options.opt_in;
        let is_meant = |it: &Planned| it.path == path && (is_there || it.is_expected && !is_opt_in);
        let writes =
            self.projects[index].keep(false, &[(path.clone(), Reason::Unsaved)].into(), is_meant);
        Some(vec![self.block_edit(writes.for_editor.first()?)?])
    }

    fn tell_of(&self, writes: &Writes) {
        writes.notices.iter().chain(&writes.new_troubles).for_each(|notice| self.warn(notice));
    }

    fn ask_to_save(&self, path: &Path) {
        self.warn(&format!("save {} first.", path.display()));
    }

    fn block_edit(&self, block: &Planned) -> Option<TextEdit> {
        let text = &self.names.documents.get(&block.path)?.text;
        let (new, notice) = block.block().put_into(text).ok()?;
        notice.iter().for_each(|notice| self.warn(notice));
        Lines::new(text, self.names.encoding).edit_to(&new)
    }

    /// The editor may not have loaded the file's latest text yet. When it has, a pass follows.
    fn edit_and_save(&self, block: &Planned) {
        let Some(document) = self.names.documents.get(&block.path) else { return };
        let is_loaded = has_same_lines(block.seen.as_deref().unwrap_or_default(), &document.text);
        if let Some(edit) = (block.differs && is_loaded).then(|| self.block_edit(block)).flatten() {
            let Range { start, end } = edit.range;
            let params = EditAndSave {
                uri: document.uri.as_str().to_owned(),
                version: document.version,
                start: [start.line, start.character],
                end: [end.line, end.character],
                new_text: edit.new_text,
            };
            self.editor.request::<EditAndSaveRequest>(params, drop);
        }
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
