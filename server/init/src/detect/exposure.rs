//! Where a service listens.

use super::code::Code;
use super::{Evidence, compose, distinct};
use crate::sources::Sources;

/// The port that its start script, its code, its README's address or its compose file gives. The
/// compose file comes first where it starts the project.
pub(super) fn port(evidence: &Evidence<'_>, is_composed: bool) -> Option<u16> {
    let own = compose::ports(evidence.sources).into_iter().filter(|it| it.is_own);
    let composed = only(own.map(|it| it.outer)).and_then(|it| it.parse().ok());
    if is_composed && composed.is_some() {
        return composed;
    }
    let script =
        ["dev", "start"].iter().find_map(|it| evidence.packages.npm["scripts"][it].as_str());
    let flagged =
        script.and_then(|it| pattern!(r"(?:--port[ =]|-p |\bPORT=)(\d{4,5})\b").captures(it));
    let shown = pattern!(r"http://(?:localhost|127\.0\.0\.1):(\d{2,5})\b")
        .captures_iter(evidence.readme_text());
    let coded = evidence.code.captures(pattern!(
        r#"(?:\.listen\(|\bPORT["')\]]*\s*(?:\|\||\?\?|,)\s*["']?)(\d{4,5})\b"#
    ));
    let found = flagged.map(|it| it[1].to_owned()).or_else(|| only(coded.map(str::to_owned)));
    found
        .or_else(|| only(shown.map(|it| it[1].to_owned())))
        .and_then(|it| it.parse().ok())
        .or(composed)
}

fn only(ports: impl Iterator<Item = String>) -> Option<String> {
    <[String; 1]>::try_from(distinct(ports)).ok().map(|[only]| only)
}

/// Whether the compose file maps this port to another, so that the program alone does not listen on it.
pub fn is_mapped(sources: &Sources, port: u16) -> bool {
    compose::ports(sources).iter().any(|it| it.outer == port.to_string() && it.inner != it.outer)
}

/// The first address that its code binds, with the file.
pub fn bound(sources: &Sources) -> Option<(String, String)> {
    let binds = pattern!(
        r#"(?:\.listen\(|\.run\(|\bserve\(|::bind\(|\.bind\(|ListenAndServe\()[^\n;]{0,80}?["'](0\.0\.0\.0|127\.0\.0\.1)\b"#
    );
    Code::read(sources)
        .files
        .into_iter()
        .find_map(|file| Some((binds.captures(&file.text)?[1].to_owned(), file.name)))
}

/// The compose file, with the ports that it publishes on every interface.
pub fn published(sources: &Sources) -> Option<(&str, Vec<String>)> {
    let open = compose::ports(sources).into_iter().filter(|it| it.is_on_every_interface);
    let ports = distinct(open.take(8).map(|it| it.outer));
    Some((sources.compose()?.name.as_str(), ports)).filter(|it| !it.1.is_empty())
}
