//! The ports that a compose file publishes.

use agentsmap_db::config_file::parse_yaml;
use yaml_rust2::Yaml;

use crate::sources::Sources;

pub struct Port {
    /// The port on the host: a number, or `$NAME` for a variable without a default.
    pub outer: String,
    pub inner: String,
    pub is_on_every_interface: bool,
    /// Its service is built from this project, or is the only one.
    pub is_own: bool,
}

pub fn ports(sources: &Sources) -> Vec<Port> {
    let Some(file) = sources.compose().and_then(|it| parse_yaml(&it.text).ok()) else {
        return Vec::new();
    };
    let services =
        Vec::from_iter(file["services"].as_hash().into_iter().flat_map(|it| it.values()));
    let mut ports = Vec::new();
    for service in &services {
        for entry in service["ports"].as_vec().into_iter().flatten() {
            let line = match entry.as_str() {
                Some(line) => with_defaults(line),
                None => ["host_ip", "published", "target"].map(|it| scalar(&entry[it])).join(":"),
            };
            let mut fields = line.rsplitn(3, ':');
            let (Some(inner), Some(outer)) = (fields.next(), fields.next()) else { continue };
            let is_name = |it: &str| it.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
            if outer.parse::<u16>().is_ok() || outer.strip_prefix('$').is_some_and(is_name) {
                ports.push(Port {
                    outer: outer.to_owned(),
                    inner: inner.to_owned(),
                    is_on_every_interface: matches!(fields.next(), None | Some("" | "0.0.0.0")),
                    is_own: !service["build"].is_badvalue()
                        || services.len() == 1 && !is_database(inner),
                });
            }
        }
    }
    ports
}

fn is_database(port: &str) -> bool {
    port.parse().is_ok_and(|it| super::address::OF_OTHERS.contains(&it))
}

fn scalar(value: &Yaml) -> String {
    value
        .as_i64()
        .map_or_else(|| with_defaults(value.as_str().unwrap_or_default()), |it| it.to_string())
}

/// `${PORT:-4000}` becomes `4000`, and `${PORT}` becomes `$PORT`.
fn with_defaults(text: &str) -> String {
    let variable = pattern!(r"\$\{(\w+)(?::?-([^}]*)|[^}]*)\}");
    let value = |it: &regex::Captures<'_>| {
        it.get(2).map_or(format!("${}", &it[1]), |it| it.as_str().to_owned())
    };
    variable.replace_all(text, value).into_owned()
}
