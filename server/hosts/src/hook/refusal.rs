//! Refuses a command or an edit that a binding rule forbids. It runs before every tool, so it reads only
//! the instruction files above one place, and needs neither the daemon nor an analysis.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use agentsmap_claims::{HOST_FILES, HOST_FOLDERS};
use agentsmap_protocol::{RelativePath, normalize};
use agentsmap_rules::{Globs, Key, Rule, commands, front_matter};

use super::request::Request;
use super::tool::{Edit, Tool};
use crate::import::with_imports;
use crate::scope::read_text;

/// How deep the folders of a host's rule files are searched.
const MAX_DEPTH: usize = 4;

struct Found {
    rule: Rule,
    document: PathBuf,
    /// The globs in a rule file's front matter.
    scope: Vec<String>,
}

/// Why the tool must not run, if it must not.
pub(super) fn reason(request: &Request, folder: &Path) -> Option<String> {
    let folder =
        request.tool_folder.as_ref().map_or_else(|| folder.to_path_buf(), |it| folder.join(it));
    let folder = dunce::canonicalize(folder).ok()?;
    let mut rules = Rules::default();
    let patch;
    let tool = match &request.tool {
        // Codex may send its patch as a command.
        Tool::Shell(script) if script.trim_start().starts_with("apply_patch") => {
            patch = Tool::of_patch(script);
            &patch
        }
        other => other,
    };
    match tool {
        Tool::Shell(script) => rules.against_script(script, &folder),
        Tool::Editor { edits, .. } => edits.iter().find_map(|it| rules.against_edit(it, &folder)),
        Tool::Other => None,
    }
}

/// The rules of each folder that was looked in.
#[derive(Default)]
struct Rules(BTreeMap<PathBuf, Vec<Found>>);

impl Rules {
    fn against_script(&mut self, script: &str, folder: &Path) -> Option<String> {
        let may_be_forbidden = |_: &Path, it: &Found| {
            it.rule
                .values(Key::NoRun)
                .any(|value| commands::may_run(script, value))
                .then(String::new)
        };
        let may_move = script.contains("cd") || script.contains("pushd");
        if !may_move {
            self.find(folder, may_be_forbidden)?;
        }
        commands::run_by(script, folder).iter().find_map(|command| {
            let folder =
                dunce::canonicalize(&command.folder).unwrap_or_else(|_| command.folder.clone());
            self.find(&folder, |_, it| {
                let value = it.rule.values(Key::NoRun).find(|value| command.starts_with(value))?;
                Some(format!("`{value}` may not run here"))
            })
        })
    }

    /// A file that is reached through a link is forbidden by either of its paths.
    fn against_edit(&mut self, edit: &Edit, folder: &Path) -> Option<String> {
        let mut paths = vec![edit.real_path(folder), normalize(&folder.join(&edit.path))];
        paths.dedup();
        paths.iter().find_map(|path| {
            self.find(path.parent()?, |home, it| {
                let own = RelativePath::between(home, path);
                let is_forbidden = Globs::new(it.rule.values(Key::NoEdit)).matches(own.as_str())
                    && it.rule.coverage(it.scope.iter().map(String::as_str))(own.as_str());
                is_forbidden.then(|| format!("`{own}` may not be edited by hand"))
            })
        })
    }

    /// The message for the nearest rule at or above `folder` to which `object` has an objection.
    fn find(
        &mut self,
        folder: &Path,
        object: impl Fn(&Path, &Found) -> Option<String>,
    ) -> Option<String> {
        let top = folder.ancestors().find(|it| it.join(".git").exists());
        // Without a repository, nothing says where the project ends.
        let homes = folder.ancestors().take_while(|it| top.is_none_or(|top| it.starts_with(top)));
        homes.into_iter().find_map(|home| {
            let rules =
                self.0.entry(home.to_path_buf()).or_insert_with(|| read(home, top.unwrap_or(home)));
            rules.iter().find_map(|found| {
                let objection = object(home, found)?;
                let document = RelativePath::between(top.unwrap_or(home), &found.document);
                Some(format!(
                    "agentsmap: {objection}, by a rule of {document}: {}",
                    found.rule.sentence
                ))
            })
        })
    }
}

/// The rules of the instruction files in `folder`, and of what they import from within `top`.
fn read(folder: &Path, top: &Path) -> Vec<Found> {
    let own = HOST_FILES.iter().map(|name| (folder.join(name), false));
    let mut documents: Vec<(PathBuf, bool)> = own.filter(|(path, _)| path.is_file()).collect();
    for (host, name, ending) in
        HOST_FOLDERS.iter().filter(|it| !["skills", "commands"].contains(&it.1))
    {
        let files = files_below(folder.join(host).join(name), MAX_DEPTH).into_iter();
        documents
            .extend(files.filter(|it| it.to_string_lossy().ends_with(ending)).map(|it| (it, true)));
    }
    let (mut found, mut importers) = (Vec::new(), Vec::new());
    let mut add = |document: &Path, text: &str, is_rule_file: bool| {
        let scope = front_matter::globs(if is_rule_file { text } else { "" });
        found.extend(agentsmap_rules::read(text).into_iter().flatten().map(|rule| Found {
            rule,
            document: document.to_path_buf(),
            scope: scope.iter().map(|it| (*it).to_owned()).collect(),
        }));
    };
    for (document, is_rule_file) in &documents {
        let text = read_text(document).unwrap_or_default();
        add(document, &text, *is_rule_file);
        let mut words = text.split('@').skip(1).filter_map(|it| it.split_whitespace().next());
        importers.extend(words.any(|it| it.contains(".md")).then(|| document.clone()));
    }
    for imported in with_imports(importers, &|path| path.starts_with(top)) {
        let is_new = documents.iter().all(|(path, _)| *path != imported);
        // A host's own file in another folder covers that folder.
        let is_hosts =
            imported.file_name().is_some_and(|name| HOST_FILES.iter().any(|it| name == *it));
        if is_new && !is_hosts {
            add(&imported, &read_text(&imported).unwrap_or_default(), false);
        }
    }
    found
}

fn files_below(path: PathBuf, depth: usize) -> Vec<PathBuf> {
    match fs::metadata(&path) {
        Ok(it) if it.is_file() => vec![path],
        Ok(_) if depth > 0 => {
            let mut paths: Vec<PathBuf> =
                fs::read_dir(path).into_iter().flatten().flatten().map(|it| it.path()).collect();
            paths.sort();
            paths.into_iter().flat_map(|it| files_below(it, depth - 1)).collect()
        }
        _ => Vec::new(),
    }
}
