//! The page's side of one question: when to ask it again, and what to show until the reply arrives.

use std::rc::Rc;

use super::failure::Failure;
use super::input::{Input, Reads};
use super::query::{Query, Reply};

/// Tells the replies to one request from those to the requests that it superseded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RequestId(u64);

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Status {
    /// No request is under way, and the answer, if there is one, is to the present question.
    #[default]
    Settled,
    Pending {
        /// The wait has been long enough to be shown.
        is_slow: bool,
        /// The fraction of the work that is done, if the worker reports it.
        progress: Option<f32>,
        /// Why the request before this one failed, if it did and no answer has arrived since.
        last_failure: Option<Failure>,
    },
    Failed(Failure),
    Cancelled,
}

pub(crate) struct QueryState<Q: Query> {
    /// The last good answer. It is to an earlier question unless the status is [`Status::Settled`].
    pub answer: Option<Rc<Q::Answer>>,
    pub status: Status,
    /// The latest request, and the input that it was about.
    asked: Option<(Q, Input)>,
    latest: RequestId,
    /// Replies to this request and earlier ones are ignored, because the question was forgotten after it.
    cleared: RequestId,
    /// What the last reply read of its input.
    reads: Reads,
}

impl<Q: Query> Default for QueryState<Q> {
    fn default() -> Self {
        QueryState {
            answer: None,
            status: Status::Settled,
            asked: None,
            latest: RequestId(0),
            cleared: RequestId(0),
            reads: Reads::empty(),
        }
    }
}

impl<Q: Query> QueryState<Q> {
    /// Starts a new request unless the latest one covers `query` about `input`. The caller then has to send it.
    pub fn ask(&mut self, query: &Q, input: &Input) -> Option<RequestId> {
        // What an unanswered request will read is not known yet. If it has never read the parameters, it probably
        // will not now, so a moving slider does not restart it. Should that be wrong, the reply says so, and the
        // next call asks again.
        let fields = match self.status {
            Status::Settled | Status::Failed(_) => self.reads,
            Status::Pending { .. } | Status::Cancelled => self.reads | Reads::PROGRAM,
        };
        if self.asked.as_ref().is_some_and(|(asked, about)| asked == query && about.agrees_with(input, fields)) {
            return None;
        }
        let (is_slow, last_failure) = match std::mem::take(&mut self.status) {
            Status::Pending { is_slow, last_failure, .. } => (is_slow, last_failure),
            Status::Failed(failure) => (false, Some(failure)),
            Status::Settled | Status::Cancelled => (false, None),
        };
        self.status = Status::Pending { is_slow, progress: None, last_failure };
        self.asked = Some((query.clone(), input.clone()));
        self.latest.0 += 1;
        Some(self.latest)
    }

    /// Takes a reply. A good answer to a superseded request is shown until the latest one is answered, so that a picture
    /// follows a slider that never rests.
    pub fn receive(&mut self, request: RequestId, reply: Reply<Q::Answer>) {
        let Status::Pending { last_failure, .. } = &mut self.status else { return };
        if request.0 <= self.cleared.0 {
            return;
        }
        self.reads = reply.reads;
        let status = match reply.outcome {
            Ok(answer) => {
                (self.answer, *last_failure) = (Some(Rc::new(answer)), None);
                Status::Settled
            }
            Err(failure) => Status::Failed(failure),
        };
        if request == self.latest {
            self.status = status;
        }
    }

    pub fn receive_progress(&mut self, request: RequestId, fraction: f32) {
        if let Status::Pending { progress, .. } = &mut self.status {
            *progress = (request == self.latest).then_some(fraction);
        }
    }

    pub fn mark_slow(&mut self) {
        if let Status::Pending { is_slow, .. } = &mut self.status {
            *is_slow = true;
        }
    }

    /// Gives up the request. It is not made again until the question changes or [`QueryState::retry`] is called.
    pub fn cancel(&mut self) {
        self.status = Status::Cancelled;
        self.reads = Reads::all();
    }

    pub fn retry(&mut self) {
        self.asked = None;
    }

    /// Forgets the question and its answer.
    pub fn clear(&mut self) {
        *self = QueryState { latest: self.latest, cleared: self.latest, ..QueryState::default() };
    }
}

#[cfg(test)]
mod tests {
    use serde::{Deserialize, Serialize};

    use super::*;
    use crate::session::{Lane, Result, Session};

    /// Asks for the value of `N`, or for the length of the text.
    #[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
    enum Probe {
        Parameter,
        Length,
    }

    impl Query for Probe {
        type Answer = i64;
        const LANE: Lane = Lane::Picture;

        fn answer(&self, session: &Session) -> Result<i64> {
            match self {
                Probe::Parameter => session.chosen_parameters().get("N").copied().ok_or(Failure::Unknown),
                Probe::Length => Ok(session.text().len() as i64),
            }
        }
    }

    fn at(size: i64) -> Input {
        Input { parameters: [("N".to_owned(), size)].into(), ..Input::default() }
    }

    fn answered(probe: Probe, input: &Input) -> QueryState<Probe> {
        let mut state = QueryState::default();
        let request = state.ask(&probe, input).unwrap();
        state.receive(request, probe.reply(&Session::new(input.clone())));
        state
    }

    #[test]
    fn a_question_is_asked_again_only_when_it_or_what_its_answer_read_changes() {
        assert!(answered(Probe::Length, &at(1)).ask(&Probe::Length, &at(2)).is_none());
        assert!(answered(Probe::Length, &at(1)).ask(&Probe::Parameter, &at(1)).is_some());
        assert!(answered(Probe::Length, &at(1)).ask(&Probe::Length, &Input { text: "x".into(), ..at(1) }).is_some());
        assert!(answered(Probe::Parameter, &at(1)).ask(&Probe::Parameter, &at(2)).is_some());
    }

    #[test]
    fn a_slider_does_not_restart_a_first_request_but_its_reply_is_checked() {
        let mut state = QueryState::default();
        let request = state.ask(&Probe::Parameter, &at(1)).unwrap();
        assert!(state.ask(&Probe::Parameter, &at(2)).is_none());
        state.receive(request, Probe::Parameter.reply(&Session::new(at(1))));
        assert!(state.ask(&Probe::Parameter, &at(2)).is_some());
    }

    #[test]
    fn a_superseded_answer_is_shown_only_until_the_latest_arrives() {
        let mut state = answered(Probe::Parameter, &at(1));
        let [second, third] = [2, 3].map(|size| state.ask(&Probe::Parameter, &at(size)).unwrap());
        let reply = |size| Probe::Parameter.reply(&Session::new(at(size)));
        state.receive(second, reply(2));
        assert!(state.answer == Some(2.into()) && matches!(state.status, Status::Pending { .. }));
        state.receive(third, reply(3));
        state.receive(second, reply(2));
        assert_eq!((state.answer, state.status), (Some(3.into()), Status::Settled));
    }

    #[test]
    fn a_failure_keeps_the_last_good_answer() {
        let mut state = answered(Probe::Parameter, &at(1));
        let request = state.ask(&Probe::Parameter, &Input::default()).unwrap();
        state.receive(request, Probe::Parameter.reply(&Session::new(Input::default())));
        assert_eq!((state.answer, state.status), (Some(1.into()), Status::Failed(Failure::Unknown)));
    }

    #[test]
    fn a_cancelled_request_stays_cancelled_until_it_is_retried() {
        let mut state = QueryState::default();
        let request = state.ask(&Probe::Length, &at(1)).unwrap();
        state.cancel();
        state.receive(request, Probe::Length.reply(&Session::new(at(1))));
        assert!(state.ask(&Probe::Length, &at(1)).is_none() && state.answer.is_none());
        state.retry();
        assert!(state.ask(&Probe::Length, &at(1)).is_some());
    }
}
