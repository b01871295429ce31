//! The schemas of t3-env: `createEnv({ server, client, shared })`.

use agentsmap_code as code;
use agentsmap_code::env::catalog::Catalog;
use agentsmap_code::env::{Declaration, is_ambient};
use agentsmap_code::lookup::{Lookup, Meaning, Value};
use agentsmap_db::{Fact, File, Place};
use agentsmap_syntax::{ExprKind, Key};

use crate::Db;

/// Zod's types that refuse a missing value.
const STRICT_TYPES: &[&str] = &[
    "string",
    "number",
    "enum",
    "nativeEnum",
    "literal",
    "url",
    "httpUrl",
    "email",
    "uuid",
    "int",
    "stringbool",
];

/// Declares what the schemas in `files` hold. It comes after [`Catalog::scan`], because a schema's
/// `runtimeEnv` only passes each variable on, and is no reader.
pub(crate) fn declare(db: &dyn Db, files: &[File], catalog: &mut Catalog) {
    for &file in files {
        let schemas = schemas_in(db, file);
        catalog.is_partial |= schemas.is_partial;
        for (name, declaration) in &schemas.variables {
            catalog.forget_reads(name, file);
            catalog.declared.entry(name.clone()).or_insert_with(|| declaration.clone());
        }
    }
}

pub(crate) fn has_schema(db: &dyn Db, file: File) -> bool {
    !schemas_in(db, file).variables.is_empty()
}

/// Whether `meaning` is what `createEnv` gives, perhaps through a function that returns it.
pub(crate) fn is_environment<'db>(lookup: &Lookup<'db>, meaning: Meaning<'db>) -> bool {
    let Meaning::Value(value) = meaning else { return false };
    let inner = match &value.expr.kind {
        ExprKind::Call(call) => Some(&call.callee),
        ExprKind::Function(function) => function.result.as_ref(),
        _ => None,
    };
    let search = || {
        let inner = lookup.follow(value.part(inner?));
        Some(is_create_env(&inner) || is_environment(lookup, inner))
    };
    lookup.inside(&value, search).unwrap_or(false)
}

fn is_create_env(meaning: &Meaning<'_>) -> bool {
    matches!(meaning, Meaning::Package { specifier, path }
        if specifier.starts_with("@t3-oss/env-") && path == &["createEnv"])
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
struct Schemas {
    variables: Vec<(String, Declaration)>,
    is_partial: bool,
}

#[salsa::tracked]
fn schemas_in(db: &dyn Db, file: File) -> Schemas {
    let mut schemas = Schemas::default();
    for call in code::calls::named(db, file, &["createEnv"]).iter().map(|site| site.call()) {
        let lookup = Lookup::new(db, file);
        let is_of_t3 = is_create_env(&lookup.follow(Value::new(file, &call.callee)));
        let Some(options) = call.arguments.first().filter(|_| is_of_t3) else { continue };
        let options = Value::new(file, options);
        schemas.is_partial |= !lookup.property(options, "extends").is_absent();
        for side in ["server", "client", "shared"] {
            schemas.is_partial |= match lookup.property(options, side) {
                Fact::Known(shape) => {
                    read_shape(&lookup, shape, side == "server", &mut schemas).is_none()
                }
                Fact::Absent => false,
                Fact::Unknown => true,
            };
        }
    }
    schemas
}

/// `None` if it is no object that can be read.
fn read_shape<'db>(
    lookup: &Lookup<'db>,
    shape: Value<'db>,
    is_secret: bool,
    schemas: &mut Schemas,
) -> Option<()> {
    let shape = lookup.settle(shape)?;
    let ExprKind::Object(properties) = &shape.expr.kind else { return None };
    // The last of one name wins.
    for property in properties.iter().rev() {
        let value = shape.part(&property.value);
        match &property.key {
            Key::Name(name) if is_ambient(name) => {}
            Key::Name(name) => {
                let steps = zod_chain(lookup, value).unwrap_or_default();
                let described = steps.iter().rfind(|step| step.name == "describe");
                let description = described
                    .and_then(|step| lookup.string(step.argument?).known())
                    .or_else(|| property.doc.as_ref()?.summary.clone())
                    .or_else(|| property.comment.clone());
                let declaration = Declaration {
                    required: is_required(&steps),
                    secret: Some(is_secret),
                    description,
                    place: Some(Place::syntax(shape.file, property.at)),
                };
                schemas.variables.push((name.clone(), declaration));
            }
            Key::Spread => {
                let read = lookup.inside(&value, || read_shape(lookup, value, is_secret, schemas));
                schemas.is_partial |= read.is_none();
            }
            Key::Unknown => schemas.is_partial = true,
        }
    }
    Some(())
}

struct Step<'db> {
    name: String,
    argument: Option<Value<'db>>,
}

/// The calls of `z.string().url()`, from the left.
fn zod_chain<'db>(lookup: &Lookup<'db>, schema: Value<'db>) -> Option<Vec<Step<'db>>> {
    let schema = lookup.settle(schema)?;
    let ExprKind::Call(call) = &schema.expr.kind else { return None };
    let argument = call.arguments.first().map(|argument| schema.part(argument));
    let callee = lookup.follow(schema.part(&call.callee));
    if let (Some(name), Meaning::Package { path, .. }) = (callee.name_in("zod"), &callee) {
        // Coercion makes a string of a missing value too.
        let coerces = path.iter().any(|part| part == "coerce") && name != "number";
        return Some(vec![Step { name: if coerces { "any" } else { name }.to_owned(), argument }]);
    }
    let ExprKind::Member(object, name) = &call.callee.kind else { return None };
    let mut steps = lookup.inside(&schema, || zod_chain(lookup, schema.part(object)))?;
    steps.push(Step { name: name.clone(), argument });
    Some(steps)
}

fn is_required(steps: &[Step<'_>]) -> Option<bool> {
    let start = STRICT_TYPES.contains(&steps.first()?.name.as_str()).then_some(true);
    let mut has_default = false;
    steps.iter().fold(start, |required, step| match step.name.as_str() {
        "optional" | "nullish" => Some(false),
        "default" | "prefault" | "catch" => {
            has_default = true;
            Some(false)
        }
        "nonoptional" if !has_default => Some(true),
        // The other schema may accept a missing value.
        "or" => required.filter(|required| !required),
        // These may refuse one.
        "refine" | "superRefine" | "check" | "pipe" | "and" | "unwrap" => {
            required.filter(|required| *required || has_default)
        }
        _ => required,
    })
}
