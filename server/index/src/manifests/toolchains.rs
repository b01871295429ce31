//! Reads the files that pick the version of a runtime or a toolchain.

use toml::{Table, Value};

use super::need::{Need, Reader, Role};

pub(super) fn reader(file_name: &str) -> Option<Reader> {
    Some(match file_name {
        ".nvmrc" | ".node-version" => |text| one_a_line("node", text),
        ".bun-version" => |text| one_a_line("bun", text),
        ".go-version" => |text| one_a_line("go", text),
        ".python-version" => |text| one_a_line("python", text),
        ".ruby-version" => |text| one_a_line("ruby", text),
        "rust-toolchain" | "rust-toolchain.toml" => rust_toolchain,
        ".tool-versions" => tool_versions,
        "mise.toml" | ".mise.toml" => mise,
        "Dockerfile" | "Containerfile" => dockerfile,
        _ if file_name.starts_with("Dockerfile.") || file_name.ends_with(".Dockerfile") => {
            dockerfile
        }
        _ => return None,
    })
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .filter_map(|line| line.split('#').next())
        .map(str::trim)
        .filter(|it| !it.is_empty())
}

fn chosen(tool: &str, version: &str) -> Need {
    let tool = match tool.rsplit([':', '/']).next().unwrap_or(tool) {
        "nodejs" => "node",
        "golang" => "go",
        tool => tool,
    };
    Role::Chosen.of(tool, version.trim_start_matches("ruby-"))
}

fn one_a_line(tool: &str, text: &str) -> Option<Vec<Need>> {
    Some(lines(text).map(|version| chosen(tool, version)).collect())
}

fn rust_toolchain(text: &str) -> Option<Vec<Need>> {
    let Ok(top) = text.parse::<Table>() else { return one_a_line("rust", text) };
    let channel = top.get("toolchain").and_then(|it| it.get("channel")?.as_str());
    Some(Vec::from_iter(channel.map(|version| chosen("rust", version))))
}

fn tool_versions(text: &str) -> Option<Vec<Need>> {
    let tools = lines(text).filter_map(|line| line.split_once([' ', '\t']));
    let needs =
        tools.flat_map(|(tool, rest)| rest.split_whitespace().map(move |it| chosen(tool, it)));
    Some(needs.collect())
}

fn mise(text: &str) -> Option<Vec<Need>> {
    let (top, mut needs) = (text.parse::<Table>().ok()?, Vec::new());
    for (tool, value) in top.get("tools").and_then(Value::as_table).into_iter().flatten() {
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let versions = values.iter().map(|it| it.get("version").unwrap_or(it).as_str());
        needs.extend(versions.map(|version| chosen(tool, version.unwrap_or_default())));
    }
    Some(needs)
}

fn dockerfile(text: &str) -> Option<Vec<Need>> {
    let (mut needs, mut defaults) = (Vec::new(), Vec::<(&str, &str)>::new());
    for line in lines(text) {
        let mut words = line.split_whitespace().filter(|word| !word.starts_with("--"));
        let (Some(verb), Some(value)) = (words.next(), words.next()) else { continue };
        if verb.eq_ignore_ascii_case("ARG") {
            defaults.extend(value.split_once('='));
        } else if verb.eq_ignore_ascii_case("FROM") {
            let image = defaults.iter().fold(value.to_owned(), |image, (name, value)| {
                let value = value.trim_matches(['"', '\'']);
                let image = image.replacen(&format!("${{{name}}}"), value, 1);
                image.replacen(&format!("${name}"), value, 1)
            });
            let last = image.split('@').next().and_then(|it| it.rsplit('/').next());
            let tagged = last.and_then(|it| it.split_once(':'));
            let need = tagged.map(|(name, tag)| chosen(name, tag));
            // Another image's tag need not be the version of anything.
            let runtimes = ["bun", "deno", "go", "node", "python", "ruby", "rust"];
            needs.extend(need.filter(|it| runtimes.contains(&&*it.name)));
        }
    }
    Some(needs)
}
