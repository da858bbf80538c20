//! The parameter values in use.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Depends, Failure, Result, Session};
use crate::poly::{Bindings, Int, budget};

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

fn outside_context(given: &Bindings, condition: &str) -> Failure {
    let is_named = |name: &str| {
        condition
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .any(|word| word.trim_start_matches(char::is_numeric) == name)
    };
    let values = given.iter().filter(|(name, _)| is_named(name)).map(|(name, value)| format!("{name} = {value}"));
    Failure::refused(format!(
        "the context needs {condition}, so it does not allow {}",
        values.collect::<Vec<_>>().join(", ")
    ))
}
