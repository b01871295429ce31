//! The dev server that `watch -- <command>` runs beside the watcher.

use std::ffi::OsString;
use std::io;
use std::process::{Command, ExitStatus};

use agentsmap_engine::process;
use anyhow::{Context, Result};

use crate::signals;

const SIGTERM: i32 = 15;

/// Runs the command to its end, passing on requests to stop. Returns its exit status, as a shell
/// would.
pub fn run(words: &[OsString], followed: &[u32], keeps_stdout_clean: bool) -> Result<u8> {
    let (program, arguments) = words.split_first().context("no command follows `--`")?;
    // On Windows, `npm` and its like are scripts, which `Command` does not look for.
    #[cfg(windows)]
    let program = &which::which(program).map_or_else(|_| program.clone(), Into::into);
    let mut command = Command::new(program);
    command.args(arguments).env_remove("AGENTSMAP_FOLLOW");
    if keeps_stdout_clean {
        command.stdout(io::stderr());
    }
    end_with_us(&mut command);

    let (sender, requests) = std::sync::mpsc::channel();
    for id in followed {
        let sender = sender.clone();
        process::when_ended(*id, move || sender.send(SIGTERM).unwrap_or(()));
    }
    signals::on_stop(move |signal| sender.send(signal).unwrap_or(()))?;
    let mut child =
        command.spawn().with_context(|| format!("cannot start `{}`", program.display()))?;
    let id = child.id();
    std::thread::spawn(move || requests.iter().for_each(|signal| pass_on(signal, id)));
    Ok(code(child.wait()?))
}

#[cfg(target_os = "linux")]
fn end_with_us(command: &mut Command) {
    use rustix::process::{Signal, set_parent_process_death_signal};
    use std::os::unix::process::CommandExt;
    // SAFETY: the closure makes one system call, and allocates nothing.
    unsafe { command.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::TERM))?)) };
}

#[cfg(not(target_os = "linux"))]
fn end_with_us(_command: &mut Command) {}

#[cfg(unix)]
fn pass_on(signal: i32, id: u32) {
    use rustix::process::{Pid, Signal, kill_process};
    if let Some((id, signal)) = Pid::from_raw(id.cast_signed()).zip(Signal::from_named_raw(signal))
    {
        kill_process(id, signal).ok();
    }
}

/// The console has sent Ctrl-C to the command too.
#[cfg(not(unix))]
fn pass_on(_signal: i32, _id: u32) {}

fn code(status: ExitStatus) -> u8 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal as u8;
    }
    status.code().and_then(|code| code.try_into().ok()).unwrap_or(1)
}
