//! What is read of a project. No link out of it is followed, and no `.env` is opened.

use std::path::{Path, PathBuf};

use agentsmap_analysis::{Content, FileSystem};
use agentsmap_db::config_file::{parse_jsonc, parse_yaml};
use agentsmap_engine::workspace::{self, Disk};
use agentsmap_protocol::RelativePath;
use anyhow::{Context, Result, ensure};

const PACKAGES: &str = "package.json deno.json Cargo.toml pyproject.toml setup.py setup.cfg \
    requirements.txt Pipfile go.mod Gemfile composer.json pom.xml build.gradle build.gradle.kts \
    mix.exs Package.swift pubspec.yaml CMakeLists.txt";
const TOOLING: &str = "Makefile makefile GNUmakefile justfile Justfile .justfile Dockerfile \
    compose.yaml compose.yml docker-compose.yaml docker-compose.yml mkdocs.yml book.toml tox.ini \
    Taskfile.yml Taskfile.yaml mise.toml .mise.toml";
const README_ENDINGS: &[&str] = &[".md", ".markdown", ".mkd", ".mdown", ".mdx", ".rst", "", ".txt"];
const MAX_FILES: usize = 20_000;

#[derive(Debug, Clone, Default)]
pub struct Sources {
    /// The real path of the project's folder.
    pub root: PathBuf,
    pub readme: Option<Source>,
    /// The root's package, build and compose files. Their texts may hold secrets.
    pub manifests: Vec<Source>,
    /// Its GitHub workflows.
    pub workflows: Vec<Source>,
    /// The files that git does not ignore, from the root and with `/`, the shallowest first.
    pub files: Vec<String>,
    /// What could not be read, and why.
    pub problems: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Source {
    /// The path from the root, with `/` as the separator.
    pub name: String,
    /// The text, with `\n` line endings.
    pub text: String,
}

/// `start` if it has a manifest or README of its own, else its project's root.
pub fn find_folder(start: &Path) -> Result<PathBuf> {
    let real = dunce::canonicalize(start)
        .with_context(|| format!("cannot open the folder {}", start.display()))?;
    ensure!(real.is_dir(), "{} is not a folder. Name the project's folder", start.display());
    let has = |folder: &Path, is_it: fn(&str) -> bool| {
        Disk.list(folder).iter().flatten().any(|entry| is_it(&entry.name))
    };
    if has(&real, is_package) || has(&real, |name| readme_rank(name).is_some()) {
        return Ok(real);
    }
    let root = workspace::find_root(&real)?;
    // `find_root` knows only JavaScript's manifests, so outside git we look for those of other
    // languages.
    let above = real.ancestors().find(|folder| has(folder, is_package));
    let is_lost = root == real && !real.join(".git").exists() && !real.join("AGENTS.md").exists();
    Ok(above.filter(|_| is_lost).map_or(root, Path::to_path_buf))
}

impl Sources {
    pub fn read(root: &Path) -> Self {
        let mut sources = Self { root: root.to_owned(), files: walk(root), ..Self::default() };
        let names: Vec<String> =
            Disk.list(root).into_iter().flatten().map(|entry| entry.name).collect();
        let nested = sources.files.iter().filter(|file| {
            file.strip_prefix(".github/").is_some_and(|name| readme_rank(name).is_some())
        });
        let readme = names.iter().filter_map(|name| Some((readme_rank(name)?, name))).min();
        let readme = readme.map(|(_, name)| name).into_iter().chain(nested).next().cloned();
        sources.readme = readme.and_then(|name| sources.demand(&name));
        for name in &names {
            if is_package(name) || TOOLING.split(' ').any(|known| known == name) {
                let manifest = sources.demand(name);
                sources.manifests.extend(manifest);
            }
        }
        let is_workflow = pattern!(r"^\.github/workflows/[^/]+\.ya?ml$");
        let workflows =
            Vec::from_iter(sources.files.iter().filter(|it| is_workflow.is_match(it)).cloned());
        sources.workflows = workflows.iter().filter_map(|name| sources.demand(name)).collect();
        sources
    }

    pub fn manifest(&self, name: &str) -> Option<&str> {
        self.manifests.iter().find(|it| it.name == name).map(|it| it.text.as_str())
    }

    pub fn compose(&self) -> Option<&Source> {
        self.manifests.iter().find(|it| it.name.contains("compose."))
    }

    pub fn has(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    /// Any other file of the project.
    pub fn open(&self, name: &str) -> Option<Source> {
        read_inside(&self.root, name).ok()
    }

    fn demand(&mut self, name: &str) -> Option<Source> {
        let read = read_inside(&self.root, name).and_then(|source| {
            let fault = match name {
                "package.json" | "composer.json" => {
                    parse_jsonc(&source.text).err().map(|error| error.to_string())
                }
                _ if name.ends_with(".toml") => {
                    source.text.parse::<toml::Table>().err().map(|error| error.message().to_owned())
                }
                // MkDocs has tags of its own, and only the presence of its file matters.
                _ if name != "mkdocs.yml"
                    && (name.ends_with(".yml") || name.ends_with(".yaml")) =>
                {
                    parse_yaml(&source.text).err().map(|error| error.to_string())
                }
                _ => None,
            };
            fault.map_or(Ok(source), |fault| Err(format!("it is invalid ({fault})")))
        });
        let note = |cause| format!("left out {name}: {cause}. Fix it, and run this again");
        read.map_err(|cause| self.problems.push(note(cause))).ok()
    }
}

/// Reads a file, unless it leads out of `root` or is an env file. The error says why not.
pub(super) fn read_inside(root: &Path, name: &str) -> Result<Source, String> {
    let real = dunce::canonicalize(root.join(name)).map_err(|error| error.kind().to_string())?;
    let real_name = real.file_name().unwrap_or_default().to_string_lossy();
    if !real.starts_with(root) {
        return Err("it leads out of the project".to_owned());
    } else if (real_name.starts_with(".env") || real_name.ends_with(".env"))
        && !is_env_example(&real_name)
    {
        return Err("it is an env file".to_owned());
    }
    match Disk.read(&real) {
        Content::Text(text) => Ok(Source {
            name: name.to_owned(),
            text: text.as_str().replace("\r\n", "\n").replace('\r', "\n"),
        }),
        Content::TooLarge => Err("it is too large".to_owned()),
        Content::Unreadable(cause) => Err(cause),
        Content::Missing => Err("it is missing".to_owned()),
    }
}

pub(super) fn is_env_example(name: &str) -> bool {
    pattern!(r"(^|/)((\.?env(\.\w+)?|\.dev\.vars)[.\-_](example|sample|template|dist)|\.?(example|sample)\.env)$")
        .is_match(name)
}

pub(super) fn is_package(name: &str) -> bool {
    PACKAGES.split(' ').any(|known| known == name)
        || name.ends_with(".gemspec")
        || name.ends_with(".csproj")
}

fn readme_rank(name: &str) -> Option<usize> {
    let name = name.to_lowercase();
    README_ENDINGS.iter().position(|ending| name.strip_prefix("readme") == Some(ending))
}

fn walk(root: &Path) -> Vec<String> {
    let is_skipped = pattern!(
        r"^(\.git|node_modules|target|vendor|third_party|\.?venv|__pycache__|dist|\.next|\.tox)$"
    );
    let mut walk = ignore::WalkBuilder::new(root);
    // This machine's own rules would make two clones differ.
    walk.hidden(false).git_global(false).git_exclude(false).require_git(false).parents(false);
    walk.sort_by_file_name(Ord::cmp)
        .filter_entry(|entry| !is_skipped.is_match(&entry.file_name().to_string_lossy()));
    let mut list = |depth: usize| -> Vec<String> {
        let entries = walk.max_depth(Some(depth)).build().flatten().take(MAX_FILES);
        let files = entries.filter(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir()));
        files.map(|entry| RelativePath::between(root, entry.path()).to_string()).collect()
    };
    // In a huge project the deep walk stops early, and the shallow one still sees each folder.
    let mut files = [list(2), list(8)].concat();
    files.sort_by_cached_key(|file| (file.matches('/').count(), file.clone()));
    files.dedup();
    files
}
