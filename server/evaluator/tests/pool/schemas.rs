use agentsmap_protocol::evaluation::{Outcome, Task};
use serde_json::{Value, json};

use crate::project::Project;

#[track_caller]
fn input(module: &str, schema: &str) -> Value {
    let source = format!("import * as z from '{module}'; export default {{ input: {schema} }};");
    Project::new(&format!("//- tool.ts\n{source}")).value(Task::Tool, "tool.ts")["input"].take()
}

#[test]
fn a_schema_says_what_a_caller_sends() {
    assert_eq!(
        input(
            "zod",
            "z.object({ n: z.int().default(2), when: z.date(), id: z.string().transform(Number) })"
        ),
        json!({
            "type": "object",
            "properties": {
                "n": { "default": 2, "type": "integer" }, "when": {}, "id": { "type": "string" },
            },
            "required": ["when", "id"],
        })
    );
}

#[test]
fn mini_works_and_zod_3_is_unknown() {
    assert_eq!(input("zod/mini", "z.string()"), json!({ "type": "string" }));
    assert_eq!(input("zod/v3", "z.string()"), Value::Null);
    assert_eq!(input("zod", "{ id: z.string() }"), Value::Null);
}

#[test]
fn unstable_defaults_are_left_out() {
    for default in [
        "Date.now",
        "Date.now()",
        "() => new Date().getFullYear()",
        "() => crypto.randomUUID()",
        "crypto.randomUUID()",
        "((n) => () => n++)(0)",
        "process.cwd()",
        "process.pid",
        "require('os').homedir() + '/x'",
        "require('os').hostname()",
        "require('os').userInfo().uid",
        "Number(process.env.N)",
    ] {
        let fields =
            format!("default: z.any().default({default}).describe('d'), b: z.any().default(1)");
        assert_eq!(
            input("zod", &format!("z.object({{ {fields} }})"))["properties"],
            json!({ "default": { "description": "d" }, "b": { "default": 1 } }),
            "{default}"
        );
    }
}

#[test]
fn a_field_that_throws_erases_no_other() {
    assert_eq!(
        input("zod", "z.object({ a: z.string(), b: z.string().default(() => { throw 1; }) })"),
        json!({
            "type": "object",
            "properties": { "a": { "type": "string" }, "b": {} },
            "required": ["a"],
        })
    );
}

#[test]
fn deep_nesting_is_too_large() {
    let project = Project::new(
        "//- tool.ts
         import { z } from 'zod';
         let input = z.string();
         for (let i = 0; i < 150; i++) input = z.array(input);
         export default { input };",
    );
    assert!(matches!(project.outcomes(Task::Tool, &["tool.ts"])[0], Outcome::TooLarge(_)));
}
