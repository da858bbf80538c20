//! Names the language of a text that could not be read, so that its author is told what to give instead of where it fails
//! to be C.

use super::rewritten::lines_with_offsets;
use crate::source::{Diagnostic, Span};

struct Language {
    name: &'static str,
    /// Whether a line, without its indentation, is one that only this language has.
    is_typical: fn(&str) -> bool,
    advice: &'static str,
}

fn starts(line: &str, beginnings: &[&str]) -> bool {
    beginnings.iter().any(|beginning| line.starts_with(beginning))
}

fn has(line: &str, parts: &[&str]) -> bool {
    parts.iter().any(|part| line.contains(part))
}

const AS_C: &str = "write its loops in C, which needs no declarations here";

/// Where two languages have a line in common, the one with more lines of its own comes first.
const LANGUAGES: &[Language] = &[
    Language {
        name: "LLVM bitcode",
        is_typical: |line| line.starts_with("BC") && line.contains('\0'),
        advice: "`llvm-dis f.bc` writes it as text to f.ll",
    },
    Language {
        name: "Bril's JSON",
        is_typical: |line| line.contains("\"instrs\""),
        advice: "`bril2txt < f.json` prints its text form",
    },
    Language {
        name: "LLVM's machine IR",
        is_typical: |line| starts(line, &["# Machine code for function", "bb.0:", "bb.0.", "bb.0 ("]),
        advice: "`clang -S -emit-llvm f.c` writes LLVM IR to f.ll",
    },
    Language {
        name: "a part of an LLVM function",
        is_typical: |line| super::llvm::is_instruction(line) || starts(line, &["br label %", "br i1 %"]),
        advice: "give the whole function, from `define` to its closing brace",
    },
    Language {
        name: "GCC's RTL",
        is_typical: |line| starts(line, &["(insn ", "(insn:", "(note ", "(jump_insn"]),
        advice: "`gcc -c -fdump-rtl-expand-graph f.c` writes it as a graph, to a file ending in .dot",
    },
    Language {
        name: "GIMPLE before it has blocks",
        is_typical: |line| has(line, &["goto <D."]) || line.starts_with(";; enabled by -tree-original"),
        advice: "`gcc -c -fdump-tree-cfg f.c` writes it with blocks, to a file ending in .cfg",
    },
    Language {
        name: "rustc's MIR",
        is_typical: |line| line == "bb0: {",
        advice: "`rustc --crate-type lib --emit=llvm-ir f.rs` writes LLVM IR to f.ll",
    },
    Language {
        name: "Rust",
        is_typical: |line| {
            starts(line, &["fn ", "pub fn ", "let mut ", "use std::"])
                || line.starts_with("for ") && has(line, &[" in "]) && has(line, &[".."]) && line.ends_with('{')
        },
        advice: "`rustc --crate-type lib --emit=llvm-ir f.rs` writes LLVM IR to f.ll",
    },
    Language {
        name: "Go",
        is_typical: |line| {
            starts(line, &["package main", "func "])
                || line.starts_with("for ") && has(line, &[" := "]) && line.ends_with('{')
        },
        advice: "`gccgo -c -fdump-tree-cfg f.go` writes GIMPLE to a file ending in .cfg",
    },
    Language {
        name: "Java",
        is_typical: |line| {
            starts(line, &["import java", "public class ", "public static "]) || has(line, &["System.out.", "[][] "])
        },
        advice: "paste only its loops, which are read as C",
    },
    Language { name: "Java bytecode", is_typical: |line| has(line, &[": aload_0", ": iload_"]), advice: AS_C },
    Language {
        name: "JavaScript",
        is_typical: |line| {
            starts(line, &["for (let ", "for (var ", "console.log("])
                || line.starts_with("function ") && line.ends_with('{')
        },
        advice: AS_C,
    },
    Language {
        name: "Julia or MATLAB",
        is_typical: |line| {
            line.starts_with("for ")
                && has(line, &["=", " in "])
                && line.replace(":=", "").contains(':')
                && !has(line, &[";", "{", "for ("])
        },
        advice: "Julia's `@code_llvm f(x)` prints LLVM IR; or write the loops in C",
    },
    Language {
        name: "Pascal or pseudocode",
        is_typical: |line| {
            starts(&line.to_lowercase(), &["for "])
                && has(&line.to_lowercase(), &[" to ", " downto "])
                && !has(line, &[";"])
        },
        advice: AS_C,
    },
    Language {
        name: "WebAssembly text",
        is_typical: |line| starts(line, &["(module", "(func "]),
        advice: "`clang --target=wasm32 -S -emit-llvm f.c` writes LLVM IR to f.ll",
    },
    Language {
        name: "assembly",
        is_typical: |line| {
            let first = line.split_whitespace().next().unwrap_or_default();
            [".globl", ".cfi_startproc", ".p2align", "movl", "movq", "pushq", "addi", "ldr"].contains(&first)
                || starts(line, &["Disassembly of section"])
                || first == "mov" && line.contains(',')
        },
        advice: "`clang -S -emit-llvm f.c` writes LLVM IR to f.ll, and `gcc -c -fdump-tree-cfg f.c` GIMPLE",
    },
];

/// Returns the error for a text that is in a language without a reader, which points at the line that shows it.
pub(super) fn recognise(text: &str) -> Option<Diagnostic> {
    const LINES_TO_JUDGE_BY: usize = 2000;
    // A comment of C may quote any language.
    let mut is_in_comment = false;
    let is_code = |(_, line): &(usize, &str)| {
        let was_in_comment = is_in_comment;
        is_in_comment = (is_in_comment || line.trim_start().starts_with("/*")) && !line.contains("*/");
        !was_in_comment && !starts(line.trim_start(), &["//", "/*"])
    };
    let lines = Vec::from_iter(lines_with_offsets(text).take(LINES_TO_JUDGE_BY).filter(is_code));
    LANGUAGES.iter().find_map(|Language { name, is_typical, advice }| {
        let (offset, line) = lines.iter().find(|(_, line)| is_typical(line.trim()))?;
        let span = Span::new(offset + line.len() - line.trim_start().len(), offset + line.trim_end().len());
        Some(Diagnostic::error(span, format!("this looks like {name}, which loopscope does not read; {advice}")))
    })
}
