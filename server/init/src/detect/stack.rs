//! The languages and frameworks that the product is built with.

use agentsmap_analysis::signatures;

use super::code::is_aside;
use super::{Evidence, among, distinct};

const LANGUAGES: &[(&str, &str)] = &[
    ("Cargo.toml", "Rust"),
    ("go.mod", "Go"),
    ("pyproject.toml setup.py requirements.txt Pipfile", "Python"),
    ("deno.json", "Deno"),
    ("Gemfile", "Ruby"),
    ("composer.json", "PHP"),
    ("pom.xml", "Maven"),
    ("build.gradle build.gradle.kts", "Gradle"),
    ("mix.exs", "Elixir"),
    ("Package.swift", "Swift"),
    ("pubspec.yaml", "Dart"),
    ("CMakeLists.txt", "CMake"),
    ("Dockerfile compose.yaml compose.yml docker-compose.yml docker-compose.yaml", "Docker"),
    ("Chart.yaml", "Helm"),
    ("main.tf", "Terraform"),
    ("ansible.cfg site.yml galaxy.yml", "Ansible"),
    ("mkdocs.yml", "MkDocs"),
    ("book.toml", "mdBook"),
    ("conf.py", "Sphinx"),
];
/// The libraries worth naming in the stack. In lower case, each is its package's name.
const NOTABLE: &str = "Nuxt Astro React Vue Svelte Express Fastify Hono Koa Elysia \
    Electron Vite Prisma Mongoose Django Flask FastAPI SQLAlchemy Rails Sinatra Axum Actix-web \
    Rocket Tokio clap Gin Cobra Click Typer";

/// Those whose packages have another name.
const RENAMED: [(&str, &str); 5] = [
    ("next", "Next.js"),
    ("@nestjs/core", "NestJS"),
    ("@react-router/node", "React Router"),
    ("@trpc/server", "tRPC"),
    ("@angular/core", "Angular"),
];
const EXTENSIONS: [(&str, &str); 6] = [
    ("TypeScript", ".ts .tsx .vue .svelte"),
    ("JavaScript", ".js .jsx .mjs .cjs .vue .svelte"),
    ("Python", ".py"),
    ("Ruby", ".rb"),
    ("Go", ".go"),
    ("Rust", ".rs"),
];

pub fn of(Evidence { sources, packages, code, .. }: &Evidence<'_>) -> Vec<String> {
    let count = |endings: &str| {
        sources
            .files
            .iter()
            .filter(|it| {
                endings.split(' ').any(|end| it.ends_with(end))
                    && !is_aside(it)
                    && !it.contains(".test-d.")
                    && !it.starts_with("types/")
            })
            .count()
    };
    // A manifest may serve only a side tool, such as a formatter or a site for the docs.
    let is_main = |name: &&str| {
        EXTENSIONS.iter().find(|it| it.0 == *name).is_none_or(|it| count(it.1) * 10 >= code.count)
    };
    let script =
        if count(".ts .tsx") > 0 || sources.has("tsconfig.json") && count(".js .mjs .cjs") == 0 {
            "TypeScript"
        } else {
            "JavaScript"
        };
    // The manifest of a language may lie in a subfolder, where that of a tool may not.
    let has = |name: &str, files: &str| {
        let is_below =
            |it: &String| it.rsplit_once('/').is_some_and(|it| among(files, it.1)) && !is_aside(it);
        let has_code = EXTENSIONS.iter().any(|it| it.0 == name && count(it.1) > 0);
        files.split(' ').any(|it| sources.has(it)) || has_code && sources.files.iter().any(is_below)
    };
    let languages = [("package.json", script)].into_iter().chain(LANGUAGES.iter().copied());
    let languages = languages.filter(|(files, name)| has(name, files)).map(|it| it.1);
    let frameworks = signatures().filter(|it| packages.uses(it.package)).map(|it| it.title);
    let renamed = RENAMED.iter().filter(|it| packages.depends_on(it.0)).map(|it| it.1);
    let notable =
        NOTABLE.split_whitespace().filter(|name| packages.depends_on(&name.to_lowercase()));
    distinct(
        languages
            .filter(is_main)
            .chain(frameworks)
            .chain(renamed)
            .chain(notable)
            .map(str::to_owned),
    )
}
