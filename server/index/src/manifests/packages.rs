//! Reads the manifests that list packages.

use agentsmap_db::config_file::parse_jsonc;
use toml::{Table, Value};

use super::need::{Need, Reader, Role};

pub(super) fn reader(file_name: &str) -> Option<Reader> {
    Some(match file_name {
        "package.json" => package_json,
        "pyproject.toml" => pyproject,
        "go.mod" => go_mod,
        "Cargo.toml" => cargo,
        "Gemfile" => gemfile,
        _ if file_name.ends_with(".txt") && file_name.contains("requirements") => requirements,
        _ => return None,
    })
}

fn package_json(text: &str) -> Option<Vec<Need>> {
    let (package, mut needs) = (parse_jsonc(text).ok()?, Vec::new());
    package.as_object()?;
    for (key, role) in [
        ("dependencies", Role::Package),
        ("devDependencies", Role::Package),
        ("optionalDependencies", Role::Package),
        ("peerDependencies", Role::Package),
        ("engines", Role::Required),
        ("volta", Role::Chosen),
    ] {
        let list = package[key].as_object().into_iter().flatten();
        needs.extend(list.map(|(name, range)| role.of(name, range.as_str().unwrap_or_default())));
    }
    let manager = package["packageManager"].as_str().and_then(|it| it.split_once('@'));
    needs.extend(manager.map(|(name, version)| Role::Chosen.of(name, version)));
    Some(needs)
}

fn pyproject(text: &str) -> Option<Vec<Need>> {
    let top = Value::Table(text.parse::<Table>().ok()?);
    let lists = [
        "project/dependencies",
        "project/optional-dependencies/*",
        "dependency-groups/*",
        "build-system/requires",
        "tool/uv/dev-dependencies",
        "tool/pdm/dev-dependencies/*",
        "tool/hatch/envs/*/dependencies",
    ];
    let lines = lists.iter().flat_map(|it| at(&top, it)).filter_map(Value::as_array).flatten();
    let mut needs: Vec<_> = lines.filter_map(|line| requirement(line.as_str()?)).collect();
    let poetry = [
        "tool/poetry/dependencies",
        "tool/poetry/dev-dependencies",
        "tool/poetry/group/*/dependencies",
    ];
    for (name, value) in entries(&top, &poetry) {
        let role = if name == "python" { Role::Required } else { Role::Package };
        needs.push(role.of(name, version_of(value)));
    }
    let python = at(&top, "project/requires-python").into_iter().filter_map(Value::as_str);
    needs.extend(python.map(|range| Role::Required.of("python", range)));
    Some(needs)
}

fn requirements(text: &str) -> Option<Vec<Need>> {
    Some(text.lines().filter_map(requirement).collect())
}

/// Reads `name[extra]>=1.2; marker`.
fn requirement(line: &str) -> Option<Need> {
    let line = line.split(['#', ';', '\\']).next()?.trim();
    let rest = line.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || "-_.".contains(it));
    let name = &line[..line.len() - rest.len()];
    let range = rest.rsplit(']').next()?.trim_matches([' ', '(', ')']);
    let is_package = name.starts_with(char::is_alphanumeric) && !rest.starts_with([':', '+', '/']);
    is_package.then(|| Role::Package.of(name, range))
}

fn go_mod(text: &str) -> Option<Vec<Need>> {
    let (mut needs, mut block) = (Vec::new(), None);
    for line in text.lines().filter(|line| !line.contains("// indirect")) {
        let code = line.split("//").next().unwrap_or_default();
        let words: Vec<&str> = block.into_iter().chain(code.split_whitespace()).collect();
        match words[..] {
            [verb, "("] => block = Some(verb),
            [_, ")"] => block = None,
            ["go", version] => needs.push(Role::Required.of("go", &format!(">={version}"))),
            ["toolchain", name] => needs.push(Role::Chosen.of("go", name.trim_start_matches("go"))),
            ["require", module, version] => needs.push(Role::Package.of(module, version)),
            _ => {}
        }
    }
    Some(needs)
}

fn cargo(text: &str) -> Option<Vec<Need>> {
    let top = Value::Table(text.parse::<Table>().ok()?);
    let lists = [
        "dependencies",
        "dev-dependencies",
        "build-dependencies",
        "workspace/dependencies",
        "target/*/dependencies",
        "target/*/dev-dependencies",
        "target/*/build-dependencies",
    ];
    let mut needs = Vec::new();
    // The workspace's own manifest has what a member inherits.
    for (name, value) in entries(&top, &lists).filter(|it| it.1.get("workspace").is_none()) {
        let version = version_of(value);
        let caret = if version.starts_with(|it: char| it.is_ascii_digit()) { "^" } else { "" };
        needs.push(Role::Package.of(name, &format!("{caret}{version}")));
    }
    let least = ["package/rust-version", "workspace/package/rust-version"];
    let least = least.iter().flat_map(|it| at(&top, it)).filter_map(Value::as_str);
    needs.extend(least.map(|version| Role::Required.of("rust", &format!(">={version}"))));
    Some(needs)
}

fn gemfile(text: &str) -> Option<Vec<Need>> {
    let need = |line: &str| {
        let parts: Vec<&str> = line.split(['"', '\'']).map(str::trim).collect();
        match parts[..] {
            ["ruby", range, ..] => Some(Role::Required.of("ruby", range)),
            ["gem" | "gem(", name, ",", range, ..] => Some(Role::Package.of(name, range)),
            ["gem" | "gem(", name, ..] => Some(Role::Package.of(name, "")),
            _ => None,
        }
    };
    Some(text.lines().filter_map(need).collect())
}

/// The values at `path`, in which `*` stands for each key.
fn at<'a>(top: &'a Value, path: &str) -> Vec<&'a Value> {
    path.split('/').fold(vec![top], |values, wanted| {
        let entries = values.into_iter().filter_map(Value::as_table).flatten();
        entries.filter(|(key, _)| wanted == "*" || *key == wanted).map(|(_, it)| it).collect()
    })
}

fn entries<'a>(top: &'a Value, paths: &[&str]) -> impl Iterator<Item = (&'a String, &'a Value)> {
    paths.iter().flat_map(move |it| at(top, it)).filter_map(Value::as_table).flatten()
}

fn version_of(value: &Value) -> &str {
    value.get("version").unwrap_or(value).as_str().unwrap_or_default()
}
