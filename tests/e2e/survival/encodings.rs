//! However an editor saves a file, the result is the clean one, or the message names the cause.

use crate::harness::{Project, assert_contains, tool};

const FILES: [&str; 4] =
    ["tsconfig.json", ".agents-md.json", "app/tools/brew.ts", "app/lib/text.ts"];

fn app() -> Project {
    let project = Project::app(
        r#"//- tsconfig.json
           // Ours.
           { "compilerOptions": { "paths": { "@text": ["./app/lib/text.ts"], }, }, }
           //- .agents-md.json
           // Ours.
           { "schemaStyle": "typescript", }
           //- app/lib/text.ts
           export const text = 'thé';"#,
    );
    let prelude = "import { text } from '@text';";
    project.write("app/tools/brew.ts", tool("brew", prelude, "text.toUpperCase()"));
    project
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
}

#[test]
fn what_windows_saves_gives_the_clean_result() {
    let clean = app().generate();
    assert_contains(&clean, "| THÉ | `{ id: string }` |");
    let encodings: [fn(&str) -> Vec<u8>; 2] =
        [|text| format!("\u{feff}{text}").into(), |text| utf16(text, u16::to_le_bytes)];
    for encode in encodings {
        let project = app();
        for file in FILES {
            project.write(file, encode(&project.read(file).replace('\n', "\r\n")));
        }
        assert_eq!(project.generate(), clean);
    }
}

#[test]
fn an_encoding_that_bun_misreads_is_named() {
    for file in FILES.into_iter().filter(|file| *file != ".agents-md.json") {
        let project = app();
        project.write(file, utf16(&project.read(file), u16::to_be_bytes));
        assert_contains(&project.run("generate").exits(1).stderr, &format!("{file} is UTF-16"));
    }
}

#[test]
fn a_utf16_target_is_left_alone() {
    let (project, prose) = (app(), utf16("Be brief.\n", u16::to_le_bytes));
    project.write("AGENTS.md", &prose);
    assert_contains(&project.run("generate").exits(2).stderr, "Save it as UTF-8");
    assert_eq!(std::fs::read(project.path("AGENTS.md")).unwrap(), prose);
}

#[test]
fn broken_json_is_named() {
    for (file, status) in [("tsconfig.json", 1), ("package.json", 2)] {
        let project = app();
        project.remove("patties.config.ts");
        project.write(file, "{ \"name\": ");
        let stderr = project.run("generate").exits(status).stderr;
        assert_contains(&stderr, &format!("{file} is invalid"));
    }
}
