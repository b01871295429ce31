use super::fixture::Fixture;

const MONOREPO: &str = r#"//- package.json
    { "workspaces": ["apps/*", "packages/*"] }
    //- .agents-md.json
    { "sections": { "actions": "inline", "islands": "inline", "env": "inline" } }
    //- apps/web/package.json
    { "dependencies": { "next": "16" } }
    //- packages/lib/package.json
    { "name": "lib", "main": "index.ts" }
    "#;

/// The block of apps/web, which must be the same from everywhere, with and without git.
#[track_caller]
fn block(files: &str) -> String {
    let mut blocks = Vec::new();
    for git in ["", "//- .git/HEAD\n"] {
        let fixture = Fixture::new(&format!("{git}{MONOREPO}{files}"));
        for folder in ["", "apps", "apps/web", "apps/web/app", "packages/lib"] {
            let db = fixture.opened_in(folder);
            let output = db.plan().outputs.iter().find(|it| it.path.ends_with("web/AGENTS.md"));
            blocks.push(output.unwrap().body.as_deref().unwrap().to_owned());
            assert_eq!(blocks[0], blocks[blocks.len() - 1], "from {folder:?}");
        }
    }
    blocks.remove(0)
}

#[test]
fn paths_and_rows_keep_their_order() {
    let action = "'use server'; export async function save() { process.env.KEY; }";
    let island = "'use client'; export function Cart() { return <a />; }";
    let block = block(&format!(
        "//- apps/web/app/page.tsx
        import {{ Cart }} from './cart'; import {{ Cart as B }} from 'lib/cart'; import 'lib';
        export default () => <><Cart /><B /></>;
        //- apps/web/app/save.ts\n{action}\n//- packages/lib/index.ts\n{action}
        //- apps/web/app/cart.tsx\n{island}\n//- packages/lib/cart.tsx\n{island}"
    ));
    assert!(block.contains("`app/save.ts`, `../../packages/lib/index.ts`"), "{block}");
    assert_eq!((block.matches("| `save`").count(), block.matches("| `Cart`").count()), (2, 2));
}

#[test]
fn the_monorepos_ignore_rules_apply() {
    let block = block(
        "//- .gitignore\ngenerated/
        //- apps/web/app/page.tsx\nprocess.env.KEPT;
        //- apps/web/lib/generated/client.ts\nprocess.env.IGNORED;",
    );
    assert!(block.contains("KEPT") && !block.contains("IGNORED"), "{block}");
}

#[test]
fn another_apps_code_keeps_its_aliases() {
    let block = block(
        r#"//- apps/web/app/page.tsx
        import "../../kit/src/shared";
        //- apps/kit/package.json
        { "dependencies": { "@sveltejs/kit": "2" } }
        //- apps/kit/src/app.html
        //- apps/kit/src/shared.ts
        import "$lib/key";
        //- apps/kit/src/lib/key.ts
        process.env.KEY;"#,
    );
    assert!(block.contains("`KEY`"), "{block}");
}

#[test]
fn an_app_lists_the_apps_inside_it() {
    let block = block(
        r#"//- apps/web/app/page.tsx
        //- apps/web/pnpm-workspace.yaml
        packages: [docs]
        //- apps/web/docs/package.json
        {}
        //- apps/web/docs/astro.config.mjs"#,
    );
    assert!(block.contains("`docs/AGENTS.md`"), "{block}");
}
