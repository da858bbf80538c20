//! A view as the text of a file.

use serde::{Deserialize, Serialize};

use super::figures;
use crate::document::{Document, ViewName};
use crate::scene::Scene;
use crate::scene::draw::{self, Theme};
use crate::session::{Lane, Query, Result, Session};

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

/// The whole picture of a view, as `loopscope draw` makes it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Export {
    /// The JSON of a document, for its view settings and its selection.
    pub settings: String,
    pub view: ViewName,
    pub language: Language,
    /// The whole playback as an SVG, in place of one picture.
    pub is_animated: bool,
    pub theme: Theme,
}

impl Query for Export {
    type Answer = String;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &mut Session) -> Result<String> {
        let document = Document::from_json(&self.settings)?;
        if self.is_animated {
            return super::animation::animated_svg(session, &document, self.view, (None, None), self.theme);
        }
        let scene = figures::scene(session, &document, self.view, (None, None))?;
        Ok(self.language.write(&scene, self.theme))
    }
}
