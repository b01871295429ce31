//! The names of env vars: which ones an example file sets, and which ones belong to secrets.

use std::sync::LazyLock;

use agentsmap_code::env::example;
use serde::Deserialize;

/// The lists of [`agentsmap_evaluator::SECRET_NAMES`].
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Names {
    words: Vec<String>,
    whole_words: Vec<String>,
    hints: Vec<String>,
}

static NAMES: LazyLock<Names> =
    LazyLock::new(|| serde_json::from_str(agentsmap_evaluator::SECRET_NAMES).expect("valid lists"));

/// Whether the name is so clearly a secret's that the introduction may call it one.
pub fn is_secret(name: &str) -> bool {
    let secret =
        pattern!(format!("(^|_)({}|{})$", NAMES.words.join("|"), NAMES.whole_words.join("|")));
    let harmless = pattern!(
        r"^(KEY|PWD)$|PUBLIC|PUBLISHABLE|^(MAX|MIN|USE)_|(^|_)(ENABLE|DISABLE|ALLOW|SKIP|REQUIRE|RANDOM)_|^(EOF|END|START|NEXT|PREV|LAST|CURRENT|PAD|BOS|EOS|UNK)_(TOKEN|KEY)$"
    );
    // These keys identify something, and grant no access.
    let identifier = pattern!(
        r"(^|_)(CACHE|SORT|PRIMARY|FOREIGN|PARTITION|ROUTING|IDEMPOTENCY|LOCAL_STORAGE|SITE|FILE|OBJECT|DOCUMENT|PROJECT|ISSUE|SPACE|ROW|HOT|SHORTCUT)_KEY$"
    );
    secret.is_match(name) && !harmless.is_match(name) && !identifier.is_match(name)
}

/// A regular expression for each word that is reason enough to hide a value.
pub fn suspect_words() -> String {
    let Names { words, whole_words, hints } = &*NAMES;
    format!(r"(?:{}|{}|(?:\b|_)(?:{})\b)", words.join("|"), hints.join("|"), whole_words.join("|"))
}

/// The variables that an example file sets. A comment or a line of a long value sets none.
pub fn in_example(text: &str) -> Vec<String> {
    // The last line of an unquoted certificate ends in `=`, and would pass for a variable.
    let text = pattern!(r"-----BEGIN(?s:.*?)(-----END|\z)").replace_all(text, "");
    let variables = example::parse(&text).into_iter().filter(|it| !it.is_commented_out);
    let names = variables.map(|it| it.name);
    names.filter(|name| name.len() <= 60 && !name.contains(char::is_lowercase)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::redact;

    #[test]
    fn whatever_is_called_a_secret_is_also_masked() {
        for name in
            ["DATABASE_URL", "TEST_REDIS_URI", "GITHUB_PAT", "SENTRY_DSN", "HASH_SALT", "APIKEY"]
        {
            assert!(is_secret(name), "{name}");
            assert_eq!(redact::secrets(&format!("{name}=hidden")), format!("{name}=[removed]"));
        }
        for name in ["PWD", "PATH", "COMPAT", "MAX_TOKEN", "CACHE_KEY", "PUBLIC_API_KEY", "MONKEY"]
        {
            assert!(!is_secret(name), "{name}");
        }
    }

    #[test]
    fn a_long_value_holds_no_variable() {
        let text =
            "# OLD=1\n  A=`one\nTWO=`\nB=-----BEGIN X-----\nQUJD==\n-----END X-----\nexport C = 1";
        assert_eq!(in_example(text), ["A", "B", "C"]);
    }
}
