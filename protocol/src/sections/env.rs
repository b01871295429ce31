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
    /// The app keeps it from the browser. That alone does not make it a secret.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub server_side: bool,
    pub description: Option<String>,
    pub used_by: Vec<RelativePath>,
}

impl Described for EnvVar {
    const ABOUT: About = About {
        heading: "Env vars",
        noun: "env var",
        columns: &[Column("Variable"), Column("Is"), Column("Configures"), Column("Read by")],
        has_lenses: false,
        summary_label: Some("Env vars known to be required"),
    };

    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn file(&self) -> Option<&RelativePath> {
        None
    }

    fn detail(&self) -> Option<String> {
        let need = self.required.map(|required| if required { "required" } else { "optional" });
        let parts: Vec<&str> = need.into_iter().chain(self.description.as_deref()).collect();
        (!parts.is_empty()).then(|| parts.join("; "))
    }

    fn cells(&self) -> Vec<Cell<'_>> {
        let need = Cell::known(self.required, |required| {
            Cell::Words(if required { "required" } else { "optional" })
        });
        vec![
            Cell::Code(&self.name),
            match (self.secret, self.server_side) {
                (Some(true), _) => Cell::List(vec![need, Cell::Words("secret")]),
                (_, true) if self.required.is_none() => Cell::Words("server-side"),
                (_, true) => Cell::List(vec![need, Cell::Words("server-side")]),
                _ => need,
            },
            Cell::known(self.description.as_deref(), Cell::Text),
            Cell::Files(&self.used_by),
        ]
    }

    fn summary_name(&self) -> Option<&str> {
        (self.required == Some(true)).then_some(&self.name)
    }
}
