//! Finds the scops of a text: what pragmas mark, or else each longest run of statements that holds a loop and can be
//! modelled. A statement that cannot be is named in a warning, and the search goes on inside it.

use indexmap::IndexSet;

use super::names::Names;
use super::survey::Survey;
use super::{Fault, Found, Region, extract};
use crate::poly::{OutOfBudget, budget};
use crate::read::c::syntax::{Expr, ExprKind, Jump, Label, Quoted, Simple, Stmt, StmtKind, Unit};
use crate::scop::Scop;
use crate::source::{Diagnostic, LineIndex, Span};

struct Search<'a> {
    source: &'a str,
    names: &'a Names<'a>,
    /// The labels that the current function jumps to.
    targets: IndexSet<&'a str>,
    scops: Vec<Scop>,
    statement_count: usize,
    diagnostics: Vec<Diagnostic>,
    warned: IndexSet<Span>,
}

pub(in crate::read::c) fn scops(source: &str, unit: &Unit) -> (Vec<Scop>, Vec<Diagnostic>) {
    let names = &Names::resolve(unit);
    let (targets, scops, diagnostics, warned) = Default::default();
    let mut search = Search { source, names, targets, scops, statement_count: 0, diagnostics, warned };
    let functions = unit.functions.iter().map(|function| (function.head.name.as_str(), &function.body));
    let bodies: Vec<_> = [("", &unit.outside)].into_iter().chain(functions).collect();
    let is_marked = bodies.iter().any(|(_, body)| marked_regions(body).next().is_some());
    let lines = LineIndex::new(source);
    for (name, body) in bodies {
        let first = search.scops.len();
        let outcome = search.function(body, is_marked);
        name_scops(&mut search.scops[first..], name, &lines);
        if let Err(span) = outcome {
            search.diagnostics.push(Diagnostic::error(span, format!("these loops are too intricate: {OutOfBudget}")));
            break;
        }
    }
    (search.scops, search.diagnostics)
}

/// After their function and, where that has several, their lines.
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

fn all_statements(body: &[Stmt]) -> Vec<&Stmt> {
    let mut all = Vec::new();
    body.iter().for_each(|statement| all.extend(statement.descendants()));
    all
}

fn marked_regions(body: &[Stmt]) -> impl Iterator<Item = &Stmt> {
    all_statements(body).into_iter().filter(|statement| matches!(statement.kind, StmtKind::Region(_)))
}

fn has_loop(statement: &Stmt) -> bool {
    statement.descendants().any(|inner| matches!(inner.kind, StmtKind::Loop(_)))
}

/// The error is the place at which the budget ran out.
type Searched = Result<(), Span>;

impl<'a> Search<'a> {
    fn function(&mut self, body: &'a [Stmt], is_marked: bool) -> Searched {
        let gotos = all_statements(body).into_iter().filter_map(|statement| match &statement.kind {
            StmtKind::Jump(Quoted { item: Jump::Goto(label), span, .. }) => Some((label.as_str(), *span)),
            _ => None,
        });
        let gotos: Vec<(&str, Span)> = gotos.collect();
        self.statement_count = 0;
        self.targets = gotos.iter().map(|goto| goto.0).collect();
        if is_marked {
            return marked_regions(body).try_for_each(|region| self.marked(region));
        }
        self.unmarked(&Vec::from_iter(body))?;

        if let Some((_, span)) = gotos.first().filter(|_| !gotos.iter().any(|goto| self.warned.contains(&goto.1))) {
            self.diagnostics
                .push(Diagnostic::note(*span, "`goto` shows in the control flow, but in no iteration domain"));
        }
        Ok(())
    }

    fn marked(&mut self, region: &'a Stmt) -> Searched {
        let statements = region.children();
        match self.attempt(&statements, region.span, true)? {
            Ok(found) => self.keep(found, true),
            Err(_) => self.unmarked(&statements)?,
        }
        Ok(())
    }

    fn unmarked(&mut self, statements: &[&'a Stmt]) -> Searched {
        if !statements.iter().any(|statement| has_loop(statement)) {
            return Ok(());
        }
        let only_declares = |one: &Stmt| matches!(one.kind, StmtKind::Simple(_)) && one.expressions().is_empty();
        let statements = &Vec::from_iter(statements.iter().copied().filter(|one| !only_declares(one)));
        let survey = Survey::of(statements, self.names);
        let mut written_later = IndexSet::new();
        let mut is_border = vec![false; statements.len()];
        for (position, statement) in statements.iter().enumerate().rev() {
            let written = survey.written_by(&[statement], self.names);
            let sets_size = || {
                written.iter().any(|one| {
                    survey.controls.contains(one)
                        && !survey.presets.contains(one)
                        && !written_later.contains(one)
                        && !survey.counters.contains(one)
                })
            };
            is_border[position] = !has_loop(statement)
                && (self.is_no_computation(statement) || sets_size() && !self.derives_size(statement, &survey));
            written_later.extend(written);
        }
        let mut borders = is_border.into_iter();
        let runs: Vec<&[&Stmt]> = statements.split(|_| borders.next() == Some(true)).collect();
        runs.into_iter().try_for_each(|run| self.run(run))
    }

    /// A jump, or a call made for its effect such as `printf` or `free`.
    fn is_no_computation(&self, statement: &Stmt) -> bool {
        statement.descendants().any(|inner| match &inner.kind {
            StmtKind::Jump(_) | StmtKind::Switch(..) => true,
            StmtKind::Simple(Quoted { item: Simple::Expression(expr), .. }) => {
                matches!(expr.kind, ExprKind::Call(..) | ExprKind::Name(_))
            }
            _ => false,
        })
    }

    /// `m = n / 2` is worth following; after `m = 10` or `m = read()`, `m` is better a parameter.
    fn derives_size(&self, statement: &Stmt, survey: &Survey) -> bool {
        let is_derived = |expr: &Expr| {
            let value = if let ExprKind::Assign("", _, value) = &expr.kind { value } else { expr };
            let is_declaration = !statement.declarators().is_empty();
            value.changed_operand().is_none()
                && survey.is_free_of_data(value, self.names)
                && (is_declaration || self.names.within(value).next().is_some())
        };
        matches!(statement.kind, StmtKind::Simple(_)) && statement.expressions().into_iter().all(is_derived)
    }

    fn run(&mut self, mut rest: &[&'a Stmt]) -> Searched {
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

    /// Adds the scop of as many statements as can be modelled, and gives the position of the next. It looks only
    /// `window` statements ahead at first, so that many refusals do not each survey all the rest.
    fn longest_prefix(&mut self, statements: &[&'a Stmt], window: usize) -> Result<Option<usize>, Span> {
        let (mut length, mut refused) = (window.min(statements.len()), None);
        loop {
            let prefix = &statements[..length];
            let is_last = refused.is_some() || length == statements.len();
            if is_last && !prefix.iter().any(|statement| has_loop(statement)) {
                return Ok(refused);
            }
            match self.attempt(prefix, prefix[0].span.to(prefix[length - 1].span), false)? {
                Ok(found) if is_last => {
                    self.keep(found, false);
                    return Ok(refused);
                }
                Ok(_) => length = statements.len().min(4 * length),
                Err(position) => (length, refused) = (position, Some(position)),
            }
        }
    }

    fn keep(&mut self, (scop, mut diagnostics): Found, even_if_empty: bool) {
        self.diagnostics.append(&mut diagnostics);
        self.statement_count += scop.statements.len();
        self.scops.extend((even_if_empty || !scop.statements.is_empty()).then_some(scop));
    }

    /// The scop, or the position of the statement that prevents it, of which it warns.
    fn attempt(&mut self, statements: &[&'a Stmt], span: Span, is_marked: bool) -> Result<Result<Found, usize>, Span> {
        budget::spend(span.end - span.start).map_err(|_| span)?;
        let region = Region { statements, span, is_marked, first_number: self.statement_count };
        match self.jump_target(statements).map_or_else(|| extract(self.source, self.names, &region), Err) {
            Ok(found) => Ok(Ok(found)),
            Err((position, Fault::Refused(mut warning))) => {
                let what = if has_loop(statements[position]) { "loop" } else { "statement" };
                warning.message += &format!("; this {what} is left out of the iteration domains");
                // What only prepares for the loops is not missed.
                let matters = is_marked || statements[..=position].iter().any(|statement| has_loop(statement));
                self.diagnostics.extend((matters && self.warned.insert(warning.span)).then_some(warning));
                Ok(Err(position))
            }
            Err((position, _)) => Err(statements.get(position).map_or(span, |statement| statement.span)),
        }
    }

    /// The first statement that a `goto` leaves or enters other than at the region's start.
    fn jump_target(&self, statements: &[&Stmt]) -> Option<(usize, Fault)> {
        statements.iter().enumerate().filter(|_| !self.targets.is_empty()).find_map(|(position, statement)| {
            let mut labels = statement.descendants().flat_map(|inner| &inner.labels);
            let is_first =
                |label: &Quoted<Label>| position == 0 && statement.labels.iter().any(|own| own.span == label.span);
            let entered = labels.find(|label| self.targets.contains(label.text.as_str()) && !is_first(label));
            let goto = statement
                .descendants()
                .find(|inner| matches!(inner.kind, StmtKind::Jump(Quoted { item: Jump::Goto(_), .. })));
            let span = goto.map(|goto| goto.span).or(entered.map(|label| label.span))?;
            Some((position, *super::control::unmodelled_goto(span)))
        })
    }
}
