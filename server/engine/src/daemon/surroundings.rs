//! What a process sees of the machine. A daemon serves only clients that see the same.

use std::path::Path;

/// Tells a folder from another that is mounted at the same path, as in two containers that share a
/// home folder.
#[cfg(unix)]
pub(crate) fn folder_identity(folder: &Path) -> String {
    use std::os::unix::fs::MetadataExt;
    folder.metadata().map(|it| format!("{}:{}", it.dev(), it.ino())).unwrap_or_default()
}

/// Windows gives no stable number for a folder without opening it, so there the path must do.
#[cfg(not(unix))]
pub(crate) fn folder_identity(_folder: &Path) -> String {
    String::new()
}

/// The user, the mounts and the sandbox, which decide what can be read and what a module can do.
#[cfg(target_os = "linux")]
pub(super) fn of_this_process() -> String {
    const LIMITS: [&str; 6] = ["Uid", "Gid", "Groups", "CapEff", "NoNewPrivs", "Seccomp"];
    let namespace = |name: &str| std::fs::read_link(format!("/proc/self/ns/{name}")).ok();
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let limits = status.lines().filter(|line| LIMITS.iter().any(|name| line.starts_with(name)));
    format!("{:?} {:?}", ["mnt", "net", "user"].map(namespace), limits.collect::<Vec<_>>())
}

/// Other systems do not show a process its sandbox. The socket admits only one user.
#[cfg(not(target_os = "linux"))]
pub(super) fn of_this_process() -> String {
    String::new()
}
