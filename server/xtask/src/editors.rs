//! The tests in `tests/editors`, and the real editors that they drive.

use std::env;
use std::path::{self, PathBuf};

use anyhow::{Context, Result};

use crate::shell::{self, on_path};
use crate::{binary, conda, npm, platform, vsix};

/// The editors' packages on conda-forge. Each provides a program of its own name.
const EDITORS: [(&str, &str); 2] = [("code-server", "4.114.0"), ("nvim", "0.12.2")];

pub struct Programs {
    editors: PathBuf,
    chromium: PathBuf,
}

pub fn test(programs: &Programs) -> Result<()> {
    npm::EDITOR_TESTS.install()?;
    let binary = binary::debug()?;
    // The package is kept out of `dist`, where a debug build could be taken for a release.
    let folder = binary::target_folder()?.join("editor-tests");
    let vsix = vsix::pack(&binary, &platform::this_platform(), &folder)?;
    shell::run(
        shell::command(npm::bun())
            .args(["test", "--timeout", "240000"])
            .current_dir(npm::EDITOR_TESTS.folder())
            .env("AGENTSMAP_EDITORS", &programs.editors)
            .env("AGENTSMAP_CHROMIUM", &programs.chromium)
            .env("AGENTSMAP_BINARY", binary)
            .env("AGENTSMAP_VSIX", vsix),
    )
}

/// Finds Chromium, and installs the editors unless they are there.
pub fn install() -> Result<Programs> {
    let chromium = path_from("AGENTSMAP_CHROMIUM")
        .or_else(|| ["chromium", "chromium-browser", "google-chrome"].into_iter().find_map(on_path))
        .context("Chromium is not on PATH; install it, or set AGENTSMAP_CHROMIUM to it")?;

    let default = binary::target_folder()?.join("editors");
    let editors = path_from("AGENTSMAP_EDITORS").unwrap_or(default);
    if !EDITORS.iter().all(|(name, _)| editors.join("bin").join(name).exists()) {
        conda::install(&editors, &EDITORS.map(|(name, version)| format!("{name}={version}")))?;
    }
    Ok(Programs { editors, chromium })
}

fn path_from(variable: &str) -> Option<PathBuf> {
    path::absolute(env::var_os(variable)?).ok()
}
