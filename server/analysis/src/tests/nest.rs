use agentsmap_protocol::{App, Section};
use expect_test::{Expect, expect};

use super::fixture::{Fixture, joined, or_unknown};

const IMPORTS: &str = "import { All, applyDecorators, ConfigurableModuleBuilder, Controller, Get, Module, Next, Post, RequestMethod, Search, SetMetadata, UseGuards, UseInterceptors, VersioningType } from '@nestjs/common';
    import { APP_GUARD, NestFactory, RouterModule } from '@nestjs/core';
    import { ConfigModule, ConfigService, registerAs } from '@nestjs/config';
    class A {} class B {} class C {}";

/// `classes` declare `Root`, and `setup` stands between the making of `app` and its `listen`.
fn nest_with(classes: &str, options: &str, setup: &str) -> Fixture {
    Fixture::new(&format!(
        "//- package.json\n{{ \"dependencies\": {{ \"@nestjs/core\": \"*\" }} }}
         //- src/main.ts\n{IMPORTS}\n{classes}
         const app = await NestFactory.create(Root{options});\n{setup}\nawait app.listen(3000);"
    ))
}

fn nest(classes: &str, setup: &str) -> Fixture {
    nest_with(classes, "", setup)
}

fn doubts(app: &App) -> Vec<String> {
    app.partial
        .iter()
        .filter(|it| it.section == Section::Routes)
        .map(|it| it.reason.clone())
        .collect()
}

/// The handlers, the middleware, the doubts, then the findings.
fn check(fixture: &Fixture, expected: Expect) {
    let app = fixture.app();
    let mut rows = Vec::new();
    for route in &app.routes {
        let mut words = vec![route.url.clone(), or_unknown(route.methods.as_ref().map(joined))];
        for it in &route.handlers {
            let method = it.method.map_or("ALL", |it| it.as_str());
            let parts =
                it.wrappers.iter().cloned().chain(it.maybe.iter().map(|it| format!("{it}?")));
            let parts = joined(parts.chain(it.doubted.then(|| "doubted".to_owned())));
            words.extend((!parts.is_empty()).then(|| format!("{method}[{parts}]")));
        }
        words.extend(route.conditional.then(|| "conditional".to_owned()));
        words.extend(route.defaults.iter().cloned());
        rows.push(words.join(" "));
    }
    for it in &app.middleware {
        let mark = if it.conditional { "?" } else { "" };
        rows.push(format!("uses {}{mark}", or_unknown(it.name.as_ref())));
    }
    rows.extend(doubts(&app));
    fixture.check(rows, &expected);
}

const TEAS: &str = "@Controller('teas') class Teas { @Get() list() {} }";

#[test]
fn a_controller_inherits_guards_and_its_path() {
    let fixture = nest(
        "@UseGuards(A) abstract class ForStaff { @Get() list() {} @Get('old') @UseGuards(C) old() {} }
         @Controller('stock') class Stock extends ForStaff { @Post() @UseGuards(C) @UseInterceptors(B) add() {} old() {} }
         @Controller('base') @UseGuards(A) class Base { @Get('a') a() {} static b() {} }
         @UseGuards(C) @UseGuards(B) class Derived extends Base {}
         @Module({ controllers: [Stock, Derived] }) class Root {}",
        "",
    );
    check(
        &fixture,
        expect![[r#"
            /base/a GET GET[A, B, C]
            /stock GET, POST POST[A, C, B] GET[A]"#]],
    );
}

#[test]
fn a_guard_under_a_condition_is_never_sure() {
    let fixture = nest(
        "const on = process.env.AUTH === 'on';
         const Auth = () => applyDecorators(SetMetadata('role', 1), UseGuards(A), ...(on ? [UseGuards(B)] : []));
         @Controller() class Teas {
           @Get('a') @UseGuards(on ? A : B) a() {}
           @Get('b') @UseGuards(A, ...(on ? [B] : [])) b() {}
           @Get('c') @Auth() c() {}
         }
         class Provided {} class Nested {} class Late {}
         const provider = { provide: APP_GUARD, useClass: Provided };
         @Module({ providers: [{ provide: APP_GUARD, useClass: Nested }] }) class Extra {}
         @Module({ imports: on ? [Extra] : [], controllers: [Teas], providers: [provider] }) class Root {}",
        "if (on) app.useGlobalGuards(new C());
         app.connectMicroservice({}).useGlobalGuards(new B());
         await app.init();
         app.useGlobalGuards(app.get(Late));",
    );
    check(
        &fixture,
        expect![[r#"
            /a GET GET[Nested?, C?, Late?, A?, B?]
            /b GET GET[A, Nested?, C?, Late?, B?]
            /c GET GET[Auth, A, Nested?, C?, Late?, B?]
            uses Provided
            uses Nested?
            uses C?
            uses Late?"#]],
    );
}

#[test]
fn a_route_that_passes_on_or_has_a_host_hides_none() {
    let fixture = nest(
        "@Controller('twice') class Twice { @Get() one() {} @Get() two() {} }
         @Controller('teas') class Teas { @Get() count(@Next() next) { next(); } @Get() list() {} }
         @Controller({ host: 'a.test', path: 'home' }) class One { @Get() show() {} }
         @Controller({ host: 'b.test', path: 'home' }) class Other { @Get() show() {} }
         @Module({ controllers: [Teas, One, Other, Twice] }) class Root {}",
        "",
    );
    check(
        &fixture,
        expect![[r#"
            /home GET
            /teas GET
            /twice GET
            duplicate-route src/main.ts:5:59"#]],
    );
}

#[test]
fn the_strategy_decides_what_is_shadowed() {
    let classes = "@Controller('users') class Users { @Get(':id') one() {} @Get('me') me() {} }
                   @Module({ controllers: [Users] }) class Root {}";
    let count = |options| {
        let findings = nest_with(classes, options, "").db.report().diagnostics();
        findings.iter().filter(|it| it.code.as_str() == "shadowed-route").count()
    };
    assert_eq!(count(", { logger: false }"), 1);
    assert_eq!(count(", { routeResolutionStrategy: 'specificity' }"), 0);
    assert_eq!(count(", { routeResolutionStrategy: process.env.ORDER }"), 0);
}

#[test]
fn a_doubt_reaches_only_the_handlers_that_it_may_touch() {
    let fixture = nest(
        "import { ApiTags } from '@nestjs/swagger';
         import { Allow, Crud, PackageModule } from 'some-package';
         import { Lost } from './lost';
         const Marked = () => (target, key, it) => { Reflect.defineMetadata('mark', 1, it.value); return it; };
         const Swapped = () => (target, key, it) => { it.value = () => {}; };
         @ApiTags('a') @Controller() class Teas {
           @Get('marked') @Marked() marked() {}
           @Get('allowed') @Allow() allowed() {}
           @Get('allowed') again() {}
           @Swapped() @Get('swapped') swapped() {}
           @Get('moved') @SetMetadata('path', 'other') moved() {}
           @Search() find() {}
         }
         @Controller('crud') class Rows extends Crud { @Get() list() {} }
         const { ConfigurableModuleClass } = new ConfigurableModuleBuilder().build();
         @Controller('built') class Built { @Get() list() {} }
         @Module({ controllers: [Built] }) class Own extends ConfigurableModuleClass {}
         @Module({ imports: [PackageModule.forRoot(), Own.register({}), Lost], controllers: [Teas, Rows] }) class Root {}",
        "app.enableCors(); app.getHttpServer().setTimeout(1); app.getHttpAdapter().get('/raw', () => {});",
    );
    check(
        &fixture,
        expect![[r#"
            /allowed GET GET[doubted]
            /built GET
            /crud GET GET[doubted]
            /marked GET
            /moved GET GET[doubted]
            /swapped GET GET[doubted]
            a controller extends a class that could not be followed
            the decorator `Allow` is not understood
            the decorator `Search` is not understood
            the decorator `SetMetadata` is not understood
            the decorator `Swapped` is not understood
            the module from `Lost` could not be followed
            what `get` adds to the HTTP adapter is not read"#]],
    );
}

#[test]
fn an_unknown_call_or_option_doubts_every_handler() {
    let classes = format!("{TEAS} @Module({{ controllers: [Teas] }}) class Root {{}}");
    for setup in [
        "app.useMagic();",
        "import { lost } from './lost'; lost(app);",
        "app.setGlobalPrefix('a', { only: [] });",
    ] {
        let app = nest(&classes, setup).app();
        assert!(app.routes[0].handlers[0].doubted && doubts(&app).len() == 1, "{setup}");
    }
}

#[test]
fn a_prefix_comes_through_the_config_service() {
    let url = |options: &str, prefix: &str| {
        let classes = format!(
            "import Joi from 'joi';
             const settings = registerAs('app', () => ({{ prefix: process.env.BASE || 'api', bare: process.env.BARE }}));
             {TEAS} @Module({{ imports: [ConfigModule.forRoot({{ {options} }})], controllers: [Teas] }}) class Root {{}}"
        );
        let setup =
            format!("const config = app.get(ConfigService<All>); app.setGlobalPrefix({prefix});");
        let route = nest(&classes, &setup).app().routes.remove(0);
        format!("{} {}", route.url, joined(&route.defaults))
    };
    let schema = "validationSchema: Joi.object({ BASE: Joi.string().default('joi') })";
    let urls = [
        url("load: [settings]", "config.getOrThrow('app.prefix', { infer: true })"),
        url("load: [settings]", "`${config.get('app').prefix}/x`"),
        url("load: [settings]", "app.get(settings.KEY).prefix"),
        url("load: [settings]", "config.get('app.bare', 'given')"),
        url("load: [settings]", "config.get('app.bare')"),
        url("load: [() => ({ BASE: 'loaded' })]", "config.get('BASE', 'given')"),
        url("", "config.get('BASE') ?? 'given'"),
        url("load: [lost]", "config.get('BASE', 'given')"),
        url(schema, "config.get('BASE', 'given')"),
    ];
    expect![[r#"
        /api/teas BASE
        /api/x/teas BASE
        /api/teas BASE
        /given/teas BARE
        <unknown>/teas 
        /loaded/teas 
        /given/teas BASE
        <unknown>/teas 
        /joi/teas BASE"#]]
    .assert_eq(&urls.join("\n"));
}

#[test]
fn exclusions_versions_and_module_paths_make_the_url() {
    let fixture = nest(
        "const JOBS = '/jobs';
         @Controller('health') class Health { @Get() a() {} @Post() b() {} }
         @Controller('jobs') class Jobs { @Get() a() {} @Get(':id') b() {} }
         @Controller({ path: 'teas', version: '2' }) class Teas { @Get() list() {} }
         @Module({ controllers: [Teas] }) class Shop {}
         @Module({
           imports: [Shop, RouterModule.register([{ path: 'a', children: [{ path: 'b', module: Shop }] }])],
           controllers: [Health, Jobs],
         }) class Root {}",
        "app.setGlobalPrefix('api', { exclude: [{ path: 'health', method: RequestMethod.GET }, `${JOBS.substring(1)}/*rest`] });
         if (process.env.VERSIONS) app.enableVersioning({ type: VersioningType.URI });",
    );
    check(
        &fixture,
        expect![[r#"
            /api/<unknown>/a/b/teas GET
            /api/health POST
            /api/jobs GET
            /health GET
            /jobs/:id GET
            a part of a URL is not known"#]],
    );
}

#[test]
fn configure_wraps_what_it_surely_covers() {
    let fixture = nest(
        "class Log {} class Own {} class Some {} class Below {}
         @Controller('teas') class Teas { @Get() list() {} @Post() add() {} @Get(':id') one() {} }
         @Controller('pots') class Pots { @Get() list() {} @Get('open') open() {} @All('any') any() {} }
         @Module({ controllers: [Teas, Pots] }) class Root {
           configure(consumer) {
             consumer.apply(Log).forRoutes('*');
             consumer.apply(A).exclude('pots/open').forRoutes('pots').apply(Own).forRoutes(Teas);
             consumer.apply(B).forRoutes({ path: 'teas', method: RequestMethod.POST }, { path: 'pots/any', method: RequestMethod.GET });
             consumer.apply(Some).forRoutes('teas/green');
             consumer.apply(Below).forRoutes('teas/{*rest}');
             if (process.env.MORE) consumer.apply(C).exclude('pots/*rest').forRoutes(Pots);
           }
         }",
        "const raw = (req, res, next) => next(); app.use('/api/pots/open', raw); app.setGlobalPrefix('api');",
    );
    check(
        &fixture,
        expect![[r#"
            /api/pots GET GET[A, C?]
            /api/pots/any GET, POST, PUT, DELETE, PATCH, OPTIONS, HEAD ALL[A, B?]
            /api/pots/open GET GET[raw]
            /api/teas GET, POST GET[Own] POST[Own, B]
            /api/teas/:id GET GET[Own, Below, Some?]
            uses raw
            uses Log
            breaks-convention src/main.ts:7:64"#]],
    );
}

#[test]
fn a_consumer_that_is_handed_away_is_a_doubt() {
    let fixture = nest(
        &format!(
            "import {{ protect, paths }} from 'some-package';
             {TEAS} @Module({{ controllers: [Teas] }}) class Root {{
               configure(consumer) {{ consumer.apply(A).forRoutes(paths); protect(consumer); }}
             }}"
        ),
        "",
    );
    check(
        &fixture,
        expect![[r#"
            /teas GET GET[A?, doubted]
            a route that `configure` names is not understood
            what `configure` does with its consumer is not understood"#]],
    );
}

#[test]
fn a_route_on_the_adapter_answers_without_global_guards() {
    let classes = format!("{TEAS} @Module({{ controllers: [Teas] }}) class Root {{}}");
    let is_late = |setup| {
        nest(&classes, &format!("app.useGlobalGuards(new A()); {setup}")).app().middleware[0].late
    };
    assert!(is_late("app.getHttpAdapter().getInstance().post('/raw', () => {});"));
    assert!(!is_late("app.getHttpAdapter().getInstance().disable('etag');"));
}
