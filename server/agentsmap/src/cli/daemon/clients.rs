//! What the daemon does for each kind of client. Its engine has the default options and runs modules, so
//! a client that is untrusted or has other flags never comes here.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Duration;

use agentsmap_engine::daemon::{Hello, Link, Request, Server};
use agentsmap_engine::{Engine, Options, Shared};
use serde::Serialize;

use crate::cli::query::Query;
use crate::cli::watch;
use crate::{lsp, mcp};

/// No analysis of a real project holds the engine this long.
const STUCK: Duration = Duration::from_secs(120);
/// How often a wait for modules looks whether its client is still there.
const GLANCE: Duration = Duration::from_millis(250);
const LAST_TURN: Duration = Duration::from_secs(1);

pub struct Clients {
    root: PathBuf,
    shared: OnceLock<Arc<Shared>>,
}

impl Clients {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_path_buf(), shared: OnceLock::new() }
    }

    pub fn close(&self) {
        self.shared.get().inspect(|shared| shared.close(LAST_TURN));
    }

    fn shared(&self) -> &Arc<Shared> {
        let options = Options { runs_modules: true, defers_history: true, ..Options::default() };
        self.shared.get_or_init(|| Shared::open(&self.root, &options))
    }

    /// Answers from the project as it is now, unless the client's own run might answer otherwise.
    fn answer<T: Serialize>(
        &self,
        hello: &Hello,
        link: Link,
        answer: impl FnOnce(&mut Engine) -> Option<T>,
    ) {
        let (waker, wakes) = mpsc::channel();
        let mut member = self.shared().join(Arc::new(move || waker.send(()).unwrap_or(())));
        let is_awaited = || !link.incoming.is_closed();
        let wait = || {
            wakes.recv_timeout(GLANCE).ok();
            is_awaited()
        };
        if !member.live().engine().has_runtime(&hello.runtime)
            || !member.settle(wait).unwrap_or(false)
        {
            return;
        }
        let engine = member.live_mut().settled_engine();
        if engine.stands_in_for(&hello.runtime) && is_awaited() {
            answer(engine).map(|answer| link.send(&answer));
        }
    }

    fn can_follow(&self, hello: &Hello) -> bool {
        self.shared().join(Arc::new(|| {})).live().engine().has_runtime(&hello.runtime)
    }
}

impl Server for Clients {
    fn serve(&self, hello: Hello, mut link: Link) {
        match &hello.request {
            Request::Status | Request::Stop => {}
            Request::Stay => drop(link.incoming.blocking_recv()),
            Request::Hook { writes } => {
                self.answer(&hello, link, |engine| {
                    Some(agentsmap_hosts::hook::conclude(engine, *writes))
                });
            }
            Request::Command { arguments, folder } => {
                self.answer(&hello, link, |engine| Query::serve(arguments, engine, folder));
            }
            Request::Tool { name, arguments } => {
                self.answer(&hello, link, |engine| mcp::serve_call(name, arguments, engine));
            }
            Request::Watch if self.can_follow(&hello) => watch::serve(self.shared(), link),
            Request::Editor if self.can_follow(&hello) => {
                lsp::serve_link(self.shared().clone(), link)
            }
            Request::Watch | Request::Editor => {}
        }
    }

    fn is_stuck(&self) -> bool {
        self.shared.get().is_some_and(|shared| shared.busy_for() > STUCK)
    }
}
