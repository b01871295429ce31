use agentsmap_frameworks::routing::most_specific;
use agentsmap_protocol::Route;
use expect_test::expect;
use serde_json::json;

#[test]
fn the_general_matcher_reads_each_kind_of_parameter() {
    let routes = [
        ("/:lang?", "[[lang]]"),
        ("/:lang?/about", "[[lang=code]]/about"),
        ("/café", "café"),
        ("/docs/*?", "docs/[[...slug]]"),
        ("/files/*", "files/[...path]"),
        ("/files/*/edit/:n", "files/[...path]/edit/[n]"),
        ("/p/:post-id", "p/[post-id]"),
        ("/p/:from-:to.json", "p/[from]-[to].json"),
        ("/x/*/*/*/*/*/y", "x"),
    ];
    let route = |(url, file)| json!({ "url": url, "file": file, "kind": "page" });
    let routes: Vec<Route> = routes.map(|it| serde_json::from_value(route(it)).unwrap()).into();
    let paths = "/ /nl /about /nl/about/ /caf%C3%A9 /docs /docs/a/b /files/a/b /p/a%2Fb%2541 \
                 /p/1-2.json /p/a/b /files/a/b/edit/3";
    let answer = |path: &str| match most_specific(&routes, path).first() {
        Some(it) => format!("{path} {} {:?}\n", it.route.url, it.params),
        None => format!("{path} none\n"),
    };
    expect![[r#"
        / /:lang? []
        /nl /:lang? [("lang", "nl")]
        /about /:lang?/about []
        /nl/about/ /:lang?/about [("lang", "nl")]
        /caf%C3%A9 /café []
        /docs /docs/*? []
        /docs/a/b /docs/*? [("slug", "a/b")]
        /files/a/b /files/* [("path", "a/b")]
        /p/a%2Fb%2541 /p/:post-id [("post-id", "a/b%41")]
        /p/1-2.json /p/:from-:to.json [("from", "1"), ("to", "2")]
        /p/a/b none
        /files/a/b/edit/3 /files/*/edit/:n [("path", "a/b"), ("n", "3")]
    "#]]
    .assert_eq(&paths.split(' ').map(answer).collect::<String>());
    assert!(most_specific(&routes, &"/x".repeat(200)).is_empty());
}
