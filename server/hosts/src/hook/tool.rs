//! What a host's tool does, read from its name and input in any host's spelling.

use std::path::{Path, PathBuf};

use serde_json::Value;

const SHELLS: &[&str] = &["bash", "powershell", "run_in_terminal", "run_shell_command", "shell"];
/// The tools that edit the files which their input names.
const EDITORS: &[(&str, Change)] = &[
    ("apply_patch", Change::Edited),
    ("create", Change::Written),
    ("create_file", Change::Written),
    ("delete", Change::Removed),
    ("edit", Change::Edited),
    ("insert_edit_into_file", Change::Edited),
    ("multi_replace_string_in_file", Change::Edited),
    ("multiedit", Change::Edited),
    ("notebookedit", Change::Edited),
    ("replace", Change::Edited),
    ("replace_string_in_file", Change::Edited),
    ("write", Change::Written),
    ("write_file", Change::Written),
];
const PATCH_HEADERS: [(&str, Change); 4] = [
    ("*** Add File: ", Change::Written),
    ("*** Update File: ", Change::Edited),
    ("*** Delete File: ", Change::Removed),
    ("*** Move to: ", Change::Edited),
];

#[derive(Debug, PartialEq)]
pub(super) enum Tool {
    /// It runs this command, which may change anything.
    Shell(String),
    Editor {
        edits: Vec<Edit>,
        /// Text that includes all that it takes out of the files, if its input shows that.
        replaced: Option<String>,
    },
    /// It only reads, or we do not know it.
    Other,
}

#[derive(Debug, PartialEq)]
pub(super) struct Edit {
    /// As the tool has it, so it may be relative to the working folder.
    pub path: PathBuf,
    pub change: Change,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    /// The file is written whole, so it may be new.
    Written,
    Edited,
    Removed,
}

impl Tool {
    pub fn of(name: Option<&str>, input: &Value) -> Self {
        let text = |keys: &[&str]| keys.iter().find_map(|key| input[key].as_str());
        let files = input["replacements"].as_array().into_iter().flatten().chain([input]);
        let files: Vec<&str> = files
            .filter_map(|it| {
                ["file_path", "filePath", "notebook_path", "path"]
                    .iter()
                    .find_map(|key| it[key].as_str())
            })
            .collect();
        let unnamed = if files.is_empty() { "shell" } else { "edit" };
        let name = name.unwrap_or(unnamed).to_ascii_lowercase();
        if SHELLS.contains(&name.as_str()) {
            return Self::Shell(text(&["command"]).unwrap_or_default().to_owned());
        }
        let Some(&(_, change)) = EDITORS.iter().find(|it| it.0 == name) else { return Self::Other };
        if files.is_empty() {
            let patch = input.as_str().or(text(&["command", "input", "patch"]));
            return patch.map_or(Self::Other, Self::of_patch);
        }
        Self::Editor {
            edits: files.into_iter().map(|path| Edit { path: path.into(), change }).collect(),
            replaced: text(&["old_string", "old_str", "oldString"]).map(str::to_owned),
        }
    }

    /// Reads a patch in the format of Codex's `apply_patch`.
    pub fn of_patch(patch: &str) -> Self {
        let mut edits: Vec<Edit> = Vec::new();
        for line in patch.lines() {
            let header =
                |&(start, change): &(&str, Change)| Some((line.strip_prefix(start)?, change));
            let Some((path, change)) = PATCH_HEADERS.iter().find_map(header) else { continue };
            if let Some(moved) = edits.last_mut().filter(|_| line.starts_with("*** Move")) {
                moved.change = Change::Removed;
            }
            edits.push(Edit { path: path.trim().into(), change });
        }
        let shows_all = edits.iter().all(|it| it.change == Change::Edited);
        Self::Editor { edits, replaced: shows_all.then(|| patch.to_owned()) }
    }
}

impl Edit {
    /// The file's absolute path, with links followed as far as it still exists.
    pub fn real_path(&self, folder: &Path) -> PathBuf {
        let path = folder.join(&self.path);
        let real = |above: &Path| {
            let rest = path.strip_prefix(above).ok()?.components();
            Some(dunce::canonicalize(above).ok()?.components().chain(rest).collect())
        };
        path.ancestors().find_map(real).unwrap_or_else(|| path.clone())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Change::{Edited, Removed, Written};
    use super::*;

    fn edits(name: &str, input: Value) -> Vec<(String, Change)> {
        let Tool::Editor { edits, .. } = Tool::of(Some(name), &input) else { panic!("{name}") };
        edits.into_iter().map(|it| (it.path.display().to_string(), it.change)).collect()
    }

    #[test]
    fn a_patch_gives_all_its_files() {
        let patch = "*** Begin Patch\n*** Add File: a b.ts\n+*** Add File: quoted\n\
            *** Update File: c.ts\n@@\n *** Delete File: context\n-x\n*** Update File: d.ts\n\
            *** Move to: e.ts\n*** Delete File: f.ts\n*** End Patch\n";
        let expected = [
            ("a b.ts", Written),
            ("c.ts", Edited),
            ("d.ts", Removed),
            ("e.ts", Edited),
            ("f.ts", Removed),
        ]
        .map(|(path, change)| (path.to_owned(), change));
        assert_eq!(edits("apply_patch", json!({ "command": patch })), expected);
        assert_eq!(edits("Edit", json!(patch.replace('\n', "\r\n"))), expected);
    }

    #[test]
    fn only_an_editor_edits_the_file_that_it_names() {
        assert_eq!(edits("write_file", json!({ "file_path": "a" })), [("a".into(), Written)]);
        let several = json!({ "replacements": [{ "filePath": "a" }, { "filePath": "b" }] });
        assert_eq!(edits("multi_replace_string_in_file", several).len(), 2);
        assert_eq!(Tool::of(Some("Read"), &json!({ "file_path": "a" })), Tool::Other);
    }
}
