//! A Next.js app with conventions, of any size.

use super::{PAGE, Project};

pub const WRAPPED: &str = "import { withShop } from '../../../lib/shop';\nexport const GET = withShop(async () => new Response());\n";
pub const BARE: &str = "export const GET = async () => new Response();\n";

/// `teas` routes follow the convention, and `/api/health` does not.
pub fn shop(teas: usize) -> Project {
    let project = Project::empty();
    project.write("package.json", r#"{ "name": "web", "dependencies": { "next": "16.0.0" } }"#);
    project.write("app/page.tsx", PAGE);
    project.write("lib/shop.ts", "export const withShop = (handler) => handler;\n");
    project.write(
        "lib/keys.ts",
        "const need = (name) => process.env[name];\nexport const key = need('SHOP_KEY');\n",
    );
    project.write("prisma/schema.prisma", "model Tea {\n  id Int @id\n}\n");
    project.write("app/api/health/route.ts", BARE);
    for index in 0..teas {
        project.write(&format!("app/api/tea-{index}/route.ts"), WRAPPED);
    }
    project
}
