//! Definitions, references, hovers, completions and links.

use std::path::PathBuf;

use agentsmap_protocol::Section;
use serde::{Deserialize, Serialize};
use tower_lsp_server::ls_types::{
    CompletionItem, CompletionItemKind, CompletionResponse, DocumentLink, GotoDefinitionResponse,
    Hover, HoverContents, Location, MarkupContent, MarkupKind, Position, ReferenceParams,
    TextDocumentPositionParams, TextEdit, Uri,
};

use crate::guidance::Guidance;
use crate::lsp::session::Session;
use crate::lsp::uris::{self, real_path};
use crate::lsp::view::{Feature, View};

impl Session {
    pub fn definition(
        &mut self,
        at: &TextDocumentPositionParams,
    ) -> Option<GotoDefinitionResponse> {
        self.ask_at_cursor(at, Definition).filter(|found| !found.is_empty()).map(Into::into)
    }

    pub fn references(&mut self, params: &ReferenceParams) -> Option<Vec<Location>> {
        let with_declaration = params.context.include_declaration;
        self.ask_at_cursor(&params.text_document_position, |cursor| References {
            cursor,
            with_declaration,
        })
    }

    pub fn hover(&mut self, at: &TextDocumentPositionParams) -> Option<Hover> {
        self.ask_at_cursor(at, Hovering)?
    }

    pub fn completion(&mut self, at: &TextDocumentPositionParams) -> Option<CompletionResponse> {
        self.ask_at_cursor(at, Completion)?.map(CompletionResponse::Array)
    }

    pub fn document_links(&mut self, uri: &Uri) -> Option<Vec<DocumentLink>> {
        let path = real_path(uri)?;
        self.ask_at(&path.clone(), Links(path))
    }

    fn ask_at_cursor<F: Feature>(
        &mut self,
        at: &TextDocumentPositionParams,
        feature: impl FnOnce(Cursor) -> F,
    ) -> Option<F::Answer> {
        let path = real_path(&at.text_document.uri)?;
        self.ask_at(&path.clone(), feature(Cursor { path, position: at.position }))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Cursor {
    path: PathBuf,
    position: Position,
}

impl Cursor {
    fn offset(&self, view: &View<'_>) -> usize {
        view.lines(&self.path).offset(self.position)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Definition(Cursor);

impl Feature for Definition {
    type Answer = Vec<Location>;

    fn answer(&self, view: &View<'_>) -> Self::Answer {
        view.locations(&view.ide().definition(&self.0.path, self.0.offset(view)))
    }
}

#[derive(Serialize, Deserialize)]
pub struct References {
    cursor: Cursor,
    with_declaration: bool,
}

impl Feature for References {
    type Answer = Vec<Location>;

    fn answer(&self, view: &View<'_>) -> Self::Answer {
        let Self { cursor, with_declaration } = self;
        view.locations(&view.ide().references(&cursor.path, cursor.offset(view), *with_declaration))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Hovering(Cursor);

impl Feature for Hovering {
    type Answer = Option<Hover>;

    fn answer(&self, view: &View<'_>) -> Self::Answer {
        let (path, offset) = (&self.0.path, self.0.offset(view));
        let (item, guided) = (view.ide().hover(path, offset), view.ide().guided(path, offset));
        let guide = guided.filter(|_| view.is_wanted(path)).and_then(|range| {
            let guidance = Guidance::at(view.db, path).ok().filter(|it| !it.is_empty())?;
            Some((range, format!("**How a file here is written**\n\n{}", guidance.text())))
        });
        let (range, value) = (item.into_iter().chain(guide))
            .reduce(|(range, item), (_, guide)| (range, format!("{item}\n\n{guide}")))?;
        let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value });
        Some(Hover { contents, range: Some(view.lines(&self.0.path).range(&range)) })
    }
}

#[derive(Serialize, Deserialize)]
pub struct Completion(Cursor);

impl Feature for Completion {
    type Answer = Option<Vec<CompletionItem>>;

    fn answer(&self, view: &View<'_>) -> Self::Answer {
        let (path, offset) = (&self.0.path, self.0.offset(view));
        let (kind, range, names) = match view.ide().rule_completions(path, offset) {
            Some((range, names)) => (CompletionItemKind::KEYWORD, range, names),
            None => {
                let found = view.ide().completions(path, offset)?;
                let is_env = found.section == Section::Env;
                let kind =
                    if is_env { CompletionItemKind::CONSTANT } else { CompletionItemKind::VALUE };
                (kind, found.range, found.names)
            }
        };
        let range = view.lines(path).range(&range);
        let item = |(name, detail): (String, String)| CompletionItem {
            kind: Some(kind),
            text_edit: Some(TextEdit::new(range, name.clone()).into()),
            ..CompletionItem::new_simple(name, detail)
        };
        Some(names.into_iter().map(item).collect())
    }
}

#[derive(Serialize, Deserialize)]
pub struct Links(PathBuf);

impl Feature for Links {
    type Answer = Vec<DocumentLink>;

    fn answer(&self, view: &View<'_>) -> Self::Answer {
        let lines = view.lines(&self.0);
        let links = view.ide().links(&self.0).into_iter().filter_map(|(cell, source)| {
            let Location { uri, range } = view.location(&source)?;
            let target = uris::parse(&format!("{}#L{}", uri.as_str(), range.start.line + 1));
            Some(DocumentLink { range: lines.range(&cell), target, tooltip: None, data: None })
        });
        links.collect()
    }
}
