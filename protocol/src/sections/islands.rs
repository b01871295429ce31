//! The components that run in the browser.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::description::{About, Cell, Column, Described};
use crate::RelativePath;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Island {
    pub name: String,
    pub file: RelativePath,
    pub props: Option<Vec<Prop>>,
    pub hydration: Option<String>,
    pub used_by: Vec<RelativePath>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Prop {
    pub name: String,
    pub r#type: Option<String>,
    pub optional: bool,
}

impl Island {
    pub const HYDRATES: Column = Column("Hydrates");
}

impl Described for Island {
    const ABOUT: About = About {
        heading: "Islands",
        noun: "island",
        columns: &[Column("Island"), Column("Props"), Self::HYDRATES, Column("Used by")],
        has_lenses: true,
        summary_label: None,
    };

    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn file(&self) -> Option<&RelativePath> {
        Some(&self.file)
    }

    fn detail(&self) -> Option<String> {
        Some(self.props.as_ref()?.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(", "))
    }

    fn cells(&self) -> Vec<Cell<'_>> {
        vec![
            Cell::Named(&self.name, &self.file),
            Cell::list(self.props.as_deref(), |prop| Cell::Field {
                name: &prop.name,
                is_optional: prop.optional,
                r#type: prop.r#type.as_deref(),
            }),
            Cell::known(self.hydration.as_deref(), Cell::Code),
            Cell::Files(&self.used_by),
        ]
    }
}
