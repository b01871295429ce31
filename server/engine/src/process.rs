//! This process, and the end of one that is not our child.

/// How many threads share a job. More would only wait for the disk.
pub fn threads() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(8)
}

/// Calls `on_exit`, from another thread, when process `id` ends. False if it cannot be seen, as
/// from inside a container.
#[cfg(unix)]
pub fn when_ended(id: u32, on_exit: impl FnOnce() + Send + 'static) -> bool {
    use rustix::process::{Pid, test_kill_process};

    let is_alive = |id: Pid| test_kill_process(id) != Err(rustix::io::Errno::SRCH);
    let Some(id) = i32::try_from(id).ok().and_then(Pid::from_raw).filter(|id| is_alive(*id)) else {
        return false;
    };
    let wait = move || {
        if !wait_without_polling(id) {
            while is_alive(id) {
                std::thread::sleep(std::time::Duration::from_secs(1));
            }
        }
        on_exit();
    };
    std::thread::Builder::new().name("process".into()).spawn(wait).is_ok()
}

#[cfg(windows)]
pub fn when_ended(id: u32, on_exit: impl FnOnce() + Send + 'static) -> bool {
    use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
    use windows_sys::Win32::System::Threading::{
        INFINITE, OpenProcess, PROCESS_SYNCHRONIZE, WaitForSingleObject,
    };

    // SAFETY: it takes no pointer, and gives a new handle or null.
    let handle = unsafe { OpenProcess(PROCESS_SYNCHRONIZE, 0, id) };
    if handle.is_null() {
        return false;
    }
    // SAFETY: nothing else owns the handle.
    let handle = unsafe { OwnedHandle::from_raw_handle(handle) };
    let wait = move || {
        // SAFETY: the handle is open.
        unsafe { WaitForSingleObject(handle.as_raw_handle(), INFINITE) };
        on_exit();
    };
    std::thread::Builder::new().name("process".into()).spawn(wait).is_ok()
}

#[cfg(target_os = "linux")]
fn wait_without_polling(id: rustix::process::Pid) -> bool {
    use rustix::event::{PollFd, PollFlags, poll};
    use rustix::process::{PidfdFlags, pidfd_open};

    let Ok(process) = pidfd_open(id, PidfdFlags::empty()) else { return false };
    rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(&process, PollFlags::IN)], None)).is_ok()
}

#[cfg(all(unix, not(target_os = "linux")))]
fn wait_without_polling(_id: rustix::process::Pid) -> bool {
    false
}

/// Ends process `id` at once.
pub fn kill(id: u32) {
    #[cfg(unix)]
    if let Some(id) = i32::try_from(id).ok().and_then(rustix::process::Pid::from_raw) {
        rustix::process::kill_process(id, rustix::process::Signal::KILL).ok();
    }
    #[cfg(windows)]
    std::process::Command::new("taskkill").args(["/f", "/pid", &id.to_string()]).output().ok();
}
