//! Passes an editor's messages to the daemon. If that fails, a server in this process takes over where
//! the daemon stopped, and the editor notices nothing.

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use agentsmap_analysis::ide::has_block;
use agentsmap_analysis::{Content, FileSystem};
use agentsmap_engine::Shared;
use agentsmap_engine::daemon::{self, Link, Request};
use agentsmap_engine::workspace::{self, Disk, trust};
use agentsmap_protocol::lsp::Options;
use anyhow::Result;
use serde::Deserialize;
use tokio::io::{AsyncReadExt, AsyncWriteExt, BufReader, stdin, stdout};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tower_lsp::lsp_types::Url;

use super::journal::Journal;
use super::messages::Message;
use super::server;
use super::view::real_path;

/// The daemon's last message, when the session has ended by the editor's wish.
const FAREWELL: &[u8] = b"farewell";
/// How long to wait for that.
const PATIENCE: Duration = Duration::from_secs(2);
const BUFFER_BYTES: usize = 1 << 16;

/// Serves one client on stdio. True if it asked for the shutdown.
pub fn serve() -> Result<bool> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let (stop, mut stopped) = unbounded_channel();
    crate::signals::on_stop(move |_| stop.send(()).unwrap_or(()))?;
    let was_shut_down = runtime.block_on(async {
        tokio::select! {
            was_shut_down = converse() => was_shut_down,
            _ = stopped.recv() => false,
        }
    });
    // A thread is still waiting for stdin.
    runtime.shutdown_background();
    Ok(was_shut_down)
}

/// Serves an editor in the daemon.
pub fn serve_link(shared: Arc<Shared>, Link { outgoing, mut incoming }: Link) {
    let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_all().build() else {
        return;
    };
    let ((mut to_server, input), (output, from_server)) = pipes();
    runtime.block_on(async {
        tokio::spawn(async move {
            while let Some(bytes) = incoming.recv().await.filter(|bytes| bytes != FAREWELL) {
                to_server.write_all(&bytes).await.ok();
            }
        });
        let answers = async {
            let mut from_server = BufReader::new(from_server);
            while let Some(message) = Message::read(&mut from_server).await {
                outgoing.send(message.bytes).ok();
            }
        };
        tokio::join!(server::run(input, output, Some(shared)), answers);
    });
    outgoing.send(FAREWELL.to_vec()).ok();
}

async fn converse() -> bool {
    let mut input = BufReader::new(stdin());
    let Some(first) = Message::read(&mut input).await else { return false };
    let Some(link) = shared_root(&first).and_then(|root| daemon::connect(&root, Request::Editor))
    else {
        return server::run(Cursor::new(first.bytes).chain(input), stdout(), None).await;
    };
    let (mut journal, mut from_editor) = (Journal::default(), messages(first, input));
    if relay(link, &mut journal, &mut from_editor).await || journal.has_exited {
        return journal.was_shut_down;
    }
    let was_shut_down = journal.was_shut_down;
    take_over(journal, from_editor).await || was_shut_down
}

/// Returns false if the daemon has gone while the editor is still there.
async fn relay(
    mut link: Link,
    journal: &mut Journal,
    from_editor: &mut UnboundedReceiver<Message>,
) -> bool {
    let mut has_left = false;
    loop {
        tokio::select! {
            message = from_editor.recv(), if !has_left => {
                message.iter().for_each(|message| journal.note_editor(message));
                has_left = message.is_none();
                link.outgoing.send(message.map_or(FAREWELL.to_vec(), |it| it.bytes)).ok();
            }
            bytes = link.incoming.recv() => {
                let Some(bytes) = bytes else { return has_left };
                let Some(message) = Message::parse(&bytes).await.filter(|_| bytes != FAREWELL) else { return true };
                journal.note_server(&message);
                print(&message).await;
            }
            () = tokio::time::sleep(PATIENCE), if has_left || journal.has_exited => return true,
        }
    }
}

async fn take_over(mut journal: Journal, mut from_editor: UnboundedReceiver<Message>) -> bool {
    for message in journal.retractions() {
        print(&message).await;
    }
    let ((mut to_server, input), (output, from_server)) = pipes();
    let (initialize, rest) = journal.replay();
    let (to_server_queue, mut queued) = unbounded_channel::<Message>();
    tokio::spawn(async move {
        while let Some(message) = queued.recv().await {
            to_server.write_all(&message.bytes).await.ok();
        }
    });
    let exchange = async move {
        to_server_queue.send(initialize).ok();
        let mut from_server = BufReader::new(from_server);
        let Some(answer) = Message::read(&mut from_server).await else { return };
        rest.into_iter().for_each(|message| drop(to_server_queue.send(message)));
        let (mut from_server, mut queue) = (messages(answer, from_server), Some(to_server_queue));
        loop {
            tokio::select! {
                message = from_editor.recv(), if queue.is_some() => match message {
                    Some(message) if journal.is_stray(&message, true) => {}
                    Some(message) => drop(queue.as_ref().map(|queue| queue.send(message))),
                    None => queue = None,
                },
                message = from_server.recv() => match message {
                    Some(message) if journal.is_stray(&message, false) => {}
                    Some(message) => print(&message).await,
                    None => return,
                },
            }
        }
    };
    tokio::join!(server::run(input, output, None), exchange).0
}

/// The root of the editor's first folder, if its modules may run and the editor is likely to need them.
fn shared_root(initialize: &Message) -> Option<PathBuf> {
    let params = Some(&initialize.body["params"]).filter(|_| daemon::is_allowed())?;
    let uri = [&params["workspaceFolders"][0]["uri"], &params["rootUri"]].into_iter();
    let folder = real_path(&uri.filter_map(|uri| Url::deserialize(uri).ok()).next()?)?;
    let root = workspace::find_root(&folder).ok()?;
    let options = Options::deserialize(&params["initializationOptions"]).unwrap_or_default();
    let is_vouched = options.evaluate.filter(|is_allowed| !is_allowed || root.starts_with(&folder));
    let has_opted_in = ["AGENTS.md", "CLAUDE.md"].iter().any(|name| {
        matches!(Disk.read(&root.join(name)), Content::Text(text) if has_block(text.as_str()))
    });
    let is_trusted = is_vouched.unwrap_or_else(|| trust::is_trusted(&root));
    (is_trusted && (has_opted_in || !options.opt_in)).then_some(root)
}

/// `first`, then each message of `input`. Unlike a read of the stream, a wait for these can be given up.
fn messages(
    first: Message,
    mut input: BufReader<impl tokio::io::AsyncRead + Unpin + Send + 'static>,
) -> UnboundedReceiver<Message> {
    let (sender, receiver) = unbounded_channel();
    sender.send(first).ok();
    tokio::spawn(async move {
        while Message::read(&mut input).await.is_some_and(|message| sender.send(message).is_ok()) {}
    });
    receiver
}

type Pipe = (tokio::io::DuplexStream, tokio::io::DuplexStream);

fn pipes() -> (Pipe, Pipe) {
    (tokio::io::duplex(BUFFER_BYTES), tokio::io::duplex(BUFFER_BYTES))
}

async fn print(message: &Message) {
    let mut output = stdout();
    if output.write_all(&message.bytes).await.is_ok() {
        output.flush().await.ok();
    }
}
