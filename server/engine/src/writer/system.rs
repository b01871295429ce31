//! What each operating system offers against losing a race with another writer.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;
use std::time::Duration;

/// Without leases, a file counts as being written for this long after its last change.
const QUIET: Duration = Duration::from_millis(50);

/// On Linux, whoever opens `file` for writing after this waits until it is closed.
pub fn has_no_writer(file: &File) -> bool {
    lease(file, false).unwrap_or_else(|| is_quiet(file))
}

/// The same for a `file` that we have open for writing. On Linux, readers wait too.
pub fn has_no_user(file: &File) -> bool {
    lease(file, true).unwrap_or_else(|| is_quiet(file))
}

fn is_quiet(file: &File) -> bool {
    let age = file.metadata().and_then(|metadata| metadata.modified()).map(|at| at.elapsed());
    !matches!(age, Ok(Ok(age)) if age < QUIET)
}

/// `None` where the file system has no leases, or the file is someone else's.
#[cfg(target_os = "linux")]
fn lease(file: &File, is_exclusive: bool) -> Option<bool> {
    use std::os::fd::AsRawFd;
    const F_SETSIG: libc::c_int = 10;

    let descriptor = file.as_raw_fd();
    let kind = if is_exclusive { libc::F_WRLCK } else { libc::F_RDLCK };
    // SAFETY: the descriptor is open, and these commands take and touch no memory.
    let is_granted = unsafe {
        // A broken lease raises SIGIO, which would end the process. SIGURG is ignored.
        libc::fcntl(descriptor, F_SETSIG, libc::SIGURG) == 0
            && libc::fcntl(descriptor, libc::F_SETLEASE, kind) == 0
    };
    let is_held_by_writer = || io::Error::last_os_error().kind() == io::ErrorKind::WouldBlock;
    (is_granted || is_held_by_writer()).then_some(is_granted)
}

#[cfg(not(target_os = "linux"))]
fn lease(_file: &File, _is_exclusive: bool) -> Option<bool> {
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

/// Those that the system sets itself, such as a security label, may be closed to us.
#[cfg(unix)]
pub fn copy_attributes(from: &File, to: &File) -> io::Result<()> {
    use xattr::FileExt;
    for name in from.list_xattr().into_iter().flatten() {
        let Ok(Some(value)) = from.get_xattr(&name) else { continue };
        match to.set_xattr(&name, &value) {
            Err(error) if error.kind() != io::ErrorKind::PermissionDenied => return Err(error),
            _ => {}
        }
    }
    Ok(())
}

#[cfg(not(unix))]
pub fn copy_attributes(_from: &File, _to: &File) -> io::Result<()> {
    Ok(())
}

/// Whether the file has hard links.
#[cfg(unix)]
pub fn has_other_names(file: &File) -> bool {
    file.metadata().is_ok_and(|it| std::os::unix::fs::MetadataExt::nlink(&it) > 1)
}

#[cfg(windows)]
pub fn has_other_names(file: &File) -> bool {
    winapi_util::file::information(file).is_ok_and(|it| it.number_of_links() > 1)
}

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
