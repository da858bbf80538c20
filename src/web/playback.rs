//! The bar that plays, steps and scrubs through the run.

use std::cell::Cell;

use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use super::app::{App, use_app};
use super::asking::{use_query, use_query_if};
use super::controls::{Icon, Menu, Select, Toggle};
use super::timer::Timer;
use crate::document::Document;
use crate::explain::words;
use crate::scene::target::Target;
use crate::scop::StmtId;
use crate::views::playback::compute::Playhead;
use crate::views::playback::player::{Command, Tick, next_tick};

const START: Icon = Icon("M4 3.5v9M12 3.5 6.5 8l5.5 4.5z");
const PLAY: Icon = Icon("M5 3v10l8-5z");
const PAUSE: Icon = Icon("M5.5 3.5v9m5-9v9");
const LEAVE: Icon = Icon("m4.5 4.5 7 7m0-7-7 7");

/// This also fits the button that takes the status's place.
const ROOM_FOR_INSTANCE: usize = 19;
/// So many fit across a phone.
const MOST_LETTERS_IN_A_LINE: usize = 44;

const SPEEDS: [(u32, &str); 5] = [
    (1, "1 tick a second"),
    (4, "4 ticks a second"),
    (15, "15 ticks a second"),
    (60, "60 ticks a second"),
    (0, "all in 10 seconds"),
];

fn playhead(document: &Document) -> Playhead {
    Playhead::new(&document.view.playback, &document.focus())
}

/// Returns the statements that are running.
#[hook]
pub(crate) fn use_running() -> Vec<StmtId> {
    let document = use_app().document;
    let asked = use_query_if(document.view.playback.step.map(|_| playhead(&document)));
    let played = asked.answer.as_deref().and_then(Option::as_ref).filter(|_| asked.failure().is_none());
    played.map(|played| played.statements.clone()).unwrap_or_default()
}

/// Carries out commands on a run of `steps`. One step past the last, all is done.
#[derive(Clone)]
struct Player {
    app: App,
    steps: u64,
    is_playing: UseStateHandle<bool>,
}

impl Player {
    fn obey(&self, command: Command) {
        self.is_playing.set(command == Command::PlayOrPause && !*self.is_playing);
        self.go_to(command.apply(self.app.store.document().view.playback.step, self.steps));
    }

    fn go_to(&self, step: Option<u64>) {
        self.app.adjust(|document| {
            document.view.playback.step = step;
            // A selected instance is dropped, or the memory view would go on showing it instead of the running one.
            document.selection.take_if(|target| step.is_some() && matches!(target, Target::Instance { .. }));
        });
    }

    fn on(&self, command: Command) -> Callback<MouseEvent> {
        let player = self.clone();
        Callback::from(move |_| player.obey(command))
    }

    fn key(&self, event: &KeyboardEvent) {
        let is_inside =
            |selector| event.target_dyn_into::<Element>().and_then(|element| element.closest(selector).ok()?).is_some();
        let command = match event.key().as_str() {
            _ if event.ctrl_key() || event.alt_key() || event.meta_key() || is_inside(".menu") => return,
            " " if is_inside("[type=range]") => Command::PlayOrPause,
            "ArrowLeft" => Command::Back,
            "ArrowRight" => Command::Forward,
            "Home" => Command::GoTo(0),
            "End" => Command::GoTo(self.steps),
            "Escape" if self.app.store.document().view.playback.step.is_some() => Command::Leave,
            // These keys keep their meaning for the control, but a slide deck around it must not see them.
            " " | "ArrowUp" | "ArrowDown" | "PageUp" | "PageDown" => return event.stop_propagation(),
            _ => return,
        };
        event.prevent_default();
        event.stop_propagation();
        self.obey(command);
    }

    /// Schedules the step after `step`.
    fn tick(&self, step: u64, speed: u32) -> Option<Timer> {
        let Some(Tick { step, milliseconds }) = next_tick(step, self.steps, speed) else {
            self.is_playing.set(false);
            return None;
        };
        let player = self.clone();
        Timer::start(milliseconds, move || player.go_to(Some(step)))
    }
}

#[function_component]
pub(crate) fn PlaybackBar() -> Html {
    let (app, is_playing, slider) = (use_app(), use_state_eq(|| false), use_node_ref());
    let (playback, asked) = (app.document.view.playback.clone(), use_query(playhead(&app.document)));
    let played = Option::as_ref(asked.answer.as_deref().unwrap_or(&None)).filter(|_| asked.failure().is_none());
    let player = Player { app: app.clone(), steps: played.map_or(0, |played| played.steps), is_playing };
    // The next step waits for this one's answer, so that playing never outruns the pictures.
    let due = playback.step.filter(|_| *player.is_playing && !asked.is_pending());
    use_effect_with((due, playback.speed, player.steps), {
        let player = player.clone();
        move |&(due, speed, _)| {
            let timer = due.and_then(|step| player.tick(step, speed));
            move || drop(timer)
        }
    });
    // The value is set here and not as an attribute, because the browser would clamp it to the old maximum.
    use_effect({
        let (slider, step) = (slider.clone(), playback.step.unwrap_or(0));
        move || {
            let stale = slider.cast::<HtmlInputElement>().filter(|slider| slider.value_as_number() != step as f64);
            stale.iter().for_each(|slider| slider.set_value_as_number(step as f64));
        }
    });
    // The callback stays the same, so that the buttons are not rendered again at every step.
    let latest = use_mut_ref(|| player.clone());
    latest.replace(player.clone());
    let on_command = use_callback((), move |command, ()| Player::clone(&latest.borrow()).obey(command));
    let longest_status = use_memo(player.steps, |_| Cell::new(0));
    let Some(played) = played else {
        return match asked.failure() {
            Some(failure) if failure.origin().is_none() => html! {
                <div class="playback">
                    <span class="note">{format!("No playback: {failure}.")}</span>
                    if playback.parallel { {parallel_toggle(&app)} }
                </div>
            },
            _ => Html::default(),
        };
    };
    let (keys, scrubbed) = (player.clone(), player.clone());
    let oninput = move |event: InputEvent| {
        scrubbed.obey(Command::GoTo(event.target_unchecked_into::<HtmlInputElement>().value_as_number() as u64));
    };
    let status = played.status();
    // The status never shrinks during a run, so that the slider beside it stays still while it is dragged.
    let usual = 2 * words::number(played.steps as f64).len() + ROOM_FOR_INSTANCE;
    longest_status.set(longest_status.get().max(usual).max(status.chars().count()));
    let (letters, wraps) = (longest_status.get(), longest_status.get() > MOST_LETTERS_IN_A_LINE);
    html! {
        <div class="playback" role="group" aria-label="Playback" onkeydown={move |event| keys.key(&event)}>
            <Transport is_playing={*player.is_playing} {on_command} />
            <span class="track">
                <input class="island" type="range" ref={slider} aria-label="Tick" aria-valuetext={status.clone()} min="0"
                    max={played.steps.to_string()} {oninput} />
            </span>
            <span class={classes!("playback-status", wraps.then_some("wraps"))} style={format!("--letters:{letters}")} aria-live={if *player.is_playing { "off" } else { "polite" }}>
                <span class="island">
                    if let Some(step) = played.selected_step.filter(|&step| Some(step) != played.step) {
                        <button onclick={player.on(Command::GoTo(step))}>
                            {format!("Go to its tick, {}", words::number(step as f64 + 1.0))}
                        </button>
                    } else {
                        {status}
                    }
                </span>
            </span>
            if played.has_parallel_mode { {parallel_toggle(&app)} }
            <SpeedMenu />
            <span class={classes!(playback.step.is_none().then_some("playback-idle"))}>
                {LEAVE.button("Leave playback", player.on(Command::Leave))}
            </span>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct TransportProps {
    is_playing: bool,
    on_command: Callback<Command>,
}

#[function_component]
fn Transport(props: &TransportProps) -> Html {
    let (icon, name) = if props.is_playing { (PAUSE, "Pause") } else { (PLAY, "Play") };
    let buttons = [
        (START, "First tick", Command::GoTo(0)),
        (Icon::BACK, "Previous tick", Command::Back),
        (icon, name, Command::PlayOrPause),
        (Icon::FORWARD, "Next tick", Command::Forward),
    ];
    buttons
        .into_iter()
        .map(|(icon, name, command)| icon.button(name, props.on_command.reform(move |_| command)))
        .collect()
}

fn parallel_toggle(app: &App) -> Html {
    let on_change = app.on(|document, parallel| {
        let playback = &mut document.view.playback;
        (playback.parallel, playback.step) = (parallel, Some(0));
    });
    html! { <Toggle label="parallel" checked={app.document.view.playback.parallel} {on_change} /> }
}

#[function_component]
fn SpeedMenu() -> Html {
    let app = use_app();
    let speed = app.document.view.playback.speed;
    let options = Vec::from_iter(SPEEDS.map(|(_, name)| name.to_owned()));
    let selected = SPEEDS.iter().position(|(offered, _)| *offered == speed).unwrap_or(1);
    let on_change = app.on(|document, choice: usize| document.view.playback.speed = SPEEDS[choice].0);
    html! { <Menu label="Playback speed" icon={Icon::MORE}><Select label="Speed" {options} {selected} {on_change} /></Menu> }
}
