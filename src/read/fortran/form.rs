//! Blanks the comments of Fortran and joins its continued lines, without moving any character.
//!
//! In fixed form a `C` in column 1 starts a comment, a mark in column 6 continues the line before, and columns 73 to 80 may
//! number the card. In free form a line that ends in `&` is continued.

use crate::read::rewritten::lines_with_offsets;
use crate::scop::frame::{Directive, DirectiveKind};
use crate::source::Span;

const MARK: usize = 5;
const CARD: usize = 72;

pub(super) struct Joined {
    pub code: String,
    pub is_fixed_form: bool,
    pub directives: Vec<Directive>,
}

fn is_card_comment(line: &str) -> bool {
    line.starts_with(['c', 'C', '*'])
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
        || line.starts_with('#')
        || line.trim_start().starts_with('!') && continuation_mark(line).is_none()
}

/// Returns the offset of the mark with which a line of fixed form continues the one before.
fn continuation_mark(line: &str) -> Option<usize> {
    match line.as_bytes() {
        [b'\t', b'1'..=b'9', ..] => Some(1),
        [b' ', b' ', b' ', b' ', b' ', mark, ..] if mark.is_ascii_graphic() && *mark != b'0' => Some(MARK),
        _ => None,
    }
}

fn is_fixed_form(text: &str) -> bool {
    let mut lines = text.lines().filter(|line| !is_blank(line) && !is_card_comment(line)).peekable();
    let has_margin =
        |line: &str| line.chars().take(MARK).take_while(|it| *it != '\t').all(|it| it == ' ' || it.is_ascii_digit());
    let is_continued = |line: &str| {
        line.split('!')
            .next()
            .is_some_and(|code| code.trim_end().ends_with('&') && (7..=CARD).contains(&code.trim_end().len()))
    };
    // The margin of a pasted nest may happen to be five spaces, or end in the middle of a keyword.
    let starts_word = |line: &str| {
        continuation_mark(line) == Some(MARK)
            && ["do ", "end", "if "].iter().any(|word| line[MARK..].to_lowercase().starts_with(word))
    };
    let is_statement = |line: &str| {
        line.get(1..).is_some_and(|rest| rest.starts_with('(') && rest.contains(") =")) || line.starts_with("contains")
    };
    lines.peek().is_some_and(|first| continuation_mark(first).is_none())
        && lines.all(|line| has_margin(line) && !is_continued(line) && !starts_word(line))
        && !text.lines().any(|line| is_card_comment(line) && is_statement(line))
}

/// Tells whether a text is in fixed form and has a comment that is marked in column 1.
pub(in crate::read) fn is_commented_fixed_form(text: &str) -> bool {
    let is_comment = |line: &str| is_card_comment(line) && line[1..].chars().next().is_none_or(char::is_whitespace);
    text.lines().any(is_comment) && is_fixed_form(text)
}

/// Returns what kind of OpenMP or OpenACC directive a comment is, and whether it only continues another.
fn directive(line: &str) -> Option<(DirectiveKind, bool)> {
    let line = line.trim_start().get(1..)?.to_lowercase();
    let rest = line.strip_prefix("$omp").or(line.strip_prefix("$acc"))?;
    let words = Vec::from_iter(rest.split(|it: char| !it.is_alphabetic()).filter(|word| !word.is_empty()).take(3));
    let kind = match words[..] {
        ["end", "parallel", "do" | "loop"] | ["end", "simd", ..] => DirectiveKind::LoopEnd,
        ["parallel", "do" | "loop", ..] | ["simd", ..] => DirectiveKind::LoopPragma,
        _ => DirectiveKind::ThreadPragma,
    };
    Some((kind, !rest.starts_with([' ', '\t'])))
}

pub(super) fn joined(text: &str) -> Joined {
    let (is_fixed_form, mut code, mut directives) =
        (is_fixed_form(text), text.as_bytes().to_vec(), Vec::<Directive>::new());
    let (mut previous_end, mut is_continued, mut quote) = (0, false, None);
    for (offset, line) in lines_with_offsets(text) {
        let line = line.trim_end_matches('\n');
        let span = Span::new(offset, offset + line.len());
        if is_blank(line)
            || is_fixed_form && is_card_comment(line)
            || !is_fixed_form && line.trim_start().starts_with('!')
        {
            match (directive(line), directives.last_mut()) {
                (Some((_, is_marked)), Some(last)) if is_marked || text[..last.span.end].trim_end().ends_with('&') => {
                    last.span = last.span.to(span)
                }
                (Some((kind, _)), _) => directives.push(Directive { span, kind }),
                _ if line.starts_with("#if") => {
                    directives.push(Directive { span, kind: DirectiveKind::Conditional(1) })
                }
                _ if line.starts_with("#el") => {
                    directives.push(Directive { span, kind: DirectiveKind::Conditional(0) })
                }
                _ if line.starts_with("#endif") => {
                    directives.push(Directive { span, kind: DirectiveKind::Conditional(-1) })
                }
                _ => {}
            }
            code[span.start..span.end].fill(b' ');
            continue;
        }
        let leading =
            line.find(|it: char| !it.is_whitespace()).filter(|at| is_continued && line[*at..].starts_with('&'));
        let mark = if is_fixed_form { continuation_mark(line) } else { leading };
        let start = mark.map_or(0, |mark| mark + 1);
        if is_continued || mark.is_some() {
            code[previous_end..offset + start].fill(b' ');
        } else {
            quote = None;
        }
        let is_number = |field: &str| {
            field.trim_end().len() <= 8
                && field.trim().chars().all(|it| it.is_ascii_alphanumeric() || it == ' ' || it == '&')
        };
        let has_number = |field: &&str| {
            is_fixed_form
                && is_number(field)
                && (line[..CARD].ends_with(' ') || field.trim().len() == 8 || field.trim() == "&")
        };
        let card = if line.get(CARD..).filter(has_number).is_some() { &line[..CARD] } else { line };
        let is_comment = |&(_, letter): &(usize, char)| {
            quote = if quote == Some(letter) { None } else { quote.or(Some(letter).filter(|it| "'\"".contains(*it))) };
            letter == '!' && quote.is_none()
        };
        let statement =
            card[start..].char_indices().find(is_comment).map_or(card, |(at, _)| &card[..start + at]).trim_end();
        is_continued = !is_fixed_form && statement.len() > start && statement.ends_with('&');
        previous_end = offset + statement.len() - usize::from(is_continued);
        code[previous_end..span.end].fill(b' ');
        if is_fixed_form && line.starts_with("     0") {
            code[offset + MARK] = b' ';
        }
    }
    Joined { code: String::from_utf8_lossy(&code).into_owned(), is_fixed_form, directives }
}
