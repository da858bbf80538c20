//! The step that replaces the whole schedule by time vectors.

use itertools::Itertools;
use presburger::Aff;

use super::editor::{Editor, Result, reserve_name};
use crate::scop::steps::bookkeeping::body_of;
use crate::scop::steps::expression::affine;
use crate::scop::steps::naming::statement_named;
use crate::scop::steps::step::Operand;
use crate::scop::steps::{FirstFew, Rejection};
use crate::scop::{Kind, LoopId, Member, Tree};

/// Longer time vectors than this would make nests too deep to analyse.
const MOST_ENTRIES: usize = 64;

impl Editor {
    pub(super) fn reschedule(&mut self, times: &[(Operand, Vec<Operand>)]) -> Result<()> {
        let (scop, mut vectors) = (self.scop.clone(), Vec::new());
        for (name, time) in times {
            let id = statement_named(&scop, name)?;
            if vectors.iter().any(|(known, _)| *known == id) {
                return Err(Rejection::NamedTwice { operand: name.clone() }.into());
            } else if time.len() > MOST_ENTRIES {
                return Err(Rejection::TooDeep { limit: MOST_ENTRIES }.into());
            }
            let iterators = scop.statements[id].iterators();
            let entries = time.iter().map(|entry| affine(entry, &iterators, &scop.parameters));
            vectors.push((id, entries.collect::<Result<Vec<Aff>>>()?));
        }
        self.set_aside_bookkeeping(&|_| true)?;
        let running =
            self.order.places.iter().filter(|place| !place.is_bookkeeping).map(|place| place.statement).unique();
        let missing = running.filter(|id| vectors.iter().all(|(known, _)| known != id)).collect_vec();
        if !missing.is_empty() {
            let statements = FirstFew::of(&missing, |&id| scop.statements[id].name.clone());
            return Err(Rejection::LeftOut { statements }.into());
        }
        let spaces = vectors.into_iter().map(|(id, time)| (scop.statements[id].domain.space().clone(), time));
        let mut body = Tree::from_vectors(spaces.collect())?;
        self.name_new_loops(&mut body, &[], &mut Vec::new());
        *body_of(self.node_at(&[])?) = body;
        Ok(())
    }

    /// Names each loop after an iterator, and lets it take over from the old loop of that name if no other has.
    fn name_new_loops(&mut self, node: &mut Tree, outer: &[String], used: &mut Vec<LoopId>) {
        let mut outer = outer.to_vec();
        if let Kind::Band(band) = &mut node.kind {
            for member in &mut band.members {
                let (statement, iterator) = namesake(member, &outer).unwrap_or_default();
                let places = self.order.places.iter().filter(|it| self.scop.statements[it.statement].name == statement);
                let old = places
                    .flat_map(|place| &place.loops)
                    .map(|id| &self.order.loops[id])
                    .find(|it| it.name == iterator);
                member.span = old.and_then(|old| self.tree.at(&old.path)?.members()[old.member].span);
                member.id = match old.map(|old| old.id) {
                    Some(id) if !used.contains(&id) => id,
                    id => self.loop_ids.derive(id.unwrap_or_default()),
                };
                used.push(member.id);
                let wanted = if iterator.is_empty() { format!("c{}", outer.len()) } else { iterator };
                member.name = reserve_name(&wanted, &mut outer);
            }
        }
        node.children.iter_mut().for_each(|child| self.name_new_loops(child, &outer, used));
    }
}

/// Returns the deepest statement whose time here involves an iterator that no `outer` loop is named after, and the
/// innermost such iterator. Scripts refer to loops by these names, so the rule must never change.
fn namesake(member: &Member, outer: &[String]) -> Option<(String, String)> {
    let mut deepest_first =
        member.values.iter().sorted_by_key(|(_, function)| std::cmp::Reverse(function.space().dims()));
    deepest_first.find_map(|(statement, function)| {
        let value = &function.pieces().first()?.value;
        let used = function.space().dim_names().into_iter().enumerate().filter(|(dim, _)| value.involves_dim(*dim));
        let mut names = used.map(|(_, name)| if value.has_floor() { format!("{name}_tile") } else { name.to_string() });
        Some((statement.clone(), names.rfind(|name| !outer.contains(name))?))
    })
}
