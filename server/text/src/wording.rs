//! Phrases that many findings share.

/// Finds the candidate that `name` is most likely a typo of.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lowered = name.to_lowercase();
    let allowed = (name.chars().count() / 3).max(1);
    let scored = candidates
        .into_iter()
        .map(|other| (strsim::osa_distance(&lowered, &other.to_lowercase()), other));
    scored.filter(|(distance, _)| *distance <= allowed).min().map(|(_, other)| other)
}

/// "Did you mean …?" if there is a `nearest`, else `otherwise`.
pub fn suggest(nearest: Option<&str>, otherwise: &str) -> String {
    nearest.map_or_else(|| otherwise.to_owned(), |name| format!("Did you mean `{name}`?"))
}
