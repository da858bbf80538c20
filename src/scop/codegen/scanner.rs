//! Walks the schedule tree and makes a loop, several, or none of each band member.

use presburger::{Aff, Atom, Constraint, Map, Piece, Set, Space};

use super::guards::{self, Guarded};
use super::nest::{Code, Loop};
use super::{CodegenError, Unbounded, bounds};
use crate::scop::{LoopId, Member, Scop, Statement, Tree};

type Result<T> = std::result::Result<T, CodegenError>;

pub(super) fn scan(scop: &Scop, tree: &Tree, with_bookkeeping: bool) -> Result<Vec<Code>> {
    let context = scop.context.with_space(Space::anonymous(0));
    let mut items = Vec::new();
    for placement in tree.placements()? {
        let name = placement.times.input().name();
        if !with_bookkeeping && scop.statement(name).is_some_and(Statement::is_bookkeeping) {
            continue;
        }
        let item = Item::new(tree, placement.leaf, &placement.times)?;
        if !item.points.intersect_params(&context)?.is_empty() {
            items.push(item);
        }
    }
    let block = Position { node: tree, path: Vec::new(), member: 0 }.generate(items, &context)?;
    Ok(guards::branch(block, &context)?)
}

/// The instances of one statement at one leaf.
#[derive(Clone)]
struct Item {
    statement: Space,
    leaf: Vec<usize>,
    /// Its dimensions are the loops made so far, then the band members to come, then the statement's iterators.
    points: Set,
    iterators: Vec<Aff>,
}

impl Item {
    fn new(tree: &Tree, leaf: Vec<usize>, times: &Map) -> presburger::Result<Item> {
        let inputs = times.input().dims();
        let (mut members, mut entry) = (Vec::new(), inputs);
        for node in tree.ancestors(&leaf) {
            members.extend(entry..entry + node.members().len());
            entry += node.time_entries();
        }
        let iterators = (members.len()..members.len() + inputs).map(Aff::dim).collect();
        members.extend(0..inputs);
        Ok(Item { statement: times.input().clone(), leaf, points: times.wrap().project_onto(&members)?, iterators })
    }

    /// Its values of the loops so far and the next one, which is dimension `depth`.
    fn shadow(&self, depth: usize) -> presburger::Result<Set> {
        self.points.project_to(Space::anonymous(depth + 1), &Vec::from_iter(0..=depth))
    }

    /// The item with dimension `depth` replaced by `value`, an expression of the earlier ones.
    fn without_dim(&self, depth: usize, value: &Aff) -> presburger::Result<Item> {
        let mut values = Vec::from_iter((0..self.points.dims() - 1).map(Aff::dim));
        values.insert(depth, value.clone());
        self.substituted(values.len() - 1, &values)
    }

    fn substituted(&self, dims: usize, values: &[Aff]) -> presburger::Result<Item> {
        let iterators = self.iterators.iter().map(|iterator| iterator.map_dims(|dim| values[dim].clone())).collect();
        Ok(Item { points: self.points.preimage(Space::anonymous(dims), values)?, iterators, ..self.clone() })
    }
}

/// A place in the tree: a node, and how many of its dimensions are done. Those of a leaf are the iterators.
#[derive(Clone)]
struct Position<'a> {
    node: &'a Tree,
    path: Vec<usize>,
    member: usize,
}

impl Position<'_> {
    /// `context` is what the enclosing loops ensure; it has one dimension for each of them.
    fn generate(&self, items: Vec<Item>, context: &Set) -> Result<Vec<Guarded>> {
        let mut block = Vec::new();
        if self.member < self.node.members().len() {
            let shadows =
                items.iter().map(|item| item.shadow(context.dims())).collect::<presburger::Result<Vec<_>>>()?;
            for group in groups_in_order(&shadows, context)? {
                let nothing = Set::empty(shadows[0].space().clone());
                let shadow = group.iter().try_fold(nothing, |union, &item| union.union(&shadows[item]))?;
                block.extend(self.run_through(
                    group.iter().map(|&item| items[item].clone()).collect(),
                    &shadow,
                    context,
                )?);
            }
        } else if self.node.children.is_empty() {
            for item in items {
                block.extend(self.finish(item, context)?);
            }
        } else {
            let mut by_child = vec![Vec::new(); self.node.children.len()];
            items.into_iter().for_each(|item| by_child[item.leaf[self.path.len()]].push(item));
            for (child, items) in by_child.into_iter().enumerate().filter(|(_, items)| !items.is_empty()) {
                let below =
                    Position { node: &self.node.children[child], path: [&self.path[..], &[child]].concat(), member: 0 };
                block.extend(below.generate(items, context)?);
            }
        }
        Ok(block)
    }

    /// At a leaf: solves for the iterators, with loops for any that the schedule leaves open.
    fn finish(&self, item: Item, context: &Set) -> Result<Vec<Guarded>> {
        if item.points.dims() > context.dims() {
            let shadow = item.shadow(context.dims())?;
            return self.run_through(vec![item], &shadow, context);
        }
        let conditions = guards::conditions(&item.points, context)?;
        let code = Code::Run(item.statement, item.iterators);
        Ok(Vec::from_iter(conditions.map(|conditions| Guarded { conditions, code })))
    }

    /// Code for the next dimension of `items`, whose values together are `shadow`.
    fn run_through(&self, items: Vec<Item>, shadow: &Set, context: &Set) -> Result<Vec<Guarded>> {
        let depth = context.dims();
        let next = Position { member: self.member + 1, ..self.clone() };
        let cases = only_values(shadow, context)?;
        // Each case repeats the code below, which is cheap only for a single statement at its leaf.
        if let Some(cases) = cases.filter(|cases| cases.len() <= 1 || self.node.children.is_empty()) {
            let mut block = Vec::new();
            for value in &cases {
                let mut fixed =
                    items.iter().map(|item| item.without_dim(depth, value)).collect::<presburger::Result<Vec<_>>>()?;
                for (item, whole) in fixed.iter_mut().zip(&items) {
                    // Where two cases give the same value, the first one runs the instance.
                    for earlier in cases.iter().take_while(|&earlier| earlier != value) {
                        item.points = item.points.subtract(&whole.without_dim(depth, earlier)?.points)?;
                    }
                }
                fixed.retain(|item| !item.points.is_empty());
                block.extend(next.generate(fixed, context)?);
            }
            return Ok(block);
        }

        let member = self.node.members().get(self.member);
        let name = member
            .map_or_else(|| items[0].statement.dim_names()[self.member].to_string(), |member| member.name.clone());
        let counts_down = member.is_some_and(|member| counts_down(member, &items));
        let id: Option<LoopId> = member.map(|member| member.id);
        let bounds::Range { lower, upper, stride, mut known } = bounds::range(shadow, context)?;
        let start = lower.ok_or_else(|| CodegenError::Unbounded(Unbounded::Loop(name.clone())))?;
        let mut header = Loop { name, id, start, end: upper, step: stride };
        let mut items = items;
        if counts_down {
            let mirror =
                |dims| Vec::from_iter((0..dims).map(|dim| if dim == depth { -Aff::dim(dim) } else { Aff::dim(dim) }));
            known = known.preimage(known.space().clone(), &mirror(depth + 1))?;
            for item in &mut items {
                *item = item.substituted(item.points.dims(), &mirror(item.points.dims()))?;
            }
            header = header.mirrored();
        }
        let mut body = next.generate(items, &known)?;
        let conditions = guards::hoist(&mut body, depth);
        let body = guards::branch(body, &guards::restricted(&known, &conditions)?)?;
        Ok(Vec::from_iter((!body.is_empty()).then(|| Guarded { conditions, code: Code::For(Box::new(header), body) })))
    }
}

/// If the last dimension of `shadow` never has two values, expressions of the others of which it is always one.
fn only_values(shadow: &Set, context: &Set) -> presburger::Result<Option<Vec<Aff>>> {
    let values = Map::new(context.space().clone(), Space::anonymous(1), shadow);
    let reachable = values.intersect_domain(context)?;
    if !reachable.is_single_valued()? {
        return Ok(None);
    }
    Ok(Some(
        reachable.coalesce()?.lexmin_pw_multi_aff()?.into_pieces().into_iter().flat_map(|piece| piece.value).collect(),
    ))
}

/// Does the member run over the negative of an iterator? Then its loop reads better over the iterator itself.
fn counts_down(member: &Member, items: &[Item]) -> bool {
    let mut signs = Vec::new();
    for item in items {
        let namesake = item.statement.dim_names().iter().position(|name| **name == member.name);
        for Piece { value, .. } in
            member.values.get(item.statement.name()).iter().flat_map(|function| function.pieces())
        {
            let terms = value.terms().iter().filter(|(atom, _)| !matches!(atom, Atom::Param(_)));
            match namesake.map(|dim| value.coefficient(&Atom::Dim(dim)).sign()) {
                Some(sign) if sign != 0 => signs.push(sign),
                _ => signs.extend(terms.map(|(_, factor)| factor.sign())),
            }
        }
    }
    !signs.is_empty() && signs.iter().all(|&sign| sign < 0)
}

/// Sorts the shadows into groups that need a loop in common, because their values of the last dimension interleave.
fn groups_in_order(shadows: &[Set], context: &Set) -> presburger::Result<Vec<Vec<usize>>> {
    let (count, depth) = (shadows.len(), context.dims());
    let both = Space::anonymous(depth + 2);
    let in_order =
        context.embed_at(both.clone(), 0).constrain(&[Constraint::at_most(&Aff::dim(depth), &Aff::dim(depth + 1))])?;
    let second_place = Vec::from_iter((0..depth).chain([depth + 1]));
    // `reaches[a][b]`: some of `a` cannot wait until all of `b` has run, directly or through others.
    let mut reaches: Vec<Vec<bool>> = (0..count).map(|a| (0..count).map(|b| a == b).collect()).collect();
    // Neighbours first: what they reach settles most other pairs.
    let pairs = (1..count).flat_map(|gap| (gap..count).flat_map(move |far| [(far - gap, far), (far, far - gap)]));
    for (a, b) in pairs {
        if reaches[a][b] {
            continue;
        }
        let early = in_order.intersect(&shadows[a].embed_at(both.clone(), 0))?;
        if !early.intersect(&shadows[b].embed(both.clone(), &second_place))?.is_empty() {
            let onwards = reaches[b].clone();
            for row in reaches.iter_mut().filter(|row| row[a]) {
                row.iter_mut().zip(&onwards).for_each(|(cell, &is_reached)| *cell |= is_reached);
            }
        }
    }
    let mut groups = Vec::new();
    let mut waiting = Vec::from_iter(0..count);
    while let Some(&first) = waiting.iter().find(|&&a| waiting.iter().all(|&b| reaches[a][b] || !reaches[b][a])) {
        groups.push(waiting.extract_if(.., |&mut other| reaches[other][first]).collect());
    }
    Ok(groups)
}
