//! The parameter values in use.

use std::rc::Rc;

use presburger::{Bindings, Int};
use serde::{Deserialize, Serialize};

use crate::budget;
use crate::session::{Depends, Failure, Result, Session};

/// A parameter with its slider, whose ends do not move with the value, so a typed value may lie beyond them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Parameter {
    pub name: String,
    pub value: i64,
    pub least: i64,
    pub most: i64,
    pub step: i64,
}

impl Session {
    /// The document's values, and small ones for the rest. Values for names that the scop lacks are passed over.
    pub fn parameters(&mut self) -> Result<Rc<Bindings>> {
        self.memo(Depends::Parameters, |session| {
            let scop = session.scop()?;
            let given = session.input().parameters.iter().filter(|(name, _)| scop.parameters.contains(name));
            let given: Bindings = given.map(|(name, value)| (name.as_str().into(), Int::from(*value))).collect();
            budget::within(budget::PICTURE, || match scop.broken_condition(&given)? {
                Some(condition) => Err(outside_context(&given, &condition)),
                None => Ok(scop.parameter_values(&given)?),
            })
        })
    }

    /// It also answers while a value is refused, so that the slider is there to mend it.
    pub fn parameter_ranges(&mut self) -> Result<Rc<Vec<Parameter>>> {
        let defaults = self.memo(Depends::Region, |session| {
            let scop = session.scop()?;
            budget::within(budget::PICTURE, || {
                let values = scop.parameter_values(&Bindings::new())?;
                let describe = |name: &String| {
                    let value = values.get(name.as_str()).and_then(Int::to_i64).unwrap_or(i64::MAX);
                    let range = scop.parameter_range(name, value)?;
                    Ok(Parameter { name: name.clone(), value, least: range.least, most: range.most, step: range.step })
                };
                scop.parameters.iter().map(describe).collect::<Result<Vec<_>>>()
            })
        })?;
        let in_use = self.parameters().unwrap_or_default();
        let current = |parameter: &Parameter| {
            let given = self.input().parameters.get(&parameter.name).copied();
            let value = given.or_else(|| in_use.get(parameter.name.as_str())?.to_i64());
            Parameter { value: value.unwrap_or(parameter.value), ..parameter.clone() }
        };
        Ok(Rc::new(defaults.iter().map(current).collect()))
    }
}

fn outside_context(given: &Bindings, broken: &crate::scop::BrokenCondition) -> Failure {
    let condition = &broken.text;
    let is_named = |name: &str| broken.parameters.iter().any(|mentioned| mentioned == name);
    let values = given.iter().filter(|(name, _)| is_named(name)).map(|(name, value)| format!("{name} = {value}"));
    Failure::refused(format!(
        "the context needs {condition}, so it does not allow {}",
        values.collect::<Vec<_>>().join(", ")
    ))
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
            let values = session(context, domain, given).parameters().unwrap();
            assert_eq!([&values["n"], &values["m"]].map(Int::to_i64), expected.map(Some), "{context}, {domain}");
        }
    }

    #[test]
    fn a_value_outside_the_context_is_refused_with_the_condition_that_it_breaks() {
        let mut session = session("0 <= n <= m <= 50", "S[0:n]", &[("n", 9), ("m", 4)]);
        let message = session.parameters().unwrap_err().to_string();
        assert!(message.contains("n <= m") || message.contains("m >= n"), "{message}");
        assert!(message.ends_with("m = 4, n = 9") && !message.contains("50"), "{message}");
        let slider = &session.parameter_ranges().unwrap()[0];
        assert_eq!((slider.value, slider.least, slider.most), (9, 0, 50));
    }

    #[test]
    fn a_slider_steps_from_one_allowed_value_to_the_next() {
        let slider = session("n > 0 and n mod 16 = 0", "S[0:n]", &[]).parameter_ranges().unwrap()[0].clone();
        assert_eq!((slider.value, slider.least, slider.step), (16, 16, 16));
    }
}
