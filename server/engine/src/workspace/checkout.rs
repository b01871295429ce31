//! Reads git's index and the user's own ignore rules. It takes no lock, and runs no program.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use agentsmap_analysis::{Checkout, Kind};
use gix::index::entry::{Flags, Mode};

use super::stamp::stamp;

/// The question comes at each change, so an answer is kept until one of its sources changes.
static READINGS: Mutex<BTreeMap<PathBuf, Reading>> = Mutex::new(BTreeMap::new());

#[derive(Default)]
struct Reading {
    checkout: Option<Arc<Checkout>>,
    sources: Sources,
}

/// Each path that a reading depends on, with the stamp that it had before it was read.
#[derive(Default)]
struct Sources(Vec<(PathBuf, Option<u64>)>);

impl Sources {
    fn add(&mut self, path: PathBuf) -> PathBuf {
        self.0.push((path.clone(), stamp(&path)));
        path
    }

    fn are_unchanged(&self) -> bool {
        self.0.iter().all(|(path, then)| then.is_some() && *then == stamp(path))
    }
}

/// `None` if there is no repository at `top`, or its index cannot be read.
pub(super) fn read(top: &Path) -> Option<Arc<Checkout>> {
    let mut readings = READINGS.lock().unwrap_or_else(PoisonError::into_inner);
    let reading = readings.entry(top.to_path_buf()).or_default();
    if reading.checkout.is_none() || !reading.sources.are_unchanged() {
        reading.sources = Sources::default();
        reading.checkout = read_anew(top, &mut reading.sources).map(Arc::new);
    }
    reading.checkout.clone()
}

fn read_anew(top: &Path, sources: &mut Sources) -> Option<Checkout> {
    let repository = open(top)?;
    let mut checkout = Checkout::default();
    add_index(&repository, top, "", &mut checkout, sources)?;
    checkout.tracked.sort_unstable();
    let info = repository.common_dir().join("info");
    sources.add(repository.common_dir().join("config"));
    for file in global_excludes(&repository, sources).into_iter().chain([info.join("exclude")]) {
        checkout.excludes += &fs::read_to_string(sources.add(file)).unwrap_or_default();
        checkout.excludes.push('\n');
    }
    checkout.folders.extend(dunce::canonicalize(info));
    Some(checkout)
}

fn open(top: &Path) -> Option<gix::Repository> {
    // To find the system's config, gix would run git on some systems.
    let mut permissions = gix::open::Permissions::isolated();
    (permissions.config.user, permissions.config.git) = (true, true);
    permissions.config.includes = true;
    permissions.env.home = gix::sec::Permission::Allow;
    permissions.env.xdg_config_home = gix::sec::Permission::Allow;
    let git = Some(top.join(".git")).filter(|it| it.exists())?;
    let with_user = gix::open::Options::isolated().permissions(permissions);
    // A broken config of the user's must not hide what the index says.
    let options = [with_user, gix::open::Options::isolated()];
    options.into_iter().find_map(|options| gix::open_opts(&git, options).ok())
}

/// Adds the repository at `prefix` below `top`, and its submodules.
fn add_index(
    repository: &gix::Repository,
    top: &Path,
    prefix: &str,
    checkout: &mut Checkout,
    sources: &mut Sources,
) -> Option<()> {
    checkout.folders.extend(dunce::canonicalize(repository.git_dir()));
    let path = sources.add(repository.index_path());
    // The checksum is skipped, because git swaps a whole index in.
    let options = gix::index::decode::Options { thread_limit: Some(1), ..Default::default() };
    let index =
        gix::index::File::at_or_default(path, repository.object_hash(), true, options).ok()?;
    for entry in index.entries() {
        let Ok(name) = std::str::from_utf8(entry.path(&index)) else { continue };
        let path = format!("{prefix}{}", name.trim_end_matches('/'));
        let is_skipped = entry.flags.contains(Flags::SKIP_WORKTREE);
        let is_folder = if entry.mode == Mode::COMMIT {
            let folder = sources.add(top.join(&path));
            // A link could lead back to a repository above it.
            if let Some(inner) = open(&folder).filter(|_| !folder.is_symlink()) {
                add_index(&inner, top, &format!("{path}/"), checkout, sources);
            } else if is_empty(&folder).unwrap_or(is_skipped) {
                checkout.left_out.push((path.clone(), Kind::Folder));
                checkout.folders.push(folder);
            }
            None
        } else {
            is_skipped.then(|| entry.mode.is_sparse())
        };
        if let Some(is_folder) = is_folder {
            checkout
                .left_out
                .push((path.clone(), if is_folder { Kind::Folder } else { Kind::File }));
        }
        checkout.tracked.push(path.into());
    }
    Some(())
}

/// Whether the folder has nothing but dot-files, such as a file manager leaves. `None` if it is missing.
fn is_empty(folder: &Path) -> Option<bool> {
    let mut entries = fs::read_dir(folder).ok()?.flatten();
    Some(entries.all(|entry| entry.file_name().as_encoded_bytes().starts_with(b".")))
}

/// The file that `core.excludesFile` names, else git's usual one.
fn global_excludes(repository: &gix::Repository, sources: &mut Sources) -> Option<PathBuf> {
    let home = std::env::home_dir()?;
    let configs = std::env::var_os("XDG_CONFIG_HOME").filter(|it| !it.is_empty());
    let folder = configs.map_or_else(|| home.join(".config"), PathBuf::from).join("git");
    sources.add(home.join(".gitconfig"));
    sources.add(folder.join("config"));
    let Some(named) = repository.config_snapshot().string("core.excludesFile") else {
        return Some(folder.join("ignore"));
    };
    let named = named.to_string();
    let path = named.strip_prefix("~/").map_or_else(|| named.clone().into(), |it| home.join(it));
    // Opening a pipe would wait for its writer.
    Some(repository.workdir()?.join(path)).filter(|path| !path.exists() || path.is_file())
}
