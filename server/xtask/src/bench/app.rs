//! A synthetic Patties app. Scale 1 is a large real one: 200 routes, 40 islands, 40 tools, 8 agents,
//! 4 jobs and 100 other files.

use std::fs;
use std::path::Path;

use anyhow::Result;

pub fn write(root: &Path, scale: usize) -> Result<()> {
    let put = |name: &str, text: &str| {
        let path = root.join(name);
        fs::create_dir_all(path.parent().unwrap_or(root)).and_then(|()| fs::write(path, text))
    };
    put(
        "package.json",
        r#"{ "name": "bench", "type": "module", "dependencies": { "patties": "*" } }"#,
    )?;
    put(".gitignore", "node_modules\n")?;
    put(
        "patties.config.ts",
        r#"import { defineConfig } from "patties/config";

export default defineConfig({ agentsMd: { path: "AGENTS.md" }, env: { public: ["SITE_URL"] } });
"#,
    )?;
    put(
        "app/lib/schemas.ts",
        r#"import { z } from "zod";

export const paging = z.object({ limit: z.number().int().max(100).default(20) });
"#,
    )?;
    for i in 0..100 * scale {
        put(&format!("app/routes/section{}/page{i}.tsx", i / 10), &page(i, i % (40 * scale)))?;
        put(&api_file(i), &api(i, "POST"))?;
        put(
            &format!("app/lib/group{}/module{i}.ts", i / 10),
            &(filler(i, 20) + "\nexport { step0 };\n"),
        )?;
    }
    for i in 0..40 * scale {
        put(&format!("app/islands/Widget{i}.tsx"), &island(i))?;
        put(&tool_file(i), &tool(i, &format!("Searches collection {i}")))?;
    }
    for i in 0..8 * scale {
        put(&format!("app/agents/agent_{i}.ts"), &agent(i))?;
    }
    for i in 0..4 * scale {
        put(&format!("app/jobs/job_{i}.ts"), &job(i))?;
    }
    Ok(())
}

pub fn api_file(i: usize) -> String {
    format!("app/routes/api/group{}/record{i}/[id].ts", i / 10)
}

pub fn api(i: usize, method: &str) -> String {
    format!(
        r#"{}
/** Reads record {i}. */
export async function GET(): Promise<Response> {{
  return Response.json({{ total: step0([]) }});
}}

export const {method} = async (request: Request) => Response.json(await request.json());
"#,
        filler(i, 10)
    )
}

pub fn tool_file(i: usize) -> String {
    format!("app/tools/tool_{i}.ts")
}

pub fn tool(i: usize, description: &str) -> String {
    format!(
        r#"import {{ defineTool }} from "patties/ai";
import {{ z }} from "zod";
import {{ paging }} from "../lib/schemas.ts";
{}
export default defineTool({{
  name: "tool_{i}",
  description: "{description}",
  input: paging.extend({{
    query: z.string().min(1),
    order: z.enum(["new", "old"]).optional(),
  }}),
  /** @returns The total of the matching rows. */
  handler: async (): Promise<{{ total: number }}> => ({{ total: step0([]) }}),
}});
"#,
        filler(i, 6)
    )
}

fn page(i: usize, island: usize) -> String {
    format!(
        r#"import {{ Island }} from "patties/render";
import Widget{island} from "../../islands/Widget{island}.tsx";
{}
/** Shows page {i}. */
export default function Page() {{
  return (
    <Island name="Widget{island}" props={{{{ title: "Page {i}" }}}}>
      <Widget{island} title="Page {i}" />
    </Island>
  );
}}
"#,
        filler(i, 10)
    )
}

fn island(i: usize) -> String {
    format!(
        r#"interface Props {{
  title: string;
  count?: number;
}}
{}
export default function Widget{i}({{ title, count = 0 }}: Props) {{
  return <button type="button">{{title}}: {{count}}</button>;
}}
"#,
        filler(i, 10)
    )
}

fn agent(i: usize) -> String {
    let tools: Vec<String> = (0..5).map(|n| format!("tool_{}", i * 5 + n)).collect();
    format!(
        r#"import {{ defineAgent }} from "patties/ai";

export default defineAgent({{
  name: "agent_{i}",
  model: "claude-sonnet-4-6",
  tools: {tools:?},
  triggers: ["POST /ask/{i}"],
}});
"#
    )
}

fn job(i: usize) -> String {
    format!(
        r#"import {{ defineJob }} from "patties/ai";

export default defineJob({{ name: "job_{i}", schedule: "{} 3 * * *", tz: "UTC", handler() {{}} }});
"#,
        i % 60
    )
}

/// Ordinary code, so that files have the size of real ones.
fn filler(seed: usize, functions: usize) -> String {
    let function = |n: usize| {
        format!(
            "
function step{n}(rows: Array<{{ id: number; total: number }}>): number {{
  const kept = rows.filter((row) => row.id % {} !== {});
  return kept.reduce((sum, row) => sum + row.total * {}, 0);
}}
",
            seed % 7 + 2,
            n % 2,
            n + 1
        )
    };
    (0..functions).map(function).collect()
}
