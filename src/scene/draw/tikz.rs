//! A scene as a TikZ picture, through a plotters backend. It needs only `\usepackage{tikz}`, in any TeX engine.

use std::convert::Infallible;

use plotters_backend::text_anchor::HPos;
use plotters_backend::{BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind};

use super::{SUBPIXELS, Surface, Theme, paint};
use crate::scene::Scene;

const POINTS_PER_UNIT: f32 = 0.75 / SUBPIXELS;

pub(crate) fn tikz(scene: &Scene, theme: Theme) -> String {
    let size = ((scene.width * SUBPIXELS) as u32, (scene.height * SUBPIXELS) as u32);
    let mut backend = Tikz { size, colours: Vec::new(), commands: String::new() };
    paint(scene, theme, f32::INFINITY, &mut backend).expect("writing to a string cannot fail");

    let mut picture = String::from("% Drawn by loopscope. Needs \\usepackage{tikz}.\n");
    picture += "\\begin{tikzpicture}[x=1pt, y=-1pt, line join=round, \
                every node/.style={inner sep=0, font=\\fontsize{10}{10}\\ttfamily, transform shape}]\n";
    for (index, (red, green, blue)) in backend.colours.iter().enumerate() {
        picture += &format!("\\definecolor{{c{index}}}{{RGB}}{{{red},{green},{blue}}}\n");
    }
    picture += &format!("\\clip (0,0) rectangle {};\n", place((size.0 as i32, size.1 as i32)));
    picture + &backend.commands + "\\end{tikzpicture}\n"
}

struct Tikz {
    size: (u32, u32),
    colours: Vec<(u8, u8, u8)>,
    commands: String,
}

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

/// Converts backend units to TeX points. TeX cannot compute with lengths beyond 16383 pt, so they are limited. Only a
/// zoomed picture has such coordinates, and they lie far outside the visible part.
fn length(units: i32) -> f32 {
    ((units as f32 * POINTS_PER_UNIT).clamp(-8000.0, 8000.0) * 100.0).round() / 100.0
}

fn place((x, y): BackendCoord) -> String {
    format!("({},{})", length(x), length(y))
}

fn polyline(points: impl IntoIterator<Item = BackendCoord>) -> String {
    points.into_iter().map(place).collect::<Vec<_>>().join(" -- ")
}

impl Tikz {
    fn colour(&mut self, BackendColor { rgb, alpha }: BackendColor) -> String {
        let index = self.colours.iter().position(|known| *known == rgb).unwrap_or_else(|| {
            self.colours.push(rgb);
            self.colours.len() - 1
        });
        if alpha < 1.0 { format!("c{index}, opacity={}", alpha as f32) } else { format!("c{index}") }
    }

    fn path(&mut self, path: &str, style: &impl BackendStyle, filled: bool) -> Drawn {
        let colour = self.colour(style.color());
        self.commands += &match filled {
            true => format!("\\fill[{colour}] {path};\n"),
            false => format!("\\draw[{colour}, line width={}pt] {path};\n", length(style.stroke_width() as i32)),
        };
        Ok(())
    }
}

impl Surface for Tikz {}

impl DrawingBackend for Tikz {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_rect<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S, filled: bool) -> Drawn {
        self.path(&format!("{} rectangle {}", place(from), place(to)), style, filled)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, points: I, style: &S) -> Drawn {
        self.path(&polyline(points), style, false)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, corners: I, style: &S) -> Drawn {
        self.path(&polyline(corners), style, true)
    }

    fn draw_circle<S: BackendStyle>(&mut self, centre: BackendCoord, radius: u32, style: &S, filled: bool) -> Drawn {
        self.path(&format!("{} circle[radius={}pt]", place(centre), length(radius as i32)), style, filled)
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawn {
        // A label of thousands of letters would be wider than TeX can measure.
        const MOST_LETTERS: usize = 1000;
        // The text is set at 10 pt and scaled, which also works with fonts that come in only a few sizes. It is
        // enlarged by a tenth because TeX's typewriter font is narrower than the layout assumes.
        let scale = (length(style.size() as i32) * 11.0).round() / 100.0;
        let anchor = match style.anchor().h_pos {
            HPos::Left => "mid west",
            HPos::Center => "mid",
            HPos::Right => "mid east",
        };
        let (colour, text) =
            (self.colour(style.color()), text.chars().take(MOST_LETTERS).map(letter).collect::<String>());
        self.commands += &format!("\\node[{colour}, anchor={anchor}, scale={scale}] at {} {{{text}}};\n", place(at));
        Ok(())
    }
}

#[rustfmt::skip]
const SYMBOLS: &[(char, &str)] = &[
    ('≤', "\\leq"), ('≥', "\\geq"), ('≠', "\\neq"), ('−', "-"), ('–', "-"), ('—', "-"), ('×', "\\times"), ('·', "\\cdot"),
    ('→', "\\rightarrow"), ('←', "\\leftarrow"), ('↑', "\\uparrow"), ('↓', "\\downarrow"), ('↦', "\\mapsto"),
    ('∞', "\\infty"), ('…', "\\ldots"), ('⌊', "\\lfloor"), ('⌋', "\\rfloor"), ('⌈', "\\lceil"), ('⌉', "\\rceil"),
    ('∧', "\\wedge"), ('∨', "\\vee"), ('¬', "\\neg"), ('≡', "\\equiv"), ('≈', "\\approx"), ('∈', "\\in"), ('±', "\\pm"),
    ('′', "'"), ('’', "'"), ('‘', "'"), ('“', "''"), ('”', "''"), ('²', "^2"), ('³', "^3"), ('°', "^\\circ"),
    ('⁴', "^4"), ('⁵', "^5"), ('⁶', "^6"), ('φ', "\\varphi"), ('∅', "\\emptyset"), ('∪', "\\cup"), ('◆', "\\diamond"),
    ('●', "\\bullet"), ('▲', "\\bigtriangleup"), ('▼', "\\bigtriangledown"), ('▾', "\\bigtriangledown"), ('▸', "\\triangleright"),
    ('₀', "_0"), ('₁', "_1"), ('₂', "_2"), ('₃', "_3"), ('₄', "_4"),
    ('₅', "_5"), ('₆', "_6"), ('₇', "_7"), ('₈', "_8"), ('₉', "_9"),
];

/// Escapes one character of a label, so that nothing in the label can act as a TeX command.
fn letter(letter: char) -> String {
    match letter {
        ' ' => "\\ ".to_owned(),
        'a'..='z' | 'A'..='Z' | '0'..='9' | '(' | ')' | '[' | ']' | '+' | '*' | '/' | '=' | '.' => letter.into(),
        // Writing punctuation by its code also avoids ligatures and babel's active characters.
        '!'..='~' => format!("{{\\char{}}}", u32::from(letter)),
        _ => match SYMBOLS.iter().find(|(symbol, _)| *symbol == letter) {
            Some((_, command)) => format!("\\makebox[0.525em]{{\\scalebox{{0.8}}{{${command}$}}}}"),
            None => "{\\char63}".to_owned(),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_cannot_hold_a_command() {
        let written: String = "\\input{x}%".chars().map(letter).collect();
        assert_eq!(written, "{\\char92}input{\\char123}x{\\char125}{\\char37}");
    }

    #[test]
    fn lengths_stay_within_what_tex_can_add() {
        assert_eq!(place((100, i32::MIN)), "(7.5,-8000)");
    }
}
