//! The sections of an app's map. A new one is a file here, and a line in the list below.

mod description;

pub use description::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::RelativePath;

/// Declares [`Section`] and [`App`]. A line gives a variant, its key, which also names its module and its field, and the type of its items.
macro_rules! sections {
    ($($(#[$field:meta])* $section:ident => $key:ident: $item:ident,)*) => {
        $(pub use $key::*;)*

        #[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        pub struct App {
            pub root: RelativePath,
            pub framework: String,
            $($(#[$field])* pub $key: Vec<$item>,)*
            /// What could not be followed. A section that is named here may lack items or facts.
            #[serde(default)]
            pub partial: Vec<Unfollowed>,
        }

        #[derive(
            Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
        )]
        #[serde(rename_all = "lowercase")]
        pub enum Section {
            $($section,)*
        }

        impl Section {
            pub const ALL: [Self; [$(Self::$section),*].len()] = [$(Self::$section),*];

            /// Its name in the settings and in the inventory.
            pub fn key(self) -> &'static str {
                match self {
                    $(Self::$section => stringify!($key),)*
                }
            }

            pub fn about(self) -> &'static About {
                match self {
                    $(Self::$section => &$item::ABOUT,)*
                }
            }
        }

        impl App {
            pub fn empty(root: RelativePath, framework: &str) -> Self {
                Self { root, framework: framework.to_owned(), $($key: Vec::new(),)* partial: Vec::new() }
            }

            pub fn items_in(&self, section: Section) -> Vec<Item<'_>> {
                match section {
                    $(Section::$section => self.$key.iter().map(|it| Item::of(section, it)).collect(),)*
                }
            }

            /// In the order of [`App::items_in`].
            pub fn rows_in(&self, section: Section) -> Vec<Row<'_>> {
                match section {
                    $(Section::$section => self.$key.iter().map(Row::of).collect(),)*
                }
            }
        }
    };
}

mod actions;
mod agents;
mod env;
mod islands;
mod jobs;
mod middleware;
mod models;
mod procedures;
mod rewrites;
mod routes;
mod tools;

sections! {
    Routes => routes: Route,
    Islands => islands: Island,
    Agents => agents: Agent,
    Tools => tools: Tool,
    Jobs => jobs: Job,
    /// In order of execution.
    Middleware => middleware: Middleware,
    Env => env: EnvVar,
    /// Server actions and form actions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    Actions => actions: Action,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    Models => models: DataModel,
    /// In the order of the config.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    Rewrites => rewrites: Rewrite,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    Procedures => procedures: Procedure,
}

impl Section {
    pub fn heading(self) -> &'static str {
        self.about().heading
    }

    /// What one of its items is called.
    pub fn noun(self) -> &'static str {
        self.about().noun
    }
}

/// Something in the code that bears on a section, and that was not understood.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Unfollowed {
    pub section: Section,
    pub file: RelativePath,
    /// A clause without a full stop. Its wording may change.
    pub reason: String,
}

impl App {
    pub fn unfollowed_in(&self, section: Section) -> impl Iterator<Item = &Unfollowed> {
        self.partial.iter().filter(move |it| it.section == section)
    }

    /// The items of every section, in the order of the inventory.
    pub fn items(&self) -> Vec<Item<'_>> {
        Section::ALL.into_iter().flat_map(|section| self.items_in(section)).collect()
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Item<'a> {
    pub section: Section,
    /// A route's name is its URL.
    pub name: &'a str,
    /// Its main fact, such as a route's methods.
    pub detail: String,
    /// An env var has none.
    pub file: Option<&'a RelativePath>,
}

impl<'a> Item<'a> {
    fn of(section: Section, item: &'a impl Described) -> Self {
        let detail = item.detail().unwrap_or_else(|| UNKNOWN.to_owned());
        Self { section, name: item.name().unwrap_or(UNKNOWN), detail, file: item.file() }
    }
}

/// An item, as a row of its section's table.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row<'a> {
    pub name: Option<&'a str>,
    pub cells: Vec<Cell<'a>>,
    pub summary_name: Option<&'a str>,
}

impl<'a> Row<'a> {
    fn of(item: &'a impl Described) -> Self {
        Self { name: item.name(), cells: item.cells(), summary_name: item.summary_name() }
    }
}
