//! FastAPI and Flask: conventions, and input that is hard to read. Generated apps test the routes.

use expect_test::expect;

use super::fixture::Fixture;
use super::servers::check;

const MAIN: &str = "from fastapi import FastAPI\nfrom teas import router\napp = FastAPI()\napp.include_router(router)\n";
const DEPENDENCIES: &str = "from fastapi import HTTPException
def session():
    if not ready(): raise RuntimeError()
    yield 1
def current_user(token):
    if not token: raise HTTPException(401)
";

fn project(requirement: &str, files: &[(&str, &str)]) -> Fixture {
    let mut fixture = Fixture::new(&format!("//- requirements.txt\n{requirement}"));
    fixture.remove("package.json");
    files.iter().for_each(|(path, text)| fixture.write(path, text));
    fixture
}

fn breaches(fixture: &Fixture) -> Vec<String> {
    let all = fixture.db.report().diagnostics().into_iter();
    all.filter(|it| it.code.as_str() == "breaks-convention").map(|it| it.message).collect()
}

/// Five handlers with both dependencies, and then `last`.
fn teas(last: &str) -> String {
    let head = "from fastapi import APIRouter, Depends\nfrom deps import *\nrouter = APIRouter()\n";
    let usual = |it| {
        format!(
            "@router.get('/{it}')\ndef t{it}(db=Depends(session), user=Depends(current_user)): ...\n"
        )
    };
    format!("{head}{}{last}", (0..5).map(usual).collect::<String>())
}

#[test]
fn only_a_dependency_that_can_refuse_is_asked_for() {
    let bare = teas("@router.get('/new')\ndef new(db=Depends(session)): ...\n");
    let mut fixture =
        project("fastapi", &[("main.py", MAIN), ("deps.py", DEPENDENCIES), ("teas.py", &bare)]);
    let found = breaches(&fixture);
    assert!(
        matches!(&found[..], [it] if it.contains("`current_user`") && it.contains("`# agentsmap-ignore`")),
        "{found:?}"
    );
    fixture.replace("teas.py", "@router.get('/new')", "# agentsmap-ignore\n@router.get('/new')");
    assert_eq!(breaches(&fixture), [""; 0]);
    fixture
        .write("teas.py", &teas("@router.get('/new')\ndef new(user=Depends(current_user)): ...\n"));
    assert_eq!(breaches(&fixture), [""; 0]);
    assert_eq!(fixture.db.report().diagnostics(), fixture.cold().report().diagnostics());
}

#[test]
fn a_decorator_above_the_route_does_not_run() {
    let head =
        "from flask import Flask\nfrom flask_login import login_required\napp = Flask(__name__)\n";
    let usual = |it| format!("@app.route('/{it}')\n@login_required\ndef t{it}(): ...\n");
    let last = "@login_required\n@app.route('/new')\ndef new(): ...\n";
    let main = format!("{head}{}{last}", (0..5).map(usual).collect::<String>());
    let found = breaches(&project("Flask", &[("app.py", &main)]));
    assert!(matches!(&found[..], [it] if it.contains("`login_required`")), "{found:?}");
}

#[test]
fn a_file_reads_the_same_however_it_is_saved() {
    let text = teas("@router.get(\n    '/new/'\n    '{id}',\n)\ndef new(): ...\n");
    let routes = |save: fn(&str) -> String| {
        let files = [
            ("main.py", &*save(MAIN)),
            ("deps.py", &*save(DEPENDENCIES)),
            ("teas.py", &*save(&text)),
        ];
        let app = project(&save("fastapi\n"), &files).app();
        (app.routes, app.partial)
    };
    let plain = routes(str::to_owned);
    assert_eq!(plain.0.len(), 6);
    assert_eq!(routes(|it| format!("\u{feff}{}", it.replace('\n', "\r\n"))), plain);
    assert_eq!(routes(|it| it.replace("    ", "\t").trim_end().to_owned()), plain);
}

#[test]
fn what_cannot_be_followed_is_a_doubt() {
    let start = "from fastapi import APIRouter\nrouter = APIRouter()\n@router.get('/tea')\ndef tea(): ...\n";
    let deep = format!("x = {}1{}", "[".repeat(3000), "]".repeat(3000));
    let endless = format!("def f(n):\n{}f(1)", "    f(n)\n".repeat(60));
    for trouble in
        ["def broken(:", "from main import app", "router.include_router(router)", &deep, &endless]
    {
        let files = [("main.py", MAIN), ("teas.py", &format!("{start}{trouble}\n"))];
        let app = project("fastapi", &files).app();
        assert!(
            app.routes.iter().any(|it| it.url == "/tea") && !app.partial.is_empty(),
            "{trouble:.40}"
        );
    }
}

#[test]
fn routes_that_a_function_beside_the_app_adds_are_conditional() {
    let web = "from flask import Flask\napp = Flask(__name__)\ndef finish():\n    @app.get('/tea')\n    def tea(): ...\n";
    let start = "def main():\n    from web import finish\n    finish()\n";
    let routes = project("flask", &[("web.py", web), ("cli.py", start)]).app().routes;
    assert_eq!(
        Vec::from_iter(routes.iter().map(|it| (&*it.url, it.conditional))),
        [("/tea", true)]
    );
}

#[test]
fn a_package_may_import_its_own_views() {
    let fixture = project(
        "flask",
        &[
            (
                "app/__init__.py",
                "from flask import Flask\ndef create_app():\n    app = Flask(__name__)\n    from app.teas import bp\n    app.register_blueprint(bp, url_prefix='/teas')\n    return app\n",
            ),
            (
                "app/teas/__init__.py",
                "from flask import Blueprint\nbp = Blueprint('teas', __name__)\nfrom app.teas import views\n",
            ),
            (
                "app/teas/views.py",
                "from app.teas import bp\n@bp.post('/<int:id>')\ndef tea(id): ...\n",
            ),
        ],
    );
    check(&fixture, expect!["/teas/:id POST"]);
}
