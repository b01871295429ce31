//! Past a limit, one fact is unknown and the rest of the manifest is whole. Loops end.

use crate::harness::{Project, assert_contains, findings, row, symlink, tool};

#[track_caller]
fn check_too_large(project: &Project) {
    project.generate();
    let found = findings(&project.run("check --json").exits(0).json());
    assert!(!found.is_empty() && found.iter().all(|it| it.ends_with("too-large")), "{found:?}");
    assert!(row(&project.read("AGENTS.md"), "/").is_some());
}

#[test]
fn deep_nesting() {
    let project = Project::app("");
    let deep = format!("{}() => 1{}", "compose([".repeat(5000), "])".repeat(5000));
    let source = format!("import {{ compose }} from 'patties/middleware'; export default {deep};");
    project.write("app/middleware.ts", source);
    check_too_large(&project);
}

#[test]
fn a_long_chain_of_imports() {
    let project = Project::app("//- app/routes/api/far.ts\nexport * from '../../lib/0';");
    for link in 0..400 {
        project.write(&format!("app/lib/{link}.ts"), format!("export * from './{}';", link + 1));
    }
    project.write("app/lib/400.ts", "export const GET = () => 1;");
    check_too_large(&project);
}

#[test]
fn a_huge_schema() {
    let project = Project::app("");
    let source = tool("brew", "", "'Brews'");
    let huge = "z.string().describe('tea '.repeat(100_000))";
    project.write("app/tools/brew.ts", source.replace("z.string()", huge));
    check_too_large(&project);
}

#[test]
fn deeply_nested_json() {
    for file in [".agents-md.json", "tsconfig.json", "app/routes/package.json"] {
        let project = Project::app("//- app/routes/api/tea.ts\nexport * from '@tea';");
        project.write(file, format!("{{\"a\":{}{}}}", "[".repeat(500_000), "]".repeat(500_000)));
        project.run("inventory --json --no-eval").json();
    }
}

#[test]
fn loops_of_links_and_cycles_of_imports_end() {
    let project = Project::app(
        r#"//- tsconfig.json
           { "extends": "./tsconfig.json" }
           //- app/routes/api/tea.ts
           export * from '../../lib/loop';
           export * from '@tea';
           //- app/lib/a.ts
           import './b'; export const text = 'round';
           //- app/lib/b.ts
           import './a';"#,
    );
    let prelude = "import { text } from '../lib/a';";
    project.write("app/tools/brew.ts", tool("brew", prelude, "text.toUpperCase()"));
    for (target, link) in [
        ("loop.ts", "app/lib/loop.ts"),
        ("..", "app/routes/up"),
        ("islands", "app/islands"),
        ("CLAUDE.md", "CLAUDE.md"),
    ] {
        symlink(target, project.path(link));
    }
    assert_contains(&project.generate(), "ROUND");
}
