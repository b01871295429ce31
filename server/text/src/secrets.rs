//! Keeps what may be a secret out of generated text. It goes by a value's form and its place, and
//! knows no vendor's prefix.

const GAP: &str = "…";
/// A run of letters and digits this long is no name such as `base64` or `OAuth2`.
const SHORTEST_VALUE: usize = 7;
/// In text that is mostly about code, a shorter run may be an identifier.
const SHORTEST_TOKEN: usize = 16;
const CREDENTIALS: &[&str] = &["key", "token", "secret", "password", "passphrase", "pass", "pin"];

/// `address` without its user, its password, the values of its query, and any token in its path.
pub fn address(address: &str) -> String {
    let (origin, rest) = match address.split_once("//") {
        Some((scheme, rest)) if !scheme.contains(['/', '?', '#']) => {
            let rest = without_user(rest);
            let (host, rest) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
            (format!("{scheme}//{host}"), rest)
        }
        _ => (String::new(), address),
    };
    let (path, mut rest) = rest.split_at(rest.find(['?', '#']).unwrap_or(rest.len()));
    // The app's own paths are public, but a webhook's path is its password.
    let is_kept = |segment: &str| origin.is_empty() || !has_run(segment, SHORTEST_VALUE);
    let path: Vec<&str> = path.split('/').map(|it| if is_kept(it) { it } else { GAP }).collect();
    let mut safe = format!("{origin}{}", path.join("/"));
    while let Some((sign, after)) = rest.split_at_checked(1) {
        let pair;
        (pair, rest) = after.split_at(after.find(['&', '#', '?']).unwrap_or(after.len()));
        safe += sign;
        match pair.split_once('=') {
            // A parameter of the rule is a name, not a value.
            Some((_, value)) if value.is_empty() || is_parameter(value) => safe += pair,
            Some((key, _)) => safe.extend([key, "=", GAP]),
            None if has_run(pair, SHORTEST_VALUE) => safe += GAP,
            None => safe += pair,
        }
    }
    safe
}

/// `text`, which describes code, without the credentials of its addresses and without long tokens.
pub fn masked(text: &str) -> String {
    let mask = |piece: &str| {
        let word = bare(piece);
        match word.contains("://") {
            true => piece.replacen(word, &address(word), 1),
            false if has_run(word, SHORTEST_TOKEN) => piece.replacen(word, GAP, 1),
            false => piece.to_owned(),
        }
    };
    text.split_inclusive(|it: char| it.is_whitespace() || it == '"').map(mask).collect()
}

/// Whether a comment on an env var may state a value. It errs towards yes, since a description is
/// worth far less than a leak costs.
pub fn may_state_value(comment: &str) -> bool {
    let words: Vec<&str> = comment.split_whitespace().collect();
    let is_credential = |word: &str| {
        let last = bare(word).rsplit(['_', '-']).next().unwrap_or_default();
        CREDENTIALS.iter().any(|it| last.eq_ignore_ascii_case(it))
    };
    // As in "Staging password: swordfish" and "The pin is 1234".
    let is_given = |at: usize| {
        let value = match &words[at..] {
            [noun, value, rest @ ..] if noun.ends_with(':') => Some((*value, rest)),
            [_, "is" | "was" | "=" | ":", value, rest @ ..] => Some((*value, rest)),
            _ => None,
        };
        value.is_some_and(|(value, rest)| {
            let is_last = rest.is_empty() || value.ends_with([',', '.', ';', ')']);
            let is_word = bare(value).chars().all(char::is_alphabetic);
            !value.contains("://")
                && !["optional", "required"].contains(&bare(value))
                && (is_last || !is_word)
        })
    };
    words.iter().any(|word| looks_like_value(bare(word)))
        || (0..words.len()).any(|at| is_credential(words[at]) && is_given(at))
}

/// Whether a variable's name says that its value is a credential.
pub fn names_credential(name: &str) -> bool {
    name.split('_').any(|part| CREDENTIALS.iter().any(|it| part.eq_ignore_ascii_case(it)))
}

/// `word` without the punctuation and the quotes around it.
pub fn bare(word: &str) -> &str {
    word.trim_matches(|it: char| it.is_whitespace() || "\"'`()[]<>,.;:".contains(it))
}

fn looks_like_value(word: &str) -> bool {
    if word.contains("://") {
        return address(word) != word;
    }
    let is_assignment = word.split_once('=').is_some_and(|(name, value)| {
        !value.is_empty() && (names_credential(name) || value.len() >= SHORTEST_VALUE)
    });
    let has_login = word.split_once('@').is_some_and(|it| it.0.contains(':'));
    let has_symbol =
        word.trim_matches(|it: char| !it.is_alphanumeric()).contains(['!', '$', '%', '^']);
    let is_prefixed = word.contains(char::is_lowercase) && word.matches('_').count() >= 2;
    is_assignment || has_login || has_symbol || is_prefixed || has_run(word, SHORTEST_VALUE)
}

/// Whether `text` has a run of at least `length` letters and digits that reads as no word or number.
fn has_run(text: &str, length: usize) -> bool {
    text.split(|it: char| !it.is_ascii_alphanumeric()).any(|run| {
        let bytes = run.as_bytes();
        let is_hump = |it: &&[u8]| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase();
        let humps = bytes.windows(2).filter(is_hump).count();
        let is_mixed =
            bytes.iter().any(u8::is_ascii_digit) && bytes.iter().any(u8::is_ascii_alphabetic);
        run.len() >= length && (is_mixed || humps * 4 > run.len() || humps == 0 && run.len() >= 24)
    })
}

fn without_user(address: &str) -> &str {
    let end = address.find(['/', '?', '#']).unwrap_or(address.len());
    // A password may hold a `/`. Then what follows the first `:` is no port.
    let is_cut_short = address[..end].split_once(':').is_some_and(|(name, port)| {
        !name.is_empty() && !port.contains('@') && port.parse::<u16>().is_err()
    });
    let searched = if is_cut_short { address } else { &address[..end] };
    searched.rfind('@').map_or(address, |at| &address[at + 1..])
}

fn is_parameter(value: &str) -> bool {
    value.starts_with(':') && !has_run(value, SHORTEST_VALUE)
}
