//! How code in any language reads an env var, and how an example file sets one.

use crate::facts::Span;
use crate::mentions::{is_name_part, words_in};

/// These take a variable's name in brackets, as in `os.environ["A"]`.
const TABLES: &[&str] = &["env", "environ", "_env"];
/// These take it as their first argument.
const FUNCTIONS: &[&str] = &[
    "env",
    "env!",
    "env.fetch",
    "env.get",
    "env::var",
    "env::var_os",
    "environ.get",
    "fetch_env!",
    "get_env",
    "getenv",
    "getenvironmentvariable",
    "lookupenv",
    "option_env!",
];
/// These take it as an option's value, as in `#[arg(env = "A")]`.
const OPTIONS: &[&str] = &["env", "envvar"];

/// Other `.env` files hold secrets, and are never read.
pub fn is_example(file_name: &str) -> bool {
    let mut parts = file_name.split('.');
    parts.clone().any(|part| part == "env")
        && parts.any(|part| ["example", "sample", "template"].contains(&part))
}

pub(crate) fn is_name(word: &str) -> bool {
    word.starts_with(|it: char| it.is_ascii_uppercase())
        && word.chars().all(|it| is_name_part(it) && !it.is_ascii_lowercase())
}

/// Whether the word at `span` is a variable's name, which the code before it reads.
pub(crate) fn is_read_at(text: &str, span: &Span) -> bool {
    if !text.get(span.clone()).is_some_and(is_name) {
        return false;
    }
    let before = &text[..span.start];
    let Some(before) = before.strip_suffix(['"', '\'', '`']).map(str::trim_end) else {
        let holder = before.strip_suffix('.').map(|it| it.trim_end_matches('?').trim_end());
        return holder
            .and_then(|it| it.strip_suffix("env"))
            .is_some_and(|it| !it.ends_with(is_name_part));
    };
    let follows = |marks: &[char], holders: &[&str]| {
        let before = before.strip_suffix(marks).unwrap_or_default().trim_end();
        holders.iter().any(|holder| {
            let parts = before.split_at_checked(before.len().saturating_sub(holder.len()));
            parts.is_some_and(|(rest, it)| {
                it.eq_ignore_ascii_case(holder) && !rest.ends_with(is_name_part)
            })
        })
    };
    // In `env = "PROD"` and in `ENV = "PROD_EU"`, the string is a plain value.
    let is_option = || {
        text[span.clone()].contains('_')
            && !before.trim_end_matches(['=', ':', ' ']).ends_with("ENV")
    };
    follows(&['['], TABLES)
        || follows(&['('], FUNCTIONS)
        || follows(&['=', ':'], OPTIONS) && is_option()
}

/// The reads in a text that has no whole outline.
pub(crate) fn reads_by_line(text: &str) -> impl Iterator<Item = Span> {
    words_in(text, is_name).filter(|span| is_read_at(text, span))
}

/// The variables that an example file sets.
pub(crate) fn set_in_example(text: &str) -> impl Iterator<Item = Span> {
    words_in(text, |word| !word.is_empty()).filter(|span| {
        let before = &text[..span.start];
        let before = before.strip_suffix("export ").unwrap_or(before);
        text[span.end..].starts_with('=') && (before.is_empty() || before.ends_with(['\n', '\r']))
    })
}
