use agentsmap_text::Markers;
use agentsmap_text::block::{remove, splice};
use agentsmap_text::formatters::update_block as update;
use expect_test::{Expect, expect};

/// `<S>` and `<E>` stand for the markers.
fn check_splice(text: &str, expected: &Expect) {
    let markers = Markers::OURS;
    let text = text.replace("<S>", markers.start).replace("<E>", markers.end);
    let result = match splice(text.as_bytes(), markers, "new\n") {
        Ok(once) => {
            assert_eq!(splice(&once, markers, "new\n").as_ref(), Ok(&once));
            String::from_utf8(once).unwrap().escape_debug().to_string()
        }
        Err(damage) => damage.message.split('.').next().unwrap().to_owned(),
    };
    expected.assert_eq(&result.replace(markers.start, "<S>").replace(markers.end, "<E>"));
}

#[test]
fn bytes_outside_the_markers_stay() {
    check_splice("\u{feff}<S> \r\nold\r\n<E>\nend", &expect![[r"\u{feff}<S> \r\nnew\r\n<E>\nend"]]);
}

#[test]
fn a_missing_block_is_appended() {
    check_splice("", &expect![[r"<S>\nnew\n<E>\n"]]);
    check_splice("a\r\nb", &expect![[r"a\r\nb\r\n\r\n<S>\r\nnew\r\n<E>\r\n"]]);
}

#[test]
fn quoted_markers_are_text() {
    check_splice("Use <S>.\n", &expect![[r"Use <S>.\n\n<S>\nnew\n<E>\n"]]);
    check_splice(
        "<details>\n~~~\n<S>\n~~~\n",
        &expect![[r"<details>\n~~~\n<S>\n~~~\n\n<S>\nnew\n<E>\n"]],
    );
}

#[test]
fn damage_is_refused() {
    check_splice("<S>\n", &expect!["This marker has no end"]);
    check_splice("<E>\n", &expect!["This marker has no start"]);
    check_splice("<E>\n<S>\n", &expect!["The end marker comes before the start marker"]);
    check_splice("<S>\n<S>\n<E>\n", &expect!["This marker is here twice"]);
    check_splice(
        "```\na",
        &expect!["This code fence is never closed, so the block would land inside it"],
    );
}

#[test]
fn a_half_typed_fence_that_hides_the_block_is_refused() {
    let refused =
        expect!["This code fence is not closed where it should be, so it hides the block"];
    for below in ["", "```sh\nls\n```\n", "```\nls\n```\n", "```\na\n```\n```sh\nb\n```\n"] {
        check_splice(&format!("```sh\npwd\n<S>\nold\n<E>\n{below}"), &refused);
    }
    check_splice("```\n<S>\n<E>\n```\n", &expect![[r"```\n<S>\n<E>\n```\n\n<S>\nnew\n<E>\n"]]);
}

/// The file whose lines are `words`, with each line ending, and with and without diff3's base.
fn conflicted(words: &str) -> Vec<String> {
    let line = |word| match word {
        "S" => Markers::OURS.start,
        "E" => Markers::OURS.end,
        "<" => "<<<<<<< HEAD",
        "=" => "=======",
        ">" => ">>>>>>> main",
        other => other,
    };
    let text: String = words.split(' ').flat_map(|word| [line(word), "\n"]).collect();
    let diff3 = text.replace("=======", "||||||| base\nbase\n=======");
    let longer = text.replace("<<<<", "<<<<<<").replace("====", "======").replace(">>>>", ">>>>>>");
    [text, diff3, longer].into_iter().flat_map(|text| [text.replace('\n', "\r\n"), text]).collect()
}

#[test]
fn a_conflict_that_crosses_a_marker_is_refused() {
    for words in [
        "< mine S a = theirs > b E",
        "< mine = theirs S a > b E",
        "S a < b E mine = theirs >",
        "S a < b = c E theirs >",
        "< S a = S b > E",
        "S < a E = b E >",
        "< S a E = S b E >",
        "< S a E = theirs >",
        "< mine = theirs > S a < b E = >",
        // Both sides close a fence.
        "``` < a ``` = b ``` > S a E ``` c ```",
        // Someone has begun to resolve it.
        "S a = theirs > b E",
        "< S a = theirs b E",
        "S a = theirs E >",
        "S a < b = theirs E",
    ] {
        for text in conflicted(words) {
            let bytes = text.as_bytes();
            for outcome in [update(bytes, Markers::OURS, "new\n"), remove(bytes, Markers::OURS)] {
                let message = outcome.expect_err(&text).message;
                assert!(message.starts_with("A merge conflict"), "{text}: {message}");
            }
        }
    }
}

#[test]
fn a_conflict_in_the_block_is_resolved_and_one_in_the_prose_is_kept() {
    for (before, after) in [
        ("S < a = b > E", "S new E"),
        ("< a = b > S old E < c = d >", "< a = b > S new E < c = d >"),
        ("< a = b > S < a = b > E", "< a = b > S new E"),
        ("Title = S old E Title =", "Title = S new E Title ="),
        ("``` < S a = b E > ``` S old E", "``` < S a = b E > ``` S new E"),
    ] {
        for (before, after) in conflicted(before).into_iter().zip(conflicted(after)) {
            let new = splice(before.as_bytes(), Markers::OURS, "new\n").expect(&before);
            assert_eq!(String::from_utf8(new).unwrap(), after);
        }
    }
}

const BODY: &str = "Use *one* of `a  b`, at https://tea.example.\n\n## Routes\n- x\n- y\n\n\
                    | URL | Does |\n|---|---|\n| `/a` | 2 * 3 &lt;b> |\n| `/b` | |\n\n```\na b\n```\n";

/// Whether a block that holds [`BODY`], but for one replacement, is left as it is.
fn is_kept(from: &str, to: &str) -> bool {
    assert!(BODY.contains(from), "{from}");
    let text = splice(b"", Markers::OURS, &BODY.replace(from, to)).unwrap();
    update(&text, Markers::OURS, BODY).unwrap() == text
}

#[test]
fn another_layout_is_kept() {
    for (from, to) in [
        (" |", "     |"),
        ("|---|---|", "| - | ------ |"),
        ("## Routes\n", "\nRoutes\n------\n\n"),
        (" of ", "\nof\n"),
        ("*one*", "_one_"),
        ("- ", "*   "),
        ("2 * 3 &lt;", "2 \\* 3 \\<"),
        ("https://tea.example", "<https://tea.example>"),
        ("```\na b\n```", "    a b"),
        ("\n", "\r\n"),
    ] {
        assert!(is_kept(from, to), "{to:?}");
    }
}

#[test]
fn another_meaning_is_replaced() {
    for (from, to) in [
        ("`/a`", "`/A`"),
        ("`/a`", "/a"),
        ("`a  b`", "`a b`"),
        ("\na b\n", "\na  b\n"),
        ("2 * 3", "2 *3"),
        ("| `/b` | |\n", ""),
        ("| `/b` | |", "| | `/b` |"),
        ("| `/b` | |", "| `/b` | | Mine. |"),
        ("- x\n- y", "- y\n- x"),
        ("## Routes", "### Routes"),
        ("## Routes", "[mine]: text\n## Routes"),
        ("## Routes", "<!-- Mine. -->\n## Routes"),
        ("| `/b` | |", "<<<<<<< HEAD\n| `/b` | |\n=======\n>>>>>>> main"),
    ] {
        assert!(!is_kept(from, to), "{to:?}");
    }
}
