//! Starts a process that outlives this one, and shares nothing with it.

use std::io;
use std::path::Path;
use std::process::{Child, Command, Stdio};

/// Runs `agentsmap daemon <action> <root>`, outside the project so that its folder can be deleted.
pub fn spawn_self(action: &str, root: &Path) -> io::Result<Child> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["daemon", action]).arg(root).current_dir(root.ancestors().last().unwrap_or(root));
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(windows)]
    {
        use std::os::windows::io::AsRawHandle;
        use std::os::windows::process::CommandExt;

        use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
        use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW};

        // A child inherits these although it is given others, and a host waits for them to close.
        for stream in [
            io::stdin().as_raw_handle(),
            io::stdout().as_raw_handle(),
            io::stderr().as_raw_handle(),
        ] {
            // SAFETY: it takes no pointer, and fails on a handle that is not open.
            unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
        }
        command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW);
    }
    command.spawn()
}

/// Keeps this process's terminal, its signals and any pipes that it inherited from its next child.
pub fn detach() {
    #[cfg(unix)]
    {
        rustix::process::setsid().ok();
        close_fds::set_fds_cloexec_threadsafe(3, &[]);
    }
}
