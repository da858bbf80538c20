//! Parses the instructions in the nodes of Infer's graphs.
//!
//! Infer keeps every variable in memory: `n$0=*&a:int` loads `a` into a temporary, and `*&a:int=(n$0 + 1)` stores to it.
//! A variable is followed if its address serves for nothing but such loads and stores.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::three_address::Parser;
use crate::cfg::Cfg;
use crate::cfg::code::{Code, Operation, Term, VariableKind, Width};
use crate::cfg::text::split_off_remark;

/// These lines describe the procedure or serve Infer's own analyses.
const ANNOTATIONS: [&str; 8] = [
    "Formals:",
    "Locals:",
    "Captured:",
    "Annotation:",
    "VARIABLE_DECLARED",
    "NULLIFY",
    "EXIT_SCOPE",
    "APPLY_ABSTRACTION",
];

/// Yields where the name stands in each `&name`.
fn addresses(line: &str) -> impl Iterator<Item = Range<usize>> {
    let names = line.match_indices('&').map(|(at, _)| {
        at + 1
            ..at + 1
                + line[at + 1..].find([':', '.', '[', ']', ',', ')', ' ', ';', '&', '=']).unwrap_or(line.len() - at - 1)
    });
    names.filter(|name| !name.is_empty())
}

/// Returns where the variable stands that a line loads or stores as a whole.
fn accessed(line: &str) -> Option<Range<usize>> {
    let name = addresses(line).next()?;
    let before = line[..name.start].strip_suffix("*&")?;
    let is_direct = before.is_empty() || before.find('=') == Some(before.len() - 1);
    (is_direct && line[name.end..].starts_with(':')).then_some(name)
}

/// Yields where the temporaries of a line stand. The names of Infer's own variables end in one too.
fn temporaries(line: &str) -> impl Iterator<Item = Range<usize>> {
    let starts =
        line.match_indices("n$").filter(|(at, _)| !line[..*at].ends_with(|it: char| it.is_alphanumeric() || it == '_'));
    starts.map(|(at, _)| at..at + 2 + line[at + 2..].bytes().take_while(u8::is_ascii_digit).count())
}

fn instructions(lines: &[String]) -> impl Iterator<Item = (usize, &str)> {
    let lines = lines.iter().map(|line| split_off_remark(line).0.trim_end()).enumerate();
    lines.filter(|(_, line)| !ANNOTATIONS.iter().any(|annotation| line.starts_with(annotation)))
}

pub(super) fn code(cfg: &Cfg) -> Code {
    // The value that is returned lives on after the procedure, as a global does.
    let mut escaping = FxHashSet::from_iter(["return"]);
    for (_, line) in cfg.blocks.iter().flat_map(|block| instructions(&block.lines)) {
        let escapes =
            |name: &Range<usize>| accessed(line).as_ref() != Some(name) || line[name.clone()].starts_with("#GB");
        escaping.extend(addresses(line).filter(escapes).map(|name| &line[name]));
    }
    let mut code = Code::new(cfg.blocks.len());
    for (id, block) in cfg.blocks.iter_enumerated() {
        for line in instructions(&block.lines) {
            let variable = accessed(line.1).filter(|name| !escaping.contains(&line.1[name.clone()]));
            let operation = operation(&mut code, line, variable);
            code.blocks[id].operations.push(operation);
        }
    }
    code
}

fn operation(code: &mut Code, line @ (position, text): (usize, &str), variable: Option<Range<usize>>) -> Operation {
    let mut operation = Operation::default();
    for bytes in temporaries(text) {
        let is_target = bytes.start == 0 && text[bytes.end..].starts_with('=');
        let mention = code.mention(line, bytes, VariableKind::Temporary);
        if is_target { operation.target = Some(mention) } else { operation.uses.push(mention) }
    }
    let mention = variable.map(|bytes| code.mention(line, bytes, VariableKind::Ordinary));
    let Some((place, value)) = text.split_once('=').filter(|_| text.starts_with('*')) else {
        operation.value.extend(mention.iter().map(|loaded| Term::Variable(loaded.variable)));
        operation.uses.extend(mention);
        return operation;
    };
    operation.target = mention;
    // Anything but temporaries, numbers and operators has a meaning that the parser does not know.
    let mut parser = Parser::new(value, 0, position, VariableKind::Temporary, code);
    let is_arithmetic = !value.replace("n$", "").contains(char::is_alphabetic);
    if is_arithmetic && parser.expression().is_ok() && parser.rest().is_empty() {
        let bits = [(":int", 32), (":long", 64)].into_iter().find(|(of_type, _)| place.ends_with(of_type));
        operation.value = parser.operation.value;
        operation.value.push(bits.map_or(Term::Unknown, |(_, bits)| Term::Check(Width { bits, is_signed: true })));
        operation.expressions = parser.operation.expressions;
    }
    operation
}
