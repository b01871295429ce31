//! All findings, with their levels and positions. This is where places become lines and columns.

use std::ops::Range;
use std::path::PathBuf;

use agentsmap_code::range;
use agentsmap_db::positions::position;
use agentsmap_db::{File, Finding, Remedy, project, settings};
use agentsmap_frameworks::apps::{self, AppId};
use agentsmap_frameworks::conventions;
use agentsmap_manifest::{drift, is_mapped, unread};
use agentsmap_protocol::{Code, Diagnostic, Settings, Severity};
use serde::{Deserialize, Serialize};

use crate::broken_rules;
use crate::documents::{self, Db};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Report {
    /// By file and position.
    pub findings: Vec<Located>,
    /// The file and the subject of each finding that a handler would get if it stood out. With an
    /// empty path, the start of the subjects that a binding rule gives.
    pub dormant: Vec<(PathBuf, String)>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Located {
    pub diagnostic: Diagnostic,
    pub path: PathBuf,
    /// Bytes of the file's decoded text.
    pub range: Range<usize>,
    /// The start of the text in that range.
    pub covered: String,
    /// What that text should be, where this is certain.
    pub correction: Option<String>,
    subject: Option<String>,
    #[serde(skip)]
    pub(crate) remedies: Vec<Remedy>,
}

impl Located {
    /// What a finding is about, which stays the same when lines move or history grows.
    pub fn subject(&self) -> String {
        let Diagnostic { code, message, .. } = &self.diagnostic;
        let is_about_text = code.is_claim();
        let words =
            self.subject.as_ref().unwrap_or(if is_about_text { &self.covered } else { message });
        format!("{code} {words}")
    }
}

/// Leaves out of `findings` one for each of the `earlier` files and subjects. A statement that went to
/// another file, as in a rename of its document, is not new either.
pub fn new_findings<'a>(
    findings: impl IntoIterator<Item = &'a Located>,
    mut earlier: Vec<(PathBuf, String)>,
) -> Vec<&'a Located> {
    let mut take = |is_it: &dyn Fn(&(PathBuf, String)) -> bool| {
        earlier.iter().position(is_it).map(|at| earlier.swap_remove(at)).is_some()
    };
    let mut new: Vec<_> = findings.into_iter().map(|it| (it, it.subject())).collect();
    new.retain(|(it, subject)| {
        let is_same = |old: &str| match it.diagnostic.code {
            Code::BreaksConvention => conventions::is_same_breach(old, subject),
            _ => old == subject,
        };
        !take(&|old| old.0 == it.path && is_same(&old.1))
    });
    let may_move = |code: Code| code.is_claim() || code == Code::BrokenRule;
    new.retain(|(it, subject)| !(may_move(it.diagnostic.code) && take(&|old| old.1 == *subject)));
    // A use that a rule forbids is not new merely because its line was edited.
    new.retain(|(it, subject)| {
        let rule =
            subject.split_inclusive('\0').next().filter(|_| it.diagnostic.code == Code::BrokenRule);
        !rule.is_some_and(|rule| take(&|old| old.0 == it.path && old.1.starts_with(rule)))
    });
    new.into_iter().map(|(finding, _)| finding).collect()
}

impl Report {
    /// What [`new_findings`] is later given as the earlier state.
    pub fn baseline(&self) -> Vec<(PathBuf, String)> {
        let found = self.findings.iter().map(|it| (it.path.clone(), it.subject()));
        found.chain(self.dormant.iter().cloned()).collect()
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.findings.iter().map(|finding| finding.diagnostic.clone()).collect()
    }
}

#[salsa::tracked]
pub(crate) fn report(db: &dyn Db) -> Report {
    let mut report =
        gather(db, &[&documents::findings(db)[..], broken_rules::findings(db)].concat());
    report.dormant.extend(broken_rules::names(db).map(|name| (PathBuf::new(), name)));
    report
}

/// The errors alone. Instructions that hold no block are read only if `rules` makes a claim an error.
#[salsa::tracked]
pub(crate) fn errors(db: &dyn Db) -> Report {
    let homes = apps::all(db).iter().map(|app| app.root).chain([File::at(db, project::root(db))]);
    let is_strict = homes.map(|home| settings::settings(db, home)).any(|settings| {
        settings.rules.keys().any(|code| settings.severity(*code) == Some(Severity::Error))
    });
    let mut report = if is_strict {
        report(db).clone()
    } else {
        gather(db, &documents::conflicts_in_targets(db))
    };
    report.dormant.clear();
    report.findings.retain(|it| it.diagnostic.severity == Severity::Error);
    report
}

fn gather(db: &dyn Db, of_documents: &[Finding]) -> Report {
    let _span = tracing::info_span!("findings").entered();
    let root = File::at(db, project::root(db));
    let (skipped, apps): (Vec<AppId>, Vec<AppId>) =
        apps::all(db).iter().partition(|app| settings::skips_app(db, app.root));
    let unread_by = |apps: &[AppId], finding: &Finding| {
        apps.iter().any(|app| unread::of_app(db, app.root, *app).contains(finding))
    };
    let unread =
        unread::findings(db).iter().filter(|it| !unread_by(&skipped, it) || unread_by(&apps, it));
    let homes = apps.iter().chain(&skipped).map(|app| app.root).chain([root]);
    let general = homes
        .flat_map(|home| &settings::load(db, home).findings)
        .chain(unread)
        .chain(drift::findings(db))
        .chain(of_documents)
        .filter(|it| it.code != Code::DeadRoute || !unread::may_hide_routes(db));
    // A team that has only its prose checked must not fail on its code.
    let in_code = apps.iter().filter(|app| !unread::lacks_code(db, **app)).flat_map(|&app| {
        let is_advice = !is_mapped(db, app);
        let found = apps::shown(db, app).notes.findings.iter();
        found.map(move |it| (it, is_advice && it.code != Code::ConfigFailed))
    });
    let all = general.map(|it| (it, false)).chain(in_code);
    let mut findings: Vec<Located> =
        all.filter_map(|(it, is_advice)| locate(db, it, is_advice)).collect();
    fn key(Located { diagnostic, .. }: &Located) -> impl Ord {
        (
            &diagnostic.file,
            diagnostic.line,
            diagnostic.column,
            diagnostic.severity,
            diagnostic.code,
            &diagnostic.message,
        )
    }
    findings.sort_by(|a, b| key(a).cmp(&key(b)));
    findings.dedup();
    let sections = apps.iter().flat_map(|app| conventions::SECTIONS.map(|it| (*app, it)));
    let subjects = sections.flat_map(|(app, it)| &apps::conventions(db, app, it).subjects);
    let dormant = subjects.map(|(file, subject)| {
        (file.path(db).to_path_buf(), format!("{} {subject}", Code::BreaksConvention))
    });
    Report { findings, dormant: dormant.collect() }
}

/// `None` if the rule is off. Advice is a hint, unless `rules` gives it a level.
pub(crate) fn locate(db: &dyn Db, finding: &Finding, is_advice: bool) -> Option<Located> {
    let file = finding.place.file;
    let settings = settings_for(db, file);
    let is_harmless = || finding.code == Code::UnreadInput && !unread::holds_a_block(db, file);
    let severity = match settings.rules.contains_key(&finding.code) {
        false if is_advice => Severity::Hint,
        false if is_harmless() => Severity::Warning,
        _ => settings.severity(finding.code)?,
    };
    let range = range(db, &finding.place);
    let ((line, column), (end_line, end_column)) =
        (position(db, file, range.start), position(db, file, range.end));
    let diagnostic = Diagnostic {
        code: finding.code,
        severity,
        file: project::relative(db, file).clone(),
        line,
        column,
        end_line,
        end_column,
        message: finding.message.clone(),
    };
    let remedies = finding.remedies.clone();
    let covered = file.text(db).and_then(|text| text.get(range.clone())?.lines().next());
    let covered = covered.unwrap_or_default().chars().take(400).collect();
    let correction = remedies.iter().find_map(|remedy| match remedy {
        Remedy::Replace { new, is_certain: true, .. } => Some(new.clone()),
        _ => None,
    });
    let path = file.path(db).to_path_buf();
    Some(Located {
        diagnostic,
        path,
        range,
        covered,
        correction,
        subject: finding.subject.clone(),
        remedies,
    })
}

/// The settings that give the findings in `file` their levels.
pub(crate) fn settings_for(db: &dyn Db, file: File) -> &Settings {
    let folder =
        apps::owner(db, file).map_or_else(|| File::at(db, project::root(db)), |app| app.root);
    settings::settings(db, folder)
}
