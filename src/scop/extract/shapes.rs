//! The subscripts and members with which a region uses each variable. For an undeclared one, that is all there is to say
//! whether it is a scalar, an array or a struct.

use indexmap::{IndexMap, IndexSet};

use super::lvalue::{Lvalue, MemberPath};
use super::whole_program::WholeProgram;
use crate::ir::{Base, Expr, ExprKind, VarId};

/// How the region accesses one variable or member.
#[derive(Default)]
pub(super) struct AccessShape<'a> {
    /// The largest number of subscripts that it is used with.
    pub rank: usize,
    /// The members of it that are used, in alphabetical order.
    pub members: Vec<&'a str>,
    /// Whether it is assigned to, or its address is taken.
    is_changed: bool,
    /// Whether it is passed to a function, which may then change what it points to.
    is_passed: bool,
}

pub(super) struct Shapes<'a> {
    whole: &'a WholeProgram<'a>,
    pub mentioned: IndexSet<VarId>,
    /// The shape of each variable, and of each member on the path to something that is used.
    shapes: IndexMap<MemberPath<'a>, AccessShape<'a>>,
}

impl<'a> Shapes<'a> {
    pub fn of(expressions: &[&'a Expr], whole: &'a WholeProgram<'a>) -> Shapes<'a> {
        let mut shapes = Shapes { whole, mentioned: IndexSet::new(), shapes: IndexMap::new() };
        expressions.iter().for_each(|expr| shapes.note(expr));
        shapes
    }

    fn note(&mut self, expr: &'a Expr) {
        expr.changed_operand().and_then(Lvalue::of).iter().for_each(|target| self.note_change(target));
        if let ExprKind::Call(callee, arguments) = &expr.kind {
            let passed = arguments.iter().filter(|_| self.whole.builtin(callee).is_none());
            Vec::from_iter(passed.filter_map(Lvalue::of)).iter().for_each(|argument| self.note_passing(argument));
            for (variable, is_written) in self.whole.calls.effects(callee, arguments).statics {
                self.shapes.entry((variable, vec![""])).or_default().is_changed |= is_written;
            }
        }
        let Some(reference) = Lvalue::of(expr) else { return };
        self.mentioned.insert(reference.variable);
        let path = reference.path();
        for (level, (_, subscripts)) in reference.levels.iter().enumerate() {
            let shape = self.shapes.entry((reference.variable, path[..=level].to_vec())).or_default();
            shape.rank = subscripts.len().max(shape.rank);
            if let Some(member) = path.get(level + 1)
                && let Err(position) = shape.members.binary_search(member)
            {
                shape.members.insert(position, member);
            }
        }
    }

    pub fn note_passing(&mut self, passed: &Lvalue<'a>) {
        self.shapes.entry(passed.place()).or_default().is_passed = true;
    }

    fn note_change(&mut self, changed: &Lvalue<'a>) {
        self.shapes.entry(changed.place()).or_default().is_changed = true;
    }

    pub fn get(&self, variable: VarId, path: &[&'a str]) -> &AccessShape<'a> {
        const UNUSED: &AccessShape = &AccessShape { rank: 0, members: Vec::new(), is_changed: false, is_passed: false };
        self.shapes.get(&(variable, path.to_vec())).unwrap_or(UNUSED)
    }

    /// Yields the variables and members of which no member is used.
    pub fn innermost(&self) -> impl Iterator<Item = &MemberPath<'a>> {
        self.shapes.iter().filter(|(_, shape)| shape.members.is_empty()).map(|(place, _)| place)
    }

    /// Returns whether a name, or a struct around it, is assigned to or passed to a function.
    pub fn is_changed(&self, (variable, path): &MemberPath<'a>) -> bool {
        (1..=path.len()).map(|end| self.get(*variable, &path[..end])).any(|shape| shape.is_changed || shape.is_passed)
    }

    /// Returns whether a number keeps its value under this name. A function that gets it, or a struct around it, has a copy.
    pub fn is_fixed_number(&self, (variable, path): &MemberPath<'a>) -> bool {
        let is_behind_pointer = |start: usize| (start..=path.len()).any(|end| self.rank(*variable, &path[..end]) > 0);
        (1..=path.len()).all(|end| {
            let shape = self.get(*variable, &path[..end]);
            let may_change = shape.is_changed || (shape.is_passed && is_behind_pointer(end));
            !may_change
        })
    }

    /// Returns whether the variable is neither an array, a pointer nor a struct.
    pub fn is_scalar(&self, variable: VarId) -> bool {
        let shape = self.get(variable, &[""]);
        self.whole
            .type_of(variable)
            .is_none_or(|of| of.layers.is_empty() && !matches!(of.base, Base::Record(_) | Base::Object))
            && shape.rank == 0
            && shape.members.is_empty()
    }

    pub fn may_be_integer(&self, variable: VarId) -> bool {
        self.is_scalar(variable) && self.whole.type_of(variable).is_none_or(|of| !matches!(of.base, Base::Real { .. }))
    }

    /// Returns the number of dimensions at `path`: the declared number, or the most subscripts that the region uses if
    /// that is more.
    pub fn rank(&self, variable: VarId, path: &[&str]) -> usize {
        let of_type = self.whole.program.type_at(variable, path).filter(|of| of.parameters().is_none());
        let shapes: &IndexMap<MemberPath, AccessShape> = &self.shapes;
        let used = shapes.get(&(variable, path.to_vec())).map_or(0, |shape| shape.rank);
        of_type.map_or(0, |of| of.layers.len()).max(used)
    }

    /// Returns whether `reference` has fewer subscripts than dimensions, and so denotes a row or a pointer.
    pub fn lacks_subscripts(&self, reference: &Lvalue) -> bool {
        reference.last_subscripts() < self.rank(reference.variable, &reference.path())
    }
}
