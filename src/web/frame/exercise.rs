//! The bar that poses an exercise, takes the answer, and says what is wrong with it.

use std::rc::Rc;

use serde::Serialize;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::analysis::exercise::{Task, VERDICTS};
use crate::document::Document;
use crate::document::exercise::{Evidence, Exercise};
use crate::document::marking::{Grade, MarkAnswer, Marked, Pose};
use crate::explain;
use crate::explain::badge::{Badge, Tone};
use crate::session::{Failure, Origin};
use crate::web::app::{App, use_app};
use crate::web::asking::{use_query_even_in_exercise, use_query_if};
use crate::web::terms::{Prose, badge_with_reason};

#[function_component]
pub(super) fn ExerciseBar() -> Html {
    let app = use_app();
    let Some(exercise) = &app.document.exercise else { return Html::default() };
    let leave = app.on(|document, _| document.exercise = None);
    html! {
        <section class="exercise" aria-label="Exercise">
            if !app.settings.embedded { <button class="leave" onclick={leave}>{"Leave the exercise"}</button> }
            if let Some(task) = exercise.task() {
                <Question key={format!("{} {}", app.work, exercise.task)} {task} exercise={exercise.clone()} />
            } else {
                <p role="alert">{format!("“{}” is not an exercise. Write one such as {}.", exercise.task, explain::exercise::TASKS)}</p>
            }
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    task: Task,
    exercise: Exercise,
}

fn change_exercise<T>(app: &App, change: impl Fn(&mut Exercise, T) + 'static) -> Callback<T> {
    app.on(move |document, value| {
        if let Some(exercise) = &mut document.exercise {
            change(exercise, value);
        }
    })
}

fn given_answer(document: &Document, task: &Task) -> String {
    match task {
        Task::Reach(_) => document.steps.clone(),
        Task::Rewrite(_) => document.text_of(Origin::Rewrite).into(),
        _ => document.exercise.as_ref().map(|exercise| exercise.answer.clone()).unwrap_or_default(),
    }
}

#[function_component]
fn Question(Props { task, exercise }: &Props) -> Html {
    let app = use_app();
    let posed = use_query_if(Some(Pose(task.clone(), (&*app.document).into())));
    let (submitted, attempts) = (use_state_eq(|| None::<MarkAnswer>), use_mut_ref(|| 0));
    let asked = use_query_even_in_exercise((*submitted).clone());
    use_effect({
        let (app, submitted) = (app.clone(), submitted.clone());
        move || {
            let Some(question) = submitted.as_ref().filter(|_| !asked.is_pending()) else { return };
            let marked = asked.fresh().cloned().unwrap_or_else(|| Rc::new(unmarked(asked.failure())));
            if marked.grade != Grade::Unmarked {
                *attempts.borrow_mut() += usize::from(marked.grade != Grade::GivenUp);
                report(&app, &question.task, &marked, *attempts.borrow());
            }
            submitted.set(None);
            app.adjust(|document| show(&marked, document));
            app.store.record_attempt(Some(marked));
        }
    });
    let submit = |gives_up: bool| {
        let (store, task, submitted) = (app.store.clone(), task.clone(), submitted.setter());
        move || {
            let document = store.document();
            let (answer, domain) = ((!gives_up).then(|| given_answer(&document, &task)), document.view.domain.clone());
            submitted.set(Some(MarkAnswer { task: task.clone(), setting: (&*document).into(), answer, domain }));
        }
    };
    let (check, give_up) = (submit(false), submit(true));
    let onsubmit = move |event: SubmitEvent| {
        event.prevent_default();
        check();
    };
    let restart = {
        let (store, conceal) =
            (app.store.clone(), change_exercise(&app, |it, ()| (it.is_revealed, it.answer) = Default::default()));
        move |_| {
            store.record_attempt(None);
            conceal.emit(());
        }
    };
    let is_fault_of_author =
        posed.failure().filter(|failure| failure.origin() != Some(Origin::Steps) || posed.answer.is_none());
    if let Some(failure) = is_fault_of_author {
        return html! { <p role="alert">{format!("The exercise “{task}” does not fit the program: {failure}.")}</p> };
    }
    let question = format!("{} {}", posed.answer.as_deref().map_or("", String::as_str), exercise.question);
    html! {
        <>
            <p class="question"><b>{"Exercise."}</b>{" "}<Prose text={question.trim().to_owned()} /></p>
            <form {onsubmit}>
                {field(&app, task, exercise)}
                if exercise.is_revealed {
                    <button type="button" onclick={restart}>{"Try again"}</button>
                } else {
                    <button class="primary">{"Check"}</button>
                    <button type="button" onclick={move |_| give_up()}>{"Give up"}</button>
                }
            </form>
            <div class="feedback" role="status" aria-busy={submitted.is_some().to_string()}>{app.attempt.as_deref().map(feedback)}</div>
        </>
    }
}

fn field(app: &App, task: &Task, Exercise { answer, is_revealed, .. }: &Exercise) -> Html {
    let choice = |(verdict, word): (_, &'static str)| {
        let choose = change_exercise(app, move |exercise, _| exercise.answer = word.into());
        html! {
            <label class="field">
                <input type="radio" name="verdict" checked={answer == word} disabled={*is_revealed} onchange={choose} />
                {explain::exercise::verdict_choice(verdict)}
            </label>
        }
    };
    let oninput = change_exercise(app, |it, event: InputEvent| {
        it.answer = event.target_unchecked_into::<HtmlInputElement>().value()
    });
    match task {
        Task::Reach(_) | Task::Rewrite(_) => Html::default(),
        Task::Verdict(_) => {
            html! { <span class="choices" role="radiogroup" aria-label="Your answer">{for VERDICTS.map(choice)}</span> }
        }
        _ => html! {
            <input type="text" aria-label="Your answer" placeholder={explain::exercise::form(task)} value={answer.clone()}
                readonly={*is_revealed} spellcheck="false" autocapitalize="off" autocomplete="off" {oninput} />
        },
    }
}

fn unmarked(failure: Option<&Failure>) -> Marked {
    let feedback = failure.map(explain::failure::sentence).unwrap_or_default();
    Marked { grade: Grade::Unmarked, feedback, evidence: None, domain: None, values: Vec::new() }
}

fn feedback(Marked { grade, feedback, .. }: &Marked) -> Html {
    let (text, tone) = match grade {
        Grade::Right => ("Right", Tone::Good),
        Grade::Wrong => ("Not yet", Tone::Bad),
        Grade::Unmarked => ("Not marked", Tone::Plain),
        Grade::GivenUp => ("Given up", Tone::Plain),
    };
    badge_with_reason(&Badge { text: text.into(), tone, reason: feedback.clone() })
}

/// Brings the counterexample into view, or ends the exercise.
fn show(marked: &Marked, document: &mut Document) {
    document.select(if let Some(Evidence::Selection(target)) = &marked.evidence { Some(target.clone()) } else { None });
    document.parameters.extend(marked.values.iter().cloned());
    marked.domain.iter().for_each(|settings| document.view.domain = settings.clone());
    document.view.tab.take_if(|_| marked.evidence.is_some());
    if let Some(exercise) = &mut document.exercise {
        exercise.has_given_up = marked.grade == Grade::GivenUp;
        exercise.is_revealed |= matches!(marked.grade, Grade::Right | Grade::GivenUp);
    }
}

fn report(app: &App, task: &Task, marked: &Marked, attempts: usize) {
    /// `Attempt` in `www/package/index.d.ts` describes the fields.
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Attempt<'a> {
        exercise: String,
        answer: String,
        correct: bool,
        gave_up: bool,
        attempts: usize,
        feedback: &'a str,
    }
    let (correct, gave_up) = (marked.grade == Grade::Right, marked.grade == Grade::GivenUp);
    let answer = given_answer(&app.document, task);
    let attempt =
        Attempt { exercise: task.to_string(), answer, correct, gave_up, attempts, feedback: &marked.feedback };
    app.store.host.attempted(serde_wasm_bindgen::to_value(&attempt).unwrap_or_default());
}
