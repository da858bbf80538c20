//! Tests extraction against an interpreter. For a random loop nest, the scop must write the same elements in the same
//! order as running the loops does.

use std::collections::HashMap;

use fastrand::Rng;
use presburger::Bindings;

use super::{read, values};
use crate::ir::{Expr, ExprKind, Jump, Program, Simple, Stmt, StmtKind, constant};
use crate::read::c::{parse, preprocess};
use crate::scop::{Direction, Scop};

fn expression(rng: &mut Rng, names: &[&str], depth: u32) -> String {
    let mut operand = || expression(rng, names, depth.saturating_sub(1));
    let (a, b) = if depth == 0 { Default::default() } else { (operand(), operand()) };
    let constant = rng.i32(2..4);
    match rng.u32(..if depth == 0 { 3 } else { 11 }) {
        0 => rng.i32(-3..4).to_string(),
        1 | 2 => names[rng.usize(..names.len())].into(),
        3 => format!("({a} + {b})"),
        4 => format!("({a} - {b})"),
        5 => format!("({a} / {})", if rng.bool() { constant } else { -constant }),
        6 => format!("({a} % {constant})"),
        7 => format!("{}({a}, {b})", ["min", "max"][rng.usize(..2)]),
        8 => format!("{}({a}, {constant})", ["floord", "ceild"][rng.usize(..2)]),
        9 => format!("({a} > {b} ? {b} : {a})"),
        _ => format!("({a} < 0 ? {b} : {constant})"),
    }
}

fn condition(rng: &mut Rng, names: &[&str]) -> String {
    let operator = ["<", "<=", ">", ">=", "==", "!="][rng.usize(..6)];
    let comparison = format!("{} {operator} {}", expression(rng, names, 1), expression(rng, names, 0));
    match rng.u32(..8) {
        0 => format!("!({comparison})"),
        1 => format!("({comparison} && {})", condition(rng, names)),
        2 => format!("({comparison} || {})", condition(rng, names)),
        _ => comparison,
    }
}

fn statement(rng: &mut Rng, loops: usize, depth: u32) -> String {
    let names = &["n", "i", "j"][..=loops];
    match if loops == 0 { 0 } else { rng.u32(..8) } {
        0 | 1 if loops < 2 => {
            let (counter, stride) = (["i", "j"][loops], rng.u32(1..4));
            let (start, end) = (expression(rng, names, 1), expression(rng, names, 1));
            let (test, step) = if rng.bool() { ("< 5 +", "+=") } else { ("> -5 +", "-=") };
            let extra = if rng.u32(..4) == 0 { condition(rng, &["n", "i", "j"][..loops + 2]) } else { "1".into() };
            let body = [statement(rng, loops + 1, 1), statement(rng, loops + 1, 1)].join(" ");
            format!(
                "for ({counter} = {start}; {counter} {test} {end} && {extra}; {counter} {step} {stride}) {{ {body} }}"
            )
        }
        2 | 3 if depth > 0 => {
            format!(
                "if ({}) {{ {} }} else {}",
                condition(rng, names),
                statement(rng, loops, 0),
                statement(rng, loops, 0)
            )
        }
        4 => format!("if ({}) {};", condition(rng, names), ["break", "continue"][rng.usize(..2)]),
        _ => format!("A[{}] = 0;", expression(rng, names, 1)),
    }
}

struct Machine<'p> {
    program: &'p Program,
    variables: HashMap<String, i128>,
    /// For each executed statement, its offset in the text and the element that it wrote.
    written: Vec<(usize, i64)>,
}

impl Machine<'_> {
    fn value(&self, expr: &Expr) -> i128 {
        constant::integer_with(expr, self.program, &|id| self.variables.get(&self.program.variables[id].name).copied())
            .expect("a value")
    }

    fn assign(&mut self, expr: &Expr) {
        let ExprKind::Assign(operator, target, value) = &expr.kind else { panic!("no assignment") };
        if let ExprKind::Index(_, subscript) = &target.kind {
            return self.written.push((expr.span.start, self.value(subscript) as i64));
        }
        let value = self.value(value);
        let value = operator.map_or(value, |operator| operator.apply(self.value(target), value).unwrap());
        self.variables.insert(self.program.variables[target.variable().unwrap()].name.clone(), value);
    }

    fn run<'a>(&mut self, statement: &'a Stmt) -> Option<&'a Jump> {
        match &statement.kind {
            StmtKind::Simple(simple) => self.assign(simple.item.expressions()[0]),
            StmtKind::Jump(jump) => return Some(&jump.item),
            StmtKind::If { arms, otherwise } => {
                let taken = arms.iter().find(|arm| self.value(&arm.0.item) != 0).map(|arm| &arm.1);
                return self.run(taken.or(otherwise.as_deref())?);
            }
            StmtKind::Loop(inner) => {
                let Simple::Expression(start) = &inner.start.as_ref()?.item else { panic!("no start") };
                self.assign(start);
                while self.value(&inner.condition.as_ref()?.item) != 0
                    && !matches!(self.run(&inner.body), Some(Jump::Break))
                {
                    self.assign(&inner.step.as_ref()?.item);
                }
            }
            _ => return statement.children().into_iter().find_map(|inner| self.run(inner)),
        }
        None
    }
}

fn modelled_writes(scop: &Scop, values: &Bindings) -> Vec<(usize, i64)> {
    let mut writes = Vec::new();
    for (statement, time) in scop.statements.iter().zip(scop.times().unwrap()) {
        for write in statement.touched(Direction::Write) {
            let points = time.range_product(write).unwrap().bind(values).unwrap().wrap().points_i64(10_000).unwrap();
            writes.extend(points.iter().map(|point| (point[statement.domain.dims()..].to_vec(), statement.span.start)));
        }
    }
    writes.sort();
    writes.into_iter().map(|(time_and_element, start)| (start, *time_and_element.last().unwrap())).collect()
}

#[test]
fn random_nests_write_what_running_them_writes() {
    let mut compared = 0;
    for seed in 0..60 {
        let text = statement(&mut Rng::with_seed(seed), 0, 1);
        let reading = read(&text);
        assert_eq!(reading.diagnostics, [], "{text}");
        let program = &parse::unit(&text, preprocess::preprocess(&text).unwrap().0).unwrap().program;
        for n in [-3, 0, 4] {
            let mut machine =
                Machine { program, variables: HashMap::from([("n".into(), n.into())]), written: Vec::new() };
            machine.run(&program.outside[0]);
            let modelled = reading.scops.first().map_or(Vec::new(), |scop| modelled_writes(scop, &values(&[("n", n)])));
            assert_eq!(modelled, machine.written, "n = {n} in {text}");
            compared += modelled.len();
        }
    }
    assert!(compared > 1000, "only {compared} writes");
}
