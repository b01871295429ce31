//! The tables of an app's database, as its ORM declares them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::description::{About, Cell, Column, Described};
use crate::RelativePath;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct DataModel {
    pub name: String,
    pub file: RelativePath,
    /// Its name in the database.
    pub table: Option<String>,
    pub fields: Vec<Field>,
    /// It may have more fields than those that could be read.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Field {
    pub name: String,
    /// As the schema writes it.
    pub r#type: Option<String>,
    /// Whether it may be null.
    pub optional: Option<bool>,
}

impl Described for DataModel {
    const ABOUT: About = About {
        heading: "Data",
        noun: "model",
        columns: &[Column("Model"), Column("Table"), Column("Fields")],
        has_lenses: false,
        summary_label: Some("Models"),
    };

    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn file(&self) -> Option<&RelativePath> {
        Some(&self.file)
    }

    fn detail(&self) -> Option<String> {
        Some(self.fields.iter().map(|field| field.name.as_str()).collect::<Vec<_>>().join(", "))
    }

    fn cells(&self) -> Vec<Cell<'_>> {
        let fields = self.fields.iter().map(|field| match field.optional {
            Some(is_optional) => {
                Cell::Field { name: &field.name, is_optional, r#type: field.r#type.as_deref() }
            }
            None => Cell::Code(&field.name).noting([Cell::Unknown]),
        });
        let table = match self.table.as_deref() {
            Some(table) if table == self.name => Cell::Words(""),
            table => Cell::known(table, Cell::Code),
        };
        let more = self.partial.then(|| Cell::Words("others").noting([Cell::Unknown]));
        vec![Cell::Code(&self.name), table, Cell::List(fields.chain(more).collect())]
    }
}
