//! How a component asks a worker.

use std::any::Any;
use std::cell::RefCell;
use std::rc::{Rc, Weak};

use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use super::app::{App, use_app_following};
use super::host::Ticket;
use crate::registry;
use crate::session::{Depends, Failure, Input, Lane, Origin, Query, Result};

/// Where a component's question stands.
pub(crate) struct Asked<A> {
    /// The last good answer. It is to an earlier question while `pending`, `cancelled` or `failure` is set.
    pub answer: Option<Rc<A>>,
    pub failure: Option<Failure>,
    pub pending: bool,
    pub progress: Option<f32>,
    pub cancelled: bool,
    asker: Rc<Asker>,
}

impl<A> Clone for Asked<A> {
    fn clone(&self) -> Asked<A> {
        Asked { answer: self.answer.clone(), failure: self.failure.clone(), asker: self.asker.clone(), ..*self }
    }
}

impl<A> Asked<A> {
    /// The answer, if it is to the present question.
    pub fn fresh(&self) -> Option<&Rc<A>> {
        self.answer.as_ref().filter(|_| !self.pending && !self.cancelled && self.failure.is_none())
    }

    /// The last good answer as `render` shows it, in a column that fills its parent: dimmed if it is out of date,
    /// under the reason or the progress.
    pub fn show(&self, render: impl FnOnce(&Rc<A>) -> Html) -> Html {
        self.asker.frame(self.answer.as_ref().map(render))
    }
}

#[hook]
pub(crate) fn use_query<Q>(query: Q) -> Asked<Q::Answer>
where
    Q: Query,
{
    use_query_if(Some(query))
}

/// Asks nothing, and forgets the last answer, while there is no query.
#[hook]
pub(crate) fn use_query_if<Q>(query: Option<Q>) -> Asked<Q::Answer>
where
    Q: Query,
{
    let asker = use_asker(
        Q::DEPENDS,
        query.map(|query| Question {
            name: registry::name_of::<Q>(),
            lane: Q::LANE,
            depends: Q::DEPENDS,
            bytes: registry::encode(&query).unwrap_or_default(),
            decode: |bytes| Ok(Rc::new(registry::decode::<Result<Q::Answer>>(bytes)??)),
        }),
    );
    let Standing { answer, failure, pending, progress, cancelled, .. } = asker.standing.borrow().clone();
    Asked { answer: answer.and_then(|answer| answer.downcast().ok()), failure, pending, progress, cancelled, asker }
}

#[hook]
fn use_asker(depends: Depends, question: Option<Question>) -> Rc<Asker> {
    let app = use_app_following(depends.on_parameters());
    let redraw = use_force_update();
    let asker = use_memo((), |()| Asker::new(redraw));
    asker.keep_up(&app, question);
    asker
}

type Decode = fn(&[u8]) -> Result<Rc<dyn Any>>;

struct Question {
    name: &'static str,
    lane: Lane,
    depends: Depends,
    bytes: Vec<u8>,
    decode: Decode,
}

#[derive(Clone, Default)]
struct Standing {
    answer: Option<Rc<dyn Any>>,
    failure: Option<Failure>,
    pending: bool,
    /// Pending for long enough to show it.
    is_slow: bool,
    progress: Option<f32>,
    cancelled: bool,
}

struct Request {
    question: Question,
    input: Input,
    /// Tells the replies to this request from those to the ones that it superseded.
    _identity: Rc<()>,
    ticket: Ticket,
}

struct Asker {
    request: RefCell<Option<Request>>,
    standing: RefCell<Standing>,
    redraw: UseForceUpdateHandle,
}

impl Drop for Asker {
    fn drop(&mut self) {
        self.withdraw();
    }
}

impl Asker {
    fn new(redraw: UseForceUpdateHandle) -> Asker {
        Asker { request: RefCell::default(), standing: RefCell::default(), redraw }
    }

    fn keep_up(self: &Rc<Asker>, app: &App, question: Option<Question>) {
        let Some(question) = question else {
            self.withdraw();
            self.standing.take();
            return;
        };
        let input = Input::of(&app.document);
        if let Some(last) = &*self.request.borrow() {
            if last.question.bytes == question.bytes
                && (Rc::ptr_eq(&last.input.text, &input.text) || last.input.text == input.text)
                && last.input.fingerprint(question.depends) == input.fingerprint(question.depends)
            {
                return;
            }
            last.ticket.supersede();
        }
        self.send(app, question, input);
    }

    fn send(self: &Rc<Asker>, app: &App, question: Question, input: Input) {
        let identity = Rc::new(());
        let (asker, request, decode) = (Rc::downgrade(self), Rc::downgrade(&identity), question.decode);
        let reply = Closure::<dyn Fn(JsValue)>::new(move |reply| {
            if let Some(asker) = Weak::upgrade(&asker) {
                asker.receive(&reply, decode, request.strong_count() > 0);
            }
        });
        let ticket = app.store.host.ask(
            question.lane == Lane::Proof,
            question.name,
            question.bytes.clone(),
            &app.store.encoded_input(&input),
            reply.into_js_value().unchecked_ref::<Function>(),
        );
        self.request.replace(Some(Request { question, input, _identity: identity, ticket }));
        let mut standing = self.standing.borrow_mut();
        (standing.pending, standing.progress, standing.cancelled) = (true, None, false);
    }

    /// A superseded request's good answer is still shown, so that a picture follows a slider that never rests.
    fn receive(&self, reply: &JsValue, decode: Decode, is_current: bool) {
        let mut standing = self.standing.borrow_mut();
        let outcome = match (reply.as_f64(), reply.as_string()) {
            _ if reply.is_null() => {
                standing.is_slow = standing.pending;
                None
            }
            (Some(fraction), _) => {
                standing.progress = is_current.then_some(fraction as f32);
                None
            }
            (_, Some(fault)) => Some(Err(Failure::Refused(fault))),
            _ => Some(decode(&reply.unchecked_ref::<Uint8Array>().to_vec())),
        };
        match outcome {
            Some(Ok(answer)) if is_current => *standing = Standing { answer: Some(answer), ..Standing::default() },
            Some(Ok(answer)) if standing.pending => (standing.answer, standing.failure) = (Some(answer), None),
            Some(Err(failure)) if is_current => {
                *standing = Standing { answer: standing.answer.take(), failure: Some(failure), ..Standing::default() };
            }
            _ => {}
        }
        drop(standing);
        self.redraw.force_update();
    }

    fn withdraw(&self) {
        if let Some(request) = self.request.take() {
            request.ticket.cancel();
        }
    }

    fn cancel(&self) {
        if let Some(request) = &*self.request.borrow() {
            request.ticket.cancel();
        }
        let answer = self.standing.take().answer;
        self.standing.replace(Standing { answer, cancelled: true, ..Standing::default() });
        self.redraw.force_update();
    }

    fn retry(&self) {
        self.withdraw();
        self.redraw.force_update();
    }

    fn frame(self: &Rc<Asker>, content: Option<Html>) -> Html {
        let standing = self.standing.borrow();
        let button = |label: &'static str, act: fn(&Asker)| {
            let asker = Rc::downgrade(self);
            html! { <button onclick={move |_| asker.upgrade().iter().for_each(|asker| act(asker))}>{label}</button> }
        };
        let remark = match (&standing.failure, standing.progress) {
            _ if standing.cancelled => Some(html! { <>{"Cancelled."}{button("Run again", Asker::retry)}</> }),
            (_, Some(done)) => Some(html! {
                <><progress aria-label="Progress" value={done.to_string()} />{button("Cancel", Asker::cancel)}</>
            }),
            // The editor tells this one, in place; every panel need not repeat it.
            (Some(Failure::Located(Origin::Text, _)), _) if content.is_some() => None,
            (Some(failure), _) => Some(failure.to_string().into()),
            (None, None) => None,
        };
        let is_about_script = matches!(standing.failure, Some(Failure::Located(Origin::Steps | Origin::Schedule, _)));
        let remark_class = classes!("remark", (is_about_script && content.is_some()).then_some("about-script"));
        let is_stale = standing.failure.is_some() || standing.cancelled;
        html! {
            <div class={classes!("asked", is_stale.then_some("stale"), standing.is_slow.then_some("slow"))}>
                <div class="answer">{content}</div>
                if let Some(remark) = remark { <div class={remark_class} role="status">{remark}</div> }
            </div>
        }
    }
}
