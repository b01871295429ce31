//! The text of one section, in each of its forms.

use agentsmap_frameworks::apps::{self, AppId};
use agentsmap_frameworks::{Db, Prose};
use agentsmap_protocol::Section;
use agentsmap_text::cell;
use rustc_hash::FxHashSet;

use crate::prose::markdown;
use crate::tables::Table;
use crate::targets::section_file;
use crate::{conventions, mounts};

/// How a block shows a section, from the longest form to the shortest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// A row for each item, in all of the framework's columns.
    AllColumns,
    /// The same, without the columns that say nothing.
    Rows,
    /// The conventions and the names, and the command that gives the rows.
    Summary,
    /// What no single file shows: the conventions, and names or URLs that are declared in code.
    Brief,
    /// The widest conventions alone.
    Terse,
    /// Only a line that says where the items are.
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
        Form::Hidden | Form::Pointer => Vec::new(),
        Form::File => vec![format!("Read `{}`.", section_file(section))],
        Form::Terse => conventions::briefly(db, app, section).into_iter().collect(),
        Form::Brief => match section {
            Section::Routes if app.framework().is_server() => [
                vec![opening.clone()],
                conventions(),
                vec![mounts::table(db, app), remarks.clone()],
            ]
            .concat(),
            Section::Tools | Section::Agents => vec![names(db, app, section)],
            _ => conventions(),
        },
        Form::Summary => [vec![pointer()], conventions(), vec![names(db, app, section)]].concat(),
        Form::AllColumns | Form::Rows => {
            let table = Table::new(db, app, section);
            let table = if form == Form::Rows { table.without_blank_columns() } else { table };
            [vec![opening.clone()], conventions(), vec![table.text(), remarks.clone()]].concat()
        }
    };
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    if paragraphs.is_empty() && !form.has_rows() {
        return String::new();
    }
    format!("{heading}{}\n", paragraphs.join("\n\n"))
}

/// The line of a summary that names its items. It is empty if the section has none.
pub(crate) fn names(db: &dyn Db, app: AppId, section: Section) -> String {
    if section == Section::Routes {
        return mounts::table(db, app);
    }
    let Some(label) = section.about().summary_label else { return String::new() };
    let rows = apps::shown_facts(db, app).rows_in(section).into_iter();
    let mut names: Vec<String> = rows.filter_map(|row| row.summary_name).map(cell::code).collect();
    let mut seen = FxHashSet::default();
    names.retain(|name| seen.insert(name.clone()));
    if names.is_empty() { String::new() } else { format!("{label}: {}.", names.join(", ")) }
}
