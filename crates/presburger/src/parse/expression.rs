//! Expressions and formulas. A parenthesis may open either, so one grammar reads both.

use std::rc::Rc;

use super::formula::{FIRST_QUANTIFIED, Formula};
use super::parser::Parser;
use super::tokens::{Comparison, Kind};
use super::value::Value;
use super::{MAX_DIMENSIONS, Parsed};
use crate::{Aff, Int, Space, budget};

pub(super) enum Term {
    Value(Value),
    Formula(Formula),
}

/// What a comma after the first expression means.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Comma {
    /// It continues a list of operands, as in `i, j < n`.
    ContinuesList,
    /// It ends the expression, as in `[i, j]`.
    Ends,
}

impl Parser<'_> {
    pub fn as_value(&self, term: Term) -> Parsed<Value> {
        match term {
            Term::Value(value) => Ok(value),
            Term::Formula(_) => Err(self.error("a condition stands in front of this, where a value is needed")),
        }
    }

    fn as_formula(&self, term: Term) -> Parsed<Formula> {
        match term {
            Term::Formula(formula) => Ok(formula),
            Term::Value(_) => Err(self.expected("a comparison such as `<=` or `=`")),
        }
    }

    pub fn formula(&mut self) -> Parsed<Formula> {
        let term = self.term(Comma::ContinuesList)?;
        self.as_formula(term)
    }

    /// Reads a formula, or an expression if no comparison follows it.
    pub fn term(&mut self, comma: Comma) -> Parsed<Term> {
        let first = self.literal(comma)?;
        if matches!(self.peek(), Kind::And | Kind::Or | Kind::Implies) { self.connected(first) } else { Ok(first) }
    }

    fn connected(&mut self, first: Term) -> Parsed<Term> {
        let premise = self.disjunction(first)?;
        if !self.take(Kind::Implies) {
            return Ok(Term::Formula(premise));
        }
        let first = self.literal(Comma::ContinuesList)?;
        Ok(Term::Formula(Formula::any(vec![premise.negated(), self.disjunction(first)?])))
    }

    fn disjunction(&mut self, first: Term) -> Parsed<Formula> {
        let mut alternatives = Vec::new();
        let mut conjuncts = vec![self.as_formula(first)?];
        while matches!(self.peek(), Kind::And | Kind::Or) {
            if self.peek() == Kind::Or {
                alternatives.push(Formula::all(std::mem::take(&mut conjuncts)));
            }
            self.advance();
            let next = self.literal(Comma::ContinuesList)?;
            conjuncts.push(self.as_formula(next)?);
        }
        alternatives.push(Formula::all(conjuncts));
        Ok(Formula::any(alternatives))
    }

    fn literal(&mut self, comma: Comma) -> Parsed<Term> {
        match self.peek() {
            Kind::Not | Kind::Exists | Kind::Truth(_) => self.nested(Self::keyword_formula).map(Term::Formula),
            _ => match self.sum()? {
                Term::Value(first) => self.comparisons(first, comma),
                formula => Ok(formula),
            },
        }
    }

    fn keyword_formula(&mut self) -> Parsed<Formula> {
        let keyword = self.peek();
        self.advance();
        match keyword {
            Kind::Truth(true) => Ok(Formula::always()),
            Kind::Truth(false) => Ok(Formula::any(Vec::new())),
            Kind::Exists => self.quantified_formula(),
            _ => {
                let inner = self.literal(Comma::ContinuesList)?;
                Ok(self.as_formula(inner)?.negated())
            }
        }
    }

    fn quantified_formula(&mut self) -> Parsed<Formula> {
        let outer = self.quantified.len();
        let is_enclosed = self.take_sign(b'(');
        let mut parts = Vec::new();
        loop {
            if self.peek() != Kind::Name || self.lookup(self.word()).is_some() {
                return Err(self.expected("a new name for the quantified variable"));
            }
            if self.quantified.len() >= 2 * MAX_DIMENSIONS {
                return Err(self.error(format!("more than {} variables are quantified", 2 * MAX_DIMENSIONS)));
            }
            let variable = Value::from(Aff::dim(FIRST_QUANTIFIED + self.quantified.len()));
            let name = self.advance();
            self.quantified.push(name);
            if self.take(Kind::Compare(Comparison::Equal)) {
                let definition = self.value(Comma::Ends)?;
                parts.push(self.afford(variable.compare(Comparison::Equal, &definition))?);
            }
            if !self.take_sign(b',') {
                break;
            }
        }
        self.expect(b':')?;
        parts.push(self.formula()?);
        if is_enclosed {
            self.expect(b')')?;
        }
        let count = self.quantified.drain(outer..).count();
        Ok(Formula::Exists(count, Rc::new(Formula::all(parts))))
    }

    /// Reads the rest of a chain such as `0 <= i, j < n`. Returns `first` alone if no comparison follows.
    fn comparisons(&mut self, first: Value, comma: Comma) -> Parsed<Term> {
        let is_list = comma == Comma::ContinuesList && self.at_sign(b',');
        if !is_list && !matches!(self.peek(), Kind::Compare(_) | Kind::CompareLists(_)) {
            return Ok(Term::Value(first));
        }
        let mut left = self.list(first)?;
        let mut parts = Vec::new();
        while let operator @ (Kind::Compare(comparison) | Kind::CompareLists(comparison)) = self.peek() {
            self.advance();
            if self.peek() == Kind::Compare(Comparison::Equal) {
                return Err(self.error("isl writes equality with a single `=`"));
            }
            let first = self.sum_value()?;
            let right = self.list(first)?;
            if let Kind::CompareLists(_) = operator {
                parts.push(self.lexicographic(&left, comparison, &right)?);
            } else {
                for (a, b) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
                    parts.push(self.afford(a.compare(comparison, b))?);
                }
            }
            left = right;
        }
        if parts.is_empty() { Err(self.expected("a comparison")) } else { Ok(Term::Formula(Formula::all(parts))) }
    }

    fn list(&mut self, first: Value) -> Parsed<Vec<Value>> {
        let mut values = vec![first];
        while self.take_sign(b',') {
            values.push(self.sum_value()?);
        }
        Ok(values)
    }

    fn lexicographic(&self, left: &[Value], comparison: Comparison, right: &[Value]) -> Parsed<Formula> {
        if left.len() != right.len() {
            return Err(self.error("the lists in front of this differ in length"));
        }
        let is_upwards = matches!(comparison, Comparison::Less | Comparison::AtMost);
        let strict = if is_upwards { Comparison::Less } else { Comparison::Greater };
        let mut equal_so_far = Formula::always();
        let mut cases = Vec::new();
        for (position, (a, b)) in left.iter().zip(right).enumerate() {
            self.afford(budget::spend(20 * position))?;
            let decides = if position + 1 == left.len() { comparison } else { strict };
            cases.push(equal_so_far.and(&self.afford(a.compare(decides, b))?));
            equal_so_far = equal_so_far.and(&self.afford(a.compare(Comparison::Equal, b))?);
        }
        Ok(Formula::any(cases))
    }

    /// Reads an expression, which may be a choice: `condition ? a : b`.
    pub fn value(&mut self, comma: Comma) -> Parsed<Value> {
        let term = self.term(comma)?;
        let term = self.choice(term)?;
        self.as_value(term)
    }

    fn choice(&mut self, term: Term) -> Parsed<Term> {
        if !self.at_sign(b'?') {
            return Ok(term);
        }
        let condition = self.as_formula(term)?;
        self.advance();
        let then = self.nested(|parser| parser.value(Comma::Ends))?;
        self.expect(b':')?;
        let otherwise = self.nested(|parser| parser.value(Comma::Ends))?;
        let both = || then.only_where(&condition)?.or(otherwise.only_where(&condition.negated())?);
        self.afford(both()).map(Term::Value)
    }

    /// Reads the rest of `e1 : c1; e2 : c2` after `first`. Where conditions overlap, the values add up.
    pub fn piecewise(&mut self, first: Value) -> Parsed<Value> {
        let mut sum = Value::default();
        let mut next = first;
        loop {
            if self.take_sign(b':') {
                let condition = self.formula()?;
                next = self.afford(next.only_where(&condition))?;
            }
            sum = self.add_where_defined(sum, next)?;
            if !self.take_sign(b';') {
                return Ok(sum);
            }
            next = self.value(Comma::Ends)?;
        }
    }

    fn add_where_defined(&self, old: Value, new: Value) -> Parsed<Value> {
        let (in_old, in_new) = (old.is_defined(), new.is_defined());
        let scope = Space::anonymous(self.dims.len() + self.quantified.len());
        if self.points(scope, &in_new.and(&in_old))?.is_empty() {
            return self.afford(old.or(new));
        }
        let parts = || old.plus(&new)?.or(old.only_where(&in_new.negated())?)?.or(new.only_where(&in_old.negated())?);
        self.afford(parts())
    }

    fn sum_value(&mut self) -> Parsed<Value> {
        let term = self.sum()?;
        self.as_value(term)
    }

    fn sum(&mut self) -> Parsed<Term> {
        let first = self.summand()?;
        if self.at_sign(b'+') || self.at_sign(b'-') { self.summands(first) } else { Ok(first) }
    }

    fn summands(&mut self, first: Term) -> Parsed<Term> {
        let mut sum = self.as_value(first)?;
        while let Kind::Sign(sign @ (b'+' | b'-')) = self.peek() {
            self.advance();
            let next = self.summand()?;
            let next = self.as_value(next)?;
            let next = if sign == b'-' { self.afford(next.negated())? } else { next };
            sum = self.afford(sum.plus(&next))?;
        }
        Ok(Term::Value(sum))
    }

    fn summand(&mut self) -> Parsed<Term> {
        let term = self.signed_factor()?;
        match self.peek() {
            Kind::Sign(b'*' | b'%' | b'/') | Kind::FloorDivide => {
                Err(self.error("isl needs parentheses around what stands in front of this"))
            }
            Kind::Sign(b'^') => Err(self.error("a power of a variable is not affine")),
            _ => Ok(term),
        }
    }

    /// Reads a factor with its signs. As in isl, a minus is part of a literal, so `-9 % 4 = 3`, but otherwise applies
    /// last, so `-i % 4 = -(i % 4)`.
    fn signed_factor(&mut self) -> Parsed<Term> {
        let mut is_negative = false;
        while self.take_sign(b'-') {
            is_negative = !is_negative;
        }
        let atom =
            if self.peek() == Kind::Number { self.multiple(std::mem::take(&mut is_negative))? } else { self.atom()? };
        match atom {
            Term::Formula(_) if !is_negative => Ok(atom),
            _ => self.scaled(atom, is_negative).map(Term::Value),
        }
    }

    /// Reads a number, or a number times a factor: `2`, `2i`, `2*floor(i/2)`.
    fn multiple(&mut self, is_negative: bool) -> Parsed<Term> {
        let number = self.coefficient()? * if is_negative { -1 } else { 1 };
        if matches!(self.peek(), Kind::Sign(b'(') | Kind::Floor | Kind::Ceil | Kind::Min | Kind::Max) {
            return Err(self.error("isl needs a `*` in front of this"));
        }
        if self.peek() != Kind::Name && !self.take_sign(b'*') {
            return Ok(Term::Value(Aff::constant(number).into()));
        }
        let sign = if self.take_sign(b'-') { -1 } else { 1 };
        let factor = self.nested(Self::signed_factor)?;
        self.afford(self.as_value(factor)?.times(&(number * sign))).map(Term::Value)
    }

    /// Reads a number and charges the budget for its size, because a short text such as `9^999` can make products slow.
    fn coefficient(&mut self) -> Parsed<Int> {
        let number = self.number()?;
        self.afford(budget::spend(if number.to_i64().is_some() { 0 } else { 100_000 }))?;
        Ok(number)
    }

    /// Reads the operators that follow an atom, such as `% 3` or `* 2 / 3 // 4`, and applies them.
    fn scaled(&mut self, atom: Term, is_negative: bool) -> Parsed<Value> {
        let mut value = self.as_value(atom)?;
        if self.take_sign(b'%') {
            let divisor = self.divisor()?;
            value = self.afford(value.modulo(&divisor))?;
        } else {
            let mut factors = 0;
            while self.take_sign(b'*') {
                let sign = if self.take_sign(b'-') { -1 } else { 1 };
                if self.peek() != Kind::Number {
                    return Err(self.error("only a product with a plain number is affine"));
                }
                let factor = self.coefficient()? * sign;
                factors += 1;
                value = self.afford(budget::spend(factors).and_then(|()| value.times(&factor)))?;
            }
            if self.take_sign(b'/') {
                let divisor = self.divisor()?;
                value = self.afford(value.over(&divisor))?;
            }
            if self.take(Kind::FloorDivide) {
                let divisor = self.divisor()?;
                value = self.afford(value.over(&divisor).and_then(|quotient| quotient.floor()))?;
            }
        }
        if is_negative { self.afford(value.negated()) } else { Ok(value) }
    }

    fn divisor(&mut self) -> Parsed<Int> {
        let complaint = "the divisor must be a positive number";
        if self.peek() != Kind::Number || self.word().bytes().all(|digit| digit == b'0') {
            return Err(self.error(complaint));
        }
        self.coefficient()
    }

    fn atom(&mut self) -> Parsed<Term> {
        match self.peek() {
            Kind::Sign(b'(') => self.nested(Self::group),
            Kind::Name => self.variable().map(Term::Value),
            _ => self.nested(Self::call).map(Term::Value),
        }
    }

    fn variable(&mut self) -> Parsed<Value> {
        let name = self.word();
        let unknown = || {
            self.error(format!(
                "`{name}` is not declared; to make it a parameter, write `[{name}] ->` in front of the `{{`"
            ))
        };
        let variable = self.lookup(name).ok_or_else(unknown)?;
        self.advance();
        Ok(variable.into())
    }

    fn group(&mut self) -> Parsed<Term> {
        self.advance();
        let term = self.term(Comma::ContinuesList)?;
        let term = match self.choice(term)? {
            Term::Value(first) if self.at_sign(b':') || self.at_sign(b';') => Term::Value(self.piecewise(first)?),
            other => other,
        };
        self.expect(b')')?;
        Ok(term)
    }

    fn call(&mut self) -> Parsed<Value> {
        use Kind::*;
        let function = self.peek();
        if !matches!(function, NotANumber | Sign(b'[') | Floor | Ceil | Floord | Ceild | Min | Max) {
            return Err(self.expected("an expression"));
        }
        self.advance();
        match function {
            NotANumber => return Ok(Value::default()),
            Sign(_) => {}
            _ => self.expect(b'(')?,
        }
        let mut value = self.sum_value()?;
        if matches!(function, Floord | Ceild) {
            self.expect(b',')?;
            let divisor = self.divisor()?;
            value = self.afford(value.over(&divisor))?;
        }
        while matches!(function, Min | Max) && self.take_sign(b',') {
            let next = self.sum_value()?;
            value = self.afford(value.extreme(&next, function == Min))?;
        }
        self.expect(if function == Sign(b'[') { b']' } else { b')' })?;
        match function {
            Min | Max => Ok(value),
            Ceil | Ceild => self.afford(value.ceil()),
            _ => self.afford(value.floor()),
        }
    }
}
