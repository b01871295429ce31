//! The text of the block: which form each section takes, so that the whole fits its budget.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use agentsmap_db::{File, settings};
use agentsmap_frameworks::apps::{self, AppId};
use agentsmap_frameworks::{Db, Prose};
use agentsmap_protocol::{Placement, Section, Worth};
use agentsmap_text::formatters;

use crate::notice::{DETAILS, NOTICE};
use crate::section::{self, Form};
use crate::tables::Table;
use crate::{conventions, index};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Rendered {
    pub body: Arc<str>,
    /// The sections that have a file of their own.
    pub files: BTreeMap<Section, Arc<str>>,
    forms: BTreeMap<Section, Form>,
}

/// How the app's block shows `section`.
pub fn form(db: &dyn Db, app: AppId, section: Section) -> Form {
    render(db, app.root, app).forms.get(&section).copied().unwrap_or(Form::Hidden)
}

fn placement(db: &dyn Db, app: AppId, section: Section) -> Placement {
    let chosen = settings::settings(db, app.root).sections.get(&section).copied();
    chosen.unwrap_or(apps::layout(db, app).placement)
}

struct Part<'db> {
    section: Section,
    opening: &'db Prose,
    form: Form,
    text: String,
}

#[salsa::tracked]
pub(super) fn render(db: &dyn Db, root: File, app: AppId) -> Rendered {
    let layout = apps::layout(db, app);
    let (notice, index) = (format!("{NOTICE} {DETAILS}\n"), index::index(db, root));
    let mut parts: Vec<Part<'_>> = Vec::new();
    for (section, opening) in &layout.sections {
        let form = fullest_form(db, app, *section);
        parts.push(Part {
            section: *section,
            opening,
            form,
            text: section::text(db, app, *section, opening, form),
        });
    }
    let frame = formatters::update_block(b"", layout.markers, &format!("{notice}{index}"));
    let room = settings::settings(db, root)
        .block_budget
        .saturating_sub(frame.map_or(0, |it| it.len() as u64));
    fit(db, app, &mut parts, room);

    let in_file = |part: &Part<'_>| {
        let text = section::text(db, app, part.section, part.opening, Form::AllColumns);
        (part.section, format!("{notice}{text}").into())
    };
    Rendered {
        body: format!(
            "{notice}{}{index}",
            parts.iter().map(|it| it.text.as_str()).collect::<String>()
        )
        .into(),
        files: parts.iter().filter(|part| part.form == Form::File).map(in_file).collect(),
        forms: parts.iter().map(|part| (part.section, part.form)).collect(),
    }
}

fn fullest_form(db: &dyn Db, app: AppId, section: Section) -> Form {
    let has_something = || {
        section == Section::Routes
            || !apps::shown_facts(db, app).items_in(section).is_empty()
            || apps::layout(db, app).remarks.iter().any(|remark| remark.0 == section)
            || !conventions::paragraphs(db, app, section).is_empty()
    };
    match placement(db, app, section) {
        Placement::Auto if has_something() => Form::Rows,
        Placement::Auto | Placement::Off => Form::Hidden,
        Placement::Inline => Form::AllColumns,
        Placement::Summary => Form::Summary,
        Placement::File => Form::File,
    }
}

/// Shortens the sections whose placement is `auto` until the parts have at most `room` bytes.
fn fit(db: &dyn Db, app: AppId, parts: &mut [Part<'_>], room: u64) {
    for form in [Form::Summary, Form::Pointer] {
        let is_free = |it: &Part<'_>| {
            it.form != Form::Hidden && placement(db, app, it.section) == Placement::Auto
        };
        let mut order: Vec<usize> =
            (0..parts.len()).filter(|index| is_free(&parts[*index])).collect();
        order.sort_by_cached_key(|index| {
            let Part { section, text, .. } = &parts[*index];
            // No file tree shows routes that are declared in code.
            let is_in_code = *section == Section::Routes && app.framework().is_server();
            let (worth, size) =
                (if is_in_code { Worth::Hidden } else { section.about().worth }, text.len());
            // Such a section's summary is its conventions, which are worth more than any list of names.
            let is_kept_longest = form == Form::Pointer && worth < Worth::Named;
            let says_little = Table::new(db, app, *section).is_mostly_unknown();
            (is_kept_longest, if says_little { Worth::Searchable } else { worth }, Reverse(size))
        });
        for index in order {
            if parts.iter().map(|part| part.text.len() as u64).sum::<u64>() <= room {
                return;
            }
            let part = &mut parts[index];
            let text = section::text(db, app, part.section, part.opening, form);
            if text.len() < part.text.len() {
                (part.form, part.text) = (form, text);
            }
        }
    }
}
