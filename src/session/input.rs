//! The input that questions are about, and the parts of it that a computation has read.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::failure::{Failure, Origin, Refusal};
use crate::read::Format;

/// The part of a document that says what the program is, as opposed to how it is shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Input {
    pub text: Rc<str>,
    /// The format that the user has chosen instead of the detected one.
    pub language: Option<Format>,
    /// Which of the text's scops, counting from 0.
    pub region: usize,
    /// The parameter values that the user chose.
    pub parameters: BTreeMap<String, i64>,
    /// A pasted schedule that replaces the text's own, or an empty string.
    pub schedule: String,
    /// The transformation script.
    pub steps: String,
    /// Whether the region and the steps refer to the regions of the basic model, as those of old documents do.
    pub has_basic_regions: bool,
    /// Whether pictures choose the size, the nest and the slices that show the program best.
    pub is_fitted: bool,
    /// If the text is not the user's own but a smaller version of it, the constants that were replaced.
    pub stand_ins: Vec<StandIn>,
    /// Whether tiles have the size that the script gives them for small pictures.
    pub has_drawn_tiles: bool,
    pub model: Model,
    /// How many times the usual work may be done before an answer is "unknown". Zero counts as one.
    pub patience: u32,
}

/// A value that pictures use in the place of a large constant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StandIn {
    /// The name that is defined as the constant, or else its digits.
    pub name: String,
    pub written: i64,
    pub value: i64,
}

/// Which model of a region questions are about. They differ only if the region is affine just at some parameter values, or
/// if a counter's final value has no formula.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Model {
    /// The most exact one at the values in use.
    #[default]
    Shown,
    /// One to generate code from that holds for as many values as possible.
    General,
    /// One to generate code from that is as exact as the one shown.
    Specialised,
}

bitflags::bitflags! {
    /// A set of fields of [`Input`].
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub(crate) struct Reads: u8 {
        const TEXT = 1;
        const REGION = 1 << 1;
        const PARAMETERS = 1 << 2;
        const SCHEDULE = 1 << 3;
        const STEPS = 1 << 4;
        const MODEL = 1 << 5;
        const FIT = 1 << 6;
    }
}

impl Reads {
    /// The fields that decide which loops there are: all but the parameter values.
    pub const PROGRAM: Reads = Reads::all().difference(Reads::PARAMETERS);
}

impl Input {
    /// Does the same as `==`, without reading a text that both share. That may have many megabytes.
    pub fn is_same_as(&self, other: &Input) -> bool {
        let without_text = |input: &Input| Input { text: Rc::default(), ..input.clone() };
        (Rc::ptr_eq(&self.text, &other.text) || self.text == other.text) && without_text(self) == without_text(other)
    }

    /// Returns this input without the part that a failure is about, if the program can be shown without it.
    pub fn without_cause_of(&self, failure: &Failure) -> Option<Input> {
        let untransformed = Input { schedule: String::new(), steps: String::new(), ..self.clone() };
        match failure {
            Failure::Refused(Refusal::NoSuchRegion { .. }) => Some(Input { region: 0, ..untransformed }),
            Failure::Refused(Refusal::OutsideContext { .. }) => {
                Some(Input { parameters: BTreeMap::new(), ..self.clone() })
            }
            _ => matches!(failure.origin()?, Origin::Schedule | Origin::Steps).then_some(untransformed),
        }
    }

    /// Tells whether the two inputs are equal in the given fields. This is the one definition of "the same input".
    pub fn agrees_with(&self, other: &Input, fields: Reads) -> bool {
        // The pattern names every field, so that a new one does not compile until it is compared here.
        let Input {
            text,
            language,
            region,
            parameters,
            schedule,
            steps,
            has_basic_regions,
            is_fitted,
            stand_ins,
            has_drawn_tiles,
            model,
            patience,
        } = self;
        let is_ignored = |field| !fields.contains(field);
        (is_ignored(Reads::REGION) || *region == other.region)
            && (is_ignored(Reads::PARAMETERS) || *parameters == other.parameters)
            && (is_ignored(Reads::SCHEDULE) || *schedule == other.schedule)
            && (is_ignored(Reads::STEPS) || (steps, has_drawn_tiles) == (&other.steps, &other.has_drawn_tiles))
            && (is_ignored(Reads::FIT) || (is_fitted, stand_ins) == (&other.is_fitted, &other.stand_ins))
            && (is_ignored(Reads::MODEL) || *model == other.model)
            && (is_ignored(Reads::TEXT)
                || (has_basic_regions, language, patience)
                    == (&other.has_basic_regions, &other.language, &other.patience)
                    && (Rc::ptr_eq(text, &other.text) || *text == other.text))
    }
}
