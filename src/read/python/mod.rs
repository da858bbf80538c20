//! Reads Python, whether a module, a function or bare statements.
//!
//! `lex` makes logical lines, and `syntax` nests them by their indentation. Python declares nothing, so `facts` works out from
//! their uses which names are arrays and which are integers. `scope`, `values`, `calls`, `assignments`, `loops` and
//! `statements` then lower it all to the loop IR.

mod assignments;
mod calls;
mod facts;
mod lex;
mod loops;
mod scope;
mod statements;
mod syntax;
#[cfg(test)]
mod tests;
mod values;

use super::format::Format;
use super::lowering::Builder;
use super::{Reading, program};
use crate::language::{Language, Notation};
use crate::scop::extract::Request;
use crate::source::Parsed;

pub(super) fn read(text: &str, request: Request) -> Parsed<Reading> {
    let (lines, code) = lex::lines(text)?;
    let mut builder = Builder::new(&code, Notation { language: Language::Python, ..Notation::default() });
    let module = syntax::module(&lines, &mut builder)?;
    program::read_lowered(text, Format::Python, scope::lower(builder, &module), request)
}

/// Returns whether a line, without its indentation, is one that only Python has.
pub(super) fn is_typical(line: &str) -> bool {
    let line = line.strip_prefix(">>> ").unwrap_or(line);
    let code = line.split(" #").next().unwrap_or(line).trim_end();
    let starts = |words: &[&str]| words.iter().any(|word| code.starts_with(word));
    let has_slice = || {
        code.split('[')
            .skip(1)
            .any(|rest| rest.split(']').next().is_some_and(|it| it.contains(':') && !it.contains('?')))
    };
    !code.ends_with([';', '{'])
        && (starts(&["def ", "while ", "while(", "elif ", "if "]) && code.ends_with(':')
            || starts(&["for "]) && code.contains(" in") && code.ends_with(':')
            || starts(&["def "]) && code.ends_with(['(', ','])
            || starts(&["import numpy", "from numba ", "import numba"])
            || starts(&["for "]) && (code.contains(" in range(") || code.contains(" in ") && code.contains(": "))
            || code.split_once('=').is_some_and(|(target, _)| {
                !target.trim_end_matches('/').contains(['(', '{', '"', '/', '#']) && target.contains('[')
            }) && has_slice()
                && !code.contains('{'))
}
