use agentsmap_protocol::evaluation::{Outcome, Task};
use serde_json::json;

use crate::project::{Project, named};

#[test]
fn only_the_given_variables_are_seen() {
    let mut project = Project::new(
        "//- .env
         SECRET=from-file
         //- bunfig.toml
         preload = ['./preload.ts']
         //- preload.ts
         process.env.SECRET = 'from-preload';
         //- a.ts
         const { SECRET, PATH, CARGO_MANIFEST_DIR, GIVEN, AGENTSMAP_WORKER } = process.env;
         const file = require('fs').readFileSync('.env', 'utf8');
         export default {
           name: [SECRET, PATH, CARGO_MANIFEST_DIR, file, GIVEN, AGENTSMAP_WORKER].join(),
           schedule: new Date(0).toLocaleDateString() + ' ' + new Date(0).getHours(),
         };",
    );
    project.environment.variables.insert("GIVEN".into(), "given".into());
    let expected = json!({ "name": ",,,,given,1", "schedule": "1/1/1970 0" });
    assert_eq!(project.value(Task::Job, "a.ts"), expected);
}

#[test]
fn only_what_a_module_insists_on_gets_a_stand_in() {
    let schema = "z.object({ DB_URL: z.url(), PORT: z.coerce.number(), API_KEY: z.string().min(32),
        MODEL: z.string().optional() })";
    for check in [
        format!("{schema}.parse(process.env);"),
        format!("{schema}.parse({{ ...process.env }});"),
        format!("if (!{schema}.safeParse(Bun.env).success) process.exit(1);"),
        "for (const name of ['A', 'B', 'C']) if (!process.env[name]) throw new Error(name);".into(),
        "for (const name of ['A', 'B', 'C']) if (!process.env[name]) throw new Error('no');".into(),
        "new URL(import.meta.env.SITE_URL);".into(),
        "import 'strict';".into(),
    ] {
        let project = Project::new(&format!(
            "//- env.ts
             import {{ z }} from 'zod';
             export const name = process.env.MODEL ?? 'default';
             {check}
             //- node_modules/strict/index.js
             export const token = process.env.TOKEN;
             if (!token) throw new Error('TOKEN is missing');
             //- a.ts
             import {{ name }} from './env.ts';
             export default {{ name }};
             //- b.ts
             export default {{ name: process.env.API_KEY ?? process.env.TOKEN ?? 'default' }};"
        ));
        let outcomes = project.outcomes(Task::Job, &["a.ts", "b.ts", "a.ts"]);
        assert_eq!(outcomes, vec![named("default"); 3], "{check}");
    }
}

#[test]
fn what_comes_from_a_stand_in_is_unknown() {
    let project = Project::new(
        "//- env.ts
         export function need(name) {
           if (!process.env[name]) throw new Error(`${name} is missing`);
           return process.env[name];
         }
         //- agent.ts
         import { need } from './env.ts';
         export default {
           name: 'agent',
           model: need('MODEL').toUpperCase(),
           tools: ['known', new URL(need('API_URL')).host, btoa(need('MODEL')), `${need('MODEL').length}`],
           triggers: need('ASK_ENABLED') === 'true' ? ['POST /ask'] : [],
         };
         //- tool.ts
         import { z } from 'zod';
         import { need } from './env.ts';
         export default { input: z.object({ n: z.number().min(1).max(Number(need('MAX_ROWS')) * 2) }) };",
    );
    assert_eq!(
        project.value(Task::Agent, "agent.ts"),
        json!({ "name": "agent", "model": null, "tools": ["known", null, null, null], "triggers": null })
    );
    assert_eq!(
        project.value(Task::Tool, "tool.ts")["input"]["properties"],
        json!({ "n": { "type": "number", "minimum": 1 } })
    );
}

#[test]
fn a_refused_stand_in_names_the_line_to_add() {
    let mut project = Project::new(
        "//- a.ts
         if (!process.env.KEY?.startsWith('sk-')) throw new Error(`bad key ${process.env.KEY}`);
         export default { name: 'a' };",
    );
    assert_eq!(
        project.failure(Task::Job, "a.ts").0,
        "Error: bad key <KEY> (it reads KEY; to give harmless values, add \
         \"evalEnv\": { \"KEY\": \"…\" } to .agents-md.json)"
    );
    project.environment.variables.insert("KEY".into(), "sk-test".into());
    assert!(matches!(project.outcomes(Task::Job, &["a.ts"])[0], Outcome::Value(_)));
}

#[test]
fn one_modules_needs_hide_no_default_of_another() {
    let project = Project::new(
        "//- env.ts
         export const model = process.env.MODEL;
         if (!process.env.KEY) throw new Error('no');
         //- a.ts
         import { model } from './env.ts';
         if (!model) throw new Error('none');
         export default { name: 'a' };
         //- b.ts
         import { model } from './env.ts';
         export default { name: model ?? 'default' };",
    );
    assert_eq!(project.outcomes(Task::Job, &["a.ts", "b.ts"]), [named("a"), named("default")]);
}

#[test]
fn a_stand_in_that_a_package_keeps_reaches_no_other_module() {
    let project = Project::new(
        "//- node_modules/client/index.js
         let kept; export const key = () => (kept ??= process.env.KEY);
         //- a.ts
         import { key } from 'client';
         if (!key()) throw new Error('KEY is missing');
         export default { name: 'a' };
         //- b.ts
         import { key } from 'client';
         export default { name: key() ?? 'default' };",
    );
    assert_eq!(project.outcomes(Task::Job, &["a.ts", "b.ts"]), [named("a"), named("default")]);
}

#[test]
fn a_variable_with_one_valid_value_does_not_make_the_others_known() {
    let project = Project::new(
        "//- a.ts
         if (process.env.NODE_ENV !== 'production') throw new Error('NODE_ENV is wrong');
         if (!process.env.MODEL) throw new Error('MODEL is missing');
         export default { name: 'a', model: btoa(process.env.MODEL) };",
    );
    assert_eq!(project.value(Task::Agent, "a.ts"), json!({ "name": "a", "model": null }));
}

#[test]
fn part_of_a_stand_in_stays_out_of_a_cause() {
    let project =
        Project::new("//- a.ts\nthrow new Error(`no host ${new URL(process.env.API_URL).host}`);");
    let (cause, _) = project.failure(Task::Job, "a.ts");
    assert!(cause.starts_with("Error: no host <stand-in> (it reads API_URL;"), "{cause}");
}
