//! What is broken or cannot be read never counts as nothing.

use std::process::Command;

use crate::harness::{Output, Project, assert_contains, assert_lacks, findings};

fn app() -> Project {
    let project = Project::empty();
    project.write_all(
        r#"//- package.json
        { "dependencies": { "next": "16" } }
        //- tsconfig.json
        { "compilerOptions": { "paths": { "@/*": ["./*"] } } }
        //- app/page.tsx
        import "@/utils/key"; export default () => 1;
        //- app/about/page.tsx
        export default () => 1;
        //- utils/key.ts
        process.env.KEY;"#,
    );
    project
}

#[test]
fn a_conflict_keeps_the_block_and_is_an_error() {
    let project = app();
    let (before, config) = (project.generate(), project.read("tsconfig.json"));
    project.write("tsconfig.json", format!("\n<<<<<<< HEAD\n{config}\n=======\n>>>>>>> main\n"));
    project.write("app/new/page.tsx", "export default () => 1;");
    // The second run answers from the cache.
    for _ in 0..2 {
        let output = project.run("generate").exits(1);
        assert_contains(&output.stderr, "tsconfig.json holds a merge conflict");
        assert_contains(&output.stdout, "Left the block as it was");
        assert_eq!(project.read("AGENTS.md"), before);
    }
    let report = project.run("check --json").exits(1).json();
    assert_eq!(findings(&report), ["tsconfig.json:2 error unread-input"]);
    assert_eq!(project.run("generate --stdout").exits(1).stdout, "");

    project.write("tsconfig.json", config);
    assert_contains(&project.generate(), "`/new`");
}

#[cfg(target_os = "linux")]
#[test]
fn a_closed_folder_keeps_the_block() {
    let project = app();
    let before = project.generate();
    // In a user namespace without a mapping, even root is bound by permissions.
    let is_root = std::os::unix::fs::MetadataExt::uid(&project.path("").metadata().unwrap()) == 0;
    for folder in ["app/about", "utils"] {
        let script = format!(r#"chmod 0 {folder}; "$0" generate; chmod 755 {folder}"#);
        let output =
            Output::of(&mut project.script(if is_root { "unshare -U" } else { "" }, &script));
        assert_contains(&output.stderr, &format!("{folder} cannot be read (permission denied)"));
        assert_eq!(project.read("AGENTS.md"), before);
    }
    assert_lacks(&project.run("generate").exits(0).stderr, "unread-input");
}

#[test]
fn an_example_file_under_an_ignore_rule_counts_once_git_tracks_it() {
    let project = app();
    let git = |arguments: &[&str]| {
        Output::of(Command::new("git").args(arguments).current_dir(project.path(""))).exits(0)
    };
    git(&["init", "-q"]);
    project.write(".agents-md.json", r#"{ "sections": { "env": "inline" } }"#);
    project.write(".gitignore", ".env*\n");
    project.write(".env.example", "# Signs the cookies.\nKEY=\n");
    assert_lacks(&project.generate(), "Signs the cookies.");
    git(&["add", "-f", ".env.example"]);
    assert_contains(&project.generate(), "Signs the cookies.");
}

#[test]
fn check_fails_while_a_huge_source_hides_a_stale_block() {
    let project = app();
    project.generate();
    project.remove("app/about/page.tsx");
    project.write("lib/data.ts", format!("{}process.env.LAST;", "// padding\n".repeat(400_000)));
    let report = project.run("check --json").exits(1).json();
    assert_eq!(report["diagnostics"][0]["code"], "unread-input");
}

#[test]
fn a_broken_package_that_holds_no_block_back_is_a_warning() {
    let project = Project::empty();
    project.write_all(
        r#"//- package.json
        { "workspaces": ["packages/*"] }
        //- packages/web/package.json
        { "dependencies": { "next": "16" } }
        //- packages/web/app/page.tsx
        export default () => 1;
        //- packages/other/package.json
        { "name": "#,
    );
    project.run("generate").exits(0);
    let report = project.run("check --json").exits(0).json();
    assert_eq!(findings(&report), ["packages/other/package.json:1 warning unread-input"]);
}

#[test]
fn a_source_that_takes_too_much_work_keeps_the_block() {
    let project = app();
    let before = project.generate();
    let mut random = fastrand::Rng::with_seed(1);
    let noise: Vec<u8> = (0..500_000).map(|_| b"<>({[`'\"/ a=\n"[random.usize(..13)]).collect();
    project.write("app/api/route.ts", noise);
    // The second run answers from the cache.
    for _ in 0..2 {
        let output = project.run("generate").exits(1);
        assert_contains(&output.stderr, "app/api/route.ts takes too much work to parse");
        assert_eq!(project.read("AGENTS.md"), before);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_cap_on_memory_is_an_error_that_does_not_fail_the_hook() {
    let project = app();
    project.generate();
    let data = "{a:1,b:[2,3]},".repeat(280_000);
    project.write("app/api/route.ts", format!("export const GET = f, a = [{data}];"));
    project.write("sent.json", r#"{ "hook_event_name": "SessionStart", "session_id": "s" }"#);
    for kilobytes in [200_000, 300_000, 400_000] {
        let run = |command: &str| {
            let script = format!(r#"ulimit -c 0; ulimit -v {kilobytes}; exec "$0" {command}"#);
            Output::of(project.script("", &script).env("AGENTSMAP_DAEMON", "0"))
        };
        assert_contains(&run("check --no-cache").exits(2).stderr, "`ulimit -v`");
        run("hook < sent.json").exits(0);
    }
}
