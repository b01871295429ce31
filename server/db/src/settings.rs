//! Reading `.agents-md.json`.

use std::ops::Range;

use agentsmap_protocol::{Code, Section, Settings, normalize};
use agentsmap_text::wording;
use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde_json::{Map, Value};

use crate::jsonc::syntax_tree;
use crate::{Content, Db, File, Finding, Place, Remedy, project};

const WHOLE_NUMBER: &str = "a whole number";

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Loaded {
    pub settings: Settings,
    pub findings: Vec<Finding>,
}

#[salsa::tracked]
pub fn settings(db: &dyn Db, folder: File) -> Settings {
    load(db, folder).settings.clone()
}

/// Broken settings may have named other targets, so nothing is written until they are fixed.
#[salsa::tracked(returns(copy))]
pub fn are_broken(db: &dyn Db, folder: File) -> bool {
    load(db, folder).findings.iter().any(|finding| finding.code == Code::ConfigFailed)
}

/// Whether `skipApps` names `folder` or one above it. Every settings file on the way up counts, so
/// that an app's own file does not undo the choice of its monorepo.
#[salsa::tracked(returns(copy))]
pub fn skips_app(db: &dyn Db, folder: File) -> bool {
    let mut homes = project::upwards(db, folder.path(db)).filter(|it| file_in(db, *it).is_some());
    homes.any(|home| {
        let mut names = settings(db, home).skip_apps.iter();
        names.any(|name| folder.path(db).starts_with(normalize(&home.path(db).join(name))))
    })
}

/// The nearest settings file at or above `folder`.
pub fn file(db: &dyn Db, folder: File) -> Option<File> {
    project::upwards(db, folder.path(db)).find_map(|folder| file_in(db, folder))
}

fn file_in(db: &dyn Db, folder: File) -> Option<File> {
    let file = File::behind(db, &folder.path(db).join(Settings::FILE_NAME));
    (*file.content(db) != Content::Missing).then_some(file)
}

#[salsa::tracked]
pub fn load(db: &dyn Db, folder: File) -> Loaded {
    let Some(file) = file(db, folder) else { return Loaded::default() };
    let mut reader = Reader { file, findings: Vec::new() };
    let settings = match file.content(db) {
        Content::Text(text) => reader.read(text.as_str()),
        Content::Unreadable(cause) => reader.fail(0..0, &format!("it cannot be read ({cause})")),
        Content::Missing | Content::TooLarge => reader.fail(0..0, "it is too large"),
    };
    Loaded { settings, findings: reader.findings }
}

struct Reader {
    file: File,
    findings: Vec<Finding>,
}

impl Reader {
    fn read(&mut self, text: &str) -> Settings {
        let object = match syntax_tree(text) {
            Ok(Some(ast::Value::Object(object))) => object,
            Ok(None) => return Settings::default(),
            Ok(Some(other)) => {
                return self.fail(other.start()..other.end(), "it must hold one object");
            }
            Err(error) => {
                return self
                    .fail(error.range().start..error.range().end, &error.kind().to_string());
            }
        };
        let defaults = serde_json::to_value(Settings::default()).unwrap_or_default();
        let keys = defaults.as_object().into_iter().flat_map(Map::keys).map(String::as_str);
        let keys: Vec<&str> = keys.chain(["$schema"]).collect();

        let mut accepted = Map::new();
        for property in self.known(object, &keys) {
            let (key, range) =
                (property.name.as_str().to_owned(), property.value.start()..property.value.end());
            let value = match (key.as_str(), property.value) {
                ("sections", ast::Value::Object(object)) => {
                    self.table(object, &Section::ALL.map(Section::key))
                }
                ("rules", ast::Value::Object(object)) => self
                    .table(object, &Code::ALL.iter().map(|code| code.as_str()).collect::<Vec<_>>()),
                ("evalEnv", object @ ast::Value::Object(_)) => scalars_as_strings(object.into()),
                ("targets" | "instructions" | "skipApps", ast::Value::StringLit(one)) => {
                    vec![one.value.into_owned()].into()
                }
                (_, other) => other.into(),
            };
            match serde_json::from_value::<Settings>(serde_json::json!({ &key: &value })) {
                Ok(alone) if alone.timeout_ms == 0 => {
                    drop(self.fail(range, "`timeoutMs` must be at least 1"))
                }
                Ok(alone) if let Some(cause) = bad_glob(&alone.instructions) => {
                    drop(self.fail(range, &format!("`instructions` has an {cause}")))
                }
                Ok(_) => drop(accepted.insert(key, value)),
                Err(error) => {
                    let cause = format!("`{key}` has {error}");
                    let cause = cause.replace("u64", WHOLE_NUMBER).replace("usize", WHOLE_NUMBER);
                    self.fail(range, &cause);
                }
            }
        }
        serde_json::from_value(accepted.into()).unwrap_or_default()
    }

    fn table(&mut self, object: ast::Object<'_>, keys: &[&str]) -> Value {
        let entries = self.known(object, keys).into_iter();
        entries.map(|property| (property.name.into_string(), Value::from(property.value))).collect()
    }

    /// The properties that `keys` names. Each other one gets a warning.
    fn known<'a>(&mut self, object: ast::Object<'a>, keys: &[&str]) -> Vec<ast::ObjectProp<'a>> {
        let (known, unknown): (Vec<_>, Vec<_>) = object
            .properties
            .into_iter()
            .partition(|property| keys.contains(&property.name.as_str()));
        for property in unknown {
            let name = property.name.as_str();
            let nearest = wording::nearest(name, keys.iter().copied());
            let message =
                format!("`{name}` is not a setting. {}", wording::suggest(nearest, "Remove it."));
            let place = Place::bytes(self.file, property.name.start()..property.name.end());
            let remedy = nearest.map(|nearest| Remedy::replace(name, nearest));
            self.findings
                .push(Finding::new(Code::UnknownSetting, place, message).about(name).with(remedy));
        }
        known
    }

    fn fail(&mut self, range: Range<usize>, cause: &str) -> Settings {
        let message = format!(
            "{} is invalid: {cause}. Nothing is written until it is fixed.",
            Settings::FILE_NAME
        );
        self.findings.push(Finding::new(
            Code::ConfigFailed,
            Place::bytes(self.file, range),
            message,
        ));
        Settings::default()
    }
}

/// `"PORT": 3000` means the same as `"PORT": "3000"`.
fn scalars_as_strings(mut object: Value) -> Value {
    for value in object.as_object_mut().into_iter().flat_map(Map::values_mut) {
        if value.is_number() || value.is_boolean() {
            *value = value.to_string().into();
        }
    }
    object
}

fn bad_glob(globs: &[String]) -> Option<globset::Error> {
    globs.iter().find_map(|glob| globset::Glob::new(glob).err())
}
