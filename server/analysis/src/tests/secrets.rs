//! No value that may be a secret reaches the block.

use agentsmap_text::secrets::{address, masked, may_state_value};

use super::fixture::Fixture;

#[test]
fn neither_the_block_nor_the_inventory_has_a_value() {
    let fixture = Fixture::next(
        r#"//- next.config.js
         module.exports = { async rewrites() {
           return [{ source: "/es", destination: "https://me:SECRET@es.example/a?key=SECRET" }];
         } };
         //- vercel.json
         { "crons": [{ "path": "/?token=SECRET", "schedule": "0 0 * * *" }] }
         //- app/page.tsx
         export default () => [process.env.A, process.env.B, process.env.C, process.env.D_KEY];
         //- .env.example
         # Staging key: sk_test_SECRET3abcdefghij
         A=

         B= # was postgres://app:SECRET@db.example/app

         # The mail server.
         # old value SECRET5abcdefghijkl
         C=x

         # Use SECRET on a laptop
         D_KEY=SECRET"#,
    )
    .with_rows();
    let all = format!("{}{:?}", fixture.db.plan().bodies[0], fixture.app());
    assert!(!all.contains("SECRET"), "{all}");
    assert!(
        all.contains("`https://es.example/a?key=…`") && all.contains("The mail server."),
        "{all}"
    );
}

#[test]
fn an_address_keeps_only_what_says_where_it_leads() {
    for (given, safe) in [
        ("https://me:a/b?c@host.example/x", "https://host.example/x"),
        ("//token@host.example:8080", "//host.example:8080"),
        ("https://hooks.example/services/T0A1B2C3D/x", "https://hooks.example/services/…/x"),
        ("/search?q=:query&key=tea#token=é", "/search?q=:query&key=…#token=…"),
    ] {
        assert_eq!(address(given), safe);
    }
    for kept in
        ["/docs/:path*#top", "https://blog.example/@ada/v2/:slug?", "https://:shop.example/a"]
    {
        assert_eq!(address(kept), kept);
    }
}

#[test]
fn a_comment_with_a_value_is_no_description() {
    for comment in [
        "Staging password: swordfish",
        "The pin is 1234 on staging",
        "Try hunter2 first",
        "Use p@ss!word here",
        "Log in as ada:tea@db",
        "Formerly sk_live_abcdef",
        "Or 123e4567-e89b-12d3-a456-426614174000",
    ] {
        assert!(may_state_value(comment), "{comment}");
    }
    for comment in [
        "The OAuth2 key is required.",
        "A base64 secret for S3, in us-east-1. Default: 3000",
        "Get the key: https://dashboard.example/apikeys",
        "Needs NEXT_PUBLIC_APP_URL too",
    ] {
        assert!(!may_state_value(comment), "{comment}");
    }
}

#[test]
fn other_text_loses_only_its_tokens_and_logins() {
    assert_eq!(
        masked("Calls https://me:tea@a.example, in utf8mb4."),
        "Calls https://a.example, in utf8mb4."
    );
    assert_eq!(masked(r#"{"default":"sk-4eC39HqLyjWDarjtT1zdp7dc"}"#), r#"{"default":"…"}"#);
}
