//! The comments that stand above generated code.

use super::legality::badge;
use crate::analysis::code::Caveats;
use crate::analysis::legality::LegalityVerdict;
use crate::language::Language;

/// A comment is wrapped after this many characters.
const WIDTH: usize = 96;

/// Returns the lines of a comment that warns of a schedule that is not known to be legal.
pub(crate) fn warning(Caveats { verdict, language, .. }: &Caveats) -> Vec<String> {
    let Some(verdict) = verdict else { return Vec::new() };
    let opening = match verdict {
        LegalityVerdict::Illegal(violation) if !violation.pair.may => "This schedule is illegal",
        _ => "This schedule may be illegal",
    };
    comment(&format!("{opening}, so the code may give other results. {}", badge(verdict).reason), *language)
}

/// Returns the lines of the comments above loops that stand alone, and so cannot fall back on the original.
pub(crate) fn heading(caveats: &Caveats) -> Vec<String> {
    let condition =
        caveats.condition.iter().flat_map(|condition| comment(&format!("Only if {condition}."), caveats.language));
    let translation =
        caveats.is_translated.then(|| comment("These loops are shown as C. The input is MLIR.", Language::C));
    let unknown = "Loops without a directive may be parallel too: the work budget ran out before that was known.";
    let unknown = caveats.lacks_verdicts.then(|| comment(unknown, caveats.language));
    translation.into_iter().chain(unknown).flatten().chain(warning(caveats)).chain(condition).collect()
}

fn comment(text: &str, language: Language) -> Vec<String> {
    let (opening, margin, closing) = match language {
        Language::C => ("/*", "  ", Some("*/")),
        Language::Python => ("#", "#", None),
        Language::Fortran => ("!", "!", None),
    };
    let mut lines = vec![opening.to_owned()];
    for word in text.replace("*/", "* /").split(' ').chain(closing) {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(format!("{margin} {word}")),
        }
    }
    lines
}
