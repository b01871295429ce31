use expect_test::{Expect, expect};

use super::fixture::{Fixture, or_unknown};

fn check_middleware(files: &str, expected: &Expect) {
    let fixture = Fixture::new(files);
    let rows = fixture
        .app()
        .middleware
        .into_iter()
        .map(|it| format!("{} {}: {}", or_unknown(it.name), it.file, or_unknown(it.summary)));
    fixture.check(rows, expected);
}

#[test]
fn a_chain_is_in_order_with_summaries() {
    check_middleware(
        "//- app/middleware.ts
         import { compose } from 'patties/middleware';
         import { auth, cors } from './lib/guards';
         /** Times each
         * request.
         *
         * Not this. */
         const timing = (request, context, next) => next();
         const guards = [cors({}), auth];
         export default compose([timing, ...guards, ...more()], handler);
         //- app/lib/guards.ts
         /** Needs a session. */
         export function auth() {}
         /** Allows other origins. */
         export function cors(options) {}",
        &expect![[r#"
            timing app/middleware.ts: Times each request.
            cors app/lib/guards.ts: Allows other origins.
            auth app/lib/guards.ts: Needs a session.
            ? app/middleware.ts: ?"#]],
    );
}

#[test]
fn one_function_is_a_chain_of_one() {
    check_middleware(
        "//- app/middleware.ts
         import { defineMiddleware } from 'patties/middleware';
         /** Logs. */
         export default defineMiddleware(async (request, context, next) => next());",
        &expect!["middleware app/middleware.ts: Logs."],
    );
}
