//! Under a lock, a write reads the file, makes a draft of the new text, and swaps the two. If what
//! it swapped out is not what it read, it swaps them back and starts again.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use tempfile::TempPath;

use super::drafts::Drafts;
use super::{in_place, system};
use crate::git::Staged;

const RETRY: Duration = Duration::from_millis(5);

#[derive(Debug)]
pub enum Failure {
    /// Another program is writing the file.
    Busy,
    /// The markers are damaged, which the analysis reports.
    Damaged,
    /// The write was refused. The text gives the cause and the fix.
    Refused(String),
}

/// Replaces the file at the real `path` with what `edit` makes of it. `None` is no file.
pub fn update(
    path: &Path,
    patience: Duration,
    edit: impl Fn(Option<&[u8]>) -> Result<Option<Vec<u8>>, Failure>,
) -> Result<bool, Failure> {
    let deadline = Instant::now() + patience;
    loop {
        match attempt(path, &edit) {
            Err(Failure::Busy) if Instant::now() < deadline => thread::sleep(RETRY),
            outcome => return outcome,
        }
    }
}

fn attempt(
    path: &Path,
    edit: &impl Fn(Option<&[u8]>) -> Result<Option<Vec<u8>>, Failure>,
) -> Result<bool, Failure> {
    let old = read(path)?;
    let new = edit(old.as_deref())?;
    if new == old {
        return Ok(false);
    }
    if old.as_ref().is_some_and(|old| Staged::of(path).is_some_and(|it| it.is_link(old))) {
        let cause = "git holds it as a symbolic link, which this clone has as a file, so a change would \
                     break the link. Restore it with `git checkout`, and change the file that it names";
        return Err(Failure::Refused(cause.to_owned()));
    }
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let lock = lock(folder)?;
    let (hidden, beside) = (Drafts::out_of_sight(folder), Drafts::beside(folder));
    if lock.is_some() {
        hidden.iter().chain([&beside]).for_each(Drafts::clear);
    }
    let put = |drafts: &Drafts, new: &[u8]| match &old {
        Some(old) => replace(path, old, new, drafts),
        None => Ok(drafts.write(new, None)?.persist_noclobber(path).map_err(|it| it.error)?),
    };
    match new {
        Some(new) => match hidden.map(|drafts| put(&drafts, &new)) {
            // Git's folder may be read-only, or on another disk.
            None | Some(Err(Stop::Io(_))) => put(&beside, &new)?,
            Some(outcome) => outcome?,
        },
        None if read(path)? == old => fs::remove_file(path)?,
        None => return Err(Failure::Busy),
    }
    Ok(true)
}

/// Why a draft did not take the file's place.
enum Stop {
    /// The file is as it was, so a draft in another place may be tried.
    Io(io::Error),
    Failed(Failure),
}

fn replace(path: &Path, old: &[u8], new: &[u8], drafts: &Drafts) -> Result<(), Stop> {
    let current = File::open(path).or(Err(Failure::Busy))?;
    let metadata = current.metadata()?;
    if metadata.permissions().readonly() {
        return Err(Failure::Refused("it is read-only. Make it writable".to_owned()).into());
    }
    if system::has_other_names(&current) {
        drop(current);
        let is_written = in_place::overwrite(path, old, new).map_err(Failure::from)?;
        return if is_written { Ok(()) } else { Err(Failure::Busy.into()) };
    }
    let draft = drafts.write(new, Some(&current))?;
    // An editor that saves in place empties the file first, and would finish in the replaced one.
    let is_untouched = |name: &Path| {
        system::has_no_writer(&current)
            && system::is_same_file(&current, name)
            && contents(&current).is_ok_and(|now| now == old)
    };
    if !is_untouched(path) {
        return Err(Failure::Busy.into());
    }
    match system::exchange(&draft, path) {
        Ok(()) if is_untouched(&draft) => Ok(()),
        Ok(()) => Ok(undo(draft, path, new)?),
        Err(error) if error.kind() == ErrorKind::NotFound => Err(Failure::Busy.into()),
        // Not every file system can exchange two files.
        Err(_) => {
            // Windows refuses to rename over a file that is open.
            drop(current);
            draft.persist(path).map_err(|failed| match failed.error.kind() {
                // The folder took the draft and the file is writable, so someone else has it open.
                ErrorKind::PermissionDenied if cfg!(windows) => Failure::Busy.into(),
                _ => failed.error.into(),
            })
        }
    }
}

/// Puts back the file that someone saved between our last check and the swap.
fn undo(draft: TempPath, path: &Path, new: &[u8]) -> Result<(), Failure> {
    if system::exchange(&draft, path).is_ok() && fs::read(&draft).is_ok_and(|text| text == new) {
        return Err(Failure::Busy);
    }
    let mut rescued = path.as_os_str().to_owned();
    rescued.push(draft.file_name().unwrap_or_default().to_string_lossy().replace("draft", "kept"));
    let rescued = PathBuf::from(rescued);
    fs::rename(draft.keep().map_err(|failed| failed.error)?, &rescued)?;
    let rescued = rescued.display();
    Err(Failure::Refused(format!("it was saved twice meanwhile. One version is in {rescued}")))
}

/// Keeps other runs of agentsmap out of `folder`.
fn lock(folder: &Path) -> Result<Option<File>, Failure> {
    let Ok(handle) = system::lock_handle(folder) else { return Ok(None) };
    match handle.try_lock() {
        Ok(()) => Ok(Some(handle)),
        Err(fs::TryLockError::WouldBlock) => Err(Failure::Busy),
        // Some network file systems have no locks.
        Err(fs::TryLockError::Error(_)) => Ok(None),
    }
}

fn read(path: &Path) -> Result<Option<Vec<u8>>, Failure> {
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_file() => Ok(Some(fs::read(path)?)),
        Ok(_) => Err(Failure::Refused("it is not a regular file. Name another".to_owned())),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error.into()),
    }
}

fn contents(mut file: &File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Io(error) => error.into(),
            Stop::Failed(failure) => failure,
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        // These are Windows' sharing violation and lock violation, which have no `ErrorKind`.
        if cfg!(windows) && matches!(error.raw_os_error(), Some(32 | 33)) {
            return Self::Busy;
        }
        let fix = match error.kind() {
            ErrorKind::AlreadyExists | ErrorKind::NotFound => return Self::Busy,
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                "Make room on the disk"
            }
            _ => "Check that the file and its folder are writable",
        };
        Self::Refused(format!("{}. {fix}", error.kind()))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Busy if cfg!(windows) => "another program keeps it open. Close it there",
            Self::Busy => "another program keeps it open for writing. Close it there",
            Self::Damaged => "its markers are damaged. Run `agentsmap check`",
            Self::Refused(reason) => reason,
        })
    }
}

impl std::error::Error for Failure {}
