//! Each parser of ours, on random text. `AGENTSMAP_FUZZ=100` runs a hundred times as many cases.

use std::panic::{AssertUnwindSafe, catch_unwind};

use agentsmap_code::env::example;
use agentsmap_text::{Markers, Text, block, cell};
use fastrand::Rng;

use super::cells::read_back;
use super::fixture::Fixture;
use crate::Dialect;

/// Runs `case` once for each seed, and names the one that fails.
#[expect(clippy::disallowed_methods, reason = "the variable steers the test, and is no input")]
pub(super) fn for_each_seed(count: u64, case: impl Fn(&mut Rng)) {
    let factor = std::env::var("AGENTSMAP_FUZZ").map_or(1, |factor| factor.parse().unwrap());
    for seed in 0..count * factor {
        let outcome = catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(seed))));
        assert!(outcome.is_ok(), "seed {seed} fails");
    }
}

/// Up to `most` of the pieces that `¦` separates, with some arbitrary bytes and letters.
fn bytes(rng: &mut Rng, pieces: &str, most: usize) -> Vec<u8> {
    let always = ["\n", "\r\n", "\r", " ", "\t", "é", "\u{feff}", "\u{a0}", "\u{2028}"];
    let pieces: Vec<&str> = pieces.split('¦').chain(always).collect();
    let count = rng.usize(..=most);
    let piece = |_| match rng.u8(..20) {
        0 => vec![rng.u8(..)],
        1 => rng.char(..).to_string().into_bytes(),
        _ => pieces[rng.usize(..pieces.len())].into(),
    };
    (0..count).flat_map(piece).collect()
}

fn text(rng: &mut Rng, pieces: &str, most: usize) -> String {
    String::from_utf8_lossy(&bytes(rng, pieces, most)).into_owned()
}

#[test]
fn a_splice_keeps_every_other_byte_and_can_be_found_again() {
    let markers @ Markers { start, end } = Markers::OURS;
    let pieces = format!(
        "{start}¦{end}¦\n{start}\n¦\n{end}\n¦\n{start}\nold\n{end}\n¦\n¦\n¦```¦\n```\n¦~~~¦````¦\
         > ¦- ¦1. ¦    ¦<details>¦<!--¦-->¦<pre>¦[a]: ¦prose¦\\¦\0"
    );
    for_each_seed(20_000, |rng| {
        let old = bytes(rng, &pieces, 14);
        let shown = old.escape_ascii();
        let new = match block::splice(&old, markers, "new\n") {
            Ok(new) => new,
            Err(damage) => return assert!(old.get(damage.range).is_some(), "{shown}"),
        };
        let found = block::find(&new, markers).ok().flatten();
        let found = found.unwrap_or_else(|| panic!("the block is lost in {shown}"));
        assert_eq!(new[found.body.clone()].trim_ascii(), b"new", "{shown}");
        match block::find(&old, markers).unwrap() {
            Some(before) => {
                assert_eq!(old[..before.body.start], new[..found.body.start], "{shown}");
                assert_eq!(old[before.body.end..], new[found.body.end..], "{shown}");
            }
            None => assert!(new[..found.whole.start].starts_with(&old), "{shown}"),
        }
        assert_eq!(block::splice(&new, markers, "new\n").as_ref(), Ok(&new), "{shown}");
        let rest = block::remove(&new, markers).unwrap();
        assert_eq!(rest.len(), new.len() - found.whole.len(), "{shown}");
    });
}

#[test]
fn a_variables_range_is_its_name() {
    for_each_seed(10_000, |rng| {
        let text = text(rng, "KEY¦\nKEY=¦\n# KEY=¦=¦export ¦#¦\"¦'¦`¦\\¦--¦──¦a¦1", 16);
        for variable in example::parse(&text) {
            assert_eq!(text[variable.range], variable.name, "{text:?}");
        }
    });
}

#[test]
fn any_text_reads_the_same_behind_each_byte_order_mark() {
    for_each_seed(2_000, |rng| {
        let text = text(rng, "a¦\0", 8);
        let marked = format!("\u{feff}{text}");
        let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
        for bytes in [marked.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
        {
            assert_eq!(Text::decode(&bytes).as_str(), text);
        }
    });
}

#[test]
fn any_settings_give_a_plan_or_a_finding() {
    let values = r#"1¦-1¦1e999¦0x1¦99999999999999999999¦null¦true¦"off"¦"A.md"¦""¦"/"¦"\u0000"¦"\ud800"¦[¦]¦{¦}¦[""]¦{"tools":"file"}¦{"a":1}¦,¦:¦//¦/*¦'¦""#;
    let keys = ["targets", "sections", "rules", "evalEnv", "budget", "timeoutMs", "exclude", "é"];
    for_each_seed(300, |rng| {
        let text = format!("{{\"{}\":{}}}", rng.choice(keys).unwrap(), text(rng, values, 3));
        let mut fixture = Fixture::new("");
        fixture.write(".agents-md.json", &text);
        let findings = fixture.db.report().diagnostics();
        assert!(!fixture.db.plan().is_blocked || !findings.is_empty(), "{text:?}");
    });
}

#[test]
fn any_text_stays_in_its_cell() {
    let pieces = "a¦|¦\\¦`¦``¦*¦_¦~¦~~¦@a¦<¦>¦<b>¦<!--¦-->¦&¦&lt;¦[¦]¦(¦)¦!¦#¦<a@b.c>¦<http://a>";
    for_each_seed(5_000, |rng| {
        let text = text(rng, pieces, 10);
        let cell = cell::text(&text);
        read_back(&cell);
        assert!(!cell.contains("<!--"), "{text:?} as {cell}");
        read_back(&cell::code(&text));
        cell::leading_code(&text);
        let json = cell::json(&serde_json::to_string(&text).unwrap());
        assert_eq!(serde_json::from_str::<String>(&read_back(&json)).unwrap(), text);
    });
}

#[test]
fn a_finding_in_any_prose_covers_the_name_that_it_gives() {
    let pieces = "`¦```¦\n```sh\n¦`app/é.ts`¦`GET /api/b`¦`/api/¦npm run gone¦./a.sh¦[a](b.md)¦[a]: b.md¦\
        [a]¦](¦../¦/¦#¦# ¦- ¦> ¦|¦\n|-|\n¦~~¦. ¦,¦—¦İ¦&amp;¦\\¦<!-- agentsmap-ignore -->¦\
        <!-- BEGIN:¦<!-- END:¦\n<<<<<<< ¦not ¦\0";
    for_each_seed(1_500, |rng| {
        let text = text(rng, pieces, 20);
        let mut fixture = Fixture::new("//- lib/package.json\n{}");
        fixture.write("AGENTS.md", &text);
        let decoded = Text::decode(text.as_bytes());
        for finding in &fixture.db.report().findings {
            if finding.diagnostic.code.as_str().starts_with("dead-") {
                let name = &decoded.as_str()[finding.range.clone()];
                assert!(finding.diagnostic.message.contains(&format!("`{name}`")), "{text:?}");
            }
        }
    });
}

/// Quadratic time would take hours here.
#[test]
fn the_largest_document_is_read() {
    let filler = "and so on ".repeat(12);
    for piece in ["`app/a.ts` ", "\n```\nb\n```\n<<<<<<< a\n", "[a](b.md)\n", "\n- `npm run a`"] {
        let piece = format!("{piece} {filler}");
        let mut fixture = Fixture::new("");
        fixture.write("AGENTS.md", &piece.repeat(crate::MAX_FILE_BYTES as usize / piece.len()));
        assert!((200..210).contains(&fixture.db.report().findings.len()), "{piece}");
    }
}

/// The pieces are those that the repairs of the grammar look for.
#[test]
fn any_source_parses() {
    let pieces = "export ¦default ¦type ¦* ¦from ¦import¦('a')¦ with ¦interface A ¦class A ¦\
        function f¦const a = ¦for (¦using ¦await ¦ of ¦in_a¦accessor ¦keyof ¦readonly ¦infer ¦\
        extends ¦{¦}¦(¦)¦[¦]¦<¦>¦<a>¦</a>¦<a b=\"¦&¦&a=¦\"¦'¦`¦${¦/¦/**¦*/¦//¦\\¦\\u{¦:¦;¦,¦.¦=>¦\
        ?¦@¦a¦process.env.";
    for_each_seed(1_500, |rng| {
        let text = text(rng, pieces, 24);
        let dialect = if rng.bool() { Dialect::Tsx } else { Dialect::TypeScript };
        for span in crate::parse(&text, dialect).spans {
            assert!(text.get(span.start as usize..span.end as usize).is_some(), "{text:?}");
        }
    });
}
