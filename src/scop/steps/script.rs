//! Parses transformation scripts. Line breaks and `;` separate steps, and `#` starts a comment. A step goes on in the next
//! line after a comma.

use std::str::FromStr;

use itertools::Itertools;
use strum::{Display, EnumString, VariantNames};

use super::step::{LoopName, Operand, Step};
use crate::source::{Diagnostic, Span};

type Parsed<T> = Result<T, Diagnostic>;

/// Factors, shifts and tile sizes are limited so that a transformed domain can still be drawn.
const LARGEST_NUMBER: i64 = 1 << 20;
const MOST_COPIES: i64 = 64;
pub(super) const MOST_STEPS: usize = 200;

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
    Matrix,
    Schedule,
    Reorder,
    Split,
    Unroll,
    Jam,
    #[strum(to_string = "vectorise", serialize = "vectorize")]
    Vectorise,
    Reassociate,
}

impl Verb {
    /// Returns operands that show how the step is written.
    fn example_operands(self) -> &'static str {
        match self {
            Verb::Interchange => " i j",
            Verb::Reverse | Verb::Distribute | Verb::Vectorise => " i",
            Verb::Skew => " j i 2",
            Verb::Shift => " S.i 1",
            Verb::Tile => " i 4 j 8",
            Verb::Fuse => " S.i T.i",
            Verb::Matrix => " i j [1 1] [1 -1]",
            Verb::Schedule => " S (0, i), T (1, i + j, j)",
            Verb::Reorder => " T S",
            Verb::Split => " i n - 1",
            Verb::Unroll | Verb::Jam => " i 4",
            Verb::Reassociate => "",
        }
    }
}

impl FromStr for LoopName {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Parsed<LoopName> {
        Word { text, start: 0 }.loop_name()
    }
}

/// Parses a script up to its first faulty step, so that the steps before it can still be shown.
pub(crate) fn parse(script: &str) -> (Vec<(Step, Span)>, Option<Diagnostic>) {
    let (code, mut steps) = (without_comments(script), Vec::new());
    let mut last = ' ';
    let ends_a_step = |c: char| {
        let is_end = c == ';' || c == '\n' && last != ',';
        last = if c.is_whitespace() { last } else { c };
        is_end
    };
    let whole = Word { text: &code, start: 0 };
    for line in whole.split(ends_a_step) {
        if steps.len() == MOST_STEPS {
            return (steps, Some(line.error(format!("a script can have at most {MOST_STEPS} steps"))));
        }
        match step(line) {
            Ok(step) => steps.push((step, line.span())),
            Err(error) => return (steps, Some(error)),
        }
    }
    (steps, None)
}

/// Puts spaces in the place of comments and byte order marks, so that all else keeps its position.
fn without_comments(script: &str) -> String {
    let blanked = |line: &str| match line.split_once('#') {
        Some((code, comment)) => format!("{code} {}", " ".repeat(comment.len())),
        None => line.to_owned(),
    };
    script.replace('\u{feff}', "   ").split('\n').map(blanked).join("\n")
}

/// Returns `script` with `steps` added at its end.
pub(crate) fn extended(script: &str, steps: &[Step]) -> String {
    let kept = Some(script.trim_end().to_owned()).filter(|kept| !kept.is_empty());
    Vec::from_iter(kept.into_iter().chain(steps.iter().map(Step::to_string))).join("\n")
}

/// Tells whether the script allows the terms of reductions to change places.
pub(crate) fn reassociates(script: &str) -> bool {
    parse(script).0.iter().any(|(step, _)| *step == Step::Reassociate)
}

/// Returns `script` with `reassociate` as its first step, or without that step.
#[cfg(any(test, target_arch = "wasm32"))]
pub(crate) fn with_reassociation(script: &str, is_allowed: bool) -> String {
    let mut rest = script.to_owned();
    for (_, span) in parse(script).0.iter().rev().filter(|(step, _)| *step == Step::Reassociate) {
        let separator = usize::from(rest[span.end..].starts_with(['\n', ';']));
        rest.replace_range(span.start..span.end + separator, "");
    }
    if is_allowed { format!("{}\n{rest}", Step::Reassociate).trim_end().to_owned() } else { rest }
}

/// A piece of the script.
#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a str,
    start: usize,
}

impl<'a> Word<'a> {
    /// Returns `text`, which must be a slice of this word, without the space around it.
    fn part(self, text: &'a str) -> Word<'a> {
        let text = text.trim();
        Word { text, start: self.start + text.as_ptr().addr() - self.text.as_ptr().addr() }
    }

    /// Returns the parts between the separators that are not empty.
    fn split(self, is_separator: impl FnMut(char) -> bool) -> Vec<Word<'a>> {
        self.text.split(is_separator).map(|text| self.part(text)).filter(|word| !word.text.is_empty()).collect()
    }

    /// Splits at the commas outside parentheses.
    fn list(self) -> Vec<Word<'a>> {
        let mut depth = 0;
        self.split(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c == ',' && depth == 0
        })
    }

    /// Returns what follows `word`, which is a part of this.
    fn after(self, word: Word) -> Word<'a> {
        self.part(&self.text[word.span().end - self.start..])
    }

    fn span(self) -> Span {
        Span::new(self.start, self.start + self.text.len())
    }

    fn operand(self) -> Operand {
        Operand { text: self.text.split_whitespace().join(" "), span: self.span() }
    }

    fn loop_name(self) -> Parsed<LoopName> {
        let (statement, name) = match self.text.rsplit_once('.') {
            Some((statement, name)) => (Some(statement.to_owned()), name),
            None => (None, self.text),
        };
        let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '\'');
        if !is_name {
            return Err(self.error(format!("expected a loop, such as `i` or `S.i`, but found `{}`", self.text)));
        }
        Ok(LoopName { statement, name: name.to_owned(), span: self.span() })
    }

    fn number(self) -> Parsed<i64> {
        match self.text.replace('−', "-").parse::<i128>() {
            Ok(number) if number.unsigned_abs() <= LARGEST_NUMBER as u128 => Ok(number as i64),
            Ok(_) => Err(self.error(format!("a number in a step lies between -{LARGEST_NUMBER} and {LARGEST_NUMBER}"))),
            Err(_) => Err(self.error(format!("expected a whole number, but found `{}`", self.text))),
        }
    }

    fn tile_size(self) -> Parsed<i64> {
        let size = self.number()?;
        if size < 1 { Err(self.error("a tile's size is at least 1".into())) } else { Ok(size) }
    }

    fn copies(self) -> Parsed<i64> {
        let fitting = Some(self.number()?).filter(|copies| (2..=MOST_COPIES).contains(copies));
        fitting.ok_or_else(|| self.error(format!("a loop is unrolled by a factor from 2 to {MOST_COPIES}")))
    }

    fn error(self, message: String) -> Diagnostic {
        Diagnostic::error(self.span(), message)
    }
}

fn step(line: Word) -> Parsed<Step> {
    let words = line.split(char::is_whitespace);
    let (first, operands, rest) = (words[0], &words[1..], line.after(words[0]));
    let Ok(verb) = first.text.parse::<Verb>() else {
        let verbs = Verb::VARIANTS.join(", ");
        return Err(first.error(format!("`{}` is not a step; the steps are {verbs}", first.text)));
    };
    let misuse = || line.error(format!("`{verb}` is written like `{verb}{}`", verb.example_operands()));
    let statements = |words: &[Word]| words.iter().map(|word| word.operand()).collect();
    Ok(match (verb, operands) {
        (Verb::Interchange, [a, b]) => Step::Interchange(a.loop_name()?, b.loop_name()?),
        (Verb::Reverse, [a]) => Step::Reverse(a.loop_name()?),
        (Verb::Skew, [a, b]) => Step::Skew(a.loop_name()?, b.loop_name()?, 1),
        (Verb::Skew, [a, b, factor]) => Step::Skew(a.loop_name()?, b.loop_name()?, factor.number()?),
        (Verb::Shift, [a, by]) => Step::Shift(a.loop_name()?, by.number()?),
        (Verb::Tile, _) => tile(operands)?.ok_or_else(misuse)?,
        (Verb::Fuse, [a, b]) => Step::Fuse(a.loop_name()?, b.loop_name()?),
        (Verb::Distribute, [a]) => Step::Distribute(a.loop_name()?, Vec::new()),
        (Verb::Distribute, [a, at, _, ..]) if at.text == "at" => {
            Step::Distribute(a.loop_name()?, statements(&operands[2..]))
        }
        (Verb::Matrix, _) => matrix(rest)?.ok_or_else(misuse)?,
        (Verb::Schedule, [_, ..]) => {
            Step::Schedule(rest.list().into_iter().map(time).collect::<Option<_>>().ok_or_else(misuse)?)
        }
        (Verb::Reorder, [_, _, ..]) => Step::Reorder(statements(operands)),
        (Verb::Split, [a, _, ..]) => Step::Split(a.loop_name()?, line.after(*a).operand()),
        (Verb::Unroll, [a, factor]) => Step::Unroll(a.loop_name()?, factor.copies()?),
        (Verb::Jam, [a, factor]) => Step::Jam(a.loop_name()?, factor.copies()?),
        (Verb::Vectorise, [a]) => Step::Vectorise(a.loop_name()?),
        (Verb::Reassociate, []) => Step::Reassociate,
        _ => return Err(misuse()),
    })
}

fn tile(operands: &[Word]) -> Parsed<Option<Step>> {
    let (sized, drawn) = match operands {
        [sized @ .., opening, size] if opening.text == "(drawn" && size.text.ends_with(')') => {
            (sized, Some(size.part(&size.text[..size.text.len() - 1]).tile_size()?))
        }
        sized => (sized, None),
    };
    if sized.is_empty() || !sized.len().is_multiple_of(2) {
        return Ok(None);
    }
    let loops = sized.chunks(2).map(|pair| Ok((pair[0].loop_name()?, pair[1].tile_size()?)));
    Ok(Some(Step::Tile(loops.collect::<Parsed<_>>()?, drawn)))
}

/// Reads `i j [1 1] [1 -1]`. Commas and brackets around the whole may be there too, as in `[[1, 1], [1, -1]]`.
fn matrix(operands: Word) -> Parsed<Option<Step>> {
    let Some(opening) = operands.text.find('[').filter(|_| operands.text.ends_with(']')) else { return Ok(None) };
    let is_gap = |c: char| c.is_whitespace() || c == ',' || c == '[';
    let (names, entries) = operands.text.split_at(opening);
    let (names, entries) = (operands.part(names).split(is_gap), operands.part(entries));
    let rows = entries.split(|c| c == ']').into_iter().map(|row| row.split(is_gap)).filter(|row| !row.is_empty());
    let rows: Vec<Vec<i64>> = rows.map(|row| row.into_iter().map(Word::number).collect()).collect::<Parsed<_>>()?;
    let size = names.len();
    if size > 0 && (rows.len() != size || rows.iter().any(|row| row.len() != size)) {
        return Err(entries.error(format!("for these loops the matrix has to be {size} by {size}")));
    }
    let names: Vec<LoopName> = names.into_iter().map(Word::loop_name).try_collect()?;
    Ok((size > 0).then(|| Step::Matrix(names.into_iter().zip(rows).collect())))
}

/// Reads `S (0, i)`.
fn time(word: Word) -> Option<(Operand, Vec<Operand>)> {
    let (name, entries) = word.text.strip_suffix(')')?.split_once('(')?;
    Some((word.part(name).operand(), word.part(entries).list().into_iter().map(Word::operand).collect()))
}
