//! The URLs that an app serves.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::description::{About, Cell, Column, Described};
use crate::{Method, RelativePath, Segment, Shape};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Route {
    pub file: RelativePath,
    /// With `:name` for a parameter, `*` for the rest of a path, and `<unknown>` for a part that could
    /// not be determined.
    pub url: String,
    pub methods: Option<Vec<Method>>,
    pub kind: RouteKind,
    /// The agent or plugin that adds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    /// The functions that answer its requests. A page has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub handlers: Vec<Handler>,
    /// The code adds it only under a condition.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub conditional: bool,
    /// The env vars whose defaults the URL rests on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub defaults: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Handler {
    /// `null` if it takes any method, or if its methods could not be determined.
    pub method: Option<Method>,
    /// What surely runs for every request to it, outermost first, as the source names them.
    pub wrappers: Vec<String>,
    /// What runs under a condition, or for some of its URLs.
    #[serde(default)]
    pub maybe: Vec<String>,
    /// Something on a request's way to it was not followed, so it may have other wrappers too.
    #[serde(default)]
    pub doubted: bool,
    /// The functions from the project's other files that it calls directly.
    pub calls: Vec<String>,
    /// The literal options of each wrapper, and the boolean ones of each call, by its name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub options: BTreeMap<String, BTreeMap<String, Value>>,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum RouteKind {
    Page,
    Api,
    Agent,
    Plugin,
}

impl Route {
    pub const UNKNOWN_PART: &str = "<unknown>";

    /// A route that a file of the app declares.
    pub fn new(
        file: RelativePath,
        url: String,
        methods: Option<Vec<Method>>,
        kind: RouteKind,
    ) -> Self {
        Self {
            file,
            url,
            methods,
            kind,
            owner: None,
            handlers: Vec::new(),
            conditional: false,
            defaults: Vec::new(),
        }
    }

    pub fn segments(&self) -> impl Iterator<Item = Segment<'_>> {
        Segment::all_of(&self.url)
    }

    /// Its identity to a router: two routes of one shape compete for the same requests.
    pub fn shape(&self) -> Shape<'_> {
        Shape(&self.url)
    }
}

impl Described for Route {
    const ABOUT: About = About {
        heading: "Routes",
        noun: "route",
        columns: &[Column("URL"), Column("Methods")],
        has_lenses: true,
        summary_label: None,
    };

    fn name(&self) -> Option<&str> {
        Some(&self.url)
    }

    fn file(&self) -> Option<&RelativePath> {
        Some(&self.file)
    }

    fn detail(&self) -> Option<String> {
        Some(self.methods.as_ref()?.iter().map(|it| it.as_str()).collect::<Vec<_>>().join(", "))
    }

    fn cells(&self) -> Vec<Cell<'_>> {
        let (url, owner) =
            (Cell::Code(&self.url), Cell::Code(self.owner.as_deref().unwrap_or_default()));
        let first = match self.kind {
            RouteKind::Agent => url.noting([Cell::Words("agent "), owner]),
            RouteKind::Plugin => url.noting([
                Cell::Words("plugin "),
                owner,
                Cell::Words(", "),
                Cell::File(&self.file),
            ]),
            RouteKind::Page | RouteKind::Api => Cell::Named(&self.url, &self.file),
        };
        let methods = Cell::list(self.methods.as_deref(), |method| Cell::Words(method.as_str()));
        vec![
            first,
            if self.conditional { methods.noting([Cell::Words("conditional")]) } else { methods },
        ]
    }
}
