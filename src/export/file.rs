//! A view as the text of a file.

use serde::{Deserialize, Serialize};

use super::animation::animated_svg;
use super::figures::{self, Size};
use crate::document::Document;
use crate::scene::Scene;
use crate::scene::draw::{self, Theme};
use crate::session::{Lane, Query, Result, Session};
use crate::views::ViewName;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Language {
    Svg,
    Tikz,
}

impl Language {
    pub fn write(self, scene: &Scene, theme: Theme) -> String {
        match self {
            Language::Svg => draw::svg(scene, theme),
            Language::Tikz => draw::tikz(scene, theme),
        }
    }
}

/// Asks for the whole picture of a view, as `loopscope draw` makes it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Export {
    /// Only its view settings and its selection are used. Leave its text out, which the worker already has.
    pub settings: Document,
    pub view: ViewName,
    pub language: Language,
    /// Asks for the whole playback as an animated SVG, instead of one picture.
    pub is_animated: bool,
    pub theme: Theme,
}

impl Query for Export {
    type Answer = String;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &Session) -> Result<String> {
        if self.is_animated {
            return animated_svg(session, &self.settings, self.view, Size::default(), self.theme);
        }
        let scene = figures::scene(session, &self.settings, self.view, Size::default())?;
        Ok(self.language.write(&scene, self.theme))
    }
}
