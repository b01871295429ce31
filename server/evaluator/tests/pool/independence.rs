use agentsmap_protocol::evaluation::{Outcome, Task};

use crate::project::{Project, named};

/// `writer.ts` changes something that `reader.ts` turns into its name.
#[track_caller]
fn check(change: &str, look: &str, files: &str) {
    let project = Project::new(&format!(
        "//- writer.ts\n{change}\nexport default {{ name: 'writer' }};
         //- reader.ts\n{look}\n{files}"
    ));
    let alone = project.replies(Task::Job, &["reader.ts"]).remove(0);
    assert_eq!(alone.outcome, named("clean"));
    let replies = project.replies(Task::Job, &["writer.ts", "reader.ts", "writer.ts", "reader.ts"]);
    assert_eq!(replies[0].outcome, named("writer"));
    assert_eq!([&replies[1], &replies[2], &replies[3]], [&alone, &replies[0], &alone]);
}

#[test]
fn a_shared_value_is_made_anew() {
    let shared = "//- shared.ts\nexport const state = { name: 'clean' };";
    for import in [
        "import { state } from './shared.ts';",
        "const { state } = await import(['.', 'shared.ts'].join('/'));",
    ] {
        let (change, look) = ("state.name = 'dirty';", "export default state;");
        check(&format!("{import} {change}"), &format!("{import} {look}"), shared);
    }
}

#[test]
fn the_process_is_put_back() {
    for (change, dirt) in [
        ("process.env.LEFT = 'x';", "process.env.LEFT"),
        ("Bun.env.LEFT = 'x';", "process.env.LEFT"),
        ("process.env = { LEFT: 'x' };", "process.env.LEFT"),
        ("import 'zod'; globalThis.left = 1;", "globalThis.left"),
        ("globalThis.fetch = 1;", "fetch === 1"),
        ("Array.prototype.left = 1;", "[].left"),
        ("Math.round = () => 7;", "Math.round(0)"),
        ("process.chdir('..');", "process.cwd() !== import.meta.dir"),
        (
            "setInterval(() => { globalThis.left = 1; }, 1);",
            "await Bun.sleep(20) ?? globalThis.left",
        ),
        ("Object.defineProperty(globalThis, 'stuck', { value: 1 });", "globalThis.stuck"),
    ] {
        check(change, &format!("export default {{ name: ({dirt}) ? 'dirty' : 'clean' }};"), "");
    }
}

#[test]
fn a_module_that_fails_after_another_is_run_alone() {
    check(
        "import { claim } from 'once'; claim();",
        "import { claim } from 'once'; claim(); export default { name: 'clean' };",
        "//- node_modules/once/index.js
         let taken; export function claim() { if (taken) throw new Error('taken'); taken = true; }",
    );
}

#[test]
fn a_polyfill_stays_for_the_next_module_that_imports_it() {
    check(
        "import 'polyfill';",
        "import 'polyfill'; export default { name: globalThis.filled };",
        "//- node_modules/polyfill/index.js\nglobalThis.filled = 'clean';",
    );
}

#[test]
fn ordinary_modules_share_one_process() {
    let project = Project::new(
        "//- env.ts
         if (!process.env.API_KEY) throw new Error('API_KEY is missing');
         BigInt.prototype.toJSON = () => '';
         //- a.ts
         import './env.ts';
         export default { name: String(process['pid']) };",
    );
    // On a busy machine a relief may take over, but not for every module.
    let mut outcomes = project.outcomes(Task::Job, &["a.ts"; 20]);
    assert!(outcomes.iter().all(|outcome| matches!(outcome, Outcome::Value(_))));
    outcomes.dedup();
    assert!(outcomes.len() < 20, "{outcomes:?}");
}
