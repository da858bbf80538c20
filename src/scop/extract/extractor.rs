//! The state of one pass over a region, and the fixed-point iteration that repeats the pass until no new [`Facts`]
//! appear.

use indexmap::{IndexMap, IndexSet};
use presburger::{Aff, Set, Space, UnionSet};

use super::delinearise::FlatSubscript;
use super::facts::Facts;
use super::fault::{Attempt, Fault, Inexact};
use super::lvalue::MemberPath;
use super::schedule::{NestItem, schedule};
use super::state::{Guard, OpenLoop, OverflowCondition, VariableState};
use super::usage::Usage;
use super::whole_program::WholeProgram;
use crate::ir::{Stmt, Storage, VarId, Variable};
use crate::scop::{Kind, Scop, Tree};
use crate::source::{Diagnostic, Span};

/// Gives the code at a span, short enough for a message.
pub(crate) type Excerpt<'a> = &'a dyn Fn(Span) -> String;

pub(super) struct Extractor<'a> {
    excerpt: Excerpt<'a>,
    pub whole: &'a WholeProgram<'a>,
    pub usage: &'a Usage<'a>,
    pub facts: Facts<'a>,
    /// Whether this pass has added to `facts`, so that another pass is needed.
    pub has_new_facts: bool,
    /// Whether the region is marked by pragmas. If so, even an outermost loop that cannot become a dimension is kept,
    /// as one statement.
    pub is_marked: bool,
    /// The number in the name of the next statement. Statements are numbered through the whole function.
    pub next_number: usize,
    /// The flags that the doubtful conditions of `facts` need, as positions among the arrays.
    pub doubtful_flags: IndexSet<usize>,

    /// The iterations of the enclosing loops that may reach the current point.
    pub domain: Set,
    pub loops: Vec<OpenLoop>,
    pub guards: Vec<Guard<'a>>,
    /// The span of a `return` that may have been executed before the current point.
    pub returns: Option<Span>,
    pub states: IndexMap<VarId, VariableState>,
    /// The overflows that evaluation has found and that `rule_out_overflow` has not yet dealt with.
    pub overflow_conditions: Vec<OverflowCondition>,
    /// The label of the current statement, which becomes its name.
    pub label: Option<&'a str>,

    pub scop: Scop,
    /// The loops and statements found so far in the innermost open loop, or in the region if none is open.
    pub nest: Vec<NestItem>,
    pub scop_names: IndexMap<VarId, String>,
    taken_names: IndexSet<String>,
    /// For each name, the last number that `fresh_name` appended to it, so that it need not try the earlier ones again.
    last_numbers: IndexMap<String, usize>,
    pub statement_names: IndexSet<String>,
    /// The functions and the types about which an assumption has been noted.
    pub assumed: IndexSet<&'a str>,
    /// The names of the parameters that stand for struct members, by variable and member path such as `.size.rows`.
    pub member_names: IndexMap<(VarId, String), String>,
    /// For each variable that the region declares, the number of loops around its declaration.
    pub declared_depths: IndexMap<VarId, usize>,
    /// The index of each array of the scop, by its variable and member path.
    pub arrays: IndexMap<MemberPath<'a>, usize>,
    /// For each array without a shape, the last subscript of each access. It is `None` if it is no polynomial.
    pub flat_subscripts: IndexMap<MemberPath<'a>, Vec<Option<FlatSubscript>>>,
    /// The factors of those subscripts that depend on no counter. Each may be the size of a dimension.
    pub factors: IndexSet<Aff>,
    pub noted_shapes: IndexSet<MemberPath<'a>>,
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
    pub next_number: usize,
}

/// Extracts the scop of a region. On failure, returns the index of the first statement that cannot be modelled, and the
/// reason.
pub(super) fn extract<'a>(
    excerpt: Excerpt<'a>,
    whole: &'a WholeProgram<'a>,
    region: &Region<'a>,
) -> Result<Extracted, (usize, Fault)> {
    let usage = Usage::of(region.statements, whole);
    let mut facts = Facts::default();
    loop {
        let constants = facts.constants.len();
        let mut extractor = Extractor::new(excerpt, whole, &usage, facts, region);
        let mut statements = region.statements.iter().enumerate();
        let outcome =
            statements.try_for_each(|(at, statement)| extractor.statement(statement).map_err(|fault| (at, fault)));
        if outcome.is_ok() && !extractor.has_new_facts && extractor.facts.shapes.is_none() {
            let shapes = extractor.find_shapes();
            extractor.has_new_facts = !shapes.is_empty();
            extractor.facts.shapes = Some(shapes);
        }
        if !extractor.has_new_facts || matches!(outcome, Err((_, Fault::OutOfBudget))) {
            outcome?;
            return extractor.finish().map_err(|fault| (0, fault));
        }
        facts = extractor.facts;
        // The other facts may mention a parameter that has just become a constant, so they are found afresh.
        if facts.constants.len() > constants {
            facts = Facts { constants: facts.constants, ..Facts::default() };
        }
    }
}

impl<'a> Extractor<'a> {
    fn new(
        excerpt: Excerpt<'a>,
        whole: &'a WholeProgram<'a>,
        usage: &'a Usage<'a>,
        facts: Facts<'a>,
        region: &Region,
    ) -> Self {
        Extractor {
            excerpt,
            whole,
            usage,
            facts,
            has_new_facts: false,
            is_marked: region.is_marked,
            next_number: region.first_number,
            doubtful_flags: IndexSet::new(),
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
            assumed: IndexSet::new(),
            member_names: IndexMap::new(),
            declared_depths: IndexMap::new(),
            arrays: IndexMap::new(),
            flat_subscripts: IndexMap::new(),
            factors: IndexSet::new(),
            noted_shapes: IndexSet::new(),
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
        Ok(Extracted { scop: self.scop, diagnostics: self.diagnostics, next_number: self.next_number })
    }

    /// Returns the name of a variable in the scop. That is its own name, with a number added if another variable has
    /// the same name.
    pub fn name_of(&mut self, variable: VarId) -> String {
        if let Some(name) = self.scop_names.get(&variable) {
            return name.clone();
        }
        let written = self.whole.name(variable);
        self.note_storage(variable);
        let is_inner = self.usage.declared.contains(&variable) || !self.usage.shapes.mentioned.contains(&variable);
        let hides = is_inner && self.usage.by_name.get(written).is_some_and(|others| others.has_outer_variable);
        // A qualified name such as `config::size` is no identifier in isl's notation.
        let is_free = !hides && !written.contains(':') && !self.taken_names.contains(written);
        let name = if is_free { written.to_owned() } else { self.fresh_name(&written.replace("::", "_")) };
        self.taken_names.insert(name.clone());
        self.scop_names.insert(variable, name.clone());
        name
    }

    /// Keeps the region on one thread if it uses a variable of which other threads have their own.
    pub fn note_storage(&mut self, variable: VarId) {
        let Variable { name, storage: Storage::ThreadLocal, span, .. } = &self.whole.program.variables[variable] else {
            return;
        };
        let message = format!("each thread has its own `{name}`, so loops that use it get no OpenMP directive");
        self.diagnostics.push(Diagnostic::note(*span, message));
        self.scop.needs_one_thread = true;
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
        format!("`{}`", (self.excerpt)(span))
    }

    pub fn warn(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::warning(span, message));
    }

    pub fn note_inexact(&mut self, why: Inexact, consequence: &str) {
        let message = format!("{} {}, so {consequence}", self.quote(why.span), why.cause);
        self.diagnostics.push(Diagnostic::note(why.span, message));
    }
}
