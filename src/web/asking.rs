//! How a component asks a worker. `session::QueryState` decides when to ask; this file sends and shows.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use super::app::{App, use_app, use_store};
use super::controls::with_code;
use super::host::Ticket;
use super::patience::try_longer;
use crate::registry::{self, Registered};
use crate::session::{Failure, Input, Lane, Origin, QueryState, Reply, RequestId, Status};

/// Where a component's question stands at one rendering.
pub(crate) struct Asked<A> {
    /// The last good answer. It may be to an earlier question: see [`Asked::fresh`].
    pub answer: Option<Rc<A>>,
    pub status: Status,
    on_cancel: Callback<MouseEvent>,
    on_retry: Callback<MouseEvent>,
}

impl<A> Clone for Asked<A> {
    fn clone(&self) -> Asked<A> {
        let (on_cancel, on_retry) = (self.on_cancel.clone(), self.on_retry.clone());
        Asked { answer: self.answer.clone(), status: self.status.clone(), on_cancel, on_retry }
    }
}

impl<A> Asked<A> {
    /// Returns the answer, if it is to the present question.
    pub fn fresh(&self) -> Option<&Rc<A>> {
        self.answer.as_ref().filter(|_| self.status == Status::Settled)
    }

    pub fn is_pending(&self) -> bool {
        matches!(self.status, Status::Pending { .. })
    }

    /// Tells whether the answer is visibly out of date, and so must not be saved or copied.
    pub fn is_outdated(&self) -> bool {
        self.failure().is_some() || matches!(self.status, Status::Cancelled | Status::Pending { is_slow: true, .. })
    }

    /// Returns the latest failure. It is still given while the next request is under way, so that its message does not
    /// blink at every keystroke.
    pub fn failure(&self) -> Option<&Failure> {
        match &self.status {
            Status::Failed(failure) | Status::Pending { last_failure: Some(failure), .. } => Some(failure),
            _ => None,
        }
    }

    /// Shows the last good answer through `render`, in a column that fills its parent. An answer that is out of date is
    /// dimmed, and the reason or the progress is shown over it.
    pub fn show(&self, render: impl FnOnce(&Rc<A>) -> Html) -> Html {
        let origin = self.failure().and_then(Failure::origin).filter(|_| self.answer.is_some());
        let remark = match &self.status {
            Status::Cancelled => {
                Some(html! { <>{"Cancelled."}<button onclick={&self.on_retry}>{"Run again"}</button></> })
            }
            Status::Pending { progress: Some(done), .. } => Some(html! {
                <>
                    <progress aria-label="Progress" value={done.to_string()} />
                    <button onclick={&self.on_cancel}>{"Cancel"}</button>
                </>
            }),
            // The editor shows an error in the text in place, so the panels need not repeat it.
            _ if origin == Some(Origin::Text) => None,
            _ => self.failure().map(|failure| match failure.origin() {
                Some(Origin::Steps) => with_code(&format!("In the steps: {failure}")),
                Some(Origin::Schedule) => with_code(&format!("In the schedule: {failure}")),
                _ => html! { <>{with_code(&failure.to_string())}{try_longer(*failure == Failure::Unknown)}</> },
            }),
        };
        let is_about_script = matches!(origin, Some(Origin::Steps | Origin::Schedule));
        let is_stale = self.failure().is_some() || self.status == Status::Cancelled;
        let is_slow = matches!(self.status, Status::Pending { is_slow: true, .. });
        html! {
            <div class={classes!("asked", is_stale.then_some("stale"), is_slow.then_some("slow"))}>
                <div class="answer">{self.answer.as_ref().map(render)}</div>
                if let Some(remark) = remark {
                    <div class={classes!("remark", is_about_script.then_some("about-script"))} role="status">{remark}</div>
                }
            </div>
        }
    }
}

/// Asks `query` about the document, and again whenever the query or a part of the input that its answer read changes.
#[hook]
pub(crate) fn use_query<Q>(query: Q) -> Asked<Q::Answer>
where
    Q: Registered,
{
    use_query_if(Some(query))
}

/// As [`use_query`]. While there is no query it asks nothing, and forgets the last answer.
///
/// All that rests on dependences comes from the proof worker. It is not asked while an exercise is open, so no view can give
/// the answer away by oversight.
#[hook]
pub(crate) fn use_query_if<Q>(query: Option<Q>) -> Asked<Q::Answer>
where
    Q: Registered,
{
    let conceals = use_store().document().open_exercise().is_some();
    use_query_even_in_exercise(query.filter(|_| Q::LANE == Lane::Picture || !conceals))
}

/// As [`use_query_if`], for marking an answer and for showing its counterexample.
#[hook]
pub(crate) fn use_query_even_in_exercise<Q>(query: Option<Q>) -> Asked<Q::Answer>
where
    Q: Registered,
{
    let (app, redraw) = (use_app(), use_force_update());
    let asker = use_memo((), |()| Asker::<Q> {
        state: RefCell::default(),
        ticket: RefCell::default(),
        stand_in: RefCell::default(),
        redraw,
    });
    match &query {
        Some(query) => {
            asker.ask(&app, query);
            asker.ask_for_stand_in(&app, query);
        }
        None => asker.withdraw(QueryState::clear),
    }
    let button = |change: fn(&mut QueryState<Q>)| {
        let asker = Rc::downgrade(&asker);
        Callback::from(move |_| {
            if let Some(asker) = asker.upgrade() {
                asker.withdraw(change);
                asker.redraw.force_update();
            }
        })
    };
    let state = asker.state.borrow();
    Asked {
        answer: state.answer.clone(),
        status: state.status.clone(),
        on_cancel: button(QueryState::cancel),
        on_retry: button(QueryState::retry),
    }
}

struct Asker<Q: Registered> {
    state: RefCell<QueryState<Q>>,
    /// The latest request's place with a worker.
    ticket: RefCell<Option<Ticket>>,
    /// The request for an answer to show while there has never been a good one. It is made only once.
    stand_in: RefCell<Option<Ticket>>,
    redraw: UseForceUpdateHandle,
}

impl<Q: Registered> Drop for Asker<Q> {
    fn drop(&mut self) {
        self.withdraw(QueryState::clear);
        self.stand_in.take().iter().for_each(Ticket::cancel);
    }
}

impl<Q: Registered> Asker<Q> {
    fn ask(self: &Rc<Self>, app: &App, query: &Q) {
        let input = Input::from(&*app.document);
        let Some(request) = self.state.borrow_mut().ask(query, &input) else {
            return;
        };
        self.ticket.take().iter().for_each(Ticket::supersede);
        self.ticket.replace(Some(self.send(app, query, &input, move |asker, message| asker.receive(request, message))));
    }

    /// A document may arrive with a mistake in its steps or its values. The picture without them then stands in for the
    /// last good one, so that the message does not stand alone.
    fn ask_for_stand_in(self: &Rc<Self>, app: &App, query: &Q) {
        let input = match &*self.state.borrow() {
            QueryState { answer: None, status: Status::Failed(failure), .. } if Q::LANE == Lane::Picture => {
                Input::from(&*app.document).without_cause_of(failure)
            }
            _ => None,
        };
        let Some(input) = input.filter(|_| self.stand_in.borrow().is_none()) else { return };
        let ticket = self.send(app, query, &input, |asker, message| {
            let bytes = message.dyn_ref::<Uint8Array>().map(Uint8Array::to_vec);
            if let Some(Ok(Reply::<Q::Answer> { outcome: Ok(answer), .. })) =
                bytes.map(|bytes| registry::decode(&bytes))
            {
                asker.state.borrow_mut().answer.get_or_insert(Rc::new(answer));
                asker.redraw.force_update();
            }
        });
        self.stand_in.replace(Some(ticket));
    }

    fn send(
        self: &Rc<Self>,
        app: &App,
        query: &Q,
        input: &Input,
        receive: impl Fn(&Self, &JsValue) + 'static,
    ) -> Ticket {
        let asker = Rc::downgrade(self);
        let on_message = Closure::<dyn Fn(JsValue)>::new(move |message| {
            asker.upgrade().iter().for_each(|asker| receive(asker, &message));
        });
        app.store.host.ask(
            Q::LANE == Lane::Proof,
            Q::NAME,
            registry::encode(query),
            &app.store.encoded_input(input),
            on_message.into_js_value().unchecked_ref::<Function>(),
        )
    }

    /// Takes one of the four kinds of message that `Host::ask` describes.
    fn receive(&self, request: RequestId, message: &JsValue) {
        let mut state = self.state.borrow_mut();
        if message.is_null() {
            state.mark_slow();
        } else if let Some(fraction) = message.as_f64() {
            state.receive_progress(request, fraction as f32);
        } else if let Some(fault) = message.as_string() {
            state.receive(request, Reply::lost(Failure::Internal(fault)));
        } else {
            let bytes = message.unchecked_ref::<Uint8Array>().to_vec();
            state.receive(request, registry::decode(&bytes).unwrap_or_else(Reply::lost));
        }
        drop(state);
        self.redraw.force_update();
    }

    /// Takes the request away from its worker, and then makes `change` to the state.
    fn withdraw(&self, change: fn(&mut QueryState<Q>)) {
        self.ticket.take().iter().for_each(Ticket::cancel);
        change(&mut self.state.borrow_mut());
    }
}
