//! The environment variables that an app declares or reads.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::description::{About, Cell, Column, Described};
use crate::RelativePath;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EnvVar {
    pub name: String,
    pub required: Option<bool>,
    pub secret: Option<bool>,
    pub description: Option<String>,
    pub used_by: Vec<RelativePath>,
}

impl Described for EnvVar {
    const ABOUT: About = About {
        heading: "Env vars",
        noun: "env var",
        columns: &[Column("Variable"), Column("Is"), Column("Configures"), Column("Read by")],
        has_lenses: false,
    };

    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn file(&self) -> Option<&RelativePath> {
        None
    }

    fn detail(&self) -> Option<String> {
        self.description.clone()
    }

    fn cells(&self) -> Vec<Cell<'_>> {
        let need = Cell::known(self.required, |required| {
            Cell::Words(if required { "required" } else { "optional" })
        });
        vec![
            Cell::Code(&self.name),
            if self.secret == Some(true) {
                Cell::List(vec![need, Cell::Words("secret")])
            } else {
                need
            },
            Cell::known(self.description.as_deref(), Cell::Text),
            Cell::Files(&self.used_by),
        ]
    }
}
