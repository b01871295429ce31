//! Keeps the copy of a private file out of git, and tells whether git would share a file.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::file;

/// A line for an ignore file.
pub struct Rule {
    pub file: PathBuf,
    line: String,
}

/// What `to` needs to be ignored as `from` is. Both are relative to `folder`.
pub fn needed(folder: &Path, from: &str, to: &str) -> Option<Rule> {
    let shared = Rule { file: folder.join(".gitignore"), line: format!("/{to}") };
    let Some(is_private) = is_ignored(folder, from) else {
        // Git cannot say, so the name decides.
        let has_rules = folder.ancestors().any(|it| it.join(".gitignore").exists());
        return (from.contains(".local.") && (has_rules || is_in_repository(folder)))
            .then_some(shared);
    };
    if !is_private || is_ignored(folder, to) == Some(true) {
        return None;
    }
    // If the original is ignored by a personal rule, the copy's rule is personal too.
    let source = git(folder, &["check-ignore", "--verbose", from]).map(|(_, source)| source);
    let personal = source.filter(|source| source.contains("info/exclude:")).and_then(|_| {
        let (_, path) = git(folder, &["rev-parse", "--git-path", "info/exclude"])?;
        let (_, prefix) = git(folder, &["rev-parse", "--show-prefix"])?;
        let escape = |it| if "*?[\\".contains(it) { format!("\\{it}") } else { String::from(it) };
        let prefix: String = prefix.trim_end_matches('\n').chars().map(escape).collect();
        Some(Rule {
            file: file::real(&folder.join(path.trim_end())),
            line: format!("/{prefix}{to}"),
        })
    });
    personal.or(Some(shared))
}

impl Rule {
    pub fn add(&self, folder: &Path, to: &str) -> Result<()> {
        ensure!(!self.file.is_symlink(), "git reads no linked .gitignore. Make git ignore {to}");
        file::update(&self.file, |old| {
            let old = old.unwrap_or_default();
            let newline = if old.contains("\r\n") { "\r\n" } else { "\n" };
            let gap = if old.is_empty() || old.ends_with('\n') { "" } else { newline };
            let is_there = old.lines().next_back() == Some(&self.line);
            Ok(Some(if is_there {
                old.to_owned()
            } else {
                format!("{old}{gap}{}{newline}", self.line)
            }))
        })?;
        ensure!(
            is_ignored(folder, to) != Some(false),
            "it is private, but git tracks {to} or has a rule that lets it in. Make git ignore it"
        );
        Ok(())
    }
}

/// Why the team, which gets `from` through git, might not get the text of `to`, and the fix.
pub fn withheld(folder: &Path, from: &str, to: &str) -> Option<String> {
    let Some(is_private) = is_ignored(folder, from) else {
        let why =
            format!("git cannot say whether your team would get {to}. Make `git status` work");
        return is_in_repository(folder).then_some(why);
    };
    if is_private || from.contains(".local.") && staged(folder, from).is_none() {
        None
    } else if is_ignored(folder, to) == Some(true) {
        Some(format!("git ignores {to}, so your team would not get it. Run `git add --force {to}`"))
    } else {
        // `S` is skip-worktree, and a small letter is assume-unchanged.
        staged(folder, to)
            .filter(|it| it.starts_with(|tag: char| tag == 'S' || tag.is_lowercase()))
            .map(|_| {
                format!(
                    "git is told to overlook changes to {to}. Undo that with `git update-index \
                 --no-skip-worktree {to}` or `--no-assume-unchanged`"
                )
            })
    }
}

/// Whether git has a link there. A clone without symbolic links shows it as a file.
pub fn is_link(folder: &Path, name: &str) -> bool {
    staged(folder, name).is_some_and(|entry| entry.split(' ').nth(1) == Some("120000"))
}

/// The file's entry in git's index, which starts with a letter for its state and then its mode.
fn staged(folder: &Path, name: &str) -> Option<String> {
    let (_, entry) = git(folder, &["ls-files", "-v", "--stage", "--", name])?;
    Some(entry).filter(|entry| !entry.is_empty())
}

fn is_in_repository(folder: &Path) -> bool {
    folder.ancestors().any(|it| it.join(".git").exists())
}

pub fn is_ignored(folder: &Path, name: &str) -> Option<bool> {
    git(folder, &["check-ignore", "--quiet", name]).map(|(is_ignored, _)| is_ignored)
}

/// Runs git, and returns whether it succeeded and its output. Returns `None` without git or a
/// repository.
fn git(folder: &Path, arguments: &[&str]) -> Option<(bool, String)> {
    let output = agentsmap_engine::git::run(folder, arguments)?;
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    matches!(output.status.code(), Some(0 | 1)).then(|| (output.status.success(), text))
}
