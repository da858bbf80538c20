//! The session: an input, and a cache that records what each computation reads of it.
//!
//! No computation declares its dependencies. It can reach the input only through the getters below, and each getter
//! notes that its field was read. A result is stored with those notes and is reused while these fields are unchanged.
//! A computation that uses another's result, cached or not, inherits its notes.
//!
//! For example, `scop` reads the text and the region, and `parameters` calls `scop` and reads the chosen values. When a
//! slider moves, `parameters` is computed again but `scop` is not. When the text changes, both are.

use std::any::TypeId;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use super::cache::Cache;
use super::failure::Result;
use super::input::{Input, Model, Reads, StandIn};
use crate::budget;
use crate::read::Format;

pub(crate) struct Session {
    input: Rc<Input>,
    /// What the innermost running computation has read so far.
    reads: Cell<Reads>,
    cache: Rc<RefCell<Cache>>,
    progress_listener: RefCell<Rc<dyn Fn(f32)>>,
}

impl Session {
    pub fn new(input: impl Into<Input>) -> Session {
        Session::with_cache(input.into(), Rc::default())
    }

    /// Returns a session about another input. The two share their cache, so results that hold for both are reused.
    pub fn about(&self, input: impl Into<Input>) -> Session {
        let other = Session::with_cache(input.into(), self.cache.clone());
        other.progress_listener.replace(self.progress_listener.borrow().clone());
        other
    }

    fn with_cache(input: Input, cache: Rc<RefCell<Cache>>) -> Session {
        let text = cache.borrow_mut().use_text(input.text);
        let input = Rc::new(Input { text, ..input });
        Session { input, reads: Cell::default(), cache, progress_listener: RefCell::new(Rc::new(|_| {})) }
    }

    pub fn text(&self) -> &Rc<str> {
        &self.read(Reads::TEXT).text
    }

    pub fn language(&self) -> Option<Format> {
        self.read(Reads::TEXT).language
    }

    pub fn region(&self) -> usize {
        self.read(Reads::REGION).region
    }

    pub fn chosen_parameters(&self) -> &BTreeMap<String, i64> {
        &self.read(Reads::PARAMETERS).parameters
    }

    /// Returns the schedule that replaces the text's own, unless it is blank.
    pub fn pasted_schedule(&self) -> Option<&str> {
        Some(self.read(Reads::SCHEDULE).schedule.as_str()).filter(|schedule| !schedule.trim().is_empty())
    }

    pub fn script(&self) -> &str {
        &self.read(Reads::STEPS).steps
    }

    pub fn has_basic_regions(&self) -> bool {
        self.read(Reads::TEXT).has_basic_regions
    }

    pub fn is_fitted(&self) -> bool {
        self.read(Reads::FIT).is_fitted
    }

    pub fn stand_ins(&self) -> &[StandIn] {
        &self.read(Reads::FIT).stand_ins
    }

    /// Runs `work` on a version of the text with other constants. What it reads of the input counts as read here.
    pub fn with_text<T>(&self, text: Rc<str>, stand_ins: Vec<StandIn>, work: impl FnOnce(&Session) -> T) -> T {
        // A slider makes one version after another, and they must not push the user's own text out of the cache.
        self.cache.borrow_mut().use_text(self.input.text.clone());
        self.with_input(Input { text, stand_ins, ..Input::clone(&self.input) }, work)
    }

    /// Runs `work` on another text and script, with no pasted schedule. What it reads of the input counts as read here.
    pub fn with_program<T>(&self, text: Rc<str>, script: &str, work: impl FnOnce(&Session) -> T) -> T {
        self.cache.borrow_mut().use_text(self.input.text.clone());
        self.with_input(
            Input { text, steps: script.into(), schedule: String::new(), ..Input::clone(&self.input) },
            work,
        )
    }

    pub fn has_drawn_tiles(&self) -> bool {
        self.read(Reads::STEPS).has_drawn_tiles
    }

    /// Runs `work` with tiles of the size for small pictures. What it reads of the input counts as read here.
    pub fn with_drawn_tiles<T>(&self, work: impl FnOnce(&Session) -> T) -> T {
        self.with_input(Input { has_drawn_tiles: true, ..Input::clone(&self.input) }, work)
    }

    /// Runs `work` at other parameter values. What it reads of the input counts as read here.
    pub fn with_parameters<T>(&self, parameters: BTreeMap<String, i64>, work: impl FnOnce(&Session) -> T) -> T {
        self.with_input(Input { parameters, ..Input::clone(&self.input) }, work)
    }

    fn with_input<T>(&self, input: Input, work: impl FnOnce(&Session) -> T) -> T {
        let other = self.about(input);
        let (result, reads) = other.recording(|| work(&other));
        self.read(reads);
        result
    }

    pub fn model(&self) -> Model {
        self.read(Reads::MODEL).model
    }

    /// Runs `work` on another model of the same input. What it reads of the input counts as read here.
    pub fn with_model<T>(&self, model: Model, work: impl FnOnce(&Session) -> T) -> T {
        let other = self.about(Input { model, ..Input::clone(&self.input) });
        let (result, reads) = other.recording(|| work(&other));
        self.read(reads.difference(Reads::MODEL));
        result
    }

    fn read(&self, fields: Reads) -> &Input {
        self.reads.set(self.reads.get() | fields);
        &self.input
    }

    /// Runs `work`, and returns its result with the fields of the input that it read.
    pub fn recording<T>(&self, work: impl FnOnce() -> T) -> (T, Reads) {
        let enclosing = self.reads.take();
        let result = work();
        let reads = self.reads.get();
        self.reads.set(enclosing | reads);
        (result, reads)
    }

    /// Runs `work` with as much patience as the input asks for.
    pub fn patiently<T>(&self, work: impl FnOnce() -> T) -> T {
        budget::with_patience(self.input.patience, work)
    }

    /// Returns `compute(self, &key)`, which is run only if no earlier result holds. Failures are kept too.
    ///
    /// `compute` gets a budget of `steps` of its own, and charges nothing to its caller. So neither its result nor the
    /// caller's depends on what happened to be cached, or on the order in which questions were asked.
    ///
    /// `compute` may not capture anything, because the cache could not see a captured value change. What it needs
    /// besides the input goes into `key`. Every closure has a type of its own, which identifies it in the cache.
    pub fn cached<K, T, F>(&self, steps: u64, key: K, compute: F) -> Result<Rc<T>>
    where
        K: PartialEq + 'static,
        T: 'static,
        F: FnOnce(&Session, &K) -> Result<T> + 'static,
    {
        const { assert!(size_of::<F>() == 0, "a cached computation takes its arguments as the key") };
        let function = TypeId::of::<F>();
        let known = self.cache.borrow_mut().get(function, &key, &self.input);
        if let Some((value, reads)) = known {
            self.read(reads);
            return value.downcast_ref::<Result<Rc<T>>>().expect("a function has one type of result").clone();
        }
        let (result, reads) = self.recording(|| budget::fresh(steps, || compute(self, &key)).map(Rc::new));
        self.cache.borrow_mut().insert(function, key, self.input.clone(), reads, Rc::new(result.clone()));
        result
    }

    /// Sets the function that is told, during a long computation, which fraction of it is done.
    pub fn set_progress_listener(&self, listener: impl Fn(f32) + 'static) {
        self.progress_listener.replace(Rc::new(listener));
    }

    pub fn report_progress(&self, fraction: f32) {
        let listener = self.progress_listener.borrow().clone();
        listener(fraction);
    }

    /// Runs `work` as one stage of a longer computation: its progress from 0 to 1 is reported as `start` to `end`.
    pub fn as_stage<T>(&self, start: f32, end: f32, work: impl FnOnce() -> T) -> T {
        let whole = self.progress_listener.borrow().clone();
        let listener = whole.clone();
        self.set_progress_listener(move |fraction| listener(start + fraction * (end - start)));
        let result = work();
        self.progress_listener.replace(whole);
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::Failure;

    fn script_length(session: &Session) -> Rc<usize> {
        session.cached(0, (), |session, ()| Ok(session.script().len())).unwrap()
    }

    fn length_plus_region(session: &Session) -> Rc<usize> {
        session.cached(0, (), |session, ()| Ok(*script_length(session) + session.region())).unwrap()
    }

    #[test]
    fn a_result_is_computed_again_only_when_something_that_it_read_changes() {
        let session = Session::new(Input::default());
        let first = script_length(&session);
        assert!(Rc::ptr_eq(&first, &script_length(&session.about(Input { region: 1, ..Input::default() }))));
        assert_eq!(*script_length(&session.about(Input { steps: "reverse i".into(), ..Input::default() })), 9);
        assert!(Rc::ptr_eq(&first, &script_length(&session)), "going back finds the old result");
    }

    #[test]
    fn a_caller_inherits_the_reads_of_a_result_that_was_already_cached() {
        let session = Session::new(Input::default());
        script_length(&session);
        assert_eq!(session.recording(|| length_plus_region(&session)).1, Reads::STEPS | Reads::REGION);
        assert_eq!(*length_plus_region(&session.about(Input { steps: "ab".into(), ..Input::default() })), 2);
    }

    #[test]
    fn a_cached_computation_neither_uses_nor_drains_the_budget_of_its_caller() {
        let session = Session::new(Input::default());
        let spend = |steps: usize| session.cached(100, steps, |_, &steps| Ok(budget::spend(steps)?));
        budget::within(10, || {
            assert!(spend(100).is_ok());
            assert_eq!(spend(101), Err(Failure::Unknown));
            assert!(budget::spend(10).is_ok());
        });
    }

    #[test]
    fn a_thousand_edits_leave_only_a_few_results_alive() {
        let witness = Rc::new(());
        let mut session = Session::new(Input::default());
        for edit in 0..1000 {
            session = session.about(Input { text: (edit / 100).to_string().into(), ..Input::default() });
            session.cached(0, (edit, witness.clone()), |session, _| Ok(session.text().len())).unwrap();
        }
        assert_eq!(Rc::strong_count(&witness), 1 + 16);
        for text in ["a", "b", "c"] {
            session = session.about(Input { text: text.into(), ..Input::default() });
        }
        assert_eq!(Rc::strong_count(&witness), 1);
    }

    #[test]
    fn a_stage_reports_its_share_of_the_progress() {
        let (session, reported) = (Session::new(Input::default()), Rc::new(Cell::new(0.0)));
        let listener = reported.clone();
        session.set_progress_listener(move |fraction| listener.set(fraction));
        session.as_stage(0.5, 1.0, || session.report_progress(0.5));
        assert_eq!(reported.get(), 0.75);
        session.report_progress(0.5);
        assert_eq!(reported.get(), 0.5);
    }
}
