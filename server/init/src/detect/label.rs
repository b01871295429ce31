//! What a command is for. A command that is none of the known ones has no label.

use agentsmap_claims::shell;

use super::evidence::among;
use super::parts;

/// In the order of use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    Install,
    Database,
    Build,
    Run,
    /// It runs all the tests of its folder.
    Test,
    OneTest,
    Lint,
}

/// The usual names of a task for each job, the best first. A colon stands for any separator.
pub const TASK_NAMES: [(Label, &str); 8] = [
    (Label::Install, "setup install:dev bootstrap deps"),
    (Label::Database, "db:up db:start"),
    (Label::Database, "db:migrate prisma:migrate migrate"),
    (Label::Build, "build"),
    (Label::Run, "dev serve start run"),
    (Label::Test, "test tests"),
    (Label::Lint, "lint:check lint"),
    (Label::Lint, "typecheck type:check check:types lint:types"),
];
/// Each of these flags makes a test runner pass over some tests.
const NARROWING: &str = "-k -m -p -run -skip -short -bench -fuzz --ignore --deselect --splits --shard-id \
    --package --exclude --test --tests --doc --lib --bin --bins --examples --benches --no-run --target \
    --no-default-features --ignored --partition --manifest-path";

impl Label {
    pub fn of(command: &str) -> Option<Self> {
        let words = shell::commands(parts::split(command).1).pop()?;
        Some(match *unwrapped(&words) {
            [
                "npm" | "pnpm" | "yarn" | "bun" | "pip" | "pip3" | "poetry" | "pdm" | "pipenv"
                | "bundle" | "composer",
                "install",
                ..,
            ]
            | ["uv", "sync", ..]
            | ["cargo", "fetch"] => Self::Install,
            ["npm" | "pnpm" | "yarn" | "bun" | "mise", "run", name]
            | ["npm" | "pnpm" | "yarn" | "make" | "just" | "task" | "poe", name] => {
                let name = name.replace(['-', '_'], ":");
                TASK_NAMES.iter().find(|it| among(it.1, &name))?.0
            }
            ["python", "manage.py", "migrate"] => Self::Database,
            ["go", "build", .., "./..."]
            | ["cargo" | "swift" | "mdbook" | "mkdocs" | "./gradlew", "build", ..] => Self::Build,
            ["docker", "compose", "up"] | ["python", "manage.py", "runserver"] => Self::Run,
            ["go", "test", ref rest @ ..] if !rest.contains(&"./...") => Self::OneTest,
            ["go" | "cargo", "test", ref rest @ ..]
            | ["pytest", ref rest @ ..]
            | ["unittest", ref rest @ ..] => {
                if is_whole(rest) {
                    Self::Test
                } else {
                    Self::OneTest
                }
            }
            ["tox", "-e", "py"]
            | ["rspec"]
            | ["python", "manage.py", "test"]
            | ["./gradlew" | "./mvnw" | "mvn" | "mix", "test"] => Self::Test,
            ["cargo", "clippy" | "fmt", ..]
            | ["go", "vet", ..]
            | ["golangci-lint", "run", ..]
            | ["ruff" | "mypy" | "flake8", ..] => Self::Lint,
            _ => return None,
        })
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

/// Takes off what only starts the program, such as `uv run`.
fn unwrapped<'w, 'a>(words: &'w [&'a str]) -> &'w [&'a str] {
    match words {
        ["uv" | "poetry" | "pdm" | "pipenv", "run", rest @ ..]
        | ["python" | "python3", "-m", rest @ ..]
        | ["bundle", "exec", rest @ ..] => unwrapped(rest),
        _ => words,
    }
}

/// Whether a test runner with these arguments runs every test. An unknown operand may be a filter.
fn is_whole(arguments: &[&str]) -> bool {
    arguments.iter().enumerate().all(|(at, word)| match word.starts_with('-') {
        true => !among(NARROWING, word.split('=').next().unwrap_or(word)),
        false => {
            among(". ./... test tests test/ tests/ discover", word)
                || at > 0 && among("-n -timeout -count --features", arguments[at - 1])
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_suite_is_the_test() {
        for all in [
            "go test -race ./...",
            "(cd a && uv run pytest -n auto)",
            "cargo test --workspace",
            "pnpm test",
        ] {
            assert_eq!(Label::of(all), Some(Label::Test), "{all}");
        }
        for some in [
            "go test ./db/...",
            "go test -run=A ./...",
            "pytest tests/unit",
            "pytest -m slow",
            "cargo test -p a",
        ] {
            assert_eq!(Label::of(some), Some(Label::OneTest), "{some}");
        }
        for other in
            ["npm run test:unit", "npm run db:rollback", "./create-test-data.sh", "make style"]
        {
            assert_eq!(Label::of(other), None, "{other}");
        }
    }
}
