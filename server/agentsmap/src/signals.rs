//! Lets a lasting command end its workers and clear their files when it is told to stop.

use std::{io, thread};

/// Calls `on_signal` with the signal's number, from another thread, on each request to stop.
pub fn on_stop(on_signal: impl Fn(i32) + Send + 'static) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let mut signals = {
        let _context = runtime.enter();
        Signals::new()?
    };
    let listen = async move {
        loop {
            let number = signals.next().await;
            on_signal(number);
        }
    };
    thread::Builder::new().name("signals".into()).spawn(move || runtime.block_on(listen)).map(drop)
}

/// Makes a write past the file size limit fail instead of ending the process. Unlike `SIG_IGN`, a
/// handler is not inherited by a dev server.
#[cfg(unix)]
pub fn survive_file_size_limit() {
    extern "C" fn carry_on(_: libc::c_int) {}
    // SAFETY: the handler does nothing.
    unsafe { libc::signal(libc::SIGXFSZ, carry_on as *const () as libc::sighandler_t) };
}

#[cfg(unix)]
struct Signals([tokio::signal::unix::Signal; 3]);

#[cfg(unix)]
impl Signals {
    fn new() -> io::Result<Self> {
        let listen = |number: i32| tokio::signal::unix::signal(number.into());
        Ok(Self([listen(libc::SIGINT)?, listen(libc::SIGTERM)?, listen(libc::SIGHUP)?]))
    }

    async fn next(&mut self) -> i32 {
        let [interrupt, terminate, hang_up] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => libc::SIGINT,
            _ = terminate.recv() => libc::SIGTERM,
            _ = hang_up.recv() => libc::SIGHUP,
        }
    }
}

#[cfg(windows)]
struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    fn new() -> io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    async fn next(&mut self) -> i32 {
        self.0.recv().await;
        2
    }
}
