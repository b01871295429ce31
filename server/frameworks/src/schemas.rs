//! What a Zod or Valibot schema says of a value. Frameworks and libraries both read such schemas.

use agentsmap_code::env::{Declaration, are_related, is_ambient};
use agentsmap_code::lookup::{Lookup, Meaning, Value};
use agentsmap_code::{Entries, Entry};
use agentsmap_syntax::ExprKind;

/// The types of Zod and Valibot that refuse a missing value.
const STRICT_TYPES: &[&str] = &[
    "string",
    "number",
    "enum",
    "picklist",
    "nativeEnum",
    "literal",
    "url",
    "httpUrl",
    "email",
    "uuid",
    "int",
    "stringbool",
];

/// What each property of an object schema says of the env var of its name.
pub(crate) fn declarations<'db>(
    lookup: &Lookup<'db>,
    entries: &[Entry<'db>],
) -> Vec<(&'db str, Declaration)> {
    let declare = |(index, entry): (usize, &Entry<'db>)| {
        // A comment above a run of related variables is about them all.
        let heads_others = entries.get(index + 1).is_some_and(|next| {
            next.property.comment.is_none()
                && next.summary().is_none()
                && are_related(entry.name, next.name)
        });
        let comment = entry.property.comment.clone().filter(|it| !heads_others && it.contains(' '));
        let declaration = Declaration {
            required: is_required(lookup, entry.value),
            description: description(lookup, entry.value).or_else(|| entry.summary()).or(comment),
            place: Some(entry.place()),
            ..Declaration::default()
        };
        (entry.name, declaration)
    };
    entries.iter().enumerate().filter(|(_, entry)| !is_ambient(entry.name)).map(declare).collect()
}

/// The properties of an object schema. `None` if it is no such schema.
pub(crate) fn shape<'db>(lookup: &Lookup<'db>, schema: Value<'db>) -> Option<Shape<'db>> {
    let steps = steps(lookup, schema)?;
    let first = steps.first().filter(|it| it.name.to_lowercase().ends_with("object"))?;
    let mut shape = Shape { entries: lookup.entries(first.argument?), is_plain: true };
    for step in &steps[1..] {
        match step.name.as_str() {
            "extend" | "safeExtend" => {
                let more = lookup.entries(step.argument?);
                shape.entries.known.retain(|it| more.known.iter().all(|new| new.name != it.name));
                shape.entries.known.extend(more.known);
                shape.entries.is_partial |= more.is_partial;
            }
            "merge" | "and" => shape.entries.is_partial = true,
            "partial" | "required" | "or" | "catch" => shape.is_plain = false,
            "pick" | "omit" => return None,
            _ => {}
        }
    }
    Some(shape)
}

pub(crate) struct Shape<'db> {
    pub entries: Entries<'db>,
    /// Each property's own schema decides whether it is required.
    pub is_plain: bool,
}

/// Whether the schema refuses a missing value. It is `None` unless the calls say so plainly.
pub(crate) fn is_required<'db>(lookup: &Lookup<'db>, schema: Value<'db>) -> Option<bool> {
    let steps = steps(lookup, schema)?;
    let start = STRICT_TYPES.contains(&steps.first()?.name.as_str()).then_some(true);
    let mut has_default = false;
    steps.iter().fold(start, |required, step| match step.name.as_str() {
        "optional" | "nullish" => Some(false),
        "default" | "prefault" | "catch" | "fallback" => {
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

/// The text of the last `.describe(…)`.
fn description<'db>(lookup: &Lookup<'db>, schema: Value<'db>) -> Option<String> {
    let described = steps(lookup, schema)?.into_iter().rfind(|step| step.name == "describe")?;
    lookup.string(described.argument?).known()
}

struct Step<'db> {
    name: String,
    argument: Option<Value<'db>>,
}

/// The calls of `z.string().url()`, from the left. A start that cannot be read counts as `any`.
fn steps<'db>(lookup: &Lookup<'db>, schema: Value<'db>) -> Option<Vec<Step<'db>>> {
    let schema = lookup.settle(schema)?;
    let ExprKind::Call(call) = &schema.expr.kind else { return None };
    let argument = call.arguments.first().map(|argument| schema.part(argument));
    let callee = lookup.follow(schema.part(&call.callee));
    // The rest of a Valibot pipe sees only what its first schema lets through.
    if callee.name_in("valibot") == Some("pipe") {
        return lookup.inside(&schema, || steps(lookup, argument?));
    }
    let name = callee.name_in("zod").or(callee.name_in("valibot"));
    if let (Some(name), Meaning::Package { path, .. }) = (name, &callee) {
        // Coercion makes a string of a missing value too.
        let coerces = path.iter().any(|part| part == "coerce") && name != "number";
        return Some(vec![Step { name: if coerces { "any" } else { name }.to_owned(), argument }]);
    }
    let ExprKind::Member(object, name) = &call.callee.kind else { return None };
    let before = lookup.inside(&schema, || steps(lookup, schema.part(object)));
    let mut steps = before.unwrap_or_else(|| vec![Step { name: "any".to_owned(), argument: None }]);
    steps.push(Step { name: name.clone(), argument });
    Some(steps)
}
