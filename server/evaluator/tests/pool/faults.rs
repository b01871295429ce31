use agentsmap_evaluator::Bun;
use agentsmap_protocol::evaluation::{Outcome, Task};
use serde_json::json;

use crate::project::{Project, named};

const GOOD: &str = "//- good.ts\nexport default { name: 'good' };\n";

#[track_caller]
fn check_failure(fixture: &str, cause: &str, site: &str) {
    let project = Project::new(&format!("{GOOD}//- bad.ts\n{fixture}"));
    assert_eq!(project.failure(Task::Job, "bad.ts"), (cause.into(), site.into()));
    let alone = project.outcomes(Task::Job, &["bad.ts"]).remove(0);
    assert_eq!(
        project.outcomes(Task::Job, &["good.ts", "bad.ts", "good.ts", "bad.ts"]),
        [named("good"), alone.clone(), named("good"), alone]
    );
}

fn outcome_among_others(source: &str, timeout_ms: u64) -> Outcome {
    let mut project = Project::new(&format!("{GOOD}//- bad.ts\n{source}"));
    project.environment.timeout_ms = timeout_ms;
    let mut outcomes = project.outcomes(Task::Job, &["good.ts", "bad.ts", "good.ts"]);
    let outcome = outcomes.remove(1);
    assert_eq!(outcomes, [named("good"), named("good")]);
    outcome
}

#[test]
fn a_throw_has_one_line_and_its_place() {
    check_failure(
        "import './lib.ts';
         //- lib.ts
         type Erased = 1;
         throw new TypeError(`no\\n  ${import.meta.path} for /api/tea`);",
        "TypeError: no lib.ts for /api/tea",
        "lib.ts:2",
    );
    check_failure("throw 'text';", "it threw \"text\"", "");
}

#[test]
fn a_path_above_the_root_is_shortened_even_with_a_space_in_it() {
    let mut project = Project::new(
        "//- app/a.ts
         import '../shared/lib.ts';
         //- shared/lib.ts
         throw new Error(`no ${import.meta.path} here`);",
    );
    project.environment.root = project.path("app");
    let outcome = project.outcomes(Task::Job, &["a.ts"]).remove(0);
    let Outcome::Failed { cause, .. } = outcome else { panic!("{outcome:?}") };
    assert_eq!(cause, "Error: no …/lib.ts here");
}

#[test]
fn an_alias_is_no_absolute_path() {
    // Each ends in a folder that is on the disk of most systems.
    let names = "@/usr/x.ts ~/usr/x.ts #/usr/x.ts [id]/usr/x.ts (shop)/usr/x.ts";
    check_failure(&format!("throw new Error('{names}');"), &format!("Error: {names}"), "bad.ts:1");
}

#[test]
fn an_exit_fails_even_if_it_is_caught() {
    let source = "try { process.exit(3); } catch {}\nexport default {};";
    check_failure(source, "it called process.exit(3)", "bad.ts:1");
}

#[test]
fn a_missing_import_and_a_syntax_error_have_their_place() {
    check_failure("\nimport './gone.ts';", "cannot find the module \"./gone.ts\"", "bad.ts:2");
    check_failure(
        "import 'not-installed';",
        "cannot find the module \"not-installed\"",
        "bad.ts:1",
    );
    check_failure("\nlet a = = 1;", "syntax error: Unexpected =", "bad.ts:2");
}

#[test]
fn a_crash_harms_no_other() {
    let outcome = outcome_among_others("process.kill(process.pid, 'SIGKILL'); for (;;);", 60_000);
    assert!(matches!(outcome, Outcome::Failed { cause, .. } if cause.starts_with("it ended Bun")));
}

#[test]
fn spinning_and_waiting_time_out() {
    assert_eq!(outcome_among_others("for (;;);", 2000), Outcome::TimedOut);
    assert_eq!(outcome_among_others("await new Promise(() => {});", 2000), Outcome::TimedOut);
}

#[test]
fn a_stalled_module_holds_up_no_other() {
    let project = Project::new(&format!(
        "{GOOD}//- slow.ts
         while (!(await Bun.file('go').exists())) await Bun.sleep(10);
         export default {{ name: 'slow' }};"
    ));
    project.submit(Task::Job, &["slow.ts", "good.ts"]);
    assert_eq!(project.next().0, 1);
    project.write("go", "");
    assert_eq!(project.next().1.unwrap().outcome, named("slow"));
}

#[test]
fn noise_timers_and_late_rejections_just_work() {
    let source = "console.log('x'.repeat(200_000)); console.error('\"ready\"');
        setInterval(() => console.log('tick'), 1);
        Promise.reject(new Error('late'));
        setTimeout(() => { throw new Error('later'); });
        await Bun.sleep(5);
        export default { name: 'noisy' };";
    assert_eq!(outcome_among_others(source, 60_000), named("noisy"));
}

#[test]
fn each_limit_is_named() {
    for (source, limit) in [
        ("for (;;) console.log('x'.repeat(10_000));", "it printed over 8 MB"),
        ("export default { name: 'x'.repeat(300_000) };", "its result is over 256 KB"),
        (
            "const kept = []; while (kept.length < 24) kept.push(Buffer.alloc(2 ** 26, 1));
             for (;;) kept.reverse();",
            "it used over 1 GB of memory",
        ),
    ] {
        assert_eq!(outcome_among_others(source, 60_000), Outcome::TooLarge(limit.into()));
    }
}

#[test]
fn odd_exports_leave_keys_out() {
    let project = Project::new(
        "//- none.ts
         export const name = 'none';
         //- odd.ts
         export default { name: 1, model: 'a\\ud800\\\\ud800', tools: ['a', 2], triggers: 'GET /' };
         //- old.cjs
         module.exports = { name: 'old' };",
    );
    let odd = json!({ "model": "a\u{fffd}\\ud800", "tools": ["a", false] });
    assert_eq!(
        project.outcomes(Task::Agent, &["odd.ts", "none.ts", "old.cjs"]),
        [Outcome::Value(odd), Outcome::NoDefaultExport, named("old")]
    );
}

#[test]
fn a_bun_that_cannot_run_is_explained_for_each_id() {
    let project = Project::with_bun(GOOD, Bun { path: "no-such-bun".into() });
    project.submit(Task::Job, &["good.ts", "good.ts"]);
    for id in 0..2 {
        let (answered, reply) = project.next();
        assert_eq!(answered, id);
        assert!(reply.unwrap_err().contains("--no-eval"));
    }
}
