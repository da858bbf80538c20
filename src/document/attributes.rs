//! Finds the attributes of an element that name something which the program does not have.
//!
//! The views pass over such a name, since the text may be in the middle of an edit. But an author who wrote it into a
//! page has made a mistake, and should be told.

use serde::{Deserialize, Serialize};

use super::state::Document;
use crate::analysis::parameters::sliders;
use crate::analysis::passes::{Version, versions};
use crate::analysis::procedures::named_procedure;
use crate::analysis::program::{first_scop, sound_reading};
use crate::session::{Failure, Lane, Query, Refusal, Result, Session};
use crate::views::Focus;
use crate::views::domain::compute::check_settings;
use crate::views::domain::settings::DomainSettings;

/// Asks for a message about each of these settings that does not fit.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct CheckAttributes {
    parameters: Vec<String>,
    axes: Vec<String>,
    procedure: Option<String>,
    pass: Option<Version>,
}

impl CheckAttributes {
    /// Takes the settings that the attributes with the `given` names have made.
    pub fn new(document: &Document, given: &[String]) -> CheckAttributes {
        let is_given = |attribute: &str| given.iter().any(|name| name == attribute);
        CheckAttributes {
            parameters: document.parameters.keys().filter(|_| is_given("parameters")).cloned().collect(),
            axes: document.view.domain.axes.iter().filter(|_| is_given("axes")).cloned().collect(),
            procedure: document.view.procedure.clone().filter(|_| is_given("procedure")),
            pass: Some(document.version()).filter(|it| it.pass.is_some() && is_given("pass")),
        }
    }
}

impl Query for CheckAttributes {
    type Answer = Vec<String>;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<Vec<String>> {
        sound_reading(session)?;
        let mut faults = Vec::new();
        match first_scop(session) {
            Ok(scop) => {
                let sliders = sliders(session).unwrap_or_default();
                let is_known =
                    |name: &String| scop.parameters.contains(name) || sliders.iter().any(|it| it.name == *name);
                let unknown = self.parameters.iter().filter(|name| !is_known(name));
                faults.extend(unknown.map(|name| ("parameters", format!("the program has no parameter {name}"))));
            }
            Err(failure @ Failure::Refused(Refusal::NoSuchRegion { .. })) => {
                faults.push(("region", failure.to_string()))
            }
            Err(_) => {}
        }
        let settings = DomainSettings { axes: self.axes.clone(), ..DomainSettings::default() };
        if !self.axes.is_empty()
            && let Err(failure @ Failure::Refused(Refusal::NoSuchDimension { .. } | Refusal::UnusableAxes)) =
                check_settings(session, &settings, &Focus::default())
        {
            faults.push(("axes", failure.to_string()));
        }
        if let Some(Err(failure @ Failure::Refused(_))) = self.procedure.as_ref().map(|it| named_procedure(session, it))
        {
            faults.push(("procedure", failure.to_string()));
        }
        if let Some(Err(failure @ Failure::Refused(Refusal::NoSuchPass { .. }))) =
            self.pass.as_ref().map(|it| versions(session, it))
        {
            faults.push(("pass", failure.to_string()));
        }
        Ok(faults.into_iter().map(|(name, cause)| format!("The attribute “{name}” does not fit: {cause}.")).collect())
    }
}
