use agentsmap_protocol::Code;

use super::fixture::{Fixture, joined};
use crate::{Database, MAX_FILE_BYTES};

const WEB: &str = r##"{ "dependencies": { "next": "16", "@x/lib": "workspace:*" }, "imports": { "#own": "./own/index.ts" } }"##;
const CONFLICT: &str = "<<<<<<< HEAD\n{ a: 1,\n=======\n{ a: 2,\n>>>>>>> main\n}";

/// `web` reads a variable through each kind of import. `docs` shares only the workspace.
fn monorepo() -> Fixture {
    let mut fixture = Fixture::new(&format!(
        r##"//- .git/HEAD
        //- package.json
        {{}}
        //- pnpm-workspace.yaml
        packages: [apps/*, packages/*]
        //- base.json
        {{ "compilerOptions": {{ "paths": {{ "@/*": ["./apps/web/*"] }} }} }}
        //- apps/web/package.json
        {WEB}
        //- apps/web/tsconfig.json
        {{ "extends": "../../base.json" }}
        //- apps/web/.env.example
        # Signs.
        ALIASED=
        //- apps/web/app/page.tsx
        import "@x/lib"; import "@/utils/deep/key"; import "#own"; export default () => 1;
        //- apps/web/app/about/page.tsx
        export default () => 1;
        //- apps/web/utils/deep/key.ts
        process.env.ALIASED;
        //- apps/web/own/index.ts
        process.env.OWN;
        //- apps/web/lib/data/big.ts
        //- apps/web/volume/table
        //- apps/docs/package.json
        {{ "dependencies": {{ "next": "16" }} }}
        //- apps/docs/app/page.tsx
        export default () => 1;
        //- packages/lib/package.json
        {{ "name": "@x/lib", "main": "src/index.ts" }}
        //- packages/lib/src/index.ts
        process.env.SHARED;
        //- packages/other/package.json
        {{ "name": "@x/other" }}"##
    ));
    for output in fixture.db.plan().outputs.clone() {
        let text = String::from_utf8(output.apply(b"").unwrap()).unwrap();
        fixture.write(output.file.as_str(), &text);
    }
    let names = joined(fixture.db.apps()[1].env.iter().map(|it| &it.name));
    assert_eq!(names, "ALIASED, OWN, SHARED");
    fixture
}

/// The files that are named, then the maps that would be written. None of those may change.
#[track_caller]
fn outcome(fixture: &Fixture) -> String {
    let describe = |db: &Database| {
        let found = db.report().diagnostics();
        assert!(found.iter().all(|it| !it.code.is_drift()), "{found:#?}");
        assert!(db.has_blocks());
        let named = found.iter().filter(|it| it.code == Code::UnreadInput).map(|it| &it.file);
        let maps = db.plan().outputs.iter().map(|it| it.file.as_str().replace("apps/", ""));
        format!("{} => {}", joined(named), joined(maps).replace("/AGENTS.md", ""))
    };
    assert_eq!(describe(&fixture.db), describe(&fixture.cold()));
    describe(&fixture.db)
}

const WHOLE: &str = " => docs, web, AGENTS.md";

#[test]
fn what_the_tools_read_is_read() {
    let paths = r#"{ "a": 1 "compilerOptions": { 'paths': { "@/*": ["./apps/web/*",] } } }"#;
    let mut fixture = monorepo();
    for (file, text) in [
        ("apps/web/package.json", &*WEB.replace("} }", "}, /* c */ }")),
        ("packages/lib/package.json", r#"{ "name": "@x/lib", "exports": "./src/index.ts", }"#),
        ("base.json", paths),
        ("pnpm-workspace.yaml", "packages:\n  -\tapps/*\n\t\n  - packages/*\t# c\n"),
        ("pnpm-workspace.yaml", "packages:\t[apps/*, packages/*]\n"),
        ("pnpm-workspace.yaml", "packages: [\n\"apps/*\",\n\"packages/*\"\n]\n"),
        ("pnpm-workspace.yaml", "packages: [\n  apps/*,\n  packages/*\n]\n"),
        // No app extends it.
        ("tsconfig.json", "{}"),
        ("apps/web/lib/data/big.ts", "const text = `\n<<<<<<< HEAD\n`;"),
    ] {
        fixture.write(file, text);
        assert_eq!(outcome(&fixture), WHOLE, "{text}");
    }
}

#[test]
fn a_broken_file_is_named_and_holds_the_blocks_that_need_it() {
    let huge = "/".repeat(MAX_FILE_BYTES as usize + 1);
    for (file, text, written) in [
        ("apps/web/package.json", CONFLICT, "docs"),
        ("apps/web/package.json", "", "docs"),
        ("apps/web/tsconfig.json", CONFLICT, "docs, AGENTS.md"),
        ("base.json", "{", "docs, AGENTS.md"),
        ("base.json", r#"{ "compilerOptions": { "paths": { "@/*": "./*" } } }"#, "docs, AGENTS.md"),
        ("apps/web/.env.example", CONFLICT, "docs, AGENTS.md"),
        ("apps/web/own/index.ts", CONFLICT, "docs, AGENTS.md"),
        ("apps/web/lib/data/big.ts", &huge, "docs, AGENTS.md"),
        ("packages/lib/src/index.ts", &huge, "docs, AGENTS.md"),
        ("packages/lib/package.json", r#"{ "name": "@x/lib", "#, "docs, AGENTS.md"),
        ("packages/lib/package.json", "", "docs, AGENTS.md"),
        ("packages/other/package.json", r#"{ "name": "@x/other", "#, "docs, web, AGENTS.md"),
        ("package.json", "{", ""),
        ("pnpm-workspace.yaml", "packages:\n\t- apps/*\n", ""),
        ("pnpm-workspace.yaml", "packages: apps/*\n", ""),
    ] {
        let mut fixture = monorepo();
        let good = fixture.remove(file).unwrap();
        fixture.write(file, text);
        assert_eq!(outcome(&fixture), format!("{file} => {written}"));
        fixture.write(file, &good);
        assert_eq!(outcome(&fixture), WHOLE);
    }
}

#[test]
fn what_cannot_be_read_is_named_and_holds_the_blocks_that_need_it() {
    let mut fixture = monorepo();
    for (path, written) in [
        ("apps/web/app/about", "docs, AGENTS.md"),
        ("apps/web/app", "docs, AGENTS.md"),
        ("apps/web/lib/data", "docs, AGENTS.md"),
        ("apps/web/utils", "docs, AGENTS.md"),
        ("apps/web/own/index.ts", "docs, AGENTS.md"),
        ("apps/web/.env.example", "docs, AGENTS.md"),
        ("packages/lib/src", "docs, AGENTS.md"),
        ("packages/lib", "docs, AGENTS.md"),
        ("packages", "docs, AGENTS.md"),
        ("apps/web", "docs"),
        ("apps", ""),
    ] {
        fixture.set_closed(path, true);
        assert_eq!(outcome(&fixture), format!("{path} => {written}"));
        fixture.set_closed(path, false);
        assert_eq!(outcome(&fixture), WHOLE);
    }
}

#[test]
fn what_no_block_needs_is_in_nobodys_way() {
    let mut fixture = monorepo();
    fixture.set_closed("apps/web/volume", true);
    fixture.set_closed("packages/other", true);
    fixture.write("apps/web/lib/types.d.ts", &"/".repeat(MAX_FILE_BYTES as usize + 1));
    assert_eq!(outcome(&fixture), WHOLE);
}

#[test]
fn each_way_out_works() {
    let mut fixture = monorepo();
    fixture.set_closed("apps/web/lib/data", true);
    let advice = r#"`"skipUnread": ["lib/data"]` in apps/web/.agents-md.json"#;
    assert!(fixture.db.first_unread().unwrap().contains(advice));
    for (file, text) in [
        ("apps/web/.agents-md.json", r#"{ "skipUnread": ["lib/data"] }"#),
        (".agents-md.json", r#"{ "skipUnread": ["./apps/web/lib/"] }"#),
        (".agents-md.json", r#"{ "rules": { "unread-input": "off" } }"#),
        (".gitignore", "data/"),
    ] {
        fixture.write(file, text);
        assert_eq!(outcome(&fixture), WHOLE, "{text}");
        fixture.remove(file);
        assert_eq!(outcome(&fixture), "apps/web/lib/data => docs, AGENTS.md");
    }
}
