//! A SvelteKit app in a fresh checkout, with nothing installed.

use crate::harness::{Project, Watcher, assert_contains, row};

#[test]
fn it_generates_checks_and_watches_without_bun() {
    let project = Project::empty();
    project.write_all(
        r#"
        //- package.json
        { "devDependencies": { "@sveltejs/kit": "^2.0.0" } }
        //- .agents-md.json
        { "sections": { "actions": "inline" } }
        //- tsconfig.json
        { "extends": "./.svelte-kit/tsconfig.json" }
        //- src/routes/cart/+page.svelte
        <p>Cart</p>
        //- src/routes/api/tea/+server.ts
        export * from "$lib/tea";
        //- src/lib/tea.ts
        export const GET = () => new Response();
        "#,
    );
    let command = |arguments: &str| {
        let mut command = project.command(arguments);
        command.env("PATH", "");
        command
    };
    let status = |arguments: &str| command(arguments).output().unwrap().status.code();
    assert_eq!(["check", "generate", "check"].map(status), [Some(0); 3]);
    let manifest = project.read("AGENTS.md");
    assert_contains(&manifest, "| `/api/tea` | GET |\n| `/cart` | GET |");
    assert!(row(&manifest, "/").is_none() && !manifest.contains("## Islands"));

    let mut watcher = Watcher::with_command(&project, &mut command("watch --json"));
    project.write("src/lib/tea.ts", "export const PUT = () => new Response();");
    watcher.wait_for_row("/api/tea", "PUT");
    project.write("src/routes/cart/+page.server.ts", "export const actions = { add() {} };");
    watcher.wait_for_row("/cart?/add", "");
    project.write("svelte.config.js", "export default { kit: { paths: { base: '/shop' } } };");
    watcher.wait_for_row("/shop/cart", "GET, POST");
}
