//! Which files are checked, and the statements that need no history.

use agentsmap_protocol::Code;

use super::fixture::{Fixture, joined};

const SHOP: &str = r#"
    //- package.json
    { "scripts": { "dev": "" }, "dependencies": { "next": "^16.1.0", "themes": "~2.0.3", "react": "*",
      "tailwindcss": "4", "@nestjs/core": "11.0.0", "dotenv-cli": "8" } }
    //- pnpm-lock.yaml
    //- server.js
    //- seed.ts
    //- .codex/skills/style/SKILL.md
    //- docs/guide.md
    //- src/store.ts
    export const useUIStore = 1;
    export class TeaShop {}
    //- src/main.ts
    //- src/menu.ts"#;

/// Each finding's code and the text that it covers.
fn found(fixture: &Fixture) -> String {
    let findings = fixture.db.report().findings.iter().filter(|it| it.diagnostic.code.is_claim());
    joined(findings.map(|it| {
        let correction = it.correction.as_ref().map(|new| format!(" > {new}")).unwrap_or_default();
        format!("{} {}{correction}", it.diagnostic.code, it.covered)
    }))
}

#[track_caller]
fn check(file: &str, cases: &[(&str, &str)]) {
    let mut fixture = Fixture::new(SHOP);
    for (prose, expected) in cases {
        for end in ["\n", "\r\n", "\r"] {
            fixture.write(file, &prose.replace('\n', end));
            assert_eq!(found(&fixture), *expected, "{prose:?} {end:?}");
        }
    }
}

#[test]
fn every_hosts_files_are_checked() {
    for file in [
        "AGENTS.override.md",
        "CLAUDE.md",
        "CLAUDE.local.md",
        ".claude/CLAUDE.md",
        ".claude/rules/deep/a.md",
        "GEMINI.md",
        ".cursor/rules/a.mdc",
        ".cursorrules",
        ".github/copilot-instructions.md",
        ".github/instructions/a.instructions.md",
    ] {
        check(file, &[("See `src/gone.ts`.", "dead-path src/gone.ts")]);
    }
    check(
        ".claude/skills/a/SKILL.md",
        &[("See `src/gone.ts` and [more](more.md).", "dead-path more.md")],
    );
}

#[test]
fn imports_and_the_setting_add_files_and_take_them_away() {
    let mut fixture = Fixture::new(SHOP);
    fixture.write("docs/guide.md", "See `src/a.ts`. Back to @../CLAUDE.md");
    fixture.write(".roo/rules/b.md", "See `src/b.ts`.");
    fixture
        .write("CLAUDE.md", "Read @docs/guide.md, @docs/gone.md and @tanstack/query. Ask a@b.md.");
    assert_eq!(found(&fixture), "dead-path docs/gone.md, dead-path src/a.ts");
    fixture.write(".agents-md.json", r#"{ "instructions": [".roo/**/*.md", "!docs"] }"#);
    assert_eq!(found(&fixture), "dead-path src/b.ts, dead-path docs/gone.md");
    fixture.write(".agents-md.json", r#"{ "instructions": ["{a"] }"#);
    assert!(fixture.db.report().diagnostics().iter().any(|it| it.code == Code::ConfigFailed));
}

#[test]
fn each_form_of_link_is_followed() {
    check(
        "AGENTS.md",
        &[
            ("See [it][a] and [that][a].\n\n[a]: docs/gone.md", "dead-path docs/gone.md"),
            ("See [it](docs/Road%20Map.md).", "dead-path docs/Road%20Map.md"),
            ("See [it](<docs/Road Map.md>).", "dead-path docs/Road Map.md"),
            ("See [it](docs/gone.md?plain=1).", "dead-path docs/gone.md"),
            ("See ![it](docs/chart.png).", "dead-path docs/chart.png"),
            ("See [it](mdc:docs/gone.md), [a](mdc:docs/guide.md).", "dead-path docs/gone.md"),
            (
                "<img src=\"docs/chart.png\">\n\n<!-- <a href='docs/a.md'> -->",
                "dead-path docs/chart.png",
            ),
            ("## 目次\n\n- [rules](docs/rules/a.md)", "dead-path docs/rules/a.md"),
            (
                "[a](docs/gui%64e.md), [b](mailto:a@b.c), [c](//a.b/c.md), <https://a.b/c.md>, ![d](/images/d.png)",
                "",
            ),
        ],
    );
}

#[test]
fn a_letters_case_is_corrected() {
    check(
        "AGENTS.md",
        &[
            ("Read `.Codex/skills/style`.", "dead-path .Codex/skills/style > .codex/skills/style"),
            ("Read [it](docs/Guide.md).", "dead-path docs/Guide.md > docs/guide.md"),
            ("State is in `useUiStore`.", "dead-name useUiStore > useUIStore"),
            ("Keep one `teaShop`, and a `TEASHOP`. The `Docs` are short.", ""),
        ],
    );
}

#[test]
fn a_tree_that_is_mostly_real_is_checked() {
    check(
        "AGENTS.md",
        &[
            (
                "```\nsrc/\n├── main.ts\n├── menu.ts\n└── gone.ts  # Orders\n```",
                "dead-path gone.ts",
            ),
            ("```text\nsrc/\n  main.ts\n  menu.ts\n  gone.ts\n```", "dead-path gone.ts"),
            ("```\nsrc/\n├── main.ts\n├── menu.ts\n└── gone.ts (planned)\n```", ""),
            ("```\nsrc/\n├── main.ts\n├── a.ts\n└── b.ts\n```", ""),
            ("```\nfeature/\n├── index.ts\n└── types.ts\n```", ""),
        ],
    );
}

#[test]
fn a_command_that_runs_without_a_script_is_left_alone() {
    check(
        "AGENTS.md",
        &[("`npm run start`, `bun run seed`, `pnpm run dotenv`, `npm run env`", "")],
    );
}

#[test]
fn a_version_is_compared_with_the_manifest() {
    check(
        "AGENTS.md",
        &[
            ("Built on Next.js 14, with Next.js 14's router.", "wrong-version 14"),
            ("- **Tailwind CSS** (v3.4)", "wrong-version 3.4"),
            ("| Dep | Version |\n|-|-|\n| themes | 3.x |", "wrong-version 3.x"),
            ("It uses `next@15` and NestJS 10.", "wrong-version 15, wrong-version 10"),
            ("Needs Next.js 17+.", "wrong-version 17"),
            ("Next.js 16.0, React 18, Node 20 and Tailwind 3+.", ""),
            ("Next.js 16 differs from Next.js 15.", ""),
            (
                "Do not use Tailwind 3 syntax. Read the next 14 lines. Next 3 steps. Themes (4 colours).",
                "",
            ),
        ],
    );
}

#[test]
fn the_package_manager_is_compared_with_the_lock_file() {
    check(
        "AGENTS.md",
        &[
            ("```sh\nnpm install\nnpm run dev\n```", "wrong-package-manager npm"),
            ("Package manager: Yarn", "wrong-package-manager Yarn"),
            ("Start with `npm run dev`.", "wrong-package-manager npm"),
            ("Use `pnpm install`, never `npm install`. `npm run dev` works.", ""),
            ("Users run `npm install shop` or `npm i -g shop`. It is on npm.", ""),
        ],
    );
    let mut fixture = Fixture::new(&format!("{SHOP}\n//- AGENTS.md\nRun `npm ci`."));
    fixture.write("docs/package-lock.json", "");
    assert_eq!(found(&fixture), "");
}

#[test]
fn a_scope_must_match_a_file() {
    check(
        ".cursor/rules/a.mdc",
        &[
            ("---\nglobs: lib/**/*.ts\n---\n", "dead-glob lib/**/*.ts"),
            ("---\npaths:\n  - \"**/*.{py,rb}\"\n---\n", "dead-glob **/*.{py,rb}"),
            ("---\napplyTo: '*.go, *.rs'\n---\n", "dead-glob *.go, dead-glob *.rs"),
            ("---\nglobs: [\"*.ts\", \"*.vue\"]\n---\n", ""),
            ("---\nglobs: *.vue\nalwaysApply: true\n---\n", ""),
            ("---\nglobs:\ndescription: a, b\n---\n", ""),
            ("---\nglobs: dist/**\n---\n", ""),
        ],
    );
}
