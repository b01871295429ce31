use std::path::Path;

use agentsmap_index::outline_of;
use agentsmap_rules::{Globs, Key, commands, read, uses};

fn sentences(text: &str) -> Vec<String> {
    let text = text.replace('@', r#"<!-- agentsmap:rule no-run="a" -->"#);
    let of = |text: &str| read(text).into_iter().map(|it| it.unwrap().sentence).collect::<Vec<_>>();
    for ending in ["\r\n", "\r"] {
        assert_eq!(of(&text.replace('\n', ending)), of(&text));
    }
    of(&text)
}

#[test]
fn the_sentence_is_the_one_beside_the_comment() {
    assert_eq!(sentences("One. @\nTwo. @\n"), ["One.", "Two."]);
    assert_eq!(
        sentences("- One\n- Use `b`, **not** a @\n1. Three @"),
        ["Use `b`, **not** a", "Three"]
    );
    assert_eq!(sentences("Before. Never run\na here. @\n"), ["Never run a here."]);
    assert_eq!(sentences("@\n@\n\nNever run\nit. After.\n"), ["Never run it."; 2]);
    assert_eq!(
        sentences("- Never run a, @\n  as it is slow. After.\n"),
        ["Never run a, as it is slow."]
    );
    assert_eq!(sentences("One.\n@\n\nOther.\n"), ["One."]);
    assert_eq!(sentences("One. @ tail\nTwo. @\n"), ["One.", "Two."]);
    assert_eq!(sentences("# Title\n@\n- Né `a`\n- Other\n"), ["Né `a`"]);
    assert_eq!(sentences("| a | b |\n|---|---|\n| Never | a @ |\n"), ["Never | a"]);
    assert_eq!(sentences("An example: `@`\n\n```md\nNo. @\n```\n"), [""; 0]);
}

#[test]
fn a_key_may_be_repeated_and_a_comment_may_span_lines() {
    let text =
        "No. <!-- agentsmap:rule no-use='a.b'\n  no-use = \"c\" no-run=\"git push --force\" -->";
    let rule = read(text).remove(0).unwrap();
    assert_eq!(rule.values(Key::NoUse).collect::<Vec<_>>(), ["a.b", "c"]);
    assert_eq!(&text[rule.entries[2].range.clone()], "git push --force");
}

#[test]
fn a_mistake_says_how_to_mend_it() {
    for (comment, advice) in [
        (r#"no-runs="a" -->"#, "Write `no-run`"),
        (r#"forbid="a" -->"#, "Use `no-run`"),
        ("no-run=a -->", "straight quotes"),
        ("no-run=“a” -->", "straight quotes"),
        (r#"no-run="a -->"#, "straight quotes"),
        (r#"no-run=" " -->"#, "empty"),
        (r#"no-run="a && b" -->"#, "one command"),
        (r#"no-run="a *" -->"#, "no wildcard"),
        (r#"no-use="a, b" -->"#, "repeat the key"),
        (r#"no-edit="a/{b" -->"#, "cannot be used"),
        (r#"no-edit="../a" -->"#, "own folder"),
        (r#"no-run="a" in="b" -->"#, "Take them out"),
        (r#"in="b" -->"#, "forbids nothing"),
        (r#"no-run="a""#, "no end"),
    ] {
        let mistake = read(&format!("No. <!-- agentsmap:rule {comment}")).remove(0).unwrap_err();
        assert!(mistake.message.contains(advice), "{comment}: {}", mistake.message);
    }
    assert!(read(r#"<!-- agentsmap:rule no-run="a" -->"#)[0].is_err());
}

#[test]
fn no_cut_of_a_comment_panics() {
    let text = "é <!--> <!-- agentsmap:rule no-use=\"é.b\" =  in='é' --> é\n<!--agentsmap:rule-->";
    for (cut, _) in text.char_indices() {
        assert!(read(&text[..cut]).len() + read(&text[cut..]).len() <= 2);
    }
}

fn folders(script: &str) -> Vec<String> {
    let found = commands::run_by(script, Path::new("p")).into_iter();
    let found = found.filter(|it| it.starts_with("npm install"));
    found.map(|it| it.folder.to_string_lossy().replace('\\', "/")).collect()
}

#[test]
fn a_command_is_found_wherever_it_runs() {
    let long = format!("{}npm install", "true && ".repeat(500));
    for script in [
        "npm install",
        "npm  'install' left-pad",
        "yes | npm install > log 2>&1",
        "CI=1 A='b c' npm install",
        "env CI=1 sudo -E timeout 60 /usr/bin/npm install",
        "bash -lc \"sh -c 'npm install'\"",
        "eval 'npm install'",
        "sudo -u me env -u CI npm install",
        "cd web; cd -; npm install",
        "if true; then\n  npm \\\n install\nfi",
        "echo \"$(npm install)\"",
        "(cd web && true); npm install",
        "cat <<EOF && npm install\nx\nEOF",
        &long,
    ] {
        assert_eq!(folders(script), ["p"], "{script}");
    }
    assert_eq!(folders("cd web && npm install; cd ../api; npm install"), ["p/web", "p/api"]);
}

#[test]
fn the_same_words_as_data_are_no_command() {
    for script in [
        "echo npm install",
        "git commit -m 'never npm install; npm install'",
        "grep \"npm install\" README.md # npm install",
        "cat > notes <<'EOF'\nnpm install\n$(npm install)\nEOF",
        "pnpm install && npm installer && npm run install",
        "command -v npm install",
        "bash script.sh npm install",
    ] {
        assert_eq!(folders(script), [""; 0], "{script}");
    }
}

#[test]
fn a_glob_means_what_it_does_in_gitignore() {
    let matches = |glob: &str, path: &str| Globs::new([glob]).matches(path);
    assert!(matches("src/made/**", "src/made/a/b.ts") && !matches("src/made/**", "src/maden/b.ts"));
    assert!(matches("made", "src/made/b.ts") && matches("./src/made/", "src/made/b.ts"));
    assert!(matches("*.{lock,sum}", "web/go.sum") && !matches("src/*.ts", "src/a/b.ts"));
    assert!(matches("app/[id]/*.ts", "app/[id]/a.ts") && !matches("/a.ts", "src/a.ts"));
}

#[track_caller]
fn check_uses(file: &str, value: &str, code: &str) {
    let found = uses::find(code, &outline_of(file, code).unwrap(), value);
    let lines: Vec<usize> = found.iter().map(|it| code[..it.start].matches('\n').count()).collect();
    let marked = code.lines().enumerate().filter(|(_, line)| line.ends_with("HIT"));
    assert_eq!(lines, marked.map(|(at, _)| at).collect::<Vec<_>>(), "{value}");
}

#[test]
fn a_use_is_in_code_and_is_no_namesake() {
    let code = "console.log(1); // HIT\n// console.log(2)\n'console.log(3)';\nmy.console.log(4); log(5);\nall.map(console?.log); // HIT";
    check_uses("a.ts", "console.log", code);
    check_uses("a.py", "print()", "print(1) # HIT\nrich.print(2)\nf(print=3)");
    check_uses(
        "a.go",
        "fmt.Println",
        "package a\nimport f \"fmt\"\nfunc a() { f.Println(1) } // HIT",
    );
    check_uses("a.rs", "println!", "fn a() { println!(\"a\"); } // HIT\nfn b() { eprintln!(); }");
    check_uses("a.rs", ".unwrap()", "fn a() { b().unwrap(); } // HIT\nfn c() { unwrap(); }");
}

#[test]
fn a_use_is_followed_through_an_import() {
    check_uses("a.py", "os.system", "from os import system as run\nrun('a') # HIT\nsystem('b')");
    check_uses("a.py", "requests", "import requests.adapters # HIT\nimport requests_mock");
    check_uses("a.ts", "lodash", "import a from 'lodash/fp'; // HIT\nimport b from 'lodash-es';");
    check_uses("a.ts", "useEffect", "import { useEffect as on } from 'react';\non(); // HIT");
    check_uses("a.ts", "useEffect", "import { useEffect } from 'react'; // HIT");
    check_uses("a.js", "fs", "const fs = require('node:fs'); // HIT");
    check_uses("a.rs", "std::env::var", "use std::env;\nfn a() { env::var(\"A\"); } // HIT");
}

#[test]
fn a_value_can_name_one_entry_of_a_module_or_a_global() {
    check_uses(
        "a.ts",
        "path$",
        "import a from 'path'; // HIT\nimport b from 'node:path';\nimport c from 'path/posix';",
    );
    check_uses(
        "a.ts",
        "globalThis.fetch",
        "fetch(1); // HIT\nwindow.fetch(2); // HIT\napi.fetch(3);",
    );
    check_uses("a.ts", "globalThis.fetch", "import { fetch } from './safe';\nfetch(1);");
    check_uses("a.ts", "fetch", "const fetch = () => 1;\nfetch(1);\nglobalThis.fetch(2); // HIT");
    check_uses("a.ts", "console.log", "console.log = quiet;");
    check_uses("a.rs", ".output", "fn a() { crate::output::f(); }\nfn b() { c.output(); } // HIT");
}
