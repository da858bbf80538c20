//! References to memory that start from a variable, taken apart into their members and subscripts.

use crate::ir::{Binary, Expr, ExprKind, Unary, VarId};

/// A variable and the names of the levels of an [`Lvalue`] that starts from it. `p[i].x` has the names `["", "x"]`.
pub(super) type MemberPath<'a> = (VarId, Vec<&'a str>);

/// A variable followed by subscripts and members. `p->x` is `p[0].x`.
pub(super) struct Lvalue<'a> {
    pub variable: VarId,
    /// The name and the subscripts of each level: first the variable, with an empty name, and then each member. A
    /// subscript of `None` is the implicit 0 of `*p` or `p->x`.
    pub levels: Vec<(&'a str, Vec<Option<&'a Expr>>)>,
}

impl<'a> Lvalue<'a> {
    pub fn whole(variable: VarId) -> Lvalue<'a> {
        Lvalue { variable, levels: vec![("", Vec::new())] }
    }

    pub fn of(expr: &'a Expr) -> Option<Lvalue<'a>> {
        let (inner, subscript, member) = match &expr.kind {
            ExprKind::Index(of, subscript) => (of, Some(Some(&**subscript)), None),
            ExprKind::Unary(Unary::Dereference, of) => (of, Some(None), None),
            ExprKind::Member { of, name, arrow } => (of, arrow.then_some(None), Some(name.as_str())),
            _ => return expr.variable().map(Lvalue::whole),
        };
        let mut reference = Lvalue::of(inner)?;
        reference.levels.last_mut()?.1.extend(subscript);
        reference.levels.extend(member.map(|name| (name, Vec::new())));
        Some(reference)
    }

    /// Returns the lvalue that a pointer expression starts from, such as the `s.data` of `(float *)s.data + 4`.
    pub fn leading(expr: &'a Expr) -> Option<Lvalue<'a>> {
        match &expr.kind {
            ExprKind::Chain(first, rest) if matches!(rest[0].0, Binary::Add | Binary::Subtract) => {
                Lvalue::leading(first)
            }
            ExprKind::Cast(to, operand) if to.scalar().is_none() => Lvalue::leading(operand),
            _ => Lvalue::of(expr),
        }
    }

    pub fn path(&self) -> Vec<&'a str> {
        self.levels.iter().map(|level| level.0).collect()
    }

    pub fn place(&self) -> MemberPath<'a> {
        (self.variable, self.path())
    }

    /// Returns whether `outer`, which starts from the same variable, may be this lvalue or something around it.
    pub fn lies_within(&self, outer: &Lvalue) -> bool {
        self.path().starts_with(&outer.path()) && outer.last_subscripts() <= self.levels[outer.levels.len() - 1].1.len()
    }

    /// Returns the number of subscripts after the last name.
    pub fn last_subscripts(&self) -> usize {
        self.levels.last().map_or(0, |level| level.1.len())
    }

    /// Yields the subscripts that are written out.
    pub fn subscripts(&self) -> impl Iterator<Item = &'a Expr> {
        self.levels.iter().flat_map(|level| &level.1).flatten().copied()
    }
}

/// Returns the lvalues in `expr` that are not part of a longer one. Those within subscripts count.
pub(super) fn lvalues_in(expr: &Expr) -> Vec<Lvalue<'_>> {
    let (mut pending, mut lvalues) = (vec![expr], Vec::new());
    while let Some(expr) = pending.pop() {
        match Lvalue::of(expr) {
            Some(lvalue) => {
                pending.extend(lvalue.subscripts());
                lvalues.push(lvalue);
            }
            None => pending.extend(expr.kind.operands()),
        }
    }
    lvalues
}
