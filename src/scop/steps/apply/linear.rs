//! The steps that change what loops run over.
//!
//! `skew j i` turns the band member `S[i, j] -> [j]` into `S[i, j] -> [i + j]`. Reversal, shifting and a matrix change the
//! functions of members in the same way, and interchange swaps two members.

use itertools::Itertools;
use presburger::{Aff, Constraint, Set, Space};

use super::editor::{Editor, Result};
use crate::scop::Member;
use crate::scop::steps::Rejection;
use crate::scop::steps::step::LoopName;

impl Editor {
    pub(super) fn interchange(&mut self, first: &LoopName, second: &LoopName) -> Result<()> {
        self.require_perfect_nest(first, second)?;
        let (first, second) = (self.find(first)?, self.find(second)?);
        let outer = self.member(first)?.clone();
        *self.member(first)? = std::mem::replace(self.member(second)?, outer);
        Ok(())
    }

    pub(super) fn reverse(&mut self, name: &LoopName) -> Result<()> {
        let member = self.member(self.find(name)?)?;
        member.values.values_mut().for_each(|function| *function = function.map(|value| -value));
        Ok(())
    }

    pub(super) fn skew(&mut self, target: &LoopName, by: &LoopName, factor: i64) -> Result<()> {
        let (by_id, target_id) = (self.find(by)?, self.find(target)?);
        // Skewing by an inner loop is possible only if every statement of the target lies in that loop too.
        if !self.encloses(by_id, target_id) {
            self.require_perfect_nest(target, by)?;
        }
        let added = self.member(by_id)?.values.clone();
        for (statement, function) in self.member(target_id)?.values.iter_mut() {
            if let Some(added) = added.get(statement) {
                *function = function.zip(added, |value, added| value + added * factor)?;
            }
        }
        Ok(())
    }

    pub(super) fn shift(&mut self, name: &LoopName, by: i64) -> Result<()> {
        let id = self.find(name)?;
        self.set_aside_bookkeeping(&|place| name.statement.is_some() && place.loops.contains(&id))?;
        let values = self.member(id)?.values.iter_mut();
        let moved = values.filter(|(statement, _)| name.statement.as_ref().is_none_or(|name| name == *statement));
        moved.for_each(|(_, function)| *function = function.map(|value| value + by));
        Ok(())
    }

    pub(super) fn matrix(&mut self, rows: &[(LoopName, Vec<i64>)]) -> Result<()> {
        rows.iter().array_combinations().try_for_each(|[(a, _), (b, _)]| self.require_perfect_nest(a, b))?;
        let image =
            |row: &Vec<i64>| row.iter().enumerate().fold(Aff::default(), |sum, (dim, &it)| sum + Aff::dim(dim) * it);
        let vanishes = rows.iter().map(|(_, row)| Constraint::zero(image(row))).collect_vec();
        if !Set::from_constraints(Space::anonymous(rows.len()), &vanishes)?.is_bounded()? {
            return Err(Rejection::Singular.into());
        }
        let ids: Vec<_> = rows.iter().map(|(name, _)| self.find(name)).try_collect()?;
        let old: Vec<Member> = ids.iter().map(|&id| self.member(id).cloned()).try_collect()?;
        for (&id, (_, row)) in ids.iter().zip(rows) {
            for (statement, function) in self.member(id)?.values.iter_mut() {
                *function = function.map(|_| Aff::default());
                for (added, &factor) in
                    old.iter().zip(row).filter_map(|(it, factor)| Some((it.values.get(statement)?, factor)))
                {
                    *function = function.zip(added, |sum, added| sum + added * factor)?;
                }
            }
        }
        Ok(())
    }
}
