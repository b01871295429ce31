//! Definitions, references, hovers, completions, links and symbols.

use std::path::PathBuf;

use agentsmap_protocol::Section;
use tower_lsp::lsp_types::{
    CompletionItem, CompletionItemKind, CompletionResponse, DocumentLink, GotoDefinitionResponse,
    Hover, HoverContents, Location, MarkupContent, MarkupKind, ReferenceParams,
    TextDocumentPositionParams, TextEdit, Url,
};

use crate::lsp::session::Session;
use crate::lsp::view::{View, real_path};

impl Session {
    pub fn definition(
        &mut self,
        at: &TextDocumentPositionParams,
    ) -> Option<GotoDefinitionResponse> {
        let (view, path, offset) = self.cursor(at)?;
        Some(view.locations(&view.ide().definition(&path, offset)))
            .filter(|found| !found.is_empty())
            .map(Into::into)
    }

    pub fn references(&mut self, params: &ReferenceParams) -> Option<Vec<Location>> {
        let (view, path, offset) = self.cursor(&params.text_document_position)?;
        Some(view.locations(&view.ide().references(
            &path,
            offset,
            params.context.include_declaration,
        )))
    }

    pub fn hover(&mut self, at: &TextDocumentPositionParams) -> Option<Hover> {
        let (view, path, offset) = self.cursor(at)?;
        let (range, value) = view.ide().hover(&path, offset)?;
        let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value });
        Some(Hover { contents, range: Some(view.lines(&path).range(&range)) })
    }

    pub fn completion(&mut self, at: &TextDocumentPositionParams) -> Option<CompletionResponse> {
        let (view, path, offset) = self.cursor(at)?;
        let completions = view.ide().completions(&path, offset)?;
        let range = view.lines(&path).range(&completions.range);
        let kind = if completions.section == Section::Env {
            CompletionItemKind::CONSTANT
        } else {
            CompletionItemKind::VALUE
        };
        let item = |(name, detail): (String, String)| CompletionItem {
            kind: Some(kind),
            text_edit: Some(TextEdit::new(range, name.clone()).into()),
            ..CompletionItem::new_simple(name, detail)
        };
        Some(CompletionResponse::Array(completions.names.into_iter().map(item).collect()))
    }

    pub fn document_links(&mut self, uri: &Url) -> Option<Vec<DocumentLink>> {
        let path = real_path(uri)?;
        let view = self.view_of(&path)?;
        let lines = view.lines(&path);
        let links = view.ide().links(&path).into_iter().filter_map(|(cell, source)| {
            let Location { mut uri, range } = view.location(&source)?;
            uri.set_fragment(Some(&format!("L{}", range.start.line + 1)));
            Some(DocumentLink {
                range: lines.range(&cell),
                target: Some(uri),
                tooltip: None,
                data: None,
            })
        });
        Some(links.collect())
    }

    fn cursor(&mut self, at: &TextDocumentPositionParams) -> Option<(View<'_>, PathBuf, usize)> {
        let path = real_path(&at.text_document.uri)?;
        let view = self.view_of(&path)?;
        let offset = view.lines(&path).offset(at.position);
        Some((view, path, offset))
    }
}
