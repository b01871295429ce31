//! Ends the process with a clear error when the system refuses it memory.

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};

const MESSAGE: &str = "agentsmap: error: out of memory. Raise this process's limit (`ulimit -v`), \
    or have git ignore a very large source file.\n";

static STATUS: AtomicI32 = AtomicI32::new(0);

/// From now on, a failed allocation of ours or of tree-sitter's ends the process with `status`.
pub fn exit_when_refused(status: i32) {
    extern "C" fn on_error(code: c_int, _: *mut c_void) {
        if code == libc::ENOMEM {
            exit();
        }
    }
    STATUS.store(status, Ordering::Relaxed);
    // SAFETY: the handler ignores its pointer, and any thread may call it.
    unsafe { libmimalloc_sys::mi_register_error(Some(on_error), std::ptr::null_mut()) };

    // The C library and Rust's runtime abort when they cannot get memory for a new thread.
    #[cfg(target_os = "linux")]
    if [rustix::process::Resource::As, rustix::process::Resource::Data]
        .into_iter()
        .any(|it| rustix::process::getrlimit(it).current.is_some())
    {
        extern "C" fn on_abort(_: c_int) {
            exit();
        }
        // SAFETY: the handler makes only calls that are safe in one.
        unsafe { libc::signal(libc::SIGABRT, on_abort as *const () as libc::sighandler_t) };
    }
}

/// It takes no lock and no memory, because its caller may hold the lock of stderr or of the allocator.
fn exit() -> ! {
    static IS_TOLD: AtomicBool = AtomicBool::new(false);
    // Only the first thread to fail goes on, so that the message comes once and whole.
    while IS_TOLD.swap(true, Ordering::Relaxed) {
        std::thread::yield_now();
    }
    // SAFETY: the pointer and the length are those of the message.
    unsafe {
        libc::write(2, MESSAGE.as_ptr().cast(), MESSAGE.len() as _);
        libc::_exit(STATUS.load(Ordering::Relaxed))
    }
}
