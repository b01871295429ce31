//! Module resolution by `oxc_resolver`, whose every read goes through the database.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use agentsmap_db::{File, Kind, config_file, real_path};
use agentsmap_protocol::normalize;
use oxc_resolver::{
    FileMetadata, FileSystem, ResolveError, ResolveOptions, ResolverGeneric, TsConfig,
    TsconfigDiscovery, TsconfigOptions, TsconfigReferences,
};
use serde_json::Value;

use super::bases;
use crate::Db;

/// They are tried in Bun's order.
const EXTENSIONS: &[&str] =
    &[".tsx", ".jsx", ".mts", ".ts", ".mjs", ".js", ".cts", ".cjs", ".json", ".d.ts"];

/// The file that a runtime would load, which may be an installed one.
pub fn any(db: &dyn Db, importer: File, specifier: &str) -> Option<File> {
    resolve(db, importer, specifier, View::Installed)
}

/// The file that a fresh checkout has, whatever is installed or generated.
pub(super) fn in_checkout(db: &dyn Db, importer: File, specifier: &str) -> Option<File> {
    resolve(db, importer, specifier, View::Checkout)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum View {
    Installed,
    Checkout,
}

fn resolve(db: &dyn Db, importer: File, specifier: &str, view: View) -> Option<File> {
    let folder = importer.folder(db);
    if specifier.starts_with("node:") || specifier.starts_with("bun:") {
        None
    } else if is_relative(specifier) {
        let names_folder = matches!(specifier.rsplit('/').next(), Some("" | "." | ".."));
        relative(db, File::at(db, &normalize(&folder.join(specifier))), names_folder)
    } else {
        bare(db, File::at(db, folder), specifier.to_owned(), view)
    }
}

/// What the `paths` of `tsconfig` make of `specifier`, where that is not the nearest tsconfig.json.
pub fn through_tsconfig(db: &dyn Db, tsconfig: File, specifier: &str) -> Option<PathBuf> {
    let inputs = Inputs(Tsconfig::Whole, View::Checkout);
    Some(
        run(db, tsconfig.folder(db), specifier, inputs, Some(tsconfig))
            .ok()?
            .path(db)
            .to_path_buf(),
    )
}

pub fn is_relative(specifier: &str) -> bool {
    matches!(specifier.split('/').next(), Some("." | ".."))
}

/// This query is keyed on the import's target, so the many importers of one file share a result.
#[salsa::tracked(returns(copy))]
pub(super) fn relative(db: &dyn Db, target: File, names_folder: bool) -> Option<File> {
    if let Some(file) = plainly(db, target).filter(|_| !names_folder) {
        return Some(file);
    }
    let specifier = format!("./{}{}", target.name(db), if names_folder { "/" } else { "" });
    run(db, target.folder(db), &specifier, Inputs(Tsconfig::Unused, View::Installed), None).ok()
}

/// The resolver's answer at a fraction of its cost, where no link, package or other spelling is in play.
fn plainly(db: &dyn Db, target: File) -> Option<File> {
    let (folder, name) = (File::behind(db, target.folder(db)), target.name(db));
    let kind = |folder: File, name: &str| {
        let entries = folder.entries(db);
        Some(&entries[entries.binary_search_by(|entry| entry.name.as_str().cmp(name)).ok()?].kind)
    };
    let with_extension = |folder: File, stem: &str| {
        let mut names = EXTENSIONS.iter().map(|extension| format!("{stem}{extension}"));
        names.find_map(|name| Some((kind(folder, &name)?, folder.child(db, &name))))
    };
    let (kind, file) = match kind(folder, name) {
        _ if name.contains(['?', '#']) || name.trim_end_matches('x').ends_with("js") => {
            return None;
        }
        Some(Kind::File) => return Some(folder.child(db, name)),
        Some(Kind::Folder) => with_extension(folder, name).or_else(|| {
            let inner = folder.child(db, name);
            with_extension(inner, "index").filter(|_| kind(inner, "package.json").is_none())
        })?,
        Some(_) => return None,
        None => with_extension(folder, name)?,
    };
    (*kind == Kind::File).then_some(file)
}

/// A config with what it inherits, or without that if a base cannot be read.
pub(super) fn tsconfig(db: &dyn Db, file: File) -> Option<Arc<TsConfig>> {
    [Tsconfig::Whole, Tsconfig::WithoutBases].into_iter().find_map(|mode| {
        let resolver = ResolverGeneric::new_with_file_system(
            Inputs(mode, View::Checkout),
            ResolveOptions::default(),
        );
        DATABASE.set(db, || resolver.resolve_tsconfig(file.path(db)).ok())
    })
}

#[salsa::tracked(returns(copy))]
fn bare(db: &dyn Db, folder: File, specifier: String, view: View) -> Option<File> {
    for tsconfig in [Tsconfig::Whole, Tsconfig::WithoutBases, Tsconfig::Unused] {
        match run(db, folder.path(db), &specifier, Inputs(tsconfig, view), None) {
            Ok(file) => return Some(file),
            Err(ResolveError::NotFound(_)) if tsconfig != Tsconfig::Whole => return None,
            Err(_) => {}
        }
    }
    None
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tsconfig {
    Whole,
    /// A base that is not installed or not generated yet must not hide the file's own `paths`.
    /// `include` must not hide them either, since a bundler ignores it.
    WithoutBases,
    Unused,
}

// The resolver wants a `'static` file system, so the database reaches it through the thread.
scoped_tls_hkt::scoped_thread_local!(static DATABASE: dyn Db);

/// The resolver lives for one query, because salsa cannot see into its cache.
fn run(
    db: &dyn Db,
    folder: &Path,
    specifier: &str,
    inputs: Inputs,
    named_tsconfig: Option<File>,
) -> Result<File, ResolveError> {
    let strings = |list: &[&str]| list.iter().map(|item| (*item).to_owned()).collect::<Vec<_>>();
    let options = ResolveOptions {
        tsconfig: match named_tsconfig {
            Some(file) => Some(TsconfigDiscovery::Manual(TsconfigOptions {
                config_file: file.path(db).to_path_buf(),
                references: TsconfigReferences::Disabled,
            })),
            None => (inputs.0 != Tsconfig::Unused).then_some(TsconfigDiscovery::Auto),
        },
        modules: strings(if inputs.1 == View::Installed { &["node_modules"] } else { &[] }),
        extensions: strings(EXTENSIONS),
        extension_alias: vec![
            (".js".to_owned(), strings(&[".js", ".ts", ".tsx", ".d.ts"])),
            (".jsx".to_owned(), strings(&[".jsx", ".tsx"])),
            (".mjs".to_owned(), strings(&[".mjs", ".mts"])),
        ],
        condition_names: strings(&["bun", "node", "import"]),
        main_fields: strings(&["module", "main", "types"]),
        node_path: false,
        ..ResolveOptions::default()
    };
    let resolution = DATABASE.set(db, || {
        ResolverGeneric::new_with_file_system(inputs, options)
            .resolve_file(folder.join("_.ts"), specifier)
    })?;
    Ok(File::at(db, resolution.path()))
}

struct Inputs(Tsconfig, View);

impl FileSystem for Inputs {
    fn new() -> Self {
        Self(Tsconfig::Whole, View::Installed)
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_to_string(path).map(String::into_bytes)
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        let text = DATABASE.with(|db| {
            let file = File::behind(db, &or_jsconfig(db, path));
            config_file::as_plain_json(db, file).as_deref().or(file.text(db)).map(str::to_owned)
        });
        let text = text.ok_or(io::ErrorKind::NotFound)?;
        if path.ends_with("package.json") {
            return Ok(text);
        }
        let is_edited = self.0 == Tsconfig::WithoutBases
            || (self.1 == View::Checkout && text.contains("\"extends\""));
        let Some(Ok(Value::Object(mut config))) =
            is_edited.then(|| config_file::parse_jsonc(&text))
        else {
            return Ok(text);
        };
        if self.0 == Tsconfig::WithoutBases {
            config.retain(|key, _| key == "compilerOptions");
        } else {
            let bases = DATABASE.with(|db| {
                bases::in_checkout(db, File::behind(db, &or_jsconfig(db, path))).clone()
            });
            config.insert("extends".to_owned(), serde_json::json!(bases));
        }
        Ok(Value::Object(config).to_string())
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.symlink_metadata(&self.canonicalize(path)?)
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        match kind(path) {
            Kind::Missing => Err(io::ErrorKind::NotFound.into()),
            Kind::File => Ok(FileMetadata::new(true, false, false)),
            Kind::Folder => Ok(FileMetadata::new(false, true, false)),
            Kind::Link(_) => Ok(FileMetadata::new(false, false, true)),
            // An import that leads into a closed folder must give a source that is unread, since
            // one that gives nothing is taken for a package.
            Kind::Hidden => match path.file_name().and_then(|name| name.to_str()) {
                Some(name) if crate::dialect(name).is_some() => {
                    Ok(FileMetadata::new(true, false, false))
                }
                Some(name) if !name.contains('.') => Ok(FileMetadata::new(false, true, false)),
                _ => Err(io::ErrorKind::NotFound.into()),
            },
        }
    }

    fn read_link(&self, path: &Path) -> Result<PathBuf, ResolveError> {
        match kind(path) {
            Kind::Link(target) => Ok(target),
            _ => Err(io::Error::from(io::ErrorKind::InvalidInput).into()),
        }
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        DATABASE.with(|db| real_path(db, path)).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

/// Asks at the real folder, which is where the watcher reports changes.
fn kind(path: &Path) -> Kind {
    DATABASE.with(|db| {
        let path = &or_jsconfig(db, path);
        let real = path.parent().and_then(|folder| real_path(db, folder)).zip(path.file_name());
        File::at(db, &real.map_or_else(|| path.to_path_buf(), |(folder, name)| folder.join(name)))
            .kind(db)
            .clone()
    })
}

/// The resolver knows only TypeScript's name for the file.
fn or_jsconfig(db: &dyn Db, path: &Path) -> PathBuf {
    let is_missing =
        path.ends_with("tsconfig.json") && *File::behind(db, path).kind(db) == Kind::Missing;
    if is_missing { path.with_file_name("jsconfig.json") } else { path.to_path_buf() }
}
