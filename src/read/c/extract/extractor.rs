//! The state of one pass over a region, and the fixed-point iteration that repeats the pass until no new [`Facts`]
//! appear.

use indexmap::{IndexMap, IndexSet};
use presburger::{Set, Space, UnionSet};

use super::facts::Facts;
use super::fault::{Attempt, Fault, Inexact};
use super::names::{Names, Var};
use super::schedule::{NestItem, schedule};
use super::state::{Guard, OpenLoop, OverflowCondition, VariableState};
use super::usage::{MemberPath, Usage};
use crate::read::c::lex;
use crate::read::c::syntax::Stmt;
use crate::scop::{Kind, Scop, Tree};
use crate::source::{Diagnostic, Span};

pub(super) struct Extractor<'a> {
    source: &'a str,
    pub names: &'a Names<'a>,
    pub usage: &'a Usage<'a>,
    pub facts: &'a mut Facts,
    /// Whether this pass has added to `facts`, so that another pass is needed.
    pub has_new_facts: bool,
    /// Whether the region is marked by pragmas. If so, even an outermost loop that cannot become a dimension is kept,
    /// as one statement.
    pub is_marked: bool,
    /// The number in the name of the first statement. Statements are numbered through the whole function.
    pub first_number: usize,

    /// The iterations of the enclosing loops that may reach the current point.
    pub domain: Set,
    pub loops: Vec<OpenLoop>,
    pub guards: Vec<Guard<'a>>,
    /// The span of a `return` that may have been executed before the current point.
    pub returns: Option<Span>,
    pub states: IndexMap<Var, VariableState>,
    /// The overflows that evaluation has found and that `rule_out_overflow` has not yet dealt with.
    pub overflow_conditions: Vec<OverflowCondition>,
    /// The C label of the current statement, which becomes its name.
    pub label: Option<&'a str>,

    pub scop: Scop,
    /// The loops and statements found so far in the innermost open loop, or in the region if none is open.
    pub nest: Vec<NestItem>,
    pub scop_names: IndexMap<Var, String>,
    taken_names: IndexSet<String>,
    /// For each name, the last number that `fresh_name` appended to it, so that it need not try the earlier ones again.
    last_numbers: IndexMap<String, usize>,
    pub statement_names: IndexSet<String>,
    pub unknown_functions: IndexSet<&'a str>,
    /// The names of the parameters that stand for struct members, by variable and member path such as `.size.rows`.
    pub member_names: IndexMap<(Var, String), String>,
    /// For each variable that the region declares, the number of loops around its declaration.
    pub declared_depths: IndexMap<Var, usize>,
    /// The index of each array of the scop, by its variable and member path.
    pub arrays: IndexMap<MemberPath<'a>, usize>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Consecutive statements that are to be extracted as one scop.
pub(super) struct Region<'a> {
    pub statements: &'a [&'a Stmt],
    pub span: Span,
    pub is_marked: bool,
    pub first_number: usize,
}

/// A scop with the warnings and notes about it.
pub(super) struct Extracted {
    pub scop: Scop,
    pub diagnostics: Vec<Diagnostic>,
}

/// Extracts the scop of a region. On failure, returns the index of the first statement that cannot be modelled, and the
/// reason.
pub(super) fn extract<'a>(source: &'a str, names: &'a Names, region: &Region<'a>) -> Result<Extracted, (usize, Fault)> {
    let usage = Usage::of(region.statements, names);
    let mut facts = Facts::default();
    loop {
        let constants = facts.constants.len();
        let mut extractor = Extractor::new(source, names, &usage, &mut facts, region);
        let mut statements = region.statements.iter().enumerate();
        let outcome =
            statements.try_for_each(|(at, statement)| extractor.statement(statement).map_err(|fault| (at, fault)));
        if !extractor.has_new_facts || matches!(outcome, Err((_, Fault::OutOfBudget))) {
            outcome?;
            return extractor.finish().map_err(|fault| (0, fault));
        }
        // The other facts may mention a parameter that has just become a constant, so they are found afresh.
        if facts.constants.len() > constants {
            facts = Facts { constants: facts.constants, ..Facts::default() };
        }
    }
}

impl<'a> Extractor<'a> {
    fn new(source: &'a str, names: &'a Names, usage: &'a Usage, facts: &'a mut Facts, region: &Region) -> Self {
        Extractor {
            source,
            names,
            usage,
            facts,
            has_new_facts: false,
            is_marked: region.is_marked,
            first_number: region.first_number,
            domain: Set::universe(Space::anonymous(0)),
            loops: Vec::new(),
            guards: Vec::new(),
            returns: None,
            states: IndexMap::new(),
            overflow_conditions: Vec::new(),
            label: None,
            scop: Scop::new("", region.span),
            nest: Vec::new(),
            scop_names: IndexMap::new(),
            taken_names: IndexSet::new(),
            last_numbers: IndexMap::new(),
            statement_names: IndexSet::new(),
            unknown_functions: IndexSet::new(),
            member_names: IndexMap::new(),
            declared_depths: IndexMap::new(),
            arrays: IndexMap::new(),
            diagnostics: Vec::new(),
        }
    }

    fn finish(mut self) -> Attempt<Extracted> {
        self.confine_to_arrays()?;
        let statements = &self.scop.statements;
        let domain = UnionSet::from_parts(statements.iter().map(|statement| statement.domain.clone()).collect());
        let mut tree = Tree::above(Kind::Domain(domain), schedule(self.nest, &statements.raw).0);
        tree.name_loops(statements);
        self.scop.schedule = Some(tree);
        Ok(Extracted { scop: self.scop, diagnostics: self.diagnostics })
    }

    /// Returns the name of a variable in the scop. That is its name in C, with a number added if another variable has
    /// the same name.
    pub fn name_of(&mut self, variable: Var) -> String {
        if let Some(name) = self.scop_names.get(&variable) {
            return name.clone();
        }
        let written = self.names.variables[variable].name;
        let is_inner = self.usage.declared.contains(&variable) || !self.usage.mentioned.contains(&variable);
        let hides = is_inner && self.usage.by_name.get(written).is_some_and(|others| others.has_outer_variable);
        let is_free = !hides && !self.taken_names.contains(written);
        let name = if is_free { written.to_owned() } else { self.fresh_name(written) };
        self.taken_names.insert(name.clone());
        self.scop_names.insert(variable, name.clone());
        name
    }

    /// Reserves and returns `wanted`, or `wanted_2`, `wanted_3` and so on if the region already uses that name.
    ///
    /// Unlike [`crate::names::fresh`], this resumes at the last number. A region can have thousands of flags named
    /// `test`, and counting from 2 for each would take quadratic time.
    pub fn fresh_name(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.taken_names.contains(&name) || self.usage.by_name.contains_key(name.as_str()) {
            let number = self.last_numbers.entry(wanted.into()).or_insert(1);
            *number += 1;
            name = format!("{wanted}_{number}");
        }
        self.taken_names.insert(name.clone());
        name
    }

    /// Returns the source text at `span` in backticks for use in a message, shortened if it is long.
    pub fn quote(&self, span: Span) -> String {
        let text = lex::spell(lex::tokens(&self.source[span.start..span.end]).take(60));
        let ellipsis = if text.chars().count() > 60 { "…" } else { "" };
        format!("`{}{ellipsis}`", text.chars().take(60).collect::<String>())
    }

    pub fn warn(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::warning(span, message));
    }

    pub fn note_inexact(&mut self, why: Inexact, consequence: &str) {
        let message = format!("{} {}, so {consequence}", self.quote(why.span), why.cause);
        self.diagnostics.push(Diagnostic::note(why.span, message));
    }
}
