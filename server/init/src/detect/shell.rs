//! The commands in a README's sample of shell, without prompts, output, comments or values.

use crate::env_names::{is_secret, suspect_words};

/// Each line's commands, less those that cannot be carried over.
pub fn commands(sample: &str) -> Vec<String> {
    let prompt = pattern!(r"^(\([\w.-]+\) ?)?([\w.-]+@[\w.:~/-]+ ?)?(\$|%|>|❯|PS[^>]*>) +");
    let joined = pattern!(r"\s*\\\n\s*").replace_all(sample, " ");
    let lines = || joined.lines().map(str::trim);
    // Where some lines have a prompt, the others are output.
    let has_prompts = lines().any(|line| prompt.is_match(line) && !line.starts_with('>'));
    let is_typed = |line: &&str| !has_prompts || (prompt.is_match(line) && !line.starts_with('>'));
    let mut found = Vec::new();
    for line in lines().filter(is_typed) {
        let line = prompt.replace(line, "");
        let line = pattern!(r"(^|\s+)(#|//).*").replace(&line, "");
        found.extend(
            line.split("&&").map(str::trim).filter(|it| !it.is_empty()).filter_map(without_values),
        );
    }
    found
}

/// A secret's `NAME=value` becomes `NAME="$NAME"`, which still runs, and a plain setting stays.
/// Any other value may be private, and without it the command would not do what it says.
fn without_values(command: &str) -> Option<String> {
    let assignment = pattern!(r#"\b([A-Z][A-Z0-9_]*)=("[^"]*"|'[^']*'|\S*)"#);
    if assignment.captures_iter(command).any(|it| !is_secret(&it[1]) && !is_setting(&it[1], &it[2]))
    {
        return None;
    }
    let unset = assignment.replace_all(command, "$1");
    let command = assignment.replace_all(command, |found: &regex::Captures<'_>| match &found[1] {
        name if is_secret(name) => format!("{name}=\"${name}\""),
        _ => found[0].to_owned(),
    });
    let has_secret = command.split([' ', '=']).any(|word| {
        is_secret_flag(word)
            || (!word.contains(char::is_uppercase)
                && word.contains('_')
                && is_secret(&word.to_uppercase()))
    });
    let is_odd = command.contains(['<', '>', '|', ';', '`', '[', '{', '…'])
        && !pattern!(r#"install.* ["']?\.\[[\w,-]+\]["']?$"#).is_match(&command)
        || command.contains("$(")
        || command.contains("://")
        || without_credentials(&unset) != unset;
    (!has_secret && !is_odd && command.len() <= 140)
        .then(|| command.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// Whether the value is a number or a few short words, as in `RUST_LOG=app=debug`, and the name
/// hints at no secret.
fn is_setting(name: &str, value: &str) -> bool {
    let plain = pattern!(r"^(\d{1,5}|(([A-Za-z]{1,12}(32|64)?|\*)([_,:=-]+|$)){1,3})$");
    plain.is_match(value.trim_matches(['"', '\'']))
        && !pattern!(suspect_words()).is_match(name)
        && !pattern!(r"(?i)your|xxx").is_match(value)
}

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
