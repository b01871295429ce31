//! A running `agentsmap watch --json`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Instant;

use serde_json::Value;

use super::{DEADLINE, POLL, Project, row};

/// Dropping it ends the process.
pub struct Watcher<'a> {
    project: &'a Project,
    child: Child,
    lines: Receiver<String>,
    events: Vec<Value>,
    /// How many of `events` an earlier [`Self::wait_for_event`] has gone past.
    consumed: usize,
}

impl<'a> Watcher<'a> {
    /// Returns once the watcher is ready, which is after its first write.
    #[track_caller]
    pub fn start(project: &'a Project) -> Self {
        Self::with_command(project, &mut project.command("watch --json"))
    }

    /// The same, for a test that changes the command's variables, limits or stderr.
    #[track_caller]
    pub fn with_command(project: &'a Project, command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });

        let mut watcher = Self { project, child, lines, events: Vec::new(), consumed: 0 };
        watcher.wait_for_event("ready", |_| true);
        if cfg!(windows) {
            open_folders(&project.path("."));
        }
        watcher
    }

    /// The next event of this kind that `accept` likes.
    #[track_caller]
    pub fn wait_for_event(&mut self, kind: &str, accept: impl Fn(&Value) -> bool) -> Value {
        let consumed = self.consumed;
        let index = self.poll(&format!("a `{kind}` event"), |events| {
            (consumed..events.len()).find(|&i| events[i]["event"] == kind && accept(&events[i]))
        });
        self.consumed = index + 1;
        self.events[index].clone()
    }

    /// Waits until AGENTS.md has a row for `name` that contains `text`.
    #[track_caller]
    pub fn wait_for_row(&mut self, name: &str, text: &str) {
        self.wait_for_manifest(&format!("a row for {name} with {text:?}"), |manifest| {
            row(manifest, name).is_some_and(|row| row.contains(text))
        });
    }

    #[track_caller]
    pub fn wait_for_no_row(&mut self, name: &str) {
        self.wait_for_manifest(&format!("no row for {name}"), |manifest| {
            row(manifest, name).is_none()
        });
    }

    #[track_caller]
    pub fn wait_for_manifest(&mut self, what: &str, accept: impl Fn(&str) -> bool) {
        let path = self.project.path("AGENTS.md");
        self.wait_until(what, || fs::read_to_string(&path).is_ok_and(|text| accept(&text)));
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, mut condition: impl FnMut() -> bool) {
        self.poll(what, |_| condition().then_some(()));
    }

    /// How many writes it has reported, up to the last event that was waited for at least.
    pub fn updates(&self) -> usize {
        self.events.iter().filter(|event| event["event"] == "updated").count()
    }

    /// The process that does the watching.
    #[cfg(target_os = "linux")]
    pub fn id(&self) -> u32 {
        self.project.daemon().unwrap_or(self.child.id())
    }

    #[track_caller]
    fn poll<T>(&mut self, what: &str, mut probe: impl FnMut(&[Value]) -> Option<T>) -> T {
        let deadline = Instant::now() + DEADLINE;
        loop {
            if let Some(found) = probe(&self.events) {
                return found;
            }
            match self.lines.recv_timeout(POLL) {
                Ok(line) => self.events.push(serde_json::from_str(&line).expect(&line)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => self.fail("the watcher ended", what),
            }
            if Instant::now() > deadline {
                self.fail("time ran out", what);
            }
        }
    }

    #[track_caller]
    fn fail(&self, reason: &str, what: &str) -> ! {
        let events: Vec<_> = self.events.iter().map(Value::to_string).collect();
        let manifest = fs::read_to_string(self.project.path("AGENTS.md")).unwrap_or_default();
        panic!("{reason} while waiting for {what}\n\n{}\n\n{manifest}", events.join("\n"));
    }
}

impl Drop for Watcher<'_> {
    fn drop(&mut self) {
        // It may have ended already, and a panic here would hide the test's own.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Wine watches a folder of a watched tree only once it has been opened, after its parent.
fn open_folders(folder: &std::path::Path) {
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_type().unwrap().is_dir() {
            open_folders(&entry.path());
        }
    }
}
