//! Puts generated code in the place of its region, in the program's own text.
//!
//! The region's outermost declarations stay as they are written, because later code may use what they declare. They divide
//! the rest into *segments*, and each segment is replaced by a block of generated code. If the schedule merges loops across
//! a declaration, that declaration moves to the front. If the model holds only under a condition on the parameters, each
//! block tests it and otherwise runs the original text.

use std::ops::Range;

use itertools::Itertools;

use super::advice::{Advice, Remarks};
use super::dialect::{Dialect, HELPERS};
use super::error::CodegenError;
use super::expressions::condition_text;
use super::listing::Listing;
use super::scanner::scan;
use super::splice::{UNMOVED, spliced};
use super::syntax::{Segments, Syntax, Writer};
use crate::language::Language;
use crate::scop::frame::{Directive, DirectiveKind, Frame, Part};
use crate::scop::{Ends, FlatSchedule, Role, Scop, StmtId, Tree};
use crate::source::{Diagnostic, Span};

/// The text that holds a region.
#[derive(Clone, Copy)]
pub(crate) struct File<'a> {
    pub text: &'a str,
    pub directives: &'a [Directive],
}

/// Consecutive parts of the region that one block replaces.
struct Segment<'a> {
    parts: &'a [Part],
    statements: Range<StmtId>,
    /// The declaration that follows it.
    declaration: Option<&'a Part>,
}

fn refused<T>(span: Span, message: &str) -> Result<T, CodegenError> {
    Err(CodegenError::Obstacle(Diagnostic::error(span, message)))
}

/// Returns the whole text with the region replaced. `heading` stands above the new code.
pub(super) fn rewritten(
    (scop, frame, tree): (&Scop, &Frame, &Tree),
    advice: &Advice,
    remarks: &Remarks,
    file: File,
    heading: &[String],
) -> Result<String, CodegenError> {
    frame.obstacle.clone().map_or(Ok(()), |obstacle| Err(CodegenError::Obstacle(obstacle)))?;
    let computes = |part: &Part| part.declaration.is_none();
    let (Some(first), Some(last)) = (frame.parts.iter().position(computes), frame.parts.iter().rposition(computes))
    else {
        return Ok(file.text.into());
    };
    let span = frame.parts[first].span.to(frame.parts[last].span);
    let (pragmas, inside) = (file.pragmas_before(span)?, file.directives_within(span)?);
    let dialect = Dialect { frame: Some(frame), is_in_place: true };
    let writer = Writer::new(scop, advice, dialect, remarks, file.text)?;
    let condition = (!frame.condition.plain_is_universe()).then(|| condition_text(&frame.condition, scop, dialect));
    let (language, is_tested) = (scop.language(), condition.is_some() || !frame.assumed.is_empty());
    let test = match condition {
        Some(condition) if frame.assumed.is_empty() => condition,
        condition => frame
            .assumed
            .iter()
            .cloned()
            .chain(condition.map(|it| format!("({it})")))
            .join(if language == Language::Fortran { " .and. " } else { " and " }),
    };
    // A test or the size of a copy may mention a constant that is declared halfway.
    let needs_all = is_tested || !advice.expansions.is_empty();
    let (segments, moved) = segments(scop, tree, &frame.parts[..=last], first, needs_all)?;

    let kept = Vec::from_iter(frame.kept_declarations().flat_map(|declaration| &declaration.statements).copied());
    let mut codes = Vec::new();
    for segment in &segments {
        let is_wanted = |id: StmtId| segment.statements.contains(&id) && !kept.contains(&id);
        let statements =
            scop.statements.iter_enumerated().filter(|(id, it)| is_wanted(*id) && it.role == Role::Computation);
        let names = Vec::from_iter(statements.map(|(_, statement)| &statement.name));
        codes.push(scan(scop, tree, advice.guards, &|statement| names.contains(&&statement.name))?);
    }
    let Segments { opening, blocks, closing } = writer.segments(&codes)?;

    let verbatim = |span: Span| Syntax::verbatim(file.excerpt(span, &[]));
    let cut_out = Vec::from_iter(frame.hoisted.iter().map(|it| it.span).chain(moved.iter().map(|part| part.span)));
    let mut code = Vec::from_iter(frame.hoisted.iter().map(|hoisted| Syntax::verbatim(hoisted.text.clone())));
    code.extend(opening);
    for (segment, mut block) in segments.iter().zip(blocks) {
        if let Some(original) = segment.parts.iter().map(|part| part.span).reduce(Span::to).filter(|_| is_tested) {
            let own_lines = file.text[file.line_start(original.start)..original.end].lines();
            let otherwise = vec![Syntax::verbatim(match language {
                Language::Fortran => own_lines.map(|line| format!("{UNMOVED}{line}")).join("\n"),
                _ => file.excerpt(original, &cut_out),
            })];
            block = vec![Syntax::If { test: test.clone(), then: block, otherwise }];
        } else if segments.len() > 1 && !block.is_empty() {
            block = vec![Syntax::Block(block)];
        }
        code.append(&mut block);
        code.extend(segment.declaration.map(|part| verbatim(part.span)));
    }
    code.extend(closing);

    if language != Language::C {
        let code = Vec::from_iter(heading.iter().cloned().map(Syntax::verbatim).chain(code));
        let is_next = |it: &&Directive| file.text.get(span.end..it.span.start).is_some_and(|gap| gap.trim().is_empty());
        let closing = file.directives.iter().filter(|it| it.kind == DirectiveKind::LoopEnd).find(is_next);
        let directives = Vec::from_iter(pragmas.into_iter().chain(closing.map(|it| it.span)));
        return spliced(file.text, &frame.notation, span, &directives, &Listing::new(&code, language));
    }
    let has_text = is_tested || segments.len() > 1;
    let definitions = inside.iter().filter(|directive| directive.kind == DirectiveKind::Other);
    let definitions = Vec::from_iter(definitions.map(|directive| file.excerpt(directive.span, &[])));
    code = with_macros(code, dialect, &definitions, has_text);
    let is_one_statement = matches!(code[..], [Syntax::For { .. } | Syntax::If { .. }]);
    // An `else` that follows must not attach itself to a new `if`.
    if segments.len() == 1 && (!is_one_statement || file.is_before_else(span) && !is_tested) {
        code = vec![Syntax::Block(code)];
    }
    let has_choices = inside.iter().any(|directive| matches!(directive.kind, DirectiveKind::Conditional(_)));
    let choices = has_choices.then(|| format!("/* {} */", remarks.one_configuration));
    let heading = heading.iter().cloned().chain(choices).map(Syntax::verbatim);
    let code = Vec::from_iter(moved.iter().map(|part| verbatim(part.span)).chain(heading).chain(code));
    Ok(file.spliced(span, &pragmas, &Listing::new(&code, language)))
}

/// Divides the parts from `first` on at their declarations, and returns the segments and the declarations that move to the
/// front. With `moves_all` each one moves that can.
fn segments<'a>(
    scop: &Scop,
    tree: &Tree,
    parts: &'a [Part],
    first: usize,
    moves_all: bool,
) -> Result<(Vec<Segment<'a>>, Vec<&'a Part>), CodegenError> {
    let schedule = FlatSchedule::new(scop, tree)?;
    let runs_in_two = |position: StmtId| {
        let before = schedule.places.rposition(|place| place.statement < position);
        let after = schedule.places.position(|place| place.statement >= position);
        before
            .zip(after)
            .is_none_or(|(source, sink)| source < sink && schedule.shared_depth(Ends { source, sink }) == 0)
    };
    let (mut segments, mut moved, mut start) = (Vec::<Segment>::new(), Vec::new(), first);
    for (position, part) in parts.iter().enumerate().skip(first) {
        let Some(declaration) = &part.declaration else { continue };
        let is_cut = runs_in_two(part.first);
        if declaration.is_movable && (moves_all || !is_cut) {
            moved.push(part);
        } else if !is_cut {
            return refused(part.span, "the schedule merges loops across this declaration, which cannot be moved");
        } else {
            let from = segments.last().map_or(StmtId::new(0), |before| before.statements.end);
            segments.push(Segment {
                parts: &parts[start..position],
                statements: from..part.first,
                declaration: Some(part),
            });
            start = position + 1;
        }
    }
    let from = segments.last().map_or(StmtId::new(0), |before| before.statements.end);
    segments.push(Segment { parts: &parts[start..], statements: from..scop.statements.next_idx(), declaration: None });
    Ok((segments, moved))
}

/// Surrounds the code with the definitions of the macros that it uses. `own` are the directives of the replaced text, which
/// later code may need, and so may the parts of that text that are kept.
fn with_macros(code: Vec<Syntax>, dialect: Dialect, own: &[String], has_text: bool) -> Vec<Syntax> {
    let text = Listing::new(&code, Language::C).to_string();
    let helpers = HELPERS.iter().map(|(name, definition)| (dialect.helper(name), definition));
    let helpers = Vec::from_iter(helpers.filter(|(name, _)| text.contains(&format!("{name}("))));
    let before = helpers.iter().map(|(name, definition)| format!("#define {name}(a, b) {definition}"));
    let before = before.chain(own.iter().filter(|line| has_text && !line.contains("undef")).cloned());
    let after = helpers.iter().map(|(name, _)| format!("#undef {name}")).chain(own.iter().cloned());
    before.map(Syntax::verbatim).chain(code).chain(after.map(Syntax::verbatim)).collect()
}

impl File<'_> {
    /// Returns the pragmas that apply to the loop at the start of `span`, which is about to go.
    fn pragmas_before(&self, span: Span) -> Result<Vec<Span>, CodegenError> {
        let is_comment = |line: &str| line.is_empty() || line.starts_with(['/', '*', '!']);
        let (mut pragmas, mut end) = (Vec::new(), span.start);
        for directive in self.directives.iter().rev().filter(|directive| directive.span.end <= span.start) {
            if !self.text[directive.span.end..end].lines().map(str::trim).all(is_comment) {
                break;
            }
            match directive.kind {
                DirectiveKind::LoopPragma => pragmas.insert(0, directive.span),
                DirectiveKind::ThreadPragma => return refused(directive.span, THREADS),
                _ => {}
            }
            end = directive.span.start;
        }
        Ok(pragmas)
    }

    fn directives_within(&self, span: Span) -> Result<Vec<&Directive>, CodegenError> {
        let inside = Vec::from_iter(self.directives.iter().filter(|directive| span.to(directive.span) == span));
        let mut open = Vec::new();
        for directive in &inside {
            match directive.kind {
                DirectiveKind::ThreadPragma => return refused(directive.span, THREADS),
                DirectiveKind::Conditional(1) => open.push(directive.span),
                DirectiveKind::Conditional(_) if open.is_empty() => return refused(directive.span, HALF_CONDITIONAL),
                DirectiveKind::Conditional(-1) => drop(open.pop()),
                _ => {}
            }
        }
        open.first().map_or(Ok(inside), |span| refused(*span, HALF_CONDITIONAL))
    }

    /// Returns whether an `else` may come next. It may if a comment or a directive does.
    fn is_before_else(&self, span: Span) -> bool {
        ["else", "/", "#"].iter().any(|start| self.text[span.end..].trim_start().starts_with(start))
    }

    /// Returns the white space that the line of `offset` starts with.
    fn indentation(&self, offset: usize) -> &str {
        let line = &self.text[self.line_start(offset)..offset];
        &line[..line.len() - line.trim_start().len()]
    }

    fn line_start(&self, offset: usize) -> usize {
        self.text[..offset].rfind(['\n', '\r']).map_or(0, |end| end + 1)
    }

    /// Returns the text at `span` without the parts `cut_out`, and without the indentation of its first line.
    fn excerpt(&self, span: Span, cut_out: &[Span]) -> String {
        let (mut text, mut start) = (String::new(), span.start);
        for cut in cut_out.iter().filter(|cut| span.to(**cut) == span).sorted_by_key(|cut| cut.start) {
            text = text + &self.text[start..cut.start] + ";";
            start = cut.end;
        }
        let indentation = self.indentation(span.start);
        (text + &self.text[start..span.end])
            .lines()
            .map(|line| line.strip_prefix(indentation).unwrap_or(line))
            .join("\n")
    }

    /// Returns the text with `code` in the place of `span`, and without the lines of the `pragmas`.
    fn spliced(&self, span: Span, pragmas: &[Span], code: &Listing) -> String {
        let newline = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let (mut text, mut start) = (String::new(), 0);
        for pragma in pragmas {
            text += &self.text[start..self.line_start(pragma.start)];
            let rest = &self.text[pragma.end..];
            start = pragma.end + rest.strip_prefix(newline).map_or(0, |_| newline.len());
        }
        text += &self.text[start..span.start];
        let (code, indentation) = (code.to_string(), self.indentation(span.start));
        let separator = format!("{newline}{indentation}");
        // A directive must be the first thing on its line.
        if code.starts_with('#') && self.line_start(span.start) + indentation.len() < span.start {
            text += &separator;
        }
        text += &code.lines().join(&separator);
        let rest = &self.text[span.end..];
        if code.lines().next_back().is_some_and(|line| line.starts_with('#')) && !rest.starts_with(['\r', '\n']) {
            text += &separator;
        }
        text + rest
    }
}

const THREADS: &str = "new loops could not keep to this directive";
const HALF_CONDITIONAL: &str = "the loops hold only a part of this `#if`";
