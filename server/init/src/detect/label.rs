//! What a command is for, and whether it is safe to run as a check.

use agentsmap_db::config_file::parse_jsonc;
use agentsmap_text::tasks::Runner;

use crate::sources::Sources;

const MAX_DEPTH: usize = 3;

/// In the order of use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    Install,
    Database,
    Build,
    Run,
    Test,
    OneTest,
    Lint,
}

impl Label {
    pub fn of(command: &str) -> Self {
        let command = in_folder(command).1;
        let command = &*pattern!(r"^(\w+=\S* )+").replace(command, "");
        let labels = [
            (
                pattern!(r"^(\S+ ){1,3}((db|database|prisma|drizzle)[:_-]\S+|migrate|seed)$"),
                Self::Database,
            ),
            (
                pattern!(
                    r"\b(install|sync|setup|bootstrap|init|deps|download|fetch)\b|^cp |^yarn$|^\w+ (ci|i)( -.*)?$"
                ),
                Self::Install,
            ),
            (
                pattern!(
                    r"\b(clippy|vet|ruff|mypy|flake8)\b|^tox -e ?(flake8|lint|docs|type)|^cargo (check|fmt)|\S*[ :](lint|types?|typecheck)$"
                ),
                Self::Lint,
            ),
            (pattern!(r"^cargo (build|doc)\b"), Self::Build),
            (
                pattern!(r"\b(tests?|pytest|unittest|tox|nox|rspec|coverage|e2e|verify)\b"),
                Self::Test,
            ),
            (
                pattern!(r"\b(lint|check|typecheck|fmt|format|prettier|black|isort|pre-commit)\b"),
                Self::Lint,
            ),
            (
                pattern!(r"\b(build|compile|html|generate|cmake|configure|package)\b|^make$"),
                Self::Build,
            ),
        ];
        let picks_some = pattern!(
            r"::|tox -e|\s(-k|-m [^pu]\S*|-p|-t|-e|-run|--(package|test|doc|lib|bins?|examples?|shard|filter|grep|no-run|no-default-features|target|ignored))([ =]|$)|[/_.]tests?[_.]\S*\w\.\w+|\stest_\w+\.py|\.(test|spec)\.\w+|\stests?/\w|cargo test [a-z]|\b(e2e|watch|bench)\b"
        );
        match labels
            .into_iter()
            .find(|(words, _)| words.is_match(command))
            .map_or(Self::Run, |it| it.1)
        {
            Self::Test
                if command != "tox -e py"
                    && picks_some.is_match(&command.replace("-m coverage", "")) =>
            {
                Self::OneTest
            }
            label => label,
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Install => "install",
            Self::Database => "database",
            Self::Build => "build",
            Self::Run => "run",
            Self::Test => "test",
            Self::OneTest => "some tests",
            Self::Lint => "lint",
        }
    }
}

/// Splits `(cd folder && command)`. The folder ends with a slash, unless there is none.
pub fn in_folder(command: &str) -> (String, &str) {
    let inner =
        command.strip_prefix("(cd ").and_then(|it| it.strip_suffix(')')?.split_once(" && "));
    inner.map_or((String::new(), command), |(folder, command)| (format!("{folder}/"), command))
}

/// Whether it changes the project's files, as a formatter does.
pub fn rewrites(sources: &Sources, command: &str) -> bool {
    let formats =
        pattern!(r"\b(cargo fmt|go fmt|ruff format|black|isort|dprint fmt|pre-commit run)\b");
    let (only_reports, writes) = (
        pattern!(r"--(check|diff)| -c\b"),
        pattern!(
            r"--(write|fix|apply|update-?[sS]napshots?)\b|\b(prettier|gofmt|goimports) .*-w\b"
        ),
    );
    let text = expanded(sources, command);
    text.split(['\n', '&', ';'])
        .any(|part| writes.is_match(part) || formats.is_match(part) && !only_reports.is_match(part))
}

/// The command, and then the text of each script or recipe that it runs.
pub fn expanded(sources: &Sources, command: &str) -> String {
    let (folder, command) = in_folder(command);
    let read = |names: &[&str]| {
        names.iter().find_map(|it| sources.open(&format!("{folder}{it}"))).unwrap_or_default().text
    };
    let package = parse_jsonc(&read(&["package.json"])).unwrap_or_default();
    let recipe = |program: &str, name: &str| {
        let runner = if program == "make" { Runner::Make } else { Runner::Just };
        let text = read(runner.file_names());
        let tasks = runner.tasks(&text).list.into_iter().filter(|task| task.name == name);
        let lines = tasks.flat_map(|task| {
            let needs = task.needs.into_iter().map(|need| format!("{program} {need}"));
            needs.chain(task.body.into_iter().map(str::to_owned))
        });
        Some(lines.collect::<Vec<_>>().join("\n")).filter(|it| !it.is_empty())
    };
    let (mut all, mut last) = (command.to_owned(), command.to_owned());
    for _ in 0..MAX_DEPTH {
        let calls =
            pattern!(r"\b(npm|pnpm|yarn|bun|make|just)(?: run)? ([\w:.-]+)").captures_iter(&last);
        let bodies = calls.take(20).filter_map(|call| match &call[1] {
            "make" | "just" => recipe(&call[1], &call[2]),
            _ => package["scripts"][&call[2]].as_str().map(str::to_owned),
        });
        last = bodies.collect::<Vec<_>>().join("\n");
        all = format!("{all}\n{last}");
    }
    all
}

/// How to run one test, given the command for all of them.
pub fn one_test(sources: &Sources, all: &str) -> Option<String> {
    let ((folder, command), text) = (in_folder(all), expanded(sources, all));
    let last = text.trim_end().lines().next_back()?;
    let one = if pattern!(r"^(\w+ run |python3? -m )?pytest\b").is_match(command) {
        format!("{}pytest -k NAME", command.split("pytest").next()?)
    } else if text.contains("cargo test") {
        format!("cargo test{} NAME", if text.contains("--workspace") { " --workspace" } else { "" })
    } else if text.contains("go test") {
        "go test ./... -run NAME".to_owned()
    } else if last != command
        && pattern!(r"^(vitest( run)?|jest|bun test)( --\S+)*$").is_match(last)
    {
        format!("{command}{} FILE", if command.starts_with("npm") { " --" } else { "" })
    } else {
        return None;
    };
    Some(if folder.is_empty() {
        one
    } else {
        format!("(cd {} && {one})", folder.trim_end_matches('/'))
    })
}
