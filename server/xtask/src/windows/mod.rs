//! Builds `agentsmap.exe` on Linux, and runs `tests/portable` on it under Wine.

mod wine;

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{binary, shell, toolchain};
use wine::Wine;

const TARGET: &str = "x86_64-pc-windows-gnu";
const COMPILER: &str = "x86_64-w64-mingw32-gcc";
/// Wine raises no event from inside a renamed folder, even for a watch that began after the rename.
const BEYOND_WINE: &str = "watch::a_renamed_folder_is_still_watched";

pub struct Toolchain {
    /// The standard library's source, where rustup has no build of it.
    library: Option<PathBuf>,
}

/// Finds Wine and MinGW, and installs the standard library unless it is there.
pub fn install() -> Result<Toolchain> {
    for program in ["wine", "wineserver", COMPILER] {
        shell::on_path(program).with_context(|| {
            format!(
                "{program} is not on PATH; on Debian, install wine, wine64 and gcc-mingw-w64-x86-64"
            )
        })?;
    }
    let library = toolchain::add_target(TARGET).err().map(|error| {
        eprintln!("note: building Rust's library for Windows from its source: {error:#}");
        toolchain::library_source()
    });
    Ok(Toolchain { library: library.transpose()? })
}

pub fn test(toolchain: &Toolchain) -> Result<()> {
    shell::run(cargo_test(toolchain).arg("--no-run"))?;
    // The DLL goes beside the program, so that the program also runs in any other Wine prefix.
    let missing_library = binary::target_folder()?.join(TARGET).join("debug/bcryptprimitives.dll");
    shell::run(
        shell::command(COMPILER)
            .args(["-shared", "server/xtask/src/windows/bcryptprimitives.c", "-ladvapi32", "-o"])
            .arg(&missing_library),
    )?;
    let wine = Wine::start()?;
    wine.provide(&missing_library)?;
    let runner = format!("target.{TARGET}.runner={}", serde_json::to_string(&wine.launcher())?);
    eprintln!("note: SKIPPED {BEYOND_WINE} under Wine, which does not report such a change");
    shell::run(cargo_test(toolchain).args(["--config", &runner, "--", "--skip", BEYOND_WINE]))
}

fn cargo_test(toolchain: &Toolchain) -> Command {
    let mut cargo = shell::cargo();
    cargo.args(["test", "--locked", "--package", "agentsmap", "--test", "portable"]);
    cargo.args(["--target", TARGET]);
    if let Some(library) = &toolchain.library {
        cargo.arg("-Zbuild-std=std,panic_unwind");
        cargo.env("RUSTC_BOOTSTRAP", "1").env("__CARGO_TESTS_ONLY_SRC_ROOT", library);
    }
    cargo
}
