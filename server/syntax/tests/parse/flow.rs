//! In these outlines, `#n` is the result of call n, `$n` is variable n, and `fnN` has body N.

use agentsmap_syntax::*;
use expect_test::{Expect, expect};

use crate::outline::{comment, expr, flag, list, optional};

#[track_caller]
fn check(source: &str, expected: Expect) {
    let text = crate::unindented(source);
    let parsed = parse_flow(&text, Dialect::TypeScript);
    let flow = &parsed.flow;
    let guards = |context: Context| -> String { flow.guards_of(context).map(guard).collect() };
    let place = |context: Context| {
        optional(&context.owner, |owner| format!(" of {}", flow[*owner].name))
            + &optional(&context.body, |body| format!(" in fn{}", body.0))
            + &guards(context)
    };
    let mut lines = Vec::new();
    for (id, it) in flow.variables.iter().enumerate() {
        assert_eq!(&text[parsed.span(it.at)], it.name);
        let origin = match &it.origin {
            Origin::Value(value) => expr(value),
            Origin::Parameter { body, position, path } => {
                format!("parameter {position} of fn{} {path:?}", body.0)
            }
            Origin::Rest { body, position } => {
                format!("parameters from {position} of fn{}", body.0)
            }
            Origin::Item { list, path } => format!("item of {} {path:?}", expr(list)),
            Origin::Unknown => "?".to_owned(),
        };
        let flags = [flag(it.is_top_level, "top "), flag(it.mutated, "mutated ")].concat();
        let annotation = optional(&it.annotation, |it| format!(": {}", it.text));
        lines.push(format!("${id} {flags}{}{annotation} = {origin}", it.name));
    }
    for (id, it) in flow.calls.iter().enumerate() {
        let holder = optional(&it.holder, |holder| format!(" as {holder}"));
        let notes = holder + flag(it.has_fallback, " with fallback") + &comment(&it.comment);
        lines.push(format!("#{id} {}{}{notes}", expr(&it.expr), place(it.context)));
    }
    for it in &flow.assignments {
        lines.push(format!("{} := {}{}", expr(&it.target), expr(&it.value), place(it.context)));
    }
    for (id, body) in flow.bodies.iter().enumerate() {
        for it in &body.exits {
            let verb = if it.throws { "throws" } else { "returns" };
            let guards = guards(Context { guard: it.guard, ..Context::default() });
            let value = optional(&it.value, expr);
            lines.push(format!("fn{id} {verb} {value}{guards} before #{}", it.next_call.0));
        }
    }
    for it in &flow.classes {
        let base = optional(&it.extends, |base| format!(" extends {}", expr(base)));
        let name = optional(&it.name, String::clone);
        lines.push(format!("class {name}{base} @[{}]", list(&it.decorators, expr)));
        for member in &it.members {
            lines.push(format!(
                "  {}{} = {} @[{}] ({})",
                flag(member.is_static, "static "),
                member.name,
                optional(&member.value, expr),
                list(&member.decorators, expr),
                list(&member.parameter_decorators, |(at, it)| format!("{at} @{}", expr(it))),
            ));
        }
    }
    lines.extend(flow.is_partial.then(|| "partial".to_owned()));
    expected.assert_eq(&lines.into_iter().map(|line| line + "\n").collect::<String>());
}

fn guard(guard: &Guard) -> String {
    match &guard.kind {
        GuardKind::If { test, holds: true } => format!(" if {}", expr(test)),
        GuardKind::If { test, holds: false } => format!(" unless {}", expr(test)),
        GuardKind::Case { subject, labels } => {
            let label = |label: &Option<Expr>| label.as_ref().map_or("default".to_owned(), expr);
            format!(" when {} is {}", expr(subject), list(labels, label))
        }
        GuardKind::Loop(list) => format!(" loop {}", optional(list, expr)),
        GuardKind::Catch => " catch".to_owned(),
    }
}

#[test]
fn a_wrapped_handler_and_what_it_calls() {
    check(
        r#"
        export const GET = withShop(async ({ shop }, context: Context) => {
          const { body } = await parse<Tea>(shop, { skipAuth: true });
          return 2 * total(body.rows.map((row) => price(row)), setting("TAX") ?? 1);
        }, { plan: ["pro"] });
        export default wrap(GET);"#,
        expect![[r#"
            $0 top GET = #5
            $1 shop = parameter 0 of fn0 ["shop"]
            $2 body = #0.body
            $3 row = parameter 0 of fn1 []
            $4 context: Context = parameter 1 of fn0 []
            $5 top default = #6
            #0 parse<Tea>($1, {skipAuth: Bool(true)}) of GET in fn0
            #1 price($3) of GET in fn1
            #2 $2.rows.map(fn1(_)) of GET in fn0
            #3 setting("TAX") of GET in fn0 with fallback
            #4 total(#2, Coalesce(#3, Number)) of GET in fn0
            #5 withShop(fn0({shop}, _: Context), {plan: ["pro"]}) of GET as GET
            #6 wrap(GET) of default as default
            fn0 returns ? before #5
            fn1 returns #1 before #2
        "#]],
    );
}

#[test]
fn routers_in_parameters_loops_and_conditions() {
    check(
        r#"
        function mount(app) {
          const router = new Router();
          // Both, in order.
          router.use(log).get("/a", ...more);
          for (const [path, , { inner }] of TABLE) app.use(path, inner);
          if (!isDev()) return; else app.use("/dev", require("./dev"));
          flag && app.use(PREFIX ?? "/x", router);
          return router;
        }
        module.exports = mount;"#,
        expect![[r#"
            $0 top mount = fn0 mount(_)
            $1 router = #0
            $2 app = parameter 0 of fn0 []
            $3 path = item of TABLE ["0"]
            $4 inner = item of TABLE ["2", "inner"]
            #0 new Router() of mount in fn0 as router
            #1 $1.use(log) of mount in fn0 «Both, in order.»
            #2 #1.get("/a", [...more]) of mount in fn0 «Both, in order.»
            #3 $2.use($3, $4) of mount in fn0 loop TABLE
            #4 isDev() of mount in fn0
            #5 require("./dev") of mount in fn0 unless Not(#4)
            #6 $2.use("/dev", #5) of mount in fn0 unless Not(#4)
            #7 $2.use(Coalesce(PREFIX, "/x"), $1) of mount in fn0 if flag
            module.exports := mount
            fn0 returns  if Not(#4) before #5
            fn0 returns $1 before #8
        "#]],
    );
}

#[test]
fn tests_of_a_parameter() {
    check(
        r#"
        export default function handle(req) {
          const { method } = req;
          if (method !== "GET" && req.method != "PUT") throw refuse();
          switch (req.method) {
            case "GET":
            // Falls through.
            case "HEAD": return read();
            default: try { write(); } catch (error) { report(error); }
          }
        }"#,
        expect![[r#"
            $0 top handle = fn0 handle(_)
            $1 req = parameter 0 of fn0 []
            $2 method = $1.method
            $3 error = ?
            #0 refuse() of handle in fn0 if And(Unequal($2, "GET"), Unequal($1.method, "PUT"))
            #1 read() of handle in fn0 when $1.method is "GET", "HEAD"
            #2 write() of handle in fn0 when $1.method is default
            #3 report($3) of handle in fn0 catch when $1.method is default
            fn0 throws #0 if And(Unequal($2, "GET"), Unequal($1.method, "PUT")) before #1
            fn0 returns #1 when $1.method is "GET", "HEAD" before #2
        "#]],
    );
}

#[test]
fn decorators_and_members() {
    check(
        r#"
        @Controller("teas")
        export class Teas extends Base {
          @Column() static router = create();
          constructor(@Inject(SHOP) private shop: Shop) { super(); this.app = create(); }
          @Get(":id")
          // Anyone may.
          @auth.Public
          find(request, @Param("id") id: string) { return this.shop.find(id); }
        }"#,
        expect![[r#"
            $0 top Teas = class extends Base
            $1 shop: Shop = parameter 0 of fn0 []
            $2 id: string = parameter 1 of fn1 []
            $3 request = parameter 0 of fn1 []
            #0 Controller("teas")
            #1 Column() of Teas
            #2 create() of Teas
            #3 Inject(SHOP) of Teas in fn0
            #4 ?() of Teas in fn0
            #5 create() of Teas in fn0
            #6 Get(":id") of Teas
            #7 Param("id") of Teas in fn1
            #8 This.shop.find($2) of Teas in fn1
            This.app := #5 of Teas in fn0
            fn1 returns #8 before #9
            class Teas extends Base @[#0]
              static router = #2 @[#1] ()
              constructor = fn0 constructor(_: Shop) @[] (0 @#3)
              find = fn1 find(_, _: Keyword`string`) @[#6, auth.Public] (1 @#7)
        "#]],
    );
}

#[test]
fn a_broken_file_is_partial() {
    check(
        "app.get('/a', a);\nfunction b() { app.get( }\n",
        expect![[r#"
        $0 top b = fn0 b()
        #0 app.get("/a", a)
        partial
    "#]],
    );
}

#[test]
fn a_chain_has_a_start_and_links() {
    let flow = parse_flow("const a = make(1).use(b).get('/');", Dialect::TypeScript).flow;
    let Origin::Value(value) = &flow.top_level("a").unwrap().origin else { panic!("no value") };
    let (start, links) = flow.chain(value);
    let names: Vec<_> = links.iter().filter_map(|link| link.name()).collect();
    assert_eq!((expr(start).as_str(), names), ("#0", vec!["use", "get"]));
}

#[test]
fn the_calls_within_a_function_include_those_of_its_callbacks() {
    let flow = parse_flow("function f() { a(() => b()); }\nc();", Dialect::TypeScript).flow;
    let names: Vec<_> = flow.calls_within(BodyId(0)).filter_map(CallSite::name).collect();
    assert_eq!(names, ["b", "a"]);
}
