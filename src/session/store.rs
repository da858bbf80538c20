//! The input that queries are about, and what has been worked out for it. Each feature adds an `impl Session`.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::Location;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Result;
use super::memo::{Memo, Site};
use crate::document::Document;

/// The part of a [`Document`] that says what the program is, as opposed to how it is shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Input {
    pub text: Rc<str>,
    pub region: usize,
    pub parameters: BTreeMap<String, i64>,
    pub schedule: String,
    pub steps: String,
}

impl Input {
    pub fn of(document: &Document) -> Input {
        Input {
            text: document.text.clone(),
            region: document.view.region,
            parameters: document.parameters.clone(),
            schedule: document.schedule.clone(),
            steps: document.steps.clone(),
        }
    }

    /// Sums up what `depends` names, but for the text.
    pub fn fingerprint(&self, depends: Depends) -> u64 {
        fingerprint(&(
            (depends != Depends::Text).then_some(self.region),
            depends.on_parameters().then_some(&self.parameters),
            matches!(depends, Depends::Schedule | Depends::Everything).then_some((&self.schedule, &self.steps)),
        ))
    }
}

/// The part of the [`Input`] that a result depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Depends {
    Text,
    /// The text and the chosen region.
    Region,
    /// The region and the parameter values.
    Parameters,
    /// The region, the pasted schedule and the steps.
    Schedule,
    Everything,
}

impl Depends {
    pub fn on_parameters(self) -> bool {
        matches!(self, Depends::Parameters | Depends::Everything)
    }
}

/// Takes the fraction of a long run that is done, from 0 to 1.
pub(crate) type Progress = Rc<dyn Fn(f32)>;

pub(crate) struct Session {
    input: Input,
    text_fingerprint: u64,
    memo: Memo,
    pub progress: Progress,
}

impl Session {
    pub fn new(document: &Document) -> Session {
        Session {
            input: Input::of(document),
            text_fingerprint: fingerprint(&document.text),
            memo: Memo::default(),
            progress: Rc::new(|_| {}),
        }
    }

    pub fn input(&self) -> &Input {
        &self.input
    }

    /// Turns to another input, keeping the results that still hold.
    pub fn set_input(&mut self, input: Input) {
        if input.text != self.input.text {
            self.text_fingerprint = fingerprint(&input.text);
        }
        self.input = input;
    }

    /// What `compute` gives, worked out once for as long as the part of the input that it `depends` on is the same.
    /// Each place that calls this has a cache of its own, of a few recent results, failures included.
    #[track_caller]
    pub fn memo<T: 'static>(
        &mut self,
        depends: Depends,
        compute: impl FnOnce(&mut Session) -> Result<T>,
    ) -> Result<Rc<T>> {
        self.memo_at(Location::caller(), 3, depends, 0, compute)
    }

    /// As [`Session::memo`], for a result that also depends on `key`.
    #[track_caller]
    pub fn memo_by<T: 'static>(
        &mut self,
        depends: Depends,
        key: &impl Hash,
        compute: impl FnOnce(&mut Session) -> Result<T>,
    ) -> Result<Rc<T>> {
        self.memo_at(Location::caller(), 16, depends, fingerprint(key), compute)
    }

    fn memo_at<T: 'static>(
        &mut self,
        site: Site,
        capacity: usize,
        depends: Depends,
        key: u64,
        compute: impl FnOnce(&mut Session) -> Result<T>,
    ) -> Result<Rc<T>> {
        let text = self.text_fingerprint;
        let key = fingerprint(&(TypeId::of::<T>(), self.input.fingerprint(depends), key));
        let known = self.memo.get(site, text, key);
        if let Some(result) = known.as_deref().and_then(<dyn Any>::downcast_ref::<Result<Rc<T>>>) {
            return result.clone();
        }
        let result = compute(self).map(Rc::new);
        self.memo.insert(site, text, key, Rc::new(result.clone()), capacity);
        result
    }
}

fn fingerprint(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn a_result_is_worked_out_again_only_when_what_it_depends_on_changes() {
        let runs = Cell::new(0);
        let ask =
            |session: &mut Session| *session.memo(Depends::Schedule, |_| Ok(runs.replace(runs.get() + 1))).unwrap();
        let mut document = Document::new("text");
        let mut session = Session::new(&document);
        assert_eq!(ask(&mut session), 0);
        document.parameters.insert("N".into(), 3);
        session.set_input(Input::of(&document));
        assert_eq!(ask(&mut session), 0);
        document.steps = "reverse i".into();
        session.set_input(Input::of(&document));
        assert_eq!(ask(&mut session), 1);
        document.text = "other".into();
        session.set_input(Input::of(&document));
        assert_eq!(ask(&mut session), 2);
    }

    #[test]
    fn a_thousand_edits_leave_only_a_few_results_alive() {
        let witness = Rc::new(());
        let mut session = Session::new(&Document::default());
        for edit in 0..1000 {
            session.set_input(Input::of(&Document::new(&(edit / 100).to_string())));
            session.memo(Depends::Text, |_| Ok(witness.clone())).unwrap();
            session.memo_by(Depends::Text, &edit, |_| Ok(witness.clone())).unwrap();
        }
        assert!(Rc::strong_count(&witness) <= 20);
    }
}
