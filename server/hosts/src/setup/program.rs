//! How a host's settings name this program.

use std::path::{Path, PathBuf};
use std::{env, fs};

use agentsmap_engine::git;
use agentsmap_engine::workspace::user;
use anyhow::{Context, Result};

pub const NAME: &str = "agentsmap";
/// The programs that run another, which their arguments name.
const RUNNERS: &[&str] = &[
    "asdf", "bun", "bunx", "cmd", "corepack", "deno", "env", "mise", "node", "npm", "npx", "pipx",
    "pnpm", "pnpx", "pnx", "poetry", "uv", "uvx", "volta", "yarn",
];
const RUNNER_VERBS: &[&str] = &["/c", "dlx", "exec", "run", "tool", "x"];
/// The runners' flags that take the next word as their value.
const RUNNER_OPTIONS: &[&str] = &[
    "--cwd",
    "--dir",
    "--filter",
    "--from",
    "--package",
    "--prefix",
    "--registry",
    "--spec",
    "--with",
    "-C",
    "-F",
    "-p",
];
const PROJECT_VARIABLES: [&str; 3] =
    ["$CLAUDE_PROJECT_DIR", "${CLAUDE_PROJECT_DIR}", "${workspaceFolder}"];

pub enum Program {
    Absolute(String),
    OnPath,
    /// The project's own copy, from its root.
    Installed(String),
}

/// Finds the project's own copy from any folder in it, in any shell, and fetches nothing.
pub const THROUGH_NPX: [&str; 4] = ["npx", "--no-install", "--offline", NAME];
/// The script that `node_modules/.bin` links to, from that folder.
const LAUNCHER: &str = "agentsmap/lib/launcher.js";

/// A command line in some settings.
pub struct Invocation(pub Vec<String>);

impl Program {
    /// A host that starts from a desktop lacks the shell's `PATH`, so the path is absolute. A link
    /// on `PATH` outlasts the upgrades of what it points at.
    pub fn for_user() -> Result<Self> {
        let exe = env::current_exe().and_then(dunce::canonicalize);
        let exe = exe.context("cannot find agentsmap's own path")?;
        let link = on_path(NAME).find(|it| dunce::canonicalize(it).is_ok_and(|it| it == exe));
        let path = link.unwrap_or(exe).into_os_string().into_string().ok();
        path.map(Self::Absolute).context("agentsmap's own path is not UTF-8. Move it")
    }

    /// The user's own settings must not depend on one project's packages. If that is where the program
    /// is, this gives the path for a copy of it.
    pub fn lasting_copy(&self, root: &Path) -> Option<PathBuf> {
        let Self::Absolute(path) = self else { return None };
        root.ancestors().find(|it| Path::new(path).starts_with(it.join("node_modules")))?;
        Some(user::state_folder().ok()?.join("bin").join(Path::new(path).file_name()?))
    }

    /// Replaces `copy` in one step, since a hook may be running it.
    pub fn copy_to(copy: &Path) -> Result<()> {
        let folder = copy.parent().unwrap_or(copy);
        fs::create_dir_all(folder)?;
        let draft = tempfile::NamedTempFile::new_in(folder)?.into_temp_path();
        fs::copy(env::current_exe()?, &draft)?;
        Ok(draft.persist(copy)?)
    }

    /// The script of the project's own copy, from `root`, if its package is laid out as usual.
    pub fn launcher(installed: &str, root: &Path) -> Option<String> {
        let path = installed.replace(&format!(".bin/{NAME}"), LAUNCHER);
        root.join(&path).is_file().then_some(path)
    }

    /// Prefers a name for the program that also works in a teammate's checkout.
    pub fn for_project(root: &Path) -> Result<Self> {
        let installed = format!("node_modules/.bin/{NAME}");
        for (depth, folder) in git::upwards(root).into_iter().enumerate() {
            if is_program(&folder.join(&installed)) {
                return Ok(Self::Installed("../".repeat(depth) + &installed));
            }
        }
        if on_path(NAME).next().is_some() { Ok(Self::OnPath) } else { Self::for_user() }
    }
}

impl Invocation {
    /// The arguments after `agentsmap`, if that is what it runs.
    pub fn arguments(&self) -> Option<&[String]> {
        let mut words = self.words();
        loop {
            let (word, rest) = words.split_first()?;
            if is_agentsmap(word) {
                return Some(rest.strip_prefix(&["--".to_owned()]).unwrap_or(rest));
            }
            let is_first = words.len() == self.words().len();
            let is_for_runner = word.starts_with('-')
                || is_assignment(word)
                || RUNNER_VERBS.contains(&word.as_str());
            if !RUNNERS.contains(&stem(word)) && (is_first || !is_for_runner) {
                return None;
            }
            words = rest.get(usize::from(RUNNER_OPTIONS.contains(&word.as_str()))..)?;
        }
    }

    /// Whether it works, and starts the program in a way that `setup` never writes: with variables,
    /// or through a runner.
    pub fn is_users_choice(&self, root: &Path) -> bool {
        let has_runner = RUNNERS.contains(&stem(self.program())) && !self.is_through_our_npx();
        (has_runner || self.0.first().is_some_and(|it| is_assignment(it))) && self.is_found(root)
    }

    fn is_through_our_npx(&self) -> bool {
        self.0.starts_with(&THROUGH_NPX.map(str::to_owned))
    }

    pub fn program(&self) -> &str {
        self.words().first().map_or("", String::as_str)
    }

    /// Without leading variables, PowerShell's `&`, or the `node` that runs our script.
    fn words(&self) -> &[String] {
        match &self.0[self.0.iter().take_while(|word| is_assignment(word)).count()..] {
            [first, rest @ ..] if first == "&" || first == "node" => rest,
            all => all,
        }
    }

    /// Whether a host that starts in `root` would find the program.
    pub fn is_found(&self, root: &Path) -> bool {
        let program = self.program();
        let within = |name: &str| program.strip_prefix(name)?.strip_prefix('/');
        if let Some(path) = PROJECT_VARIABLES.into_iter().find_map(within) {
            is_program(&root.join(path))
        } else if let Some(path) = ["~", "$HOME", "${HOME}"].into_iter().find_map(within) {
            env::home_dir().is_some_and(|home| is_program(&home.join(path)))
        } else if program.contains(['/', '\\']) {
            is_program(&root.join(program))
        } else if self.is_through_our_npx() {
            matches!(Program::for_project(root), Ok(Program::Installed(_)))
        } else {
            on_path(program).next().is_some()
        }
    }
}

/// Whether the word is the path of this program, or its package with or without a version.
fn is_agentsmap(word: &str) -> bool {
    let own = env::current_exe().ok();
    word.trim_start_matches("npm:").split(['@', '=']).next() == Some(NAME)
        || !word.starts_with(['-', '@']) && !is_assignment(word) && stem(word) == NAME
        || own.as_deref().and_then(Path::to_str).map(stem) == Some(stem(word))
        || word.ends_with(LAUNCHER)
}

fn is_assignment(word: &str) -> bool {
    let is_name = |name: &str| {
        name.chars().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit() || it == '_')
    };
    word.split_once('=')
        .is_some_and(|(name, value)| is_name(name) && !value.contains([';', '&', '|']))
}

/// A package runner puts `node_modules` folders on `PATH` that no host will have.
fn on_path(name: &str) -> impl Iterator<Item = PathBuf> {
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    (folders.into_iter())
        .filter(|it| it.is_absolute() && !it.ends_with("node_modules/.bin"))
        .map(move |folder| folder.join(name))
        .filter(|path| is_program(path))
}

fn is_program(path: &Path) -> bool {
    which::which(path).is_ok() || path.ends_with(LAUNCHER) && path.is_file()
}

fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.strip_suffix(".exe").or(name.strip_suffix(".cmd")).unwrap_or(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn runs_our_hook(line: &str) -> bool {
        let invocation = Invocation(shlex::split(line).unwrap());
        invocation.arguments().is_some_and(|arguments| arguments == ["hook"])
    }

    #[test]
    fn any_runner_is_seen_through() {
        for start in [
            "pnpm exec agentsmap",
            "pnpm --dir web dlx agentsmap@latest",
            "yarn agentsmap",
            "yarn run -s agentsmap",
            "bunx --bun agentsmap",
            "bun x agentsmap",
            "npx -y -p agentsmap agentsmap",
            "npm exec agentsmap --",
            "uvx agentsmap==0.1.0",
            "uv tool run --from agentsmap agentsmap",
            "deno run -A npm:agentsmap",
            "mise exec -- agentsmap",
            "cmd /c npx.cmd agentsmap",
            "AGENTS_MD_CACHE=0 /usr/bin/env A=1 /bin/agentsmap",
        ] {
            assert!(runs_our_hook(&format!("{start} hook")), "{start}");
        }
    }

    #[test]
    fn another_program_is_not_ours() {
        for line in [
            "echo agentsmap hook",
            "run agentsmap hook",
            "pnpm add agentsmap hook",
            "npx -p agentsmap hook",
            "npx @other/agentsmap hook",
            "npx other agentsmap hook",
            "npx agentsmap hook && mine",
            "npx -p",
        ] {
            assert!(!runs_our_hook(line), "{line}");
        }
    }
}
