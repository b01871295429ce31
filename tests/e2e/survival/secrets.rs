//! No value from `.env` or the shell is written or printed anywhere.

use std::fs;

use super::files_below;
use crate::harness::{Output, Project, assert_contains, assert_lacks, symlink, tool};

const SECRET: &str = "hunter2-oolong";

#[test]
fn no_secret_reaches_the_manifest_the_users_folders_or_the_output() {
    let project = Project::app("//- patties.config.ts\nexport default { secrets: ['API_KEY'] };");
    for file in [".env", ".env.local", ".env.development", "app/.env"] {
        project.write(file, format!("# {SECRET}\nAPI_KEY={SECRET}\nBLEND={SECRET}\n"));
    }
    symlink(".env", project.path(".env.example"));
    let all = "JSON.stringify([process.env, Bun.env, import.meta.env])";
    // What `import 'dotenv/config'` does.
    let dotenv = "import { readFileSync } from 'node:fs';
        try {
          const text = readFileSync(`${process.cwd()}/.env`, 'utf8');
          for (const [, name, value] of text.matchAll(/^(\\w+)=(.*)$/gm)) process.env[name] ??= value;
        } catch {}";
    for (name, prelude, description) in [
        ("tell", "", all),
        ("fail", &format!("console.error({all}); throw new Error({all});"), "''"),
        ("load", dotenv, "`${process.env.API_KEY} ${process.env.BLEND}`"),
    ] {
        project.write(&format!("app/tools/{name}.ts"), tool(name, prelude, description));
    }

    for arguments in ["diff", "generate", "inventory --json", "check"] {
        let output =
            Output::of(project.command(arguments).envs([("TOKEN", SECRET), ("BLEND", SECRET)]));
        assert_lacks(&output.text(), SECRET);
    }
    assert_contains(&project.read("AGENTS.md"), "API_KEY");
    for file in files_below(&project.path("../home")).into_iter().chain([project.path("AGENTS.md")])
    {
        assert!(!String::from_utf8_lossy(&fs::read(&file).unwrap()).contains(SECRET), "{file:?}");
    }
}
