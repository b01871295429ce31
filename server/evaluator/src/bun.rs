//! Finds Bun, without starting it.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

/// A Bun executable.
#[derive(Debug, Clone)]
pub struct Bun {
    pub path: PathBuf,
}

impl Bun {
    /// `AGENTSMAP_BUN` if it is set; else the first of `PATH`, a `node_modules` at or above `root`,
    /// and `~/.bun/bin`. Editors started from a desktop often lack the shell's `PATH`.
    pub fn find(root: &Path) -> Option<Bun> {
        search(root, env::var_os("AGENTSMAP_BUN"), env::var_os("PATH"), env::home_dir())
    }

    /// As [`Self::find`]; else the first that one of a monorepo's `apps` has installed.
    pub fn find_with_apps(root: &Path, apps: &[&Path]) -> Option<Bun> {
        [root].iter().chain(apps).find_map(|folder| Self::find(folder))
    }

    /// The identity of the Bun that a run in `root` would use. It is empty if there is none.
    pub fn identity_in(root: &Path) -> String {
        Self::find(root).map(|bun| bun.identity()).unwrap_or_default()
    }

    /// Changes when Bun's version does. Asking Bun would cost a process on every cached run.
    pub fn identity(&self) -> String {
        let path = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        let metadata = path.metadata().ok();
        let size = metadata.as_ref().map_or(0, |metadata| metadata.len());
        let modified = metadata
            .and_then(|metadata| metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok())
            .unwrap_or_default();
        format!("{}:{size}:{}", path.display(), modified.as_nanos())
    }
}

fn search(
    root: &Path,
    chosen: Option<OsString>,
    search_path: Option<OsString>,
    home: Option<PathBuf>,
) -> Option<Bun> {
    // Workers run in another folder, where a relative path would mean something else.
    let found = |path: PathBuf| std::path::absolute(path).ok().map(|path| Bun { path });
    if let Some(chosen) = chosen.filter(|chosen| !chosen.is_empty()) {
        return Some(PathBuf::from(chosen)).filter(|path| path.is_file()).and_then(found);
    }
    let name = format!("bun{}", env::consts::EXE_SUFFIX);
    let search_path = search_path.unwrap_or_default();
    let on_path = env::split_paths(&search_path)
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(&name));
    // npm's package calls the binary `bun.exe` on every platform.
    let installed =
        root.ancestors().map(|folder| folder.join("node_modules")).flat_map(|modules| {
            [modules.join(".bin").join(&name), modules.join("bun").join("bin").join("bun.exe")]
        });
    let at_home = home.map(|home| home.join(".bun").join("bin").join(&name));
    on_path.chain(installed).chain(at_home).find(|path| which::which(path).is_ok()).and_then(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn install(folder: PathBuf) -> PathBuf {
        std::fs::create_dir_all(&folder).unwrap();
        let path = folder.join(format!("bun{}", env::consts::EXE_SUFFIX));
        std::fs::write(&path, "").unwrap();
        #[cfg(unix)]
        std::fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .unwrap();
        path
    }

    #[test]
    fn each_place_wins_over_the_next() {
        let temp = tempfile::tempdir().unwrap();
        let at = |path: &str| temp.path().join(path);
        let find = |chosen: Option<PathBuf>| {
            search(
                &at("repo/app"),
                chosen.map(Into::into),
                Some(at("bin").into()),
                Some(at("home")),
            )
            .map(|bun| bun.path)
        };
        for folder in ["home/.bun/bin", "repo/node_modules/.bin", "bin"] {
            let expected = install(at(folder));
            assert_eq!(find(None), Some(expected));
        }
        let chosen = install(at("chosen"));
        assert_eq!(find(Some(chosen.clone())), Some(chosen));
        assert_eq!(find(Some(at("missing"))), None);
    }

    #[test]
    #[cfg(unix)]
    fn a_folder_or_a_file_that_cannot_run_is_passed_over() {
        let temp = tempfile::tempdir().unwrap();
        let at = |path: &str| temp.path().join(path);
        std::fs::create_dir_all(at("folder/bun")).unwrap();
        std::fs::write(at("bun"), "").unwrap();
        let expected = install(at("bin"));
        let search_path = env::join_paths([at("folder"), at(""), at("bin")]).ok();
        assert_eq!(search(temp.path(), None, search_path, None).unwrap().path, expected);
    }

    #[test]
    fn identity_follows_the_file() {
        let temp = tempfile::tempdir().unwrap();
        let bun = Bun { path: install(temp.path().to_owned()) };
        let before = bun.identity();
        assert_eq!(before, bun.identity());
        std::fs::write(&bun.path, "newer").unwrap();
        assert_ne!(before, bun.identity());
    }
}
