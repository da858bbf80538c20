//! isl's functions: pet's index expressions and the members of a band.

use super::formula::Formula;

use super::parser::Parser;
use super::tokens::Kind;
use super::tuples::Entries;
use super::value::Value;
use super::{Function, Parsed};
use crate::poly::{Aff, Constraint, PwAff, Result, Set, Tuple, grouped};
use crate::source::{Diagnostic, Span};

impl Parser<'_> {
    /// A `multi_pw_aff`: one piece, each entry piecewise by itself.
    pub fn single_function(&mut self) -> Parsed<Function> {
        self.parameter_list()?;
        self.expect(b'{')?;
        let function = self.function()?;
        self.expect(b'}')?;
        Ok(function)
    }

    fn function(&mut self) -> Parsed<Function> {
        let mut conditions = Vec::new();
        let has_input = self.arrow_follows_tuple();
        let input = if has_input { self.tuple(&mut Entries::Inputs(&mut conditions))? } else { Tuple::absent() };
        self.take(Kind::Arrow);
        let mut values = Vec::new();
        let output = self.tuple(&mut Entries::Values(&mut values))?;
        let domain = self.constrained(input, conditions)?;
        let entries = self.afford(values.iter().map(|value| on_domain(value, &domain)).collect())?;
        Ok(Function { domain, output, entries })
    }

    fn arrow_follows_tuple(&self) -> bool {
        let mut depth = 0;
        for distance in 0.. {
            match self.ahead(distance) {
                Kind::Sign(b'[') => depth += 1,
                Kind::Sign(b']') => depth -= 1,
                Kind::Arrow if depth == 0 => return true,
                Kind::End | Kind::Sign(b'}') => break,
                Kind::Sign(b':' | b';') if depth == 0 => break,
                _ => {}
            }
        }
        false
    }

    /// A `multi_union_pw_aff`: for each member its functions, one a tuple, and its place.
    pub fn band(&mut self) -> Parsed<Vec<(Vec<PwAff>, Span)>> {
        self.parameter_list()?;
        let mut members = Vec::new();
        let has_domain = self.take_sign(b'(');
        self.members(&mut members)?;
        if has_domain {
            self.expect(b':')?;
            let domain = self.object()?.into_set();
            self.expect(b')')?;
            for function in members.iter_mut().flat_map(|member| &mut member.0) {
                let part = domain.get(&function.tuple).cloned().unwrap_or_else(|| Set::empty(function.tuple.clone()));
                *function = self.afford(function.intersect_domain(&part))?;
            }
        }
        Ok(members)
    }

    fn members(&mut self, members: &mut Vec<(Vec<PwAff>, Span)>) -> Parsed<()> {
        if self.at_tuple() && !self.at_sign(b'[') {
            self.advance();
        }
        self.expect(b'[')?;
        if self.at_tuple() {
            self.nested(|parser| parser.members(members))?;
            if !self.take(Kind::Arrow) {
                return Err(self.expected("`->`"));
            }
            self.nested(|parser| parser.members(members))?;
        }
        while self.at_sign(b'{') {
            let start = self.span();
            members.push((self.member()?, self.since(start)));
            if !self.take_sign(b',') {
                break;
            }
        }
        self.expect(b']')
    }

    fn member(&mut self) -> Parsed<Vec<PwAff>> {
        self.expect(b'{')?;
        let mut pieces = Vec::new();
        self.pieces(|parser| {
            let start = parser.span();
            let entry: std::result::Result<[PwAff; 1], _> = parser.function()?.entries.try_into();
            let complaint = |_| Diagnostic::error(parser.since(start), "a member of a band gives exactly one value");
            pieces.extend(entry.map_err(complaint)?);
            Ok(())
        })?;
        let sums = grouped(pieces, |piece| &piece.tuple).into_iter().map(|mut group| {
            let first = group.remove(0);
            group.iter().try_fold(first, |sum, next| add_where_defined(&sum, next))
        });
        self.afford(sums.collect())
    }
}

/// A rational value counts only where it is whole.
fn on_domain(value: &Value, domain: &Set) -> Result<PwAff> {
    let mut function = PwAff { tuple: domain.tuple().clone(), cases: Vec::new() };
    for (mut condition, fraction) in value.cases()? {
        let whole: Aff = fraction.numerator.floor_div(&fraction.denominator);
        if !fraction.denominator.is_one() {
            let remainder = fraction.numerator.modulo(&fraction.denominator);
            condition = condition.and(&Formula::Holds(Constraint::zero(remainder)));
        }
        function.add_case(condition.select(domain, domain.dims())?, whole);
    }
    Ok(function)
}

fn add_where_defined(first: &PwAff, second: &PwAff) -> Result<PwAff> {
    let mut sum = first.zip(second, |a, b| a + b)?;
    let both = sum.domain();
    for (domain, value) in first.cases.iter().chain(&second.cases) {
        sum.add_case(domain.subtract(&both)?, value.clone());
    }
    Ok(sum)
}
