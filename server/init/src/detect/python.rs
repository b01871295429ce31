//! How a Python project is installed so that its tests can run.

use serde_json::Value;

use super::code::is_aside;
use crate::sources::Sources;

const LOCKS: &[(&str, &str)] = &[
    ("uv.lock", "uv"),
    ("poetry.lock", "poetry"),
    ("pdm.lock", "pdm"),
    ("Pipfile.lock", "pipenv"),
];

/// The manager whose lock file the project has, unless its tests need a tool that the lock file lacks.
pub fn manager(sources: &Sources) -> Option<&'static str> {
    // Only uv installs this list, so it decides even where git ignores the lock file.
    let project =
        sources.manifest("pyproject.toml").and_then(|it| toml::from_str::<Value>(it).ok());
    if project.is_some_and(|it| it["tool"]["uv"]["dev-dependencies"].is_array()) {
        return Some("uv");
    }
    let (lock, name) = LOCKS.iter().find(|(lock, _)| sources.has(lock))?;
    let names_it = |file: &str| sources.open(file).is_some_and(|it| it.text.contains("pytest"));
    (names_it(lock) || requirements_for_tests(sources).is_none()).then_some(name)
}

pub fn is_project(sources: &Sources) -> bool {
    ["pyproject.toml", "setup.py", "requirements.txt", "Pipfile"].iter().any(|it| sources.has(it))
}

fn has_pytest(sources: &Sources) -> bool {
    let tests = || {
        sources
            .files
            .iter()
            .filter(|it| pattern!(r"(^|/)(test_\w+|\w+_test|tests?)\.py$").is_match(it))
    };
    let is_named = || {
        sources.manifests.iter().any(|it| it.text.contains("pytest"))
            || requirements_for_tests(sources).is_some()
            || tests()
                .take(10)
                .filter_map(|it| sources.open(it))
                .any(|it| it.text.contains("import pytest"))
    };
    sources.has("pytest.ini") || tests().next().is_some() && is_named()
}

/// The commands to install, then the one to test.
pub fn commands(sources: &Sources, project: &Value) -> Vec<String> {
    // The tests of a package in a subfolder do not run from here.
    let is_elsewhere = sources
        .files
        .iter()
        .any(|it| it.ends_with("/pyproject.toml") || it.ends_with("/requirements.txt"));
    if is_elsewhere && !is_project(sources) {
        return Vec::new();
    }
    let tests_need_it = has_pytest(sources);
    let extra = holding_pytest(&project["project"]["optional-dependencies"])
        .or_else(|| extra_in_setup(sources));
    let group = holding_pytest(&project["dependency-groups"]);
    let mut commands = Vec::new();
    let manager = manager(sources);
    match (manager, &group, &extra) {
        (Some("uv"), Some(group), _) if group != "dev" => {
            commands.push(format!("uv sync --group {group}"))
        }
        (Some("uv"), None, Some(extra)) => commands.push(format!("uv sync --extra {extra}")),
        (Some("uv"), ..) => commands.push("uv sync".to_owned()),
        (Some("poetry"), None, Some(extra)) => {
            commands.push(format!("poetry install --extras {extra}"))
        }
        (Some("pipenv"), ..) => commands.push("pipenv install --dev".to_owned()),
        (Some(manager), ..) => commands.push(format!("{manager} install")),
        (None, ..) => {
            let is_package = sources.has("setup.py")
                || project["build-system"].is_object()
                || project["project"]["dependencies"].is_array();
            let for_tests = requirements_for_tests(sources);
            let plain =
                Some("requirements.txt").filter(|it| sources.has(it) && for_tests != Some(it));
            commands.extend(
                plain.into_iter().chain(for_tests).map(|file| format!("pip install -r {file}")),
            );
            commands.extend(is_package.then(|| {
                extra.as_ref().map_or("pip install -e .".to_owned(), |it| {
                    format!("pip install -e \".[{it}]\"")
                })
            }));
            if tests_need_it
                && for_tests.is_none()
                && !(is_package && extra.is_some())
                && !commands.is_empty()
            {
                let is_tox = sources
                    .manifest("tox.ini")
                    .is_some_and(|it| it.contains("[testenv") && it.contains("deps"));
                match &group {
                    Some(group) => {
                        commands.push(format!("pip install -U pip && pip install --group {group}"))
                    }
                    None if is_tox => {
                        return vec!["pip install tox".to_owned(), "tox -e py".to_owned()];
                    }
                    None => commands.push("pip install pytest".to_owned()),
                }
            }
        }
    }
    let run = manager.map_or(String::new(), |it| format!("{it} run "));
    let has_unittest = || {
        sources.files.iter().any(|it| {
            pattern!(r"^tests?/test\w*\.py$").is_match(it)
                && sources.open(it).is_some_and(|it| it.text.contains("unittest"))
        })
    };
    if tests_need_it {
        commands.push(format!("{run}pytest"));
    } else if sources.has("manage.py") {
        commands.extend(
            ["migrate", "runserver", "test"].map(|it| format!("{run}python manage.py {it}")),
        );
    } else if has_unittest() {
        let folder = if sources.has("tests") { "tests" } else { "test" };
        let start = if sources.has(&format!("{folder}/__init__.py")) {
            String::new()
        } else {
            format!(" discover -s {folder}")
        };
        commands.push(format!("{run}python -m unittest{start}"));
    }
    commands
}

/// Of the lists that name pytest, the shortest, which has the least besides.
fn holding_pytest(lists: &Value) -> Option<String> {
    let lists = lists.as_object()?.iter().filter(|(_, list)| list.to_string().contains("\"pytest"));
    lists
        .min_by_key(|(name, list)| (!name.starts_with("test"), list.to_string().len()))
        .map(|(name, _)| name.clone())
}

fn extra_in_setup(sources: &Sources) -> Option<String> {
    let in_code = pattern!(r#"["'](\w+)["']\s*:\s*\[[^\]]*["']pytest"#);
    let in_config = pattern!(r"(?m)^(\w+) *=.*(?:\n[ \t]+.*)*?\s+pytest");
    let after = |name: &str| Some(sources.manifest(name)?.split_once("extras_require")?.1);
    let found = after("setup.py").and_then(|it| in_code.captures(it));
    Some(
        found.or_else(|| in_config.captures(after("setup.cfg")?.split("\n[").next()?))?[1]
            .to_owned(),
    )
}

fn requirements_for_tests(sources: &Sources) -> Option<&str> {
    let is_list = |it: &&String| {
        pattern!(r"^([\w-]+/)?[\w.-]*\.txt$").is_match(it)
            && it.contains("requirements")
            && (!is_aside(it) || it.starts_with("test"))
    };
    let names_it = |it: &&String| {
        sources.open(it).is_some_and(|it| pattern!(r"(?m)^pytest").is_match(&it.text))
    };
    sources
        .files
        .iter()
        .filter(is_list)
        .filter(names_it)
        .min_by_key(|it| !it.contains("test"))
        .map(String::as_str)
}
