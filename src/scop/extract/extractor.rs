//! The state of one pass over a region, and the fixed-point iteration that repeats the pass until no new [`Facts`]
//! appear.

use std::cell::Cell;
use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use presburger::{Aff, Int, Name, Set, Space, UnionSet};

use super::delinearise::FlatSubscript;
use super::facts::Facts;
use super::fault::{Attempt, Fault, Inexact};
use super::liveness::Surroundings;
use super::lvalue::{Lvalue, MemberPath};
use super::names::Names;
use super::normalise::{MovedPointer, Normalised, normalised};
use super::request::{Reach, Request};
use super::schedule::{NestItem, schedule};
use super::state::{Assigned, Guard, LastValues, OpenLoop, OverflowCondition, VariableState};
use super::usage::Usage;
use super::whole_program::WholeProgram;
use crate::ir::{Stmt, Storage, VarId, Variable};
use crate::language::Language;
use crate::scop::{Kind, Scop, StmtId, Tree};
use crate::source::{Diagnostic, Span};

/// Gives the code at a span, short enough for a message.
pub(crate) type Excerpt<'a> = &'a dyn Fn(Span) -> String;

/// What is the same for all regions of a function.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub source: &'a str,
    pub excerpt: Excerpt<'a>,
    pub whole: &'a WholeProgram<'a>,
    pub body: &'a [Stmt],
    pub request: Request<'a>,
    /// The names that statements have in an earlier model.
    pub names: Option<&'a Names>,
    /// Is set as soon as a model may differ from the basic one.
    pub is_beyond_basic: &'a Cell<bool>,
}

pub(super) struct Extractor<'a> {
    pub setting: Setting<'a>,
    pub surroundings: &'a Surroundings<'a>,
    pub moved: &'a [MovedPointer],
    /// The variables that the region's outermost declarations declare.
    pub outermost_variables: IndexSet<VarId>,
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
    /// The variables that may have been written before the current point.
    pub overwritten: IndexSet<VarId>,
    /// The tracked variables that the current statement steps within an expression.
    pub stepping: Vec<VarId>,
    pub assigned: Assigned,
    pub last_values: LastValues,
    /// The trip counts that the last advance of a variable rests on, each with the header of its loop.
    pub trip_counts: Vec<(Aff, Span)>,
    pub may_pin: bool,
    pub may_derive: bool,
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
    /// Whether a subscript is inexact that pinning might make exact, once the shapes are known.
    pub may_need_pins: bool,
    /// The condition under which the shapes in use are right.
    pub split_condition: Set,
    /// The pinned parameters, each with its value and the first expression that needs it.
    pub pins: IndexMap<Name, (Int, Span)>,
    /// The parameters that never have another value than the one that the text gives them.
    pub constant_parameters: IndexSet<Name>,
    /// The parameters that stand for the values of counters before the region.
    pub entry_values: IndexMap<VarId, Name>,
    /// The part of the context that follows from types and formulas, and is no assumption.
    pub certain: Set,
    /// The variables of which some read was replaced by a formula.
    pub substituted: IndexSet<VarId>,
    /// The induction variables, and the counters that are stepped within a body or a condition.
    pub loosely_stepped: IndexSet<VarId>,
    /// The statements that are whole loops.
    pub whole_loops: Vec<StmtId>,

    pub spellings: BTreeMap<Name, String>,
    pub wide_parameters: IndexSet<Name>,
    pub has_wide_counter: bool,
    /// The variables whose declarations have a value and yet become no statements.
    pub left_as_written: IndexSet<VarId>,
    /// The variables that the region writes other than in its outermost declarations.
    pub changed_in_loops: IndexSet<VarId>,
    /// For each variable that was asked about, whether generated code has to give it its final value.
    pub is_needed: IndexMap<VarId, bool>,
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
    pub names: Names,
}

/// Extracts the scop of a region. On failure, returns the index of the first statement that cannot be modelled, and the
/// reason.
pub(super) fn extract<'a>(setting: Setting<'a>, region: &Region<'a>) -> Result<Extracted, (usize, Fault)> {
    let (whole, is_basic) = (setting.whole, setting.request.reach == Reach::Basic);
    let normalised = (!is_basic).then(|| normalised(whole, setting.body, region.statements)).flatten();
    setting.is_beyond_basic.update(|before| before || normalised.is_some());
    let statements = normalised.as_ref().map_or(region.statements.to_vec(), |it| it.statements.iter().collect());
    let Normalised { moved, notes, .. } = normalised.as_ref().unwrap_or(const { &Normalised::NOTHING });
    let usage = Usage::of(&statements, whole, is_basic);
    let surroundings = Surroundings::new(whole, setting.body, region.statements);
    let mut facts = Facts::default();
    loop {
        let roots = facts.constants.len() + facts.second_counters.len();
        let mut extractor = Extractor::new(setting, &surroundings, moved, &usage, facts, region);
        let mut starts = vec![StmtId::new(0)];
        let outcome = statements.iter().enumerate().try_for_each(|(at, statement)| {
            extractor.statement(statement).map_err(|fault| (at, fault))?;
            starts.push(extractor.scop.statements.next_idx());
            Ok(())
        });
        if outcome.is_ok() && !extractor.has_new_facts && extractor.facts.shapes.is_none() {
            let shapes = extractor.find_shapes();
            extractor.has_new_facts = !shapes.is_empty() || extractor.may_need_pins && extractor.may_pin;
            extractor.facts.shapes = Some(shapes);
        }
        if !extractor.has_new_facts || matches!(outcome, Err((_, Fault::OutOfBudget))) {
            outcome?;
            extractor.diagnostics.extend(notes.iter().cloned());
            if extractor.finish(region, &starts).map_err(|fault| (0, fault))? {
                return Ok(extractor.into_extracted());
            }
        }
        facts = extractor.facts;
        // The other facts may rest on a value that has just become known, so they are found afresh.
        if facts.constants.len() + facts.second_counters.len() > roots {
            facts = Facts { constants: facts.constants, second_counters: facts.second_counters, ..Facts::default() };
        }
    }
}

impl<'a> Extractor<'a> {
    fn new(
        setting: Setting<'a>,
        surroundings: &'a Surroundings<'a>,
        moved: &'a [MovedPointer],
        usage: &'a Usage<'a>,
        facts: Facts<'a>,
        region: &Region,
    ) -> Self {
        let declarations = region.statements.iter().flat_map(|statement| statement.declarations());
        Extractor {
            setting,
            surroundings,
            moved,
            outermost_variables: declarations.map(|declaration| declaration.variable).collect(),
            whole: setting.whole,
            usage,
            taken_names: facts.derived.iter().map(|(derived, _)| derived.name.to_string()).collect(),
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
            overwritten: IndexSet::new(),
            stepping: Vec::new(),
            assigned: Assigned::default(),
            last_values: LastValues::new(),
            trip_counts: Vec::new(),
            may_pin: setting.request.reach == Reach::Specialised,
            may_derive: true,
            overflow_conditions: Vec::new(),
            label: None,
            scop: Scop::new("", region.span),
            nest: Vec::new(),
            scop_names: IndexMap::new(),
            last_numbers: IndexMap::new(),
            statement_names: IndexSet::new(),
            assumed: IndexSet::new(),
            member_names: IndexMap::new(),
            declared_depths: IndexMap::new(),
            arrays: IndexMap::new(),
            flat_subscripts: IndexMap::new(),
            factors: IndexSet::new(),
            noted_shapes: IndexSet::new(),
            may_need_pins: false,
            split_condition: Set::universe(Space::params()),
            pins: IndexMap::new(),
            constant_parameters: IndexSet::new(),
            entry_values: IndexMap::new(),
            certain: Set::universe(Space::params()),
            substituted: IndexSet::new(),
            loosely_stepped: IndexSet::new(),
            whole_loops: Vec::new(),
            spellings: BTreeMap::new(),
            wide_parameters: IndexSet::new(),
            has_wide_counter: false,
            left_as_written: IndexSet::new(),
            changed_in_loops: IndexSet::new(),
            is_needed: IndexMap::new(),
            diagnostics: Vec::new(),
        }
    }

    /// Completes the scop. Returns `false` if that has shown the need for another pass.
    fn finish(&mut self, region: &Region<'a>, starts: &[StmtId]) -> Attempt<bool> {
        let mut lacking = self.read_by_kept_declarations(region);
        let final_values = self.final_values(&mut lacking)?;
        // A first value is spelled as the variable itself, so no statement may overwrite that.
        let stored = self.entry_values.keys().filter(|it| self.arrays.contains_key(&Lvalue::whole(**it).place()));
        for variable in Vec::from_iter(stored.copied()) {
            self.has_new_facts |= self.facts.counters_in_memory.insert(variable);
        }
        for &variable in lacking.iter().filter(|_| self.setting.request.is_for_code) {
            let is_counter = self.usage.counters.contains(&variable);
            self.has_new_facts |=
                is_counter && !self.loosely_stepped.contains(&variable) && self.facts.stored_counters.insert(variable)
                    || self.is_tracked(variable) && self.facts.counters_in_memory.insert(variable);
        }
        if self.has_new_facts {
            return Ok(false);
        }
        self.finish_arrays();
        self.confine_to_arrays()?;
        self.finish_parameters(final_values.iter().flat_map(|value| value.body.parameters()).collect())?;
        self.scop.frame = Some(self.frame(region, starts, final_values, &lacking)?);
        Ok(true)
    }

    fn into_extracted(mut self) -> Extracted {
        let statements = &self.scop.statements;
        let domain = UnionSet::from_parts(statements.iter().map(|statement| statement.domain.clone()).collect());
        let mut tree = Tree::above(Kind::Domain(domain), schedule(self.nest, &statements.raw).0);
        tree.name_loops(statements);
        let mut names = Names::default();
        names.next_number = self.next_number;
        for (id, statement) in statements.iter_enumerated().filter(|(_, statement)| !statement.name.starts_with("F_")) {
            names.insert(statement.span, &statement.name, self.whole_loops.contains(&id));
        }
        self.scop.schedule = Some(tree);
        self.scop.needs_one_thread |=
            self.whole.program.without_threads.iter().any(|span| span.to(self.scop.span) == *span);
        Extracted { scop: self.scop, diagnostics: self.diagnostics, names }
    }

    pub fn language(&self) -> Language {
        self.whole.program.notation.language
    }

    /// Returns whether the model may go beyond the basic one. Call it before doing so.
    pub fn goes_beyond_basic(&self) -> bool {
        let is_allowed = self.setting.request.reach != Reach::Basic;
        self.setting.is_beyond_basic.set(is_allowed);
        is_allowed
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
        let is_free = !hides && !written.contains([':', '.', '%']) && !self.taken_names.contains(written);
        let name = if is_free {
            written.to_owned()
        } else {
            self.fresh_name(&written.replace("::", "_").replace(['.', '%'], "_"))
        };
        self.taken_names.insert(name.clone());
        self.scop_names.insert(variable, name.clone());
        name
    }

    /// Returns the name of a variable or a function as it is written at `span`, with any qualifiers and template arguments.
    pub fn written_name(&self, variable: VarId, span: Span) -> &'a str {
        let (name, written) = (self.whole.name(variable), &self.setting.source[span.start..span.end]);
        let ends_in_name = |text: &str| {
            text.strip_suffix(name).is_some_and(|it| it.is_empty() || it.ends_with("::") || it == "this->")
        };
        let is_name =
            ends_in_name(written) || written.ends_with('>') && written.split('<').next().is_some_and(ends_in_name);
        if is_name && !written.contains(['(', '[', '\n']) { written } else { name }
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
        let (mut name, program) = (wanted.to_owned(), self.whole.program);
        // A new Python variable has no scope of its own, so it would overwrite one that only other code uses.
        let is_elsewhere = |name: &str| {
            program.notation.language == Language::Python && program.variables.iter().any(|other| other.name == name)
        };
        while self.taken_names.contains(&name) || self.usage.by_name.contains_key(name.as_str()) || is_elsewhere(&name)
        {
            let number = self.last_numbers.entry(wanted.into()).or_insert(1);
            *number += 1;
            name = format!("{wanted}_{number}");
        }
        self.taken_names.insert(name.clone());
        name
    }

    /// Returns the source text at `span` in backticks for use in a message, shortened if it is long.
    pub fn quote(&self, span: Span) -> String {
        format!("`{}`", (self.setting.excerpt)(span))
    }

    pub fn warn(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::warning(span, message));
    }

    pub fn note_inexact(&mut self, why: Inexact, consequence: &str) {
        let message = format!("{} {}, so {consequence}", self.quote(why.span), why.cause);
        self.diagnostics.push(Diagnostic::note(why.span, message));
    }
}
