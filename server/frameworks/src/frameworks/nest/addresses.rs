//! What an app puts before its controllers' paths: the global prefix and the version.

use agentsmap_code::machine::{Argument, Machine, Site, Text, Value};
use agentsmap_protocol::Method;

use super::config::resolve;
use super::modules::Modules;
use super::patterns::{Share, matches_text};
use super::values::{argument, has_only, items, method_of, path_of};
use crate::servers::join;

#[derive(Default)]
pub(super) struct Addressing<'db> {
    pub prefix: Text,
    excluded: Vec<Exclusion>,
    versioning: Versioning,
    default_version: Option<Value<'db>>,
}

#[derive(Default)]
enum Versioning {
    #[default]
    Off,
    /// It has what comes before a version's number.
    InUrl(Text),
    InHeaders,
    Unknown,
}

/// Paths that get no prefix.
struct Exclusion {
    pattern: Text,
    /// The one method that this holds for.
    method: Option<Method>,
    is_sure: bool,
}

/// One URL of a handler, in its parts.
#[derive(Clone)]
pub(super) struct Address {
    pub url: Text,
    /// `Some` if that is not known.
    pub has_prefix: Share,
    /// The segment of its version, if it has one.
    pub version: Text,
    /// What follows the prefix and the version.
    pub path: Text,
    /// It takes only the requests whose headers ask for its version.
    pub is_by_header: bool,
}

impl<'db> Addressing<'db> {
    /// Gives whether the call was understood.
    pub fn set_prefix(
        &mut self,
        machine: &mut Machine<'db>,
        modules: &Modules<'db>,
        call: &Site<'db>,
        is_sure: bool,
    ) -> bool {
        let prefix = call.arguments.first().map(|it| resolve(machine, modules, it));
        let prefix = prefix.and_then(|it| machine.text(it)).filter(|_| is_sure);
        self.prefix = prefix.unwrap_or_else(Text::unknown);
        let options = argument(machine, call, 1);
        if !matches!(options, Value::Nothing) {
            let listed = machine.member(&options, "exclude");
            self.excluded.clear();
            for item in items(machine, &[listed.into()]) {
                let (path, method) = match item.value {
                    Value::Object(_) => {
                        let method = machine.get(&item.value, "method");
                        (machine.member(&item.value, "path").into(), method_of(machine, &method))
                    }
                    value => (Argument { value, source: item.source }, Some(None)),
                };
                let pattern = resolve(machine, modules, &path);
                self.excluded.push(Exclusion {
                    pattern: machine.text(pattern).unwrap_or_else(Text::unknown),
                    method: method.flatten(),
                    is_sure: is_sure && method.is_some() && !item.is_conditional,
                });
            }
        }
        has_only(machine, &options, &["exclude"])
    }

    /// Gives whether the call was understood.
    pub fn enable_versions(
        &mut self,
        machine: &mut Machine<'db>,
        modules: &Modules<'db>,
        call: &Site<'db>,
        is_sure: bool,
    ) -> bool {
        let options = argument(machine, call, 0);
        let mut option = |name| {
            let written = machine.member(&options, name);
            resolve(machine, modules, &written.into())
        };
        let (kind, letter, default) = (option("type"), option("prefix"), option("defaultVersion"));
        let kind = path_of(machine, &kind);
        let is_in_url = kind == "VersioningType.URI" || matches!(options, Value::Nothing);
        self.versioning = match letter {
            _ if !is_sure => Versioning::Unknown,
            Value::Nothing if is_in_url => Versioning::InUrl(Text::of("v")),
            Value::Bool(false) if is_in_url => Versioning::InUrl(Text::default()),
            Value::Text(letter) if is_in_url => Versioning::InUrl(letter),
            _ if !is_in_url && kind.starts_with("VersioningType.") => Versioning::InHeaders,
            _ => Versioning::Unknown,
        };
        let earlier = self.default_version.take().filter(|_| !is_sure);
        self.default_version = Some(default).filter(|it| !matches!(it, Value::Nothing)).or(earlier);
        let known = ["type", "prefix", "defaultVersion", "header", "key", "extractor"];
        has_only(machine, &options, &known)
    }

    pub fn default_version(&self) -> Option<Value<'db>> {
        self.default_version.clone()
    }

    /// The addresses of `path`, one for each version. A slash at its end counts for the exclusions.
    pub fn addresses(
        &self,
        machine: &mut Machine<'db>,
        path: &Text,
        method: Option<Method>,
        version: Option<Value<'db>>,
    ) -> Vec<Address> {
        let has_prefix = self.has_prefix(&path.text, method);
        let prefix = match has_prefix {
            Share::All => self.prefix.clone(),
            Share::Some => Text::unknown(),
            Share::None => Text::default(),
        };
        let mut versions: Vec<Option<Text>> = Vec::new();
        for item in items(machine, &[version.unwrap_or(Value::Nothing).into()]) {
            let is_neutral = path_of(machine, &item.value) == "VERSION_NEUTRAL";
            let number = machine.text(item.value).filter(|_| !item.is_conditional);
            let is_plain = is_neutral && !item.is_conditional;
            versions.push((!is_plain).then(|| number.unwrap_or_else(Text::unknown)));
        }
        versions.extend(versions.is_empty().then_some(None));
        let address = |number: Option<Text>| {
            let version = match (&self.versioning, &number) {
                (Versioning::InUrl(letter), Some(number)) => {
                    let mut segment = letter.clone();
                    segment.push(number);
                    segment
                }
                (Versioning::Unknown, Some(_)) => Text::unknown(),
                _ => Text::default(),
            };
            Address {
                url: join(&join(&join(&Text::default(), &prefix), &version), path),
                is_by_header: number.is_some() && matches!(self.versioning, Versioning::InHeaders),
                has_prefix,
                version,
                path: path.clone(),
            }
        };
        versions.into_iter().map(address).collect()
    }

    fn has_prefix(&self, path: &str, method: Option<Method>) -> Share {
        if self.prefix.text.trim_matches('/').is_empty() {
            return Share::None;
        }
        let fitting = self.excluded.iter().filter(|it| it.method.is_none() || it.method == method);
        let share = |it: &Exclusion| {
            matches_text(&it.pattern.text, path).min(if it.is_sure {
                Share::All
            } else {
                Share::Some
            })
        };
        fitting.map(share).max().unwrap_or(Share::None).rest()
    }
}
