//! Walks the schedule tree and turns each band member into loops. This is known as *scanning* the polyhedra.
//!
//! At a band member, each statement's instances are projected onto the loops so far and the new one. Statements whose
//! projections interleave share a loop, and the others get loops of their own that run one after another. For
//! `S[i] : 0 <= i < 5` and `T[i] : 5 <= i < n` under one member `i`, that gives two loops without any guard. A member
//! that has only one value in each iteration of the outer loops needs no loop at all, and its value is substituted.

use presburger::{Aff, Atom, Constraint, Map, Set, Space};

use super::advice::Guards;
use super::ast::{Code, ForHeader};
use super::error::{CodegenError, Unbounded};
use super::guards::{self, Guarded};
use super::separation::{Cut, Innermost, either, has_loops, opposite};
use crate::budget;
use crate::scop::loop_bounds::covering_range;
use crate::scop::{Form, Scop, Statement, Tree};

type Result<T> = std::result::Result<T, CodegenError>;

/// Code that takes more work than this to separate keeps its guards.
const STEPS_FOR_SEPARATION: u64 = 40_000_000;

/// Generates the code that runs the wanted statements in the order of `tree`.
pub(super) fn scan(
    scop: &Scop,
    tree: &Tree,
    guards: Guards,
    is_wanted: &dyn Fn(&Statement) -> bool,
) -> Result<Vec<Code>> {
    let context = scop.context.with_space(Space::anonymous(0));
    let mut statements = Vec::new();
    for placement in tree.placements()? {
        let name = placement.times.input().name();
        if !scop.statement(name).is_none_or(is_wanted) {
            continue;
        }
        let instances = Instances::new(tree, placement.leaf, &placement.times)?;
        if !instances.points.intersect_params(&context)?.is_empty() {
            statements.push(instances);
        }
    }
    let start = |freedom| Cursor { node: tree, path: Vec::new(), member: 0, freedom };
    let separated =
        || budget::within(STEPS_FOR_SEPARATION, || start(Freedom::FULL).generate(statements.clone(), &context));
    let block = match (guards == Guards::Separated).then(separated) {
        None | Some(Err(CodegenError::Sets(presburger::Error::Budget))) => {
            start(Freedom::NONE).generate(statements, &context)?
        }
        Some(block) => block?,
    };
    Ok(guards::branch(block, &context)?)
}

/// The instances of one statement at one leaf.
#[derive(Clone)]
struct Instances {
    statement: Space,
    leaf: Vec<usize>,
    /// The dimensions are the loops that were generated so far, then the band members that are still to come, and then
    /// the statement's iterators.
    points: Set,
    /// The statement's iterators, as expressions of the dimensions of `points`.
    iterators: Vec<Aff>,
}

impl Instances {
    fn new(tree: &Tree, leaf: Vec<usize>, times: &Map) -> presburger::Result<Instances> {
        let inputs = times.input().dims();
        let (mut members, mut entry) = (Vec::new(), inputs);
        for node in tree.ancestors(&leaf) {
            members.extend(entry..entry + node.members().len());
            entry += node.time_entries();
        }
        let iterators = (members.len()..members.len() + inputs).map(Aff::dim).collect();
        members.extend(0..inputs);
        Ok(Instances {
            statement: times.input().clone(),
            leaf,
            points: times.wrap().project_onto(&members)?,
            iterators,
        })
    }

    /// Projects the instances onto the loops so far and the next one, which is dimension `depth`.
    fn projection(&self, depth: usize) -> presburger::Result<Set> {
        self.points.project_to(Space::anonymous(depth + 1), &Vec::from_iter(0..=depth))
    }

    /// Replaces dimension `depth` by `value`, which is an expression of the earlier dimensions.
    fn without_dim(&self, depth: usize, value: &Aff) -> presburger::Result<Instances> {
        let mut values = Vec::from_iter((0..self.points.dims() - 1).map(Aff::dim));
        values.insert(depth, value.clone());
        self.substituted(values.len() - 1, &values)
    }

    /// Replaces dimension `k` by `values[k]`, which is an expression of `dims` new dimensions.
    fn substituted(&self, dims: usize, values: &[Aff]) -> presburger::Result<Instances> {
        let iterators = self.iterators.iter().map(|iterator| iterator.map_dims(|dim| values[dim].clone())).collect();
        Ok(Instances { points: self.points.preimage(Space::anonymous(dims), values)?, iterators, ..self.clone() })
    }
}

/// How far the walk through the tree has come.
#[derive(Clone)]
struct Cursor<'a> {
    node: &'a Tree,
    path: Vec<usize>,
    /// The number of the node's dimensions that are done. A band's dimensions are its members, and a leaf's are the
    /// iterators of its statement.
    member: usize,
    freedom: Freedom,
}

/// How much longer the code may grow below a cursor.
#[derive(Clone, Copy)]
struct Freedom {
    /// The most copies that unrolling may make of a statement.
    copies: i64,
    /// How often an innermost loop may be cut on the way to one of its pieces.
    cuts: u8,
    /// How often that way may take the side on which a guard fails. Those pieces tend to be small.
    detours: u8,
}

impl Freedom {
    const NONE: Freedom = Freedom { copies: 1, cuts: 0, detours: 0 };
    const FULL: Freedom = Freedom { copies: 256, cuts: 12, detours: 3 };
}

impl Cursor<'_> {
    /// Generates the code for `statements` from here down. `context` is what the enclosing loops ensure, and has one
    /// dimension for each of them.
    fn generate(&self, statements: Vec<Instances>, context: &Set) -> Result<Vec<Guarded>> {
        let mut block = Vec::new();
        if self.member < self.node.members().len() {
            let projections = statements
                .iter()
                .map(|instances| instances.projection(context.dims()))
                .collect::<presburger::Result<Vec<_>>>()?;
            for group in groups_in_order(&projections, context)? {
                let nothing = Set::empty(projections[0].space().clone());
                let projection =
                    group.iter().try_fold(nothing, |union, &position| union.union(&projections[position]))?;
                block.extend(self.generate_dimension(
                    group.iter().map(|&position| statements[position].clone()).collect(),
                    &projection,
                    context,
                )?);
            }
        } else if self.node.children.is_empty() {
            for instances in statements {
                block.extend(self.generate_leaf(instances, context)?);
            }
        } else {
            let mut by_child = vec![Vec::new(); self.node.children.len()];
            statements.into_iter().for_each(|instances| by_child[instances.leaf[self.path.len()]].push(instances));
            for (child, statements) in by_child.into_iter().enumerate().filter(|(_, statements)| !statements.is_empty())
            {
                let below = Cursor {
                    node: &self.node.children[child],
                    path: [&self.path[..], &[child]].concat(),
                    member: 0,
                    ..*self
                };
                block.extend(below.generate(statements, context)?);
            }
        }
        Ok(block)
    }

    /// Generates the code for one statement at a leaf. Each iterator that the schedule does not determine gets a loop.
    fn generate_leaf(&self, instances: Instances, context: &Set) -> Result<Vec<Guarded>> {
        if instances.points.dims() > context.dims() {
            let projection = instances.projection(context.dims())?;
            return self.generate_dimension(vec![instances], &projection, context);
        }
        let conditions = guards::conditions(&instances.points, context)?;
        let code = Code::Run(instances.statement, instances.iterators);
        Ok(Vec::from_iter(conditions.map(|conditions| Guarded { conditions, code })))
    }

    /// Generates the code for the next dimension of `statements`, given the union of their projections.
    fn generate_dimension(&self, statements: Vec<Instances>, projection: &Set, context: &Set) -> Result<Vec<Guarded>> {
        let depth = context.dims();
        let next = Cursor { member: self.member + 1, ..self.clone() };
        let cases = single_values(projection, context)?;
        // Each case repeats all the code below it, so several cases are acceptable only for a single statement at its
        // leaf.
        if let Some(cases) = cases.filter(|cases| cases.len() <= 1 || self.node.children.is_empty()) {
            return next.generate_at(&cases, &statements, context);
        }

        let member = self.node.members().get(self.member);
        let name = member
            .map_or_else(|| statements[0].statement.dim_names()[self.member].to_string(), |member| member.name.clone());
        let (form, range) = (member.map_or(Form::Plain, |member| member.form), covering_range(projection, context)?);
        if let (Form::Unrolled, Some((first, length))) = (form, range.fixed_length())
            && (1..=self.freedom.copies).contains(&length)
        {
            let next = Cursor { freedom: Freedom { copies: self.freedom.copies / length, ..self.freedom }, ..next };
            let values = Vec::from_iter((0..length).map(|copy| &first + Aff::constant(&range.stride * copy)));
            return next.generate_at(&values, &statements, context);
        }
        let start = range.lower.clone().ok_or_else(|| CodegenError::Unbounded(Unbounded::Loop(name.clone())))?;
        let (id, is_vector) = (member.map(|member| member.id), form == Form::Vector);
        let mut header = ForHeader { name, id, start, end: range.upper.clone(), step: range.stride.clone(), is_vector };
        let counts_down = member.is_some_and(|member| member.counts_down(statements.iter().map(|it| &it.statement)));
        let mirror = |dims| {
            Vec::from_iter((0..dims).map(|dim| Aff::dim(dim) * if dim == depth && counts_down { -1 } else { 1 }))
        };
        let (mut known, mut inside) = (range.known.clone(), statements.clone());
        if counts_down {
            known = known.preimage(known.space().clone(), &mirror(depth + 1))?;
            for instances in &mut inside {
                *instances = instances.substituted(instances.points.dims(), &mirror(instances.points.dims()))?;
            }
            header = header.mirrored();
        }
        let mut body = next.generate(inside, &known)?;
        let conditions = guards::hoist(&mut body, depth);
        if self.freedom.cuts > 0
            && member.is_some()
            && header.end.is_some()
            && !body.iter().any(|it| has_loops(&it.code))
        {
            let values = mirror(depth + 1);
            let unmirrored = |tests: &Vec<Constraint>| {
                tests.iter().map(|it| it.map(|aff| aff.map_dims(|dim| values[dim].clone()))).collect()
            };
            let left = body.iter().flat_map(|it| &it.conditions).map(|it| it.iter().map(unmirrored).collect());
            let innermost = Innermost {
                range: &range,
                known: &guards::restricted(&range.known, &conditions)?,
                conditions: left.collect(),
                is_unrolled: self.freedom.copies > 1 && next.has_unrolled_loops(),
                is_vector,
            };
            if let Some(cut) = innermost.cut(&|| statements.iter().map(|it| it.projection(depth)).collect())? {
                return self.generate_pieces(cut, statements, context);
            }
        }
        let body = guards::branch(body, &guards::restricted(&known, &conditions)?)?;
        Ok(Vec::from_iter((!body.is_empty()).then(|| Guarded { conditions, code: Code::For(Box::new(header), body) })))
    }

    fn has_unrolled_loops(&self) -> bool {
        self.node.preorder().flat_map(|(_, node)| node.members()).any(|member| member.form == Form::Unrolled)
    }

    /// Generates the code for each of the `values` of the dimension just before this cursor, in turn.
    fn generate_at(&self, values: &[Aff], statements: &[Instances], context: &Set) -> Result<Vec<Guarded>> {
        let (depth, mut block) = (context.dims(), Vec::new());
        for value in values {
            let mut fixed =
                statements.iter().map(|it| it.without_dim(depth, value)).collect::<presburger::Result<Vec<_>>>()?;
            // Where two values are the same, only the first may run the instance.
            let earlier = values.iter().take_while(|&earlier| earlier != value);
            for earlier in earlier.filter(|&earlier| (earlier - value).as_constant().is_none()) {
                for (instances, whole) in fixed.iter_mut().zip(statements) {
                    instances.points = instances.points.subtract(&whole.without_dim(depth, earlier)?.points)?;
                }
            }
            fixed.retain(|instances| !instances.points.is_empty());
            block.extend(self.generate(fixed, context)?);
        }
        Ok(block)
    }

    /// Generates the loop at this cursor again, in two pieces.
    fn generate_pieces(&self, cut: Cut, statements: Vec<Instances>, context: &Set) -> Result<Vec<Guarded>> {
        let Freedom { cuts, detours, .. } = self.freedom;
        let holding = Freedom { cuts: cuts - 1, ..self.freedom };
        let (tests, failing) = match cut {
            Cut::Between(test) if detours > 0 => (vec![test], Freedom { detours: detours - 1, ..holding }),
            Cut::Between(test) => (vec![test], Freedom::NONE),
            Cut::Full(tests) => (tests, Freedom::NONE),
            Cut::NotUnrolled => return Cursor { freedom: Freedom::NONE, ..self.clone() }.generate(statements, context),
        };
        let piece = |freedom, tests: &[Constraint], context: &Set| -> Result<Vec<Guarded>> {
            let mut within = Vec::new();
            for instances in &statements {
                let points = instances.points.constrain(tests)?;
                if !points.intersect(&context.embed_at(points.space().clone(), 0))?.is_empty() {
                    within.push(Instances { points, ..instances.clone() });
                }
            }
            Cursor { freedom, ..self.clone() }.generate(within, context)
        };
        let negation = match &tests[..] {
            [only] if !only.is_equality => vec![opposite(only)],
            _ => Vec::new(),
        };
        let slope = tests[0].aff.coefficient(&Atom::Dim(context.dims())).sign();
        if slope != 0 {
            let mut pieces = [piece(failing, &negation, context)?, piece(holding, &tests, context)?];
            pieces.rotate_left(usize::from(slope < 0));
            return Ok(pieces.into_iter().flatten().collect());
        }
        let side = |freedom, tests: &[Constraint]| -> Result<Vec<Code>> {
            let context = context.constrain(tests)?;
            Ok(guards::branch(piece(freedom, &[], &context)?, &context)?)
        };
        Ok(either(&tests, [side(holding, &tests)?, side(failing, &negation)?]))
    }
}

/// Returns `None` if the last dimension of `projection` can have two values in one iteration of the outer loops.
/// Otherwise returns expressions of those loops, one of which is always its value.
fn single_values(projection: &Set, context: &Set) -> presburger::Result<Option<Vec<Aff>>> {
    let values = Map::new(context.space().clone(), Space::anonymous(1), projection);
    let reachable = values.intersect_domain(context)?;
    if !reachable.is_single_valued()? {
        return Ok(None);
    }
    let cases = reachable.coalesce()?.lexmin_pw_multi_aff()?.into_pieces().into_iter().flat_map(|piece| piece.value);
    let cases = Vec::from_iter(cases);
    // A piece of a union may have a simpler value, such as 0 where `i` is 0, although another piece's value would do.
    for value in cases.iter().filter(|_| cases.len() > 1) {
        if reachable.is_subset(&reachable.constrain(&[Constraint::equal(&Aff::dim(context.dims()), value)])?)? {
            return Ok(Some(vec![value.clone()]));
        }
    }
    Ok(Some(cases))
}

/// Divides the projections into groups that need a common loop because their values interleave, and returns the groups
/// in the order in which they run. The groups are the strongly connected components of the relation "has an iteration
/// no later than".
fn groups_in_order(projections: &[Set], context: &Set) -> presburger::Result<Vec<Vec<usize>>> {
    let (count, depth) = (projections.len(), context.dims());
    let both = Space::anonymous(depth + 2);
    let in_order =
        context.embed_at(both.clone(), 0).constrain(&[Constraint::at_most(&Aff::dim(depth), &Aff::dim(depth + 1))])?;
    let second_place = Vec::from_iter((0..depth).chain([depth + 1]));
    // `reaches[a][b]` says that some of `a` cannot wait until all of `b` has run, either directly or because of others.
    let mut reaches: Vec<Vec<bool>> = (0..count).map(|a| (0..count).map(|b| a == b).collect()).collect();
    // Neighbours are tested first, because transitivity then settles most other pairs without a test.
    let pairs = (1..count).flat_map(|gap| (gap..count).flat_map(move |far| [(far - gap, far), (far, far - gap)]));
    for (a, b) in pairs {
        if reaches[a][b] {
            continue;
        }
        let early = in_order.intersect(&projections[a].embed_at(both.clone(), 0))?;
        if !early.intersect(&projections[b].embed(both.clone(), &second_place))?.is_empty() {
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
