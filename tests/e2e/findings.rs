//! Mistakes that Patties accepts, or reports late, each found at its file and line.

use crate::harness::{PAGE, Project, assert_contains, findings, tool};

/// The errors and warnings of an app whose manifest is current.
#[track_caller]
fn findings_in(project: &Project) -> Vec<String> {
    project.run("generate");
    let output = project.run("check --json");
    let found = findings(&output.json());
    output.exits(found.iter().any(|finding| finding.contains(" error ")).into());
    found
}

#[track_caller]
fn check(fixture: &str, expected: &str) {
    assert_eq!(findings_in(&Project::app(fixture)), [expected], "in:\n{fixture}");
}

/// Two files that clash are both at fault, so the finding may be on either, or on each.
#[track_caller]
fn check_clash(files: [&str; 2], source: &str, finding: &str) {
    let project = Project::app("");
    for file in files {
        project.write(file, source);
    }
    let allowed = files.map(|file| format!("{file}:1 {finding}"));
    let found = findings_in(&project);
    assert!(!found.is_empty() && found.iter().all(|one| allowed.contains(one)), "{found:?}");
}

/// An agent with `field` on line 5.
fn agent(field: &str) -> String {
    format!(
        "//- app/agents/host.ts
         import {{ defineAgent }} from 'patties/ai';
         export default defineAgent({{
           name: 'host',
           model: 'small',
           {field},
         }});"
    )
}

/// A job with its schedule on line 4, and its zone on line 5.
fn job(schedule: &str, tz: &str) -> String {
    format!(
        "//- app/jobs/sweep.ts
         import {{ defineJob }} from 'patties/ai';
         export default defineJob({{
           name: 'sweep',
           schedule: '{schedule}',
           tz: '{tz}',
           handler() {{}},
         }});"
    )
}

#[test]
fn a_typo_in_an_agents_tools() {
    let project = Project::app(&agent("tools: ['find_ordr']"));
    project.write("app/tools/find_order.ts", tool("find_order", "", "'Finds'"));
    assert_eq!(findings_in(&project), ["app/agents/host.ts:5 error unknown-tool"]);

    let diagnostic = project.run("check --json").diagnostic("unknown-tool");
    assert_eq!(diagnostic["column"], 11);
    assert_contains(diagnostic["message"].as_str().unwrap(), "find_order");
}

#[test]
fn a_name_that_differs_from_the_files() {
    let project = Project::app("");
    project.write("app/tools/brew.ts", tool("steep", "", "'Brews'"));
    assert_eq!(findings_in(&project), ["app/tools/brew.ts:5 error name-mismatch"]);
}

#[test]
fn two_agents_with_one_name() {
    let source = "export default { name: 'host', model: 'small' };\n";
    check_clash(["app/agents/host.ts", "app/agents/old/host.ts"], source, "error duplicate-name");
}

#[test]
fn a_job_without_a_zone() {
    check(
        "//- app/jobs/sweep.ts
         import { defineJob } from 'patties/ai';
         export default defineJob({ name: 'sweep', schedule: '0 7 * * *', handler() {} });",
        "app/jobs/sweep.ts:2 error bad-schedule",
    );
}

#[test]
fn a_bad_cron_expression() {
    for schedule in ["every day", "0 25 * * *"] {
        check(&job(schedule, "UTC"), "app/jobs/sweep.ts:4 error bad-schedule");
    }
}

#[test]
fn a_bad_zone() {
    check(&job("0 7 * * *", "Europe/Atlantis"), "app/jobs/sweep.ts:5 error bad-schedule");
}

#[test]
fn a_trigger_in_lower_case() {
    check(&agent("triggers: ['post /chat']"), "app/agents/host.ts:5 error bad-trigger");
}

#[test]
fn a_trigger_on_a_routes_path_with_another_method() {
    check(&agent("triggers: ['POST /']"), "app/agents/host.ts:5 warning shadowed-trigger");
}

#[test]
fn an_api_file_with_a_default_function() {
    check(
        "//- app/routes/api/tea.ts
         export const GET = () => new Response();
         export default function handler() {}",
        "app/routes/api/tea.ts:2 error no-handler",
    );
}

#[test]
fn an_api_file_with_only_a_lower_case_method() {
    check(
        "//- app/routes/api/tea.ts
         export const get = () => new Response();",
        "app/routes/api/tea.ts:1 error no-handler",
    );
}

#[test]
fn two_files_for_one_url() {
    check_clash(["app/routes/tea.tsx", "app/routes/tea/index.tsx"], PAGE, "error route-conflict");
}

#[test]
fn a_route_file_with_the_wrong_extension() {
    for file in ["app/routes/tea.ts", "app/routes/api/tea.tsx"] {
        let fixture = format!("//- {file}\nexport const GET = () => new Response();");
        check(&fixture, &format!("{file}:1 error bad-route-file"));
    }
}

#[test]
fn two_parameters_in_one_place() {
    check_clash(["app/routes/[id].tsx", "app/routes/[slug].tsx"], PAGE, "warning shadowed-route");
}

#[test]
fn a_missing_default_export() {
    for file in
        ["app/routes/tea.tsx", "app/tools/brew.ts", "app/islands/Cart.tsx", "app/middleware.ts"]
    {
        let fixture = format!("//- {file}\nexport const named = () => null;");
        check(&fixture, &format!("{file}:1 error no-default-export"));
    }
}

#[test]
fn an_unknown_island() {
    check(
        "//- app/routes/index.tsx
         import { Island } from 'patties/render';
         export default () => <Island name='Crat' />;
         //- app/islands/Cart.tsx
         export default () => <p />;",
        "app/routes/index.tsx:2 error unknown-island",
    );
}

#[test]
fn a_prop_that_json_cannot_carry() {
    for type_ in ["() => void", "Date", "Map<string, number>", "bigint"] {
        let fixture = format!(
            "//- app/islands/Cart.tsx
             interface Props {{
               title: string;
               value: {type_};
             }}
             export default function Cart(props: Props) {{ return <p />; }}"
        );
        check(&fixture, "app/islands/Cart.tsx:3 warning unserializable-prop");
    }
}

#[test]
fn a_variable_that_is_read_but_not_declared() {
    for read in
        ["process.env.KETTLE", "Bun.env.KETTLE", "process.env['KETTLE']", "getEnv('KETTLE')"]
    {
        let fixture = format!(
            "//- app/routes/api/tea.ts
             import {{ getEnv }} from 'patties';
             export const GET = () => new Response({read});"
        );
        check(&fixture, "app/routes/api/tea.ts:2 warning undeclared-env");
    }
}

#[test]
fn a_tool_that_no_agent_lists_is_only_a_hint() {
    let project = Project::app("");
    project.write("app/tools/brew.ts", tool("brew", "", "'Brews'"));
    project.generate();
    let diagnostic = project.run("check --json --deny-warnings").exits(0).diagnostic("unused-tool");
    assert_eq!(diagnostic["severity"], "hint");
    assert_eq!(diagnostic["file"], "app/tools/brew.ts");
}

#[test]
fn a_syntax_error_that_hides_a_fact() {
    let project = Project::app("");
    project.write("app/routes/api/tea.ts", "export const = (;\n");
    assert_eq!(findings_in(&project), ["app/routes/api/tea.ts:1 warning syntax-error"]);
}

#[test]
fn a_gap_in_the_grammar_is_not_the_users_error() {
    let project = Project::app(
        r#"//- app/routes/faq.tsx
           interface Tea {
             name: string
             in_stock: boolean
           }
           export default () => <a href="?a=1&b=2">Q&A</a>;"#,
    );
    assert_eq!(findings_in(&project), [""; 0]);
}

#[test]
fn a_file_that_is_too_large() {
    let project = Project::app("");
    project.write("app/routes/huge.tsx", format!("// {}\n{PAGE}", "tea ".repeat(5_000_000)));
    assert_eq!(
        findings_in(&project),
        ["app/routes/huge.tsx:1 error unread-input", "app/routes/huge.tsx:1 warning too-large"]
    );
}

#[test]
fn triggers_that_differ_only_in_a_parameters_name_are_rivals() {
    let project = Project::app(
        "//- app/agents/clerk.ts
         export default { name: 'clerk', model: 'm', triggers: ['POST /a/:id', 'POST /a/:x'] };",
    );
    project.generate();
    let report = project.run("check --json").exits(0).json();
    assert_eq!(findings(&report), ["app/agents/clerk.ts:1 warning shadowed-trigger"]);
}

#[test]
fn a_tool_is_listed_by_its_name_and_not_as_an_object() {
    let project = Project::app(
        "//- app/agents/clerk.ts
         export default { name: 'clerk', model: 'm', tools: [{ name: 'brew' }] };",
    );
    let report = project.run("generate --json").exits(1).json();
    assert_eq!(findings(&report), ["app/agents/clerk.ts:1 error unknown-tool"]);
}

#[test]
fn a_mistyped_app_folder_does_not_empty_the_manifest() {
    let project = Project::app("");
    let before = project.generate();
    project.write("patties.config.ts", "export default { appDir: './ap' };\n");
    let report = project.run("generate --json").exits(1).json();
    assert_eq!(findings(&report), ["patties.config.ts:1 error config-failed"]);
    assert_eq!(project.read("AGENTS.md"), before);
}
