//! The text of each open document, as the editor has it.

use std::sync::Arc;

use dashmap::DashMap;
use tower_lsp_server::ls_types::{DidChangeTextDocumentParams, TextDocumentItem, Uri};

use super::positions::{Encoding, Lines};

#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct Document {
    pub uri: Uri,
    pub version: i32,
    /// A question does not carry this: the workspace has the saved text, and is sent the unsaved.
    #[serde(skip)]
    pub text: Arc<str>,
}

#[derive(Default)]
pub struct Documents(DashMap<Uri, Document>);

impl Documents {
    pub fn open(&self, item: TextDocumentItem) -> Document {
        let document = Document { uri: item.uri, version: item.version, text: item.text.into() };
        self.0.insert(document.uri.clone(), document.clone());
        document
    }

    pub fn change(
        &self,
        params: DidChangeTextDocumentParams,
        encoding: Encoding,
    ) -> Option<Document> {
        let mut document = self.0.get_mut(&params.text_document.uri)?;
        let mut text = document.text.to_string();
        for change in params.content_changes {
            let replaced = change.range.map_or(0..text.len(), |range| {
                let lines = Lines::new(&text, encoding);
                let (start, end) = (lines.offset(range.start), lines.offset(range.end));
                start.min(end)..start.max(end)
            });
            text.replace_range(replaced, &change.text);
        }
        (document.text, document.version) = (text.into(), params.text_document.version);
        Some(document.clone())
    }

    pub fn close(&self, uri: &Uri) {
        self.0.remove(uri);
    }
}
