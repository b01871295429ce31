//! A Next.js app needs no Bun, and shares its AGENTS.md with `next dev`.

use crate::harness::{Output, PAGE, Project, Watcher, assert_contains, row};

const THEIRS: &str = "<!-- BEGIN:nextjs-agent-rules -->\n# Next.js\nRead the docs.\n<!-- END:nextjs-agent-rules -->\n";

#[test]
fn it_generates_checks_and_watches_beside_the_block_of_next() {
    let project = Project::empty();
    project.write("package.json", r#"{ "dependencies": { "next": "16.0.0" } }"#);
    project.write("app/page.tsx", PAGE);
    project.write("AGENTS.md", THEIRS);
    let command = |arguments| {
        let mut command = project.command(arguments);
        command.env("AGENTSMAP_BUN", project.path("../no-bun"));
        command
    };

    Output::of(&mut command("generate")).exits(0);
    assert!(row(&project.read("AGENTS.md"), "/").is_some());
    Output::of(&mut command("check")).exits(0);
    project.write("app/(shop)/cart/page.tsx", PAGE);
    assert_contains(&Output::of(&mut command("check")).exits(1).text(), "not-in-agents-md");

    let mut watcher = Watcher::with_command(&project, &mut command("watch --json"));
    let newer = THEIRS.replace("Read the docs.", "Read the new docs.");
    project.write("AGENTS.md", project.read("AGENTS.md").replace(THEIRS, &newer));
    project.write("app/.well-known/tea/route.ts", "export const PUT = () => new Response();");
    watcher.wait_for_manifest("the handler", |text| text.contains("tea/route.ts`) | PUT |"));
    project.write("next.config.js", "module.exports = { basePath: '/shop' };");
    watcher.wait_for_row("/shop", "GET");
    assert!(project.read("AGENTS.md").starts_with(&newer));
}
