//! Writes the parts of generated code as text: declarations, loop headers, conditions, statements and pragmas.

use itertools::Itertools;
use presburger::{Aff, Name};

use super::advice::{Advice, LoopAdvice, Remarks};
use super::ast::{Code, ForHeader};
use super::declarations::Variables;
use super::dialect::Dialect;
use super::error::{CodegenError, Unbounded};
use super::exits::exit_tests;
use super::expressions::{bound_text, call_text, counted_header, loop_test, needs_long, test_text};
use super::names::TakenNames;
use super::pragmas::Directive;
use super::separation::has_loops;
use crate::language::Language;
use crate::scop::loop_bounds::{Bound, Side};
use crate::scop::{Body, LoopId, Node, Scop};

type Result<T> = std::result::Result<T, CodegenError>;

/// Text in the parts that a listing and a flowchart arrange differently.
pub(super) enum Syntax {
    For {
        id: Option<LoopId>,
        pragma: Option<String>,
        variable: String,
        /// The first line of a Python or Fortran loop that has a bound.
        counted: Option<String>,
        start: String,
        test: String,
        step: String,
        body: Vec<Syntax>,
    },
    If {
        test: String,
        then: Vec<Syntax>,
        otherwise: Vec<Syntax>,
    },
    Block(Vec<Syntax>),
    /// The declaration of a variable that generated code adds.
    Declaration(String),
    /// A statement, which in C may be a declaration.
    Line {
        text: String,
        /// The name of the scop's statement that the line executes.
        statement: Option<String>,
        /// Whether the line can be a body without braces. A declaration cannot, and neither can `a = 0; b = 0;`.
        is_one_statement: bool,
    },
}

impl Syntax {
    /// Wraps text that runs no statement of the scop.
    pub fn verbatim(text: String) -> Syntax {
        Syntax::Line { text, statement: None, is_one_statement: false }
    }
}

/// How the statements are written.
#[derive(Clone, Copy)]
pub(super) enum Statements<'a> {
    /// Each is a call such as `S(i, j);`.
    #[cfg_attr(target_arch = "wasm32", expect(dead_code, reason = "only the command line writes calls"))]
    Calls,
    /// Each is its own text, with a remark where that is incomplete.
    Bodies(&'a Remarks),
}

/// Writes `code` without pragmas and declarations.
pub(super) fn bare_loops(scop: &Scop, code: &[Code], statements: Statements) -> Result<Vec<Syntax>> {
    let is_own_language = matches!(statements, Statements::Bodies(_)) && scop.language() != Language::C;
    let dialect = Dialect { frame: scop.frame.as_ref().filter(|_| is_own_language), is_in_place: false };
    let taken = match statements {
        Statements::Calls => TakenNames::new(scop),
        Statements::Bodies(_) => TakenNames::with_bodies(scop),
    };
    let (advice, variables) = Default::default();
    Writer { scop, advice: &advice, variables, taken, statements, dialect }.block(code, &Scope::default(), Vec::new())
}

pub(super) struct Writer<'a> {
    scop: &'a Scop,
    advice: &'a Advice,
    variables: Variables,
    taken: TakenNames,
    statements: Statements<'a>,
    dialect: Dialect<'a>,
}

pub(super) struct Segments {
    /// The declarations of the variables that several blocks use.
    pub opening: Vec<Syntax>,
    /// The last block ends by storing the final values.
    pub blocks: Vec<Vec<Syntax>>,
    /// The statements that release the variables of `opening`.
    pub closing: Vec<Syntax>,
}

/// What the enclosing loops mean for the code inside them.
#[derive(Clone, Default)]
struct Scope {
    /// The names of their variables, outermost first.
    loops: Vec<String>,
    /// Whether one of them has a pragma already.
    is_parallel: bool,
    /// Whether the values of one of them may not fit an `int`.
    is_long: bool,
    /// The conditions on data that they test, and that hold throughout an iteration.
    tested: Vec<String>,
}

impl Scope {
    fn names(&self) -> Vec<Name> {
        self.loops.iter().map(|name| Name::from(name.as_str())).collect()
    }
}

impl<'a> Writer<'a> {
    /// Prepares to write the statements' own text, with the declarations and pragmas that it needs. New variables get
    /// names that `surrounding` does not contain.
    pub fn new(
        scop: &'a Scop,
        advice: &'a Advice,
        dialect: Dialect<'a>,
        remarks: &'a Remarks,
        surrounding: &str,
    ) -> Result<Writer<'a>> {
        let mut taken = TakenNames::with_bodies(scop);
        let variables = Variables::new(scop, advice, dialect, &mut |wanted| taken.reserve(wanted, surrounding))?;
        Ok(Writer { scop, advice, variables, taken, statements: Statements::Bodies(remarks), dialect })
    }

    /// Writes pieces of code that run one after another.
    pub fn segments(&self, codes: &[Vec<Code>]) -> Result<Segments> {
        let counters = self.dialect.frame.iter().flat_map(|frame| &frame.final_values);
        let counters = counters.filter(|value| value.is_used || self.dialect.is_in_place);
        let counters = counters.map(|value| self.dialect.typed(&value.body, &[]));
        let ending = Vec::from_iter(self.variables.restorations.iter().cloned().chain(counters));
        let mut used = Vec::from_iter(codes.iter().map(|code| self.undeclared(code)));
        let at_end = Vec::from_iter(ending.iter().flat_map(|body| self.variables.used_by(body)));
        let (last, earlier) = used.split_last().expect("there is at least one piece");
        let last = last.iter().chain(&at_end).unique();
        let shared = Vec::from_iter(earlier.iter().flatten().chain(last).copied().duplicates().sorted());
        used.iter_mut().for_each(|variables| variables.retain(|variable| !shared.contains(variable)));
        let releases = |variables: &[usize]| {
            let releases = variables.iter().filter_map(|variable| self.variables.declared[*variable].release.clone());
            Vec::from_iter(releases.map(Syntax::verbatim))
        };
        let mut blocks = Vec::new();
        for (position, (code, own)) in codes.iter().zip(used).enumerate() {
            let mut block = self.block(code, &Scope::default(), own.clone())?;
            let ending = ending.iter().filter(|_| position + 1 == codes.len());
            block.extend(ending.map(|body| Syntax::verbatim(self.dialect.finished(body).to_code(&[]))));
            block.append(&mut releases(&own));
            block.extend(self.counter_declaration(&block));
            blocks.push(block);
        }
        let declarations = shared.iter().map(|variable| self.variables.declared[*variable].declaration.clone());
        Ok(Segments { opening: declarations.map(Syntax::Declaration).collect(), blocks, closing: releases(&shared) })
    }

    /// Declares those counters of Fortran loops that the source has not declared.
    fn counter_declaration(&self, block: &[Syntax]) -> Option<Syntax> {
        let frame = self.dialect.frame.filter(|_| self.dialect.language() == Language::Fortran)?;
        let (mut pending, mut names) = (block.iter().rev().collect_vec(), Vec::new());
        while let Some(next) = pending.pop() {
            match next {
                Syntax::For { variable, body, .. } => {
                    names.extend(Some(variable).filter(|name| !frame.counters.contains(name)));
                    pending.extend(body.iter().rev());
                }
                Syntax::If { then, otherwise, .. } => pending.extend(then.iter().chain(otherwise).rev()),
                _ => {}
            }
        }
        let kind = if frame.is_wide { "integer(8)" } else { "integer" };
        (!names.is_empty()).then(|| Syntax::Declaration(format!("{kind} :: {}", names.into_iter().unique().join(", "))))
    }

    /// Writes `block`. Each of the variables that are `due` is declared just before its first use.
    fn block(&self, block: &[Code], scope: &Scope, mut due: Vec<usize>) -> Result<Vec<Syntax>> {
        let mut written = Vec::new();
        for code in block {
            let declared_here = self.body_of(code, true).and_then(|body| body.declared().map(str::to_owned));
            // A statement that is a declaration stays one only if this is where its variable is due.
            let mut keeps_declaration = false;
            let needed = if due.is_empty() { Vec::new() } else { self.undeclared(std::slice::from_ref(code)) };
            for variable in due.extract_if(.., |variable| needed.contains(variable)) {
                let variable = &self.variables.declared[variable];
                if declared_here.as_ref() == Some(&variable.name) && self.dialect.language() == Language::C {
                    keeps_declaration = true;
                } else {
                    written.push(Syntax::Declaration(variable.declaration.clone()));
                }
            }
            written.push(match code {
                Code::For(header, body) => self.for_loop(header, body, scope)?,
                Code::If { conditions, then, otherwise } => Syntax::If {
                    test: test_text(conditions, &scope.names(), self.dialect),
                    then: self.block(then, scope, Vec::new())?,
                    otherwise: self.block(otherwise, scope, Vec::new())?,
                },
                Code::Run(space, values) => {
                    self.line(code, space.name(), self.body_of(code, keeps_declaration), values, scope)
                }
            });
        }
        Ok(written)
    }

    /// Writes one instance of the statement `name`, whose iterators have these `values`.
    fn line(&self, code: &Code, name: &str, body: Option<Body>, values: &[Aff], scope: &Scope) -> Syntax {
        let body = body.map(|body| self.dialect.finished(&body.substituted(values)));
        let guard = body.as_ref().and_then(|body| match body.nodes().last()?.1 {
            Node::If { condition, then, .. } => Some((body.up_to(*condition), body.up_to(*then))),
            _ => None,
        });
        let mut text = match (&body, &guard) {
            (_, Some((test, rest))) if scope.tested.contains(&test.to_expression(&scope.loops)) => {
                rest.to_code(&scope.loops)
            }
            (Some(body), _) => body.to_code(&scope.loops),
            (None, _) => call_text(name, values, &scope.names()),
        };
        // The reader must be told of a condition on data, unless the text itself has it.
        if let Statements::Bodies(remarks) = self.statements
            && self.may_be_skipped(std::slice::from_ref(code))
            && guard.is_none()
            && self.scop.frame.is_none()
        {
            text += &format!(" /* {} */", remarks.depends_on_data);
        }
        let is_one_statement = body.as_ref().is_none_or(Body::is_one_statement);
        Syntax::Line { text, statement: Some(name.to_owned()), is_one_statement }
    }

    /// Returns the body to write for a statement, with its expanded variables replaced by their copies.
    fn body_of(&self, code: &Code, keeps_declaration: bool) -> Option<Body> {
        let (Code::Run(space, values), Statements::Bodies(_)) = (code, self.statements) else { return None };
        let mut body = self.dialect.typed(self.scop.statement(space.name())?.body.as_ref()?, values);
        if !keeps_declaration || body.declared().is_some_and(|name| self.variables.is_expanded(name, space.name())) {
            body = body.without_declaration(&|wanted| self.taken.fresh(wanted, &[]));
        }
        Some(self.variables.rewritten(space.name(), body))
    }

    /// Returns whether run-time data decide about every statement in `block`.
    fn may_be_skipped(&self, block: &[Code]) -> bool {
        block.iter().all(|code| match code {
            Code::For(_, body) => self.may_be_skipped(body),
            Code::If { then, otherwise, .. } => self.may_be_skipped(then) && self.may_be_skipped(otherwise),
            Code::Run(space, _) => {
                self.scop.statement(space.name()).is_some_and(|statement| statement.may_run.is_some())
            }
        })
    }

    /// Returns the variables that `block` uses and that no loop inside it will declare. They are positions in
    /// [`Variables::declared`].
    fn undeclared(&self, block: &[Code]) -> Vec<usize> {
        let mut undeclared = Vec::new();
        for code in block.iter().filter(|_| !self.variables.declared.is_empty()) {
            undeclared.append(&mut match code {
                Code::For(header, body) => {
                    self.undeclared(body).into_iter().filter(|&variable| !self.is_local(variable, header)).collect()
                }
                Code::If { then, otherwise, .. } => [self.undeclared(then), self.undeclared(otherwise)].concat(),
                Code::Run(..) => self.body_of(code, true).map(|body| self.variables.used_by(&body)).unwrap_or_default(),
            });
        }
        undeclared.sort();
        undeclared.dedup();
        undeclared
    }

    fn advice_on(&self, header: &ForHeader) -> Option<&LoopAdvice> {
        self.advice.loops.get(header.id.as_ref()?)
    }

    /// Returns whether a variable can be declared inside the loop. A struct can if all its members can.
    fn is_local(&self, variable: usize, header: &ForHeader) -> bool {
        let local = self.advice_on(header).map_or(&[][..], |advice| &advice.local);
        let arrays = self.scop.arrays.iter_enumerated().filter(|(_, array)| !array.has_members);
        let mut parts =
            arrays.filter(|(_, array)| array.path[0].name == self.variables.declared[variable].name).peekable();
        parts.peek().is_some() && parts.all(|(id, _)| local.contains(&id))
    }

    fn for_loop(&self, header: &ForHeader, body: &[Code], outer: &Scope) -> Result<Syntax> {
        let name = self.taken.fresh(&header.name, &outer.loops);
        let names = outer.names();
        let pragma = self.pragma(header, body, outer);
        let mut values = header.start.values().chain(header.end.iter().flat_map(Bound::values));
        let mut inner = outer.clone();
        inner.loops.push(name.clone());
        inner.is_parallel |= pragma.is_some();
        inner.is_long |= self.dialect.is_wide() || values.any(needs_long);

        let goes_up = header.step.is_positive();
        let start_side = if goes_up { Side::Lower } else { Side::Upper };
        let test = match (&header.end, self.statements) {
            (Some(end), _) => loop_test(&name, end, start_side.opposite(), &names, self.dialect),
            (None, Statements::Bodies(remarks)) => self.exit(header, body, &mut inner, remarks)?,
            (None, Statements::Calls) => String::new(),
        };
        let language = self.dialect.language();
        let step = match (header.step.is_unit() && language == Language::C, goes_up) {
            _ if language == Language::Fortran => {
                format!("{name} = {name} {} {}", if goes_up { '+' } else { '-' }, header.step.abs())
            }
            (true, true) => format!("{name}++"),
            (true, false) => format!("{name}--"),
            (false, true) => format!("{name} += {}", header.step),
            (false, false) => format!("{name} -= {}", header.step.abs()),
        };
        let start = format!(
            "{}{name} = {}",
            if language != Language::C {
                ""
            } else if inner.is_long {
                "long "
            } else {
                "int "
            },
            bound_text(&header.start, start_side, &names, self.dialect)
        );
        let local = self.undeclared(body).into_iter().filter(|&variable| self.is_local(variable, header));
        let body = self.block(body, &inner, local.collect())?;
        let is_python = language == Language::Python;
        let range = pragma.as_deref().filter(|_| is_python).unwrap_or("range");
        let counted = counted_header(&name, header, range, &names, self.dialect);
        Ok(Syntax::For {
            id: header.id,
            pragma: pragma.filter(|_| !is_python),
            variable: name,
            counted,
            start,
            test,
            step,
            body,
        })
    }

    /// Returns the test of a loop without a bound, and notes in `scope` what its statements need not test again.
    fn exit(&self, header: &ForHeader, body: &[Code], scope: &mut Scope, remarks: &Remarks) -> Result<String> {
        let tests = match exit_tests(self.scop, header, body, scope.loops.len() - 1) {
            None if self.dialect.is_in_place => {
                return Err(CodegenError::Unbounded(Unbounded::Exit(header.name.clone())));
            }
            tests => tests.unwrap_or_default(),
        };
        let tests = tests.iter().filter_map(|test| {
            let condition = self.dialect.typed(&test.statement.body.as_ref()?.up_to(test.node), &test.values);
            let condition = self.variables.with_copies(&test.statement.name, condition);
            // A flag can change within an iteration.
            let is_flag =
                |node: &Node| matches!(node, Node::Variable(name) if self.variables.may_be_flag(name, self.scop));
            let is_lasting = !condition.reachable().any(is_flag);
            Some((self.dialect.finished(&condition.substituted(&test.values)).to_expression(&scope.loops), is_lasting))
        });
        let tests = Vec::from_iter(tests.unique());
        if let [(only, true)] = &tests[..] {
            scope.tested.push(only.clone());
        }
        let mut alternatives = tests.iter().map(|(test, _)| test);
        Ok(match self.dialect.language() {
            Language::C if tests.is_empty() && self.may_be_skipped(body) => format!("/* {} */", remarks.ends_on_data),
            Language::C => alternatives.join(" || "),
            language if tests.is_empty() => language.truth(true).to_owned(),
            Language::Python => alternatives.join(" or "),
            Language::Fortran => alternatives.join(" .or. "),
        })
    }

    /// Returns the OpenMP pragma for a loop that is parallel and has an end. Only the outermost such loop gets threads.
    /// For Python it is the function that takes the place of `range`.
    fn pragma(&self, header: &ForHeader, body: &[Code], outer: &Scope) -> Option<String> {
        let advice = self.advice_on(header).filter(|advice| advice.is_parallel && header.end.is_some())?;
        let directive = Directive { scop: self.scop, advice, dialect: self.dialect, body, outer: &outer.names() };
        if self.dialect.language() == Language::Python {
            // Numba's threads can share neither a dictionary nor a value that has to survive the loop.
            let is_simple =
                self.variables.declared.iter().all(|it| it.declaration.is_empty()) && advice.last_private.is_empty();
            let is_possible = is_simple && advice.reductions.is_empty() && header.step.is_one() && !outer.is_parallel;
            return self.dialect.frame?.parallel_range.clone().filter(|_| is_possible);
        }
        let is_vector = header.is_vector && !body.iter().any(has_loops);
        // Starting threads for each run of a vector loop would cost more than they gain.
        directive.text(!outer.is_parallel && (!header.is_vector || outer.loops.is_empty()), is_vector)
    }
}
