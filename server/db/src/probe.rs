//! What the analysis has seen of the disk, in a form that a later run can check without analysing.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::digest;
use crate::file_system::FileSystem;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Probe {
    pub(super) path: PathBuf,
    pub(super) aspect: Aspect,
    pub(super) digest: u64,
    /// While the path has this stamp, it need not be read.
    pub(super) stamp: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Aspect {
    Content,
    Kind,
    Listing,
    Checkout,
    Head,
}

impl Probe {
    pub fn still_holds(&self, host: &dyn FileSystem) -> bool {
        self.stamp.is_some_and(|stamp| host.stamp(&self.path) == Some(stamp))
            || self.digest
                == match self.aspect {
                    Aspect::Content => digest(host.read(&self.path)),
                    Aspect::Kind => digest(host.kind(&self.path)),
                    Aspect::Listing => digest(host.list(&self.path)),
                    Aspect::Checkout => digest(host.checkout(&self.path)),
                    Aspect::Head => digest(host.head(&self.path)),
                }
    }
}
