//! What source files say, across imports. Knows no framework.

pub(crate) mod chain;
pub(crate) mod handlers;
pub(crate) mod lookup;
pub(crate) mod props;
pub(crate) mod rendering;
pub(crate) mod resolve;
mod siblings;
pub(crate) mod tools;
pub(crate) mod tsconfig;
mod values;

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use agentsmap_protocol::Code;
use agentsmap_syntax::{
    Dialect, Export, ExportSource, Imported, MAX_DEPTH, Module, Parsed, SpanId, embedded,
};
use memchr::memmem::Finder;
use rustc_hash::FxHashSet;

use crate::Database;
use crate::database::Db;
use crate::frameworks::Source;
use crate::inputs::{Content, File, MAX_FILE_BYTES, Text, walk};
use crate::model::{Finding, Place};
use crate::project;

pub(crate) fn dialect(name: &str) -> Option<Dialect> {
    match name.rsplit_once('.')?.1 {
        "ts" | "mts" | "cts" | "astro" | "svelte" | "vue" => Some(Dialect::TypeScript),
        "tsx" | "js" | "jsx" | "mjs" | "cjs" => Some(Dialect::Tsx),
        _ => None,
    }
}

#[salsa::tracked]
fn parsed(db: &dyn Db, file: File) -> Arc<Parsed> {
    match (dialect(file.name(db)), file.content(db)) {
        (Some(dialect), Content::Text(text))
            if [".astro", ".svelte", ".vue"].iter().any(|it| file.name(db).ends_with(it)) =>
        {
            let code = embedded::scripts_of(text.as_str(), file.name(db).ends_with(".astro"));
            db.store().host.parse(&Text::decode(code.as_bytes()), dialect)
        }
        (Some(dialect), Content::Text(text)) => db.store().host.parse(text, dialect),
        _ => Arc::new(Parsed {
            module: Module { hides_exports: true, ..Module::default() },
            spans: Vec::new(),
        }),
    }
}

/// A file's facts without its spans, so that moving code invalidates nothing that reads them.
pub(crate) fn module(db: &dyn Db, file: File) -> &Module {
    struct Facts(Arc<Parsed>);
    impl PartialEq for Facts {
        fn eq(&self, other: &Self) -> bool {
            self.0.module == other.0.module
        }
    }
    #[salsa::tracked]
    fn facts_of_file(db: &dyn Db, file: File) -> Facts {
        Facts(parsed(db, file).clone())
    }
    &facts_of_file(db, file).0.module
}

pub(crate) fn span(db: &dyn Db, file: File, at: SpanId) -> Range<usize> {
    parsed(db, file)
        .spans
        .get(at.0 as usize)
        .map_or(0..0, |span| span.start as usize..span.end as usize)
}

/// Why a fact of `file` may be unknown, where that is the file's own doing.
#[salsa::tracked]
pub(crate) fn obstacle(db: &dyn Db, file: File) -> Option<Finding> {
    let whole_file =
        |code: Code, message: String| Some(Finding::new(code, Place::start(file), message));
    match file.content(db) {
        Content::Missing => None,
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

/// The facts of a file that may import, read an env var or render a component. Most others are
/// never parsed.
pub(crate) fn scanned(db: &dyn Db, file: File) -> Option<&Module> {
    #[salsa::tracked(returns(copy))]
    fn may_matter(db: &dyn Db, file: File) -> bool {
        static WORDS: LazyLock<[Finder<'static>; 4]> =
            LazyLock::new(|| ["import", "env", "from", "require"].map(Finder::new));
        file.text(db)
            .is_some_and(|text| WORDS.iter().any(|word| word.find(text.as_bytes()).is_some()))
    }
    may_matter(db, file).then(|| module(db, file))
}

/// The code below `folder` that runs in the app: no tests, declarations or files that git ignores.
pub(crate) fn sources_below(db: &dyn Db, folder: File, skipped: &[File]) -> Vec<File> {
    let top = project::outermost(db);
    let enter = |folder: File| !skipped.contains(&folder) && may_hold_sources(db, folder);
    let mut files = walk::files_below(db, folder, &enter);
    files.retain(|file| {
        let name = file.name(db);
        dialect(name).is_some()
            && ![".test.", ".spec.", ".stories.", ".d."].iter().any(|infix| name.contains(infix))
            && !walk::is_ignored(db, top, file.path(db), false)
    });
    files
}

pub(crate) fn may_hold_sources(db: &dyn Db, folder: File) -> bool {
    !matches!(folder.name(db), "__tests__" | "__mocks__")
        && !walk::is_ignored(db, project::outermost(db), folder.path(db), true)
}

/// `files`, then each file of the project that they load, however indirectly.
pub(crate) fn with_imports(db: &dyn Db, mut files: Vec<File>) -> Vec<File> {
    let mut seen = FxHashSet::default();
    files.retain(|file| seen.insert(*file));
    let mut next = 0;
    while let Some(&file) = files.get(next) {
        files.extend(imports(db, file).iter().filter(|import| seen.insert(**import)));
        next += 1;
    }
    files
}

#[salsa::tracked]
pub(crate) fn imports(db: &dyn Db, file: File) -> Vec<File> {
    let specifiers = scanned(db, file).into_iter().flat_map(|module| &module.loads);
    let found = specifiers.filter_map(|specifier| resolve::source(db, file, specifier));
    found.filter(|import| dialect(import.name(db)).is_some()).collect()
}

/// Parses `sources` side by side.
pub(crate) fn prefetch(db: &Database, sources: &[Source], threads: usize) {
    let next = AtomicUsize::new(0);
    let work = |db: &Database| {
        while let Some(&Source { file, is_item }) =
            sources.get(next.fetch_add(1, Ordering::Relaxed))
        {
            if is_item {
                module(db, file);
            }
            imports(db, file);
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            let db = db.clone();
            // Without the thread, this one does the work.
            std::thread::Builder::new()
                .stack_size(crate::STACK_BYTES)
                .spawn_scoped(scope, move || work(&db))
                .ok();
        }
        work(db);
    });
}

/// The specifier and the name that `export` passes on, if it comes from another module.
pub(crate) fn reexported<'a>(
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
