//! Prints a body as Python or as Fortran, with only the parentheses that its meaning needs.
//!
//! An operator that C lacks, such as `**`, is a call of a function with that name. The readers of these languages limit the
//! depth of an expression, so this printer may recurse.

use itertools::Itertools;

use super::{Body, Node, NodeId};
use crate::ir::{Binary, Unary};
use crate::language::Language;

/// The levels of precedence of both languages, from the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Conditional,
    Or,
    And,
    Not,
    Comparison,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Sign,
    Power,
    Atom,
}

type Written = (String, Level);

pub(super) struct Translator<'a> {
    pub body: &'a Body,
    pub iterators: &'a [String],
}

impl Translator<'_> {
    fn is_python(&self) -> bool {
        self.body.notation.language == Language::Python
    }

    fn either<T>(&self, python: T, fortran: T) -> T {
        if self.is_python() { python } else { fortran }
    }

    pub fn expression(&self, id: NodeId) -> String {
        self.written(id).0
    }

    /// Writes an operand, in parentheses unless it binds more tightly than `level`, or as tightly if that `is_enough`.
    fn operand(&self, id: NodeId, level: Level, is_enough: bool) -> String {
        match self.written(id) {
            (text, own) if own > level || is_enough && own == level => text,
            (text, _) => format!("({text})"),
        }
    }

    fn infix(&self, left: NodeId, symbol: &str, level: Level, right: NodeId) -> Written {
        // In Fortran a sign belongs to the whole product, so `-2 * i` needs no parentheses and binds as a sum does.
        if let (Node::Literal(factor), "*", false) = (&self.body[left], symbol, self.is_python())
            && factor.starts_with('-')
        {
            return (format!("{factor} * {}", self.operand(right, level, false)), Level::Sum);
        }
        let left = self.operand(left, level, !matches!(level, Level::Comparison | Level::Power));
        (format!("{left} {symbol} {}", self.operand(right, level, level == Level::Power)), level)
    }

    fn call(&self, name: &str, arguments: &[NodeId]) -> Written {
        (format!("{name}({})", arguments.iter().map(|&argument| self.expression(argument)).join(", ")), Level::Atom)
    }

    fn written(&self, id: NodeId) -> Written {
        let sign = self.either(Level::Sign, Level::Sum);
        match &self.body[id] {
            Node::Literal(text) if text.starts_with('-') => (text.clone(), sign),
            Node::Literal(name) | Node::Parameter(name) | Node::Variable(name) => (name.clone(), Level::Atom),
            Node::Iterator(position) => (self.iterators.get(*position).map_or("?".into(), String::clone), Level::Atom),
            Node::Index(..) => {
                let (mut array, mut subscripts) = (id, Vec::new());
                while let Node::Index(of, subscript) = self.body[array] {
                    subscripts.insert(0, self.expression(subscript));
                    array = of;
                }
                (self.body.notation.element(&self.expression(array), &subscripts), Level::Atom)
            }
            Node::Member { of, name, .. } => {
                (format!("{}{}{name}", self.expression(*of), self.body.notation.language.member_sign()), Level::Atom)
            }
            Node::Unary(Unary::Not, operand) => {
                (format!("{} {}", self.either("not", ".not."), self.operand(*operand, Level::Not, false)), Level::Not)
            }
            Node::Unary(Unary::AddressOf, operand) => self.written(*operand),
            Node::Unary(operator, operand) => {
                (format!("{}{}", operator.symbol(), self.operand(*operand, sign, false)), sign)
            }
            Node::Binary(Binary::Remainder, left, right) => self.call("mod", &[*left, *right]),
            Node::Binary(operator, left, right) => {
                let (symbol, level) = self.operator(*operator);
                self.infix(*left, symbol, level, *right)
            }
            Node::Call(name, arguments) => match (name.as_str(), &arguments[..]) {
                ("floord", &[a, b]) if self.is_python() => self.infix(a, "//", Level::Product, b),
                // Fortran's division rounds towards zero, and is exact once the remainder is taken away.
                ("floord", &[a, b]) => {
                    let (dividend, remainder) = (self.operand(a, Level::Sum, true), self.call("modulo", &[a, b]).0);
                    (format!("({dividend} - {remainder}) / {}", self.operand(b, Level::Product, false)), Level::Product)
                }
                ("/" | "%", &[a, b]) => self.infix(a, name, Level::Product, b),
                ("**", &[a, b]) => self.infix(a, name, Level::Power, b),
                (".eqv." | ".neqv.", &[a, b]) => self.infix(a, name, Level::Conditional, b),
                _ => self.call(name, arguments),
            },
            &Node::Conditional { condition, then, otherwise } if self.is_python() => {
                let [test, then] = [condition, then].map(|part| self.operand(part, Level::Conditional, false));
                (format!("{then} if {test} else {}", self.expression(otherwise)), Level::Conditional)
            }
            &Node::Conditional { condition, then, otherwise } => self.call("merge", &[then, otherwise, condition]),
            Node::Cast(_, operand) => self.written(*operand),
            _ => (self.statement(id).join("; "), Level::Conditional),
        }
    }

    fn operator(&self, operator: Binary) -> (&'static str, Level) {
        let level = match operator {
            Binary::And => return (self.either("and", ".and."), Level::And),
            Binary::Or | Binary::Comma => return (self.either("or", ".or."), Level::Or),
            Binary::NotEqual => return (self.either("!=", "/="), Level::Comparison),
            Binary::Multiply | Binary::Divide | Binary::Remainder => Level::Product,
            Binary::Add | Binary::Subtract => Level::Sum,
            Binary::ShiftLeft | Binary::ShiftRight => Level::Shift,
            Binary::BitAnd => Level::BitAnd,
            Binary::BitXor => Level::BitXor,
            Binary::BitOr => Level::BitOr,
            _ => Level::Comparison,
        };
        (operator.symbol(), level)
    }

    /// Returns the lines of a statement.
    pub fn statement(&self, id: NodeId) -> Vec<String> {
        match self.body[id] {
            Node::Block(ref children) => children.iter().flat_map(|&child| self.statement(child)).collect(),
            Node::Assign { operator: None, target, value }
            | Node::Declaration { variable: target, value: Some(value), .. } => {
                vec![format!("{} = {}", self.expression(target), self.expression(value))]
            }
            Node::Assign { operator: Some(operator), target, value } => {
                let (target, (symbol, level)) = (self.expression(target), self.operator(operator));
                let python = format!("{target} {symbol}= {}", self.expression(value));
                vec![self.either(python, format!("{target} = {target} {symbol} {}", self.operand(value, level, false)))]
            }
            Node::Declaration { .. } => Vec::new(),
            Node::If { condition, then, otherwise } => self.choice(&self.expression(condition), then, otherwise),
            Node::While { condition, body } | Node::DoWhile { condition, body } => {
                let test = self.expression(condition);
                self.repeated(self.either(format!("while {test}:"), format!("do while ({test})")), body)
            }
            Node::For { start, condition, step, body } => self.repeated(self.header([start, condition, step]), body),
            Node::Jump(keyword, value) => {
                let keyword = match keyword {
                    "break" => self.either("break", "exit"),
                    "continue" => self.either("continue", "cycle"),
                    other => other,
                };
                // A Fortran function returns what its result variable holds.
                let value = value.filter(|_| self.is_python());
                vec![value.map_or(keyword.to_owned(), |value| format!("{keyword} {}", self.expression(value)))]
            }
            // Fortran's output statements are calls of a function that is named like their beginning, such as `print *,`.
            Node::Call(ref name, ref items) if name.contains([' ', '(', '*']) => {
                vec![format!("{name} {}", items.iter().map(|&item| self.expression(item)).join(", "))]
            }
            Node::Call(..) if !self.is_python() => vec![format!("call {}", self.expression(id))],
            Node::Text(_) => vec!["…".to_owned()],
            _ => vec![self.expression(id)],
        }
    }

    fn indented(&self, id: NodeId) -> Vec<String> {
        let lines = self.statement(id).into_iter().pad_using(self.either(1, 0), |_| "pass".to_owned());
        lines.map(|line| format!("{}{line}", self.either("    ", "  "))).collect()
    }

    fn choice(&self, test: &str, then: NodeId, otherwise: Option<NodeId>) -> Vec<String> {
        if let (Node::Assign { .. } | Node::Jump(..), None) = (&self.body[then], otherwise) {
            let line = self.statement(then).concat();
            return vec![self.either(format!("if {test}: {line}"), format!("if ({test}) {line}"))];
        }
        let mut lines =
            [vec![self.either(format!("if {test}:"), format!("if ({test}) then"))], self.indented(then)].concat();
        if let Some(otherwise) = otherwise {
            lines.push(self.either("else:", "else").to_owned());
            lines.append(&mut self.indented(otherwise));
        }
        lines.extend(self.either(None, Some("end if".to_owned())));
        lines
    }

    fn repeated(&self, header: String, body: NodeId) -> Vec<String> {
        [header].into_iter().chain(self.indented(body)).chain(self.either(None, Some("end do".to_owned()))).collect()
    }

    /// The readers give a counted loop the form `i = first; i < bound; i += step`, with whichever comparison fits.
    fn header(&self, parts: [NodeId; 3]) -> String {
        let [
            &(Node::Assign { target: counter, value: first, .. }
            | Node::Declaration { variable: counter, value: Some(first), .. }),
            &Node::Binary(_, _, bound),
            &Node::Assign { value: step, .. },
        ] = parts.map(|part| &self.body[part])
        else {
            return self.either("while True:", "do").to_owned();
        };
        let [counter, first, bound, step] = [counter, first, bound, step].map(|part| self.expression(part));
        let range = if step == "1" { format!("{first}, {bound}") } else { format!("{first}, {bound}, {step}") };
        self.either(format!("for {counter} in range({range}):"), format!("do {counter} = {range}"))
    }
}
