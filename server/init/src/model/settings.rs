//! The user's own choices about models, in `models.json` in their config folder.

use std::collections::BTreeMap;
use std::path::PathBuf;

use agentsmap_db::config_file::parse_jsonc;
use agentsmap_engine::workspace::user;
use agentsmap_engine::writer::text_file;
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
    /// How long to wait for a model's reply.
    pub timeout_ms: Option<u32>,
    /// The user's choice for each destination, by its URL.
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
        let value = parse_jsonc(&text_file::read(&path)?.unwrap_or_default())?;
        Ok(serde_json::from_value::<Option<Settings>>(value)?.unwrap_or_default())
    };
    parse().map_err(|cause| anyhow!("cannot read {}: {cause}. Fix it or delete it", path.display()))
}

/// Leaves the rest of the file as it is, comments included.
pub fn save(destination: &str, choice: &Choice) -> Result<()> {
    let path = path()?;
    let edit = |old: Option<&str>| {
        let root = CstRootNode::parse(old.unwrap_or_default(), &ParseOptions::default())?;
        let destinations = root.object_value_or_set().object_value_or_set("destinations");
        let mut fields = vec![("consent".to_owned(), choice.consent.into())];
        fields.extend(choice.model.clone().map(|model| ("model".to_owned(), model.into())));
        match destinations.get(destination) {
            Some(saved) => saved.set_value(CstInputValue::Object(fields)),
            None => _ = destinations.append(destination, CstInputValue::Object(fields)),
        }
        Ok(Some(root.to_string()))
    };
    text_file::update(&path, edit).map(drop).context("cannot save your answer")
}

pub fn path() -> Result<PathBuf> {
    Ok(user::config_folder()?.join("models.json"))
}
