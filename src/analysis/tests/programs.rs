//! Small random programs, as C and as the list of all that they do.

use fastrand::Rng;

const ITERATORS: [&str; 3] = ["i", "j", "k"];
const ARRAYS: [(&str, usize); 4] = [("A", 1), ("B", 2), ("C", 2), ("t", 0)];

pub(crate) type Element = (String, Vec<i64>);

/// One instance.
#[derive(Clone, Debug)]
pub(crate) struct Event {
    pub statement: String,
    pub point: Vec<i64>,
    pub reads: Vec<Element>,
    pub write: Element,
    pub accumulates: bool,
}

pub(crate) struct Program {
    body: Vec<Item>,
    /// The size is the parameter `N` and not a number.
    pub has_parameter: bool,
}

enum Item {
    /// From 0 or from an outer iterator, up to the size.
    Loop {
        from: Option<usize>,
        step: i64,
        body: Vec<Item>,
    },
    Statement {
        name: String,
        condition: Option<Sum>,
        target: Reference,
        operands: Vec<Reference>,
        accumulates: bool,
    },
}

/// A factor for each iterator, and a constant.
struct Sum(Vec<i64>, i64);

struct Reference(&'static str, Vec<Sum>);

impl Program {
    pub const SIZE: i64 = 3;

    pub fn random(rng: &mut Rng) -> Program {
        let mut statements = 0;
        let body = (0..rng.usize(1..=2)).map(|_| Item::random_loop(rng, 0, &mut statements)).collect();
        Program { body, has_parameter: rng.bool() }
    }

    pub fn text(&self) -> String {
        let size = if self.has_parameter { "N".to_owned() } else { Program::SIZE.to_string() };
        self.body.iter().map(|item| item.text(0, &size)).collect()
    }

    pub fn run(&self, size: i64) -> Vec<Event> {
        let mut events = Vec::new();
        self.body.iter().for_each(|item| item.run(&[], size, &mut events));
        events
    }
}

impl Item {
    fn random_loop(rng: &mut Rng, depth: usize, statements: &mut usize) -> Item {
        let children = if *statements < 3 { rng.usize(1..=2) } else { 1 };
        let body = (0..children).map(|_| match depth < 2 && rng.usize(0..3) > depth {
            true => Item::random_loop(rng, depth + 1, statements),
            false => Item::random_statement(rng, depth + 1, statements),
        });
        let body = body.collect();
        let from = (depth > 0 && rng.u8(0..4) == 0).then(|| rng.usize(0..depth));
        Item::Loop { from, step: [1, 1, 1, 1, -1, 2][rng.usize(0..6)], body }
    }

    fn random_statement(rng: &mut Rng, depth: usize, statements: &mut usize) -> Item {
        *statements += 1;
        let reference = |rng: &mut Rng| {
            let (array, rank) = ARRAYS[rng.usize(0..ARRAYS.len())];
            Reference(array, (0..rank).map(|_| Sum::random(rng, depth)).collect())
        };
        Item::Statement {
            name: format!("S{statements}"),
            condition: (rng.u8(0..8) == 0).then(|| Sum::random(rng, depth)),
            target: reference(rng),
            operands: (0..rng.usize(0..=2)).map(|_| reference(rng)).collect(),
            accumulates: rng.u8(0..4) == 0,
        }
    }

    fn text(&self, depth: usize, size: &str) -> String {
        match self {
            Item::Loop { from, step, body } => {
                let (i, from) = (ITERATORS[depth], from.map_or("0", |outer| ITERATORS[outer]));
                let body = String::from_iter(body.iter().map(|item| item.text(depth + 1, size)));
                match step {
                    -1 => format!("for (int {i} = {size} - 1; {i} >= {from}; {i}--) {{\n{body}}}\n"),
                    _ => format!("for (int {i} = {from}; {i} < {size}; {i} += {step}) {{\n{body}}}\n"),
                }
            }
            Item::Statement { name, condition, target, operands, accumulates } => {
                let condition = condition.as_ref().map_or(String::new(), |sum| format!("if ({} > 0) ", sum.text()));
                let operands = Vec::from_iter(operands.iter().map(Reference::text)).join(", ");
                format!(
                    "{condition}{name}: {} {}= f({operands});\n",
                    target.text(),
                    if *accumulates { "+" } else { "" }
                )
            }
        }
    }

    fn run(&self, point: &[i64], size: i64, events: &mut Vec<Event>) {
        match self {
            Item::Loop { from, step, body } => {
                let mut values =
                    Vec::from_iter((from.map_or(0, |outer| point[outer])..size).step_by(step.unsigned_abs() as usize));
                values.sort_by_key(|value| value * step);
                for value in values {
                    body.iter().for_each(|item| item.run(&[point, &[value]].concat(), size, events));
                }
            }
            Item::Statement { condition: Some(sum), .. } if sum.at(point) <= 0 => {}
            Item::Statement { name, target, operands, accumulates, .. } => events.push(Event {
                statement: name.clone(),
                point: point.to_vec(),
                reads: operands.iter().chain(accumulates.then_some(target)).map(|read| read.at(point)).collect(),
                write: target.at(point),
                accumulates: *accumulates,
            }),
        }
    }
}

impl Sum {
    fn random(rng: &mut Rng, depth: usize) -> Sum {
        let mut factors = vec![0; depth];
        factors[rng.usize(0..depth)] = 1;
        if rng.u8(0..5) == 0 {
            factors[rng.usize(0..depth)] = rng.i64(-1..=2);
        }
        Sum(factors, [0, 0, 1, -1][rng.usize(0..4)])
    }

    fn text(&self) -> String {
        let terms = self.0.iter().zip(ITERATORS).filter(|(factor, _)| **factor != 0);
        terms.map(|(factor, iterator)| format!("{factor} * {iterator} + ")).chain([self.1.to_string()]).collect()
    }

    fn at(&self, point: &[i64]) -> i64 {
        self.0.iter().zip(point).map(|(factor, value)| factor * value).sum::<i64>() + self.1
    }
}

impl Reference {
    fn text(&self) -> String {
        self.1.iter().fold(self.0.to_owned(), |text, sum| format!("{text}[{}]", sum.text()))
    }

    fn at(&self, point: &[i64]) -> Element {
        (self.0.to_owned(), self.1.iter().map(|sum| sum.at(point)).collect())
    }
}
