//! What was not understood in one app.

use agentsmap_db::File;

#[derive(Default)]
pub(super) struct Doubts {
    pub reasons: Vec<(File, String)>,
    /// One of them may change the URL or the wrappers of any handler.
    pub touch_all: bool,
    /// Some routes may answer before Nest does, and so without its middleware and guards.
    pub has_bypass: bool,
}

impl Doubts {
    pub fn add(&mut self, file: File, reason: impl Into<String>) {
        let doubt = (file, reason.into());
        if !self.reasons.contains(&doubt) {
            self.reasons.push(doubt);
        }
    }

    pub fn add_bypass(&mut self, file: File, reason: impl Into<String>) {
        self.has_bypass = true;
        self.add(file, reason);
    }

    pub fn add_for_all(&mut self, file: File, reason: impl Into<String>) {
        self.touch_all = true;
        self.add(file, reason);
    }
}
