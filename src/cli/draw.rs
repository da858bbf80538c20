//! `loopscope draw`: a view as a picture.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::input::Source;
use super::output::{self, Error};
use super::view_flags::ViewFlags;
use crate::analysis::runs::moment;
use crate::export::animation::animated_svg;
use crate::export::figures;
use crate::export::file::Language;
use crate::scene::draw::Theme;
use crate::views::ViewName;

#[derive(Args)]
pub(super) struct Draw {
    #[command(flatten)]
    source: Source,

    /// What to draw; by default a program's domain, or a graph's control flow
    #[arg(long, value_enum)]
    view: Option<View>,

    /// The file to write; by default standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// By default as the ending of OUT says, and else SVG
    #[arg(long, value_enum)]
    format: Option<Format>,

    /// Use the colours for a dark background
    #[arg(long)]
    dark: bool,

    /// Draw all nests, and large constant bounds at their full size
    #[arg(long)]
    as_written: bool,

    /// In pixels; by default as the picture needs
    #[arg(long, value_parser = clap::value_parser!(u16).range(100..))]
    width: Option<u16>,

    /// In pixels; by default as the picture needs
    #[arg(long, value_parser = clap::value_parser!(u16).range(100..))]
    height: Option<u16>,

    #[command(flatten)]
    settings: ViewFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum View {
    Domain,
    Dependences,
    Schedule,
    Cfg,
    Memory,
    Code,
    Cache,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Svg,
    Png,
    Tikz,
    /// The whole playback, in a loop
    AnimatedSvg,
}

impl Draw {
    pub fn run(self) -> Result<(), Error> {
        let format = self.format()?;
        self.source.with(|session, mut document| {
            self.settings.apply(&mut document);
            let view = match self.view {
                Some(View::Domain) => ViewName::Domain,
                Some(View::Dependences) => ViewName::Dependences,
                Some(View::Schedule) => ViewName::Schedule,
                Some(View::Cfg) => ViewName::Cfg,
                Some(View::Memory) => ViewName::Memory,
                Some(View::Code) => ViewName::Code,
                Some(View::Cache) => ViewName::Cache,
                None => figures::first_view(session, &document.view),
            };
            if !self.as_written {
                document = figures::fitted_unless_framed(&document, view);
            }
            let session = &session.about(&document);
            let size = figures::Size { width: self.width.map(f32::from), height: self.height.map(f32::from) };
            let theme = if self.dark { Theme::Dark } else { Theme::Light };
            // A picture would quietly leave out a step that cannot be played, but a flag that has no effect is an error.
            if let Some(position) = document.view.playback.position() {
                moment(session, position, document.view.bookkeeping)?;
            }
            let written = |language: Language| {
                figures::scene(session, &document, view, size).map(|scene| language.write(&scene, theme))
            };
            let content = match format {
                Format::Svg => written(Language::Svg)?.into_bytes(),
                Format::Png => super::png::from_svg(&written(Language::Svg)?)?,
                Format::Tikz => written(Language::Tikz)?.into_bytes(),
                Format::AnimatedSvg => animated_svg(session, &document, view, size, theme)?.into_bytes(),
            };
            output::save(self.output.as_deref(), &content)
        })
    }

    fn format(&self) -> Result<Format, Error> {
        let ending = self.output.as_ref().and_then(|path| Some(path.extension()?.to_str()?.to_ascii_lowercase()));
        match ending.as_deref() {
            Some(ending @ ("jpg" | "jpeg" | "gif" | "pdf")) => {
                Err(Error::Usage(format!("draw writes SVG, PNG and TikZ, not .{ending}")))
            }
            Some("png") => Ok(self.format.unwrap_or(Format::Png)),
            Some("tex" | "tikz") => Ok(self.format.unwrap_or(Format::Tikz)),
            _ => Ok(self.format.unwrap_or(Format::Svg)),
        }
    }
}
