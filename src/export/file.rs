//! A view as the text of a file.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::animation::animated_svg;
use super::figures::{self, Size};
use crate::analysis::passes::{Version, dump_of, shown_version};
use crate::analysis::program::reading;
use crate::cfg::text::demangled;
use crate::document::Document;
use crate::scene::Scene;
use crate::scene::draw::{self, Theme};
use crate::session::{Lane, Query, Result, Session};
use crate::views::ViewName;
use crate::views::cfg::variable::VariableFacts;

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

#[derive(Serialize, Deserialize)]
pub(crate) struct Exported {
    /// The file's name without its ending.
    pub stem: String,
    pub text: String,
}

/// Returns the name of the procedure in letters that any file system takes, or else the name of the view.
pub(crate) fn file_stem(view: ViewName, procedure: Option<&str>) -> String {
    const MOST_LETTERS: usize = 80;
    let name = demangled(procedure.unwrap_or_default());
    let words = name.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| !word.is_empty()).join("-");
    if words.is_empty() { <&str>::from(view).into() } else { words.chars().take(MOST_LETTERS).collect() }
}

impl Query for Export {
    type Answer = Exported;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &Session) -> Result<Exported> {
        let procedure = match self.view {
            ViewName::Cfg => shown_version(session, &self.settings.version())?,
            _ => None,
        };
        let name = procedure.as_ref().map(|procedure| procedure.name.clone());
        // The page shows another procedure when the chosen one has been renamed, and that one is meant.
        let mut settings = self.settings.clone();
        settings.view.procedure.clone_from(&name);
        // The same goes for a pass that is gone, and for a clicked name that is no variable.
        let (reading, cfg) = (reading(session), &mut settings.view.cfg);
        cfg.pass = cfg.pass.and_then(|_| Some(dump_of(&reading, procedure.as_deref()?)?.pass));
        let version = Version { procedure: name.clone(), pass: cfg.pass };
        cfg.variable.take_if(|name| {
            !VariableFacts { version, name: name.clone(), selected: None }.answer(session).is_ok_and(|it| it.is_some())
        });
        Ok(Exported { stem: file_stem(self.view, name.as_deref()), text: self.text(session, &settings)? })
    }
}

impl Export {
    fn text(&self, session: &Session, settings: &Document) -> Result<String> {
        if self.is_animated {
            return animated_svg(session, settings, self.view, Size::default(), self.theme);
        }
        let scene = figures::scene(session, settings, self.view, Size::default())?;
        Ok(self.language.write(&scene, self.theme))
    }
}
