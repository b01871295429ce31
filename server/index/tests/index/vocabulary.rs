use agentsmap_db::history::Vocabulary::{Code, Tasks};
use agentsmap_index::successor;
use agentsmap_index::vocabulary::{defined, env_reads};
use agentsmap_text::tasks::Runner;

#[test]
fn only_the_projects_own_names_count() {
    for (file_name, text, names) in [
        (
            "a.ts",
            "import Tea from 'tea';\nconst Pot = require('pot');\nuseQuery({ onDone() {} });",
            "",
        ),
        ("a.ts", "interface Cup { className: string }\nsend(process.env.TEA_KEY);", "Cup TEA_KEY"),
        (".env.example", "A_B=1\r\n# OLD=1\rexport C_D=E=\n", "A_B C_D"),
        ("TeaShop.java", "class TeaShop extends Base { void open() {} }", "TeaShop"),
        ("tea_shop.rb", "class TeaShop\n  KEY = ENV.fetch('TEA_KEY')\nend", "TeaShop TEA_KEY"),
        ("Menu.kt", "// Menu\nfun list() {}", ""),
    ] {
        assert_eq!(defined(Code, file_name, text).names.join(" "), names, "{text}");
    }
}

#[test]
fn env_vars_are_read_in_any_language() {
    for (file_name, text, names) in [
        (
            "a.cs",
            "Environment.GetEnvironmentVariable( \"TEA_KEY\");\n// getenv(\"OLD\")",
            "TEA_KEY",
        ),
        ("a.php", "é($_ENV['A_B'], env('C_D'), setenv('E_F'), NOT_ONE);", "A_B C_D"),
        ("a.py", "ENV = 'PROD_EU'\nenv = 'PROD'\noption(envvar='TEA_KEY')", "TEA_KEY"),
        ("a.vue", "<a :href=\"import.meta.env.VITE_URL\" />", "VITE_URL"),
    ] {
        assert_eq!(env_reads(file_name, text).join(" "), names, "{text}");
    }
}

#[test]
fn a_rename_keeps_a_body_that_says_enough() {
    for (file_name, old, is_rename) in [
        ("a.py", "def brew(a):\r\n  return brew(a.b)\n\nx = 1", true),
        ("a.go", "func (s *Shop) brew() {\n\ts.Heat()\n}\n", true),
        ("a.rs", "fn brew(pot: Pot) {\n    pot.heat();\n}\n", true),
        ("a.ts", "export const brew = (pot) =>\n  heat(pot);", true),
        ("a.py", "def brew(a):\n  return get(a, 'brew')", false),
        ("a.py", "class brew(Exception):\n  pass", false),
        ("a.ts", "export function brew() {\n  return null;\n}", false),
        ("a.ts", "export const brew = createContext(null);", false),
        ("a.go", "func brew() (string, error) {\n\tpanic(1)\n}\n", false),
        ("a.java", "void brew(Pot pot) {\n  pot.heat();\n}", false),
    ] {
        let found = successor(Code, file_name, "brew", old, &old.replace("brew", "pour"));
        assert_eq!(found.as_deref(), is_rename.then_some("pour"), "{old}");
    }
}

#[test]
fn a_task_is_known_by_its_recipe() {
    let renamed = |old, new| successor(Tasks(Runner::Make), "Makefile", "brew", old, new);
    assert_eq!(renamed("brew:\n\tcargo test\n", "pour:\n\tcargo test\n").as_deref(), Some("pour"));
    assert_eq!(renamed("brew: a\n\tcargo test\n", "pour: b\n\tcargo test\n"), None);
    assert_eq!(renamed("brew:\n", "pour:\n"), None);
}
