//! Reads Fortran in free or fixed form, whether a file, a procedure or a bare nest.
//!
//! `form` joins continued lines and `lex` makes statements of them. `units`, `declarations`, `constructs`, `loops`, `actions` and
//! `values` parse and lower those in one go. What a call does to its arguments depends on procedures that may come later, so
//! the text is lowered twice, the first time only to learn that.

mod actions;
mod constructs;
mod declarations;
mod form;
mod intrinsics;
mod keywords;
mod lex;
mod loops;
mod scope;
#[cfg(test)]
mod tests;
mod units;
mod values;

pub(super) use self::form::is_commented_fixed_form;
use super::format::Format;
use super::lowering::Builder;
use super::{Reading, program};
use crate::language::{Language, Notation};
use crate::scop::extract::Request;
use crate::source::Parsed;

pub(super) fn read(text: &str, request: Request) -> Parsed<Reading> {
    let form::Joined { code, is_fixed_form, directives } = form::joined(text);
    let (lines, notation) = (
        lex::lines(&code, is_fixed_form),
        Notation { language: Language::Fortran, is_fixed_form, ..Notation::default() },
    );
    let lower = |signatures| units::lower(Builder::new(&code, notation.clone()), &lines, signatures);
    let (builder, _) = lower(lower(Default::default())?.1)?;
    Ok(Reading { directives, ..program::read_lowered(text, Format::Fortran, builder, request)? })
}

/// Returns whether a line, without its indentation, is one that only Fortran has.
pub(super) fn is_typical(line: &str) -> bool {
    let line = line[..line.floor_char_boundary(200)].split('!').next().unwrap_or(line).to_lowercase();
    let line = line.trim_start_matches(|it: char| it.is_ascii_digit() || it.is_whitespace()).trim_end();
    let line = line.split_once(": do ").map_or(line.to_owned(), |(_, rest)| format!("do {rest}"));
    let starts = |words: &[&str]| words.iter().any(|word| line.starts_with(word));
    let is_loop = line
        .strip_prefix("do")
        .is_some_and(|rest| rest.starts_with(|it: char| it == ' ' || it.is_ascii_digit()))
        && line.split_once('=').is_some_and(|(counter, range)| !counter.contains(['[', '(']) && range.contains(','));
    let has_section = line
        .split_once(") = ")
        .is_some_and(|(target, _)| target.contains(':') && !target.contains(['[', '{', '?']) && !target.contains("::"));
    !line.ends_with([';', '{', '}'])
        && (is_loop
            || has_section && line.starts_with(char::is_alphabetic)
            || starts(&[
                "subroutine ",
                "end do",
                "enddo",
                "implicit none",
                "do concurrent",
                "do while (",
                "forall (",
                "forall(",
            ])
            || starts(&["end subroutine", "end function", "end program", "end module", "double precision "])
            || starts(&["integer", "real"]) && line.contains(" :: "))
}
