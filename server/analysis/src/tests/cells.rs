use agentsmap_text::cell;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// Each string of up to four pieces that mean something in Markdown.
fn hostile_texts() -> Vec<String> {
    let pieces =
        ["", "a", " ", "|", "\\", "`", "\n", "*a*", "_", "@a", "<b>", "<!--", "&lt;", "[a](b)"];
    (0..4).fold(vec![String::new()], |texts, _| {
        texts.iter().flat_map(|text| pieces.map(|piece| format!("{text}{piece}"))).collect()
    })
}

/// What a reader sees of `cell` in a table. Fails on any markup but code, and on a broken row.
pub(super) fn read_back(cell: &str) -> String {
    let table = format!("| a | b |\n|---|---|\n| {cell} | end |\n");
    let mut cells: Vec<String> = Vec::new();
    for event in Parser::new_ext(&table, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
        match event {
            Event::Start(Tag::TableCell) => cells.push(String::new()),
            Event::Text(text) | Event::Code(text) => *cells.last_mut().unwrap() += &text,
            Event::Start(Tag::Table(_) | Tag::TableHead | Tag::TableRow)
            | Event::End(
                TagEnd::Table | TagEnd::TableHead | TagEnd::TableRow | TagEnd::TableCell,
            ) => {}
            other => panic!("{other:?} in {cell}"),
        }
    }
    assert_eq!(cells[3..], ["end"], "{cell}");
    cells.swap_remove(2)
}

#[test]
fn prose_reads_back() {
    // A code span loses its backticks and its padding.
    let letters = |text: &str| text.replace(['`', ' ', '\n'], "");
    for text in hostile_texts() {
        let cell = cell::text(&text);
        let seen = read_back(&cell);
        assert_eq!(letters(&seen), letters(&text), "{text:?} as {cell}");
        assert!(seen.matches('`').count() <= text.matches('`').count(), "{text:?} as {cell}");
        assert!(!cell.contains("<!--") && !cell.starts_with("@a"), "{text:?} as {cell}");
    }
}

#[test]
fn code_reads_back() {
    for text in hostile_texts().iter().filter(|text| !text.contains('\n') && !text.is_empty()) {
        let cell = cell::code(text);
        assert_eq!(read_back(&cell), *text, "{cell}");
        assert_eq!(cell::leading_code(&cell).as_ref(), Some(text), "{cell}");
    }
}

#[test]
fn json_reads_back() {
    for text in hostile_texts() {
        let cell = cell::json(&serde_json::to_string(&text).unwrap());
        assert_eq!(serde_json::from_str::<String>(&read_back(&cell)).unwrap(), text, "{cell}");
        assert!(!cell.contains("<!--"), "{cell}");
    }
}

#[test]
fn ordinary_prose_is_left_alone() {
    let prose = "Finds `order_id` in a_b, if 2 * 3 < 7 & so on.";
    assert_eq!(cell::text(prose), prose);
}
