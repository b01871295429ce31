//! Chooses the commands. For each job, CI is the best witness, then task runners, the README and the
//! toolchain.

use agentsmap_protocol::{McpConfig, ProjectType};

use super::code::is_aside;
use super::label::{self, Label};
use super::proof::is_borne_out;
use super::workflows::{self, Job};
use super::{Evidence, distinct, documented, mcp, python, scripts};
use crate::sources::Sources;

const MAX_MEMBERS: usize = 3;
/// Each label, with the most commands that it may have.
const ROOM: [(Label, usize); 6] = [
    (Label::Install, 4),
    (Label::Database, 3),
    (Label::Build, 1),
    (Label::Run, 2),
    (Label::Test, 1),
    (Label::Lint, 3),
];

pub fn list(evidence: &Evidence<'_>, kind: ProjectType, server: &McpConfig) -> Vec<String> {
    let (sources, jobs) = (evidence.sources, workflows::jobs(evidence.sources));
    let mut commands = chosen(evidence, kind, &jobs, "");
    if commands.iter().all(|it| Label::of(it) != Label::Run) {
        // Clients do not start a server on HTTP, so someone has to.
        let script =
            mcp::script(evidence).filter(|_| server.port.is_some()).map(|words| words.join(" "));
        let is_service = matches!(kind, ProjectType::Web | ProjectType::Orchestration);
        let compose = evidence
            .compose()
            .filter(|it| is_service && (it.contains("build:") || evidence.code.count == 0));
        commands.extend(script.or(compose.map(|_| "docker compose up".to_owned())));
    }
    if commands.iter().all(|it| !matches!(Label::of(it), Label::Test | Label::Install)) {
        let manifests = sources.files.iter().filter(|it| !is_aside(it));
        let members = manifests.filter_map(|it| {
            pattern!(
                r"^([\w-]+)/(package\.json|pyproject\.toml|requirements\.txt|Cargo\.toml|go\.mod)$"
            )
            .captures(it)
        });
        for folder in distinct(members.map(|it| it[1].to_owned())).iter().take(MAX_MEMBERS) {
            let own = chosen(
                &Evidence::of(&Sources::read(&sources.root.join(folder))),
                kind,
                &jobs,
                folder,
            );
            commands.extend(own.iter().map(|it| format!("(cd {folder} && {it})")));
        }
    }
    commands.retain(|command| !evidence.readme.warnings.forbid(command));
    commands.sort_by_cached_key(|command| Label::of(command));
    commands
}

fn chosen(evidence: &Evidence<'_>, kind: ProjectType, jobs: &[Job], folder: &str) -> Vec<String> {
    let (tasks, readme, standard) = (
        scripts::tasks(evidence),
        documented::commands(evidence, kind),
        scripts::standard(evidence),
    );
    // A recipe may use a manager that the project's own install does not bring.
    let manager = python::manager(evidence.sources);
    let lacks_tool = |task: &String| {
        let text = label::expanded(evidence.sources, task);
        pattern!(r"(?m)^\s*@?(uv|poetry|pdm|hatch) ")
            .captures_iter(&text)
            .any(|it| Some(&it[1]) != manager)
    };
    let tasks: Vec<String> = tasks.into_iter().filter(|it| !lacks_tool(it)).collect();
    let (tested, others) = from_ci(evidence, jobs, folder);
    let of = |all: &[String], label: Label| -> Vec<String> {
        let fits = |it: &&String| {
            Label::of(it) == label
                && !evidence.readme.warnings.forbid(it)
                && !(label == Label::Lint && label::rewrites(evidence.sources, it))
        };
        all.iter().filter(fits).cloned().collect()
    };
    let mut commands = Vec::new();
    for (label, room) in ROOM {
        let witnesses = [&tested, &others, &tasks, &readme, &standard].map(|it| of(it, label));
        let [in_ci, _, in_tasks, in_readme, in_toolchain] = &witnesses;
        let found = match label {
            // A job's install is whole for its own tests alone. Any other may leave out what they need.
            Label::Install => {
                let is_copy = |it: &String| it.starts_with("cp ");
                let mut all = [in_ci, in_toolchain, in_readme, in_tasks].into_iter();
                let base = all
                    .find(|it| !it.iter().all(is_copy))
                    .into_iter()
                    .flatten()
                    .filter(|it| !is_copy(it));
                // CI may leave the packages of one language to an action.
                let is_script = |it: &&String| pattern!("^(npm|pnpm|yarn|bun)").is_match(it);
                let scripts = in_toolchain
                    .iter()
                    .filter(is_script)
                    .filter(|_| !base.clone().any(|it| is_script(&it)));
                let copies = in_ci.iter().chain(in_readme).filter(|it| is_copy(it));
                base.clone().chain(scripts).chain(copies).cloned().collect()
            }
            // CI prepares and starts a project in ways of its own.
            Label::Run => {
                let starts = in_readme
                    .iter()
                    .filter(|it| pattern!(r"\b(dev|start|serve|up)( -.*)?$").is_match(it));
                let known: Vec<String> = starts.take(1).chain(in_tasks).cloned().collect();
                if known.is_empty() { [&in_readme[..], in_toolchain].concat() } else { known }
            }
            Label::Database => {
                [in_readme, in_tasks, in_toolchain].into_iter().flatten().cloned().collect()
            }
            Label::Test => {
                // A script named `test` is the whole suite, where CI may run it in parts.
                let is_part = |it: &String| pattern!(r" test[:_-]").is_match(it);
                let whole = in_tasks.first().filter(|_| in_ci.iter().all(is_part)).cloned();
                Vec::from_iter(whole.or_else(|| witnesses.concat().into_iter().next()))
            }
            _ => witnesses.into_iter().find(|it| !it.is_empty()).unwrap_or_default(),
        };
        let mut seen = Vec::new();
        let is_new = |it: &String| {
            let plain = pattern!(r"^(\w+=\S* )+| run\b").replace_all(it, "").into_owned();
            !seen.contains(&plain) && {
                seen.push(plain);
                true
            }
        };
        commands.extend(found.into_iter().filter(is_new).take(room));
    }
    commands
}

/// The commands of the job that tests the project, and the checks of the other jobs.
fn from_ci(evidence: &Evidence<'_>, jobs: &[Job], folder: &str) -> (Vec<String>, Vec<String>) {
    let uses_pip = python::manager(evidence.sources).is_none();
    let is_pip = |it: &str| pattern!(r"^(python3? -m )?pip3? install ").is_match(it);
    let only_tools = pattern!(r"install( (-U|--upgrade|pip|wheel|setuptools))+$");
    let usable = |job: &Job| {
        let here = job
            .commands
            .iter()
            .filter(|it| it.0 == folder && !only_tools.is_match(&it.1))
            .map(|it| it.1.clone());
        let (kept, lost): (Vec<_>, Vec<_>) =
            here.partition(|it| uses_pip && is_pip(it) || is_borne_out(evidence, it));
        let is_python = kept
            .iter()
            .any(|it| pattern!(r"\b(pip3?|pytest|uv|poetry|python3?|tox)\b").is_match(it));
        let installs = kept.iter().any(|it| Label::of(it) == Label::Install);
        let has_lost_one = job.has_lost_install
            || lost.iter().any(|it| pattern!(r"pip3? install|uv sync").is_match(it));
        (kept, !is_python || installs && !has_lost_one)
    };
    let all: Vec<_> = jobs.iter().map(usable).collect();
    let test_at = |commands: &[String]| {
        commands.iter().position(|it| {
            Label::of(it) == Label::Test
                && !pattern!(r"^(python3? -m )?(tox|nox)$|coverage (report|xml|html|combine)")
                    .is_match(it)
        })
    };
    let testing = all
        .iter()
        .filter(|it| it.1)
        .filter_map(|(commands, _)| Some(&commands[..=test_at(commands)?]));
    let tested = testing.min_by_key(|it| it.last().map(String::len)).unwrap_or_default();
    // Another job's tool is there only if the project's own install brings it.
    let checks = all.iter().filter(|it| !it.0.iter().any(|it| is_pip(it))).flat_map(|it| &it.0);
    let (lints, steps): (Vec<_>, Vec<_>) =
        tested.iter().cloned().partition(|it| Label::of(it) == Label::Lint);
    (
        steps,
        lints
            .into_iter()
            .chain(checks.filter(|it| Label::of(it) == Label::Lint).cloned())
            .collect(),
    )
}
