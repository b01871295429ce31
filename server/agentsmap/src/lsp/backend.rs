//! The LSP methods. tower-lsp-server interleaves handlers, so each one queues its work before any `await`.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use agentsmap_engine::{Interrupt, process};
use agentsmap_protocol::Inventory;
use agentsmap_protocol::lsp::{AppOutline, Command, Options, Proposal, Scope, Unsaved};
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::mpsc::UnboundedSender;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::*;
use tower_lsp_server::{Client, LanguageServer};

use super::documents::Documents;
use super::editor::Editor;
use super::positions::Encoding;
use super::queue::{Queue, Tasks};
use super::session::Session;
use super::uris;

/// How long an editor gets to send its open documents, since LSP does not signal the last one.
const OPENING: Duration = Duration::from_millis(500);

pub struct Backend {
    client: Client,
    stop: UnboundedSender<()>,
    typing: Interrupt,
    /// The first analysis is under way, which may take seconds.
    is_analysing: Arc<AtomicBool>,
    documents: Documents,
    queue: Queue<Session>,
    tasks: Mutex<Option<Tasks<Session>>>,
    started: OnceLock<Started>,
}

struct Started {
    encoding: Encoding,
    folders: Vec<Uri>,
    thread: JoinHandle<()>,
}

impl Backend {
    pub fn new(client: Client, stop: UnboundedSender<()>) -> Self {
        let (queue, tasks) = Queue::new();
        let tasks = Mutex::new(Some(tasks));
        Self {
            client,
            stop,
            typing: Interrupt::default(),
            is_analysing: Arc::default(),
            documents: Documents::default(),
            queue,
            tasks,
            started: OnceLock::new(),
        }
    }

    pub async fn inventory(&self, scope: Scope) -> Result<Inventory> {
        self.queue.ask(move |session| session.inventory(&scope)).await
    }

    pub async fn outline(&self, scope: Scope) -> Result<Vec<AppOutline>> {
        self.queue.ask(move |session| session.outline(&scope)).await
    }

    pub async fn diff(&self, scope: Scope) -> Result<Vec<Proposal>> {
        self.queue.ask(move |session| session.proposals(&scope)).await
    }

    pub async fn unsaved(&self, unsaved: Unsaved) {
        self.queue.tell(move |session| session.set_unsaved(&unsaved));
    }
}

/// Waits for the session to end, so that its workers and their files are gone before the process
/// exits.
impl Drop for Backend {
    fn drop(&mut self) {
        self.queue.close();
        if let Some(started) = self.started.take() {
            started.thread.join().ok();
        }
    }
}

impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let given = params.initialization_options.filter(Value::is_object);
        let options = given.map_or(Ok(Options::default()), Options::deserialize);
        let options = options
            .map_err(|error| Error::invalid_params(format!("initializationOptions: {error}")))?;
        let offered =
            params.capabilities.general.as_ref().and_then(|it| it.position_encodings.as_deref());
        let encoding = Encoding::choose(offered.unwrap_or_default());
        let mut folders: Vec<Uri> =
            params.workspace_folders.into_iter().flatten().map(|it| it.uri).collect();
        if folders.is_empty() {
            #[expect(deprecated, reason = "older clients send nothing else")]
            folders.extend(params.root_uri.or_else(|| uris::of_path(params.root_path?.as_ref())));
        }
        if let Some(id) = params.process_id {
            let stop = self.stop.clone();
            process::when_ended(id, move || stop.send(()).unwrap_or(()));
        }

        let tasks = self.tasks.lock().unwrap_or_else(PoisonError::into_inner).take();
        let tasks = tasks.ok_or_else(Error::invalid_request)?;
        let (editor, queue) =
            (Editor::new(self.client.clone(), &params.capabilities), self.queue.clone());
        let typing = self.typing.clone();
        let run = move || Session::new(editor, queue, options, encoding, typing).run(&tasks);
        let thread = thread::Builder::new()
            .name("session".into())
            .stack_size(agentsmap_analysis::STACK_BYTES);
        let thread = thread.spawn(run).or(Err(Error::internal_error()))?;
        self.started.get_or_init(|| Started { encoding, folders, thread });

        let version = Some(env!("CARGO_PKG_VERSION").to_owned());
        let server_info = Some(ServerInfo { name: "agentsmap".to_owned(), version });
        Ok(InitializeResult {
            capabilities: capabilities(encoding),
            server_info,
            offset_encoding: None,
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        let folders = self.started.get().map(|started| started.folders.clone()).unwrap_or_default();
        let is_analysing = self.is_analysing.clone();
        is_analysing.store(true, Ordering::SeqCst);
        self.queue.tell(move |session| session.change_folders(&folders, &[]));
        self.queue.tell(move |_| is_analysing.store(false, Ordering::SeqCst));
        let queue = self.queue.clone();
        tokio::spawn(async move {
            tokio::time::sleep(OPENING).await;
            queue.tell(Session::finish_opening);
        });
    }

    async fn shutdown(&self) -> Result<()> {
        self.queue.ask(|session| session.projects.clear()).await
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let uris = |folders: Vec<WorkspaceFolder>| {
            folders.into_iter().map(|it| it.uri).collect::<Vec<_>>()
        };
        let (added, removed) = (uris(params.event.added), uris(params.event.removed));
        self.queue.tell(move |session| session.change_folders(&added, &removed));
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        self.queue.tell(move |session| session.configure(&params.settings));
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        self.queue.tell(move |session| {
            params.changes.iter().for_each(|it| session.file_changed(&it.uri))
        });
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let document = self.documents.open(params.text_document);
        self.queue.tell(|session| session.update_document(document));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let encoding = self.started.get().map(|started| started.encoding).unwrap_or_default();
        if let Some(document) = self.documents.change(params, encoding) {
            self.queue.tell(|session| session.update_document(document));
            self.typing.raise();
        }
    }

    async fn will_save_wait_until(
        &self,
        params: WillSaveTextDocumentParams,
    ) -> Result<Option<Vec<TextEdit>>> {
        let edits =
            self.queue.ask(move |session| session.edits_before_save(&params.text_document.uri));
        // A save must not wait for the first analysis. The block is then written after it.
        let patience =
            if self.is_analysing.load(Ordering::SeqCst) { OPENING } else { Duration::MAX };
        tokio::time::timeout(patience, edits).await.unwrap_or(Ok(None))
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.queue.tell(move |session| session.save_document(&params.text_document.uri));
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.documents.close(&params.text_document.uri);
        self.queue.tell(move |session| session.close_document(&params.text_document.uri));
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.queue.ask(move |session| session.code_lenses(&params.text_document.uri)).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.queue.ask(move |session| session.inlay_hints(&params)).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.queue.ask(move |session| session.code_actions(&params)).await
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        self.queue
            .ask(move |session| session.definition(&params.text_document_position_params))
            .await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        self.queue.ask(move |session| session.references(&params)).await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        self.queue.ask(move |session| session.hover(&params.text_document_position_params)).await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        self.queue.ask(move |session| session.completion(&params.text_document_position)).await
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        self.queue.ask(move |session| session.document_links(&params.text_document.uri)).await
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<WorkspaceSymbolResponse>> {
        self.queue.ask(move |session| Some(session.symbols(&params.query).into())).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        self.queue.ask(move |session| session.execute(&params)).await?.map(|()| None)
    }
}

fn capabilities(encoding: Encoding) -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        will_save: None,
        will_save_wait_until: Some(true),
        save: Some(TextDocumentSyncSaveOptions::Supported(true)),
    };
    let folders = WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(OneOf::Left(true)),
    };
    ServerCapabilities {
        position_encoding: Some(encoding.kind()),
        text_document_sync: Some(sync.into()),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: Some(false) }),
        inlay_hint_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        hover_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(["\"", "'", "."].map(str::to_owned).into()),
            ..CompletionOptions::default()
        }),
        document_link_provider: Some(DocumentLinkOptions {
            resolve_provider: Some(false),
            work_done_progress_options: WorkDoneProgressOptions::default(),
        }),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: Command::ALL.map(Command::name).into(),
            ..ExecuteCommandOptions::default()
        }),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(folders),
            file_operations: None,
        }),
        ..ServerCapabilities::default()
    }
}
