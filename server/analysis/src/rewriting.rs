//! Where a rewrite or a redirect of a config sends a path.

use agentsmap_protocol::Rewrite;

/// The path within the app to which `rewrite` sends `path`. `None` if it does not apply, leads to
/// another site, or has a pattern with more than whole segments and plain parameters.
pub(crate) fn destination(rewrite: &Rewrite, path: &str) -> Option<String> {
    let target = rewrite.destination.as_deref()?.split(['?', '#']).next()?;
    if !target.starts_with('/') || target.starts_with("//") {
        return None;
    }
    let values = captures(&segments(&rewrite.source), &segments(path))?;
    let mut filled: Vec<&str> = Vec::new();
    for segment in segments(target) {
        match parameter(segment) {
            Some((name, ..)) => filled.extend(&values.iter().find(|it| it.0 == name)?.1),
            None if segment.contains(':') => return None,
            None => filled.push(segment),
        }
    }
    Some(format!("/{}", filled.join("/")))
}

fn segments(path: &str) -> Vec<&str> {
    path.split('/').filter(|it| !it.is_empty()).collect()
}

/// The name in `:name`, `:name?`, `:name*` or `:name+`, and the fewest and most segments it takes.
fn parameter(segment: &str) -> Option<(&str, usize, usize)> {
    let written = segment.strip_prefix(':')?;
    let name = written.trim_end_matches(['?', '*', '+']);
    let (fewest, most) = match &written[name.len()..] {
        "" => (1, 1),
        "?" => (0, 1),
        "*" => (0, usize::MAX),
        "+" => (1, usize::MAX),
        _ => return None,
    };
    name.chars().all(|it| it.is_alphanumeric() || it == '_').then_some((name, fewest, most))
}

/// Each parameter takes all that it can, while leaving one segment for each part that needs one.
fn captures<'a>(pattern: &[&'a str], mut path: &[&'a str]) -> Option<Vec<(&'a str, Vec<&'a str>)>> {
    let mut values = Vec::new();
    for (index, part) in pattern.iter().enumerate() {
        let Some((name, fewest, most)) = parameter(part) else {
            path = path.strip_prefix(&[*part])?;
            continue;
        };
        let needs = |later: &&str| parameter(later).map_or(1, |it| it.1);
        let spare = path.len().checked_sub(pattern[index + 1..].iter().map(needs).sum())?;
        let (taken, rest) = (spare >= fewest).then(|| path.split_at(spare.min(most)))?;
        values.push((name, taken.to_vec()));
        path = rest;
    }
    path.is_empty().then_some(values)
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use agentsmap_protocol::RelativePath;

    use super::*;

    #[test]
    fn a_path_is_followed_only_where_the_pattern_is_understood() {
        for (source, target, path, expected) in [
            ("/old", "/new?from=old", "/old/", Some("/new")),
            ("/old", "/new", "/older", None),
            ("/t/:id", "/api/teas/:id", "/t/7", Some("/api/teas/7")),
            ("/t/:id", "/api/teas/:id", "/t/7/8", None),
            ("/v1/:rest*", "/api/:rest*", "/v1/a/b", Some("/api/a/b")),
            ("/v1/:rest*", "/api/:rest*", "/v1", Some("/api")),
            ("/v1/:rest+", "/api/:rest+", "/v1", None),
            ("/:rest*/feed", "/feeds/:rest*", "/a/b/feed", Some("/feeds/a/b")),
            ("/t/:id(\\d+)", "/api/teas/:id", "/t/x", None),
            ("/t/:id", "/api/:other", "/t/7", None),
            ("/t", "https://other.example/t", "/t", None),
        ] {
            let rewrite = Rewrite {
                source: source.to_owned(),
                destination: Some(target.to_owned()),
                redirect: false,
                conditional: false,
                file: RelativePath::between(Path::new("/"), Path::new("/next.config.js")),
            };
            assert_eq!(destination(&rewrite, path).as_deref(), expected, "{source} {path}");
        }
    }
}
