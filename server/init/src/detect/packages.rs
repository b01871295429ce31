//! What the package manifests of each language say, in one shape.

use std::collections::BTreeSet;

use agentsmap_db::config_file::parse_jsonc;
use agentsmap_index::manifests::{self, Role};
use serde_json::Value;

use super::code::is_aside;
use crate::sources::{Source, Sources};

const MAX_MEMBERS: usize = 60;

#[derive(Default)]
pub struct Packages {
    pub name: Option<String>,
    pub description: Option<String>,
    pub npm: Value,
    pub cargo: Value,
    pub python: Value,
    /// The runtime dependencies, in lower case. A Go module is named by the last part of its path.
    pub dependencies: BTreeSet<String>,
    /// The programs that it installs.
    pub programs: Vec<String>,
}

impl Packages {
    pub fn read(sources: &Sources) -> Self {
        let text = |name: &str| sources.manifest(name).unwrap_or_default();
        let json = |text: &str| parse_jsonc(text).unwrap_or_default();
        let toml = |text: &str| toml::from_str::<Value>(text).unwrap_or_default();
        let (npm, composer) = (json(text("package.json")), json(text("composer.json")));
        let (cargo, python) = (toml(text("Cargo.toml")), toml(text("pyproject.toml")));
        let (project, poetry) = (&python["project"], &python["tool"]["poetry"]);
        let field = |key: &str| {
            let tables = [&cargo["package"], project, poetry, &npm, &composer];
            let mut texts = tables.into_iter().filter_map(|table| table[key].as_str());
            texts.find(|text| !text.trim().is_empty()).map(str::to_owned)
        };
        let module = pattern!(r"(?m)^module\s+(\S+)").captures(text("go.mod"));
        let name = field("name").or_else(|| Some(go_name(&module?[1]).to_owned()));

        let is_member = |file: &&String| {
            let name = file.rsplit_once('/').map(|it| it.1);
            name.is_some_and(manifests::lists_packages)
                && !is_aside(file)
                && !file.contains("/tools/")
        };
        let members = sources.files.iter().filter(is_member).take(MAX_MEMBERS);
        let members = Vec::from_iter(members.filter_map(|file| sources.open(file)));
        let names =
            Vec::from_iter(sources.manifests.iter().chain(&members).flat_map(needed_to_run));

        let mut programs: Vec<String> = [
            &npm["bin"],
            &project["scripts"],
            &poetry["scripts"],
            &project["entry-points"]["console_scripts"],
        ]
        .into_iter()
        .flat_map(keys)
        .collect();
        let bins = cargo["bin"].as_array().into_iter().flatten();
        programs.extend(bins.filter_map(|bin| Some(bin["name"].as_str()?.to_owned())));
        let is_main = |file: &String| {
            !file.contains('/')
                && file.ends_with(".go")
                && !file.ends_with("_test.go")
                && sources.open(file).is_some_and(|it| {
                    it.text.contains("\nfunc main()") && !it.text.contains("build ignore")
                })
        };
        let is_program = npm["bin"].is_string()
            || composer["bin"].is_array()
            || sources.has("src/main.rs")
            || sources.files.iter().take(150).any(is_main)
            || sources.manifests.iter().any(|it| {
                (it.name.starts_with("setup.") && it.text.contains("console_scripts"))
                    || (it.name.ends_with(".gemspec")
                        && pattern!(r"executables\s*(<<|=\s*(\[.?\w|%w.\w|\w))").is_match(&it.text)
                        && (sources.has("exe") || sources.has("bin")))
            });
        if programs.is_empty() && is_program {
            programs.push(
                name.as_deref().and_then(|it| it.rsplit('/').next()).unwrap_or_default().to_owned(),
            );
        }
        let dependencies = names.iter().map(|name| name.to_lowercase()).collect();
        let description = field("description");
        Self { name, description, npm, cargo, python, dependencies, programs }
    }

    pub fn depends_on(&self, any_of: &str) -> bool {
        any_of.split_whitespace().any(|name| self.dependencies.contains(name))
    }

    /// Like [`Self::depends_on`], but development dependencies count too.
    pub fn uses(&self, any_of: &str) -> bool {
        let is_for_development = |name| self.npm["devDependencies"].get(name).is_some();
        self.depends_on(any_of) || any_of.split_whitespace().any(is_for_development)
    }
}

/// The packages that a manifest lists, without those that are only for development.
fn needed_to_run(manifest: &Source) -> Vec<String> {
    let (name, text) = (manifest.name.rsplit('/').next().unwrap_or_default(), &manifest.text);
    let read = |name: &str, text: &str| {
        let needs = manifests::read(name, text).into_iter().flatten();
        Vec::from_iter(needs.filter(|it| it.role == Role::Package).map(|it| it.name))
    };
    let toml = || toml::from_str::<Value>(text).unwrap_or_default();
    match name {
        "package.json" => keys(&parse_jsonc(text).unwrap_or_default()["dependencies"]),
        "composer.json" => keys(&parse_jsonc(text).unwrap_or_default()["require"]),
        "Cargo.toml" => keys(&toml()["dependencies"]),
        "pyproject.toml" => {
            let file = toml();
            let listed = file["project"]["dependencies"].as_array().into_iter().flatten();
            let listed = Vec::from_iter(listed.filter_map(Value::as_str)).join("\n");
            [read("requirements.txt", &listed), keys(&file["tool"]["poetry"]["dependencies"])]
                .concat()
        }
        "go.mod" => read(name, text).iter().map(|it| go_name(it).to_owned()).collect(),
        "requirements.txt" | "Gemfile" => read(name, text),
        _ => Vec::new(),
    }
}

fn keys(table: &Value) -> Vec<String> {
    table.as_object().into_iter().flat_map(|table| table.keys().cloned()).collect()
}

/// Returns the last part of a Go module's path, without the major version.
fn go_name(path: &str) -> &str {
    path.rsplit('/').find(|part| !pattern!(r"^v\d+$").is_match(part)).unwrap_or(path)
}
