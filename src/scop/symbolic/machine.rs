//! Executes the statements of a scop on terms.

use presburger::Bindings;
use rustc_hash::FxHashMap;

use super::terms::{Element, Term, TermId, Terms};
use crate::ir::{Binary, Unary};
use crate::scop::{Body, Direction, Node, NodeId, Role, Scop, Statement};
use crate::source::Span;

/// A statement that cannot be run on symbols: data decide what it touches, or a function that it calls touches memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Obstacle(pub Span);

pub(crate) struct Machine<'a> {
    scop: &'a Scop,
    values: &'a Bindings,
    terms: &'a mut Terms,
    /// The elements that have been written.
    pub memory: FxHashMap<Element, TermId>,
    /// The array elements that have been written, in order. Scalars are left out.
    pub writes: Vec<Element>,
    /// The conditions on data around the current node, each with whether it holds there.
    guards: Vec<(TermId, bool)>,
}

/// One run of a statement.
#[derive(Clone, Copy)]
struct Instance<'a> {
    body: &'a Body,
    point: &'a [i64],
}

/// Returns whether the body shows every access, as an element that it reads or assigns to.
fn is_transparent(statement: &Statement, body: &Body) -> bool {
    let is_assigned = |id: NodeId| {
        body.nodes().any(|(_, node)| match *node {
            Node::Assign { target, .. } | Node::Declaration { variable: target, .. } => target == id,
            Node::Unary(operator, target) => operator.step().is_some() && target == id,
            _ => false,
        })
    };
    statement.accesses.iter().filter(|access| access.direction != Direction::Kill).all(|access| {
        let is_plain = !access.data_dependent && access.may.parts().len() <= 1;
        is_plain && access.node.is_some_and(|node| access.direction == Direction::Read || is_assigned(node))
    })
}

impl<'a> Machine<'a> {
    pub fn new(scop: &'a Scop, values: &'a Bindings, terms: &'a mut Terms) -> Result<Machine<'a>, Obstacle> {
        let is_opaque = |it: &&Statement| {
            it.role == Role::Computation && !it.body.as_ref().is_some_and(|body| is_transparent(it, body))
        };
        match scop.statements.iter().find(is_opaque) {
            Some(statement) => Err(Obstacle(statement.span)),
            None => Ok(Machine {
                scop,
                values,
                terms,
                memory: FxHashMap::default(),
                writes: Vec::new(),
                guards: Vec::new(),
            }),
        }
    }

    pub fn execute(&mut self, statement: &Statement, point: &[i64]) -> Result<(), Obstacle> {
        let Some(body) = statement.body.as_ref().filter(|_| statement.role == Role::Computation) else { return Ok(()) };
        self.value(Instance { body, point }, body.root()).map(drop).ok_or(Obstacle(statement.span))
    }

    fn integer(&self, id: TermId) -> Option<i64> {
        if let Term::Integer(value) = self.terms[id] { Some(value) } else { None }
    }

    fn element(&mut self, at: Instance, id: NodeId) -> Option<Element> {
        Some(match &at.body[id] {
            Node::Variable(name) => Element { array: name.as_str().into(), subscripts: Vec::new() },
            Node::Index(of, subscript) => {
                let (mut element, subscript) = (self.element(at, *of)?, self.value(at, *subscript)?);
                element.subscripts.push(self.integer(subscript)?);
                element
            }
            Node::Member { of, name, .. } => {
                let outer = self.element(at, *of)?;
                Element { array: format!("{}.{name}", outer.array).into(), ..outer }
            }
            _ => return None,
        })
    }

    fn load(&mut self, element: &Element) -> TermId {
        self.memory.get(element).copied().unwrap_or_else(|| self.terms.add(Term::Initial(element.clone())))
    }

    fn store(&mut self, element: Element, mut value: TermId) -> TermId {
        let of_type = self.scop.array(&element.array.replace('.', "_")).map_or("", |array| &array.element_type);
        let is_integer = ["int", "long", "short", "char", "size_t"].iter().any(|word| of_type.contains(word));
        // In a real variable, 1 is no longer a number that `/` rounds.
        if let Some(number) = self.integer(value).filter(|_| !is_integer) {
            value = self.terms.add(Term::Constant(format!("{:?}", number as f64)));
        }
        let (old, mut new) = (self.load(&element), value);
        for &(test, holds) in self.guards.iter().rev() {
            new = self.terms.apply("?", if holds { vec![test, new, old] } else { vec![test, old, new] });
        }
        self.writes.extend((!element.subscripts.is_empty()).then(|| element.clone()));
        self.memory.insert(element, new);
        value
    }

    fn operation(&mut self, operator: Binary, a: TermId, b: TermId) -> TermId {
        let known =
            self.integer(a).zip(self.integer(b)).and_then(|(a, b)| operator.apply(a.into(), b.into())?.try_into().ok());
        self.terms.add(known.map_or_else(|| Term::Apply(operator.symbol().into(), vec![a, b]), Term::Integer))
    }

    fn call(&mut self, name: &str, operands: Vec<TermId>) -> TermId {
        let known = match (name, operands.iter().map(|id| self.integer(*id)).collect::<Option<Vec<_>>>().as_deref()) {
            ("min", Some(&[a, b])) => Some(a.min(b)),
            ("max", Some(&[a, b])) => Some(a.max(b)),
            ("abs", Some(&[a])) => a.checked_abs(),
            ("floord", Some(&[a, b @ (1..)])) => Some(a.div_euclid(b)),
            ("ceild", Some(&[a, b @ (1..)])) => Some(a.div_euclid(b) + i64::from(a.rem_euclid(b) > 0)),
            ("%" | "modulo", Some(&[a, b @ (1..)])) => Some(a.rem_euclid(b)),
            _ => None,
        };
        self.terms.add(known.map_or_else(|| Term::Apply(name.into(), operands), Term::Integer))
    }

    /// Evaluates a node that runs only where `test` comes out as `holds`.
    fn guarded(&mut self, at: Instance, id: Option<NodeId>, test: TermId, holds: bool) -> Option<TermId> {
        self.guards.push((test, holds));
        let value = id.map_or(Some(test), |id| self.value(at, id));
        self.guards.pop();
        value
    }

    fn choice(&mut self, at: Instance, condition: NodeId, arms: [Option<NodeId>; 2]) -> Option<TermId> {
        let test = self.value(at, condition)?;
        if let Some(known) = self.integer(test) {
            return arms[usize::from(known == 0)].map_or(Some(test), |arm| self.value(at, arm));
        }
        let operands = vec![test, self.guarded(at, arms[0], test, true)?, self.guarded(at, arms[1], test, false)?];
        Some(self.terms.apply("?", operands))
    }

    fn value(&mut self, at: Instance, id: NodeId) -> Option<TermId> {
        Some(match at.body[id] {
            Node::Literal(ref text) => {
                let real = || Term::Constant(text.parse::<f64>().map_or(text.clone(), |number| format!("{number:?}")));
                self.terms.add(text.parse().map_or_else(|_| real(), Term::Integer))
            }
            Node::Iterator(position) => self.terms.add(Term::Integer(*at.point.get(position)?)),
            Node::Parameter(ref name) => self.terms.add(Term::Integer(self.values.get(name.as_str())?.to_i64()?)),
            Node::Variable(_) | Node::Index(..) | Node::Member { .. } => {
                let element = self.element(at, id)?;
                let array = self.scop.array(&element.array.replace('.', "_"));
                // A whole array or struct is no single value.
                array
                    .is_none_or(|it| !it.has_members && (it.extent.dims() == 0 || !element.subscripts.is_empty()))
                    .then_some(())?;
                self.load(&element)
            }
            Node::Unary(operator, operand) if let Some(step) = operator.step() => {
                let (element, one) = (self.element(at, operand)?, self.terms.add(Term::Integer(1)));
                let old = self.load(&element);
                let new = self.operation(step, old, one);
                self.store(element, new);
                if matches!(operator, Unary::PreIncrement | Unary::PreDecrement) { new } else { old }
            }
            Node::Unary(Unary::AddressOf | Unary::Dereference, _) => return None,
            Node::Unary(operator, operand) => {
                let (operand, zero) = (self.value(at, operand)?, self.terms.add(Term::Integer(0)));
                match (operator, self.integer(operand)) {
                    (Unary::Negate, Some(_)) => self.operation(Binary::Subtract, zero, operand),
                    (Unary::Not, Some(_)) => self.operation(Binary::Equal, zero, operand),
                    _ => self.terms.apply(operator.symbol(), vec![operand]),
                }
            }
            Node::Binary(operator, left, right) => {
                let left = self.value(at, left)?;
                let right = match self.integer(left) {
                    _ if !operator.is_logical() => self.value(at, right)?,
                    Some(known) if (known != 0) == (operator == Binary::And) => self.value(at, right)?,
                    Some(_) => left,
                    None => self.guarded(at, Some(right), left, operator == Binary::And)?,
                };
                self.operation(operator, left, right)
            }
            Node::Assign { operator, target, value } => {
                let (mut value, element) = (self.value(at, value)?, self.element(at, target)?);
                if let Some(operator) = operator {
                    let old = self.load(&element);
                    value = self.operation(operator, old, value);
                }
                self.store(element, value)
            }
            Node::Declaration { variable, value: Some(value), .. } => {
                let (value, element) = (self.value(at, value)?, self.element(at, variable)?);
                self.store(element, value)
            }
            Node::Declaration { .. } => self.terms.add(Term::Integer(0)),
            Node::Conditional { condition, then, otherwise } => {
                self.choice(at, condition, [Some(then), Some(otherwise)])?
            }
            Node::If { condition, then, otherwise } => self.choice(at, condition, [Some(then), otherwise])?,
            Node::Call(ref name, ref arguments) => {
                let operands = arguments.iter().map(|argument| self.value(at, *argument)).collect::<Option<_>>()?;
                self.call(name, operands)
            }
            Node::Cast(ref to, operand) => {
                let operand = self.value(at, operand)?;
                let keeps_it = self.integer(operand).is_some() && (to == "int" || to == "long");
                if keeps_it { operand } else { self.terms.apply(&format!("({to})"), vec![operand]) }
            }
            Node::Block(ref children) => {
                children.iter().try_fold(self.terms.add(Term::Integer(0)), |_, child| self.value(at, *child))?
            }
            Node::For { .. } | Node::While { .. } | Node::DoWhile { .. } | Node::Jump(..) | Node::Text(_) => {
                return None;
            }
        })
    }
}
