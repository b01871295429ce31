use agentsmap_protocol::evaluation::Task;
use serde_json::json;

use crate::project::Project;

fn module(source: &str) -> Project {
    Project::new(&format!("//- a.ts\nimport {{ z }} from 'zod';\n{source}"))
}

#[test]
fn what_an_unset_variable_leaves_is_unknown() {
    for schedule in ["env.CRON", "`0 ${env.HOUR} * * *`", "`${Number(env.N)} * * * *`"] {
        for env in ["process.env", "{ ...process.env }"] {
            let project = module(&format!(
                "const env = {env};
                 export default {{ name: 'is undefined', schedule: {schedule}, tz: env.ZONE ?? 'UTC' }};"
            ));
            let expected = json!({ "name": "is undefined", "schedule": null, "tz": "UTC" });
            assert_eq!(project.value(Task::Job, "a.ts"), expected, "{schedule}");
        }
    }
    let project = module(
        "export default { input: z.number().max(Number(process.env.N)).describe(`In ${process.env.U}`) };",
    );
    assert_eq!(project.value(Task::Tool, "a.ts"), json!({ "input": { "type": "number" } }));
}

#[test]
fn an_entry_that_is_no_string_is_false() {
    let project = module("export default { model: undefined, tools: ['a', {}, undefined] };");
    assert_eq!(project.value(Task::Agent, "a.ts"), json!({ "tools": ["a", false, false] }));
    let project = module("export default { triggers: [1, process.env.ROUTE] };");
    assert_eq!(project.value(Task::Agent, "a.ts"), json!({ "triggers": [false, null] }));
}

#[test]
fn stand_ins_suit_the_schema() {
    let schema =
        "z.object({ A: z.enum(['a', 'b', 'c']), B: z.stringbool(), C: z.email(), D: z.uuid(),
        E: z.string().startsWith('sk-').length(12), F: z.coerce.number().int().min(2).max(9),
        G: z.union([z.literal('x'), z.literal('y')]), H: z.string().min(99), I: z.literal('i'),
        J: z.url().startsWith('redis://'), MODEL: z.string().default('default') })";
    for parse in [
        format!("const env = {schema}.parse(process.env);"),
        format!("const env = {schema}.parse({{ ...process.env }});"),
        format!(
            "const {{ data: env, error }} = {schema}.safeParse(process.env); if (error) process.exit(1);"
        ),
    ] {
        let project = module(&format!(
            "{parse} export default {{ model: env.MODEL,
               tools: [env.A === 'c', env.B, env.C, env.D, env.E, env.F, env.G].map(String) }};"
        ));
        let expected = json!({ "model": "default", "tools": vec![(); 7] });
        assert_eq!(project.value(Task::Agent, "a.ts"), expected, "{parse}");
    }
}

#[test]
fn a_zod_error_is_put_in_words() {
    let project =
        module("z.object({ A: z.string().refine(() => false, 'no') }).parse(process.env);");
    let (cause, _) = project.failure(Task::Job, "a.ts");
    assert!(cause.starts_with("ZodError: A: no (it reads A;"), "{cause}");
}

#[test]
fn the_machine_is_unknown() {
    let project = module(
        "import { hostname, tmpdir } from 'node:os';
         export default { name: 'a', model: hostname(), tools: [tmpdir(), `${process.pid}`] };",
    );
    let expected = json!({ "name": "a", "model": null, "tools": [null, null] });
    assert_eq!(project.value(Task::Agent, "a.ts"), expected);
}

#[test]
fn a_given_secret_is_never_shown() {
    let mut project = module(
        "const { API_KEY, PIN_TOKEN, MODEL } = process.env;
         export default { name: PIN_TOKEN, model: MODEL, tools: [`use ${API_KEY}`] };
         //- b.ts
         throw new Error(`bad ${process.env.API_KEY}`);",
    );
    for (name, value) in [("API_KEY", "sk-123456"), ("PIN_TOKEN", "a"), ("MODEL", "a-model")] {
        project.environment.variables.insert(name.into(), value.into());
    }
    let expected = json!({ "name": "a", "model": "a-model", "tools": [null] });
    assert_eq!(project.value(Task::Agent, "a.ts"), expected);
    assert_eq!(project.failure(Task::Job, "b.ts").0, "Error: bad <API_KEY>");
}
