//! A route's URL, as something to match a path against.

use rustc_hash::FxHashSet;

pub struct Pattern(pub Vec<Piece>);

pub enum Piece {
    Text(String),
    Hole(Hole),
}

#[derive(Default)]
pub struct Hole {
    /// Without one, it gives no parameter.
    pub name: Option<String>,
    /// It may span segments.
    pub is_rest: bool,
    pub is_optional: bool,
    /// It is a whole segment, so the `/` before it is left out when it is.
    pub takes_slash: bool,
}

impl Pattern {
    /// The parameters, decoded, if `path` matches. One that matches nothing is left out.
    pub fn capture(&self, path: &str) -> Option<Vec<(String, String)>> {
        capture(&self.0, path, &mut FxHashSet::default())
    }

    /// Reads `:name`, `:name?`, `*` and `*?`, anywhere. The brackets in the route's `file` name each
    /// `*`, and say where a name such as `:post-id` ends. The root is the empty path.
    pub fn parse(url: &str, file: &str) -> Self {
        let brackets = file.split('[').skip(1).filter_map(|part| part.split([']', '=']).next());
        let mut rests = brackets.clone().filter_map(|name| name.strip_prefix("..."));
        let (mut pieces, mut left) = (Vec::new(), url.trim_end_matches('/'));
        while let Some(at) = left.find([':', '*']) {
            let (before, after, is_rest) =
                (&left[..at], &left[at + 1..], left[at..].starts_with('*'));
            let written = brackets.clone().filter(|name| after.starts_with(name)).map(str::len);
            let word = after.find(|c: char| !c.is_alphanumeric() && c != '_');
            let length = written.max().unwrap_or(0).max(word.unwrap_or(after.len()));
            let (name, after) = after.split_at(if is_rest { 0 } else { length });
            if name.is_empty() && !is_rest {
                pieces.push(Piece::Text(left[..=at].to_owned()));
                left = after;
                continue;
            }
            let is_optional = after.starts_with('?');
            left = &after[usize::from(is_optional)..];
            let takes_slash = before.ends_with('/') && (left.is_empty() || left.starts_with('/'));
            let name = if is_rest { rests.next() } else { Some(name) }.map(str::to_owned);
            pieces.push(Piece::Text(before[..at - usize::from(takes_slash)].to_owned()));
            pieces.push(Piece::Hole(Hole { name, is_rest, is_optional, takes_slash }));
        }
        pieces.push(Piece::Text(left.to_owned()));
        Self(pieces)
    }

    /// The lower, the more specific. From the left, a segment of text comes before one that is
    /// partly text, then a parameter, an optional one, a rest and an optional rest.
    pub fn rank(&self) -> Vec<u8> {
        let mut ranks = Vec::new();
        for piece in &self.0 {
            match piece {
                Piece::Text(text) => ranks.extend(text.matches('/').map(|_| 0)),
                Piece::Hole(hole) => {
                    let rank = 1 + 4 * u8::from(hole.is_rest) + 2 * u8::from(hole.is_optional);
                    match ranks.last_mut() {
                        Some(last) if !hole.takes_slash => *last = rank.max(*last),
                        _ => ranks.push(rank + 1),
                    }
                }
            }
        }
        // An optional segment before text is most often absent, so `/:lang?/about` beats `/:lang?`.
        let mut later = ranks.clone().into_iter().skip(1);
        ranks.retain(|rank| !matches!((*rank, later.next()), (4, Some(_))));
        // A rest that ends the URL yields to one with more after it.
        if matches!(ranks.last(), Some(5..)) {
            ranks.push(u8::MAX);
        }
        ranks
    }
}

/// `tried` holds the dead ends, which keeps several rests from taking exponential time.
fn capture(
    pieces: &[Piece],
    path: &str,
    tried: &mut FxHashSet<(usize, usize)>,
) -> Option<Vec<(String, String)>> {
    let (hole, later) = match pieces {
        [] => return path.is_empty().then(Vec::new),
        [Piece::Text(text), later @ ..] => return capture(later, path.strip_prefix(text)?, tried),
        [Piece::Hole(hole), later @ ..] => (hole, later),
    };
    if !tried.insert((pieces.len(), path.len())) {
        return None;
    }
    if let Some(path) = if hole.takes_slash { path.strip_prefix('/') } else { Some(path) } {
        let most = path.find('/').filter(|_| !hole.is_rest).unwrap_or(path.len());
        // A rest takes all that it can, and a parameter as little.
        let ends = (1..=most).map(|end| if hole.is_rest { most + 1 - end } else { end });
        for (value, left) in ends.filter_map(|end| path.split_at_checked(end)) {
            if let Some(mut params) = capture(later, left, tried) {
                params.splice(..0, hole.name.clone().map(|name| (name, decode(value))));
                return Some(params);
            }
        }
    }
    hole.is_optional.then(|| capture(later, path, tried))?
}

pub(crate) fn decode(text: &str) -> String {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
}
