//! Whether the files bear a command out.

use super::{Evidence, among, python, scripts};

/// Whether the command works on this checkout: each script, target and path that it names exists.
pub fn is_borne_out(evidence: &Evidence<'_>, command: &str) -> bool {
    let Evidence { sources, packages, .. } = evidence;
    let Some(words) = shlex::split(command) else { return false };
    let words: Vec<&str> =
        words.iter().map(String::as_str).skip_while(|it| it.contains('=')).collect();
    let exists =
        |path: &str| !path.starts_with(['/', '~']) && !path.contains("..") && sources.has(path);
    let is_path = pattern!(r"^[^-=$][^=$]*(/|\.(sh|py|[cm]?[jt]s|txt|ya?ml|toml|json|rb|go)$)");
    let are_paths_real =
        words.iter().all(|it| !is_path.is_match(it) || exists(it.trim_end_matches("...")));
    let has_script = |name: &str| packages.npm["scripts"][name].is_string();
    let only_flags = |rest: &[&str]| {
        rest.iter().all(|word| word.starts_with('-') && !among("-g --global", word))
    };
    let is_python = ["pyproject.toml", "setup.py", "requirements.txt", "Pipfile"]
        .iter()
        .any(|it| sources.has(it));
    let is_python_tool = |tool: &str| {
        is_python
            && among(
                "pytest tox nox ruff mypy black flake8 pre-commit mkdocs uvicorn flask alembic",
                tool,
            )
            && (sources
                .manifests
                .iter()
                .any(|it| it.text.contains(tool) || it.name.starts_with(tool))
                || tool == "pytest" && python::has_pytest(sources))
    };
    let python_manager = python::manager(sources);
    let words = match words[..] {
        [manager, "run", ref rest @ ..] if python_manager == Some(manager) => rest,
        // A manager's environment is not on PATH.
        [tool, ..]
            if python_manager.is_some() && (is_python_tool(tool) || tool.starts_with("python")) =>
        {
            return false;
        }
        _ => &words[..],
    };
    let is_known = match *words {
        ["cp", from, to] => {
            return exists(from)
                && pattern!("example|sample|template|dist").is_match(from)
                && !to.starts_with(['/', '~']);
        }
        [manager @ ("npm" | "pnpm" | "yarn" | "bun"), ref rest @ ..] => {
            packages.npm.is_object()
                && scripts::javascript_manager(sources).unwrap_or("npm") == manager
                && match *rest {
                    [] => manager == "yarn",
                    ["install" | "i" | "ci", ref rest @ ..] => only_flags(rest),
                    ["run", name, ..] => has_script(name),
                    [name, ..] => {
                        has_script(name) && (manager != "npm" || among("test start", name))
                    }
                }
        }
        [runner @ ("make" | "just"), ref rest @ ..] => {
            let targets = scripts::targets(sources, runner);
            let is_target = |name: &&str| name.contains('=') || targets.iter().any(|it| it == name);
            !targets.is_empty()
                && rest.iter().all(is_target)
                && (runner == "make" || !rest.is_empty())
                && !rest.contains(&"install")
        }
        ["cargo", verb, ..] => {
            sources.has("Cargo.toml") && among("build test run check clippy fmt bench doc", verb)
        }
        ["go", verb, ..] => sources.has("go.mod") && among("build test run vet generate mod", verb),
        ["pip" | "pip3", "install", ref rest @ ..]
        | ["python" | "python3", "-m", "pip", "install", ref rest @ ..] => {
            let is_here =
                |word: &&str| word.starts_with(".[") || *word == "." || word.ends_with(".txt");
            is_python
                && python_manager.is_none()
                && rest.iter().any(is_here)
                && rest.iter().all(|it| is_here(it) || it.starts_with('-'))
        }
        [manager, "sync" | "install", ..] if among("uv poetry pdm pipenv", manager) => {
            python_manager == Some(manager)
        }
        ["uvicorn", app, ..] => {
            let module = app.split(':').next().unwrap_or(app).replace('.', "/");
            ["", "src/"].iter().any(|folder| exists(&format!("{folder}{module}.py")))
        }
        ["python" | "python3", "-m", "unittest", ..] => is_python,
        ["python" | "python3", "-m", tool, ..] => is_python_tool(tool),
        [
            "python" | "python3" | "node" | "bash" | "sh" | "ruby" | "php" | "ansible-playbook",
            file,
            ..,
        ] => exists(file),
        ["docker", "compose", ref rest @ ..] | ["docker-compose", ref rest @ ..] => {
            matches!(*rest, ["up" | "build" | "pull", ..])
                && evidence.compose().is_some_and(|text| {
                    rest[1..]
                        .iter()
                        .all(|it| it.starts_with('-') || text.contains(&format!(" {it}:")))
                })
        }
        ["docker", "build", .., "."] => sources.has("Dockerfile"),
        ["bundle", "install" | "exec", ..] => sources.has("Gemfile"),
        ["composer", "install"] => sources.has("composer.json"),
        ["mvn", ..] => sources.has("pom.xml"),
        ["mix", "deps.get" | "compile" | "test"] => sources.has("mix.exs"),
        ["cmake", ..] => sources.has("CMakeLists.txt"),
        ["mdbook", "build" | "serve" | "test", ..] => sources.has("book.toml"),
        ["terraform", "init" | "validate" | "plan"] => sources.has("main.tf"),
        [program, ..] if program.contains('/') || program.ends_with(".py") => {
            sources.root.join(program).is_file()
        }
        [tool, ..] => is_python_tool(tool),
        [] => false,
    };
    let is_risky = pattern!(r"\b(deploy|publish|release$|reset|clean|destroy|uninstall|prod)\b")
        .is_match(&command.replace("--release", ""));
    is_known && are_paths_real && !is_risky
}
