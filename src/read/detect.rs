//! Detects the format of a text from its content.
//!
//! Every format but C has a typical beginning, here called its signature: `digraph` for DOT, `{ S[i] :` for an isl set,
//! `{ "` for JSCoP. If the text starts with none, it may be an excerpt or follow a tool's messages, so its lines are
//! searched for one that only a single format has. What remains counts as C if it has any of C's punctuation.
//!
//! What a compiler prints may stand anywhere in a log, so [`printout`] goes by typical lines alone.

use super::Format;
use super::rewritten::{lines_with_offsets, skip_comments};
use super::{bril, fortran, gimple, iscc, llvm, mlir, polly, python, three_address};

const QUOTES: [char; 3] = ['"', '“', '”'];
const SINGLE_QUOTES: [char; 3] = ['\'', '‘', '’'];

/// Returns the format, and the index of the line at which the text in that format begins. A bare isl map is reported as
/// a set, because only parsing tells the two apart.
pub(super) fn detect(text: &str) -> (Format, usize) {
    let start = skip_comments(text);
    let format = signature(start);
    // A tool may print anything in front of OpenScop, so the tag overrides every signature but DOT's, in which it could
    // be part of a label.
    if format != Some(Format::Dot) && text.split('\n').any(|line| line.trim_start().starts_with("<OpenScop>")) {
        return (Format::Openscop, 0);
    }
    if let Some(format) = format {
        return (format, 0);
    }
    // An excerpt may begin anywhere, and a tool may print messages in front of its output.
    for (number, (offset, line)) in lines_with_offsets(text).enumerate() {
        if is_pet_line(line.trim_start()) {
            return (Format::Pet, 0);
        }
        if offset >= text.len() - start.len() && line.starts_with("digraph") && is_dot(&text[offset..]) {
            return (Format::Dot, number);
        }
        if matches!(line.trim(), "DOMAIN" | "SCATTERING") {
            return (Format::Openscop, 0);
        }
    }
    let has_c_marks = start.contains([';', '(', '{', '=', '[']) || text.trim_start().starts_with(['#', '/']);
    (if has_c_marks && !text.contains('\0') { Format::C } else { Format::Unknown }, 0)
}

/// Returns the format if the text is a compiler's printout, a script or a listing of instructions.
pub(super) fn printout(text: &str) -> Option<Format> {
    let start = skip_comments(text);
    if matches!(signature(start), Some(Format::Dot | Format::Pet | Format::Openscop | Format::Jscop)) {
        return None;
    }
    let mut found = None;
    let mut is_in_comment = false;
    for line in text.split('\n').map(str::trim) {
        is_in_comment = (is_in_comment || line.starts_with("/*")) && !line.contains("*/");
        if is_in_comment {
        } else if polly::is_typical(line) {
            return Some(Format::Polly);
        } else if found.is_some() {
        } else if line.starts_with("digraph") && is_dot(line) {
            return None;
        } else if llvm::is_typical(line) {
            // `opt` prints the module along with Polly's findings, which are then what the user is after.
            found = Some(Format::Llvm);
        } else if gimple::is_typical(line) {
            return Some(Format::Gimple);
        } else if bril::begins_function(line) {
            return Some(Format::Bril);
        }
    }
    found.or_else(|| iscc::is_script(text).then_some(Format::Iscc)).or_else(|| {
        (signature(start).is_none() && three_address::is_three_address(text)).then_some(Format::ThreeAddress)
    })
}

type Typical = fn(&str) -> bool;
const LANGUAGES: [(Format, Typical); 3] =
    [(Format::Mlir, mlir::is_typical), (Format::Fortran, fortran::is_typical), (Format::Python, python::is_typical)];

/// Returns the format if the text is Python, Fortran or MLIR. A comment or a label
/// of C may look like one of their lines, so those must outnumber the lines that end as C's do.
pub(super) fn language(text: &str) -> Option<Format> {
    const LINES_TO_JUDGE_BY: usize = 5000;
    // Python that builds an isl object, or assigns a list, begins like one.
    let is_other =
        |format| !matches!(format, Format::IslSet | Format::IslMap) || !text.contains("for ") || text.contains("isl.");
    if signature(skip_comments(text)).is_some_and(is_other) {
        return None;
    }
    let mut is_in_comment = false;
    let is_code = |line: &&str| {
        let was_in_comment = is_in_comment;
        is_in_comment = (is_in_comment || line.starts_with("/*")) && !line.contains("*/");
        !was_in_comment && !line.starts_with("/*") && !line.starts_with("//")
    };
    let lines = Vec::from_iter(text.split('\n').map(str::trim).take(LINES_TO_JUDGE_BY).filter(is_code));
    let like_c = lines.iter().filter(|line| line.ends_with(';') && !line.starts_with(['#', '!', '*'])).count();
    let found = LANGUAGES
        .into_iter()
        .rev()
        .map(|(format, is_typical)| (format, lines.iter().filter(|line| is_typical(line)).count()));
    found.max_by_key(|it| it.1).filter(|it| it.1 > like_c).map(|it| it.0)
}

/// Returns the format whose signature `text` starts with. C has no signature.
pub(super) fn signature(text: &str) -> Option<Format> {
    let text = text.trim_start();
    let text = text.strip_prefix("---\n").unwrap_or(text);
    if is_dot(text) {
        Some(Format::Dot)
    } else if is_pet_line(text) {
        Some(Format::Pet)
    } else if text.starts_with("<OpenScop>") {
        Some(Format::Openscop)
    } else if let Some(format) = isl_signature(text) {
        Some(format)
    } else if text.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with(QUOTES)) {
        Some(Format::Jscop)
    } else {
        wrapped_start(text).and_then(|(start, _)| isl_signature(text[start..].trim_start()))
    }
}

/// Splits `text` into its leading identifier, which may be empty, and the rest without leading white space.
fn split_name(text: &str) -> (&str, &str) {
    let (name, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()));
    (name, rest.trim_start())
}

fn is_dot(text: &str) -> bool {
    let (word, rest) = split_name(text);
    let (word, rest) = if word.eq_ignore_ascii_case("strict") { split_name(skip_comments(rest)) } else { (word, rest) };
    let rest = skip_comments(rest);
    let head = &rest[..rest.floor_char_boundary(200)];
    let opens = rest.starts_with(QUOTES)
        || head.split_once('{').is_some_and(|(name, _)| {
            !name.split('/').next().unwrap_or(name).trim().contains([' ', '(', '[', ';', '\n'])
        });
    (word.eq_ignore_ascii_case("graph") && opens)
        || (word.eq_ignore_ascii_case("digraph") && !rest.starts_with(['[', '=', '(']))
}

/// Returns whether `line` starts with one of pet's YAML keys and a value of the shape that pet writes for it.
fn is_pet_line(line: &str) -> bool {
    let (key, rest) = split_name(line.strip_prefix("- ").unwrap_or(line));
    let Some(value) = rest.strip_prefix(':').map(str::trim_start) else { return false };
    match key {
        "start" | "end" | "line" => {
            value.split_ascii_whitespace().next().is_some_and(|word| word.parse::<i64>().is_ok())
        }
        "arrays" | "statements" => value.starts_with("- ") || value.starts_with("[]"),
        "indent" | "context" | "schedule" | "domain" | "extent" | "index" | "relation" => {
            value.starts_with(SINGLE_QUOTES)
        }
        _ => false,
    }
}

/// Returns the format if `text` begins like an isl schedule tree, or like an isl set or map.
pub(super) fn isl_signature(text: &str) -> Option<Format> {
    let inside = text.strip_prefix('{').map(skip_comments);
    let (key, rest) = split_name(inside.unwrap_or(text).trim_start_matches(['\\', '"', '“']));
    let value = rest.trim_start_matches(['\\', '"', '”']).strip_prefix(':').map(str::trim_start);
    if key == "domain" && value.is_some_and(|value| value.starts_with(['\\', '"', '“', '{', '['])) {
        return Some(Format::IslTree);
    }
    let is_notation = match inside {
        Some(inside) => begins_piece(inside),
        None => {
            text.starts_with('[')
                && text
                    .split_once(']')
                    .is_none_or(|(_, rest)| !rest.trim_start().starts_with(|c: char| c.is_alphanumeric() || c == ']'))
        }
    };
    is_notation.then_some(Format::IslSet)
}

/// Returns whether the text after a `{` is isl notation, as in `{ S[i] : ...`, and not a block of C, as in
/// `{ A[i] = ...`.
fn begins_piece(text: &str) -> bool {
    let (name, rest) = split_name(text);
    if name.is_empty() {
        return text.is_empty() || text.starts_with(['[', ':', '}']);
    }
    if !rest.starts_with('[') {
        return (name == "Sym" && rest.starts_with('=')) || (name == "rat" && rest.starts_with(':'));
    }
    let mut depth = 0_usize;
    let after_tuple = rest.trim_start_matches(|c: char| {
        let is_inside = depth > 0 || c == '[';
        depth = (depth + usize::from(c == '[')).saturating_sub(usize::from(c == ']'));
        is_inside || c.is_whitespace()
    });
    after_tuple.is_empty()
        || after_tuple.starts_with([':', ';', '}', '→', '↦'])
        || ["->", "−>"].iter().any(|arrow| after_tuple.starts_with(arrow))
}

/// How many bytes of host code may precede isl text. It leaves room for
/// `isl_union_map *name = isl_union_map_read_from_str(context,`.
const LONGEST_LEAD: usize = 200;
const STRING_DELIMITERS: [char; 7] = ['"', '\'', '`', '“', '”', '‘', '’'];

/// Finds isl text that is wrapped in other code, after `D :=`, `D =` or an opening quote. Returns the offset at which
/// the isl text starts, and the quote if there is one.
pub(super) fn wrapped_start(text: &str) -> Option<(usize, Option<char>)> {
    let lead = &text[..text.floor_char_boundary(LONGEST_LEAD)];
    let lead = &lead[..lead.find(['{', '[', ';']).unwrap_or(lead.len())];
    let (start, quote) = match lead.char_indices().find(|(_, c)| STRING_DELIMITERS.contains(c)) {
        Some((position, _)) if !can_precede_string(&lead[..position]) => return None,
        Some((position, quote)) => {
            (text.len() - text[position..].trim_start_matches(STRING_DELIMITERS).len(), Some(quote))
        }
        None => {
            let (name, _) = lead.split_once('=')?;
            let is_name = name.trim_end_matches(':').trim().chars().all(|c| c.is_alphanumeric() || c == '_');
            (is_name.then_some(name.len() + 1)?, None)
        }
    };
    isl_signature(text[start..].trim_start()).map(|_| (start, quote))
}

fn can_precede_string(code: &str) -> bool {
    let code = code.trim_end_matches(['r', 'f']).trim_end();
    code.is_empty()
        || (code.ends_with(['(', ',', '='])
            && !code.contains("\n\n")
            && code.matches('(').count() >= code.matches(')').count())
}
