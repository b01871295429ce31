//! A URL as someone types or pastes it.

use anyhow::{Context, Result, ensure};
use url::Url;

const MAX_URL_BYTES: usize = 2048;

/// The path that a browser would send.
pub fn path_of(url: &str) -> Result<String> {
    ensure!(!url.is_empty(), "`url` is empty. Give a path such as /teas/sencha, or a full URL.");
    let url = url.split(['?', '#']).next().unwrap_or_default();
    ensure!(url.len() <= MAX_URL_BYTES, "`url` is over {MAX_URL_BYTES} bytes. Give a shorter one.");
    let first = url.split('/').next().unwrap_or_default();
    let has_port = first.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    let full = match first {
        "" => format!("http://host{url}"),
        _ if first.ends_with(':') => url.to_owned(),
        _ if has_port || first == "localhost" => format!("http://{url}"),
        _ => format!("http://host/{url}"),
    };
    let parsed = Url::parse(&full).context("`url` is neither a path nor a full URL")?;
    Ok(parsed.path().to_owned())
}
