//! Parses and prints transformation scripts. Line breaks and `;` separate steps, and `#` starts a comment.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use crate::source::{Diagnostic, Span};

/// Factors, shifts and tile sizes are limited so that a transformed domain can still be drawn.
const LARGEST_NUMBER: i64 = 1 << 20;
const MOST_STEPS: usize = 200;

/// The word that a step starts with.
#[derive(Clone, Copy, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
enum Verb {
    Interchange,
    Reverse,
    Skew,
    Shift,
    Tile,
    Fuse,
    Distribute,
}

impl Verb {
    /// Returns operands that show how the step is written.
    fn example_operands(self) -> &'static str {
        match self {
            Verb::Interchange => "i j",
            Verb::Reverse | Verb::Distribute => "i",
            Verb::Skew => "j i 2",
            Verb::Shift => "S.i 1",
            Verb::Tile => "i 4 j 8",
            Verb::Fuse => "S.i T.i",
        }
    }
}

/// A loop as a script names it: `j`, or `S_1.j` for the loop `j` around the statement `S_1`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct LoopName {
    pub statement: Option<String>,
    pub name: String,
    pub span: Span,
}

impl FromStr for LoopName {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<LoopName, Diagnostic> {
        Word::within(text, text).loop_name()
    }
}

/// One transformation of the loops.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Step {
    /// Swaps two loops of a perfect nest.
    Interchange(LoopName, LoopName),
    /// Runs a loop backwards.
    Reverse(LoopName),
    /// Adds a multiple of the second loop's iteration to that of the first loop.
    Skew(LoopName, LoopName, i64),
    /// Delays the named statement by some iterations. If no statement is named, it delays all those in the loop.
    Shift(LoopName, i64),
    /// Tiles adjacent loops of a perfect nest.
    Tile(Vec<(LoopName, i64)>),
    /// Merges two neighbouring loops.
    Fuse(LoopName, LoopName),
    /// Gives each part of a loop's body a loop of its own.
    Distribute(LoopName),
}

/// Parses a script up to its first faulty step, so that the steps before it can still be shown.
pub(crate) fn parse(script: &str) -> (Vec<(Step, Span)>, Option<Diagnostic>) {
    let mut steps = Vec::new();
    for code in script.lines().flat_map(|line| line.split('#').next().unwrap_or_default().split(';')) {
        let words = code.split(|c: char| c.is_whitespace() || c == '\u{feff}').filter(|word| !word.is_empty());
        let words: Vec<Word> = words.map(|word| Word::within(script, word)).collect();
        let (Some(first), Some(last)) = (words.first(), words.last()) else { continue };
        let span = first.span.to(last.span);
        if steps.len() == MOST_STEPS {
            return (steps, Some(Diagnostic::error(span, format!("a script can have at most {MOST_STEPS} steps"))));
        }
        match step(*first, &words[1..], span) {
            Ok(step) => steps.push((step, span)),
            Err(error) => return (steps, Some(error)),
        }
    }
    (steps, None)
}

/// Returns `script` with `steps` added at its end.
pub(crate) fn extended(script: &str, steps: &[Step]) -> String {
    let kept = Some(script.trim_end().to_owned()).filter(|kept| !kept.is_empty());
    Vec::from_iter(kept.into_iter().chain(steps.iter().map(Step::to_string))).join("\n")
}

#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a str,
    span: Span,
}

impl<'a> Word<'a> {
    /// Creates a word from `text`, which must be a slice of `script`.
    fn within(script: &str, text: &'a str) -> Word<'a> {
        let start = text.as_ptr().addr() - script.as_ptr().addr();
        Word { text, span: Span::new(start, start + text.len()) }
    }

    fn loop_name(self) -> Result<LoopName, Diagnostic> {
        let (statement, name) = match self.text.rsplit_once('.') {
            Some((statement, name)) => (Some(statement.to_owned()), name),
            None => (None, self.text),
        };
        let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '\'');
        if !is_name {
            return Err(self.error(format!("expected a loop, such as `i` or `S.i`, but found `{}`", self.text)));
        }
        Ok(LoopName { statement, name: name.to_owned(), span: self.span })
    }

    fn number(self) -> Result<i64, Diagnostic> {
        match self.text.replace('−', "-").parse::<i128>() {
            Ok(number) if number.unsigned_abs() <= LARGEST_NUMBER as u128 => Ok(number as i64),
            Ok(_) => Err(self.error(format!("a number in a step lies between -{LARGEST_NUMBER} and {LARGEST_NUMBER}"))),
            Err(_) => Err(self.error(format!("expected a whole number, but found `{}`", self.text))),
        }
    }

    fn tile_size(self) -> Result<i64, Diagnostic> {
        let size = self.number()?;
        if size < 1 { Err(self.error("a tile's size is at least 1".into())) } else { Ok(size) }
    }

    fn error(self, message: String) -> Diagnostic {
        Diagnostic::error(self.span, message)
    }
}

fn step(first: Word, operands: &[Word], line: Span) -> Result<Step, Diagnostic> {
    let Ok(verb) = first.text.parse() else {
        return Err(first.error(format!(
            "`{}` is not a step; the steps are {}",
            first.text,
            Verb::VARIANTS.join(", ")
        )));
    };
    Ok(match (verb, operands) {
        (Verb::Interchange, [a, b]) => Step::Interchange(a.loop_name()?, b.loop_name()?),
        (Verb::Reverse, [a]) => Step::Reverse(a.loop_name()?),
        (Verb::Skew, [a, b]) => Step::Skew(a.loop_name()?, b.loop_name()?, 1),
        (Verb::Skew, [a, b, factor]) => Step::Skew(a.loop_name()?, b.loop_name()?, factor.number()?),
        (Verb::Shift, [a, by]) => Step::Shift(a.loop_name()?, by.number()?),
        (Verb::Tile, [_, _, ..]) if operands.len().is_multiple_of(2) => {
            let sized = operands.chunks(2).map(|pair| Ok((pair[0].loop_name()?, pair[1].tile_size()?)));
            Step::Tile(sized.collect::<Result<_, Diagnostic>>()?)
        }
        (Verb::Fuse, [a, b]) => Step::Fuse(a.loop_name()?, b.loop_name()?),
        (Verb::Distribute, [a]) => Step::Distribute(a.loop_name()?),
        _ => {
            return Err(Diagnostic::error(
                line,
                format!("`{verb}` is written like `{verb} {}`", verb.example_operands()),
            ));
        }
    })
}

impl fmt::Display for LoopName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.statement {
            Some(statement) => write!(out, "{statement}.{}", self.name),
            None => out.write_str(&self.name),
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Step::Interchange(a, b) => write!(out, "interchange {a} {b}"),
            Step::Reverse(a) => write!(out, "reverse {a}"),
            Step::Skew(a, b, 1) => write!(out, "skew {a} {b}"),
            Step::Skew(a, b, factor) => write!(out, "skew {a} {b} {factor}"),
            Step::Shift(a, by) => write!(out, "shift {a} {by}"),
            Step::Tile(loops) => {
                out.write_str("tile")?;
                loops.iter().try_for_each(|(a, size)| write!(out, " {a} {size}"))
            }
            Step::Fuse(a, b) => write!(out, "fuse {a} {b}"),
            Step::Distribute(a) => write!(out, "distribute {a}"),
        }
    }
}
