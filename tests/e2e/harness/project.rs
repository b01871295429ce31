//! A temporary project, and a temporary user to run commands in it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, iter};

use serde_json::Value;
use tempfile::TempDir;

use super::{Output, fixture};

/// What a new Patties app starts with.
const FRESH_APP: &str = r#"
    //- package.json
    { "name": "shop", "type": "module", "dependencies": { "patties": "^0.1.0" } }
    //- patties.config.ts
    import { defineConfig } from "patties/config";
    export default defineConfig({});
    //- app/routes/index.tsx
    export default function Home() { return <main />; }
"#;

/// Paths given to its methods are relative to the project. `../name` is outside the project, but
/// still temporary.
pub struct Project {
    root: PathBuf,
    home: PathBuf,
    _sandbox: TempDir,
}

impl Project {
    /// A fresh Patties app, with the files of `fixture` added or replaced.
    pub fn app(fixture: &str) -> Self {
        let project = Self::empty();
        project.link_packages();
        project.write_all(FRESH_APP);
        project.write_all(fixture);
        project
    }

    /// A copy of `tests/example`.
    pub fn example() -> Self {
        let project = Self::empty();
        copy_folder(&tests_folder().join("example"), &project.root);
        project.link_packages();
        project
    }

    pub fn empty() -> Self {
        let sandbox = tempfile::tempdir().unwrap();
        let [root, home] = ["project", "home"].map(|name| sandbox.path().join(name));
        fs::create_dir(&root).unwrap();
        fs::create_dir(&home).unwrap();
        Self { root, home, _sandbox: sandbox }
    }

    /// Moves the project to a sibling folder called `name`.
    pub fn moved_to(mut self, name: &str) -> Self {
        let root = self.root.with_file_name(name);
        fs::rename(&self.root, &root).unwrap();
        self.root = root;
        self
    }

    /// Runs `agentsmap` with `arguments`, which are split at spaces.
    pub fn run(&self, arguments: &str) -> Output {
        Output::of(&mut self.command(arguments))
    }

    /// The same command, for a test that changes its folder, variables or streams.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.isolated(Path::new(env!("CARGO_BIN_EXE_agentsmap")));
        command.args(arguments.split_whitespace());
        command
    }

    /// A shell script in the same environment, in which `$0` is `agentsmap`. `wrapper` starts the shell.
    #[cfg(unix)]
    pub fn script(&self, wrapper: &str, script: &str) -> Command {
        let mut words = wrapper.split_whitespace().chain(["sh", "-c", script]);
        let mut command = self.isolated(Path::new(words.next().unwrap()));
        command.args(words).arg(env!("CARGO_BIN_EXE_agentsmap"));
        command
    }

    /// Another program, in the same environment.
    pub fn program(&self, name: &str) -> Command {
        self.isolated(Path::new(name))
    }

    /// The pinned Bun, in the same environment.
    pub fn bun(&self) -> Command {
        self.isolated(&pinned_packages().join("bun/bin/bun.exe"))
    }

    /// Runs `generate`, which must succeed, and returns AGENTS.md.
    #[track_caller]
    pub fn generate(&self) -> String {
        self.run("generate").exits(0);
        self.read("AGENTS.md")
    }

    /// The inventory of the only app, which must have no error.
    #[track_caller]
    pub fn inventory(&self) -> Value {
        self.generate();
        self.run("inventory --json").exits(0).json()["apps"][0].take()
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub fn exists(&self, path: &str) -> bool {
        self.path(path).exists()
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).expect(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn write_all(&self, fixture: &str) {
        for (path, text) in fixture::parse(fixture) {
            self.write(path, text);
        }
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    /// Removes a file or a whole folder.
    pub fn remove(&self, path: &str) {
        let path = self.path(path);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
    }

    /// The process id of the project's daemon.
    pub fn daemon(&self) -> Option<u32> {
        self.run("daemon status --json").exits(0).json()["pid"].as_u64().map(|id| id as u32)
    }

    /// Runs a command that uses no daemon.
    pub fn run_alone(&self, arguments: &str) -> Output {
        Output::of(self.command(arguments).env("AGENTSMAP_DAEMON", "0"))
    }

    fn link_packages(&self) {
        symlink(peer().unwrap_or_else(pinned_packages), self.path("node_modules"));
    }

    /// A command that sees neither the real user's folders nor their variables, but for `PATH`.
    fn isolated(&self, program: &Path) -> Command {
        let inherited = env::var_os("PATH").unwrap_or_default();
        let path = iter::once(pinned_packages().join(".bin")).chain(env::split_paths(&inherited));

        let mut command = Command::new(program);
        command.current_dir(&self.root).stdin(Stdio::null()).env_clear();
        command.env("PATH", env::join_paths(path).unwrap());
        // Windows starts few programs without it.
        command.envs(env::var_os("SystemRoot").map(|folder| ("SystemRoot", folder)));
        for (name, folder) in [
            ("HOME", ""),
            ("XDG_CACHE_HOME", ".cache"),
            ("XDG_CONFIG_HOME", ".config"),
            ("XDG_DATA_HOME", ".local/share"),
            ("XDG_STATE_HOME", ".local/state"),
            ("USERPROFILE", ""),
            ("APPDATA", "AppData/Roaming"),
            ("LOCALAPPDATA", "AppData/Local"),
        ] {
            command.env(name, self.home.join(folder));
        }
        command
    }
}

/// A daemon for a folder inside the project ends by itself, once the temporary HOME is gone.
impl Drop for Project {
    fn drop(&mut self) {
        let folders = [".local/state", "AppData/Roaming"].map(|it| self.home.join(it));
        if folders.iter().any(|it| it.join("agentsmap/daemons").exists()) {
            let _ = self.command("daemon stop").output();
        }
    }
}

/// The `node_modules` folder with the real Patties, if `PATTIES_PEER` names one.
pub fn peer() -> Option<PathBuf> {
    let folder = PathBuf::from(env::var_os("PATTIES_PEER").filter(|folder| !folder.is_empty())?);
    assert!(
        folder.is_absolute() && folder.join("patties").is_dir(),
        "PATTIES_PEER must be the absolute path of a node_modules folder that holds patties"
    );
    Some(folder)
}

pub fn symlink(original: impl AsRef<Path>, link: impl AsRef<Path>) {
    #[cfg(unix)]
    std::os::unix::fs::symlink(original, link).unwrap();
    #[cfg(windows)]
    if link.as_ref().parent().unwrap().join(&original).is_dir() {
        std::os::windows::fs::symlink_dir(original, link).unwrap();
    } else {
        std::os::windows::fs::symlink_file(original, link).unwrap();
    }
}

fn pinned_packages() -> PathBuf {
    let folder = tests_folder().join("node_modules");
    assert!(folder.is_dir(), "the npm packages are missing: run `cargo xtask test`");
    folder
}

fn tests_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().join("tests")
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let copy = to.join(entry.file_name());
        if entry.file_name() == "node_modules" {
            continue;
        } else if entry.path().is_dir() {
            copy_folder(&entry.path(), &copy);
        } else {
            fs::copy(entry.path(), copy).unwrap();
        }
    }
}
