//! Adds affine expressions and conditions to a body as C, and substitutes for the variables of a body.

use presburger::{Aff, Atom, Bindings, Constraint, Int, Name, Piece, PwAff, Set};

use super::{Body, Node, NodeId};
use crate::ir::{Binary, Unary};
use crate::language::Language;

impl Body {
    /// Adds `aff` in the form that a person would write, such as `2 * i + N - 1`, with the positive terms first. Its
    /// dimensions stand for the iterators.
    pub fn push_affine(&mut self, aff: &Aff) -> NodeId {
        self.push_sum(None, aff)
    }

    /// Does the same as [`Body::push_affine`], but continues the `sum` if there is one.
    pub fn push_sum(&mut self, mut sum: Option<NodeId>, aff: &Aff) -> NodeId {
        let mut terms: Vec<(Option<&Atom>, &Int)> =
            aff.terms().iter().map(|(atom, factor)| (Some(atom), factor)).collect();
        terms.sort_by_key(|(_, factor)| factor.is_negative());
        let constant = aff.constant_term();
        if !constant.is_zero() {
            let leads = constant.is_positive() && terms.first().is_some_and(|first| first.1.is_negative());
            terms.insert(if leads { 0 } else { terms.len() }, (None, constant));
        }
        for (atom, factor) in terms {
            sum = Some(match sum {
                None => self.push_term(atom, factor),
                Some(left) => {
                    let right = self.push_term(atom, &factor.abs());
                    self.push(Node::Binary(
                        if factor.is_negative() { Binary::Subtract } else { Binary::Add },
                        left,
                        right,
                    ))
                }
            });
        }
        sum.unwrap_or_else(|| self.push_number(&Int::ZERO))
    }

    /// Adds a chain of `?:` that computes `function` wherever it is defined. A function whose only values are 1 and 0
    /// becomes a plain condition.
    pub fn push_piecewise(&mut self, function: &PwAff) -> NodeId {
        let has_value = |piece: &Piece<Aff>, value: i64| piece.value == Aff::constant(value);
        if let [first, second] = function.pieces() {
            let truth =
                [(first, second), (second, first)].into_iter().find(|(yes, no)| has_value(yes, 1) && has_value(no, 0));
            if let Some((holds, _)) = truth.filter(|_| self.notation.language == Language::C) {
                return self.push_condition(&holds.domain);
            }
        }
        let mut cases = function.pieces().iter().rev();
        let mut chain = self.push_affine(&cases.next().map(|last| last.value.clone()).unwrap_or_default());
        for Piece { domain, value } in cases {
            let (condition, then) = (self.push_condition(domain), self.push_affine(value));
            chain = self.push(Node::Conditional { condition, then, otherwise: chain });
        }
        chain
    }

    /// Adds the condition that the iterators lie in `set`.
    pub fn push_condition(&mut self, set: &Set) -> NodeId {
        self.push_tests(&[set.disjuncts()])
    }

    /// Adds the condition that one conjunction of each of the `disjunctions` holds.
    pub fn push_tests(&mut self, disjunctions: &[Vec<Vec<Constraint>>]) -> NodeId {
        let each = disjunctions.iter().map(|disjunction| self.push_disjunction(disjunction)).collect();
        self.push_chain(Binary::And, each, true)
    }

    fn push_disjunction(&mut self, disjunction: &[Vec<Constraint>]) -> NodeId {
        let mut alternatives = Vec::new();
        for piece in disjunction {
            let tests = piece.iter().map(|constraint| self.push_constraint(constraint)).collect();
            alternatives.push(self.push_chain(Binary::And, tests, true));
        }
        self.push_chain(Binary::Or, alternatives, false)
    }

    /// Calls `push`, and then replaces the iterators from position `first` on by `arguments` in the nodes that it
    /// added. This is how a subscript that depends on data refers to other expressions of the body.
    pub fn with_arguments(
        &mut self,
        first: usize,
        arguments: &[NodeId],
        push: impl FnOnce(&mut Body) -> NodeId,
    ) -> NodeId {
        let start = self.nodes.len();
        let result = push(self);
        for position in start..self.nodes.len() {
            if let Node::Iterator(dim) = self.nodes[position]
                && dim >= first
            {
                self.nodes[position] =
                    arguments.get(dim - first).map_or(Node::Literal("…".into()), |id| self[*id].clone());
            }
        }
        result
    }

    /// Joins `operands` with `operator`, or adds the truth value `neutral` if there are none.
    fn push_chain(&mut self, operator: Binary, operands: Vec<NodeId>, neutral: bool) -> NodeId {
        let chain = operands.into_iter().reduce(|left, right| self.push(Node::Binary(operator, left, right)));
        chain.unwrap_or_else(|| self.push(Node::Literal(self.notation.language.truth(neutral).into())))
    }

    /// Adds a comparison with only positive coefficients on both sides, preferring `i < n` to `i <= n - 1`.
    fn push_constraint(&mut self, constraint: &Constraint) -> NodeId {
        let flips = constraint.aff.terms().first().is_some_and(|first| first.1.is_negative());
        let aff = if flips { -&constraint.aff } else { constraint.aff.clone() };
        let left = Aff::from_terms(aff.terms().iter().filter(|term| term.1.is_positive()).cloned(), Int::ZERO);
        let right = &left - aff;
        let (operator, right) = match (constraint.is_equality, flips) {
            (true, _) => (Binary::Equal, right),
            (false, true) if *right.constant_term() == Int::from(-1) => (Binary::Less, right + 1),
            (false, true) => (Binary::LessOrEqual, right),
            (false, false) if right.constant_term().is_one() => (Binary::Greater, right - 1),
            (false, false) => (Binary::GreaterOrEqual, right),
        };
        let (left, right) = (self.push_affine(&left), self.push_affine(&right));
        self.push(Node::Binary(operator, left, right))
    }

    fn push_number(&mut self, number: &Int) -> NodeId {
        self.push(Node::Literal(number.to_string()))
    }

    /// Adds `factor` times `atom`, or the number `factor` if there is no atom.
    fn push_term(&mut self, atom: Option<&Atom>, factor: &Int) -> NodeId {
        let node = match atom {
            None => return self.push_number(factor),
            Some(Atom::Dim(position)) => Node::Iterator(*position),
            Some(Atom::Param(name)) => Node::Parameter(name.to_string()),
            Some(Atom::Floor(inner, divisor)) => {
                Node::Call("floord".into(), vec![self.push_affine(inner), self.push_number(divisor)])
            }
        };
        let atom = self.push(node);
        if factor.is_one() {
            return atom;
        }
        let node = if factor.is_unit() {
            Node::Unary(Unary::Negate, atom)
        } else {
            Node::Binary(Binary::Multiply, self.push_number(factor), atom)
        };
        self.push(node)
    }

    pub fn parameters(&self) -> Vec<Name> {
        let names =
            self.nodes.iter().filter_map(|node| if let Node::Parameter(name) = node { Some(name) } else { None });
        names.map(|name| name.as_str().into()).collect()
    }

    /// Returns the value of each node that is affine in the iterators and parameters.
    fn affine_values(&self) -> Vec<Option<Aff>> {
        let mut values: Vec<Option<Aff>> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let of = |id: &NodeId| values[id.0 as usize].as_ref();
            let value = match node {
                // A number with a leading zero is octal or hexadecimal, and is left as it is spelled.
                Node::Literal(text) if text == "0" || !text.starts_with('0') => {
                    text.parse::<i64>().ok().map(Aff::constant)
                }
                Node::Iterator(position) => Some(Aff::dim(*position)),
                Node::Parameter(name) => Some(Aff::param(name.as_str())),
                Node::Unary(Unary::Negate, operand) => of(operand).map(|value| -value),
                Node::Binary(operator, left, right) => of(left).zip(of(right)).and_then(|(a, b)| match operator {
                    Binary::Add => Some(a + b),
                    Binary::Subtract => Some(a - b),
                    Binary::Multiply => a.as_constant().map(|k| b * k).or_else(|| b.as_constant().map(|k| a * k)),
                    _ => None,
                }),
                _ => None,
            };
            values.push(value);
        }
        values
    }

    /// Returns the body with iterator `k` replaced by `values[k]`, which is an expression of new iterators. Sums are
    /// simplified where this changes them, so substituting `j + 1` for `i` turns `A[i - 1]` into `A[j]`.
    pub fn substituted(&self, values: &[Aff]) -> Body {
        let affine = self.affine_values();
        let is_compound = |atom: &Atom| matches!(atom, Atom::Dim(k) if values[*k].as_atom().is_none());
        self.rebuilt(&|copy, id, node| match &affine[id.0 as usize] {
            Some(aff) if matches!(node, Node::Iterator(_)) || aff.any_atom(&mut &is_compound) => {
                copy.push_affine(&aff.map_dims(|position| values[position].clone()))
            }
            _ => copy.push(node),
        })
    }

    /// Returns the body with each sum of iterators and parameters replaced by its value.
    pub fn evaluated(&self, point: &[i64], parameters: &Bindings) -> Body {
        let (affine, point) = (self.affine_values(), Vec::from_iter(point.iter().map(|&value| Int::from(value))));
        self.rebuilt(&|copy, id, node| match affine[id.0 as usize]
            .as_ref()
            .and_then(|aff| aff.evaluate(&point, parameters))
        {
            Some(value) => copy.push_number(&value),
            None => copy.push(node),
        })
    }

    /// Returns the body with the variable `name` renamed and given leading subscripts. For example, `t` becomes
    /// `t_copy[i][j]`.
    pub fn with_variable(&self, name: &str, new_name: &str, subscripts: &[Aff]) -> Body {
        self.rebuilt(&|copy, _, node| match node {
            Node::Variable(variable) if variable == name => {
                let base = copy.push(Node::Variable(new_name.into()));
                subscripts.iter().fold(base, |array, subscript| {
                    let subscript = copy.push_affine(subscript);
                    copy.push(Node::Index(array, subscript))
                })
            }
            other => copy.push(other),
        })
    }
}
