//! Whatever a repository has, the README's steps end with one block that the agent receives.

use crate::harness::{Project, assert_contains, assert_lacks};

const MARKERS: &str = "<!-- patties:manifest-start -->\n<!-- patties:manifest-end -->\n";
const NEXT: &str = r#"
    //- .git/HEAD
    //- package.json
    { "name": "shop", "dependencies": { "next": "16.0.0" } }
    //- app/teas/page.tsx
    export default function Page() {}
"#;

#[test]
fn the_steps_work_in_any_order() {
    let starts = [
        ("Use tabs.\n", None),
        ("Use tabs.\n", Some("# Shop\n\nBrew tea.")),
        ("# Shop\n\nUse tabs.\n\nBrew tea.\n", Some("# Shop\r\n\r\nBrew tea.\r\n")),
        ("See AGENTS.md.\n", Some("Use tabs.\n")),
    ];
    for (claude, agents) in starts {
        for steps in [
            ["generate", "init", "migrate", "setup"],
            ["setup", "migrate", "init", "generate"],
            ["init", "generate", "setup", "migrate"],
        ] {
            let project = Project::empty();
            project.write_all(NEXT);
            project.write("CLAUDE.md", claude);
            agents.inspect(|text| project.write("AGENTS.md", text));
            for step in steps {
                assert_lacks(&project.run(step).exits(0).stdout, "by hand");
            }
            project.run("check").exits(0);
            let file = project.read("AGENTS.md");
            assert_eq!(file.matches("Use tabs.").count(), 1, "{steps:?} {file}");
            assert_eq!(
                file.matches("Brew tea.").count(),
                usize::from(agents.is_some_and(|it| it.contains("Brew"))),
                "{file}"
            );
            let received = project.read("CLAUDE.md") + &project.run("preview").stdout;
            assert_eq!(
                [received.matches("`/teas`").count(), received.matches("Use tabs.").count()],
                [1, 1],
                "{received}"
            );
        }
    }
}

#[test]
fn generate_says_when_a_host_will_not_read_the_block() {
    let project = Project::empty();
    project.write_all(NEXT);
    project.run("trust").exits(0);
    assert_eq!(project.run("generate").stderr, "");
    project.write("CLAUDE.md", "Use tabs.\n");
    assert_contains(
        &project.run("generate").stderr,
        "Claude Code reads CLAUDE.md here, and not AGENTS.md",
    );
    project.run("setup").exits(0);
    assert_eq!(project.run("generate").stderr, "");
}

#[test]
fn a_scaffold_gets_its_block_once_and_its_frozen_copy_is_reported() {
    let project = Project::app("");
    project.write("CLAUDE.md", format!("# Teas\n\n{MARKERS}"));
    project.generate();
    assert_eq!(project.run("preview").stdout, "");

    let frozen = "It is between `<!-- patties:manifest-start -->\n## Route map\n<!-- patties:manifest-end -->`.\n\n";
    project.write("CLAUDE.md", frozen.to_owned() + &project.read("CLAUDE.md"));
    assert_eq!(project.run("check --json").diagnostic("leftover-block")["line"], 1);
}

#[test]
fn the_markers_of_a_monorepos_scaffold_get_the_index() {
    let project = Project::empty();
    project.write_all(
        r#"//- package.json
        { "workspaces": ["apps/*"] }
        //- apps/web/package.json
        { "dependencies": { "patties": "*" } }
        //- apps/web/app/routes/api/tasks.ts
        export const GET = () => new Response();"#,
    );
    project.write("CLAUDE.md", MARKERS);
    project.generate();
    assert_contains(&project.read("CLAUDE.md"), "apps/web/AGENTS.md");
    project.run("generate apps/web").exits(0);
    project.run("check --deny-warnings").exits(0);
}

#[test]
fn what_patties_would_fail_on_at_run_time_is_reported() {
    let project = Project::app(
        r#"//- app/islands/Counter.tsx
        export default function Counter() { return <button />; }
        //- app/routes/index.tsx
        import Counter from "../islands/Counter.tsx";
        export default function Page() { return <Counter />; }
        //- app/routes/fine.tsx
        import { Island } from "patties/render";
        import Counter from "../islands/Counter.tsx";
        export default function Page() { return <Island name="Counter"><Counter /></Island>; }
        //- app/tools/bare.ts
        export default { name: "bare", description: "Bare." };
        //- app/agents/empty.ts
        export default { name: "empty" };"#,
    );
    project.generate();
    let report = project.run("check").exits(0).text();
    for part in ["app/routes/index.tsx:1", "has no `handler`", "has no `input`", "has no `model`"] {
        assert_contains(&report, part);
    }
    assert_lacks(&report, "fine.tsx");
}
