//! The URLs that a config sends elsewhere.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::description::{About, Cell, Column, Described};
use crate::RelativePath;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Rewrite {
    /// The pattern of paths, as the config writes it.
    pub source: String,
    pub destination: Option<String>,
    /// The browser is sent to the destination. Otherwise the destination is served in its place.
    pub redirect: bool,
    /// It applies only to some requests, such as those for one host.
    pub conditional: bool,
    pub file: RelativePath,
}

impl Described for Rewrite {
    const ABOUT: About = About {
        heading: "Rewrites and redirects",
        noun: "rewrite",
        columns: &[Column("Path"), Column("Is")],
        has_lenses: false,
        summary_label: None,
    };

    fn name(&self) -> Option<&str> {
        Some(&self.source)
    }

    fn file(&self) -> Option<&RelativePath> {
        Some(&self.file)
    }

    fn detail(&self) -> Option<String> {
        let (verb, condition) = self.wording();
        Some(format!("{verb}{}{condition}", self.destination.as_deref()?))
    }

    fn cells(&self) -> Vec<Cell<'_>> {
        let (verb, condition) = self.wording();
        let destination = match &self.destination {
            Some(destination) => Cell::Code(destination),
            None => Cell::Words("a computed address"),
        };
        vec![
            Cell::Code(&self.source),
            Cell::Phrase(vec![Cell::Words(verb), destination, Cell::Words(condition)]),
        ]
    }
}

impl Rewrite {
    /// Whether a request for `path` can match the pattern `source`, by the text before its wildcards.
    pub fn may_match(source: &str, path: &str) -> bool {
        match source.trim_start_matches('^').split_once([':', '(', '*', '{', '.']) {
            Some((start, _)) => format!("{path}/").starts_with(start),
            None => source == path,
        }
    }

    /// The words before and after the destination.
    fn wording(&self) -> (&'static str, &'static str) {
        let verb = if self.redirect { "redirected to " } else { "rewritten to " };
        (verb, if self.conditional { ", for some requests" } else { "" })
    }
}
