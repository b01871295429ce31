//! A route's ID is its folder below the routes' own, such as `/(shop)/tea/[slug=word]`.

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Token {
    Text(String),
    Parameter(Parameter),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Parameter {
    pub name: String,
    pub reach: Reach,
    pub matcher: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    Required,
    Optional,
    Rest,
}

/// The URL, with `base` before it.
pub(super) fn url(base: &str, id: &str) -> String {
    let mut url = base.to_owned();
    for segment in segments(id) {
        url.push('/');
        for token in segment {
            match token {
                Token::Text(text) => url += &text,
                Token::Parameter(Parameter { name, reach, .. }) => match reach {
                    Reach::Required => url.extend([":", &name]),
                    Reach::Optional => url.extend([":", &name, "?"]),
                    Reach::Rest => url += "*?",
                },
            }
        }
    }
    if url.is_empty() { "/".to_owned() } else { url }
}

/// The ID's segments, without its groups.
pub(super) fn segments(id: &str) -> Vec<Vec<Token>> {
    id.split('/').filter(|name| !name.is_empty() && !is_group(name)).map(tokens).collect()
}

pub(super) fn is_group(name: &str) -> bool {
    let inside = name.strip_prefix('(').and_then(|name| name.strip_suffix(')'));
    inside.is_some_and(|inside| !inside.is_empty() && !inside.contains(')'))
}

pub(super) fn tokens(folder: &str) -> Vec<Token> {
    let (mut tokens, mut text, mut left) = (Vec::new(), String::new(), folder);
    while let Some((before, after)) = left.split_once('[') {
        let is_optional = after.starts_with('[');
        let closing = if is_optional { "]]" } else { "]" };
        let Some((inside, after)) = after[usize::from(is_optional)..].split_once(closing) else {
            break;
        };
        text += &in_url(before);
        left = after;
        if let Some(letter) = escaped(inside) {
            text += &in_url(letter.encode_utf8(&mut [0; 4]));
            continue;
        }
        let (reach, inside) = match inside.strip_prefix("...") {
            Some(inside) => (Reach::Rest, inside),
            None => (if is_optional { Reach::Optional } else { Reach::Required }, inside),
        };
        let (name, matcher) =
            inside.split_once('=').map_or((inside, None), |(name, it)| (name, Some(it.to_owned())));
        tokens.extend((!text.is_empty()).then(|| Token::Text(std::mem::take(&mut text))));
        tokens.push(Token::Parameter(Parameter { name: name.to_owned(), reach, matcher }));
    }
    text += &in_url(left);
    tokens.extend((!text.is_empty()).then_some(Token::Text(text)));
    tokens
}

/// Why SvelteKit refuses a folder of this name.
pub(super) fn flaw(folder: &str) -> Option<&'static str> {
    let is_adjacent = |pair: &[Token]| matches!(pair, [Token::Parameter(_), Token::Parameter(_)]);
    if folder.matches('[').count() != folder.matches(']').count() {
        Some("has unbalanced brackets. Close them")
    } else if folder.contains("[[...") {
        Some("has an optional rest parameter. Write `[...name]`, which is optional already")
    } else if folder.contains('#') {
        Some("has a `#`. Write `[x+23]`")
    } else if tokens(folder).windows(2).any(is_adjacent) {
        Some("has two parameters with nothing between them. Separate them")
    } else {
        None
    }
}

/// Decodes an escape such as `x+2e` or `u+00e9`.
fn escaped(inside: &str) -> Option<char> {
    let code = inside.strip_prefix("x+").or(inside.strip_prefix("u+"))?;
    char::from_u32(u32::from_str_radix(code, 16).ok()?)
}

/// Encodes the characters that a URL's path can hold only in their encoded form.
pub(super) fn in_url(text: &str) -> String {
    text.replace('%', "%25").replace('/', "%2F").replace('?', "%3F").replace('#', "%23")
}
