//! One connection between a client and the daemon: messages in both directions, and signs of life.

use std::io;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};

/// The client's first message, as JSON. Every build must understand `Stop`, and answer `true`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) enum Hello {
    Stop,
    Status,
    Join(Greeting),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Greeting {
    pub client: Client,
    pub runs_modules: bool,
    /// The identity of the Bun that the client would use.
    pub runtime: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Client {
    /// It uses a daemon that runs, and starts none.
    Command,
    /// It comes back without staying connected, so the daemon waits for it until it is idle.
    Hook,
    /// An editor, a watcher or an MCP server. The daemon ends with the last of them.
    Lasting,
}

/// Either end of a connection. Dropping `outgoing` closes it once all that was sent has gone out.
pub struct Link {
    pub outgoing: UnboundedSender<Vec<u8>>,
    /// It ends when the other side closes, dies or stops giving signs of life.
    pub incoming: UnboundedReceiver<Vec<u8>>,
}

impl Link {
    pub fn send(outgoing: &UnboundedSender<Vec<u8>>, message: &impl Serialize) -> bool {
        postcard::to_stdvec(message).is_ok_and(|bytes| outgoing.send(bytes).is_ok())
    }

    pub fn receive<T: DeserializeOwned>(&mut self) -> Option<T> {
        Self::decode(&self.incoming.blocking_recv()?)
    }

    pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
        postcard::from_bytes(bytes).ok()
    }
}

/// Each message follows its length. An empty one only asks for a sign of life, or gives one.
pub(super) async fn read_frame(reader: &mut (impl AsyncRead + Unpin)) -> io::Result<Vec<u8>> {
    let (length, mut frame) = (reader.read_u32().await?, Vec::new());
    reader.take(length.into()).read_to_end(&mut frame).await?;
    if frame.len() == length as usize {
        Ok(frame)
    } else {
        Err(io::ErrorKind::UnexpectedEof.into())
    }
}

pub(super) async fn write_frame(
    writer: &mut (impl AsyncWrite + Unpin),
    frame: &[u8],
) -> io::Result<()> {
    let length = u32::try_from(frame.len()).map_err(io::Error::other)?;
    writer.write_all(&[&length.to_be_bytes(), frame].concat()).await
}
