//! All of a project that may be sent: a fixed list of files at its top, without their secrets.

use std::collections::BTreeMap;

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_128;

use super::redact;
use crate::sources::{Source, Sources, is_env_example};

const README_BYTES: usize = 12_000;
const FILE_BYTES: usize = 4_000;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Material {
    pub readme: String,
    pub project_files: BTreeMap<String, String>,
    pub project_name: String,
    #[serde(skip)]
    pub readme_name: String,
}

impl Material {
    pub fn new(sources: &Sources, name: &str) -> Self {
        let mut material = Self { project_name: name.to_owned(), ..Self::default() };
        // Links are skipped, because one file would be sent under the name and the redaction rules
        // of another.
        let is_itself = |source: &&Source| !sources.root.join(&source.name).is_symlink();
        let is_readme = |source: &&Source| {
            let real = dunce::canonicalize(sources.root.join(&source.name)).unwrap_or_default();
            is_itself(source) || real.extension().is_some_and(|it| it == "md" || it == "rst")
        };
        if let Some(readme) = sources.readme.iter().find(is_readme) {
            material.readme_name = readme.name.clone();
            material.readme = excerpt(&readme.text, README_BYTES);
        }
        let examples = sources.files.iter().filter(|it| !it.contains('/') && is_env_example(it));
        let examples: Vec<_> = examples.filter_map(|name| sources.open(name)).collect();
        for source in sources.manifests.iter().chain(&examples).filter(is_itself) {
            if let Some(clean) = cleaner(&source.name) {
                let text = excerpt(&clean(&source.text), FILE_BYTES);
                material.project_files.insert(source.name.clone(), text);
            }
        }
        material
    }

    /// Each name and text, the README first.
    pub fn files(&self) -> impl Iterator<Item = (&String, &String)> {
        let readme = Some((&self.readme_name, &self.readme)).filter(|_| !self.readme.is_empty());
        readme.into_iter().chain(&self.project_files)
    }

    /// Joins all the files into one message.
    pub fn text(&self) -> String {
        let files =
            self.files().map(|(name, text)| format!("\n<file name={name:?}>\n{text}\n</file>"));
        format!("Project: {}{}", self.project_name, files.collect::<String>())
    }

    pub fn fingerprint(&self) -> String {
        format!("{:032x}", xxh3_128(self.text().as_bytes()))
    }
}

/// What may be sent of the file called `name`, if it is on the list.
fn cleaner(name: &str) -> Option<fn(&str) -> String> {
    Some(match name {
        _ if is_env_example(name) => redact::env_file,
        "compose.yaml" | "compose.yml" | "docker-compose.yaml" | "docker-compose.yml" => {
            redact::compose
        }
        "package.json" | "Cargo.toml" | "pyproject.toml" | "go.mod" => str::to_owned,
        _ => return None,
    })
}

/// Masks before it cuts, and cuts between lines, so that half a command is no evidence.
fn excerpt(text: &str, bytes: usize) -> String {
    let mut text = redact::secrets(text);
    if text.len() > bytes {
        let end = text.floor_char_boundary(bytes);
        text.truncate(text[..end].rfind('\n').unwrap_or(end));
    }
    text
}
