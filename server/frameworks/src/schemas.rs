//! What a Zod or Valibot schema says of a value. Frameworks and libraries both read such schemas.

use agentsmap_code::lookup::{Lookup, Meaning, Value};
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
pub(crate) fn description<'db>(lookup: &Lookup<'db>, schema: Value<'db>) -> Option<String> {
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
