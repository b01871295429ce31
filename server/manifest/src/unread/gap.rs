//! What keeps one file or folder from being read, and whether a block must wait for it.

use std::path::Path;

use agentsmap_code as code;
use agentsmap_db::checkout::{self, NOT_CHECKED_OUT};
use agentsmap_db::config_file::{self, Flaw};
use agentsmap_db::{
    Content, File, Finding, Kind, MAX_FILE_BYTES, Place, ignored, is_installed, project, settings,
};
use agentsmap_frameworks::Db;
use agentsmap_packages::{self as packages, workspace};
use agentsmap_protocol::{Code, RelativePath, Settings, normalize};
use memchr::memmem;
use serde_json::Value;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Gap {
    pub place: Place,
    fault: Fault,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Fault {
    Invalid(String),
    Conflict,
    TooLarge,
    TooSlow,
    Unreadable(String),
}

impl Gap {
    fn at(file: File, fault: Fault) -> Self {
        Self { place: Place::start(file), fault }
    }

    pub fn is_left_out(&self) -> bool {
        matches!(&self.fault, Fault::Unreadable(cause) if cause == NOT_CHECKED_OUT)
    }

    /// `None` if the block of `home` may do without it.
    pub fn finding(&self, db: &dyn Db, home: File) -> Option<Finding> {
        let (file, settings) = (self.place.file, settings::settings(db, home));
        let path = file.path(db);
        let base = settings::file(db, home).map_or(home.path(db), |it| it.folder(db));
        let is_skipped = |skipped: &String| path.starts_with(normalize(&base.join(skipped)));
        // Other checkouts lack what git ignores. An example file that gets here is committed.
        let is_ignored = file.name(db) != agentsmap_code::env::example::FILE_NAME
            && ignored::is_local(db, file, !file.is_file(db));
        if is_ignored
            || is_installed(path)
            || settings.skip_unread.iter().any(is_skipped)
            || settings.severity(Code::UnreadInput).is_none()
        {
            return None;
        }
        // One finding stands for all the files that went with a folder.
        let place = checkout::outermost_left_out(db, file).map_or(self.place.clone(), Place::start);
        let (file, path) = (place.file, place.file.path(db));
        let skip = |fix: &str| {
            let setting = skip_setting(db, base, path);
            format!("{fix} If it adds nothing to the block, have git ignore it, or {setting}.")
        };
        let problem = match &self.fault {
            Fault::Invalid(cause) => format!("is invalid ({cause}). Fix it."),
            Fault::Conflict => "holds a merge conflict. Resolve it.".to_owned(),
            Fault::TooLarge => skip(&format!("is over {} MiB. Split it.", MAX_FILE_BYTES >> 20)),
            Fault::TooSlow => skip("takes too much work to parse. Fix its syntax, or split it."),
            Fault::Unreadable(_) if self.is_left_out() => format!(
                "is not checked out. Run `git sparse-checkout add`, or `git submodule update --init`, \
                 for it. If it adds nothing to the block, {}.",
                skip_setting(db, base, path)
            ),
            Fault::Unreadable(cause) => {
                skip(&format!("cannot be read ({cause}). Check its permissions."))
            }
        };
        let name = project::relative(db, file);
        let message = format!("{name} {problem} Until then, the block stays as it is.");
        Some(Finding::new(Code::UnreadInput, place, message))
    }
}

fn skip_setting(db: &dyn Db, base: &Path, path: &Path) -> String {
    let entry = Value::from(RelativePath::between(base, path).as_str());
    let settings = RelativePath::between(project::root(db), &base.join(Settings::FILE_NAME));
    format!("put `\"skipUnread\": [{entry}]` in {settings}")
}

/// A file whose text cannot be had. One in a closed folder is that folder's gap.
pub(super) fn of_file(db: &dyn Db, file: File) -> Option<Gap> {
    match file.content(db) {
        Content::Missing | Content::Text(_) => None,
        Content::TooLarge => Some(Gap::at(file, Fault::TooLarge)),
        Content::Unreadable(cause) => {
            let mut parts = file.path(db).ancestors().map(|path| File::at(db, path));
            let closed = parts.find(|part| *part.kind(db) != Kind::Hidden)?;
            // A folder that has a file's name holds no text that we could miss.
            let is_folder = *file.kind(db) == Kind::Folder;
            (!is_folder).then(|| Gap::at(closed, Fault::Unreadable(cause.clone())))
        }
    }
}

pub(super) fn of_folder(db: &dyn Db, folder: File) -> Option<Gap> {
    let cause = folder.listing(db).as_ref().err()?;
    Some(Gap::at(folder, Fault::Unreadable(cause.clone())))
}

/// Other syntax errors are no gaps, because the grammar rejects some valid code.
#[salsa::tracked]
pub(super) fn of_source(db: &dyn Db, file: File) -> Option<Gap> {
    let is_broken =
        || code::dialect(file.name(db)).is_none() || code::module(db, file).error.is_some();
    let too_slow = || code::is_too_slow(db, file).then(|| Gap::at(file, Fault::TooSlow));
    of_file(db, file).or_else(|| conflict(db, file).filter(|_| is_broken())).or_else(too_slow)
}

/// A file that is an item, such as a route, is always parsed. This adds to [`of_source`].
#[salsa::tracked]
pub(super) fn of_item(db: &dyn Db, file: File) -> Option<Gap> {
    (of_source(db, file).is_none() && code::module(db, file).too_slow)
        .then(|| Gap::at(file, Fault::TooSlow))
}

/// A file that holds no code, such as a schema.
#[salsa::tracked]
pub(super) fn of_data(db: &dyn Db, file: File) -> Option<Gap> {
    let json = file.name(db).ends_with(".json").then(|| config_file::json(db, file));
    let flaw = json.and_then(|json| json.as_ref().err());
    of_file(db, file).or_else(|| conflict(db, file)).or_else(|| Some(invalid(db, flaw?)))
}

#[salsa::tracked]
pub(super) fn of_package(db: &dyn Db, folder: File) -> Option<Gap> {
    let file = packages::package_file(db, folder);
    of_file(db, file).or_else(|| match config_file::json(db, file) {
        Err(flaw) => Some(invalid(db, flaw)),
        Ok(None) => file.text(db).map(|_| invalid(db, &Flaw::of_whole(file, "it is empty"))),
        Ok(Some(_)) => None,
    })
}

pub(super) fn of_tsconfig(db: &dyn Db, file: File) -> Option<Gap> {
    let is_list = |it: &Value| it.as_array().is_some_and(|all| all.iter().all(Value::is_string));
    of_file(db, file).or_else(|| match config_file::json(db, file) {
        Err(flaw) => Some(invalid(db, flaw)),
        Ok(config) => {
            let paths = &config.as_ref()?["compilerOptions"]["paths"];
            let is_valid =
                paths.is_null() || paths.as_object().is_some_and(|it| it.values().all(is_list));
            let cause = "each entry of `paths` must be a list of strings";
            (!is_valid).then(|| invalid(db, &Flaw::of_whole(file, cause)))
        }
    })
}

pub(super) fn of_pnpm_workspace(db: &dyn Db, folder: File) -> Option<Gap> {
    let file = workspace::pnpm_file(db, folder);
    let flaw = workspace::pnpm_packages(db, file).as_ref().err();
    of_file(db, file).or_else(|| Some(invalid(db, flaw?)))
}

fn invalid(db: &dyn Db, Flaw { place, cause }: &Flaw) -> Gap {
    conflict(db, place.file)
        .unwrap_or_else(|| Gap { place: place.clone(), fault: Fault::Invalid(cause.clone()) })
}

fn conflict(db: &dyn Db, file: File) -> Option<Gap> {
    const MARKER: &str = "<<<<<<< ";
    let find = |text: &str| {
        memmem::find_iter(text.as_bytes(), MARKER)
            .find(|at| *at == 0 || text[..*at].ends_with('\n'))
    };
    let start = file.derive(db, "conflict", find)??;
    Some(Gap { place: Place::bytes(file, start..start + MARKER.len()), fault: Fault::Conflict })
}
