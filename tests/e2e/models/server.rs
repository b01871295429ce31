//! A loopback server that gives one reply to every request, in the shape of an API's reference.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

#[derive(Clone)]
pub struct Request {
    /// The request line and the headers, in lower case.
    pub head: String,
    pub body: Value,
}

pub struct Server {
    pub url: String,
    posts: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    pub fn openai(content: impl ToString) -> Self {
        let message =
            json!({ "role": "assistant", "content": content.to_string(), "refusal": null });
        let choice = json!({ "index": 0, "message": message, "finish_reason": "stop" });
        Self::new(200, json!({ "object": "chat.completion", "choices": [choice] }))
    }

    pub fn anthropic(text: impl ToString) -> Self {
        let content = json!([{ "type": "text", "text": text.to_string() }]);
        Self::new(200, json!({ "type": "message", "content": content, "stop_reason": "end_turn" }))
    }

    pub fn new(status: u16, body: impl ToString) -> Self {
        Self::raw(Some(response(status, "", &body.to_string())))
    }

    pub fn redirect(to: &Self) -> Self {
        Self::raw(Some(response(302, &format!("Location: {}\r\n", to.url), "")))
    }

    pub fn busy() -> Self {
        Self::raw(Some(response(429, "Retry-After: 0\r\n", "{}")))
    }

    pub fn silent() -> Self {
        Self::raw(None)
    }

    pub fn posts(&self) -> Vec<Request> {
        self.posts.lock().unwrap().clone()
    }

    fn raw(reply: Option<String>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let server = Self { url, posts: Arc::default() };
        let posts = server.posts.clone();
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let request = read(&stream);
                let reply = if request.head.starts_with("get /v1/models ") {
                    Some(response(200, "", r#"{"data":[{"id":"small"},{"id":"large"}]}"#))
                } else {
                    posts.lock().unwrap().push(request);
                    reply.clone()
                };
                // The client hangs up on a reply that is too large or too late.
                match reply {
                    Some(reply) => stream.write_all(reply.as_bytes()).ok(),
                    None => stream.read_to_end(&mut Vec::new()).map(drop).ok(),
                };
            }
        });
        server
    }
}

fn response(status: u16, headers: &str, body: &str) -> String {
    let length = body.len();
    format!(
        "HTTP/1.1 {status} X\r\n{headers}Content-Length: {length}\r\nConnection: close\r\n\r\n{body}"
    )
}

fn read(stream: &TcpStream) -> Request {
    let mut reader = BufReader::new(stream);
    let mut head = String::new();
    while reader.read_line(&mut head).unwrap() > 2 {}
    let head = head.to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
    let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body).unwrap();
    Request { head, body: serde_json::from_slice(&body).unwrap_or_default() }
}
