//! Which step a command or the clock moves playback to. A run of `steps` steps is over at step `steps`.

/// At speed zero, a long run is played in this many frames.
const FRAMES_IN_TEN_SECONDS: u64 = 300;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Command {
    PlayOrPause,
    Back,
    Forward,
    GoTo(u64),
    Leave,
}

impl Command {
    /// Returns the step after this command. `None` is playback being off.
    pub fn apply(self, step: Option<u64>, steps: u64) -> Option<u64> {
        let step = step.map(|step| step.min(steps));
        let next = match self {
            Command::PlayOrPause => step.filter(|&step| step < steps).unwrap_or(0),
            Command::Back => step.unwrap_or(0).saturating_sub(1),
            Command::Forward => step.map_or(0, |step| step + 1),
            Command::GoTo(step) => step,
            Command::Leave => return None,
        };
        Some(next.min(steps))
    }
}

/// While playing: the next step to show, and when.
#[derive(Debug, PartialEq)]
pub(crate) struct Tick {
    pub step: u64,
    pub milliseconds: u32,
}

/// Returns `None` once the run is over. `speed` is as in [`super::settings::Playback`].
pub(crate) fn next_tick(step: u64, steps: u64, speed: u32) -> Option<Tick> {
    (step < steps).then(|| match speed {
        0 => Tick {
            step: steps.min(step + steps.div_ceil(FRAMES_IN_TEN_SECONDS)),
            milliseconds: 10_000 / steps.min(FRAMES_IN_TEN_SECONDS) as u32,
        },
        _ => Tick { step: step + 1, milliseconds: 1000 / speed },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_stay_within_the_run() {
        for (command, step, expected) in [
            (Command::Forward, None, Some(0)),
            (Command::Forward, Some(5), Some(5)),
            (Command::Back, Some(0), Some(0)),
            (Command::Back, Some(99), Some(4)),
            (Command::PlayOrPause, Some(3), Some(3)),
            (Command::PlayOrPause, Some(5), Some(0)),
            (Command::GoTo(99), None, Some(5)),
            (Command::Leave, Some(2), None),
        ] {
            assert_eq!(command.apply(step, 5), expected, "{command:?} at {step:?}");
        }
    }

    #[test]
    fn at_speed_zero_any_run_takes_about_ten_seconds() {
        for steps in [1, 7, 300, 1_000_000] {
            let ticks =
                Vec::from_iter(std::iter::successors(next_tick(0, steps, 0), |tick| next_tick(tick.step, steps, 0)));
            assert_eq!(ticks.last().unwrap().step, steps);
            assert!((9_000..=10_000).contains(&ticks.iter().map(|tick| tick.milliseconds).sum::<u32>()), "{steps}");
        }
    }
}
