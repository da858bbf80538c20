//! The flags of `draw --view domain` and `--view dependences`.

use clap::Args;
use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};

use super::input::assignment;
use crate::document::Document;
use crate::scene::target::Target;
use crate::scop::deps::DependenceKind;
use crate::views::dependences::settings::Level;
use crate::views::domain::settings::{Arrangement, Coordinates, Nest, Turn};

#[derive(Args)]
#[command(next_help_heading = "Domain and dependence views")]
pub(super) struct DomainFlags {
    /// One to three iterators or loops, by name or position, for x, y and z
    #[arg(long, value_name = "X,Y,Z", value_delimiter = ',')]
    axes: Vec<String>,

    /// Hold a dimension that is no axis at one value, instead of projecting it away
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    slice: Vec<(String, i64)>,

    /// The nest that has this statement, or `all`; by default the one that shows most
    #[arg(long, value_name = "STATEMENT")]
    nest: Option<String>,

    /// `overlaid` or `side-by-side`; by default, whichever reads better
    #[arg(long, value_name = "HOW", value_parser = word::<Arrangement>)]
    statements: Option<Arrangement>,

    /// `original`, `loops` or `both`; by default, the loops once the schedule is changed
    #[arg(long, value_name = "WHICH", value_parser = word::<Coordinates>)]
    coordinates: Option<Coordinates>,

    /// Colour the instances by when they run
    #[arg(long, alias = "color-by-time")]
    colour_by_time: bool,

    /// Turn a picture of three axes, in degrees
    #[arg(long, value_name = "YAW,PITCH", value_parser = turn, allow_hyphen_values = true)]
    turn: Option<Turn>,

    /// The dependences to draw: any of `flow`, `raw`, `war` and `waw`, or `none`; by default `flow`
    #[arg(long, value_name = "KINDS", value_delimiter = ',', value_parser = kind)]
    arrows: Vec<Kind>,

    /// In the dependence graph, only the dependences of this level: a number such as `2`, `2+` for that and deeper ones, or
    /// `independent`
    #[arg(long)]
    level: Option<Level>,

    /// Only the dependences through this array
    #[arg(long, value_name = "ARRAY")]
    through: Option<String>,

    /// Only the dependences whose line, such as `flow A S0 -> S1 (1, 0)`, contains this
    #[arg(long, value_name = "TEXT")]
    dependence: Option<String>,

    /// Draw the arrows even where they are too many to read
    #[arg(long)]
    all_arrows: bool,

    /// Mark an instance, such as `S0(2, 3)`, with all that it needs and all that needs it
    #[arg(long, value_name = "INSTANCE", value_parser = instance)]
    instance: Option<Target>,
}

/// `None` for the word `none`.
#[derive(Clone)]
struct Kind(Option<DependenceKind>);

impl DomainFlags {
    pub fn apply(&self, document: &mut Document) {
        let settings = &mut document.view.domain;
        settings.axes.clone_from(&self.axes);
        settings.nest = self.nest.clone().map(Nest::named);
        settings.slices = self.slice.iter().cloned().collect();
        (settings.arrangement, settings.coordinates) = (self.statements, self.coordinates);
        (settings.colour_by_time, settings.turn) = (self.colour_by_time, self.turn.unwrap_or_default());
        if !self.arrows.is_empty() {
            settings.arrows.choose(self.arrows.iter().filter_map(|kind| kind.0).collect());
            document.view.dependences.kinds = Some(settings.arrows.kinds.clone());
        }
        document.view.dependences.level = self.level.unwrap_or_default();
        settings.arrows.array.clone_from(&self.through);
        settings.arrows.matching.clone_from(&self.dependence);
        settings.arrows.all = self.all_arrows;
        document.selection = self.instance.clone().or(document.selection.take());
    }
}

/// A setting, spelled as links spell it.
fn word<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    T::deserialize(StrDeserializer::new(text))
}

fn kind(text: &str) -> Result<Kind, &'static str> {
    match word(text) {
        _ if text == "none" => Ok(Kind(None)),
        Err(_) => Err("the kinds are flow, raw, war, waw and none"),
        Ok(kind) => Ok(Kind(Some(kind))),
    }
}

fn turn(text: &str) -> Result<Turn, &'static str> {
    let angles =
        text.split_once(',').and_then(|(yaw, pitch)| Some((yaw.trim().parse().ok()?, pitch.trim().parse().ok()?)));
    angles.map(|(yaw, pitch)| Turn { yaw, pitch }).ok_or("write two whole numbers of degrees, such as 30,20")
}

fn instance(text: &str) -> Result<Target, &'static str> {
    let parsed = || {
        let (name, values) = text.trim().strip_suffix([')', ']'])?.split_once(['(', '['])?;
        let point = values.split_terminator(',').map(|value| value.trim().parse().ok()).collect::<Option<_>>()?;
        Some(Target::Instance { statement: name.trim().to_owned(), point })
    };
    parsed().ok_or("write a statement and the values of its iterators, such as S0(2, 3)")
}
