//! No input may panic, overflow the stack or make facts explode.

use agentsmap_syntax::{Dialect, Parsed, parse, parse_flow};

fn parse_on_a_small_stack(text: String) -> Parsed {
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    let both = move || {
        let flow = parse_flow(&text, Dialect::Tsx).flow;
        Parsed { flow, ..parse(&text, Dialect::Tsx) }
    };
    thread.spawn(both).unwrap().join().unwrap()
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn deep_nesting_is_cut_off() {
    let values = [
        nested("[", "", "]", 100_000),
        nested("{a:", "1", "}", 2000),
        nested("f(...", "a", ")", 2000),
        nested("`${", "a", "}`", 2000),
        nested("", "app", ".use(a)", 2000),
        nested("() => ({ a: ", "1", "})", 2000),
        nested("() => { const { a } = f(", "process.env.A", "); return { a }; }", 500),
        format!("f<{}>()", nested("{ a: B | C<", "1", ">[] }", 2000)),
        format!("1; {}", nested("namespace A {", "", "}", 2000)),
    ];
    for value in values {
        let module =
            parse_on_a_small_stack(format!("const a = {value};\nexport const tail = 1;")).module;
        assert!(
            module.too_deep && module.error.is_none() && module.exports.len() == 1,
            "{}",
            &value[..40]
        );
    }
}

#[test]
fn long_chains_are_not_deep() {
    let values = [
        nested("(", "process.env.A", ")", 20_000),
        nested("", "process.env.A", " + a", 20_000),
        nested("", "process.env.A", ".a()", 80),
        format!("f<{}>(process.env.A)", nested("", "1", " | 1", 5000)),
        format!("1, {} = x, b = process.env.A", nested("{a:", "a", "}", 5000)),
    ];
    for value in values {
        let module = parse_on_a_small_stack(format!("const a = {value};")).module;
        assert!(!module.too_deep && module.env_reads.len() == 1, "{}", &value[..40]);
    }
}

#[test]
fn a_flow_keeps_every_link_of_a_long_chain() {
    let flow = parse_on_a_small_stack(nested("", "app", ".get('/a', a)", 3000)).flow;
    assert_eq!((flow.calls.len(), flow.is_partial), (3000, false));
}

#[test]
fn unclosed_brackets_are_an_error() {
    for bracket in ["(", "[", "{", "<a>", "`${"] {
        assert!(parse_on_a_small_stack(bracket.repeat(5000)).module.error.is_some());
    }
}

#[test]
fn facts_stay_small() {
    let doublings: String =
        (0..60).map(|step| format!("const a{} = [a{step}, a{step}];", step + 1)).collect();
    let inlined = format!("function f() {{ const a0 = 1; {doublings} return {{ a60 }}; }}");
    let data = format!("export default {{ name: 'a', rows: [{}] }};", "[1, 2, 3],".repeat(3000));
    for text in [inlined, data] {
        assert!(parse_on_a_small_stack(text).spans.len() < 5000);
    }
}

#[test]
fn random_edits_keep_every_span_in_range() {
    let mut samples: Vec<String> =
        crate::grammar::cases().into_iter().map(|(text, _)| text).collect();
    // The other tests' sources, between the quotes of their raw strings.
    for tests in [
        include_str!("declarations.rs"),
        include_str!("flow.rs"),
        include_str!("scan.rs"),
        include_str!("types.rs"),
    ] {
        samples.extend(
            tests
                .split("check(")
                .map(|test| test.split("expect!").next().unwrap().replace("r#\"", "")),
        );
    }
    let insertions = [
        "é", "🍵", "\u{feff}", "\0", "\r", "\n", "{", "}", "(", ")", "<", ">", "`", "\"", "\\",
        "/*", "//", "&",
    ];
    let mut state = 0x2545_f491_4f6c_dd1d_u64;
    let mut below = |limit: usize| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % limit
    };
    for round in 0..1500 {
        let mut text = samples[below(samples.len())].clone();
        for _ in 0..=below(3) {
            let start = text.floor_char_boundary(below(text.len() + 1));
            let end = text.floor_char_boundary(start + below(4));
            text.replace_range(start..end, insertions[below(insertions.len())]);
        }
        let dialect = if round % 2 == 0 { Dialect::Tsx } else { Dialect::TypeScript };
        for span in [parse, parse_flow].iter().flat_map(|read| read(&text, dialect).spans) {
            assert!(text.get(span.start as usize..span.end as usize).is_some(), "{text}");
        }
    }
}

#[test]
fn only_endless_work_is_given_up() {
    for noise in ["/*a\n", "f(){(}"] {
        assert!(parse(&noise.repeat(30_000), Dialect::Tsx).module.too_slow, "{noise}");
    }
    // The parser that gave up serves the next file, which is long and has an error.
    let long = format!("{} f(;", "export function f(a) { return [a, { b: 1 }]; }\n".repeat(5000));
    let module = parse(&long, Dialect::Tsx).module;
    assert!(!module.too_slow && module.error.is_some());
}
