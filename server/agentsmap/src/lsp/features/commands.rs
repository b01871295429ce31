//! `workspace/executeCommand`, and changed settings.

use std::path::PathBuf;
use std::time::Duration;

use agentsmap_analysis::ide::Fix;
use agentsmap_engine::writer::{self, Failure};
use agentsmap_engine::{Occasion, Permit};
use agentsmap_protocol::RelativePath;
use agentsmap_protocol::lsp::Command;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::request::{ShowDocument, WorkspaceConfiguration};
use tower_lsp_server::ls_types::{
    ConfigurationItem, ConfigurationParams, ExecuteCommandParams, Location, MessageType, Range,
    ShowDocumentParams, Uri,
};

use crate::lsp::session::Session;
use crate::lsp::uris::{self, real_path};
use crate::lsp::view::{Feature, View};

impl Session {
    pub fn execute(&mut self, params: &ExecuteCommandParams) -> Result<()> {
        let misuse = || {
            Error::invalid_params(format!(
                "`{}` is unknown, or has the wrong arguments",
                params.command
            ))
        };
        let text = |index: usize| params.arguments.get(index).and_then(Value::as_str);
        match Command::ALL.into_iter().find(|it| it.name() == params.command).ok_or_else(misuse)? {
            Command::Regenerate => {
                let file = text(0).and_then(|uri| real_path(&uris::parse(uri)?));
                for index in self.projects_in(text(0)) {
                    self.request_write(index, file.as_deref());
                }
            }
            Command::Trust => {
                for index in self.projects_in(text(0)) {
                    self.record_trust(&self.projects[index].root.clone(), true);
                }
            }
            Command::Reveal => {
                let locations = params.arguments.iter().map(|it| Location::deserialize(it).ok());
                self.reveal(locations.collect::<Option<_>>().ok_or_else(misuse)?);
            }
            Command::ApplyFix => {
                let uri = text(0).and_then(uris::parse);
                uri.zip(text(1))
                    .and_then(|(uri, title)| self.create_file(&uri, title))
                    .ok_or_else(misuse)?;
            }
        }
        // If no module has to run, this finishes the work before the command is answered.
        self.advance();
        Ok(())
    }

    /// `evaluate` is not read here: an editor's settings may come from a file of the project.
    pub fn configure(&mut self, settings: &Value) {
        if let Some(auto_write) =
            settings.get("agentsmap").unwrap_or(settings)["autoWrite"].as_bool()
        {
            self.set_auto_write(auto_write);
        } else if settings.is_null() && self.editor.can("/workspace/configuration") {
            let items =
                vec![ConfigurationItem { scope_uri: None, section: Some("agentsmap".to_owned()) }];
            let queue = self.queue.clone();
            self.editor.request::<WorkspaceConfiguration>(
                ConfigurationParams { items },
                move |answers| {
                    if let Some(settings) = answers.into_iter().find(Value::is_object) {
                        queue.tell(move |session| session.configure(&settings));
                    }
                },
            );
        }
    }

    fn reveal(&self, locations: Vec<Location>) {
        let label = |location: &Location| {
            let path = real_path(&location.uri).unwrap_or_default();
            let root = self
                .project_of(&path)
                .map_or(path.parent().unwrap_or(&path), |index| &self.projects[index].root);
            format!("{}:{}", RelativePath::between(root, &path), location.range.start.line + 1)
        };
        let labels: Vec<String> = locations.iter().map(label).collect();
        match &locations[..] {
            [] => {}
            _ if !self.editor.can("/window/showDocument/support") => {
                self.editor.say(MessageType::INFO, &labels.join(", "))
            }
            [Location { uri, range }] => {
                let selection = Some(Range::new(range.start, range.start));
                let params = ShowDocumentParams {
                    uri: uri.clone(),
                    external: None,
                    take_focus: Some(true),
                    selection,
                };
                self.editor.request::<ShowDocument>(params, drop);
            }
            _ => {
                let queue = self.queue.clone();
                self.editor.choose("Go to".to_owned(), labels, move |choice| {
                    let chosen = Vec::from_iter(choice.map(|index| locations[index].clone()));
                    queue.tell(move |session| session.reveal(chosen));
                });
            }
        }
    }

    /// The fix is looked up again, so that a client cannot have any other file written.
    fn create_file(&mut self, uri: &Uri, title: &str) -> Option<()> {
        let path = real_path(uri)?;
        let index = self.project_of(&path)?;
        let (file, text) = self.ask(index, NewFile { path, title: title.to_owned() })??;
        let permit = Permit::of(Occasion::Click, self.projects[index].granted_trust().writes);
        let create = |old: Option<&[u8]>| match (permit.allows_fix(&file), old) {
            (Err(_), _) => Err(Failure::Refused("this project is not trusted".to_owned())),
            (_, Some(_)) => {
                Err(Failure::Refused("it has just appeared. Try the fix again".to_owned()))
            }
            (_, None) => Ok(Some(text.clone().into_bytes())),
        };
        if let Err(failure) = writer::update(&file, Duration::from_secs(1), create) {
            self.editor
                .say(MessageType::ERROR, &format!("cannot create {}: {failure}", file.display()));
        }
        self.refresh(&file);
        Some(())
    }
}

/// Asks which file the fix with this title creates, and with what text.
#[derive(Serialize, Deserialize)]
pub struct NewFile {
    path: PathBuf,
    title: String,
}

impl Feature for NewFile {
    type Answer = Option<(PathBuf, String)>;

    fn answer(&self, view: &View<'_>) -> Self::Answer {
        let findings = view.db.report().findings.iter().filter(|it| it.path == self.path);
        findings.flat_map(|finding| view.ide().fixes(finding)).find_map(|fix| match fix {
            Fix::Edit(edit) if edit.creates_file && edit.title == self.title => {
                Some((edit.location.path, edit.text))
            }
            _ => None,
        })
    }
}
