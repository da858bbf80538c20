//! The parameter values in use.

use std::rc::Rc;

use presburger::{Bindings, Int, Set};
use serde::{Deserialize, Serialize};

use super::model::{completed, slider_values, source_scop};
use super::program::first_scop;
use super::scaling::large_constants;
use crate::budget::PICTURE;
use crate::session::{Result, Session};

/// A parameter with its slider. The slider's ends do not move with the value, so a typed value may lie beyond them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Parameter {
    pub name: String,
    pub value: i64,
    pub least: i64,
    pub most: i64,
    pub step: i64,
    /// If this is no parameter but a large constant that pictures scale down, the value that the program has.
    pub written: Option<i64>,
}

/// Returns the values of all parameters of the model, including those that are derived from others.
pub(crate) fn parameter_values(session: &Session) -> Result<Rc<Bindings>> {
    let (scop, values) = (source_scop(session)?, slider_values(session)?);
    if Rc::ptr_eq(&scop, &first_scop(session)?) {
        return Ok(values);
    }
    session.cached(PICTURE, (), |session, ()| {
        let (first, mut values) = (first_scop(session)?, Bindings::clone(&*slider_values(session)?));
        values.retain(|name, _| first.derived.iter().all(|derived| derived.name != *name));
        completed(session, &*source_scop(session)?, values)
    })
}

/// Returns the allowed parameter values that are not tiny. Conditions that hold at all of them are not worth showing.
pub(crate) fn usual_values(session: &Session) -> Result<Rc<Set>> {
    session.cached(PICTURE, (), |session, ()| Ok(source_scop(session)?.usual_values()?))
}

/// Tells whether the values in use are among the [`usual_values`].
pub(crate) fn are_values_usual(session: &Session) -> Result<bool> {
    Ok(usual_values(session)?.contains(&[], &*parameter_values(session)?) == Ok(true))
}

/// Returns the values for which formulas and conditions are stated: the usual ones, or else all that are allowed.
pub(crate) fn values_in_question(session: &Session, are_usual: bool) -> Result<Set> {
    Ok(if are_usual { Set::clone(&*usual_values(session)?) } else { source_scop(session)?.context.clone() })
}

/// Returns the sliders. It succeeds even while a chosen value is refused, so that the slider is there to mend it.
pub(crate) fn sliders(session: &Session) -> Result<Vec<Parameter>> {
    let defaults = default_sliders(session)?;
    let in_use = slider_values(session).unwrap_or_default();
    let current = |parameter: &Parameter| {
        let chosen = session.chosen_parameters().get(&parameter.name).copied();
        let value = chosen.or_else(|| in_use.get(parameter.name.as_str())?.to_i64());
        Parameter { value: value.unwrap_or(parameter.value), ..parameter.clone() }
    };
    let constants = large_constants(session).unwrap_or_default();
    let of_constants = constants.iter().map(|constant| Parameter {
        name: constant.name.clone(),
        value: constant.value(session),
        least: constant.least,
        most: constant.written.min(100),
        step: constant.step,
        written: Some(constant.written),
    });
    Ok(defaults.iter().map(current).chain(of_constants).collect())
}

fn default_sliders(session: &Session) -> Result<Rc<Vec<Parameter>>> {
    session.cached(PICTURE, (), |session, ()| {
        let scop = first_scop(session)?;
        let values = completed(session, &scop, Bindings::new()).or_else(|_| scop.parameter_values(&Bindings::new()))?;
        let slider = |name: &String| {
            let value = values.get(name.as_str()).and_then(Int::to_i64).unwrap_or(i64::MAX);
            let range = scop.parameter_range(name, value)?;
            Ok(Parameter {
                name: name.clone(),
                value,
                least: range.least,
                most: range.most,
                step: range.step,
                written: None,
            })
        };
        scop.parameters.iter().map(slider).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Document;

    fn session(context: &str, domain: &str, given: &[(&str, i64)]) -> Session {
        let tree = format!(
            r#"{{ domain: "[n, m] -> {{ {domain} }}", child: {{ context: "[n, m] -> {{ [] : {context} }}" }} }}"#
        );
        let parameters = given.iter().map(|(name, value)| (name.to_string(), *value)).collect();
        Session::new(&Document { parameters, ..Document::new(&tree) })
    }

    #[test]
    fn defaults_are_small_allowed_and_make_the_statements_run() {
        let rectangle = "S[i, j] : 0 <= i < n and 0 <= j < m";
        for (context, domain, given, expected) in [
            ("true", rectangle, &[][..], [8, 6]),
            ("n <= 3 and m >= 2n + 20", rectangle, &[], [3, 26]),
            ("n mod 127 = 0", rectangle, &[], [127, 6]),
            ("true", "S[i] : n + 30 <= i < m", &[("n", 100), ("gone", 1)], [100, 131]),
            ("true", "S[i] : n < i < 0; T[] : m > 2^40", &[], [-2, 6]),
            ("true", "T[] : m > 2^40", &[], [8, (1 << 40) + 1]),
            ("n > 0 and n < 0", rectangle, &[("n", 2)], [2, 6]),
        ] {
            let values = parameter_values(&session(context, domain, given)).unwrap();
            assert_eq!([&values["n"], &values["m"]].map(Int::to_i64), expected.map(Some), "{context}, {domain}");
        }
    }

    #[test]
    fn a_value_outside_the_context_is_refused_with_the_condition_that_it_breaks() {
        let session = session("0 <= n <= m <= 50", "S[0:n]", &[("n", 9), ("m", 4)]);
        let message = parameter_values(&session).unwrap_err().to_string();
        assert!(message.contains("n <= m") || message.contains("m >= n"), "{message}");
        assert!(message.ends_with("m = 4, n = 9") && !message.contains("50"), "{message}");
        let slider = &sliders(&session).unwrap()[0];
        assert_eq!((slider.value, slider.least, slider.most), (9, 0, 50));
    }

    #[test]
    fn a_slider_steps_from_one_allowed_value_to_the_next() {
        let slider = sliders(&session("n > 0 and n mod 16 = 0", "S[0:n]", &[])).unwrap()[0].clone();
        assert_eq!((slider.value, slider.least, slider.step), (16, 16, 16));
    }
}
