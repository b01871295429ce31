//! One Bun process, and the conversation with it. `worker/wire.ts` is the other side.

use std::collections::BTreeMap;
use std::io::Read as _;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use agentsmap_protocol::evaluation::{Environment, LoadedFile, Outcome, Read, Reply, Request};
use serde::{Deserialize, Serialize};
use tempfile::{NamedTempFile, TempDir};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout};
use tokio::time::{Instant, sleep_until, timeout_at};
use xxhash_rust::xxh3::xxh3_64;

/// How long Bun may take to start. It is generous, because a virus scanner may hold it up.
const START_LIMIT: Duration = Duration::from_secs(30);
const OUTPUT_LIMIT_MB: usize = 8;
const STDERR_KEPT: usize = 4096;

/// Dropping it kills the process.
pub struct Worker {
    child: Child,
    #[cfg(unix)]
    group: Option<libc::pid_t>,
    /// The pipe stays open, because closing it tells the worker's watchdog that we are gone.
    stdin: Option<ChildStdin>,
    stdout: Option<ChildStdout>,
    stderr: Option<ChildStderr>,
    events: NamedTempFile,
    /// What was read from `events`, and how much of that has been parsed.
    unread: Vec<u8>,
    parsed: usize,
    printed: usize,
    /// The start of stderr, which says why Bun did not start.
    complaint: Vec<u8>,
    _folder: Arc<TempDir>,
}

pub struct Finish {
    pub reply: Reply,
    /// The result may be the fault of a module that ran earlier in the same worker.
    pub doubtful: bool,
    pub can_go_on: bool,
}

impl Worker {
    pub fn new(mut child: Child, events: NamedTempFile, folder: Arc<TempDir>) -> Worker {
        Worker {
            #[cfg(unix)]
            group: child.id().and_then(|id| id.try_into().ok()),
            stdin: child.stdin.take(),
            stdout: child.stdout.take(),
            stderr: child.stderr.take(),
            child,
            events,
            unread: Vec::new(),
            parsed: 0,
            printed: 0,
            complaint: Vec::new(),
            _folder: folder,
        }
    }

    /// Hands over the worker's only batch. An error means that Bun does not work.
    pub async fn begin(
        &mut self,
        environment: &Environment,
        requests: &[&Request],
    ) -> Result<(), String> {
        let Environment { variables, timeout_ms, .. } = environment;
        let order = Order { requests, variables, timeout_ms: *timeout_ms };
        let mut line = serde_json::to_vec(&order).map_err(|error| error.to_string())?;
        line.push(b'\n');
        let deadline = Instant::now() + START_LIMIT;
        if let Some(stdin) = &mut self.stdin {
            // If the write fails, the process's exit explains more than this error would.
            let _ = timeout_at(deadline, stdin.write_all(&line)).await;
        }
        match self.next_event(deadline).await {
            Ok(Event::Ready) => Ok(()),
            Ok(Event::TooOld(cause)) => Err(cause),
            Err(End::Exited(status)) => {
                let stderr = String::from_utf8_lossy(&self.complaint);
                let mut lines = stderr.lines().map(str::trim).filter(|line| !line.is_empty());
                let said = lines.clone().find(|line| line.contains("rror")).or(lines.next());
                Err(match said {
                    Some(line) => format!("it ended at once ({status}): {line}"),
                    None => format!("it ended at once ({status})"),
                })
            }
            _ => Err("it did not answer".into()),
        }
    }

    /// Waits for the next request's reply. Each run of its module may take `limit`.
    pub async fn finish(&mut self, request: &Request, limit: Duration) -> Finish {
        let limit = limit.min(Duration::from_secs(24 * 60 * 60));
        let (mut files, mut all_reads) = (Vec::new(), Vec::new());
        self.printed = 0;
        let (outcome, doubtful, can_go_on) = loop {
            let outcome = match self.next_event(Instant::now() + limit).await {
                Ok(Event::Running(loaded)) => {
                    files.extend(loaded);
                    continue;
                }
                Ok(Event::Done { outcome, loaded, reads, doubtful, dirty }) => {
                    all_reads = reads;
                    files.extend(loaded);
                    break (outcome, doubtful, !dirty);
                }
                Ok(Event::OutOfMemory) => Outcome::TooLarge("it used over 1 GB of memory".into()),
                Err(End::Flooded) => {
                    Outcome::TooLarge(format!("it printed over {OUTPUT_LIMIT_MB} MB"))
                }
                Err(End::TimedOut) => Outcome::TimedOut,
                Err(End::Exited(status)) => failed(format!("it ended Bun ({status})")),
                Ok(Event::Ready | Event::TooOld(_)) | Err(End::Garbled) => {
                    failed("it damaged the worker's reply".into())
                }
            };
            break (outcome, true, false);
        };
        Finish {
            reply: Reply { outcome, loaded: verify(files, request), reads: all_reads },
            doubtful,
            can_go_on,
        }
    }

    async fn next_event(&mut self, deadline: Instant) -> Result<Event, End> {
        let (mut out, mut err) = ([0; 8192], [0; 8192]);
        let mut end = None;
        loop {
            // What was written before the end still counts.
            if let Some(event) = self.take_event()? {
                return Ok(event);
            }
            if let Some(end) = end {
                return Err(end);
            }
            tokio::select! {
                biased;
                () = sleep_until(deadline) => end = Some(End::TimedOut),
                // The worker prints a byte after each event, so there is no need to poll.
                length = read(&mut self.stdout, &mut out) => self.printed += length,
                length = read(&mut self.stderr, &mut err) => {
                    self.printed += length;
                    let room = STDERR_KEPT.saturating_sub(self.complaint.len());
                    self.complaint.extend(&err[..length.min(room)]);
                }
                status = self.child.wait() => {
                    let status = status.map_or_else(|error| error.to_string(), |it| it.to_string());
                    end = Some(End::Exited(status));
                }
            }
            if self.printed > OUTPUT_LIMIT_MB << 20 {
                return Err(End::Flooded);
            }
        }
    }

    fn take_event(&mut self) -> Result<Option<Event>, End> {
        let line_end = |bytes: &[u8]| bytes.iter().position(|&byte| byte == b'\n');
        let mut length = line_end(&self.unread[self.parsed..]);
        if length.is_none() {
            self.unread.drain(..std::mem::take(&mut self.parsed));
            self.events.as_file().read_to_end(&mut self.unread).map_err(|_| End::Garbled)?;
            length = line_end(&self.unread);
        }
        let Some(length) = length else { return Ok(None) };
        let line = &self.unread[self.parsed..][..length];
        self.parsed += length + 1;
        serde_json::from_slice(line).map(Some).map_err(|_| End::Garbled)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        #[cfg(unix)]
        if let Some(group) = self.group {
            // SAFETY: `kill` touches no memory. The group is the one that this worker leads.
            unsafe { libc::kill(-group, libc::SIGKILL) };
        }
        let _ = self.child.start_kill();
        // Windows cannot delete a file that a process still has open.
        #[cfg(windows)]
        for _ in 0..200 {
            if !matches!(self.child.try_wait(), Ok(None)) {
                break;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

/// Never finishes once the pipe has closed.
async fn read(pipe: &mut Option<impl AsyncRead + Unpin>, buffer: &mut [u8]) -> usize {
    if let Some(open) = pipe
        && let Ok(length @ 1..) = open.read(buffer).await
    {
        return length;
    }
    *pipe = None;
    std::future::pending().await
}

/// Checks each file against the hash that the worker took before running it. A file that changed
/// meanwhile gets no hash.
fn verify(files: Vec<ScannedFile>, request: &Request) -> Vec<LoadedFile> {
    let hash_now = |path: &PathBuf| std::fs::read(path).ok().map(|bytes| xxh3_64(&bytes));
    if files.is_empty() {
        let path = request.file.clone();
        return vec![LoadedFile { hash: hash_now(&path), path, imports: Vec::new() }];
    }
    // A later report of a file replaces an earlier one.
    let files: BTreeMap<_, _> = files.into_iter().map(|file| (file.path.clone(), file)).collect();
    let mut loaded: Vec<_> = files
        .into_values()
        .map(|ScannedFile { path, hash, imports }| {
            let hash = hash.and_then(|hash| hash.parse().ok());
            LoadedFile { hash: hash.filter(|_| hash == hash_now(&path)), path, imports }
        })
        .collect();
    loaded.sort_by_key(|file| file.path != request.file);
    loaded
}

fn failed(cause: String) -> Outcome {
    Outcome::Failed { cause, site: None }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Order<'a> {
    requests: &'a [&'a Request],
    variables: &'a BTreeMap<String, String>,
    timeout_ms: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Event {
    Ready,
    TooOld(String),
    Running(Vec<ScannedFile>),
    Done {
        outcome: Outcome,
        loaded: Vec<ScannedFile>,
        reads: Vec<Read>,
        doubtful: bool,
        dirty: bool,
    },
    OutOfMemory,
}

#[derive(Deserialize)]
struct ScannedFile {
    path: PathBuf,
    hash: Option<String>,
    imports: Vec<(String, Option<PathBuf>)>,
}

enum End {
    TimedOut,
    Flooded,
    Garbled,
    Exited(String),
}
