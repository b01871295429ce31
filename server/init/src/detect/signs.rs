//! The signs of what a project is, each of which may mislead by itself.

use agentsmap_analysis::signatures;
use agentsmap_protocol::{McpConfig, ProjectType};

use super::Evidence;
use super::code::is_aside;

const SERVERS: &str = "express fastify koa hono elysia @nestjs/core @hapi/hapi django flask fastapi \
    tornado sanic streamlit gradio axum actix-web rocket warp poem gin echo fiber chi rails sinatra \
    laravel/framework symfony/framework-bundle";
const APPS: &str =
    "next nuxt astro @sveltejs/kit @remix-run/react @angular/core react-dom vue svelte";
const SITES: &str =
    "@docusaurus/core vitepress vuepress @astrojs/starlight docsify-cli nextra honkit gitbook-cli";

/// A field that starts with `says` is about the README's title and first sentence, and the manifest's line.
pub struct Signs {
    pub says_orchestration: bool,
    pub says_cli: bool,
    pub says_library: bool,
    pub says_web: bool,
    /// It has the config of a book or a site, and far more pages than code.
    pub is_book: bool,
    pub is_mostly_pages: bool,
    /// An MCP server is the product, and not something on the side of it.
    pub is_mcp_server: bool,
    pub mcp_needs_starting: bool,
    /// It installs a program.
    pub is_program: bool,
    /// It is packaged for other code to import.
    pub is_library: bool,
    /// It has a web framework's config or entry point.
    pub is_app: bool,
    pub renders_pages: bool,
    pub speaks_http: bool,
    pub listens: bool,
    pub is_deployed: bool,
    pub ships_server_image: bool,
    pub has_compose_file: bool,
    pub publishes_port: bool,
    /// It has a pyproject.toml, and a package to import in `src/`.
    pub is_python_package: bool,
    pub has_index_page: bool,
    pub has_script: bool,
    pub has_code: bool,
    pub has_build_file: bool,
}

impl Signs {
    pub fn of(evidence: &Evidence<'_>, opening: &str, mcp: &McpConfig) -> Self {
        let Evidence { sources, packages, code, readme } = evidence;
        let first = opening.split(". ").next().unwrap_or(opening);
        let words = [readme.title.as_deref(), Some(first), packages.description.as_deref()];
        let words = words.into_iter().flatten().collect::<Vec<_>>().join(" ").to_lowercase();
        let count =
            |pattern: &regex::Regex| sources.files.iter().filter(|it| pattern.is_match(it)).count();
        let has_any = |names: &str| names.split(' ').any(|name| sources.has(name));

        let says_library = pattern!(r"\b(library|framework|sdk|middleware|bindings|parser|toolkit|plugin|extension|package (for|to|that)|module|crate|client for|wrapper)\b").is_match(&words);
        let says_mcp = pattern!(r"mcp|model context")
            .is_match(&format!("{} {words}", packages.name.as_deref().unwrap_or_default()));
        let pages = count(pattern!(r"\.(mdx?|rst|adoc)$"));
        let others = sources.files.len()
            - pages
            - count(pattern!(
                r"(?i)(^|/)(\.[^/]*/.*[^d]|\.[^/]*|licen[sc]e)$|\.(png|jpe?g|gif|svg|pdf|txt)$"
            ))
            .min(sources.files.len() - pages);
        let is_site =
            has_any("book.toml mkdocs.yml conf.py _config.yml hugo.toml antora.yml SUMMARY.md")
                || packages.uses(SITES);
        let is_go_library = sources.has("go.mod")
            && packages.programs.is_empty()
            && count(pattern!(r"^[^/]+\.go$")) > 2
            && !has_any("Dockerfile");
        let has_rust_program = packages.cargo["package"].is_null()
            && !says_library
            && sources.files.iter().any(|it| it.ends_with("/src/main.rs") && !is_aside(it));
        let is_unpackaged =
            packages.programs.is_empty() && (code.count > 10 || !is_published(evidence));
        Self {
            says_orchestration: pattern!(
                r"\borchestration (platform|engine|system|server|service)|\b(agents?|workflows?|jobs?|tasks?) orchestrat|\b(orchestrat|coordinat)\w+ (of |for )?([\w-]+,? ){0,4}(agents|jobs|workflows|swarms)\b"
            ).is_match(&format!("{words} {}", opening.to_lowercase())) && !pattern!(r"\b(library|sdk|client for)\b").is_match(&words),
            says_cli: pattern!(r"command[- ]line (\w+ )?(tool|util|app|program|client|interface (for|to))|\bcli\b|terminal|\btui\b").is_match(&words),
            says_library,
            says_web: pattern!(r"self[- ]?host|web[- ]?(app|site|server|service|ui|interface|based)|\bserver\b|\bapis?\b|dashboard|boilerplate|starter").is_match(&words),
            is_book: is_site && pages > code.count * 2 && (is_unpackaged || sources.has("book.toml") && words.contains("book")),
            is_mostly_pages: is_unpackaged && pages > code.count * 8 && (pages > 8 || pages > others && sources.manifests.is_empty()),
            is_mcp_server: mcp.applicable && (says_mcp || code.count < 25) && !pattern!(r"\b(framework|library) (for|to)\b|\bsdk\b").is_match(&words),
            mcp_needs_starting: mcp.port.is_some() && (packages.programs.is_empty() || mcp.command.is_empty()),
            is_program: !packages.programs.is_empty() || has_rust_program || count(pattern!(r"^cmd/([^/]+/)?[^/]+\.go$")) > 0 && !is_go_library,
            is_library: is_published(evidence) || is_go_library,
            is_app: has_any("manage.py artisan config/routes.rb")
                || signatures().any(|it| it.configs.iter().any(|name| sources.has(name)))
                || sources.manifests.iter().any(|it| pattern!(r"spring-boot-starter-web|Microsoft\.NET\.Sdk\.Web|mod: \{\w+\.Application(?s:.*)\{:phoenix,").is_match(&it.text)),
            renders_pages: (packages.uses(APPS) || uses_framework(evidence)) && !has_any("go.mod Cargo.toml pyproject.toml"),
            speaks_http: packages.depends_on(SERVERS) || serves_http(evidence),
            listens: packages.depends_on(SERVERS) || listens(evidence),
            is_deployed: exposes_port(evidence) || has_any("manage.py Procfile config.ru artisan fly.toml vercel.json"),
            ships_server_image: packages.depends_on(SERVERS) && has_any("Dockerfile"),
            publishes_port: evidence.compose().is_some_and(|text| text.contains("ports:")),
            has_compose_file: evidence.compose().is_some(),
            is_python_package: sources.has("pyproject.toml") && sources.files.iter().any(|it| matches!(Vec::from_iter(it.split('/'))[..], ["src", _, "__init__.py"])),
            has_index_page: sources.has("index.html"),
            has_script: has_script(evidence) || takes_arguments(evidence),
            has_code: code.count > 0,
            has_build_file: has_any("go.mod Cargo.toml") || code.count > 0 && has_any("pom.xml build.gradle build.gradle.kts mix.exs CMakeLists.txt"),
        }
    }

    pub fn is_packaged(&self) -> bool {
        self.is_program || self.is_library
    }
}

pub fn serves_network(evidence: &Evidence<'_>, kind: ProjectType) -> bool {
    match kind {
        ProjectType::Web | ProjectType::Orchestration => {
            let is_rendered = evidence.packages.uses("next nuxt @sveltejs/kit @remix-run/react");
            is_rendered
                || uses_framework(evidence)
                || evidence.packages.depends_on(SERVERS)
                || listens(evidence)
                || exposes_port(evidence)
        }
        ProjectType::Cli => listens(evidence),
        _ => false,
    }
}

/// Whether the project is packaged for other code to import.
fn is_published(Evidence { sources, packages, .. }: &Evidence<'_>) -> bool {
    let (npm, python) = (&packages.npm, &packages.python);
    let has_entry =
        ["exports", "module", "types", "typings", "files"].iter().any(|key| !npm[key].is_null())
            || (!npm["main"].is_null() && npm["scripts"]["start"].is_null());
    (has_entry && npm["private"] != true)
        || (sources.has("src/lib.rs") || packages.cargo["lib"].is_object())
        || (python["build-system"].is_object() && python["tool"]["poetry"]["package-mode"] != false)
        || ["setup.py", "Package.swift"].iter().any(|name| sources.has(name))
        || sources.manifests.iter().any(|it| {
            it.name.ends_with(".gemspec")
                || (it.name == "composer.json"
                    && it.text.contains("\"autoload\"")
                    && !it.text.contains("\"project\""))
        })
}

fn uses_framework(evidence: &Evidence<'_>) -> bool {
    signatures().any(|it| evidence.packages.uses(it.package))
}

fn listens(evidence: &Evidence<'_>) -> bool {
    serves_http(evidence) || evidence.code.has(pattern!(r"net\.Listen\(|TcpListener::bind"))
}

fn takes_arguments(evidence: &Evidence<'_>) -> bool {
    evidence.code.has(pattern!(
        r"ArgumentParser\(|@click\.(command|group)|typer\.(Typer|run)\(|\b(sys|process)\.argv|\bgetopt(_long)?\(|\bmain\(int argc|void main\(String"
    ))
}

fn serves_http(evidence: &Evidence<'_>) -> bool {
    evidence.code.has(pattern!(
        r"ListenAndServe|http\.Serve\(|HttpServer::new|axum::serve|\b(app|server|fastify)\.listen\(|\b(Bun|Deno)\.serve\(|uvicorn\.run\(|\.serve_forever\(|= (Flask|FastAPI)\("
    ))
}

fn exposes_port(evidence: &Evidence<'_>) -> bool {
    evidence.compose().is_some_and(|text| text.contains("ports:"))
        || evidence.sources.manifest("Dockerfile").is_some_and(|text| text.contains("\nEXPOSE "))
}

/// A program that is one script, or has a manual page.
fn has_script(Evidence { sources, .. }: &Evidence<'_>) -> bool {
    let is_bare = |file: &&String| !file.trim_start_matches("bin/").contains(['/', '.']);
    let mut scripts =
        sources.files.iter().filter(is_bare).take(20).filter_map(|it| sources.open(it));
    scripts.any(|it| it.text.starts_with("#!") && !super::among("gradlew mvnw configure", &it.name))
        || sources.files.iter().any(|file| file.ends_with(".1"))
}
