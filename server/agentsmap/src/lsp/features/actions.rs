//! Quick fixes, and what the lenses offer.

use std::path::PathBuf;

use agentsmap_analysis::ide::{Edit, Fix};
use agentsmap_protocol::lsp::Command as Name;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tower_lsp_server::ls_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, Command, Location, Range,
    TextEdit, Uri, WorkspaceEdit,
};

use super::{diagnostics, lenses};
use crate::lsp::session::Session;
use crate::lsp::uris::real_path;
use crate::lsp::view::{Feature, View};

const REGENERATE: &str = "Regenerate AGENTS.md";

impl Session {
    pub fn code_actions(&mut self, params: &CodeActionParams) -> Option<CodeActionResponse> {
        let path = real_path(&params.text_document.uri)?;
        let index = self.project_of(&path)?;
        let may_create_files = self.projects[index].granted_trust().writes;
        let has_lenses = self.editor.can("/textDocument/codeLens");
        self.ask(index, Actions { path, params: params.clone(), has_lenses, may_create_files })?
    }
}

#[derive(Serialize, Deserialize)]
pub struct Actions {
    path: PathBuf,
    params: CodeActionParams,
    has_lenses: bool,
    may_create_files: bool,
}

impl Feature for Actions {
    type Answer = Option<CodeActionResponse>;

    fn answer(&self, view: &View<'_>) -> Self::Answer {
        let Self { path, params, has_lenses, may_create_files } = self;
        let (uri, lines) =
            (&params.text_document.uri, view.is_wanted(path).then(|| view.lines(path))?);
        let is_here = |range: Range| {
            range.start.line <= params.range.end.line && params.range.start.line <= range.end.line
        };

        let mut actions: Vec<CodeAction> = Vec::new();
        for finding in
            view.db.report().findings.iter().filter(|finding| {
                finding.path == *path && !view.is_premature(finding.diagnostic.code)
            })
        {
            let diagnostic = diagnostics::convert(view, finding, &lines);
            if !is_here(diagnostic.range) {
                continue;
            }
            let is_allowed = |fix: &Fix| {
                *may_create_files || !matches!(fix, Fix::Edit(edit) if edit.creates_file)
            };
            let fixes = view.ide().fixes(finding).into_iter().filter(is_allowed).enumerate();
            let silencer = view.ide().silencer(finding).map(|edit| (false, Fix::Edit(edit)));
            // An editor may take the preferred fix without asking, so that one must mend something.
            let rate = |(rank, fix)| (rank == 0 && !matches!(fix, Fix::Open { .. }), fix);
            for (is_preferred, fix) in fixes.map(rate).chain(silencer) {
                let action = CodeAction {
                    kind: Some(CodeActionKind::QUICKFIX),
                    diagnostics: Some(vec![diagnostic.clone()]),
                    is_preferred: Some(is_preferred),
                    ..quick_fix(view, uri, fix)?
                };
                if actions
                    .iter()
                    .all(|other| (&other.title, &other.edit) != (&action.title, &action.edit))
                {
                    actions.push(action);
                }
            }
        }
        let offers_regenerate = actions.iter().any(|action| action.title == REGENERATE);
        for (range, command) in lenses::lenses(view, path, uri) {
            let is_repeat = offers_regenerate && command.command == Name::Regenerate.name();
            let here = json!(Location::new(uri.clone(), range));
            let leads_nowhere = command.arguments.as_ref().is_some_and(|places| *places == [here]);
            if !is_repeat && !leads_nowhere && (is_here(range) || !has_lenses) {
                let title = format!("agentsmap: {}", command.title);
                let action = CodeAction { title, command: Some(command), ..CodeAction::default() };
                if !actions.contains(&action) {
                    actions.push(action);
                }
            }
        }
        if let Some(only) = &params.context.only {
            actions.retain(|action| {
                only.contains(action.kind.as_ref().unwrap_or(&CodeActionKind::EMPTY))
            });
        }
        Some(actions.into_iter().map(Into::into).collect())
    }
}

fn quick_fix(view: &View<'_>, uri: &Uri, fix: Fix) -> Option<CodeAction> {
    let (title, edit, command) = match fix {
        Fix::Regenerate => {
            (REGENERATE.to_owned(), None, Some(lenses::regenerate(REGENERATE.to_owned(), uri)))
        }
        Fix::Open { title, location } => {
            let place = vec![json!(view.location(&location)?)];
            (title.clone(), None, Some(Command::new(title, Name::Reveal.name(), Some(place))))
        }
        // Not every editor can create a file, and an unsaved one would have no effect yet.
        Fix::Edit(Edit { title, creates_file: true, .. }) => {
            let command = Command::new(
                title.clone(),
                Name::ApplyFix.name(),
                Some(vec![json!(uri), json!(title)]),
            );
            (title, None, Some(command))
        }
        Fix::Edit(Edit { title, location, text, .. }) => {
            let place = view.location(&location)?;
            (
                title,
                Some(WorkspaceEdit::new(
                    [(place.uri, vec![TextEdit::new(place.range, text)])].into(),
                )),
                None,
            )
        }
    };
    Some(CodeAction { title, edit, command, ..CodeAction::default() })
}
