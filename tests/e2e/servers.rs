//! Servers whose routes are in code, as a team that already runs `check` meets them.

use crate::harness::Project;

const MONOREPO: &str = r#"
    //- package.json
    { "workspaces": ["apps/*"] }
    //- apps/web/package.json
    { "dependencies": { "next": "16.0.0" } }
    //- apps/web/app/page.tsx
    export default function Page() {}
    //- apps/site/package.json
    { "dependencies": { "gatsby": "5.0.0" } }
"#;

const API: &str = r#"
    //- apps/api/package.json
    { "dependencies": { "express": "5.0.0" } }
    //- apps/api/src/index.ts
    import express from "express";
    import { users } from "./users";
    express().use("/users", users).listen(3000);
    //- apps/api/src/users.ts
    import { Router } from "express";
    export const users = Router();
    users.get("/:id", (req, res) => {});
    users.get("/me", (req, res) => {});
"#;

#[test]
fn a_server_needs_no_block_until_generate_has_given_it_one() {
    let project = Project::empty();
    project.write_all(MONOREPO);
    project.generate();
    project.write_all(API);
    let before = project.run("check --deny-warnings").exits(0);
    assert!(!before.stdout.contains("AGENTS.md"), "{}", before.stdout);

    let index = project.generate();
    assert!(index.contains("`apps/api/AGENTS.md` | Express"), "{index}");
    assert!(index.contains("`apps/site` (Gatsby)"), "{index}");
    assert!(project.read("apps/api/AGENTS.md").contains("`/users/:id`"));
    let after = project.run("check").exits(0);
    assert!(after.stdout.contains("apps/api/src/users.ts:4"), "{}", after.stdout);

    // The first route that matches gets the request.
    let shown = project.run("show /users/me").stdout;
    assert!(shown.contains("/users/:id"), "{shown}");

    // An app that is not read might serve any URL.
    project.remove("apps/site");
    project.write(
        "apps/api/AGENTS.md",
        project.read("apps/api/AGENTS.md") + "\nCall `GET /users/:id/posts`.\n",
    );
    assert!(project.run("check").stdout.contains("dead-route"));
}
