//! What a watcher prints: a short line, or a line of JSON, for each event.

use std::io;

use agentsmap_engine::{Pass, Refusal, Writes, terminal};
use agentsmap_protocol::{Code, Diagnostic, Severity, WatchEvent};

pub struct Reporter {
    is_json: bool,
    pub is_ready: bool,
    reported: Vec<Diagnostic>,
}

impl Reporter {
    pub fn new(is_json: bool) -> Self {
        Self { is_json, is_ready: false, reported: Vec::new() }
    }

    /// `diagnostics` are all findings after the pass and its writes.
    pub fn report(
        &mut self,
        pass: &Pass,
        writes: Writes,
        mut diagnostics: Vec<Diagnostic>,
    ) -> io::Result<()> {
        let of_writes = writes.notices.iter().chain(&writes.new_troubles).chain(&writes.remark);
        for notice in of_writes.chain(&pass.notices).chain(&pass.remarks) {
            terminal::log(format_args!("agentsmap: {}\n", terminal::plain(notice)));
        }
        if !writes.written.is_empty() {
            self.emit(&WatchEvent::Updated { files: writes.written })?;
        }
        // Other findings about a stale block are left out, because the next write resolves them.
        diagnostics.retain(|it| {
            let is_held = || writes.refused.contains(&(it.file.clone(), Refusal::InGitsWay));
            !it.code.is_drift() || it.code == Code::StaleManifest && is_held()
        });
        if diagnostics != self.reported {
            self.emit(&WatchEvent::Diagnostics { diagnostics: diagnostics.clone() })?;
            self.reported = diagnostics;
        }
        if !std::mem::replace(&mut self.is_ready, true) {
            self.emit(&WatchEvent::Ready)?;
        }
        Ok(())
    }

    fn emit(&self, event: &WatchEvent) -> io::Result<()> {
        if self.is_json {
            return terminal::try_print(serde_json::to_string(event)? + "\n");
        }
        let lines = match event {
            WatchEvent::Ready => vec!["watching for changes".to_owned()],
            WatchEvent::Updated { files } => {
                files.iter().map(|file| format!("updated {file}")).collect()
            }
            WatchEvent::Diagnostics { diagnostics } => self.news(diagnostics),
        };
        let lines = lines.iter().map(|line| format!("agentsmap: {}\n", terminal::plain(line)));
        terminal::try_print(lines.collect::<String>())
    }

    /// A line for each finding that is new. One that has only moved is not.
    fn news(&self, diagnostics: &[Diagnostic]) -> Vec<String> {
        let matters = |diagnostic: &&Diagnostic| diagnostic.severity != Severity::Hint;
        if !diagnostics.iter().any(|it| matters(&it)) && self.reported.iter().any(|it| matters(&it))
        {
            return vec!["no findings left".to_owned()];
        }
        let is_new = |new: &&Diagnostic| {
            !self.reported.iter().any(|old| old.file == new.file && old.message == new.message)
        };
        diagnostics.iter().filter(matters).filter(is_new).map(ToString::to_string).collect()
    }
}
