//! For one conversation and project: what is broken, who broke it, and who has heard.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use agentsmap_analysis::{Located, new_findings};
use agentsmap_engine::Verdict;
use agentsmap_protocol::Code;
use serde::{Deserialize, Serialize};

use super::act::Act;
use super::checkout::Checkout;
use super::memory;

/// How long other conversations can learn that this one caused a finding.
const ADMISSION_TIME: Duration = Duration::from_secs(24 * 60 * 60);
const MAX_UNJUDGED: usize = 50;

/// A finding's file and subject.
pub(super) type Key = (PathBuf, String);

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Account {
    /// When the findings were last compared. `None` until the first time.
    looked_at: Option<SystemTime>,
    checkout: Checkout,
    /// What happened since then. It piles up while the analysis runs out of time.
    unjudged: Vec<Act>,
    /// The user has had a turn since then.
    has_paused: bool,
    /// The findings that the main agent has heard of, or that are older than the conversation. One
    /// that goes stays here, since a half-typed file may only hide it for a while.
    heard: Vec<Key>,
    /// The findings that send no one back: they are someone else's, or have done so once.
    excused: Vec<Key>,
    /// The other findings of the last look.
    open: Vec<Open>,
    /// The handlers of the last look, each with its guards.
    dormant: Vec<Key>,
}

#[derive(Serialize, Deserialize)]
struct Open {
    key: Key,
    blame: Blame,
}

#[derive(PartialEq, Serialize, Deserialize)]
enum Blame {
    /// This subagent caused it, or else the main agent.
    Agent(Option<String>),
    /// No tool has explained it since it was seen at this time.
    Unexplained(SystemTime),
}

impl Account {
    pub fn note_act(&mut self, act: &Act) {
        if self.unjudged.len() == MAX_UNJUDGED {
            self.unjudged.remove(0);
        }
        self.unjudged.push(act.clone());
    }

    pub fn note_pause(&mut self) {
        self.has_paused = true;
    }

    /// Lays each new finding to a tool or to no one. Returns those that it laid to a tool just now.
    /// The analysis that gave `findings` began at `time`.
    pub fn judge<'a>(
        &mut self,
        Verdict { root, findings, dormant, .. }: &'a Verdict,
        time: SystemTime,
    ) -> Vec<&'a Located> {
        let (acts, has_paused) = (std::mem::take(&mut self.unjudged), self.has_paused);
        let earlier = std::mem::replace(&mut self.checkout, Checkout::of(root));
        self.has_paused = false;
        let handlers = std::mem::replace(&mut self.dormant, dormant.clone());
        let Some(last_look) = self.looked_at.replace(time) else {
            self.excused = watched(findings).map(key).collect();
            self.heard.clone_from(&self.excused);
            return Vec::new();
        };
        let current = new_findings(watched(findings), self.excused.clone());
        self.open.retain(|open| current.iter().any(|it| is_about(&open.key, it)));
        let known = self.open.iter().map(|it| it.key.clone()).collect();
        let unknown = new_findings(current.iter().copied(), known);
        // An old handler becomes a finding when its neighbours' habit grows. That is no one's fault.
        let is_by_known_rule = |it: &&Located| {
            it.diagnostic.code != Code::BrokenRule
                || handlers.iter().any(|(_, name)| it.subject().split('\0').next() == Some(name))
        };
        // Nor is a use that was there before its rule.
        let new = new_findings(unknown.iter().copied().filter(is_by_known_rule), handlers.clone());
        for old in unknown.into_iter().filter(|it| !new.contains(it)) {
            self.excused.push(key(old));
            self.heard.push(key(old));
        }
        let is_foreign =
            has_paused || !new.is_empty() && self.checkout.has_other_work_than(&earlier, root);
        if is_foreign {
            self.excused.extend(new.into_iter().map(key));
            return Vec::new();
        }

        let mut caused = Vec::new();
        for open in &mut self.open {
            if let Blame::Unexplained(seen) = open.blame
                && let Some(finding) = current.iter().find(|it| is_about(&open.key, it))
                && let Some(act) =
                    acts.iter().find(|it| it.was_done_by(seen) && it.explains(finding, root))
            {
                open.blame = Blame::Agent(act.actor.clone());
                caused.push(*finding);
            }
        }
        let admitted = if new.is_empty() { Vec::new() } else { admissions(root) };
        for finding in new {
            let key = key(finding);
            // A handler that only moved was broken before.
            if let Some(moved) = self.excused.iter_mut().find(|it| it.1 == key.1 && !it.0.exists())
            {
                *moved = key;
                continue;
            }
            let is_anothers = admitted.iter().any(|(it, at)| *it == key && *at > last_look);
            let act = (acts.iter().filter(|it| !is_anothers || it.written.contains(&finding.path)))
                .rfind(|it| it.explains(finding, root));
            caused.extend(act.map(|_| finding));
            let blame = match act {
                Some(act) => Blame::Agent(act.actor.clone()),
                None => Blame::Unexplained(SystemTime::now()),
            };
            self.open.push(Open { key, blame });
        }
        admit(root, &caused);
        caused
    }

    /// Returns the findings that the main agent has not heard of, and counts them as heard.
    pub fn take_news<'a>(&mut self, findings: &'a [Located]) -> Vec<&'a Located> {
        let news = new_findings(watched(findings), self.heard.clone());
        self.heard.extend(news.iter().copied().map(key));
        news
    }

    /// Whether [`Self::take_debts`] could give anything.
    pub fn may_have_debts(&self, actor: &Option<String>) -> bool {
        self.open.iter().any(|it| it.blame == Blame::Agent(actor.clone()))
            || self.unjudged.iter().any(|it| it.actor == *actor)
    }

    /// Returns what `actor` broke and has not mended. It is never returned again.
    pub fn take_debts<'a>(
        &mut self,
        findings: &'a [Located],
        actor: &Option<String>,
    ) -> Vec<&'a Located> {
        let blame = Blame::Agent(actor.clone());
        let owed: Vec<Open> = self.open.extract_if(.., |it| it.blame == blame).collect();
        let mut debts = new_findings(watched(findings), self.excused.clone());
        debts.retain(|finding| owed.iter().any(|it| is_about(&it.key, finding)));
        self.excused.extend(debts.iter().copied().map(key));
        if actor.is_none() {
            let unheard = new_findings(debts.iter().copied(), self.heard.clone());
            self.heard.extend(unheard.into_iter().map(key));
        }
        debts
    }
}

pub(super) fn key(finding: &Located) -> Key {
    (finding.path.clone(), finding.subject())
}

/// The findings that an agent's change can cause, and that it is told of.
fn watched(findings: &[Located]) -> impl Iterator<Item = &Located> {
    let is_watched =
        |code: Code| code.is_claim() || matches!(code, Code::BreaksConvention | Code::BrokenRule);
    findings.iter().filter(move |it| is_watched(it.diagnostic.code))
}

fn is_about((path, subject): &Key, finding: &Located) -> bool {
    (*path == finding.path || finding.diagnostic.code.is_claim()) && *subject == finding.subject()
}

/// What any conversation in this project has lately caused, and when.
fn admissions(root: &Path) -> Vec<(Key, SystemTime)> {
    memory::load(&admissions_name(root)).unwrap_or_default()
}

fn admit(root: &Path, caused: &[&Located]) {
    if !caused.is_empty() {
        let mut all = admissions(root);
        all.retain(|(_, at)| at.elapsed().is_ok_and(|age| age < ADMISSION_TIME));
        all.extend(caused.iter().map(|it| (key(it), SystemTime::now())));
        memory::save(&admissions_name(root), &all).ok();
    }
}

fn admissions_name(root: &Path) -> String {
    format!("\0admissions\0{}", root.display())
}
