//! Keeps credentials out of a text that is copied from the project.

use crate::env_names::suspect_words;

pub fn is_secret_flag(word: &str) -> bool {
    pattern!(format!(r"(?i)^-[\w.-]*{}$", suspect_words())).is_match(word)
}

/// Removes the values of variables, the passwords of URLs, and what looks like a key.
pub fn without_credentials(text: &str) -> String {
    let text = pattern!(r"://[^\s/@]+:[^\s/@]+@").replace_all(text, "://");
    let text = pattern!(r#"\b([A-Z][A-Z0-9_]+)=[^\s"]\S*"#).replace_all(&text, "$1");
    let key = pattern!(
        r"\b(sk|pk|ghp|gho|github_pat|xox[bp]|glpat)[-_][A-Za-z0-9_-]{12,}|\bAKIA[A-Z0-9]{16}"
    );
    key.replace_all(&text, "…").into_owned()
}
