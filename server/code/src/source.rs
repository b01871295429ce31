//! One source file's facts.

use std::ops::Range;
use std::sync::Arc;

use agentsmap_db::checkout::NOT_CHECKED_OUT;
use agentsmap_db::positions::line_range;
use agentsmap_db::{Content, File, Finding, MAX_FILE_BYTES, Place, Span};
use agentsmap_index::may_have;
use agentsmap_protocol::Code;
use agentsmap_syntax::{
    Detail, Dialect, Export, ExportSource, Flow, Imported, MAX_DEPTH, Module, Parsed, SpanId,
    UNLIMITED_BYTES, embedded, imports_end, plain_exports, plain_loads,
};
use agentsmap_text::Text;

use crate::Db;

/// A file format that embeds its code in markup. Any app may import such a file.
struct MarkupFormat {
    extension: &'static str,
    has_front_matter: bool,
}

const MARKUP_FORMATS: &[MarkupFormat] = &[
    MarkupFormat { extension: ".astro", has_front_matter: true },
    MarkupFormat { extension: ".svelte", has_front_matter: false },
    MarkupFormat { extension: ".vue", has_front_matter: false },
];

fn markup_format(name: &str) -> Option<&'static MarkupFormat> {
    MARKUP_FORMATS.iter().find(|format| name.ends_with(format.extension))
}

/// The grammar for a file of this name, or `None` if such a file holds no code.
pub fn dialect(name: &str) -> Option<Dialect> {
    match name.rsplit_once('.')?.1 {
        "ts" | "mts" | "cts" => Some(Dialect::TypeScript),
        "tsx" | "js" | "jsx" | "mjs" | "cjs" => Some(Dialect::Tsx),
        _ => markup_format(name).map(|_| Dialect::TypeScript),
    }
}

/// What starts a comment that runs to the end of the line. `None` if such a file holds no code.
pub fn line_comment(name: &str) -> Option<&'static str> {
    if name.ends_with(".py") { Some("#") } else { dialect(name).map(|_| "//") }
}

fn parsed(db: &dyn Db, file: File, detail: Detail) -> &Arc<Parsed> {
    #[salsa::tracked]
    fn parsed_module(db: &dyn Db, file: File) -> Arc<Parsed> {
        parse(db, file, Detail::Module)
    }
    #[salsa::tracked]
    fn parsed_flow(db: &dyn Db, file: File) -> Arc<Parsed> {
        parse(db, file, Detail::Flow)
    }
    match detail {
        Detail::Module => parsed_module(db, file),
        Detail::Flow => parsed_flow(db, file),
    }
}

fn parse(db: &dyn Db, file: File, detail: Detail) -> Arc<Parsed> {
    let name = file.name(db);
    let (Some(dialect), Content::Text(text)) = (dialect(name), file.content(db)) else {
        return Arc::new(Parsed::unread());
    };
    match markup_format(name) {
        Some(format) => {
            let code = embedded::scripts_of(&text.load(), format.has_front_matter);
            db.parse(&Text::decode(code.as_bytes()), dialect, detail)
        }
        None => db.parse(text, dialect, detail),
    }
}

/// A file's facts without its spans, so that moving code invalidates nothing that reads them.
pub fn module(db: &dyn Db, file: File) -> &Module {
    struct Facts(Arc<Parsed>);
    impl PartialEq for Facts {
        fn eq(&self, other: &Self) -> bool {
            self.0.module == other.0.module
        }
    }
    #[salsa::tracked]
    fn facts_of_file(db: &dyn Db, file: File) -> Facts {
        Facts(parsed(db, file, Detail::Module).clone())
    }
    &facts_of_file(db, file).0.module
}

/// A file's calls, variables, branches and classes, without their spans. The first use parses the
/// file again, so ask only for files that matter. `Place::syntax(file, at)` is the place of any
/// span in it, and a [`crate::lookup::Lookup`] follows its expressions as it does a module's.
pub fn flow(db: &dyn Db, file: File) -> &Flow {
    struct Facts(Arc<Parsed>);
    impl PartialEq for Facts {
        fn eq(&self, other: &Self) -> bool {
            self.0.flow == other.0.flow
        }
    }
    #[salsa::tracked]
    fn flow_of_file(db: &dyn Db, file: File) -> Facts {
        Facts(parsed(db, file, Detail::Flow).clone())
    }
    &flow_of_file(db, file).0.flow
}

/// The bytes of a place. They are always within the text, and on the boundaries of characters.
pub fn range(db: &dyn Db, place: &Place) -> Range<usize> {
    let text = place.file.text(db).unwrap_or_default();
    let range = match &place.span {
        Span::FirstLine => line_range(db, place.file, 1),
        Span::Syntax(at) => span(db, place.file, SpanId(*at)),
        Span::Bytes(range) => range.clone(),
        Span::Point { line, column } => {
            let line = line_range(db, place.file, *line);
            let skipped = text[line.clone()].char_indices().nth(column.saturating_sub(1) as usize);
            line.start + skipped.map_or(0, |(offset, _)| offset)..line.end
        }
    };
    text.floor_char_boundary(range.start)..text.floor_char_boundary(range.end.max(range.start))
}

pub fn span(db: &dyn Db, file: File, at: SpanId) -> Range<usize> {
    parsed(db, file, at.detail()).span(at)
}

/// The finding for a file whose facts are incomplete: it is unreadable, too large or broken.
#[salsa::tracked]
pub fn obstacle(db: &dyn Db, file: File) -> Option<Finding> {
    let whole_file =
        |code: Code, message: String| Some(Finding::new(code, Place::start(file), message));
    match file.content(db) {
        Content::Missing => None,
        Content::Unreadable(cause) if cause == NOT_CHECKED_OUT => None,
        Content::TooLarge => whole_file(
            Code::TooLarge,
            format!(
                "This file is over {} MiB, so it was not read. Move its data to another file.",
                MAX_FILE_BYTES >> 20
            ),
        ),
        Content::Unreadable(cause) => whole_file(
            Code::ModuleFailed,
            format!("This file cannot be read: {cause}. Check its permissions."),
        ),
        Content::Text(_) => match module(db, file) {
            Module { too_slow: true, .. } => whole_file(
                Code::TooLarge,
                "This file takes too much work to parse, so it was not read. Fix its syntax, or split it."
                    .to_owned(),
            ),
            Module { too_deep: true, .. } => whole_file(
                Code::TooLarge,
                format!(
                    "Code here is nested over {MAX_DEPTH} deep, so a fact is unknown. Flatten it."
                ),
            ),
            Module { error: Some(at), .. } => Some(Finding::new(
                Code::SyntaxError,
                Place::syntax(file, *at),
                "This could not be parsed, so a fact about the file is unknown. Fix the syntax."
                    .to_owned(),
            )),
            _ => None,
        },
    }
}

/// Whether the parser gives up on a file that must be parsed for its imports or its env vars. Any other
/// fact of such a file is unknown, and says so itself.
pub fn is_too_slow(db: &dyn Db, file: File) -> bool {
    matches!(file.content(db), Content::Text(text) if text.size() > UNLIMITED_BYTES)
        && (may_read_env(db, file) || loads_without_parsing(db, file).is_none())
        && module(db, file).too_slow
}

/// The facts of a file that may import, read an env var or render a component. Most others are
/// never parsed.
pub fn scanned(db: &dyn Db, file: File) -> Option<&Module> {
    let may_matter = ["import", "env", "from", "require"].iter().any(|it| may_have(db, file, it));
    may_matter.then(|| module(db, file))
}

/// The specifiers of the modules that the file loads at run time.
#[salsa::tracked(returns(deref))]
pub fn loads(db: &dyn Db, file: File) -> Vec<String> {
    loads_without_parsing(db, file)
        .or_else(|| Some(head(db, file)?.loads.clone()))
        .unwrap_or_default()
}

fn loads_without_parsing(db: &dyn Db, file: File) -> Option<Vec<String>> {
    is_plain_code(db, file).then(|| file.derive(db, "loads", plain_loads))??
}

/// Whether the file is sure to declare the export `name` itself. It is not parsed to tell.
pub fn plainly_exports(db: &dyn Db, file: File, name: &str) -> bool {
    let names =
        is_plain_code(db, file).then(|| file.derive(db, "exports", plain_exports)).flatten();
    names.is_some_and(|names| names.iter().any(|it| it == name))
}

fn is_plain_code(db: &dyn Db, file: File) -> bool {
    dialect(file.name(db)).is_some() && markup_format(file.name(db)).is_none()
}

/// The facts of a file's start, as far as its last import. Its directive and what it loads are those
/// of the whole file, most of which is so never parsed. `None` if it imports nothing.
pub fn head(db: &dyn Db, file: File) -> Option<&Module> {
    #[derive(PartialEq)]
    enum Head {
        Nothing,
        Start(Arc<Parsed>),
        Whole,
    }
    #[salsa::tracked]
    fn head_of_file(db: &dyn Db, file: File) -> Head {
        let name = file.name(db);
        let (Some(dialect), Content::Text(text)) = (dialect(name), file.content(db)) else {
            return Head::Nothing;
        };
        let text = &*text.load();
        // A file that may read an env var is parsed in full anyway.
        match imports_end(text).filter(|_| markup_format(name).is_none() && !may_read_env(db, file))
        {
            Some(0) => Head::Nothing,
            Some(end) if end < text.len() / 2 => {
                let start =
                    db.parse(&Text::decode(&text.as_bytes()[..end]), dialect, Detail::Module);
                if start.module.error.is_none() { Head::Start(start) } else { Head::Whole }
            }
            _ => Head::Whole,
        }
    }
    match head_of_file(db, file) {
        Head::Nothing => None,
        Head::Start(start) => Some(&start.module),
        Head::Whole => Some(module(db, file)),
    }
}

#[salsa::tracked(returns(copy))]
pub fn may_read_env(db: &dyn Db, file: File) -> bool {
    may_have(db, file, "env")
        && file.derive(db, "env", agentsmap_syntax::may_read_env) == Some(true)
}

/// The specifier and the name that `export` passes on, if it comes from another module.
pub fn reexported<'a>(
    module: &'a Module,
    export: &'a Export,
) -> Option<(&'a String, &'a Imported)> {
    match &export.source {
        ExportSource::From { specifier, imported } => Some((specifier, imported)),
        ExportSource::Local(local) => {
            let import = module.imports.iter().find(|import| import.local == *local)?;
            Some((&import.specifier, &import.imported))
        }
    }
}
