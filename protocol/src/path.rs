use std::fmt;
use std::path::{Component, Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A relative path with `/`, the same on every platform. `.` is the folder itself.
#[derive(
    Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(transparent)]
pub struct RelativePath(String);

impl RelativePath {
    /// The way from the folder `base` to `path`. Both are absolute and normalised.
    pub fn between(base: &Path, path: &Path) -> Self {
        let shared = base.components().zip(path.components()).take_while(|(a, b)| a == b).count();
        let up = base.components().skip(shared).map(|_| "..".into());
        let down = path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
        let joined = up.chain(down).collect::<Vec<_>>().join("/");
        Self(if joined.is_empty() { ".".to_owned() } else { joined })
    }

    pub fn under(&self, base: &Path) -> PathBuf {
        normalize(&base.join(&self.0))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for RelativePath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// Removes `.` and `..` without asking the disk.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => {
                normal.pop();
            }
            other => normal.push(other),
        }
    }
    normal
}
