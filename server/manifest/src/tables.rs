//! From a section's typed rows to its table.

use agentsmap_frameworks::Db;
use agentsmap_frameworks::apps::{self, AppId};
use agentsmap_protocol::{Cell, Column, Row, Section};

use crate::cells::Cells;

pub struct Table<'db> {
    cells: Cells<'db>,
    rows: Vec<Row<'db>>,
    /// The columns that are shown, each with its place among a row's cells.
    columns: Vec<(usize, Column)>,
}

impl<'db> Table<'db> {
    pub fn new(db: &'db dyn Db, app: AppId, section: Section) -> Self {
        let omitted = apps::layout(db, app).omitted_columns;
        let columns = section.about().columns.iter().copied().enumerate();
        Self {
            cells: Cells { db, app, section },
            rows: apps::shown_facts(db, app).rows_in(section),
            columns: columns.filter(|(_, column)| !omitted.contains(column)).collect(),
        }
    }

    /// Leaves out each column in which no row has a fact.
    pub fn without_blank_columns(mut self) -> Self {
        let is_blank = |cell: &Cell<'_>| {
            matches!(cell, Cell::Unknown | Cell::Words("") | Cell::Text("") | Cell::Files([]))
        };
        self.columns
            .retain(|&(at, _)| at == 0 || !self.rows.iter().all(|row| is_blank(&row.cells[at])));
        self
    }

    /// It is empty if the section has no item, and has no final line ending.
    pub fn text(&self) -> String {
        let headings: Vec<&str> = self.columns.iter().map(|(_, column)| column.0).collect();
        let rows = self.rows.iter().map(|row| self.written(row).map(|(_, cell)| cell).collect());
        markdown(&headings, rows)
    }

    /// The headings and cells of one item's row, for use outside a table.
    pub fn cells(&self, name: &str) -> Option<Vec<(&'static str, String)>> {
        let row = self.rows.iter().find(|row| row.name.unwrap_or_default() == name)?;
        Some(self.written(row).map(|(column, cell)| (column.0, cell.replace("\\|", "|"))).collect())
    }

    fn written(&self, row: &Row<'_>) -> impl Iterator<Item = (Column, String)> {
        self.columns.iter().map(move |&(at, column)| (column, self.cells.write(&row.cells[at])))
    }
}

/// A table of cells that are escaped already. It is empty if there is no row.
pub(crate) fn markdown(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut lines = String::new();
    for row in rows {
        lines += "\n|";
        for cell in row {
            lines.extend([" ", &cell, if cell.is_empty() { "|" } else { " |" }]);
        }
    }
    if lines.is_empty() {
        return lines;
    }
    format!("| {} |\n|{}{lines}", headings.join(" | "), "---|".repeat(headings.len()))
}
