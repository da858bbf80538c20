//! The generated loops, with what each line stands for.

use serde::{Deserialize, Serialize};

use super::figure::{ListingFigure, ListingLine};
use crate::analysis::code::{caveats, generated_program, rewritten_text, with_code_model};
use crate::analysis::program::reading;
use crate::analysis::schedule::{flat_schedule, scheduled_scop};
use crate::explain;
use crate::language::Language;
use crate::scene::target::Target;
use crate::scop::codegen::{Line, Listing};
use crate::session::{Lane, Query, Result, Session};
use crate::views::series::all_series;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct GeneratedCode;

#[derive(Serialize, Deserialize)]
pub(crate) struct Code {
    pub listing: Listing,
    /// One for each line of the listing.
    pub links: Vec<LineLink>,
    /// The condition on the parameters under which the listing is right.
    pub condition: Option<String>,
    /// The whole text with the region replaced.
    pub file: Result<String>,
    /// The name of the language, and the ending of its files.
    pub language: (String, String),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct LineLink {
    /// The statement that the line runs, or the loop that it opens.
    pub target: Option<Target>,
    /// The colour and marker of the statement.
    pub series: Option<u16>,
}

impl Query for GeneratedCode {
    type Answer = Code;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &Session) -> Result<Code> {
        let (listing, scop, schedule) = (listing(session)?, scheduled_scop(session)?, flat_schedule(session)?);
        let series = all_series(&scop);
        let link = |line: &Line| match &line.statement {
            Some(name) => LineLink {
                target: Some(Target::Statement { name: name.clone() }),
                series: scop.statement_id(name).map(|id| series[id]),
            },
            None => {
                LineLink { target: line.opens.and_then(|id| schedule.loops.get(&id)).map(Target::from), series: None }
            }
        };
        let (language, ending) = match scop.language() {
            Language::Python => ("Python", "py"),
            Language::Fortran if scop.frame.as_ref().is_some_and(|frame| frame.notation.is_fixed_form) => {
                ("Fortran", "f")
            }
            Language::Fortran => ("Fortran", "f90"),
            Language::C if reading(session).source_of(session.region()).is_some_and(|it| it.source.is_cpp) => {
                ("C++", "cpp")
            }
            Language::C => ("C", "c"),
        };
        Ok(Code {
            links: listing.lines.iter().map(link).collect(),
            listing,
            condition: with_code_model(session, caveats)??.condition,
            file: rewritten_file(session),
            language: (language.into(), ending.into()),
        })
    }
}

/// Returns the generated loops under their caveats.
pub(crate) fn listing(session: &Session) -> Result<Listing> {
    with_code_model(session, |session| {
        let heading =
            explain::code::heading(&caveats(session)?).into_iter().map(|text| Line { text, ..Line::default() });
        Ok(Listing { lines: heading.chain(generated_program(session)?.lines).collect() })
    })?
}

pub(crate) fn rewritten_file(session: &Session) -> Result<String> {
    with_code_model(session, |session| rewritten_text(session, &explain::code::warning(&caveats(session)?)))?
}

pub(crate) fn figure(session: &Session) -> Result<ListingFigure> {
    let Code { listing, links, .. } = GeneratedCode.answer(session)?;
    let line = |(text, link): (&str, LineLink)| ListingLine { text: text.to_owned(), series: link.series };
    Ok(ListingFigure { lines: listing.to_string().lines().zip(links).map(line).collect() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Document;

    #[test]
    fn a_declaration_is_never_a_body_without_braces() {
        let session = Session::new(&Document::new("for (int i = 0; i < n; i++) { double t = A[i]; }"));
        let code = GeneratedCode.answer(&session).unwrap().listing.to_string();
        assert!(code.ends_with("for (int i = 0; i < n; i++) {\n  double t = A[i];\n}\n"), "{code}");
    }
}
