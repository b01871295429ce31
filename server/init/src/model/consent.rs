//! Asks, on the terminal, whether a project may be sent to a destination.

use std::io::{self, IsTerminal};

use agentsmap_engine::terminal::{self, log, plain};
use serde_json::Value;

use super::api;
use super::material::Material;
use super::provider::{Api, Provider};
use super::settings::{self, Choice};

const BYTES_PER_TOKEN: usize = 3;
const REPLY_TOKENS: f64 = 600.0;

pub fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Saves the answer. `None` is no answer: the input ended.
pub fn ask(provider: &Provider, material: &Material) -> Option<Choice> {
    let models = present(provider, material);
    let request = api::request(provider, models.first().map_or("", String::as_str), material);
    let consent = loop {
        match read("Send it? [y]es, [N]o, [v]iew the request: ")?.to_lowercase().as_str() {
            "y" | "yes" => break true,
            "" | "n" | "no" => break false,
            "v" | "view" => view(&request),
            _ => {}
        }
    };
    let has_model = consent && provider.api != Api::Endpoint;
    let choice = Choice { consent, model: if has_model { Some(pick(&models)?) } else { None } };
    if let Err(error) = settings::save(&provider.to_string(), &choice) {
        terminal::warning(format_args!("{error:#}"));
    }
    Some(choice)
}

/// Shows what would go where and at what price, and returns the models that it listed.
fn present(provider: &Provider, material: &Material) -> Vec<String> {
    log(format_args!("A model can refine the introduction. This would go to {provider}:\n"));
    log(format_args!("  the project's name, {}\n", plain(&material.project_name)));
    for (name, text) in material.files() {
        log(format_args!("  {} ({} bytes)\n", plain(name), text.len()));
    }
    if let Some(name) = provider.api.key_variable().filter(|_| provider.key.is_some()) {
        log(format_args!("  your {name}, to sign in\n"));
    }
    log("Example env files and compose files go without their values. `.env` is never sent.\n\n");

    let tokens = api::request(provider, "", material).to_string().len() / BYTES_PER_TOKEN;
    let mut models = Vec::new();
    let mut list = |model: &str, note: String| {
        models.push(model.to_owned());
        log(format_args!("  {}. {}{note}\n", models.len(), plain(model)));
    };
    for offer in provider.offers() {
        let cost = (tokens as f64 * offer.input + REPLY_TOKENS * offer.output) / 1e6;
        list(offer.model, format!(": about ${cost:.4}"));
    }
    api::local_models(provider).iter().for_each(|model| list(model, String::new()));
    let basis = match provider.offers() {
        [] if provider.is_local() => "nothing, if this server runs the model itself",
        [] => "unknown, as this server sets its own prices",
        _ => "as above, from list prices that may have changed",
    };
    log(format_args!("Estimated cost for about {tokens} tokens: {basis}.\n"));
    if let Ok(path) = settings::path() {
        let path = path.display();
        log(format_args!(
            "Your answer holds for this URL in every project. It is saved in {path}\n"
        ));
    }
    models
}

fn pick(models: &[String]) -> Option<String> {
    loop {
        let answer = match models {
            [] => read("Model name: ")?,
            _ => read("Model, by number or name [1]: ")?,
        };
        let number = if answer.is_empty() { Ok(1) } else { answer.parse::<usize>() };
        let Ok(number) = number else { return Some(answer) };
        if let Some(model) = number.checked_sub(1).and_then(|index| models.get(index)) {
            return Some(model.clone());
        }
    }
}

fn view(request: &Value) {
    for line in format!("{request:#}").lines() {
        log(format_args!("{}\n", plain(line)));
    }
}

fn read(question: &str) -> Option<String> {
    log(question);
    Some(io::stdin().lines().next()?.ok()?.trim().to_owned())
}
