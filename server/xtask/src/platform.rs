//! The name of the platform that this program runs on.

use std::env::consts::{ARCH, OS};

/// Names the platform as Node and VS Code do, such as `linux-x64`.
pub fn this_platform() -> String {
    let os = match OS {
        "macos" => "darwin",
        "windows" => "win32",
        "linux" if cfg!(target_env = "musl") => "alpine",
        other => other,
    };
    let arch = match ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    };
    format!("{os}-{arch}")
}
