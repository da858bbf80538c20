//! Reads the affine expressions of steps, which are written as isl writes them.

use itertools::Itertools;
use presburger::{Aff, PwAff};

use super::step::Operand;
use super::{FirstFew, Rejection, StepError};

/// Reads an expression in which dimension `k` is called `names[k]`.
pub(super) fn affine(operand: &Operand, names: &[String], parameters: &[String]) -> Result<Aff, StepError> {
    // A program's names may be keywords of isl, so the parser gets a numbered dimension for each.
    let known = names.iter().chain(parameters).collect_vec();
    let (text, mut renamed) = (operand.text.replace('−', "-"), String::new());
    let mut rest = text.as_str();
    while let Some(start) = rest.find(|c: char| c.is_alphabetic() || c == '_') {
        renamed += &rest[..start];
        rest = &rest[start..];
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '\'').unwrap_or(rest.len());
        // A parameter such as `p->n` is longer than a word.
        let fitting =
            known.iter().enumerate().filter(|(_, name)| name.len() >= word && rest.starts_with(name.as_str()));
        let length = match fitting.min_by_key(|(_, name)| std::cmp::Reverse(name.len())) {
            Some((position, name)) => {
                renamed += &format!(" d{position} ");
                name.len()
            }
            None if ["floor", "ceil", "floord", "ceild", "mod"].contains(&&rest[..word]) => {
                renamed += &rest[..word];
                word
            }
            None => {
                let (name, names) = (rest[..word].to_owned(), FirstFew::of(&known, |name| name.to_string()));
                return Err(Rejection::UnknownName { operand: operand.clone(), name, names }.into());
            }
        };
        rest = &rest[length..];
    }
    let dims = (0..known.len()).map(|position| format!("d{position}")).join(", ");
    let function = format!("{{ [{dims}] -> [({renamed}{rest})] }}").parse::<PwAff>();
    match function.as_ref().map(PwAff::pieces) {
        Ok([only]) if only.domain.plain_is_universe() => {
            Ok(only.value.map_dims(|dim| match dim.checked_sub(names.len()) {
                Some(parameter) => Aff::param(parameters[parameter].as_str()),
                None => Aff::dim(dim),
            }))
        }
        _ => Err(Rejection::NotAffine { operand: operand.clone() }.into()),
    }
}
