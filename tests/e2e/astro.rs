//! An Astro app needs no settings and no Bun.

use crate::harness::{Output, Project, Watcher, assert_contains};

#[test]
fn it_generates_checks_and_watches_without_bun() {
    let project = Project::empty();
    project.write("package.json", r#"{ "dependencies": { "astro": "5" } }"#);
    project.write(".agents-md.json", r#"{ "sections": { "islands": "inline" } }"#);
    project.write("src/pages/index.astro", "<h1>Tea</h1>");
    project.write("src/components/Timer.tsx", "export default (_: { minutes: number }) => null;");
    let without_bun = |arguments: &str| {
        let mut command = project.command(arguments);
        command.env("PATH", "");
        command
    };
    Output::of(&mut without_bun("generate")).exits(0);
    assert_contains(&project.read("AGENTS.md"), "| `/` | GET |");
    Output::of(&mut without_bun("check")).exits(0);
    project.write("src/pages/rss.xml.ts", "export const GET = () => new Response();");
    Output::of(&mut without_bun("check")).exits(1);

    let mut watcher = Watcher::with_command(&project, &mut without_bun("watch --json"));
    watcher.wait_for_row("/rss.xml", "GET");
    let page = "---\nimport Timer from '../components/Timer';\n---\n<Timer client:idle />";
    project.write("src/pages/index.astro", page);
    watcher.wait_for_row("Timer", "`minutes: number` | `client:idle`");
    project.write("astro.config.mjs", "export default { base: '/shop' };");
    watcher.wait_for_row("/shop/rss.xml", "GET");
}
