//! Starts Bun on the embedded worker, cut off from the shell and from Bun's own settings.

use std::process::Stdio;
use std::sync::{Arc, Mutex, Once, PoisonError};
use std::{env, fs, io};

use agentsmap_protocol::evaluation::Environment;
use tempfile::{NamedTempFile, TempDir};
use tokio::process::Command;

use crate::worker::Worker;
use crate::{Bun, leftovers};

/// The end of each message that says why modules cannot run. A front without this flag removes it.
pub const NO_EVAL_ADVICE: &str = ". Or pass --no-eval, to use only what the source shows";

/// The words that mark a name as a secret's, as JSON lists of regular expressions. `words` count
/// even at the end of a longer word, `wholeWords` only alone, and `hints` only justify hiding a value.
pub const SECRET_NAMES: &str = include_str!("../worker/secret-names.json");

macro_rules! embed {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../worker/", $name)))),*] };
}

const SOURCES: &[(&str, &str)] = embed![
    "agreement.ts",
    "channel.ts",
    "clock.ts",
    "config.ts",
    "evaluate.ts",
    "facts.ts",
    "failure.ts",
    "graph.ts",
    "holes.ts",
    "isolation.ts",
    "issues.ts",
    "machine.ts",
    "main.ts",
    "paths.ts",
    "reads.ts",
    "run.ts",
    "schema.ts",
    "secret-names.json",
    "secrets.ts",
    "shapes.ts",
    "stand-ins.ts",
    "thread.ts",
    "variables.ts",
    "watchdog.ts",
    "wire.ts",
];

/// Empty, so that Bun reads it instead of the project's `bunfig.toml` with its preloads.
const BUNFIG: &str = "bunfig.toml";

const VARIABLES: &[(&str, &str)] = &[
    ("AGENTSMAP_WORKER", "1"),
    ("TZ", "UTC"),
    ("LC_ALL", "en_US.UTF-8"),
    ("NO_COLOR", "1"),
    ("DO_NOT_TRACK", "1"),
    ("BUN_RUNTIME_TRANSPILER_CACHE_PATH", "0"),
    // A tail call leaves no frame, and so no site for `setup: (server) => server.use(…)`.
    ("BUN_JSC_useTailCalls", "0"),
    // A worker ends before the optimising compilers have paid for themselves.
    ("BUN_JSC_useDFGJIT", "0"),
];

/// Without these, sockets and temporary files fail on Windows.
const INHERITED: &[&str] =
    if cfg!(windows) { &["SystemRoot", "SystemDrive", "windir", "TEMP", "TMP"] } else { &[] };

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Cold,
    /// Loads Zod while it waits for its batch.
    Warm,
}

pub struct Launcher {
    bun: Bun,
    folder: Mutex<Option<Arc<TempDir>>>,
    swept: Once,
}

impl Launcher {
    pub fn new(bun: Bun) -> Launcher {
        Launcher { bun, folder: Mutex::default(), swept: Once::new() }
    }

    /// The error gives the cause and the fix.
    pub fn launch(&self, environment: &Environment, start: Start) -> Result<Worker, String> {
        let root = &environment.root;
        let unwritable = |error: io::Error| {
            let folder = env::temp_dir();
            format!(
                "could not write Bun's worker to {}: {error}. Make room there, or choose another \
                 folder for temporary files",
                folder.display()
            )
        };
        let folder = self.unpack().map_err(unwritable)?;
        let events = NamedTempFile::new_in(folder.path()).map_err(unwritable)?;

        let mut config = std::ffi::OsString::from("--config=");
        config.push(folder.path().join(BUNFIG));
        let mut command = Command::new(&self.bun.path);
        command
            .args(["--no-install", "--no-env-file", "--no-orphans"])
            .arg(config)
            .arg(folder.path().join("main.ts"))
            .arg(events.path())
            .arg(if start == Start::Warm { "--warm" } else { "--cold" })
            .args(environment.passive_imports)
            .current_dir(root)
            .env_clear()
            .envs(VARIABLES.iter().copied())
            .envs(INHERITED.iter().filter_map(|name| Some((name, env::var_os(name)?))))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        // The worker gets its own process group, so that its children die with it and Ctrl-C does
        // not reach it.
        #[cfg(unix)]
        command.process_group(0);
        #[cfg(windows)]
        command.creation_flags(0x0800_0000); // CREATE_NO_WINDOW

        match command.spawn() {
            Ok(child) => {
                // Old temporary folders are cleared now, while Bun is starting anyway.
                self.swept.call_once(leftovers::sweep);
                Ok(Worker::new(child, events, folder))
            }
            Err(_) if !root.is_dir() => Err(format!("the folder {} is gone", root.display())),
            Err(error) => Err(self.explain(&error.to_string())),
        }
    }

    pub fn explain(&self, cause: &str) -> String {
        format!(
            "could not run Bun at {}: {cause}. Install or upgrade it (https://bun.sh), or set \
             AGENTSMAP_BUN to the program itself rather than a version manager's shim{}",
            self.bun.path.display(),
            NO_EVAL_ADVICE
        )
    }

    /// Looks again each time, since the system clears old temporary files under a long-lived server.
    fn unpack(&self) -> io::Result<Arc<TempDir>> {
        let files = || SOURCES.iter().chain(&[(BUNFIG, "")]);
        let mut current = self.folder.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(folder) = current.as_ref()
            && files().all(|(name, _)| folder.path().join(name).exists())
        {
            return Ok(folder.clone());
        }
        let folder = tempfile::Builder::new().prefix(&leftovers::own_prefix()).tempdir()?;
        for (name, text) in files() {
            fs::write(folder.path().join(name), text)?;
        }
        Ok(current.insert(Arc::new(folder)).clone())
    }
}
