//! The files by which a client finds a daemon. Each folder and each build of agentsmap has its own,
//! so versions never share answers.

use std::fs::{self, File, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::surroundings;
use crate::workspace::user;

/// The start of a program's file holds the id or the time that its linker gave it.
const HEADER_BYTES: u64 = 16 << 10;

/// Other builds read this too, to stop the daemon, so a field must not go or change.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Record {
    /// It is only shown. See `control::end`.
    pub pid: u32,
    pub root: PathBuf,
    pub surroundings: String,
    /// The path of a socket, or the name of a pipe.
    pub address: String,
}

/// The common stem of one daemon's files.
pub(super) struct Place(PathBuf);

impl Place {
    pub fn of(root: &Path) -> Result<Self> {
        let identity = surroundings::folder_identity(root);
        let key = xxh3_64(format!("{} {identity} {}", user::key(root), *BUILD).as_bytes());
        Ok(Self(folder()?.join(format!("{key:016x}"))))
    }

    /// The place of each daemon that has a record, whatever its project or build.
    pub fn all() -> Result<Vec<Self>> {
        let files = fs::read_dir(folder()?).into_iter().flatten().flatten().map(|it| it.path());
        Ok(files.filter(|path| path.extension().is_some_and(|it| it == "json")).map(Self).collect())
    }

    pub fn with(&self, extension: &str) -> PathBuf {
        self.0.with_extension(extension)
    }

    /// The record of a daemon whose process is still there, whether or not it answers.
    pub fn running(&self) -> Option<Record> {
        let lock = File::open(self.with("lock")).ok()?;
        matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)).then(|| self.read())?
    }

    pub fn read(&self) -> Option<Record> {
        serde_json::from_slice(&fs::read(self.with("json")).ok()?).ok()
    }

    /// Makes this process the only daemon, until the file is closed. `None` if there is another.
    pub fn claim(&self) -> Result<Option<File>> {
        let folder = self.0.parent().unwrap_or(&self.0);
        fs::create_dir_all(folder)?;
        #[cfg(unix)]
        fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        let lock = File::options().read(true).append(true).create(true).open(self.with("lock"))?;
        // A client holds the lock for a moment to look at it, and a daemon while it ends.
        for _ in 0..20 {
            match lock.try_lock() {
                Ok(()) => return Ok(Some(lock)),
                Err(TryLockError::Error(error)) => return Err(error.into()),
                Err(TryLockError::WouldBlock) => {
                    std::thread::sleep(std::time::Duration::from_millis(5))
                }
            }
        }
        Ok(None)
    }

    pub fn publish(&self, record: &Record) -> Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(self.0.parent().unwrap_or(&self.0))?;
        file.write_all(&serde_json::to_vec(record)?)?;
        file.persist(self.with("json"))?;
        Ok(())
    }
}

fn folder() -> Result<PathBuf> {
    Ok(user::state_folder()?.join("daemons"))
}

/// Two copies of one program are one build, and two builds of one version are not.
static BUILD: LazyLock<String> = LazyLock::new(|| {
    let read = || {
        let file = File::open(std::env::current_exe()?)?;
        let (size, mut header) = (file.metadata()?.len(), Vec::new());
        file.take(HEADER_BYTES).read_to_end(&mut header)?;
        std::io::Result::Ok((size, xxh3_64(&header)))
    };
    let unique = (u64::from(std::process::id()), 0);
    format!("{} {:?}", env!("CARGO_PKG_VERSION"), read().unwrap_or(unique))
});
