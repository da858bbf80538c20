//! From statements to a scop, after Verdoolaege and Grosser, "Polyhedral Extraction Tool" (IMPACT 2012). Control that
//! depends on data becomes conditions on single statements, as in Benabderrahmane et al., "The Polyhedral Model Is
//! More Widely Applicable Than You Think" (CC 2010).
//!
//! Some facts about a loop, such as that a `break` in it depends on data, show only once its body has been read.
//! They are kept as lessons, and the region is read again until none is new.

mod arrays;
mod control;
mod effects;
mod evaluate;
mod loops;
mod names;
mod opaque;
mod parameters;
mod regions;
mod statements;
mod survey;
mod value;
mod variables;

pub(super) use regions::scops;

use self::control::Guard;
use self::loops::OpenLoop;
use self::names::{Names, Var};
use self::survey::{Path, Survey};
use self::variables::State;
use indexmap::{IndexMap, IndexSet};

use super::lex;
use super::syntax::{Loop, Stmt};
use crate::poly::{Aff, OutOfBudget, PwAff, Set, Tuple, UnionSet};
use crate::scop::{Kind, Member, Scop, Statement, Tree};
use crate::source::{Diagnostic, Span};

/// Why an expression is no quasi-affine function of counters and parameters.
#[derive(Clone, Copy)]
struct Inexact {
    span: Span,
    /// Completes a sentence that starts with the expression.
    cause: &'static str,
}

enum Fault {
    Inexact(Inexact),
    Refused(Diagnostic),
    OutOfBudget,
}

impl Fault {
    fn refused(span: Span, message: impl Into<String>) -> Box<Fault> {
        Box::new(Fault::Refused(Diagnostic::warning(span, message)))
    }
}

impl From<OutOfBudget> for Box<Fault> {
    fn from(_: OutOfBudget) -> Box<Fault> {
        Box::new(Fault::OutOfBudget)
    }
}

/// The fault is boxed so that each of the many `?` moves one word.
type Attempt<T> = Result<T, Box<Fault>>;

#[derive(Default)]
struct Lessons {
    /// Loops that data may end early, with the condition.
    stopped: IndexMap<*const Loop, Span>,
    /// Loops in which data may end one iteration early, with the condition.
    skipping: IndexMap<*const Loop, Span>,
    /// The iterations that an exact `break` prevents.
    prevented: IndexMap<*const Loop, Set>,
    /// Counters that are read where their value is unknown, so that their loops cannot become dimensions.
    in_memory: IndexSet<Var>,
    /// Variables with one known value that would be parameters, were they not strides, factors or divisors.
    constants: IndexMap<Var, i64>,
}

/// The loops and statements of a region, in order.
enum Outline {
    Statement(usize),
    Loop { member: Member, time: Aff, inside: Vec<Outline> },
}

struct Extractor<'a> {
    source: &'a str,
    names: &'a Names<'a>,
    survey: &'a Survey<'a>,
    lessons: &'a mut Lessons,
    has_learned: bool,
    /// Between pragmas, even an outermost loop that cannot be counted is kept, as one statement.
    is_marked: bool,
    /// The number of the first statement; they are numbered through the whole function.
    first_number: usize,

    /// The iterations of the enclosing loops that may reach the current place.
    domain: Set,
    loops: Vec<OpenLoop>,
    guards: Vec<Guard<'a>>,
    /// A `return` that may have been taken.
    returns: Option<Span>,
    states: IndexMap<Var, State>,
    /// Where a value would wrap around, if that place is reached.
    hazards: Vec<(Set, Span)>,
    label: Option<&'a str>,

    scop: Scop,
    outline: Vec<Outline>,
    given_names: IndexMap<Var, String>,
    taken_names: IndexSet<String>,
    last_numbers: IndexMap<String, usize>,
    statement_names: IndexSet<String>,
    unknown_functions: IndexSet<&'a str>,
    /// The parameters that stand for members of structs, by variable and by names such as `.size.rows`.
    member_names: IndexMap<(Var, String), String>,
    declared_depths: IndexMap<Var, usize>,
    /// Each array of the scop, by its variable and members.
    arrays: IndexMap<Path<'a>, usize>,
    diagnostics: Vec<Diagnostic>,
}

/// Statements to be read as one scop.
struct Region<'a> {
    statements: &'a [&'a Stmt],
    span: Span,
    is_marked: bool,
    first_number: usize,
}

/// A scop, and what there is to say about it.
type Found = (Scop, Vec<Diagnostic>);

/// The scop, or the position of the first statement that cannot be modelled.
fn extract<'a>(source: &'a str, names: &'a Names, region: &Region<'a>) -> Result<Found, (usize, Fault)> {
    let survey = Survey::of(region.statements, names);
    let mut lessons = Lessons::default();
    loop {
        let constants = lessons.constants.len();
        let mut extractor = Extractor::new(source, names, &survey, &mut lessons, region);
        let mut statements = region.statements.iter().enumerate();
        let outcome = statements.try_for_each(|(at, one)| extractor.statement(one).map_err(|fault| (at, *fault)));
        if !extractor.has_learned || matches!(outcome, Err((_, Fault::OutOfBudget))) {
            outcome?;
            return extractor.finish().map_err(|fault| (0, *fault));
        }
        // The other lessons may speak of a parameter that is now a constant.
        if lessons.constants.len() > constants {
            lessons = Lessons { constants: lessons.constants, ..Lessons::default() };
        }
    }
}

impl<'a> Extractor<'a> {
    fn new(source: &'a str, names: &'a Names, survey: &'a Survey, lessons: &'a mut Lessons, region: &Region) -> Self {
        Extractor {
            source,
            names,
            survey,
            lessons,
            has_learned: false,
            is_marked: region.is_marked,
            first_number: region.first_number,
            domain: Set::universe(Tuple::anonymous(0)),
            loops: Vec::new(),
            guards: Vec::new(),
            returns: None,
            states: IndexMap::new(),
            hazards: Vec::new(),
            label: None,
            scop: Scop::new("", region.span),
            outline: Vec::new(),
            given_names: IndexMap::new(),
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

    fn finish(mut self) -> Attempt<Found> {
        self.confine_to_arrays()?;
        let statements = &self.scop.statements;
        let domain = UnionSet::from_distinct(statements.iter().map(|statement| statement.domain.clone()).collect());
        let mut tree = Tree::above(Kind::Domain(domain), schedule(self.outline, &statements.raw).0);
        tree.name_loops(statements);
        self.scop.schedule = Some(tree);
        Ok((self.scop, self.diagnostics))
    }

    /// A variable's name in the scop: its own, unless another variable has that already.
    fn name_of(&mut self, variable: Var) -> String {
        if let Some(name) = self.given_names.get(&variable) {
            return name.clone();
        }
        let own = self.names.variables[variable].name;
        let is_inner = self.survey.declared.contains(&variable) || !self.survey.mentioned.contains(&variable);
        let hides = is_inner && self.survey.by_name.get(own).is_some_and(|others| others.one_is_from_outside);
        let is_free = !hides && !self.taken_names.contains(own);
        let name = if is_free { own.to_owned() } else { self.fresh_name(own) };
        self.taken_names.insert(name.clone());
        self.given_names.insert(variable, name.clone());
        name
    }

    /// `wanted`, with a number if the region has such a name.
    fn fresh_name(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.taken_names.contains(&name) || self.survey.by_name.contains_key(name.as_str()) {
            let number = self.last_numbers.entry(wanted.into()).or_insert(1);
            *number += 1;
            name = format!("{wanted}_{number}");
        }
        self.taken_names.insert(name.clone());
        name
    }

    /// A piece of the source, for a message.
    fn quote(&self, span: Span) -> String {
        let text = lex::spell(lex::tokens(&self.source[span.start..span.end]).take(60));
        let ellipsis = if text.chars().count() > 60 { "…" } else { "" };
        format!("`{}{ellipsis}`", text.chars().take(60).collect::<String>())
    }

    fn warn(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::warning(span, message));
    }

    fn note_inexact(&mut self, why: Inexact, consequence: &str) {
        let message = format!("{} {}, so {consequence}", self.quote(why.span), why.cause);
        self.diagnostics.push(Diagnostic::note(why.span, message));
    }
}

/// The tree that runs `outline`, and the statements in it.
fn schedule(outline: Vec<Outline>, statements: &[Statement]) -> (Tree, Vec<&Statement>) {
    let branch = |part| match part {
        Outline::Statement(position) => (Tree::leaf(), vec![&statements[position]]),
        Outline::Loop { mut member, time, inside } => {
            let (child, within) = schedule(inside, statements);
            for statement in &within {
                member
                    .values
                    .insert(statement.name.clone(), PwAff::new(statement.domain.tuple().clone(), time.clone()));
            }
            (Tree::single_loop(member, child), within)
        }
    };
    let mut branches: Vec<(Tree, Vec<&Statement>)> = outline.into_iter().map(branch).collect();
    if branches.len() < 2 {
        return branches.pop().unwrap_or((Tree::leaf(), Vec::new()));
    }
    let all = branches.iter().flat_map(|branch| branch.1.clone()).collect();
    let universe = |statement: &Statement| Set::universe(statement.domain.tuple().clone());
    let filter = |within: Vec<&Statement>| UnionSet::from_distinct(within.into_iter().map(universe).collect());
    (Tree::sequence(branches.into_iter().map(|(tree, within)| (filter(within), tree)).collect()), all)
}
