//! Says how a rewritten program compares with the original.

use itertools::Itertools;

use crate::analysis::equivalence::{Comparison, Outcome, Values};
use crate::scop::symbolic::{Element, Term, TermId, Terms};

/// Operands below this many operators are left out.
const DEEPEST: usize = 3;

pub(crate) fn element(Element { array, subscripts }: &Element) -> String {
    format!("{array}{}", subscripts.iter().map(|subscript| format!("[{subscript}]")).join(""))
}

fn written(terms: &Terms, id: TermId, depth: usize) -> String {
    let (operator, operands) = match &terms[id] {
        Term::Integer(value) => return value.to_string(),
        Term::Constant(text) => return text.clone(),
        Term::Initial(initial) => return element(initial),
        Term::Apply(..) if depth == DEEPEST => return "…".into(),
        Term::Apply(operator, operands) => {
            (operator, Vec::from_iter(operands.iter().map(|it| written(terms, *it, depth + 1))))
        }
    };
    let text = match &operands[..] {
        _ if operator.starts_with(char::is_alphabetic) => return format!("{operator}({})", operands.join(", ")),
        [test, then, otherwise] => format!("{test} ? {then} : {otherwise}"),
        [only] => return format!("{operator}{only}"),
        _ => operands.join(&format!(" {operator} ")),
    };
    if depth == 0 { text } else { format!("({text})") }
}

fn at(values: &Values) -> String {
    values.iter().map(|(name, value)| format!("{name} = {value}")).join(", ")
}

/// Returns `N = 1, 2, 3` or, with several parameters, `(M, N) = (1, 2), (2, 1)`.
fn sizes(tried: &[Values]) -> String {
    let tuple = |parts: Vec<String>| if parts.len() == 1 { parts.concat() } else { format!("({})", parts.join(", ")) };
    let mut values = tried.iter().map(|values| tuple(values.values().map(i64::to_string).collect()));
    format!("{} = {}", tuple(tried[0].keys().cloned().collect()), values.join(", "))
}

/// Joins the [`sentences`], and says where a statement stands that cannot be compared.
pub(crate) fn in_full(comparison: &Comparison, other_text: &str) -> String {
    let place = match comparison.outcome {
        Outcome::Unknown { statement, is_other: true } => format!("Line {}: ", statement.line_and_column(other_text).0),
        Outcome::Unknown { .. } => "In the original, ".into(),
        _ => String::new(),
    };
    place + &sentences(comparison).join(" ")
}

/// Returns the verdict, and then its reason or its limits.
pub(crate) fn sentences(Comparison { tried, skipped, outcome, .. }: &Comparison) -> Vec<String> {
    let has_sizes = tried.iter().any(|values| !values.is_empty());
    let sizes = if has_sizes { format!(" at these sizes: {}", sizes(tried)) } else { String::new() };
    let mut sentences = match outcome {
        Outcome::Same => vec![format!("The same{sizes}.")],
        Outcome::Reassociated => vec![format!("The same but for the order of a sum{sizes}."), "Real numbers may be rounded differently.".into()],
        Outcome::Unknown { .. } => return vec!["data decide what a statement touches, or it calls a function that touches memory, so it cannot be compared".into()],
        Outcome::Different(difference) => {
            let (name, [original, other]) = (element(&difference.element), difference.parts.map(|part| written(&difference.terms, part, 0)));
            let place = tried.last().filter(|_| has_sizes).map_or(String::new(), |values| format!(" at {}", at(values)));
            let verb = if difference.is_whole { "ends as" } else { "is computed from" };
            return vec![
                format!("Different: {name}{place}."),
                format!("In the original it {verb} {original}, and in the other {} {other}.", verb.rsplit(' ').next().unwrap_or(verb)),
                "An element in these terms stands for its value before the loops.".into(),
            ];
        }
    };
    sentences.extend(skipped.as_ref().map(|values| format!("Sizes from {} on take too long to run.", at(values))));
    sentences.extend(has_sizes.then(|| "This is no proof for all sizes.".into()));
    sentences
}
