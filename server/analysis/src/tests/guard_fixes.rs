use agentsmap_protocol::Code;

use super::fixture::Fixture;
use crate::ide::{Edit, Fix, Ide};

const FILE: &str = "app/api/new/deep/route.ts";
const IMPORT: &str = "import { withShop } from '../../../../lib/shop';\n";
const USUAL: &str = "export const GET = withShop(async (request) => 1);";

/// `source`, after the edit that `pick` chooses for its breach. Five neighbours are like `usual`.
fn edited(
    usual: &str,
    source: &str,
    pick: impl Fn(Ide<'_>, &crate::Located) -> Option<Edit>,
) -> Option<String> {
    let neighbours = (0..5).map(|index| {
        format!("//- app/api/r{index}/route.ts\nimport {{ withShop }} from '../../../lib/shop';\n{usual}\n")
    });
    let mut fixture = Fixture::next(&format!(
        "//- lib/shop.ts\nexport const withShop = (run) => (it) => it.ok ? run(it) : Response.error();\n{}",
        neighbours.collect::<String>()
    ));
    fixture.write(FILE, source);
    let breach = |fixture: &Fixture| {
        let mut findings = fixture.db.report().findings.iter();
        findings.find(|it| it.diagnostic.code == Code::BreaksConvention).cloned()
    };
    let edit = pick(Ide::new(&fixture.db), &breach(&fixture).expect(source))?;
    let mut text = source.to_owned();
    text.replace_range(edit.location.range, &edit.text);
    fixture.write(FILE, &text);
    assert_eq!(breach(&fixture), None, "{text}");
    Some(text)
}

fn guarded(usual: &str, source: &str) -> Option<String> {
    edited(usual, source, |ide, finding| {
        let edit = |fix| if let Fix::Edit(edit) = fix { Some(edit) } else { None };
        ide.fixes(finding).into_iter().find_map(edit)
    })
}

#[test]
fn a_handler_is_wrapped_as_its_neighbours_are() {
    for (source, expected) in [
        ("export const GET = () => 1;", "@export const GET = withShop(() => 1);"),
        ("@export const GET = (request) => 1;", "@export const GET = withShop((request) => 1);"),
        (
            "// GET it.\nimport a from 'a';\nexport async function GET(request) {}",
            "// GET it.\n@import a from 'a';\nexport const GET = withShop(async function GET(request) {});",
        ),
        ("@export function GET() {}", "@export const GET = withShop(function GET() {});"),
    ] {
        for ending in ["\n", "\r\n"] {
            let full = |text: &str| (text.replace('@', IMPORT) + "\n").replace('\n', ending);
            assert_eq!(guarded(USUAL, &full(source)), Some(full(expected)));
        }
    }
}

#[test]
fn no_guard_is_added_where_something_is_left_to_choose() {
    let plain = "export const GET = (request) => 1;";
    for (usual, source) in [
        ("export const GET = withShop((request) => 1, { plan: 'pro' });", plain),
        ("export const GET = withShop(({ request }) => 1);", plain),
        (USUAL, "export const GET = (request, context) => 1;"),
        (USUAL, "export const GET: Handler = (request) => 1;"),
        (USUAL, "const withShop = 1;\nexport const GET = () => 1;"),
        (USUAL, "const early = GET;\nexport function GET() {}"),
        (USUAL, "'use strict';\nexport const GET = () => 1;"),
    ] {
        assert_eq!(guarded(usual, source), None, "{usual} {source}");
    }
}

#[test]
fn the_silencer_leaves_another_tools_comment_beside_its_line() {
    let source =
        "/** Open. */\r\n  // eslint-disable-next-line\r\n  export const GET = () => 1;\r\n";
    let expected = source.replace("  //", "  // agentsmap-ignore\r\n  //");
    assert_eq!(edited(USUAL, source, |ide, finding| ide.silencer(finding)), Some(expected));
}
