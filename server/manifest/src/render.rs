//! The text of the block. Each section takes the form that it is worth, and then gives way until the
//! whole fits.

use std::collections::BTreeMap;
use std::sync::Arc;

use agentsmap_db::{File, project, settings};
use agentsmap_frameworks::apps::{self, AppId};
use agentsmap_frameworks::{Db, Piece, Prose};
use agentsmap_protocol::{Placement, Section};

use crate::notice::{DETAILS, NOTICE};
use crate::section::{self, Form};
use crate::{index, pointers, room};

/// A longer table of routes or procedures would change with too many commits.
const MAX_ROWS: usize = 25;
/// Tools with longer descriptions than this, all told, are only named.
const MAX_TOOL_BYTES: usize = 1024;
/// A longer list of required variables is a copy of their schema.
const MAX_REQUIRED: usize = 15;

/// The steps by which a block shrinks. Each takes a section down to at most that form.
const CUTS: &[(Form, &[Section])] = &[
    (
        Form::Brief,
        &[
            Section::Middleware,
            Section::Tools,
            Section::Agents,
            Section::Procedures,
            Section::Routes,
        ],
    ),
    (Form::Pointer, &[Section::Tools, Section::Agents]),
    (Form::Terse, &[Section::Actions, Section::Procedures, Section::Routes]),
    (Form::Pointer, &[Section::Actions, Section::Procedures, Section::Routes]),
    (Form::Hidden, &Section::ALL),
];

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
    let (notice, index) = (format!("{NOTICE} {DETAILS}\n"), index::index(db, root));
    let part = |section: Section, opening, form: Form| Part {
        section,
        opening,
        form,
        text: section::text(db, app, section, opening, form),
    };
    let sections = apps::layout(db, app).sections.iter();
    let mut parts: Vec<Part<'_>> = sections
        .map(|(section, opening)| part(*section, opening, worthy_form(db, app, *section)))
        .collect();
    let body = |parts: &[Part<'_>]| {
        let lines: Vec<String> = parts.iter().flat_map(|it| where_lines(db, app, it)).collect();
        let texts: String = parts.iter().map(|it| it.text.as_str()).collect();
        format!("{notice}{texts}{}{index}", pointers::section(&lines))
    };
    let room = room::of(db, root, Some(app));
    let mut text = body(&parts);
    for (form, section) in CUTS.iter().flat_map(|(form, all)| all.iter().map(|it| (*form, *it))) {
        let is_it = |it: &&mut Part<'_>| it.section == section && it.form < form;
        if text.len() as u64 > room
            && placement(db, app, section) == Placement::Auto
            && let Some(old) = parts.iter_mut().find(is_it)
        {
            *old = part(section, old.opening, form);
            text = body(&parts);
        }
    }

    let in_file = |part: &Part<'_>| {
        let text = section::text(db, app, part.section, part.opening, Form::AllColumns);
        (part.section, format!("{notice}{text}").into())
    };
    Rendered {
        body: text.into(),
        files: parts.iter().filter(|part| part.form == Form::File).map(in_file).collect(),
        forms: parts.iter().map(|part| (part.section, part.form)).collect(),
    }
}

fn worthy_form(db: &dyn Db, app: AppId, section: Section) -> Form {
    let count = apps::shown_facts(db, app).items_in(section).len();
    let is_server = app.framework().is_server();
    let is_worth_rows = || match section {
        Section::Routes => count <= MAX_ROWS || is_server,
        Section::Procedures => (1..=MAX_ROWS).contains(&count),
        Section::Tools | Section::Agents => {
            count > 0
                && section::text(db, app, section, &Prose::default(), Form::Rows).len()
                    <= MAX_TOOL_BYTES
        }
        Section::Middleware => is_server && has_own_middleware(db, app),
        _ => false,
    };
    match placement(db, app, section) {
        Placement::Auto if is_worth_rows() => Form::Rows,
        Placement::Auto => Form::Brief,
        Placement::Off => Form::Hidden,
        Placement::Inline => Form::AllColumns,
        Placement::Summary => Form::Summary,
        Placement::File => Form::File,
    }
}

/// Whether something runs before a server's routes that the file of its set-up does not show in full.
fn has_own_middleware(db: &dyn Db, app: AppId) -> bool {
    let opening = apps::layout(db, app).sections.iter().filter(|it| it.0 == Section::Routes);
    let set_up: Vec<&Piece> = opening.flat_map(|it| it.1.pieces()).collect();
    apps::shown_facts(db, app).middleware.iter().filter(|it| !it.late).any(|it| {
        let path = project::in_app(db, app.root, &it.file.under(project::root(db)));
        !set_up.contains(&&Piece::Name(path))
    })
}

fn where_lines(db: &dyn Db, app: AppId, part: &Part<'_>) -> Vec<String> {
    if !(Form::Brief..=Form::Pointer).contains(&part.form) {
        return Vec::new();
    }
    let mut lines = pointers::own(db, app, part.section);
    let required = apps::shown_facts(db, app).env.iter().filter(|it| it.required == Some(true));
    if part.section == Section::Env && (1..=MAX_REQUIRED).contains(&required.count()) {
        lines.push(section::names(db, app, Section::Env));
    }
    lines
}
