//! How many of a route's URLs a path pattern matches. Both are in Nest's own spelling.

use agentsmap_code::machine::Text;

const MAX_GROUPS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Share {
    None,
    /// Some of them, or it is not known.
    Some,
    All,
}

impl Share {
    /// The share of the URLs that this one leaves.
    pub fn rest(self) -> Self {
        match self {
            Self::None => Self::All,
            Self::Some => Self::Some,
            Self::All => Self::None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Segment<'a> {
    Literal(&'a str),
    Parameter,
    /// Text and parameters, as in `:name.json`.
    Mixed(&'a str),
    /// One segment or more.
    Rest,
    Unknown,
}

/// With `takes_below`, `/a` also matches `/a/b`.
pub(super) fn share(pattern: &str, route: &str, takes_below: bool) -> Share {
    let patterns = spellings(pattern);
    let of_one = |route: &String| {
        // In `/a/{*rest}`, the slash is not optional, so that is no match for `/a`.
        let fitting = patterns.iter().filter(|it| !needs_slash(it) || needs_slash(route));
        let shares = fitting.map(|it| compare(&segments(it), &segments(route), takes_below));
        shares.max().unwrap_or(Share::None)
    };
    let shares = spellings(route).iter().map(of_one).collect::<Vec<_>>();
    shares.into_iter().reduce(|a, b| if a == b { a } else { Share::Some }).unwrap_or(Share::None)
}

/// Whether `pattern` matches the very text of `path`, in which `:id` is a word like any other.
pub(super) fn matches_text(pattern: &str, path: &str) -> Share {
    let word =
        |it| if str::contains(it, Text::GAP) { Segment::Unknown } else { Segment::Literal(it) };
    let words: Vec<_> = path.split('/').filter(|it| !it.is_empty()).map(word).collect();
    let patterns = spellings(pattern);
    let fitting = patterns.iter().filter(|it| !needs_slash(it) || path.ends_with('/'));
    fitting.map(|it| compare(&segments(it), &words, false)).max().unwrap_or(Share::None)
}

/// Whether it matches every URL, except perhaps the root.
pub(super) fn is_catch_all(pattern: &str) -> bool {
    let is_wide = |it: &String| matches!(segments(it)[..], [] | [Segment::Rest]);
    let all = spellings(pattern);
    all.iter().all(is_wide) && all.iter().any(|it| it.contains('*'))
}

fn needs_slash(spelling: &str) -> bool {
    spelling.len() > 1 && spelling.ends_with('/')
}

/// The path with and without each of its optional groups.
fn spellings(path: &str) -> Vec<String> {
    let path = path.trim_matches('/');
    let slash = if path.starts_with("{/") { "" } else { "/" };
    let path = format!("{slash}{path}").replace("(.*)", "*");
    // Nest rewrites the bare wildcard of older versions.
    let mut all =
        vec![path.strip_suffix("/*").map_or(path.clone(), |it| format!("{it}/{{*rest}}"))];
    for _ in 0..MAX_GROUPS {
        let expand = |path: String| {
            let group = path.split_once('}').and_then(|(a, b)| Some((a.rsplit_once('{')?, b)));
            match group {
                Some(((before, inside), after)) => {
                    vec![format!("{before}{after}"), format!("{before}{inside}{after}")]
                }
                None => vec![path],
            }
        };
        all = all.into_iter().flat_map(expand).collect();
    }
    all
}

fn segments(spelling: &str) -> Vec<Segment<'_>> {
    let is_name = |it: &str| it.chars().all(|it| it.is_alphanumeric() || it == '_');
    let segment = |text| match text {
        _ if str::strip_prefix(text, '*').is_some_and(is_name) => Segment::Rest,
        _ if text.contains([Text::GAP, '*', '?', '+', '(', '[', '{', '\\', '$']) => {
            Segment::Unknown
        }
        _ if text.strip_prefix(':').is_some_and(is_name) => Segment::Parameter,
        _ if text.contains(':') => Segment::Mixed(text),
        _ => Segment::Literal(text),
    };
    spelling.split('/').filter(|it| !it.is_empty()).map(segment).collect()
}

fn compare(pattern: &[Segment<'_>], route: &[Segment<'_>], takes_below: bool) -> Share {
    let mut share = Share::All;
    for (at, wanted) in pattern.iter().enumerate() {
        match (wanted, route.get(at)) {
            (Segment::Unknown, _) | (_, Some(Segment::Unknown)) => return Share::Some,
            (_, None) => return Share::None,
            (Segment::Rest, _) if at + 1 == pattern.len() => return share,
            (Segment::Rest, _) | (_, Some(Segment::Rest)) => return Share::Some,
            (Segment::Literal(a), Some(Segment::Literal(b))) if !a.eq_ignore_ascii_case(b) => {
                return Share::None;
            }
            (Segment::Literal(_), Some(Segment::Literal(_))) | (Segment::Parameter, _) => {}
            (wanted, Some(own)) if wanted == own => {}
            _ => share = Share::Some,
        }
    }
    match route.get(pattern.len()) {
        None => share,
        Some(_) if takes_below => share,
        Some(Segment::Unknown) => Share::Some,
        Some(_) => Share::None,
    }
}
