use expect_test::{Expect, expect};

use crate::manifest::block::{Markers, splice};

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
