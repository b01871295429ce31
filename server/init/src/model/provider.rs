//! Where a request may go. Only the environment and the user's own settings have a say.

use std::{env, fmt};

use agentsmap_engine::terminal;
use url::{Host, Url};

use super::settings::Settings;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Api {
    Endpoint,
    OpenAi,
    Anthropic,
}

/// A destination for requests. It must not derive `Debug`, which would print the key.
pub struct Provider {
    pub api: Api,
    /// What is posted to.
    pub url: Url,
    pub key: Option<String>,
}

/// A model to suggest, with its list prices in dollars for a million tokens.
pub struct Offer {
    pub model: &'static str,
    pub input: f64,
    pub output: f64,
}

/// A gateway takes this as a bearer token.
pub const ANTHROPIC_TOKEN: &str = "ANTHROPIC_AUTH_TOKEN";
const OPENAI: &str = "https://api.openai.com/v1";
const ANTHROPIC: &str = "https://api.anthropic.com";

/// The providers that the user has set up, in the order in which they are tried.
pub fn configured(settings: &Settings) -> Vec<Provider> {
    [
        (Api::Endpoint, "AGENTSMAP_ANALYSIS_ENDPOINT", &settings.analysis_endpoint, None),
        (Api::OpenAi, "OPENAI_BASE_URL", &settings.openai_base_url, Some(OPENAI)),
        (Api::Anthropic, "ANTHROPIC_BASE_URL", &settings.anthropic_base_url, Some(ANTHROPIC)),
    ]
    .into_iter()
    .filter_map(|(api, name, saved, default)| {
        let key = api.key_variable().and_then(variable);
        let default = default.filter(|_| key.is_some()).map(str::to_owned);
        let base = variable(name).or(saved.clone()).or(default)?;
        let provider = Provider::new(api, &base, key);
        if provider.is_none() {
            terminal::warning(format_args!(
                "skipped {name}, or its setting: it must be a URL that starts with http:// or \
                 https:// and holds no user or password"
            ));
        }
        provider
    })
    .collect()
}

/// The provider that serves what `--model` names, and the model's name there.
pub fn serving<'a>(providers: &[Provider], model: &'a str) -> Option<(Api, &'a str)> {
    let find = |api| providers.iter().find(|provider| provider.api == api);
    let compatible = find(Api::OpenAi).filter(|provider| !provider.is_official());
    let (provider, model) = match model.split_once(':') {
        Some(("openai", model)) => (find(Api::OpenAi), model),
        Some(("anthropic", model)) => (find(Api::Anthropic), model),
        _ if model == "endpoint" => (find(Api::Endpoint), model),
        _ if model.starts_with("claude") => (find(Api::Anthropic).or(compatible), model),
        _ => {
            let gateway = find(Api::Anthropic).filter(|provider| !provider.is_official());
            let local_endpoint = find(Api::Endpoint).filter(|provider| provider.is_local());
            (find(Api::OpenAi).or(gateway).or(local_endpoint), model)
        }
    };
    Some((provider?.api, model))
}

impl Provider {
    fn new(api: Api, base: &str, key: Option<String>) -> Option<Self> {
        let mut url = Url::parse(base).ok().filter(|url| {
            matches!(url.scheme(), "http" | "https")
                && url.username().is_empty()
                && url.password().is_none()
        })?;
        let path = url.path().trim_end_matches('/');
        let path = match api {
            Api::Endpoint => url.path().to_owned(),
            Api::OpenAi if path.is_empty() => "/v1/chat/completions".to_owned(),
            Api::OpenAi => format!("{path}/chat/completions"),
            Api::Anthropic => format!("{}/v1/messages", path.trim_end_matches("/v1")),
        };
        url.set_path(&path);
        let mut provider = Self { api, url, key };
        // A key never crosses a network in the clear.
        if provider.url.scheme() == "http" && !provider.is_local() {
            provider.key = None;
        }
        Some(provider)
    }

    pub fn is_local(&self) -> bool {
        match self.url.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            name => name == Some(Host::Domain("localhost")),
        }
    }

    pub fn is_official(&self) -> bool {
        [OPENAI, ANTHROPIC].iter().any(|base| self.url.as_str().starts_with(&format!("{base}/")))
    }

    /// The first is the default. Nothing is known of a compatible server's models.
    pub fn offers(&self) -> &'static [Offer] {
        match self.api {
            Api::OpenAi if self.is_official() => &[
                Offer { model: "gpt-5.4-mini", input: 0.75, output: 4.5 },
                Offer { model: "gpt-5.4-nano", input: 0.2, output: 1.25 },
                Offer { model: "gpt-5.4", input: 2.5, output: 15.0 },
            ],
            Api::Anthropic => &[
                Offer { model: "claude-haiku-4-5", input: 1.0, output: 5.0 },
                Offer { model: "claude-sonnet-5-5", input: 2.0, output: 10.0 },
            ],
            _ => &[],
        }
    }
}

/// The name of the destination, as shown and as saved. A query may hold a token, so it is left out.
impl fmt::Display for Provider {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.url[..url::Position::AfterPath])
    }
}

impl Api {
    pub fn key_variable(self) -> Option<&'static str> {
        match self {
            Self::Endpoint => None,
            Self::OpenAi => Some("OPENAI_API_KEY"),
            Self::Anthropic if variable(ANTHROPIC_TOKEN).is_some() => Some(ANTHROPIC_TOKEN),
            Self::Anthropic => Some("ANTHROPIC_API_KEY"),
        }
    }
}

/// The user's keys, to be kept out of all that is sent, shown or stored.
pub fn keys() -> impl Iterator<Item = String> {
    let keys = ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", ANTHROPIC_TOKEN].into_iter();
    // Local servers are given placeholders such as `none`, which are ordinary words.
    keys.filter_map(variable).filter(|key| key.len() >= 8)
}

fn variable(name: &str) -> Option<String> {
    Some(env::var(name).ok()?.trim().to_owned()).filter(|value| !value.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn provider(api: Api, base: &str) -> Provider {
        Provider::new(api, base, Some("key".to_owned())).unwrap()
    }

    #[test]
    fn a_key_travels_only_encrypted_or_on_loopback() {
        for (base, has_key) in [
            ("https://models.example/v1", true),
            ("http://[::1]:8080", true),
            ("http://models.example/v1", false),
            ("http://localhost.example/v1", false),
        ] {
            assert_eq!(provider(Api::OpenAi, base).key.is_some(), has_key, "{base}");
        }
    }

    #[test]
    fn a_model_goes_to_its_own_provider() {
        let both = [provider(Api::OpenAi, OPENAI), provider(Api::Anthropic, ANTHROPIC)];
        assert_eq!(serving(&both, "claude-x"), Some((Api::Anthropic, "claude-x")));
        assert_eq!(serving(&both, "openai:claude-x"), Some((Api::OpenAi, "claude-x")));
        assert_eq!(serving(&both, "qwen3:8b"), Some((Api::OpenAi, "qwen3:8b")));
        assert_eq!(serving(&both[..1], "claude-x"), None);
        assert_eq!(serving(&both[1..], "gpt-x"), None);
    }
}
