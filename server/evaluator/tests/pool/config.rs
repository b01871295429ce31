use agentsmap_protocol::evaluation::Task;
use serde_json::json;

use crate::project::Project;

const CONFIG: &str = "patties.config.ts";

fn project(source: &str) -> Project {
    Project::new(&format!("//- {CONFIG}\n{source}"))
}

#[test]
fn absent_keys_stay_absent() {
    assert_eq!(project("export const a = 1;").value(Task::Config, CONFIG), json!({}));
    let source = "export default { appDir: './src/app/', outDir: import.meta.dir + '/out',
        env: { required: ['A'] }, agentsMd: { path: 'A.md' }, other: 1 };";
    assert_eq!(
        project(source).value(Task::Config, CONFIG),
        json!({ "appDir": "src/app", "outDir": "out", "required": ["A"], "agentsMdPath": ["A.md"] })
    );
}

#[test]
fn wrong_types_fail() {
    for (config, cause) in [
        ("() => ({})", "the default export must be an object"),
        ("{ appDir: null }", "`appDir` must be a string"),
        ("{ env: { public: 'A' } }", "`env.public` must be a list of strings"),
        ("{ plugins: [{}] }", "`plugins` must be a list of objects, each with a `name`"),
    ] {
        let project = project(&format!("export default {config};"));
        assert_eq!(project.failure(Task::Config, CONFIG).0, cause);
    }
}

#[test]
fn each_setup_is_recorded_apart() {
    let project = project(
        "export default { secrets: process.env.TOKEN ? [] : ['TOKEN'], plugins: [
           { name: 'a', setup: (server) => server.route('/a', { GET() {}, PUT: undefined }) },
           { name: 'b', setup() { throw new Error('broken'); }, hooks: { onAgentsMdGenerate() {} } },
           { name: 'c', async setup(server) {
             if (!process.env.TOKEN) throw new Error('TOKEN is missing');
             server.use(function guard() {});
           } },
         ] };",
    );
    let config = project.value(Task::Config, CONFIG);
    assert_eq!(config["secrets"], json!(["TOKEN"]));
    let [a, b, c] = &config["plugins"].as_array().unwrap()[..] else { panic!("{config}") };
    let route = &a["routes"][0];
    assert_eq!(
        json!([route["url"], route["methods"], route["site"]["file"], route["site"]["line"]]),
        json!(["/a", ["GET"], project.path(CONFIG), 2])
    );
    assert_eq!(json!([a["hasHook"], b["hasHook"]]), json!([false, true]));
    assert!(b["error"].as_str().unwrap().starts_with("Error: broken"));
    assert_eq!(json!([c["middleware"][0]["name"], c["error"]]), json!(["guard", null]));
}

#[test]
fn a_setup_that_waits_costs_only_itself() {
    let mut project =
        project("export default { plugins: [{ name: 'a', setup: () => new Promise(() => {}) }] };");
    project.environment.timeout_ms = 4000;
    let config = project.value(Task::Config, CONFIG);
    assert_eq!(config["plugins"][0]["error"], "its setup did not finish in time");
}

#[test]
fn hooks_run_in_order() {
    let project = project(
        "const add = (name) => ({ name, hooks: {
           onAgentsMdGenerate: async ({ markdown }) => ({ markdown: `${markdown} ${name}` }) } });
         export default { plugins: [add('a'), { name: 'none' }, add('b')] };",
    );
    assert_eq!(project.value(Task::Transform, CONFIG), json!({ "markdown": "body a b" }));
}

#[test]
fn a_bad_hook_is_named() {
    for (body, end) in
        [("throw new Error('no');", "failed: Error: no"), ("", "must return { markdown: string }")]
    {
        let plugin = format!("{{ name: 'p', hooks: {{ onAgentsMdGenerate() {{ {body} }} }} }}");
        let project = project(&format!("export default {{ plugins: [{plugin}] }};"));
        let (cause, _) = project.failure(Task::Transform, CONFIG);
        assert_eq!(cause, format!("onAgentsMdGenerate of the plugin \"p\" {end}"));
    }
}
