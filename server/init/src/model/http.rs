//! One JSON request, bounded in time and size, to exactly the URL given.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use serde_json::Value;
use ureq::tls::TlsConfig;
use ureq::{Agent, Error, RequestBuilder};
use url::Url;

use super::provider::{ANTHROPIC_TOKEN, Api, Provider};
use super::redact;

const MAX_REPLY_BYTES: u64 = 1 << 20;
/// A busy server is asked once more if it names a wait that is no longer than this.
const MAX_WAIT: Duration = Duration::from_secs(20);

pub struct Reply {
    pub status: u16,
    /// `Null` if it is not JSON.
    pub body: Value,
}

/// Posts `body`, or gets without one. `url` is on the provider's own host.
pub fn send(
    provider: &Provider,
    url: &Url,
    body: Option<&Value>,
    limit: Duration,
) -> Result<Reply> {
    #[allow(deprecated, reason = "only for its lack of post-quantum key exchange")]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    let mut config = Agent::config_builder()
        .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(crypto).build())
        .timeout_global(Some(limit))
        .max_redirects(0)
        .http_status_as_error(false)
        .user_agent(concat!("agentsmap/", env!("CARGO_PKG_VERSION")));
    if provider.is_local() {
        config = config.proxy(None);
    }
    let agent = config.build().new_agent();
    let explain = |error| match error {
        Error::Timeout(_) => anyhow!("timed out after {} s", limit.as_secs_f64()),
        Error::BodyExceedsLimit(_) => anyhow!("the reply is too large (over 1 MiB)"),
        other => anyhow!("the request failed ({other})"),
    };
    let request = || match body {
        Some(body) => signed(agent.post(url.as_str()), provider)
            .content_type("application/json")
            .send(body.to_string()),
        None => signed(agent.get(url.as_str()), provider).call(),
    };
    let mut response = request().map_err(explain)?;
    let wait = response.headers().get("retry-after").and_then(|it| it.to_str().ok()?.parse().ok());
    let wait = wait.map(Duration::from_secs).filter(|it| *it <= limit.min(MAX_WAIT));
    if let Some(wait) = wait.filter(|_| matches!(response.status().as_u16(), 429 | 529)) {
        std::thread::sleep(wait);
        response = request().map_err(explain)?;
    }
    let reader = response.body_mut().with_config().limit(MAX_REPLY_BYTES);
    let bytes = reader.read_to_vec().map_err(explain)?;
    // A server may echo the key.
    let text = redact::own_keys(&String::from_utf8_lossy(&bytes));
    let body = serde_json::from_str(&text).unwrap_or_default();
    Ok(Reply { status: response.status().as_u16(), body })
}

impl Reply {
    /// The body of a success.
    pub fn json(self, provider: &Provider) -> Result<Value> {
        let status = self.status;
        match (status, provider.api.key_variable()) {
            (200..=299, _) if self.body.is_object() => Ok(self.body),
            (200..=299, _) => bail!("malformed reply: not a JSON object"),
            (300..=399, _) => bail!("it redirects (HTTP {status}), which is never followed"),
            // These messages quote a part of the key.
            (401, Some(name)) if provider.key.is_some() => {
                bail!("it rejected {name} (HTTP {status})")
            }
            (401, Some(name)) => {
                bail!("it wants a key (HTTP {status}). Set {name}, and use https or localhost")
            }
            (429, _) => bail!("rate limit (HTTP 429){}", self.detail()),
            _ => bail!("HTTP {status}{}", self.detail()),
        }
    }

    pub fn detail(&self) -> String {
        let error = &self.body["error"];
        let message = error["message"].as_str().or(error.as_str()).map(redact::secrets);
        message.map(|message| format!(": {message:.200}")).unwrap_or_default()
    }
}

fn signed<B>(request: RequestBuilder<B>, provider: &Provider) -> RequestBuilder<B> {
    let request = match provider.api {
        Api::Anthropic => request.header("anthropic-version", "2023-06-01"),
        _ => request,
    };
    match (provider.api, &provider.key) {
        (Api::Anthropic, Some(key)) if provider.api.key_variable() == Some(ANTHROPIC_TOKEN) => {
            request.header("authorization", format!("Bearer {key}"))
        }
        (Api::OpenAi, Some(key)) => request.header("authorization", format!("Bearer {key}")),
        (Api::Anthropic, Some(key)) => request.header("x-api-key", key),
        _ => request,
    }
}
