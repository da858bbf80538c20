//! The polyhedral model of the chosen region.
//!
//! Most regions have one model, which the reader makes. One that is affine only once parameters have values, such as a loop
//! over `A[i * stride]`, is modelled again at the values in use. Generated code asks for a model of its own, which holds for
//! as many values as possible.

use std::rc::Rc;

use presburger::{Bindings, Int, Name};

use super::program::{first_scop, sound_reading};
use crate::budget::{PICTURE, UNLIMITED};
use crate::read;
use crate::scop::Scop;
use crate::scop::extract::{Reach, Request};
use crate::session::{Failure, Model, Origin, Refusal, Result, Session};
use crate::source::Diagnostic;

/// Returns the chosen region, with the schedule that the text gives it.
pub(crate) fn source_scop(session: &Session) -> Result<Rc<Scop>> {
    let first = first_scop(session)?;
    if first.proviso.is_none() && !(lacks_final_values(&first) && session.model() != Model::Shown) {
        return Ok(first);
    }
    Ok(remodelled(session)?.0.clone())
}

/// Returns whether the models for generating code may differ from the one that is shown.
pub(super) fn has_other_models(session: &Session) -> Result<bool> {
    first_scop(session).map(|first| first.proviso.is_some() || lacks_final_values(&first))
}

fn lacks_final_values(scop: &Scop) -> bool {
    scop.frame.as_ref().is_some_and(|frame| frame.lacks_final_values)
}

/// Returns the model that the session asks for, with the diagnostics about it.
pub(crate) fn remodelled(session: &Session) -> Result<Rc<(Rc<Scop>, Vec<Diagnostic>)>> {
    session.cached(UNLIMITED, (), |session, ()| {
        let (first, model) = (first_scop(session)?, session.model());
        let values = first.proviso.is_some().then(|| slider_values(session)).transpose()?;
        let reach = if model == Model::General { Reach::General } else { Reach::Specialised };
        let request = Request { reach, values: values.as_deref(), is_for_code: model != Model::Shown };
        let (scop, diagnostics) = read::model(session.text(), &*sound_reading(session)?, session.region(), request)
            .map_err(|error| Failure::Syntax(Origin::Text, error))?;
        Ok((Rc::new(scop), diagnostics))
    })
}

/// Returns the values that the user chose, and small ones for the other parameters. Chosen values for names that the
/// scop lacks are ignored, because the text may have been edited since.
pub(super) fn slider_values(session: &Session) -> Result<Rc<Bindings>> {
    session.cached(PICTURE, (), |session, ()| {
        let scop = first_scop(session)?;
        let chosen = session.chosen_parameters().iter().filter(|(name, _)| scop.parameters.contains(name));
        completed(session, &scop, chosen.map(|(name, value)| (name.as_str().into(), Int::from(*value))).collect())
    })
}

/// Adds values for the other parameters of `scop` to the `given` ones, or refuses those.
pub(super) fn completed(session: &Session, scop: &Scop, given: Bindings) -> Result<Bindings> {
    let check = |values: &Bindings| {
        let Some(condition) = scop.broken_condition(values)? else { return Ok(()) };
        let at_fault = values.iter().filter(|(name, _)| condition.parameters.iter().any(|it| **it == ***name));
        let values = at_fault.filter_map(|(name, value)| Some((name.to_string(), value.to_i64()?))).collect();
        Err(Failure::from(Refusal::OutsideContext { condition, values }))
    };
    check(&given)?;
    let fitted = || session.cached(PICTURE / 50, (), |session, ()| Ok(first_scop(session)?.fitted_preferences()?)).ok();
    let is_complete = |preferred: &Rc<Vec<(Name, Int)>>| {
        preferred.iter().map(|it| &*it.0).eq(scop.parameters.iter().map(String::as_str))
    };
    let values = match session.is_fitted().then(fitted).flatten().filter(is_complete) {
        Some(preferred) => scop.values_near(preferred.to_vec(), &given)?,
        None => scop.parameter_values(&given)?,
    };
    if !scop.derived.is_empty() {
        check(&values)?;
    }
    Ok(values)
}
