//! Builds and packs the VS Code extension.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::{npm, shell};

/// Leaves a `.vsix` with `binary` inside in `folder`, and returns its path.
pub fn pack(binary: &Path, platform: &str, folder: &Path) -> Result<PathBuf> {
    let extension = bundle()?;
    let name = if platform.starts_with("win32") { "agentsmap.exe" } else { "agentsmap" };
    let copy = extension.join("bin").join(name);
    fs::create_dir_all(extension.join("bin"))?;
    fs::copy(binary, &copy).with_context(|| format!("could not copy {}", binary.display()))?;
    // A binary that was downloaded has often lost its mode.
    #[cfg(unix)]
    fs::set_permissions(&copy, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;

    // The version is the workspace's, so that a release changes it in one place.
    let version = env!("CARGO_PKG_VERSION");
    let vsix = folder.join(format!("agentsmap-{version}-{platform}.vsix"));
    fs::create_dir_all(folder)?;
    shell::run(
        npm::VSCODE
            .program("vsce")
            .args(["package", version, "--no-update-package-json", "--target", platform])
            .args(["--no-dependencies", "--allow-missing-repository", "--out"])
            .arg(&vsix)
            .current_dir(extension),
    )?;
    Ok(vsix)
}

/// Builds all of the extension but its binary, and returns its folder.
pub fn bundle() -> Result<PathBuf> {
    npm::VSCODE.install()?;
    shell::run(shell::command("node").arg("build.mjs").current_dir(npm::VSCODE.folder()))?;
    Ok(npm::VSCODE.folder().join("dist"))
}
