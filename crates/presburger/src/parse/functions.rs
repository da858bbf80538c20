//! isl's notation for functions, in which the entries of the output tuple are values rather than dimensions.

use super::error::ParseError;
use super::formula::Formula;
use super::parser::Parser;
use super::tokens::Kind;
use super::tuples::Entries;
use super::value::Value;
use super::{Located, Parsed};
use crate::space::grouped;
use crate::{Aff, Constraint, MultiPwAff, PwAff, Result, Set, Space};

impl Parser<'_> {
    /// Reads a function with one value, which may have several pieces in one space.
    pub fn pw_aff(&mut self) -> Parsed<PwAff> {
        self.parameter_list()?;
        let start = self.span();
        let only: Result<[PwAff; 1], _> = self.member()?.try_into();
        let [function] = only.map_err(|_| ParseError::at(self.since(start), "expected a function on one tuple"))?;
        Ok(function)
    }

    /// Reads a function of one piece in which each entry may be piecewise by itself.
    pub fn multi_pw_aff(&mut self) -> Parsed<MultiPwAff> {
        self.parameter_list()?;
        self.expect(b'{')?;
        let function = self.function()?;
        self.expect(b'}')?;
        Ok(function)
    }

    fn function(&mut self) -> Parsed<MultiPwAff> {
        let mut conditions = Vec::new();
        let has_input = self.arrow_follows_tuple();
        let input = if has_input { self.tuple(&mut Entries::Inputs(&mut conditions))? } else { Space::params() };
        self.take(Kind::Arrow);
        let mut values = Vec::new();
        let output = self.tuple(&mut Entries::Values(&mut values))?;
        let domain = self.constrained(input, conditions)?;
        let entries = self.afford(values.iter().map(|value| on_domain(value, &domain)).collect())?;
        Ok(MultiPwAff { domain, output, entries })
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

    /// Reads a list of members, each of which has one function for each space that it names.
    pub fn multi_union_pw_aff(&mut self) -> Parsed<Vec<Located<Vec<PwAff>>>> {
        self.parameter_list()?;
        let mut members = Vec::new();
        let has_domain = self.take_sign(b'(');
        self.members(&mut members)?;
        if has_domain {
            self.expect(b':')?;
            let domain = self.object()?.into_union_set();
            self.expect(b')')?;
            for function in members.iter_mut().flat_map(|member| &mut member.value) {
                let part =
                    domain.get(function.space()).cloned().unwrap_or_else(|| Set::empty(function.space().clone()));
                *function = self.afford(function.intersect_domain(&part))?;
            }
        }
        Ok(members)
    }

    fn members(&mut self, members: &mut Vec<Located<Vec<PwAff>>>) -> Parsed<()> {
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
            members.push(Located { value: self.member()?, range: self.since(start).range() });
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
            let complaint = |_| ParseError::at(parser.since(start), "a member of a band gives exactly one value");
            pieces.extend(entry.map_err(complaint)?);
            Ok(())
        })?;
        let sums = grouped(pieces, |piece| piece.space()).into_iter().map(|mut group| {
            let first = group.remove(0);
            group.iter().try_fold(first, |sum, next| sum.union_add(next))
        });
        self.afford(sums.collect())
    }
}

/// Returns `value` as a function on `domain`. A rational value counts only where it is an integer.
fn on_domain(value: &Value, domain: &Set) -> Result<PwAff> {
    let mut function = PwAff::empty(domain.space().clone());
    for (mut condition, fraction) in value.cases()? {
        let whole: Aff = fraction.numerator.floor_div(&fraction.denominator);
        if !fraction.denominator.is_one() {
            let remainder = fraction.numerator.modulo(&fraction.denominator);
            condition = condition.and(&Formula::Holds(Constraint::zero(remainder)));
        }
        function.add_piece(condition.select(domain, domain.dims())?, whole)?;
    }
    Ok(function)
}
