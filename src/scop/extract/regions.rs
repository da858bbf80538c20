//! Chooses the regions of a text that become scops.
//!
//! If the text has `#pragma scop`, the pragmas mark the regions. Otherwise each maximal run of statements that holds a
//! loop and can be modelled is a region. A statement that cannot be modelled gets a warning, and the search continues
//! inside it and after it. So two loop nests with a `printf` between them give two scops, and a loop with a `goto` around a
//! nest gives the scop of that nest.

use std::cell::Cell;
use std::rc::Rc;

use indexmap::IndexSet;

use super::control::unmodelled_goto;
use super::extractor::{Excerpt, Extracted, Region, Setting, extract};
use super::fault::Fault;
use super::integers::is_free_of_data;
use super::names::Names;
use super::request::{Reach, Request};
use super::usage::Usage;
use super::whole_program::WholeProgram;
use crate::budget;
use crate::ir::{Expr, ExprKind, Jump, Label, Program, Quoted, Routine, Simple, Stmt, StmtKind};
use crate::scop::Scop;
use crate::source::{Diagnostic, LineIndex, Parsed, Span};

/// The regions of a text, with the diagnostics about them.
#[derive(Default)]
pub(crate) struct Regions {
    pub scops: Vec<Scop>,
    /// One for each scop.
    pub sites: Vec<Site>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Where a region stands in its program, so that another model can be made of it.
#[derive(Clone, Debug)]
pub(crate) struct Site {
    /// The position of its function, or `None` outside all functions.
    function: Option<usize>,
    /// The spans of its statements.
    statements: Vec<Span>,
    span: Span,
    is_marked: bool,
    names: Rc<Names>,
}

/// The search in one function.
struct Search<'a> {
    setting: Setting<'a>,
    whole: &'a WholeProgram<'a>,
    /// The labels that the function jumps to.
    targets: IndexSet<&'a str>,
    found: Regions,
    names: Names,
    warned: IndexSet<Span>,
}

/// Returns the regions of all functions and of the statements outside functions.
pub(crate) fn scops(source: &str, program: &Program, excerpt: Excerpt, request: Request) -> Regions {
    let (whole, lines, mut regions) = (&WholeProgram::new(program), LineIndex::new(source), Regions::default());
    let is_marked = program.statements().any(|statement| matches!(statement.kind, StmtKind::Region(_)));
    for position in [None].into_iter().chain((0..program.functions.len()).map(Some)) {
        let function = position.map(|position| &program.functions[position]);
        let (body, is_beyond_basic) = (function.map_or(&program.outside, |it| &it.body), &Cell::new(false));
        let setting = Setting { source, excerpt, whole, body, request, names: None, is_beyond_basic };
        let labels = function.map_or(&[][..], |function| &function.addressed_labels);
        let (mut found, names, outcome) = search_with_basic_names(setting, labels, is_marked);
        name_scops(&mut found.scops, function.map_or("", |function| &function.name), &lines);
        let names = Rc::new(names);
        regions.scops.append(&mut found.scops);
        regions.sites.extend(found.sites.into_iter().map(|site| Site {
            function: position,
            names: names.clone(),
            ..site
        }));
        regions.diagnostics.append(&mut found.diagnostics);
        if let Err(span) = outcome {
            regions.diagnostics.push(too_intricate(span));
            break;
        }
    }
    regions
}

fn too_intricate(span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("these loops are too intricate: {}", presburger::Error::Budget))
}

fn search(setting: Setting, addressed_labels: &[String], is_marked: bool) -> (Regions, Names, WithinBudget) {
    let (targets, found, mut names, warned): (_, _, Names, _) = Default::default();
    names.next_number = setting.names.map_or(0, |known| known.next_number);
    let mut search = Search { setting, whole: setting.whole, targets, found, names, warned };
    let outcome = search.function(setting.body, addressed_labels, is_marked);
    (search.found, search.names, outcome)
}

/// Searches a function, and again if its statements must be renamed to keep the names that the basic model gives them.
fn search_with_basic_names(setting: Setting, labels: &[String], is_marked: bool) -> (Regions, Names, WithinBudget) {
    let first = search(setting, labels, is_marked);
    if first.2.is_err() || !setting.is_beyond_basic.get() {
        return first;
    }
    match search(Setting { request: Request::BASIC, ..setting }, labels, is_marked).1 {
        basic if basic.next_number == 0 || basic.agrees_with(&first.1) => first,
        basic => search(Setting { names: Some(&basic), ..setting }, labels, is_marked),
    }
}

impl Site {
    /// Makes the requested model of the region. Its statements keep their names.
    pub fn model(
        &self,
        source: &str,
        program: &Program,
        excerpt: Excerpt,
        request: Request,
    ) -> Parsed<(Scop, Vec<Diagnostic>)> {
        let body = self.function.map_or(&program.outside, |position| &program.functions[position].body);
        let nested = body.iter().flat_map(Stmt::descendants).map(Stmt::children);
        let mut sequences = [Vec::from_iter(body)].into_iter().chain(nested).map(|mut sequence| {
            sequence.retain(|statement| self.statements.contains(&statement.span));
            sequence
        });
        let statements = &sequences.find(|sequence| sequence.len() == self.statements.len()).unwrap_or_default();
        let (whole, names, is_beyond_basic) = (&WholeProgram::new(program), Some(&*self.names), &Cell::new(false));
        let region =
            Region { statements, span: self.span, is_marked: self.is_marked, first_number: self.names.next_number };
        match extract(Setting { source, excerpt, whole, body, request, names, is_beyond_basic }, &region) {
            Ok(Extracted { scop, diagnostics, .. }) => Ok((scop, diagnostics)),
            Err((_, Fault::Refused(why))) => Err(Diagnostic::error(why.span, why.message)),
            Err(_) => Err(too_intricate(self.span)),
        }
    }
}

/// Names the scops of one function after that function, adding their line numbers if there are several.
fn name_scops(scops: &mut [Scop], function: &str, lines: &LineIndex) {
    let is_alone = scops.len() == 1;
    for scop in scops {
        let line = lines.line(scop.span.start);
        scop.name = match function {
            _ if is_alone => function.into(),
            "" => format!("line {line}"),
            _ => format!("{function}, line {line}"),
        };
    }
}

fn marked_regions(body: &[Stmt]) -> impl Iterator<Item = &Stmt> {
    body.iter().flat_map(Stmt::descendants).filter(|statement| matches!(statement.kind, StmtKind::Region(_)))
}

fn has_loop(statement: &Stmt) -> bool {
    statement.descendants().any(|inner| matches!(inner.kind, StmtKind::Loop(_)))
}

/// The result of a search. The error is the span at which the work budget ran out.
type WithinBudget = Result<(), Span>;

impl<'a> Search<'a> {
    fn function(&mut self, body: &'a [Stmt], addressed_labels: &'a [String], is_marked: bool) -> WithinBudget {
        let gotos = body.iter().flat_map(Stmt::descendants).filter_map(|statement| match &statement.kind {
            StmtKind::Jump(Quoted { item: Jump::Goto(label), span, .. }) => Some((label.as_str(), *span)),
            _ => None,
        });
        let gotos: Vec<(&str, Span)> = gotos.collect();
        self.targets = gotos.iter().map(|goto| goto.0).chain(addressed_labels.iter().map(String::as_str)).collect();
        if is_marked {
            return marked_regions(body).try_for_each(|region| self.marked(region));
        }
        if self.is_straight_line_handout(body) {
            let (statements, span) = (Vec::from_iter(body), body[0].span.to(body[body.len() - 1].span));
            self.attempt(&statements, span, false)?
                .into_iter()
                .for_each(|extracted| self.keep(extracted, &statements, false));
        }
        self.unmarked(&Vec::from_iter(body))?;

        if let Some((_, span)) = gotos.first().filter(|_| !gotos.iter().any(|goto| self.warned.contains(&goto.1))) {
            self.found
                .diagnostics
                .push(Diagnostic::note(*span, "`goto` shows in the control flow, but in no iteration domain"));
        }
        Ok(())
    }

    /// Returns whether the whole text is a few assignments without any control flow, as in an exercise on dependences.
    fn is_straight_line_handout(&self, body: &[Stmt]) -> bool {
        let is_assignment =
            |statement: &&Stmt| statement.expressions().iter().any(|expr| expr.assigned_operand().is_some());
        self.whole.program.functions.is_empty()
            && body.iter().all(|statement| matches!(statement.kind, StmtKind::Simple(_) | StmtKind::Empty))
            && body.iter().filter(is_assignment).count() > 1
    }

    fn marked(&mut self, region: &'a Stmt) -> WithinBudget {
        let statements = region.children();
        match self.attempt(&statements, region.span, true)? {
            Ok(extracted) => self.keep(extracted, &statements, true),
            Err(_) => self.unmarked(&statements)?,
        }
        Ok(())
    }

    /// Splits `statements` into runs and searches each. A run ends at a statement that is not a computation, and at one
    /// that gives a size its final value, so that the size is a parameter of the loops after it.
    fn unmarked(&mut self, statements: &[&'a Stmt]) -> WithinBudget {
        if !statements.iter().any(|statement| has_loop(statement)) {
            return Ok(());
        }
        let only_declares =
            |statement: &Stmt| matches!(statement.kind, StmtKind::Simple(_)) && statement.expressions().is_empty();
        let statements = &Vec::from_iter(statements.iter().copied().filter(|statement| !only_declares(statement)));
        let usage = Usage::of(statements, self.whole, true);
        let mut written_later = IndexSet::new();
        let mut is_separator = vec![false; statements.len()];
        for (position, statement) in statements.iter().enumerate().rev() {
            let written = usage.written_by(&[statement]);
            let sets_size = || {
                written.iter().any(|variable| {
                    usage.integers.control_variables.contains(variable)
                        && !usage.preset_parameters.contains(variable)
                        && !written_later.contains(variable)
                        && !usage.counters.contains(variable)
                })
            };
            is_separator[position] = !has_loop(statement)
                && (self.is_no_computation(statement) || sets_size() && !self.derives_size(statement, &usage));
            written_later.extend(written);
        }
        let mut separators = is_separator.into_iter();
        let runs: Vec<&[&Stmt]> = statements.split(|_| separators.next() == Some(true)).collect();
        runs.into_iter().try_for_each(|run| self.run(run))
    }

    /// Returns whether the statement holds a jump, a `switch`, or a call that is made only for its side effect, such as
    /// `printf` or `free`.
    fn is_no_computation(&self, statement: &Stmt) -> bool {
        statement.descendants().any(|inner| match &inner.kind {
            StmtKind::Jump(_) | StmtKind::Switch(..) => true,
            StmtKind::Simple(Quoted { item: Simple::Expression(expr), .. }) => {
                !self.is_handout_statement(expr)
                    && matches!(expr.kind, ExprKind::Call(..) | ExprKind::Variable(_) | ExprKind::Opaque(_))
            }
            _ => false,
        })
    }

    /// Returns whether `expr` is a call of an unknown function among bare statements. A handout or a code generator writes
    /// its statements so.
    fn is_handout_statement(&self, expr: &Expr) -> bool {
        let is_statement = matches!(&expr.kind, ExprKind::Call(callee, _) if self.whole.program.routine(callee) == Routine::Unknown)
            && std::ptr::eq(self.setting.body, &self.whole.program.outside[..])
            && self.setting.request.reach != Reach::Basic;
        self.setting.is_beyond_basic.update(|before| before || is_statement);
        is_statement
    }

    /// Returns whether the statement computes a size from other integers, as `m = n / 2` does. Such a statement stays
    /// in the region so that the relation is kept. After `m = 10` or `m = read()`, it is more useful to treat `m` as a
    /// parameter.
    fn derives_size(&self, statement: &Stmt, usage: &Usage) -> bool {
        let is_derived = |expr: &Expr| {
            let value = if let ExprKind::Assign(None, _, value) = &expr.kind { value } else { expr };
            let is_declaration = !statement.declarations().is_empty();
            value.changed_operand().is_none()
                && is_free_of_data(value, &usage.shapes, self.whole)
                && (is_declaration || value.variables().next().is_some())
        };
        matches!(statement.kind, StmtKind::Simple(_)) && statement.expressions().into_iter().all(is_derived)
    }

    /// Adds the scops of one run of statements, and searches inside each statement that cannot be modelled.
    fn run(&mut self, mut rest: &[&'a Stmt]) -> WithinBudget {
        let mut window = rest.len();
        while rest.iter().any(|statement| has_loop(statement)) {
            let Some(position) = self.longest_prefix(rest, window)? else { break };
            for inner in rest[position].children() {
                let is_block = matches!(inner.kind, StmtKind::Block(_));
                self.unmarked(&if is_block { inner.children() } else { vec![inner] })?;
            }
            (rest, window) = (&rest[position + 1..], 4);
        }
        Ok(())
    }

    /// Adds the scop of the longest prefix of `statements` that can be modelled. Returns the index of the statement
    /// that ends it, or `None` if all can be modelled.
    ///
    /// It tries only `window` statements at first and then four times as many each time. Otherwise a long run with many
    /// failures would take quadratic time.
    fn longest_prefix(&mut self, statements: &[&'a Stmt], window: usize) -> Result<Option<usize>, Span> {
        let (mut length, mut refused) = (window.min(statements.len()), None);
        loop {
            let prefix = &statements[..length];
            let is_last = refused.is_some() || length == statements.len();
            if is_last && !prefix.iter().any(|statement| has_loop(statement)) {
                return Ok(refused);
            }
            match self.attempt(prefix, prefix[0].span.to(prefix[length - 1].span), false)? {
                Ok(extracted) if is_last => {
                    self.keep(extracted, prefix, false);
                    return Ok(refused);
                }
                Ok(_) => length = statements.len().min(4 * length),
                Err(position) => (length, refused) = (position, Some(position)),
            }
        }
    }

    fn keep(&mut self, Extracted { scop, mut diagnostics, names }: Extracted, statements: &[&Stmt], is_marked: bool) {
        self.found.diagnostics.append(&mut diagnostics);
        self.names.append(names);
        if is_marked || !scop.statements.is_empty() {
            let statements = statements.iter().map(|statement| statement.span).collect();
            self.found.sites.push(Site {
                function: None,
                statements,
                span: scop.span,
                is_marked,
                names: Rc::default(),
            });
            self.found.scops.push(scop);
        }
    }

    /// Tries to extract `statements` as one scop. If one of them cannot be modelled, it adds a warning and returns that
    /// statement's index as the inner error. The outer error means that the budget ran out.
    fn attempt(
        &mut self,
        statements: &[&'a Stmt],
        span: Span,
        is_marked: bool,
    ) -> Result<Result<Extracted, usize>, Span> {
        budget::spend(span.end - span.start).map_err(|_| span)?;
        let region = Region { statements, span, is_marked, first_number: self.names.next_number };
        match self.jump_target(statements).map_or_else(|| extract(self.setting, &region), Err) {
            Ok(extracted) => Ok(Ok(extracted)),
            Err((position, Fault::Refused(mut warning))) => {
                let what = if has_loop(statements[position]) { "loop" } else { "statement" };
                warning.message += &format!("; this {what} is left out of the iteration domains");
                // Set-up code before the first loop is not expected in a scop, so leaving it out needs no warning.
                // Nor does a block, because the search goes on inside it.
                let is_block =
                    matches!(statements[position].kind, StmtKind::Block(_)) && has_loop(statements[position]);
                let matters =
                    is_marked || !is_block && statements[..=position].iter().any(|statement| has_loop(statement));
                self.found.diagnostics.extend((matters && self.warned.insert(warning.span)).then_some(warning));
                Ok(Err(position))
            }
            Err((position, _)) => Err(statements.get(position).map_or(span, |statement| statement.span)),
        }
    }

    /// Returns the first statement that holds a `goto` or the target of one, with the fault to report. A label at the
    /// very start of the region is harmless.
    fn jump_target(&self, statements: &[&Stmt]) -> Option<(usize, Fault)> {
        statements.iter().enumerate().filter(|_| !self.targets.is_empty()).find_map(|(position, statement)| {
            let mut labels = statement.descendants().flat_map(|inner| &inner.labels);
            let is_first = |label: &Quoted<Label>| {
                position == 0 && statement.labels.iter().any(|leading| leading.span == label.span)
            };
            let entered = labels.find(|label| self.targets.contains(label.text.as_str()) && !is_first(label));
            let goto = statement.descendants().find(|inner| {
                matches!(inner.kind, StmtKind::Jump(Quoted { item: Jump::Goto(_) | Jump::ComputedGoto(_), .. }))
            });
            let span = goto.map(|goto| goto.span).or(entered.map(|label| label.span))?;
            Some((position, unmodelled_goto(span)))
        })
    }
}
