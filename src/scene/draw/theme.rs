//! The colour of each role in the light and in the dark theme. The tables here list the light colour first.

use serde::{Deserialize, Serialize};

use crate::scene::Role;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Theme {
    #[default]
    Light,
    Dark,
}

pub(crate) type Rgb = (u8, u8, u8);

/// Formats a colour as `#rrggbb`.
pub(crate) fn css((red, green, blue): Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The categorical palette. It follows Okabe and Ito's palette for colour-blind readers, adjusted to contrast with each
/// background.
const SERIES: [[u32; 2]; 8] = [
    [0x0072b2, 0x5ab4f0],
    [0xd55e00, 0xff9447],
    [0x008f68, 0x35c99d],
    [0xb8569a, 0xe79bcb],
    [0xb58200, 0xe8d44d],
    [0x5546b0, 0xa79bff],
    [0x2f9bbf, 0x9fe3ee],
    [0x77664e, 0xc4b399],
];

/// The stops of the sequential scale. Their lightness moves steadily away from the background's, so that the scale can
/// also be read in a greyscale print.
const SCALE: [[u32; 2]; 5] =
    [[0xd9c53a, 0x5b4ba8], [0x5fb86a, 0x3a7fb8], [0x21918c, 0x27ad9b], [0x38598c, 0x7fd35f], [0x440f60, 0xfbe740]];

impl Theme {
    pub fn colour(self, role: Role) -> Rgb {
        self.pick(match role {
            Role::Background => [0xffffff, 0x15181e],
            Role::Surface => [0xf6f7f9, 0x20252e],
            Role::Text => [0x1c2128, 0xe6e9ee],
            Role::MutedText => [0x5b6472, 0x9ba5b4],
            Role::Grid => [0xe4e7ec, 0x2b313c],
            Role::Outline => [0x848d9b, 0x727d8e],
            Role::Tile => [0x66748a, 0x93a3bd],
            Role::Selection => [0x7a2fe0, 0xc9a2ff],
            Role::Warning => [0x9a5b00, 0xf2b84b],
            Role::Error => [0xd0182b, 0xff6470],
            Role::Series(series) => SERIES[usize::from(series) % SERIES.len()],
            Role::Scale(place) => return self.on_scale(place),
            Role::Read => SERIES[0],
            Role::Write | Role::FalseEdge => SERIES[1],
            Role::TrueEdge => SERIES[2],
            Role::BackEdge | Role::LoopRegion => SERIES[0],
        })
    }

    fn pick(self, light_and_dark: [u32; 2]) -> Rgb {
        let [_, red, green, blue] = light_and_dark[self as usize].to_be_bytes();
        (red, green, blue)
    }

    fn on_scale(self, place: u8) -> Rgb {
        let position = f32::from(place) / 255.0 * (SCALE.len() - 1) as f32;
        let stop = (position as usize).min(SCALE.len() - 2);
        let (low, high) = (self.pick(SCALE[stop]), self.pick(SCALE[stop + 1]));
        let mix = |low: u8, high: u8| {
            (f32::from(low) + (f32::from(high) - f32::from(low)) * (position - stop as f32)).round() as u8
        };
        (mix(low.0, high.0), mix(low.1, high.1), mix(low.2, high.2))
    }
}
