//! The URLs for which a piece of middleware runs.

use agentsmap_code::machine::Text;

use super::paths::{is_mark, is_name_part, is_wide_mark};

/// Patterns and URLs are both as [`super::paths::marked_urls`] spells them.
#[derive(Clone)]
pub(super) struct Scope {
    pub patterns: Vec<String>,
    /// `/a` also covers `/a/b`.
    pub is_prefix: bool,
    /// `/a/*` also covers `/a`.
    pub star_takes_parent: bool,
    /// Letter case and a final slash count, and a `*` before the end is one segment.
    pub is_exact: bool,
}

/// For how many of a route's requests something runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cover {
    None,
    /// Some of them, or it cannot be told.
    Some,
    All,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part<'a> {
    Text(&'a str),
    Parameter,
    /// A parameter with a pattern, by its mark, or a mix of text and parameters. It is one segment.
    Narrow(&'a str),
    /// What is not known, or may span segments.
    Wide(&'a str),
    /// `*`, with the text before it.
    Rest {
        stem: &'a str,
        may_be_empty: bool,
    },
}

impl Scope {
    pub fn cover(&self, url: &str) -> Cover {
        let patterns: Vec<_> = self.patterns.iter().flat_map(|it| self.variants(it)).collect();
        let best = |own: &Vec<Part<'_>>| {
            patterns.iter().map(|it| self.matches(it, own)).max().unwrap_or(Cover::None)
        };
        let covers = self.variants(url).iter().map(best).collect::<Vec<_>>();
        covers
            .into_iter()
            .reduce(|a, b| if a == b { a } else { Cover::Some })
            .unwrap_or(Cover::Some)
    }

    pub fn has_every_url(&self) -> bool {
        self.patterns.iter().any(|pattern| match pattern.as_str() {
            "/" => self.is_prefix,
            "/*" => self.star_takes_parent,
            other => other == "/*?",
        })
    }

    /// False only if it covers no URL that starts with the segments of `prefix`.
    pub fn may_reach_below(&self, prefix: &str) -> bool {
        self.patterns.iter().any(|it| may_meet(it, prefix))
    }

    /// The parts of a URL, once for each way to leave out its optional parameters.
    fn variants<'a>(&self, url: &'a str) -> Vec<Vec<Part<'a>>> {
        const MAX_VARIANTS: usize = 16;
        let mut variants = vec![Vec::new()];
        for segment in url.split('/').filter(|it| !it.is_empty()) {
            let required = segment.strip_suffix('?').filter(|it| it.starts_with(':'));
            let (part, shorter) = match required {
                Some(_) if variants.len() >= MAX_VARIANTS => (Part::Wide(segment), Vec::new()),
                Some(required) => (Part::of(required), variants.clone()),
                None => (Part::of(segment), Vec::new()),
            };
            variants.iter_mut().for_each(|it| it.push(part));
            variants.extend(shorter);
        }
        if self.is_exact && url.len() > 1 && url.ends_with('/') {
            variants.iter_mut().for_each(|it| it.push(Part::Text("")));
        }
        variants
    }

    fn matches(&self, wanted: &[Part<'_>], own: &[Part<'_>]) -> Cover {
        let all_if = |holds: bool| if holds { Cover::All } else { Cover::None };
        let Some((&part, later)) = wanted.split_first() else {
            return match own.first() {
                Some(Part::Rest { stem: "", .. } | Part::Wide(_)) if !self.is_prefix => Cover::Some,
                first => all_if(self.is_prefix || first.is_none()),
            };
        };
        if let (Part::Rest { stem: "", may_be_empty }, []) = (part, later) {
            return match own.first() {
                _ if may_be_empty || self.star_takes_parent => Cover::All,
                Some(Part::Rest { stem: "", may_be_empty: true }) => Cover::Some,
                first => all_if(first.is_some()),
            };
        }
        let Some((&segment, rest)) = own.split_first() else {
            return if matches!(part, Part::Wide(_)) { Cover::Some } else { Cover::None };
        };
        let step = match (part, segment) {
            (Part::Rest { stem, .. }, Part::Text(text) | Part::Rest { stem: text, .. })
                if later.is_empty() && text.starts_with(stem) =>
            {
                return Cover::All;
            }
            _ if part == segment => Cover::All,
            (Part::Text(text), Part::Rest { stem, .. }) if !text.starts_with(stem) => Cover::None,
            (Part::Wide(_), _) | (_, Part::Wide(_) | Part::Rest { .. }) => return Cover::Some,
            (_, Part::Text("")) => Cover::None,
            (Part::Rest { stem, .. }, Part::Text(text)) if !text.starts_with(stem) => Cover::None,
            // The star may take several segments, of which the route has the rest.
            (Part::Rest { stem: "", .. }, _) if !self.is_exact => {
                let ends = (0..=rest.len()).map(|at| &rest[at..]);
                let has_more_stars =
                    later.iter().rev().skip(1).any(|it| matches!(it, Part::Rest { .. }));
                return match has_more_stars {
                    true => Cover::Some,
                    false => ends.map(|it| self.matches(later, it)).max().unwrap_or(Cover::None),
                };
            }
            (Part::Parameter | Part::Rest { stem: "", .. }, _) => Cover::All,
            (Part::Rest { .. }, _) => return Cover::Some,
            (Part::Text(a), Part::Text(b)) if self.is_exact || !a.eq_ignore_ascii_case(b) => {
                Cover::None
            }
            _ => Cover::Some,
        };
        if step == Cover::None { step } else { step.min(self.matches(later, rest)) }
    }
}

impl<'a> Part<'a> {
    fn of(segment: &'a str) -> Self {
        let is_odd = |text: &str| text.contains([':', '*', '?', '+', '(', '[', '{', '\\']);
        let name = segment.strip_prefix(':').map(|it| it.trim_start_matches(is_name_part));
        match (segment.strip_suffix('*').filter(|stem| !is_odd(stem)), name) {
            _ if segment.contains(Text::GAP) || segment.contains(is_wide_mark) => {
                Self::Wide(segment)
            }
            _ if segment == "*?" => Self::Rest { stem: "", may_be_empty: true },
            (Some(stem), _) => Self::Rest { stem, may_be_empty: false },
            (_, Some("")) => Self::Parameter,
            (_, Some(mark)) if mark.chars().all(is_mark) => Self::Narrow(mark),
            _ if segment.contains(['*', '+', '(', '{']) => Self::Wide(segment),
            _ if is_odd(segment) => Self::Narrow(segment),
            _ => Self::Text(segment),
        }
    }
}

/// False only if the two paths differ in the plain segments that they start with.
fn may_meet(one: &str, other: &str) -> bool {
    fn plain_start(url: &str) -> impl Iterator<Item = &str> {
        let is_plain =
            |it: &&str| it.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(&it));
        url.split('/').filter(|it| !it.is_empty()).take_while(is_plain)
    }
    plain_start(one).zip(plain_start(other)).all(|(a, b)| a.eq_ignore_ascii_case(b))
}
