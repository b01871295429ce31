//! The type of a project: what its product is, whatever tooling surrounds it.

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

pub fn of(evidence: &Evidence<'_>, description: &str, mcp: &McpConfig) -> ProjectType {
    let Evidence { sources, packages, code, readme } = evidence;
    let own = packages.description.as_deref().unwrap_or_default();
    let description = description.split(". ").next().unwrap_or(description);
    let words = format!("{} {description} {own}", readme.title.as_deref().unwrap_or_default())
        .to_lowercase();
    let count =
        |pattern: &regex::Regex| sources.files.iter().filter(|it| pattern.is_match(it)).count();
    let has_any = |names: &str| names.split(' ').any(|name| sources.has(name));

    let is_deployment = pattern!(
        r"(^|/)((docker-)?compose[\w.-]*\.ya?ml|Chart\.yaml|kustomization\.ya?ml|ansible\.cfg|Vagrantfile|[^/]+\.tf|tasks/main\.ya?ml)$"
    );
    let deployments =
        sources.files.iter().filter(|it| is_deployment.is_match(it) && !is_aside(it)).count();
    let says_deployment =
        pattern!(r"docker|compose|kubernetes|\bk[38]s\b|helm|terraform|ansible|\bstack\b")
            .is_match(&words);
    let has_product = !packages.programs.is_empty()
        || packages.depends_on(SERVERS)
        || packages.depends_on(APPS)
        || signatures().any(|it| packages.depends_on(it.package))
        || has_any("go.mod Cargo.toml");
    if (deployments > 0
        && !has_product
        && (code.count <= deployments * 2 || says_deployment && code.count < 25))
        || (deployments > 10 && deployments > code.count)
    {
        return ProjectType::Orchestration;
    }
    let pages = count(pattern!(r"\.(mdx?|rst|adoc)$"));
    let is_site =
        has_any("book.toml mkdocs.yml conf.py _config.yml hugo.toml antora.yml SUMMARY.md")
            || packages.uses(SITES);
    if packages.programs.is_empty()
        && pages > code.count * if is_site { 2 } else { 8 }
        && is_site | (pages > 8)
        && (code.count > 10 || !is_published(evidence))
    {
        return ProjectType::Docs;
    }
    // A larger product may have an MCP server on the side.
    let name = packages.name.as_deref().unwrap_or_default();
    let says_mcp = pattern!(r"mcp|model context").is_match(&format!("{name} {words}"));
    if mcp.applicable
        && (says_mcp || code.count < 25)
        && !pattern!(r"\b(sdk|framework|library) (for|to)\b|\bsdk\b").is_match(&words)
    {
        return if mcp.port.is_some() && (packages.programs.is_empty() || mcp.command.is_empty()) {
            ProjectType::Web
        } else {
            ProjectType::Cli
        };
    }

    let says_cli = pattern!(r"command[- ]line (\w+ )?(tool|util|app|program|client|interface (for|to))|\bcli\b|terminal|\btui\b").is_match(&words);
    let says_library = pattern!(r"\b(library|framework|sdk|middleware|bindings|parser|toolkit|plugin|extension|package (for|to|that)|module|crate|client for|wrapper)\b").is_match(&words);
    let says_web = pattern!(r"self[- ]?host|web[- ]?(app|site|server|service|ui|interface|based)|\bserver\b|\bapis?\b|dashboard|boilerplate|starter").is_match(&words);
    let has_commands = count(pattern!(r"^cmd/([^/]+/)?[^/]+\.go$")) > 0;
    let is_go_library = sources.has("go.mod")
        && packages.programs.is_empty()
        && count(pattern!(r"^[^/]+\.go$")) > 2
        && !has_any("Dockerfile");
    let is_program = !packages.programs.is_empty()
        || (has_commands && !is_go_library)
        || (packages.cargo["package"].is_null()
            && !says_library
            && sources.files.iter().any(|it| it.ends_with("/src/main.rs") && !is_aside(it)));
    let is_library = is_published(evidence) || is_go_library;
    let speaks_http = packages.depends_on(SERVERS) || serves_http(evidence);
    let has_server = speaks_http || listens(evidence);
    let is_deployed = exposes_port(evidence)
        || has_any("manage.py Procfile config.ru artisan fly.toml vercel.json");
    let is_app = has_any("manage.py artisan config/routes.rb")
        || signatures().any(|it| it.configs.iter().any(|name| sources.has(name)))
        || sources.manifests.iter().any(|it| pattern!(r"spring-boot-starter-web|Microsoft\.NET\.Sdk\.Web|mod: \{\w+\.Application(?s:.*)\{:phoenix,").is_match(&it.text));

    if (is_app && !says_library)
        || (has_server && is_deployed && !says_cli && !(is_library && says_library))
        || (has_server && !is_program && !is_library)
        || (packages.depends_on(SERVERS) && has_any("Dockerfile") && !is_library && !says_cli)
        || (speaks_http && says_web && is_program && !says_cli && !says_library)
        || ((packages.uses(APPS) || uses_framework(evidence))
            && !is_library
            && !is_program
            && !has_any("go.mod Cargo.toml pyproject.toml"))
    {
        ProjectType::Web
    } else if is_program && (says_cli || !(says_library && is_library)) {
        ProjectType::Cli
    } else if is_library || (says_library && !says_cli && code.count > 0) {
        ProjectType::Library
    } else if sources.has("index.html") {
        ProjectType::Web
    } else if says_cli || has_script(evidence) || takes_arguments(evidence) {
        ProjectType::Cli
    } else if has_any("go.mod Cargo.toml")
        || (code.count > 0
            && has_any("pom.xml build.gradle build.gradle.kts mix.exs CMakeLists.txt"))
    {
        ProjectType::Library
    } else if code.count == 0
        && sources.manifests.is_empty()
        && (pages > 2 || evidence.readme_text().len() > 8000)
    {
        ProjectType::Docs
    } else {
        ProjectType::Unknown
    }
}

pub fn serves_network(evidence: &Evidence<'_>, kind: ProjectType) -> bool {
    match kind {
        ProjectType::Web => {
            let is_rendered = evidence.packages.uses("next nuxt @sveltejs/kit @remix-run/react");
            is_rendered
                || uses_framework(evidence)
                || evidence.packages.depends_on(SERVERS)
                || listens(evidence)
                || exposes_port(evidence)
        }
        ProjectType::Orchestration => exposes_port(evidence),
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
