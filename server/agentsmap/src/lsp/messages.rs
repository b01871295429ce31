//! Whole LSP messages on a stream, for a relay that must keep each one's bytes.

use serde_json::Value;
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt};

pub struct Message {
    /// With its header.
    pub bytes: Vec<u8>,
    /// `Null` if it is not JSON.
    pub body: Value,
}

impl Message {
    pub fn of(body: Value) -> Self {
        let text = body.to_string();
        Self { bytes: format!("Content-Length: {}\r\n\r\n{text}", text.len()).into_bytes(), body }
    }

    /// `None` at the end of the stream. A header without a length passes for a message, which the server
    /// then refuses.
    pub async fn read(input: &mut (impl AsyncBufRead + Unpin)) -> Option<Self> {
        let (mut bytes, mut length) = (Vec::new(), 0);
        loop {
            let start = bytes.len();
            input.read_until(b'\n', &mut bytes).await.ok().filter(|read| *read > 0)?;
            match String::from_utf8_lossy(&bytes[start..]).trim().split_once(':') {
                Some((name, value)) if name.eq_ignore_ascii_case("content-length") => {
                    length = value.trim().parse().unwrap_or(0);
                }
                Some(_) => {}
                None => break,
            }
        }
        let start = bytes.len();
        input.take(length).read_to_end(&mut bytes).await.ok()?;
        Some(Self { body: serde_json::from_slice(&bytes[start..]).unwrap_or_default(), bytes })
    }

    /// Reads back the bytes of one whole message.
    pub async fn parse(bytes: &[u8]) -> Option<Self> {
        Self::read(&mut &*bytes).await
    }

    pub fn method(&self) -> Option<&str> {
        self.body["method"].as_str()
    }
}
