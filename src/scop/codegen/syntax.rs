//! Writes the parts of generated code as C: declarations, loop headers, conditions, statements and pragmas.

use presburger::{Aff, Name};

use super::advice::{Advice, LoopAdvice, Remarks};
use super::ast::{Code, ForHeader};
use super::declarations::{Variables, declared_by};
use super::error::CodegenError;
use super::expressions::{bound_text, call_text, loop_test, needs_long, test_text};
use super::names::TakenNames;
use crate::scop::loop_bounds::{Bound, Side};
use crate::scop::{ArrayId, Body, LoopId, Node, Scop};

/// C text in the parts that a listing and a flowchart arrange differently.
pub(super) enum Syntax {
    For {
        id: Option<LoopId>,
        pragma: Option<String>,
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
    /// A statement or a declaration.
    Line {
        text: String,
        /// The name of the scop's statement that the line executes.
        statement: Option<String>,
        /// Whether the line can be a body without braces. A declaration cannot, and neither can `a = 0; b = 0;`.
        is_one_statement: bool,
    },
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
pub(super) fn bare_loops(scop: &Scop, code: &[Code], statements: Statements) -> Vec<Syntax> {
    let taken = match statements {
        Statements::Calls => TakenNames::new(scop),
        Statements::Bodies(_) => TakenNames::with_bodies(scop),
    };
    let writer = Writer { scop, advice: &Advice::default(), variables: Variables::default(), taken, statements };
    writer.block(code, &Scope::default(), Vec::new())
}

/// Writes `code` with the statements' own text, and with the declarations and pragmas that it needs.
pub(super) fn program(
    scop: &Scop,
    advice: &Advice,
    code: &[Code],
    remarks: &Remarks,
) -> Result<Vec<Syntax>, CodegenError> {
    let mut taken = TakenNames::with_bodies(scop);
    let variables = Variables::new(scop, advice, &mut taken)?;
    let writer = Writer { scop, advice, variables, taken, statements: Statements::Bodies(remarks) };
    Ok(writer.block(code, &Scope::default(), writer.undeclared(code)))
}

struct Writer<'a> {
    scop: &'a Scop,
    advice: &'a Advice,
    variables: Variables,
    taken: TakenNames,
    statements: Statements<'a>,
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
}

impl Scope {
    fn names(&self) -> Vec<Name> {
        self.loops.iter().map(|name| Name::from(name.as_str())).collect()
    }
}

impl Writer<'_> {
    /// Writes `block`. Each of the variables that are `due` is declared just before its first use.
    fn block(&self, block: &[Code], scope: &Scope, mut due: Vec<usize>) -> Vec<Syntax> {
        let mut written = Vec::new();
        for code in block {
            let body = self.body_of(code);
            let declared_here = body.as_ref().and_then(declared_by);
            // A statement that is a declaration stays one only if this is where its variable is due.
            let mut keeps_declaration = false;
            let needed = if due.is_empty() { Vec::new() } else { self.undeclared(std::slice::from_ref(code)) };
            for variable in due.extract_if(.., |variable| needed.contains(variable)) {
                let variable = &self.variables.declared[variable];
                if declared_here == Some(&variable.name) {
                    keeps_declaration = true;
                } else {
                    let text = variable.declaration.clone();
                    written.push(Syntax::Line { text, statement: None, is_one_statement: false });
                }
            }
            written.push(match code {
                Code::For(header, body) => self.for_loop(header, body, scope),
                Code::If { conditions, then, otherwise } => Syntax::If {
                    test: test_text(conditions, &scope.names()),
                    then: self.block(then, scope, Vec::new()),
                    otherwise: self.block(otherwise, scope, Vec::new()),
                },
                Code::Run(space, values) => {
                    let body = body.map(|body| if keeps_declaration { body } else { body.without_declaration() });
                    self.line(code, space.name(), body, values, scope)
                }
            });
        }
        written
    }

    /// Writes one instance of the statement `name`, whose iterators have these `values`.
    fn line(&self, code: &Code, name: &str, body: Option<Body>, values: &[Aff], scope: &Scope) -> Syntax {
        let mut text = match &body {
            Some(body) => body.substituted(values).to_c(&scope.loops),
            None => call_text(name, values, &scope.names()),
        };
        // The reader must be told of a condition on data, unless the body itself tests it.
        let tests_condition =
            || self.body_of(code).is_some_and(|body| matches!(body.nodes().last(), Some((_, Node::If { .. }))));
        if let Statements::Bodies(remarks) = self.statements
            && self.may_be_skipped(std::slice::from_ref(code))
            && !tests_condition()
        {
            text += &format!(" /* {} */", remarks.depends_on_data);
        }
        let is_one_statement = body.as_ref().is_none_or(Body::is_one_statement);
        Syntax::Line { text, statement: Some(name.to_owned()), is_one_statement }
    }

    /// Returns the body to write for a statement, with its expanded variables replaced by their copies.
    fn body_of(&self, code: &Code) -> Option<Body> {
        let (Code::Run(space, _), Statements::Bodies(_)) = (code, self.statements) else { return None };
        let body = self.scop.statement(space.name())?.body.as_ref()?;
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
                Code::Run(..) => self.body_of(code).map(|body| self.variables.used_by(&body)).unwrap_or_default(),
            });
        }
        undeclared.sort();
        undeclared.dedup();
        undeclared
    }

    fn advice_on(&self, header: &ForHeader) -> Option<&LoopAdvice> {
        self.advice.loops.get(header.id.as_ref()?)
    }

    /// Returns whether a variable can be declared inside the loop.
    fn is_local(&self, variable: usize, header: &ForHeader) -> bool {
        let local = self.advice_on(header).map_or(&[][..], |advice| &advice.local);
        local.iter().any(|&array| self.scop.arrays[array].path[0].name == self.variables.declared[variable].name)
    }

    fn for_loop(&self, header: &ForHeader, body: &[Code], outer: &Scope) -> Syntax {
        let name = self.taken.fresh(&header.name, &outer.loops);
        let names = outer.names();
        let pragma = self.pragma(header).filter(|_| !outer.is_parallel);
        let mut values = header.start.values().chain(header.end.iter().flat_map(Bound::values));
        let is_long = outer.is_long || values.any(needs_long);
        let loops = [&outer.loops[..], std::slice::from_ref(&name)].concat();
        let inner = Scope { loops, is_parallel: outer.is_parallel || pragma.is_some(), is_long };

        let goes_up = header.step.is_positive();
        let start_side = if goes_up { Side::Lower } else { Side::Upper };
        let test = match (&header.end, self.statements) {
            (Some(end), _) => loop_test(&name, end, start_side.opposite(), &names),
            (None, Statements::Bodies(remarks)) if self.may_be_skipped(body) => {
                format!("/* {} */", remarks.ends_on_data)
            }
            (None, _) => String::new(),
        };
        let step = match (header.step.is_unit(), goes_up) {
            (true, true) => format!("{name}++"),
            (true, false) => format!("{name}--"),
            (false, true) => format!("{name} += {}", header.step),
            (false, false) => format!("{name} -= {}", header.step.abs()),
        };
        let start = format!(
            "{} {name} = {}",
            if is_long { "long" } else { "int" },
            bound_text(&header.start, start_side, &names)
        );
        let local = self.undeclared(body).into_iter().filter(|&variable| self.is_local(variable, header));
        let body = self.block(body, &inner, local.collect());
        Syntax::For { id: header.id, pragma, start, test, step, body }
    }

    /// Returns the OpenMP pragma for a loop that is parallel and has an end.
    fn pragma(&self, header: &ForHeader) -> Option<String> {
        let advice = self.advice_on(header).filter(|advice| advice.is_parallel && header.end.is_some())?;
        // Only scalars are privatised. An array may really be a pointer, of which OpenMP would copy only the address.
        let is_scalar =
            |&array: &ArrayId| self.scop.arrays[array].extent.dims() == 0 && self.scop.arrays[array].path.len() == 1;
        let clause = |opening: &str, is_last: bool| {
            let arrays = advice.private.iter().filter(|array| advice.last_private.contains(array) == is_last);
            let names = Vec::from_iter(arrays.map(|&array| self.scop.arrays[array].display_name()));
            if names.is_empty() { String::new() } else { format!(" {opening}{})", names.join(", ")) }
        };
        // The last iteration that writes a variable need not be the loop's last, which is what `conditional` allows
        // for.
        let clauses = clause("private(", false) + &clause("lastprivate(conditional: ", true);
        advice.private.iter().all(is_scalar).then(|| format!("#pragma omp parallel for{clauses}"))
    }
}
