//! What an app puts before its controllers' paths: the global prefix and the version.

use agentsmap_code::machine::{Machine, Text, Value};
use agentsmap_protocol::Method;

use super::modules::path_of;
use crate::routing::Pattern;
use crate::servers::{Router, Runs, Table, join, urls};

#[derive(Default)]
pub(super) struct Settings<'db> {
    prefix: Text,
    /// The paths that get no prefix, each with the one method that this holds for.
    excluded: Vec<(Text, Option<Method>)>,
    /// What comes before a version's number, if versions are in the URL.
    version_prefix: Option<Text>,
    default_version: Option<Value<'db>>,
    /// The first route that matches a URL gets the request, as it does on Express without versions in
    /// headers.
    pub is_by_url_alone: bool,
}

impl<'db> Settings<'db> {
    pub fn of(
        machine: &mut Machine<'db>,
        app: &Router<'db>,
        is_on_express: bool,
        table: &mut Table,
    ) -> Self {
        let mut settings = Self { is_by_url_alone: is_on_express, ..Self::default() };
        for (name, call) in &app.other_calls {
            let argument =
                |at: usize| call.arguments.get(at).map_or(Value::Nothing, |it| it.value.clone());
            match &**name {
                "setGlobalPrefix" => {
                    let prefix =
                        machine.text(argument(0)).filter(|_| !app.is_conditional(&call.conditions));
                    settings.prefix = prefix.unwrap_or_else(Text::unknown);
                    let listed = machine.get(&argument(1), "exclude");
                    let is_unknown = !matches!(listed, Value::Nothing | Value::List(_));
                    let listed = machine
                        .items(listed)
                        .unwrap_or_default()
                        .into_iter()
                        .chain(is_unknown.then_some(Value::Unknown));
                    settings.excluded = listed.map(|it| exclusion(machine, it)).collect();
                }
                "enableVersioning" => settings.read_versioning(machine, &argument(0)),
                "useGlobalGuards" | "useGlobalInterceptors" => {
                    for source in call.arguments.iter().filter_map(|it| it.source) {
                        let used = machine.use_of(source);
                        table.add_middleware(machine, used, source, Runs::default());
                    }
                }
                _ => {}
            }
        }
        settings
    }

    /// The full paths of a handler, one for each of its versions.
    pub fn paths(
        &self,
        machine: &mut Machine<'db>,
        path: &Text,
        method: Option<Method>,
        version: Option<Value<'db>>,
    ) -> Vec<Text> {
        let own = urls(&path.text, false).into_iter().next().unwrap_or_default().0;
        let excludes = |(pattern, only): &&(Text, Option<Method>)| {
            let matches = |(url, _): (String, bool)| {
                Pattern::parse(&url, "").capture(own.trim_end_matches('/')).is_some()
            };
            only.is_none_or(|only| Some(only) == method)
                && urls(&pattern.text, false).into_iter().any(matches)
        };
        // An exclusion of which nothing is known may be this route.
        let is_unsure =
            self.excluded.iter().any(|(pattern, _)| pattern.text == Text::unknown().text);
        let prefix = match self.excluded.iter().find(excludes) {
            Some(_) => Text::default(),
            None if is_unsure => Text::unknown(),
            None => self.prefix.clone(),
        };
        let Some((letter, version)) =
            self.version_prefix.as_ref().zip(version.or(self.default_version.clone()))
        else {
            return vec![join(&prefix, path)];
        };
        let versions = machine.items(version.clone()).unwrap_or_else(|| vec![version]);
        let with_version = |version: Value<'db>| {
            let (version, mut segment) = (machine.force(version), letter.clone());
            match path_of(machine, &version).as_str() {
                "VERSION_NEUTRAL" => segment = Text::default(),
                _ => segment.push(&machine.text(version).unwrap_or_else(Text::unknown)),
            }
            join(&join(&prefix, &segment), path)
        };
        versions.into_iter().map(with_version).collect()
    }

    fn read_versioning(&mut self, machine: &mut Machine<'db>, options: &Value<'db>) {
        let (kind, letter) = (machine.get(options, "type"), machine.get(options, "prefix"));
        self.version_prefix = match (&kind, path_of(machine, &kind).as_str(), letter) {
            (Value::Foreign(_), path, _) if !path.ends_with("URI") => None,
            (Value::Foreign(_) | Value::Nothing, _, Value::Nothing) => Some(Text::of("v")),
            (Value::Foreign(_), _, Value::Bool(false)) => Some(Text::default()),
            (Value::Foreign(_), _, Value::Text(letter)) => Some(letter),
            _ => Some(Text::unknown()),
        };
        self.is_by_url_alone &= self.version_prefix.is_some();
        self.default_version =
            Some(machine.get(options, "defaultVersion")).filter(|it| !matches!(it, Value::Nothing));
    }
}

fn exclusion<'db>(machine: &mut Machine<'db>, written: Value<'db>) -> (Text, Option<Method>) {
    let written = machine.force(written);
    let (path, method) = match written {
        Value::Object(_) => (machine.get(&written, "path"), machine.get(&written, "method")),
        path => (path, Value::Nothing),
    };
    let method = path_of(machine, &method).rsplit('.').next().and_then(Method::named);
    (machine.text(path).unwrap_or_else(Text::unknown), method)
}
