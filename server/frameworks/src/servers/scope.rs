//! The URLs for which a piece of middleware runs.

/// Patterns and URLs are both in our own spelling.
#[derive(Clone)]
pub(super) struct Scope {
    pub patterns: Vec<String>,
    /// `/a` also covers `/a/b`.
    pub is_prefix: bool,
    /// `/a/*` also covers `/a`.
    pub star_takes_parent: bool,
}

impl Scope {
    pub fn covers(&self, url: &str) -> bool {
        self.patterns.iter().any(|pattern| self.matches(pattern, url))
    }

    /// False only if it covers no URL that starts with the segments of `prefix`.
    pub fn may_reach_below(&self, prefix: &str) -> bool {
        fn plain_start(url: &str) -> impl Iterator<Item = &str> {
            let is_plain =
                |it: &&str| it.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(&it));
            url.split('/').filter(|it| !it.is_empty()).take_while(is_plain)
        }
        self.patterns.iter().any(|it| plain_start(it).zip(plain_start(prefix)).all(|(a, b)| a == b))
    }

    fn matches(&self, pattern: &str, url: &str) -> bool {
        let mut wanted = pattern.split('/').filter(|it| !it.is_empty()).peekable();
        let mut segments = url.split('/').filter(|it| !it.is_empty());
        while let Some(part) = wanted.next() {
            let is_last = wanted.peek().is_none();
            match (part, segments.next()) {
                ("*?", _) => return true,
                ("*", None) => return is_last && self.star_takes_parent,
                (_, None) if part.ends_with('?') => {}
                (_, Some(own)) if let Some(stem) = part.strip_suffix('*') => {
                    if is_last || !own.starts_with(stem) {
                        return own.starts_with(stem);
                    }
                }
                (_, Some(own)) if own == part || part.starts_with(':') => {}
                _ => return false,
            }
        }
        self.is_prefix || segments.next().is_none()
    }
}
