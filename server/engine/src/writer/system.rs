//! What each operating system offers against losing a race with another writer.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;
use std::time::Duration;

/// Without leases, a file counts as being written for this long after its last change.
const QUIET: Duration = Duration::from_millis(50);

/// On Linux, whoever opens `file` for writing after this waits until it is closed.
pub fn has_no_writer(file: &File) -> bool {
    lease(file).unwrap_or_else(|| {
        let age = file.metadata().and_then(|metadata| metadata.modified()).map(|at| at.elapsed());
        !matches!(age, Ok(Ok(age)) if age < QUIET)
    })
}

/// `None` where the file system has no leases, or the file is someone else's.
#[cfg(target_os = "linux")]
fn lease(file: &File) -> Option<bool> {
    use std::os::fd::AsRawFd;
    const F_SETSIG: libc::c_int = 10;

    let descriptor = file.as_raw_fd();
    // SAFETY: the descriptor is open, and these commands take and touch no memory.
    let is_granted = unsafe {
        // A broken lease raises SIGIO, which would end the process. SIGURG is ignored.
        libc::fcntl(descriptor, F_SETSIG, libc::SIGURG) == 0
            && libc::fcntl(descriptor, libc::F_SETLEASE, libc::F_RDLCK) == 0
    };
    let is_held_by_writer = || io::Error::last_os_error().kind() == io::ErrorKind::WouldBlock;
    (is_granted || is_held_by_writer()).then_some(is_granted)
}

#[cfg(not(target_os = "linux"))]
fn lease(_file: &File) -> Option<bool> {
    None
}

/// The order of the names decides what other watchers hear. This way the target goes and then comes,
/// which is a change. The other way it comes and then goes, and VS Code drops both events.
#[cfg(any(target_os = "linux", target_os = "macos"))]
pub fn exchange(draft: &Path, target: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, target, CWD, draft, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub fn exchange(_draft: &Path, _target: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(unix)]
pub fn is_same_file(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |metadata: io::Result<Metadata>| metadata.map(|it| (it.dev(), it.ino())).ok();
    identity(file.metadata()) == identity(path.symlink_metadata())
}

#[cfg(not(unix))]
pub fn is_same_file(file: &File, path: &Path) -> bool {
    let identity =
        |metadata: io::Result<Metadata>| metadata.map(|it| (it.len(), it.modified().ok())).ok();
    identity(file.metadata()) == identity(path.symlink_metadata())
}

/// Keeps the file's owner when we run as root, as in a container. Other users may lack the right to
/// do so.
#[cfg(unix)]
pub fn copy_owner(from: &Metadata, to: &File) {
    use std::os::unix::fs::{MetadataExt, fchown};
    if fchown(to, Some(from.uid()), Some(from.gid())).is_err() {
        fchown(to, None, Some(from.gid())).ok();
    }
}

#[cfg(not(unix))]
pub fn copy_owner(_from: &Metadata, _to: &File) {}

/// Opens the folder itself for locking where possible, so that runs with different homes share the
/// lock.
pub fn lock_handle(folder: &Path) -> io::Result<File> {
    if cfg!(unix) {
        File::open(folder)
    } else {
        let name = format!("agentsmap-{}.lock", crate::workspace::user::key(folder));
        File::create(std::env::temp_dir().join(name))
    }
}
