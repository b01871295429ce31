use agentsmap_index::{Outline, Qualifier, outline_of};
use expect_test::{Expect, expect};

/// Shows only the uses that are calls, and checks that each span holds its name.
fn check(file_name: &str, text: &str, expected: Expect) {
    let outline = outline_of(file_name, text).unwrap();
    let mut lines = Vec::from_iter(outline.is_partial.then(|| "partial".to_owned()));
    for it in &outline.definitions {
        assert_eq!(text[it.name_span.clone()], it.name);
        assert!(it.span.start <= it.name_span.start && it.name_span.end <= it.span.end);
        let parent = it.parent.as_ref().map(|it| format!(" in {it}")).unwrap_or_default();
        lines.push(format!("{:?} {}{parent}", it.kind, it.name));
    }
    for import in &outline.imports {
        let names = import.names.iter().map(|it| match &it.alias {
            Some(alias) => format!(" {}={alias}", it.name),
            None => format!(" {}", it.name),
        });
        lines.push(format!("import {}{}", import.module, String::from_iter(names)));
    }
    for it in &outline.uses {
        assert_eq!(text[it.span.clone()], it.name);
        let qualifier = match &it.qualifier {
            Qualifier::None => String::new(),
            Qualifier::Path(path) => format!("{path} > "),
            Qualifier::Expression => "? > ".to_owned(),
        };
        lines.extend(it.is_call.then(|| format!("call {qualifier}{}", it.name)));
    }
    for it in &outline.env_reads {
        assert_eq!(text[it.span.clone()], it.name);
        lines.push(format!("env {}", it.name));
    }
    expected.assert_eq(&(lines.join("\n") + "\n"));
}

#[test]
fn typescript() {
    check(
        "shop.tsx",
        r#"import Pot, { type Cup, lid as top } from './pot';
        import * as fs from 'node:fs';
        import './style.css';
        export * from './menu';
        export { tea as default } from './tea';
        const { join, sep: slash } = require('path');
        const { TEA_KEY, CUP_KEY: cup } = process.env;
        export const withAuth = (next) => { const local = next?.door.open(); };
        export default async function* brew() { function steep() {} await import('./late'); }
        export abstract class Shop { size = 1; pour = () => {}; async open() { new fs.Dir().read(); } }
        interface Menu { price: number; list(): void }
        type Order = { count: number };
        enum Leaf { Green, Black = 2 }
        // forget(process.env.NOT_READ)
        log('forget(process.env.NOT_READ)', import.meta.env.MODE, process.env['MAIL_HOST'], { onDone() {} });"#,
        expect![[r#"
            Variable cup
            Function withAuth
            Function brew
            Function steep in brew
            Type Shop
            Field size in Shop
            Method pour in Shop
            Method open in Shop
            Type Menu
            Field price in Menu
            Method list in Menu
            Type Order
            Field count in Order
            Type Leaf
            Variant Green in Leaf
            Variant Black in Leaf
            import ./pot default=Pot Cup lid=top
            import node:fs *=fs
            import ./style.css
            import ./menu *
            import ./tea tea=default
            import path join sep=slash
            import ./late
            call require
            call next.door > open
            call fs > Dir
            call ? > read
            call log
            env TEA_KEY
            env CUP_KEY
            env MODE
            env MAIL_HOST
        "#]],
    );
}

#[test]
fn a_component_has_the_outline_of_its_script() {
    let text =
        "<p>{hidden()}</p>\n<script lang=\"ts\">\nexport function brew() { pour(); }\n</script>";
    check(
        "Shop.svelte",
        text,
        expect![[r#"
        partial
        Function brew
        call pour
    "#]],
    );
}

#[test]
fn python() {
    check(
        "shop.py",
        r#"import os.path, numpy as np
from ..menu import tea, cup as mug
from pot import *
MAX_CUPS: int = 3
type Order = list[int]
class Shop(Base):
    size = 1
    @cached
    async def open_door(self):
        """forget(os.getenv("NOT_READ"))"""
        local = os.environ["TEA_KEY"]  # forget()
        def steep(): return os.environ.get('CUP_KEY')
def brew(): Shop().open_door()
"#,
        expect![[r#"
            Variable MAX_CUPS
            Type Order
            Type Shop
            Field size in Shop
            Method open_door in Shop
            Function steep in open_door
            Function brew
            import os.path
            import numpy *=np
            import ..menu tea cup=mug
            import pot *
            call os.environ > get
            call Shop
            call ? > open_door
            env TEA_KEY
            env CUP_KEY
        "#]],
    );
}

#[test]
fn go() {
    check(
        "shop.go",
        r#"package shop
import (
    "net/http"
    log "example.com/logs"
    _ "embed"
)
const MaxCups, MinCups = 3, 1
var (
    pot = 1
)
type Shop[T any] struct { Port int `env:"TEA_PORT,required"` }
type Door interface { Close() error }
func (s *Shop[T]) OpenDoor() { var local = os.Getenv("TEA_KEY") } // forget()
func Brew() { http.Get("forget()") }
"#,
        expect![[r#"
            Variable MaxCups
            Variable MinCups
            Variable pot
            Type Shop
            Field Port in Shop
            Type Door
            Method Close in Door
            Method OpenDoor in Shop
            Function Brew
            import net/http
            import example.com/logs *=log
            import embed
            call os > Getenv
            call http > Get
            env TEA_PORT
            env TEA_KEY
        "#]],
    );
}

#[test]
fn rust() {
    check(
        "shop.rs",
        r#"use std::{env, io::{self, Read as _, Write}, fs::*};
use serde as wire;
const MAX_CUPS: u8 = 3;
pub struct Shop<T> { #[arg(env = "TEA_PORT")] port: T }
enum Leaf { Green }
trait Door { fn close(&self); }
impl<T> crate::Shop<T> { pub fn open(&self) { self.door.push::<u8>(std::env::var("TEA_KEY")); } }
/// forget()
mod pot { fn brew() { println!("forget() {}", env!("CUP_KEY")); } }
macro_rules! kettle { () => {} }
"#,
        expect![[r#"
            Variable MAX_CUPS
            Type Shop
            Field port in Shop
            Type Leaf
            Variant Green in Leaf
            Type Door
            Method close in Door
            Method open in Shop
            Module pot
            Function brew in pot
            Macro kettle
            import std env io
            import std::io Read=_ Write
            import std::fs *
            import serde *=wire
            call self.door > push
            call std::env > var
            call println
            env TEA_PORT
            env TEA_KEY
            env CUP_KEY
        "#]],
    );
}

#[test]
fn broken_code_is_partial_and_another_language_has_no_outline() {
    for (name, text) in
        [("a.ts", "function ("), ("a.py", "def ("), ("a.go", "func ("), ("a.rs", "fn (")]
    {
        assert!(outline_of(name, text).unwrap().is_partial, "{name}");
    }
    assert_eq!(outline_of("a.py", ""), Some(Outline::default()));
    assert_eq!(outline_of("a.java", "class A {}"), None);
}

#[test]
fn deep_code_does_not_overflow_the_stack() {
    let text = format!("a = {}b{}", "f(".repeat(5000), ")".repeat(5000));
    assert_eq!(outline_of("a.py", &text).unwrap().uses.len(), 5001);
}

#[test]
fn a_mark_in_a_string_starts_no_comment() {
    let text = "get('https://a', tea); // cup";
    let outline = outline_of("a.ts", text).unwrap();
    let is_in_comment = |word| outline.is_in_comment(text.find(word).unwrap());
    assert_eq!([is_in_comment("tea"), is_in_comment("cup")], [false, true]);
}
