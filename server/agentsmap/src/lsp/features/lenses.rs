//! Code lenses, and the same as inlay hints for editors that have none.

use std::path::{Path, PathBuf};

use agentsmap_analysis::ide::Action;
use agentsmap_protocol::lsp::Command as Name;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tower_lsp_server::ls_types::{CodeLens, Command, InlayHint, InlayHintParams, Range, Uri};

use crate::lsp::session::Session;
use crate::lsp::uris::real_path;
use crate::lsp::view::{Feature, View};

impl Session {
    pub fn code_lenses(&mut self, uri: &Uri) -> Option<Vec<CodeLens>> {
        let path = real_path(uri)?;
        self.ask_at(&path.clone(), Lenses(path, uri.clone()))
    }

    pub fn inlay_hints(&mut self, params: &InlayHintParams) -> Option<Vec<InlayHint>> {
        let uri = &params.text_document.uri;
        let path = real_path(uri).filter(|_| self.options.inlay_hints)?;
        self.ask_at(&path.clone(), Hints(path, uri.clone(), params.range))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Lenses(PathBuf, Uri);

impl Feature for Lenses {
    type Answer = Vec<CodeLens>;

    fn answer(&self, view: &View<'_>) -> Self::Answer {
        let lens = |(range, command)| CodeLens { range, command: Some(command), data: None };
        lenses(view, &self.0, &self.1).into_iter().map(lens).collect()
    }
}

#[derive(Serialize, Deserialize)]
pub struct Hints(PathBuf, Uri, Range);

impl Feature for Hints {
    type Answer = Vec<InlayHint>;

    fn answer(&self, view: &View<'_>) -> Self::Answer {
        let Self(path, uri, shown) = self;
        let (lines, mut lenses) = (view.lines(path), lenses(view, path, uri));
        lenses.retain(|(range, _)| (shown.start.line..=shown.end.line).contains(&range.start.line));
        let hint = |on_line: &[(Range, Command)]| InlayHint {
            position: lines.end_of_line(on_line[0].0.start.line),
            label: on_line
                .iter()
                .map(|lens| lens.1.title.as_str())
                .collect::<Vec<_>>()
                .join(" | ")
                .into(),
            kind: None,
            text_edits: None,
            tooltip: None,
            padding_left: Some(true),
            padding_right: None,
            data: None,
        };
        lenses.chunk_by(|a, b| a.0.start.line == b.0.start.line).map(hint).collect()
    }
}

/// Returns the file's lenses in the order of their lines.
pub fn lenses(view: &View<'_>, path: &Path, uri: &Uri) -> Vec<(Range, Command)> {
    let (lines, mut lenses) = (view.lines(path), view.ide().lenses(path, view.is_provisional));
    lenses.extend(view.ide().name_lenses(path));
    // A project without an app has no block to opt in with.
    lenses.retain(|_| view.reach.covers(path) || !view.db.has_apps());
    lenses.extend(view.ide().rule_lenses(path));
    let is_target = view.db.plan().outputs.iter().any(|output| output.path == path);
    let must_be_saved = view.unsaved.contains(path) && !is_target;
    lenses.sort_by_key(|lens| lens.range.start);
    let convert = |lens: agentsmap_analysis::ide::Lens| {
        let command = match lens.action {
            Action::Regenerate if must_be_saved => {
                regenerate(format!("{}: save first", lens.title), uri)
            }
            Action::Regenerate => regenerate(lens.title, uri),
            Action::Reveal(places) => {
                let arguments =
                    view.locations(&places).iter().map(|location| json!(location)).collect();
                Command::new(lens.title, Name::Reveal.name(), Some(arguments))
            }
        };
        // A lens must not span lines.
        let Range { start, end } = lines.range(&lens.range);
        (Range::new(start, end.min(lines.end_of_line(start.line))), command)
    };
    lenses.into_iter().map(convert).collect()
}

pub fn regenerate(title: String, uri: &Uri) -> Command {
    Command::new(title, Name::Regenerate.name(), Some(vec![json!(uri)]))
}
