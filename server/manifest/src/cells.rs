//! From a typed cell to Markdown.

use agentsmap_db::{project, settings};
use agentsmap_frameworks::Db;
use agentsmap_frameworks::apps::{self, AppId};
use agentsmap_protocol::{Cell, RelativePath, RouteKind, SchemaStyle, Section, UNKNOWN};
use agentsmap_text::{cell, secrets};

use crate::typescript;

/// More files than this in one cell help no reader.
const MAX_LISTED_FILES: usize = 5;

/// Writes the cells of one section of one app.
#[derive(Clone, Copy)]
pub(crate) struct Cells<'db> {
    pub db: &'db dyn Db,
    pub app: AppId,
    pub section: Section,
}

impl Cells<'_> {
    pub fn write(self, cell: &Cell<'_>) -> String {
        let each = |parts: &[Cell<'_>]| parts.iter().map(|it| self.write(it)).collect::<Vec<_>>();
        match cell {
            Cell::Unknown => UNKNOWN.to_owned(),
            Cell::Words(words) => (*words).to_owned(),
            Cell::TypeOrText(text) if typescript::looks_like_type(text) => cell::code(text),
            Cell::Text(text) | Cell::TypeOrText(text) => cell::text(&secrets::masked(text)),
            Cell::Code(code) => cell::code(code),
            Cell::Schema(schema) => match settings::settings(self.db, self.app.root).schema_style {
                SchemaStyle::JsonSchema => cell::json(&secrets::masked(&schema.to_string())),
                SchemaStyle::Typescript => {
                    cell::json(&secrets::masked(&typescript::of_schema(schema)))
                }
            },
            Cell::Field { name, is_optional, r#type } => {
                let name =
                    format!("{}{}", typescript::key(name), if *is_optional { "?" } else { "" });
                match r#type {
                    Some(text) => cell::code(&format!("{name}: {text}")),
                    None => format!("{} ({UNKNOWN})", cell::code(&name)),
                }
            }
            Cell::File(file) => self.file(file),
            Cell::Files(files) => self.files(files),
            Cell::Named(name, file) => self.named(name, file),
            Cell::Trigger(request, file) => {
                cell::code(request) + if self.serves(file, request) { "" } else { " (not served)" }
            }
            Cell::List(parts) if parts.is_empty() => "none".to_owned(),
            Cell::List(parts) => each(parts).join(", "),
            Cell::Phrase(parts) => each(parts).concat(),
        }
    }

    /// The name, with the file unless the section's opening line implies it.
    fn named(self, name: &str, file: &RelativePath) -> String {
        let file = self.in_app(file);
        let router = self.app.framework().parts().file_router;
        if router
            .is_some_and(|it| it.implies(self.db, self.app.root, self.section, name, file.as_str()))
        {
            cell::code(name)
        } else {
            format!("{} ({})", cell::code(name), cell::code(file.as_str()))
        }
    }

    fn serves(self, file: &RelativePath, request: &str) -> bool {
        let [method, url] = request.split_whitespace().collect::<Vec<_>>()[..] else {
            return false;
        };
        let routes = &apps::facts(self.db, self.app).routes;
        let routes = &routes[routes.partition_point(|route| route.url.as_str() < url)..];
        let on_url = routes.iter().take_while(|route| route.url == url);
        let own = on_url.filter(|route| route.kind == RouteKind::Agent && route.file == *file);
        own.flat_map(|route| route.methods.iter().flatten()).any(|it| it.as_str() == method)
    }

    fn files(self, files: &[RelativePath]) -> String {
        let listed = files.iter().take(MAX_LISTED_FILES).map(|file| self.file(file));
        let others = (files.len() > MAX_LISTED_FILES).then(|| "and others".to_owned());
        listed.chain(others).collect::<Vec<_>>().join(", ")
    }

    pub fn file(self, file: &RelativePath) -> String {
        cell::code(self.in_app(file).as_str())
    }

    /// An app's block is the same wherever the project's root is, so its paths start at the app.
    pub fn in_app(self, file: &RelativePath) -> RelativePath {
        match apps::facts(self.db, self.app).root.as_str() {
            "." => file.clone(),
            _ => RelativePath::between(
                self.app.root.path(self.db),
                &file.under(project::root(self.db)),
            ),
        }
    }
}
