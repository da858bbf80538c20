//! Parses the lines of an OpenScop file into counts, relations and tagged sections.
//!
//! A relation is a union of constraint matrices. In a domain with one iterator `i` and one parameter `N`, the row
//! `1 -1 1 -1` means `-i + N - 1 >= 0`: its first number is 1 for an inequality and 0 for an equality.

use presburger::{Aff, Atom, Constraint, Int, Name, Result, Set, Space};

use crate::read::limits::{MAX_DIMENSIONS, too_many_dimensions};
use crate::read::rewritten::lines_with_offsets;
use crate::source::{Diagnostic, Parsed, Span};

const KEYWORDS: [&str; 7] = ["CONTEXT", "DOMAIN", "SCATTERING", "READ", "WRITE", "MAY_WRITE", "UNDEFINED"];

/// A line without its comment and the white space around it.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub text: &'a str,
    pub span: Span,
}

pub(super) struct Lines<'a> {
    lines: Vec<Line<'a>>,
    position: usize,
    end: Span,
}

pub(super) struct Relation<'a> {
    pub keyword: &'a str,
    pub span: Span,
    pub outputs: usize,
    pub inputs: usize,
    pub parameters: usize,
    parts: Vec<Part>,
}

struct Part {
    locals: usize,
    /// One constraint a row: the equality flag, the coefficients of the outputs, inputs, locals and parameters, and the
    /// constant.
    rows: Vec<Vec<Int>>,
}

/// The lines between `<name>` and `</name>`.
pub(super) struct Section<'a> {
    pub name: &'a str,
    pub lines: Vec<Line<'a>>,
    pub span: Span,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Lines<'a> {
        let mut lines = Vec::new();
        for (start, line) in lines_with_offsets(text) {
            let mut rest = line.split('#').next().unwrap_or_default().trim_end();
            let end = start + rest.len();
            // A short section may stand on one line: `<strings> N M </strings>`.
            while let Some(first) = Some(rest.trim_start()).filter(|first| !first.is_empty()) {
                let length = match (first.starts_with('<'), first.ends_with('>')) {
                    (true, _) => first.find('>').map_or(first.len(), |close| close + 1),
                    (false, true) => first.find("</").unwrap_or(first.len()),
                    (false, false) => first.len(),
                };
                let text = first[..length].trim_end();
                lines.push(Line { text, span: Span::new(end - first.len(), end - first.len() + text.len()) });
                rest = &first[length..];
            }
        }
        let end = text.trim_end().len();
        Lines { lines, position: 0, end: Span::new(end, end) }
    }

    pub fn peek(&self) -> Option<Line<'a>> {
        self.lines.get(self.position).copied()
    }

    /// Returns the span of the last line that was consumed.
    pub fn previous(&self) -> Span {
        self.position.checked_sub(1).map_or(Span::default(), |last| self.lines[last].span)
    }

    pub fn next(&mut self, what: &str) -> Parsed<Line<'a>> {
        let line = self
            .peek()
            .ok_or_else(|| Diagnostic::error(self.end, format!("the text ends where {what} should follow")))?;
        self.position += 1;
        Ok(line)
    }

    /// Moves past the next line that equals `text`. If there is none, it stays in place and returns `false`.
    pub fn skip_past(&mut self, text: &str) -> bool {
        let distance = self.lines[self.position..].iter().position(|line| line.text == text);
        self.position += distance.map_or(0, |lines| lines + 1);
        distance.is_some()
    }

    fn numbers<T: std::str::FromStr>(&mut self, counts: &[usize], what: &str) -> Parsed<Vec<T>> {
        let line = self.next(what)?;
        let numbers: Option<Vec<T>> =
            line.text.split_ascii_whitespace().map(|word| word.parse().ok().filter(|_| word.len() < 1000)).collect();
        numbers
            .filter(|numbers| counts.contains(&numbers.len()))
            .ok_or_else(|| Diagnostic::error(line.span, format!("expected {what} here")))
    }

    pub fn count(&mut self, what: &str) -> Parsed<usize> {
        Ok(self.numbers(&[1], what)?[0])
    }

    pub fn relation(&mut self) -> Parsed<Relation<'a>> {
        let first = self.next("a relation")?;
        if !KEYWORDS.contains(&first.text) {
            return Err(Diagnostic::error(
                first.span,
                "expected a relation here, such as `DOMAIN` or `READ`; is a count above wrong?",
            ));
        }
        let is_union = self.peek().is_some_and(|line| !line.text.contains([' ', '\t']));
        let count = if is_union { self.count("the number of parts of the union")? } else { 1 };
        let mut relation =
            Relation { keyword: first.text, span: first.span, outputs: 0, inputs: 0, parameters: 0, parts: Vec::new() };
        for _ in 0..count {
            self.part(&mut relation)?;
        }
        relation.span = first.span.to(self.previous());
        Ok(relation)
    }

    fn part(&mut self, relation: &mut Relation) -> Parsed<()> {
        let header = self.numbers::<u32>(&[6], "six numbers: rows, columns, outputs, inputs, locals and parameters")?;
        let [rows, columns, outputs, inputs, locals, parameters] =
            std::array::from_fn(|position| header[position] as usize);
        let refuse = |message: &str| Err(Diagnostic::error(self.previous(), message));
        if inputs > MAX_DIMENSIONS
            || locals > 2 * MAX_DIMENSIONS
            || outputs > 4 * MAX_DIMENSIONS
            || parameters > 8 * MAX_DIMENSIONS
        {
            return Err(too_many_dimensions(self.previous()));
        }
        if columns != outputs + inputs + locals + parameters + 2 {
            return refuse("the number of columns must be 2 more than the last four numbers together");
        }
        if !relation.parts.is_empty()
            && (relation.outputs, relation.inputs, relation.parameters) != (outputs, inputs, parameters)
        {
            return refuse("the parts of a union must have the same outputs, inputs and parameters");
        }
        (relation.outputs, relation.inputs, relation.parameters) = (outputs, inputs, parameters);
        let what = format!("a row of {columns} numbers");
        let mut part = Part { locals, rows: Vec::new() };
        for _ in 0..rows {
            let row: Vec<Int> = self.numbers(&[columns], &what)?;
            if !row[0].is_zero() && !row[0].is_one() {
                return Err(Diagnostic::error(
                    self.previous(),
                    "a row starts with 0 for an equality or 1 for an inequality",
                ));
            }
            part.rows.push(row);
        }
        relation.parts.push(part);
        Ok(())
    }

    pub fn section(&mut self) -> Parsed<Section<'a>> {
        let first = self.next("an extension")?;
        let name =
            first.text.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')).filter(|name| !name.starts_with('/'));
        let name = name.ok_or_else(|| {
            Diagnostic::error(first.span, "expected an extension here, such as `<body>`; is a count above wrong?")
        })?;
        let start = self.position;
        if !self.skip_past(&format!("</{name}>")) {
            return Err(Diagnostic::error(first.span, format!("the closing `</{name}>` is missing")));
        }
        Ok(Section { name, lines: self.lines[start..self.position - 1].to_vec(), span: first.span.to(self.previous()) })
    }
}

impl<'a> Section<'a> {
    pub fn words(&self) -> impl Iterator<Item = &'a str> {
        self.lines.iter().flat_map(|line| line.text.split_ascii_whitespace())
    }
}

impl Relation<'_> {
    /// Returns the relation as a set whose dimensions are the inputs followed by the outputs, which `tuple` must match.
    /// Local dimensions are existentially quantified, so they are projected out.
    pub fn points(&self, tuple: Space, parameters: &[Name]) -> Result<Set> {
        let dims = self.inputs + self.outputs;
        let mut union = Set::empty(tuple.clone()).with_parameters(parameters);
        for part in &self.parts {
            let dims_by_column = (self.inputs..dims).chain(0..self.inputs).chain(dims..dims + part.locals);
            let atoms: Vec<Atom> = dims_by_column
                .map(Atom::Dim)
                .chain(parameters.iter().take(self.parameters).cloned().map(Atom::Param))
                .collect();
            let constraint = |row: &Vec<Int>| Constraint {
                aff: Aff::from_terms(atoms.iter().cloned().zip(row[1..].iter().cloned()), row[row.len() - 1].clone()),
                is_equality: row[0].is_zero(),
            };
            let lifted = Set::universe(Space::anonymous(dims + part.locals)).with_parameters(parameters);
            let lifted = lifted.constrain(&part.rows.iter().map(constraint).collect::<Vec<_>>())?;
            crate::budget::spend(union.basic_set_count())?;
            let points = if part.locals == 0 { lifted } else { lifted.project_out(dims..dims + part.locals)? };
            union = union.union(&points.with_space(union.space().clone()))?;
        }
        Ok(union)
    }
}
