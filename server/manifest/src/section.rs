//! The text of one section, in each of its forms.

use agentsmap_frameworks::apps::{self, AppId};
use agentsmap_frameworks::{Db, Prose};
use agentsmap_protocol::Section;
use agentsmap_text::cell;

use crate::prose::markdown;
use crate::tables::Table;
use crate::targets::section_file;
use crate::{conventions, mounts};

/// How a block shows a section.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// A row for each item, in all of the framework's columns.
    AllColumns,
    /// The same, without the columns that say nothing.
    Rows,
    /// The conventions or the names, and the command that gives the rows.
    Summary,
    /// Little more than that command.
    Pointer,
    /// The name of the file that has the rows.
    File,
    Hidden,
}

impl Form {
    pub fn has_rows(self) -> bool {
        matches!(self, Self::AllColumns | Self::Rows)
    }
}

pub(crate) fn text(
    db: &dyn Db,
    app: AppId,
    section: Section,
    opening: &Prose,
    form: Form,
) -> String {
    let opening = markdown(opening);
    let heading = format!("\n## {}\n", section.heading());
    let remarks = apps::layout(db, app).remarks.iter().filter(|remark| remark.0 == section);
    let remarks = remarks.map(|remark| markdown(&remark.1)).collect::<Vec<_>>().join(" ");
    let pointer = || {
        let parts = [
            opening.as_str(),
            &remarks,
            &format!("List them with `agentsmap list {}`.", section.key()),
        ];
        parts.iter().filter(|part| !part.is_empty()).copied().collect::<Vec<_>>().join(" ")
    };
    let conventions = || conventions::paragraphs(db, app, section);
    let mut paragraphs = match form {
        Form::Hidden => return String::new(),
        Form::File => vec![format!("Read `{}`.", section_file(section))],
        Form::Pointer => {
            [pointer()].into_iter().chain(conventions::briefly(db, app, section)).collect()
        }
        Form::Summary => [vec![pointer()], conventions(), vec![names(db, app, section)]].concat(),
        Form::AllColumns | Form::Rows => {
            let table = Table::new(db, app, section);
            let table = if form == Form::Rows { table.without_blank_columns() } else { table };
            [vec![opening.clone()], conventions(), vec![table.text(), remarks.clone()]].concat()
        }
    };
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    format!("{heading}{}\n", paragraphs.join("\n\n"))
}

/// The line of a summary that names its items. It is empty if the section has none.
fn names(db: &dyn Db, app: AppId, section: Section) -> String {
    if section == Section::Routes {
        return mounts::table(db, app);
    }
    let Some(label) = section.about().summary_label else { return String::new() };
    let rows = apps::shown_facts(db, app).rows_in(section).into_iter();
    let mut names: Vec<String> = rows.filter_map(|row| row.summary_name).map(cell::code).collect();
    names.dedup();
    if names.is_empty() { String::new() } else { format!("{label}: {}.", names.join(", ")) }
}
