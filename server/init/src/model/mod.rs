//! Lets a model refine what the rules found, if the user agrees. No failure here stops `init`.

mod api;
mod consent;
mod evidence;
mod http;
mod material;
mod memory;
mod provider;
pub(crate) mod redact;
mod settings;
mod verify;

use std::time::Duration;

use agentsmap_engine::terminal;
use agentsmap_protocol::ProjectContext;
use material::Material;
use memory::Answer;
use settings::Settings;

use self::provider::{Api, Provider};
use super::Sources;
use crate::warnings::Warnings;

const TIMEOUT_MS: u32 = 60_000;

#[derive(clap::Args)]
pub struct Flags {
    /// Send the README and manifests to this model, without asking
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    model: Option<String>,
    /// Use no model, whatever else is set
    #[arg(long)]
    no_llm: bool,
}

pub fn refine(rules: ProjectContext, sources: &Sources, flags: &Flags) -> ProjectContext {
    let root = &sources.root;
    if flags.no_llm {
        memory::forget(root);
        return rules;
    }
    let settings = match settings::load() {
        Ok(settings) => settings,
        Err(error) => {
            terminal::warning(format_args!("no model is used: {error}"));
            return rules;
        }
    };
    let material = Material::new(sources, &rules.name);
    if material.files().next().is_none() {
        if flags.model.is_some() {
            terminal::warning("no model is used: there is no README or manifest to send");
        }
        return rules;
    }
    let last = memory::recall(root, &material.fingerprint());
    let fresh = consult(&settings, flags.model.as_deref(), &material, last.as_ref());
    if let Some(Err(error)) = fresh.as_ref().map(|answer| memory::keep(root, answer)) {
        terminal::warning(format_args!("cannot cache the model's answer: {error}"));
    }
    match fresh.or(last) {
        Some(answer) => {
            let source = format!("{} {}", answer.model, answer.destination);
            terminal::log(format_args!("Using the answer of {}\n", terminal::plain(source.trim())));
            // The instruction files are not sent, so the model cannot know what they forbid.
            let mut warnings = Warnings::default();
            warnings.add_instructions(sources);
            verify::merge(rules, answer.claims, &material, &warnings)
        }
        None => rules,
    }
}

/// A new answer, from the first provider that may be asked and gives one. A provider that gave
/// `last` is not asked again.
fn consult(
    settings: &Settings,
    named: Option<&str>,
    material: &Material,
    last: Option<&Answer>,
) -> Option<Answer> {
    let providers = provider::configured(settings);
    let serving = named.and_then(|model| provider::serving(&providers, model));
    if let (Some(model), None) = (named, serving) {
        terminal::warning(format_args!(
            "no provider is set up for `{model}`. Set OPENAI_API_KEY, OPENAI_BASE_URL or \
             ANTHROPIC_API_KEY"
        ));
        return None;
    }
    let limit = Duration::from_millis(settings.timeout_ms.unwrap_or(TIMEOUT_MS).into());
    for provider in &providers {
        let Some(model) = permitted_model(provider, settings, serving, material) else { continue };
        let destination = provider.to_string();
        if last.is_some_and(|last| last.destination == destination && last.model == model) {
            return None;
        }
        match api::ask(provider, &model, material, limit) {
            Ok(claims) => {
                return Some(Answer {
                    fingerprint: material.fingerprint(),
                    destination,
                    model,
                    claims,
                });
            }
            Err(why) => terminal::warning(redact::own_keys(&format!("skipped {provider}: {why}"))),
        }
    }
    None
}

/// Returns the model to ask `provider` for, if the user consents. For a custom endpoint the name is
/// empty.
fn permitted_model(
    provider: &Provider,
    settings: &Settings,
    named: Option<(Api, &str)>,
    material: &Material,
) -> Option<String> {
    let model = match (named, settings.destinations.get(&provider.to_string())) {
        (Some((api, model)), _) if api == provider.api => Some(model.to_owned()),
        // This provider would answer with another model than the one that the user named.
        (Some((Api::Anthropic, _)), _) if provider.api == Api::OpenAi => return None,
        (_, Some(saved)) => saved.consent.then(|| saved.model.clone())?,
        // Naming one company's model is no consent to another company.
        (Some(_), None) if provider.is_local() => None,
        (_, None) if consent::can_ask() => {
            consent::ask(provider, material).filter(|choice| choice.consent)?.model
        }
        (_, None) => return None,
    };
    if provider.api == Api::Endpoint {
        return Some(String::new());
    }
    let model = model
        .or_else(|| Some(provider.offers().first()?.model.to_owned()))
        .or_else(|| api::local_models(provider).into_iter().next());
    if model.is_none() {
        terminal::warning(format_args!("skipped {provider}: no model is chosen. Pass --model"));
    }
    model
}
