//! Generated code in C's words: names, declarations, loop headers, conditions and pragmas.

use presburger::{Aff, Atom, Constraint, Int, Name, Style};

use super::declarations::{Variables, declared_by};
use super::names::Taken;
use super::nest::{Bound, Code, Condition, Loop};
use super::{Advice, CodegenError, LoopAdvice};
use crate::scop::{ArrayId, Body, LoopId, Node, Scop};

/// C, in the parts that a listing and a flowchart arrange differently.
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
    /// C takes only one statement as a body, which neither a declaration nor `a = 0; b = 0;` is.
    Line {
        text: String,
        statement: Option<String>,
        is_one_statement: bool,
    },
}

/// Without pragmas and declarations, and with calls for statements unless `with_bodies`.
pub(super) fn as_bare_loops(scop: &Scop, nest: &[Code], with_bodies: bool) -> Vec<Syntax> {
    let taken = Taken::new(scop, with_bodies);
    let speller = Speller { scop, advice: &Advice::default(), variables: Variables::default(), taken, with_bodies };
    speller.block(nest, &Scope::default(), Vec::new())
}

pub(super) fn as_program(scop: &Scop, advice: &Advice, nest: &[Code]) -> Result<Vec<Syntax>, CodegenError> {
    let mut taken = Taken::new(scop, true);
    let variables = Variables::new(scop, advice, &mut taken)?;
    let speller = Speller { scop, advice, variables, taken, with_bodies: true };
    Ok(speller.block(nest, &Scope::default(), speller.undeclared(nest)))
}

struct Speller<'a> {
    scop: &'a Scop,
    advice: &'a Advice,
    variables: Variables,
    taken: Taken,
    with_bodies: bool,
}

#[derive(Clone, Default)]
struct Scope {
    loops: Vec<String>,
    is_parallel: bool,
    /// An enclosing loop's values do not fit an `int`.
    is_long: bool,
}

impl Scope {
    fn names(&self) -> Vec<Name> {
        self.loops.iter().map(|name| Name::from(name.as_str())).collect()
    }
}

impl Speller<'_> {
    /// Spells `block`, which must declare the variables `due`, each just before its first use.
    fn block(&self, block: &[Code], scope: &Scope, mut due: Vec<usize>) -> Vec<Syntax> {
        let mut spelled = Vec::new();
        for code in block {
            let own = self.body_of(code).and_then(|body| declared_by(&body).map(str::to_owned));
            let mut keeps_declaration = false;
            let needed = if due.is_empty() { Vec::new() } else { self.undeclared(std::slice::from_ref(code)) };
            for variable in due.extract_if(.., |variable| needed.contains(variable)) {
                let variable = &self.variables.declared[variable];
                if own.as_ref() == Some(&variable.name) {
                    keeps_declaration = true;
                } else {
                    let text = variable.declaration.clone();
                    spelled.push(Syntax::Line { text, statement: None, is_one_statement: false });
                }
            }
            spelled.push(match code {
                Code::For(header, body) => self.for_loop(header, body, scope),
                Code::If { conditions, then, otherwise } => Syntax::If {
                    test: test_text(conditions, &scope.names()),
                    then: self.block(then, scope, Vec::new()),
                    otherwise: self.block(otherwise, scope, Vec::new()),
                },
                Code::Run(tuple, values) => self.line(code, tuple.name(), values, scope, keeps_declaration),
            });
        }
        spelled
    }

    fn line(&self, code: &Code, name: &str, values: &[Aff], scope: &Scope, keeps_declaration: bool) -> Syntax {
        let body = self.body_of(code).map(|body| if keeps_declaration { body } else { body.without_declaration() });
        let text = match &body {
            Some(body) => body.substituted(values).to_c(&scope.loops),
            None => call_text(name, values, &scope.names()),
        };
        let is_one_statement = body.as_ref().is_none_or(Body::is_one_statement);
        Syntax::Line { text: text + self.caveat(code), statement: Some(name.to_owned()), is_one_statement }
    }

    fn body_of(&self, code: &Code) -> Option<Body> {
        let Code::Run(tuple, _) = code else { return None };
        let body = self.scop.statement(tuple.name()).filter(|_| self.with_bodies)?.body.as_ref()?;
        Some(self.variables.rewritten(tuple.name(), body))
    }

    /// Do run-time data decide about every statement of `block`?
    fn may_be_skipped(&self, block: &[Code]) -> bool {
        block.iter().all(|code| match code {
            Code::For(_, body) => self.may_be_skipped(body),
            Code::If { then, otherwise, .. } => self.may_be_skipped(then) && self.may_be_skipped(otherwise),
            Code::Run(tuple, _) => {
                self.with_bodies && self.scop.statement(tuple.name()).is_some_and(|it| it.may_run.is_some())
            }
        })
    }

    /// A comment where the source's condition on a statement did not reach us.
    fn caveat(&self, code: &Code) -> &'static str {
        let may_run = self.may_be_skipped(std::slice::from_ref(code));
        let tests_it =
            || self.body_of(code).is_some_and(|body| matches!(body.nodes().last(), Some((_, Node::If { .. }))));
        if may_run && !tests_it() { " /* only if a condition on the data holds */" } else { "" }
    }

    /// The variables that `block` uses and that no loop inside it will declare.
    fn undeclared(&self, block: &[Code]) -> Vec<usize> {
        let mut all = Vec::new();
        for code in block.iter().filter(|_| !self.variables.declared.is_empty()) {
            all.append(&mut match code {
                Code::For(header, body) => self.used_in_loop(header, body, false),
                Code::If { then, otherwise, .. } => [self.undeclared(then), self.undeclared(otherwise)].concat(),
                Code::Run(..) => self.body_of(code).map(|body| self.variables.used_by(&body)).unwrap_or_default(),
            });
        }
        all.sort();
        all.dedup();
        all
    }

    fn advice_on(&self, header: &Loop) -> Option<&LoopAdvice> {
        self.advice.loops.get(header.id.as_ref()?)
    }

    /// Of the variables that a loop's body leaves undeclared, those that are local to the loop, or the others.
    fn used_in_loop(&self, header: &Loop, body: &[Code], are_local: bool) -> Vec<usize> {
        let local = self.advice_on(header).map_or(&[][..], |advice| &advice.local);
        let is_local = |name: &str| local.iter().any(|&array| self.scop.arrays[array].path[0].name == name);
        let mut used = self.undeclared(body);
        used.retain(|&variable| is_local(&self.variables.declared[variable].name) == are_local);
        used
    }

    fn for_loop(&self, header: &Loop, body: &[Code], outer: &Scope) -> Syntax {
        let name = self.taken.free(&header.name, &outer.loops);
        let names = outer.names();
        let pragma = self.pragma(header).filter(|_| !outer.is_parallel);
        let mut values = header.start.values().chain(header.end.iter().flat_map(Bound::values));
        let is_long = outer.is_long || values.any(needs_long);
        let loops = [&outer.loops[..], std::slice::from_ref(&name)].concat();
        let inner = Scope { loops, is_parallel: outer.is_parallel || pragma.is_some(), is_long };

        let open_end = || if self.may_be_skipped(body) { "/* until the data end it */".into() } else { String::new() };
        let goes_up = header.step.is_positive();
        let test = header.end.as_ref().map_or_else(open_end, |end| {
            let (comparison, end) = comparison(end, goes_up);
            format!("{name} {comparison} {}", bound_text(&end, !goes_up, &names))
        });
        let step = match (header.step.is_unit(), goes_up) {
            (true, true) => format!("{name}++"),
            (true, false) => format!("{name}--"),
            (false, true) => format!("{name} += {}", header.step),
            (false, false) => format!("{name} -= {}", header.step.abs()),
        };
        let start =
            format!("{} {name} = {}", if is_long { "long" } else { "int" }, bound_text(&header.start, goes_up, &names));
        let body = self.block(body, &inner, self.used_in_loop(header, body, true));
        Syntax::For { id: header.id, pragma, start, test, step, body }
    }

    fn pragma(&self, header: &Loop) -> Option<String> {
        let advice = self.advice_on(header).filter(|advice| advice.is_parallel && header.end.is_some())?;
        // An array may be a pointer, of which OpenMP would copy only the address.
        let is_scalar =
            |&array: &ArrayId| self.scop.arrays[array].extent.dims() == 0 && self.scop.arrays[array].path.len() == 1;
        let clause = |opening: &str, is_last: bool| {
            let arrays = advice.private.iter().filter(|array| advice.last_private.contains(array) == is_last);
            let names = Vec::from_iter(arrays.map(|&array| self.scop.arrays[array].display_name()));
            if names.is_empty() { String::new() } else { format!(" {opening}{})", names.join(", ")) }
        };
        // The last iteration that writes a variable need not be the loop's last, hence `conditional`.
        let clauses = clause("private(", false) + &clause("lastprivate(conditional: ", true);
        advice.private.iter().all(is_scalar).then(|| format!("#pragma omp parallel for{clauses}"))
    }
}

fn needs_long(value: &Aff) -> bool {
    let is_large = |number: &Int| number.abs() >= Int::from(1 << 30);
    is_large(value.constant_term())
        || value.terms().iter().any(|(atom, factor)| {
            is_large(factor) || matches!(atom, Atom::Floor(inner, divisor) if is_large(divisor) || needs_long(inner))
        })
}

/// `i < n` rather than `i <= n - 1`, and `i > j` rather than `i >= j + 1`.
fn comparison(end: &Bound, goes_up: bool) -> (&'static str, Bound) {
    let beyond = end.map(&|value| value + if goes_up { 1 } else { -1 });
    let clutter = |bound: &Bound| -> Int {
        bound.values().filter(|value| value.as_constant().is_none()).map(|value| value.constant_term().abs()).sum()
    };
    match (goes_up, clutter(&beyond).cmp(&clutter(end))) {
        (true, order) if order.is_le() => ("<", beyond),
        (true, _) => ("<=", end.clone()),
        (false, order) if order.is_lt() => (">", beyond),
        (false, _) => (">=", end.clone()),
    }
}

fn bound_text(bound: &Bound, is_lower: bool, names: &[Name]) -> String {
    let (tightest, loosest) = if is_lower { ("max", "min") } else { ("min", "max") };
    let nested = |function: &str, texts: Vec<String>| {
        texts.into_iter().reduce(|left, right| format!("{function}({left}, {right})")).unwrap_or_default()
    };
    let alternative =
        |values: &Vec<Aff>| nested(tightest, values.iter().map(|value| value.text(names, Style::C)).collect());
    nested(loosest, bound.0.iter().map(alternative).collect())
}

fn call_text(statement: &str, values: &[Aff], names: &[Name]) -> String {
    let arguments = Vec::from_iter(values.iter().map(|value| value.text(names, Style::C)));
    format!("{}({});", if statement.is_empty() { "S" } else { statement }, arguments.join(", "))
}

fn test_text(conditions: &[Condition], names: &[Name]) -> String {
    let joined = |parts: Vec<String>, operator: &str, has_company: bool| {
        if parts.len() > 1 && has_company { format!("({})", parts.join(operator)) } else { parts.join(operator) }
    };
    let condition = |alternatives: &Condition| {
        let all = |tests: &Vec<Constraint>| {
            joined(tests.iter().map(|test| constraint_text(test, names)).collect(), " && ", alternatives.len() > 1)
        };
        joined(alternatives.iter().map(all).collect(), " || ", conditions.len() > 1)
    };
    joined(conditions.iter().map(condition).collect(), " && ", false)
}

/// C's `%` agrees with `mod` only on whether the remainder is zero, so that is the form that it gets.
fn constraint_text(constraint: &Constraint, names: &[Name]) -> String {
    match constraint.as_congruence() {
        Some((value, divisor, remainder)) => {
            let multiple = value + Aff::constant((-remainder).modulo(&divisor));
            let text = multiple.text(names, Style::C);
            if multiple.as_atom().is_some() {
                format!("{text} % {divisor} == 0")
            } else {
                format!("({text}) % {divisor} == 0")
            }
        }
        None => constraint.text(names, Style::C),
    }
}
