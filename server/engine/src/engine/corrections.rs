//! Applies the fixes that are certain.

use std::collections::BTreeSet;

use agentsmap_analysis::Located;
use agentsmap_analysis::ide::Ide;
use anyhow::{Result, ensure};

use super::Engine;
use crate::writer::text_file;

impl Engine {
    /// Returns a line for each correction, or for each file the reason why it was left as it is.
    pub fn correct(&mut self, findings: &[Located]) -> Vec<Result<String>> {
        let (mut outcomes, mut paths) = (Vec::new(), BTreeSet::new());
        for findings in findings.chunk_by(|a, b| a.path == b.path) {
            let fix = |finding| Some((finding, Ide::new(&self.db).certain_fix(finding)?));
            let mut fixes: Vec<(&Located, _)> = findings.iter().filter_map(fix).collect();
            fixes.dedup_by(|(_, b), (_, a)| b.location.range.start < a.location.range.end);
            if fixes.is_empty() {
                continue;
            }
            let path = &findings[0].path;
            let outcome = text_file::update(path, |old| {
                ensure!(old == self.db.text(path), "it has just changed. Run this again");
                let mut new = old.unwrap_or_default().to_owned();
                for (_, edit) in fixes.iter().rev() {
                    new.replace_range(edit.location.range.clone(), &edit.text);
                }
                Ok(Some(new))
            });
            match outcome {
                Ok(_) => outcomes.extend(fixes.iter().map(
                    |(Located { diagnostic, covered, .. }, edit)| {
                        Ok(format!(
                            "{}:{}: `{covered}` is now `{}`",
                            diagnostic.file, diagnostic.line, edit.text
                        ))
                    },
                )),
                Err(error) => outcomes.push(Err(error)),
            }
            paths.insert(path.clone());
        }
        self.db.refresh(&paths);
        outcomes
    }
}
