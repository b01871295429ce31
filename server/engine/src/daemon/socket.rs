//! A local socket or a named pipe that only this user can open.

use std::io;
use std::time::Duration;

use interprocess::local_socket::tokio::{Listener, Stream, prelude::*};
use interprocess::local_socket::{GenericFilePath, ListenerOptions};

use super::record::Place;

/// Its files are removed when this is dropped.
pub(super) struct Socket {
    pub listener: Listener,
    pub address: String,
    _folder: Option<tempfile::TempDir>,
}

pub(super) async fn connect(address: &str) -> io::Result<Stream> {
    Stream::connect(address.to_fs_name::<GenericFilePath>()?).await
}

/// The process that listens at `address`, by the id that it has here. `None` if the system does not
/// tell, or the process is out of our sight.
pub(super) fn listener_id(address: &str) -> Option<u32> {
    let ask = async {
        let stream =
            tokio::time::timeout(Duration::from_secs(1), connect(address)).await.ok()?.ok()?;
        #[cfg(unix)]
        let id = {
            let Stream::UdSocket(stream) = &stream;
            u32::try_from(stream.inner().peer_cred().ok()?.pid()?).ok()
        };
        #[cfg(windows)]
        let id = stream.peer_creds().ok()?.pid();
        id.filter(|id| *id > 0)
    };
    tokio::runtime::Builder::new_current_thread().enable_all().build().ok()?.block_on(ask)
}

/// The socket lies in a folder that no one else can enter.
#[cfg(unix)]
pub(super) fn listen(place: &Place) -> io::Result<Socket> {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    /// A socket's path may have 103 bytes on macOS.
    const MAX_PATH_BYTES: usize = 100;
    let (mut path, mut folder) = (place.with("sock"), None);
    if path.to_str().is_none_or(|path| path.len() > MAX_PATH_BYTES) {
        let mut builder = tempfile::Builder::new();
        builder.prefix("agentsmap-daemon-").permissions(fs::Permissions::from_mode(0o700));
        path = folder.insert(builder.tempdir_in("/tmp")?).path().join("sock");
    }
    // A daemon that was killed has left its socket.
    fs::remove_file(&path).ok();
    let name = path.as_path().to_fs_name::<GenericFilePath>()?;
    let listener = ListenerOptions::new().name(name).create_tokio()?;
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600))?;
    Ok(Socket { listener, address: path.display().to_string(), _folder: folder })
}

/// The pipe's name cannot be guessed, so no one else can take it first.
#[cfg(windows)]
pub(super) fn listen(_place: &Place) -> io::Result<Socket> {
    use std::hash::{BuildHasher, RandomState};

    use interprocess::os::windows::local_socket::ListenerOptionsExt;
    use interprocess::os::windows::security_descriptor::SecurityDescriptor;

    let address = format!(r"\\.\pipe\agentsmap-{:016x}", RandomState::new().hash_one(0));
    let owner_only = SecurityDescriptor::deserialize(widestring::u16cstr!("D:P(A;;GA;;;OW)"))?;
    let name = address.as_str().to_fs_name::<GenericFilePath>()?;
    let listener =
        ListenerOptions::new().name(name).security_descriptor(owner_only).create_tokio()?;
    Ok(Socket { listener, address, _folder: None })
}
