//! A temporary project with a pool.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use agentsmap_evaluator::{Bun, Pool};
use agentsmap_protocol::evaluation::{Environment, Outcome, Reply, Request, Site, Task};
use serde_json::Value;
use tempfile::TempDir;

const WAIT: Duration = Duration::from_secs(120);

pub struct Project {
    pub pool: Pool,
    pub environment: Environment,
    replies: mpsc::Receiver<(u64, Result<Reply, String>)>,
    _folder: TempDir,
}

impl Project {
    /// Each file of the fixture starts with a line `//- path`.
    pub fn new(fixture: &str) -> Project {
        Project::with_bun(fixture, bun())
    }

    pub fn with_bun(fixture: &str, bun: Bun) -> Project {
        let folder = tempfile::tempdir().unwrap();
        let base = if cfg!(windows) { folder.path().into() } else { real(folder.path()) };
        // Above the root, so that a fixture can bring packages of its own.
        link(&node_modules(), &base.join("node_modules"));
        let (sender, replies) = mpsc::channel();
        let pool = Pool::new(bun, move |id, reply| drop(sender.send((id, reply)))).unwrap();
        let root = base.join("my project");
        fs::create_dir(&root).unwrap();
        let environment = Environment {
            root,
            variables: BTreeMap::new(),
            timeout_ms: 60_000,
            generation: 0,
            passive_imports: &[],
        };
        let project = Project { pool, environment, replies, _folder: folder };
        for file in fixture.split("//- ").skip(1) {
            let (name, text) = file.split_once('\n').unwrap_or((file, ""));
            project.write(name, &text.lines().map(str::trim_start).collect::<Vec<_>>().join("\n"));
        }
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        name.split('/').fold(self.environment.root.clone(), |path, part| path.join(part))
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn submit(&self, task: Task, names: &[&str]) {
        let markdown = (task == Task::Transform).then(|| "body".to_owned());
        let request =
            |name: &&str| Request { file: self.path(name), task, markdown: markdown.clone() };
        self.pool.submit(&self.environment, (0..).zip(names.iter().map(request)).collect());
    }

    pub fn next(&self) -> (u64, Result<Reply, String>) {
        self.replies.recv_timeout(WAIT).expect("a reply")
    }

    pub fn replies(&self, task: Task, names: &[&str]) -> Vec<Reply> {
        self.submit(task, names);
        let replies: BTreeMap<_, _> = names.iter().map(|_| self.next()).collect();
        assert_eq!(replies.len(), names.len(), "an id was answered twice");
        replies.into_values().map(Result::unwrap).collect()
    }

    pub fn outcomes(&self, task: Task, names: &[&str]) -> Vec<Outcome> {
        self.replies(task, names).into_iter().map(|reply| reply.outcome).collect()
    }

    #[track_caller]
    pub fn value(&self, task: Task, name: &str) -> Value {
        match self.outcomes(task, &[name]).remove(0) {
            Outcome::Value(value) => value,
            other => panic!("{name} gave {other:?}"),
        }
    }

    /// The cause, and the site as `file:line`.
    #[track_caller]
    pub fn failure(&self, task: Task, name: &str) -> (String, String) {
        match self.outcomes(task, &[name]).remove(0) {
            Outcome::Failed { cause, site } => {
                let place = |Site { file, line, .. }| format!("{}:{line}", self.name(&file));
                (cause, site.map(place).unwrap_or_default())
            }
            other => panic!("{name} gave {other:?}"),
        }
    }

    pub fn name(&self, path: &Path) -> String {
        path.strip_prefix(&self.environment.root).unwrap().to_str().unwrap().replace('\\', "/")
    }
}

pub fn named(name: &str) -> Outcome {
    Outcome::Value(serde_json::json!({ "name": name }))
}

#[track_caller]
pub fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < WAIT, "it never happened");
        thread::sleep(Duration::from_millis(10));
    }
}

pub fn bun() -> Bun {
    let pinned = || node_modules().join("bun/bin/bun.exe");
    Bun { path: env::var_os("AGENTSMAP_BUN").map_or_else(pinned, PathBuf::from) }
}

fn node_modules() -> PathBuf {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
    let path = repository.join("tests").join("node_modules");
    assert!(path.join("zod").is_dir(), "these tests need Bun and Zod: run `npm ci` in tests/");
    path
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap()
}

fn link(target: &Path, link: &Path) {
    #[cfg(unix)]
    std::os::unix::fs::symlink(target, link).unwrap();
    #[cfg(windows)]
    std::os::windows::fs::symlink_dir(target, link).unwrap();
}
