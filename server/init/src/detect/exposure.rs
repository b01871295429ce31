//! Where a service listens.

use super::code::Code;
use super::{Evidence, distinct};
use crate::sources::Sources;

/// The port that its start script, its README's address or its code gives.
pub(super) fn port(evidence: &Evidence<'_>) -> Option<u16> {
    let script =
        ["dev", "start"].iter().find_map(|it| evidence.packages.npm["scripts"][it].as_str());
    let flagged =
        script.and_then(|it| pattern!(r"(?:--port[ =]|-p |\bPORT=)(\d{4,5})\b").captures(it));
    let shown = pattern!(r"http://(?:localhost|127\.0\.0\.1):(\d{2,5})\b")
        .captures_iter(evidence.readme_text());
    let coded = evidence.code.captures(pattern!(
        r#"(?:\.listen\(|\bPORT["')\]]*\s*(?:\|\||\?\?|,)\s*["']?)(\d{4,5})\b"#
    ));
    let only = |all: Vec<String>| if let [only] = &all[..] { Some(only.clone()) } else { None };
    let found =
        flagged.map(|it| it[1].to_owned()).or_else(|| only(distinct(coded.map(str::to_owned))));
    found.or_else(|| only(distinct(shown.map(|it| it[1].to_owned()))))?.parse().ok()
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
    let compose = sources.compose()?;
    // A volume can look like a port, so only these lists are read.
    let lists = pattern!(r"(?m)ports:.*(?:\n\s*(?:[-#].*)?$)*");
    // Either side may be a variable, as in `${PORT:-3000}:3000`. A third part means that the first is an address.
    let ports = pattern!(concat!(
        r#"(?m)(?:^\s*-\s*|ports:\s*\[)["']?(\d{2,5}|\$\{\w+)(?:(?::?-\d+)?\})?"#,
        r"(?::\d{2,5}|:\$\{\w+(?::?-\d+)?\})(?:[^:\d]|$)",
    ));
    let ports = lists.find_iter(&compose.text).flat_map(|list| ports.captures_iter(list.as_str()));
    Some((compose.name.as_str(), distinct(ports.take(8).map(|it| it[1].replace('{', "")))))
        .filter(|it| !it.1.is_empty())
}
