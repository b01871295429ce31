//! The user's own choices about models, in `models.json` in their config folder.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, str};

use agentsmap_engine::workspace::user;
use agentsmap_engine::writer::{self, Failure};
use anyhow::{Context, Result, anyhow};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Settings {
    pub analysis_endpoint: Option<String>,
    pub openai_base_url: Option<String>,
    pub anthropic_base_url: Option<String>,
    /// For a model's reply.
    pub timeout_ms: Option<u32>,
    /// By URL.
    pub destinations: BTreeMap<String, Choice>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    pub consent: bool,
    pub model: Option<String>,
}

pub fn load() -> Result<Settings> {
    let path = path()?;
    let parse = || -> Result<Settings> {
        let text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            other => other?,
        };
        let value = tree(&text)?.to_serde_value();
        Ok(value.map(serde_json::from_value).transpose()?.unwrap_or_default())
    };
    parse().map_err(|cause| anyhow!("cannot read {}: {cause}. Fix it or delete it", path.display()))
}

/// Leaves the rest of the file as it is, comments included.
pub fn save(destination: &str, choice: &Choice) -> Result<()> {
    let path = path()?;
    let path = dunce::canonicalize(&path).unwrap_or(path);
    let edit = |old: &[u8]| -> Result<String> {
        let root = tree(str::from_utf8(old)?)?;
        let destinations = root.object_value_or_set().object_value_or_set("destinations");
        let mut fields = vec![("consent".to_owned(), choice.consent.into())];
        fields.extend(choice.model.clone().map(|model| ("model".to_owned(), model.into())));
        match destinations.get(destination) {
            Some(saved) => saved.set_value(CstInputValue::Object(fields)),
            None => _ = destinations.append(destination, CstInputValue::Object(fields)),
        }
        Ok(root.to_string())
    };
    let saved = writer::update(&path, Duration::from_secs(2), |old| {
        let new = edit(old.unwrap_or_default());
        new.map(|new| Some(new.into_bytes())).map_err(|cause| Failure::Refused(cause.to_string()))
    });
    saved
        .map(drop)
        .map_err(|failure| match failure {
            Failure::Refused(cause) => anyhow!(cause),
            _ => anyhow!("another program is writing it"),
        })
        .with_context(|| format!("cannot save your answer in {}", path.display()))
}

pub fn path() -> Result<PathBuf> {
    Ok(user::config_folder()?.join("models.json"))
}

fn tree(text: &str) -> Result<CstRootNode> {
    Ok(CstRootNode::parse(text.trim_start_matches('\u{feff}'), &ParseOptions::default())?)
}
