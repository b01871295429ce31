//! Words the introduction. A project's text goes in as data, escaped, and is never a template.

use std::path::Path;

use agentsmap_analysis::all_markers;
use agentsmap_protocol::{ProjectContext, RelativePath};
use agentsmap_text::{Markers, block};
use anyhow::{Context, Result, anyhow, bail, ensure};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};

use super::merge;
use super::sources::{self, Sources};
use super::variables::variables;

const BUILT_IN: &[(&str, &str)] = &[
    ("minimal", include_str!("templates/minimal.md")),
    ("standard", include_str!("templates/standard.md")),
    ("enterprise", include_str!("templates/enterprise.md")),
];
/// Stands for a path that would mean nothing in another clone.
const EXTERNAL: &str = "external";

pub struct Template {
    /// The name that is recorded in AGENTS.md.
    pub name: String,
    /// The name that error messages show.
    label: String,
    text: String,
}

impl Template {
    /// A built-in's name, or a path from the working folder.
    pub fn chosen(choice: &str, root: &Path) -> Result<Self> {
        if let Some(template) = Self::built_in(choice) {
            return Ok(template);
        }
        let path = dunce::canonicalize(choice).or_else(|_| dunce::canonicalize(root.join(choice)));
        let path = path.map_err(|error| unreadable(choice, error.kind()))?;
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let source = sources::read_inside(path.parent().unwrap_or(&path), &file)
            .map_err(|cause| unreadable(choice, cause))?;
        let name = match path.starts_with(root) {
            true => format!("./{}", RelativePath::between(root, &path)),
            false => EXTERNAL.to_owned(),
        };
        Ok(Self { name, label: choice.to_owned(), text: source.text })
    }

    /// Loads the template that AGENTS.md records. That name is untrusted, so it must not lead out
    /// of the project.
    pub fn remembered(name: Option<&str>, root: &Path) -> Result<Self> {
        let name = name.unwrap_or("standard");
        if let Some(template) = Self::built_in(name) {
            return Ok(template);
        } else if name == EXTERNAL {
            bail!(
                "the last run used a template outside the project. Name it again with --template"
            );
        }
        let source = sources::read_inside(root, name).map_err(|cause| unreadable(name, cause))?;
        Ok(Self { name: name.to_owned(), label: name.to_owned(), text: source.text })
    }

    /// `said` is what the file says besides, which is not repeated.
    pub fn render(
        &self,
        context: &ProjectContext,
        sources: &Sources,
        said: &str,
    ) -> Result<String> {
        let mut environment = Environment::new();
        environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).build()?);
        environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        environment.set_auto_escape_callback(|_| minijinja::AutoEscape::None);
        environment.set_fuel(Some(200_000));
        environment.set_debug(true);
        environment.add_filter("code", |text: String| format!("`{}`", text.replace('`', "")));
        for (name, text) in BUILT_IN {
            environment.add_template(name, text)?;
        }
        let variables = minijinja::Value::from(Serde(&variables(context, sources, said)));
        let text = environment
            .render_named_str(&self.label, &self.text, variables)
            .map_err(|error| anyhow!("{error}. Correct it, or choose another with --template"))
            .with_context(|| format!("cannot use the template {}", self.label))?;

        let has_marker = text.contains(merge::RECORD)
            || all_markers().any(|it| block::find(text.as_bytes(), it) != Ok(None));
        let label = &self.label;
        ensure!(!has_marker, "the template {label} has a marker of agentsmap's. Take it out");
        ensure!(!text.trim().is_empty(), "the template {label} gives no text. Choose another");
        let is_closed = block::splice(text.as_bytes(), Markers::OURS, "").is_ok();
        ensure!(is_closed, "the template {label} leaves a code fence open. Close it");
        Ok(pattern!(r"\n{3,}").replace_all(&text, "\n\n").into_owned())
    }

    fn built_in(name: &str) -> Option<Self> {
        let (_, text) = BUILT_IN.iter().find(|(known, _)| *known == name)?;
        Some(Self { name: name.to_owned(), label: name.to_owned(), text: (*text).to_owned() })
    }
}

fn unreadable(name: &str, cause: impl std::fmt::Display) -> anyhow::Error {
    anyhow!(
        "cannot read the template {name}: {cause}. Give --template minimal, standard, enterprise \
         or the path of a file"
    )
}
