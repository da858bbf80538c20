//! The text of a transformation script: one step a line, `#` starting a comment.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::source::{Diagnostic, Span};

/// Keeps every product of factors that a script can build small enough to draw.
const LARGEST_NUMBER: i64 = 1 << 20;
const MOST_STEPS: usize = 200;

const USAGE: [(&str, &str); 7] = [
    ("interchange", "interchange i j"),
    ("reverse", "reverse i"),
    ("skew", "skew j i 2"),
    ("shift", "shift S.i 1"),
    ("tile", "tile i 4 j 8"),
    ("fuse", "fuse S.i T.i"),
    ("distribute", "distribute i"),
];

/// `S_1.j`, or `j` alone.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct LoopName {
    pub statement: Option<String>,
    pub name: String,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Step {
    Interchange(LoopName, LoopName),
    Reverse(LoopName),
    /// The first loop runs over itself plus a multiple of the second.
    Skew(LoopName, LoopName, i64),
    /// Moves the named statement, or without one all that are in the loop.
    Shift(LoopName, i64),
    Tile(Vec<(LoopName, i64)>),
    Fuse(LoopName, LoopName),
    Distribute(LoopName),
}

/// The steps up to the first line that is none, each with its place; and what is wrong with that line.
pub(crate) fn parse(script: &str) -> (Vec<(Step, Span)>, Option<Diagnostic>) {
    let mut steps = Vec::new();
    for line in script.lines() {
        let code = line.split('#').next().unwrap_or_default();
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

pub(crate) fn loop_name(text: &str) -> Result<LoopName, Diagnostic> {
    Word::within(text, text).loop_name()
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

fn step(verb: Word, operands: &[Word], line: Span) -> Result<Step, Diagnostic> {
    Ok(match (verb.text, operands) {
        ("interchange", [a, b]) => Step::Interchange(a.loop_name()?, b.loop_name()?),
        ("reverse", [a]) => Step::Reverse(a.loop_name()?),
        ("skew", [a, b]) => Step::Skew(a.loop_name()?, b.loop_name()?, 1),
        ("skew", [a, b, factor]) => Step::Skew(a.loop_name()?, b.loop_name()?, factor.number()?),
        ("shift", [a, by]) => Step::Shift(a.loop_name()?, by.number()?),
        ("tile", [_, _, ..]) if operands.len().is_multiple_of(2) => {
            let sized = operands.chunks(2).map(|pair| Ok((pair[0].loop_name()?, pair[1].tile_size()?)));
            Step::Tile(sized.collect::<Result<_, Diagnostic>>()?)
        }
        ("fuse", [a, b]) => Step::Fuse(a.loop_name()?, b.loop_name()?),
        ("distribute", [a]) => Step::Distribute(a.loop_name()?),
        _ => {
            return Err(match USAGE.iter().find(|(name, _)| *name == verb.text) {
                Some((name, example)) => Diagnostic::error(line, format!("`{name}` is written like `{example}`")),
                None => {
                    let verbs = USAGE.map(|(name, _)| name).join(", ");
                    verb.error(format!("`{}` is not a step; the steps are {verbs}", verb.text))
                }
            });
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
