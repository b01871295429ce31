//! The procedures of an RPC router.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::description::{About, Cell, Column, Described};
use crate::RelativePath;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Procedure {
    /// The keys that lead to it, as in `posts.list`.
    pub name: String,
    /// `query`, `mutation` or `subscription`.
    pub r#type: String,
    pub file: RelativePath,
    /// The procedure that it is built on, then its own named middleware.
    pub wrappers: Vec<String>,
    /// The name of its input's schema, or `inline`. It is left out if there is no input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
}

impl Described for Procedure {
    const ABOUT: About = About {
        heading: "Procedures",
        noun: "procedure",
        columns: &[Column("Procedure"), Column("Type"), Column("Built on"), Column("Input schema")],
        has_lenses: false,
        summary_label: Some("Routers"),
    };

    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn file(&self) -> Option<&RelativePath> {
        Some(&self.file)
    }

    fn detail(&self) -> Option<String> {
        let input = self.input.iter().map(|it| format!(", input: {it}"));
        Some(self.r#type.clone() + &input.collect::<String>())
    }

    fn cells(&self) -> Vec<Cell<'_>> {
        let input = match self.input.as_deref() {
            Some("inline") => Cell::Words("inline"),
            input => input.map_or(Cell::Words(""), Cell::Code),
        };
        let base = Cell::known(self.wrappers.first(), |base| Cell::Code(base));
        vec![Cell::Named(&self.name, &self.file), Cell::Text(&self.r#type), base, input]
    }

    fn summary_name(&self) -> Option<&str> {
        Some(self.name.rsplit_once('.')?.0)
    }
}
