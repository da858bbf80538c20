//! Turns a `switch` into `if` statements, which the extractor can model.
//!
//! The cases that end in `break` become one chain of `else if`. If a case falls through, each group of statements gets
//! an `if` of its own that lists all the values that reach it: `case 0: a; case 1: b; break;` becomes
//! `if (v == 0) a; if (v == 0 || v == 1) b;`. That tests `v` again, so it must not change in between.

use crate::ir::{Binary, Expr, ExprKind, Jump, Label, Quoted, Stmt, StmtKind, Unary};

/// The statements from one or more labels up to the next label.
#[derive(Default)]
struct Group {
    values: Vec<Expr>,
    is_default: bool,
    statements: Vec<Stmt>,
    falls_through: bool,
}

/// Returns what stands for `switch (value) { statements }`. `is_fixed` says that the statements do not change the value.
/// Returns `None` if a label or a `break` stands inside another statement, or if evaluating the value changes something.
pub(super) fn as_choices(value: &Quoted<Expr>, statements: &[Stmt], is_fixed: bool) -> Option<StmtKind> {
    let has_effect =
        |expr: &Expr| expr.changed_operand().is_some() || matches!(expr.kind, ExprKind::Call(..) | ExprKind::Opaque(_));
    let mut groups = groups(statements).filter(|_| !value.item.descendants().any(has_effect))?;
    let falls_through = groups.iter().rev().skip(1).any(|group| group.falls_through);
    let any_of = |values: &[Expr]| {
        let tests =
            values.iter().map(|case| Expr::binary(value.item.clone(), Binary::Equal, case.moved_to(value.span)));
        let none = Expr::number(0, value.span);
        tests
            .reduce(|mut all, test| match &mut all.kind {
                ExprKind::Chain(_, rest) if rest[0].0 == Binary::Or => {
                    rest.push((Binary::Or, test));
                    all
                }
                _ => Expr::binary(all, Binary::Or, test),
            })
            .unwrap_or(none)
    };
    let block = |statements| Stmt::new(StmtKind::Block(statements), value.span);
    if !falls_through {
        let default = groups.iter().position(|group| group.is_default).map(|position| groups.remove(position));
        let arms = groups.into_iter().map(|group| (value.with(any_of(&group.values)), block(group.statements)));
        return Some(StmtKind::If { arms: arms.collect(), otherwise: default.map(|it| block(it.statements).into()) });
    }
    let mut choices = Vec::new();
    for last in 0..groups.len() {
        let first = groups[..last].iter().rposition(|group| !group.falls_through).map_or(0, |before| before + 1);
        let values = |is_entry: bool| {
            let chosen = groups.iter().enumerate().filter(|(at, _)| (first..=last).contains(at) == is_entry);
            any_of(&Vec::from_iter(chosen.flat_map(|(_, group)| group.values.clone())))
        };
        let test = match groups[first..=last].iter().any(|group| group.is_default) {
            true => Expr::new(ExprKind::Unary(Unary::Not, values(false).into()), value.span),
            false => values(true),
        };
        let arms = vec![(value.with(test), block(groups[last].statements.clone()))];
        choices.push(Stmt::new(StmtKind::If { arms, otherwise: None }, value.span));
    }
    is_fixed.then_some(StmtKind::Block(choices))
}

fn groups(statements: &[Stmt]) -> Option<Vec<Group>> {
    let mut groups: Vec<Group> = Vec::new();
    for statement in statements {
        let (cases, names): (Vec<_>, _) =
            statement.labels.iter().cloned().partition(|label| !matches!(label.item, Label::Name));
        groups.extend((!cases.is_empty()).then(|| Group { falls_through: true, ..Group::default() }));
        let group = groups.last_mut().filter(|group| group.falls_through)?;
        for case in cases {
            match case.item {
                Label::Case(value) => group.values.push(value?),
                _ => group.is_default = true,
            }
        }
        let mut statement = Stmt { labels: names, ..statement.clone() };
        group.falls_through = !remove_last_break(&mut statement);
        let has_break = statement.escaping_jumps().iter().any(|jump| matches!(jump, Jump::Break));
        if has_break || has_case(&statement) {
            return None;
        }
        group.statements.extend((!matches!(statement.kind, StmtKind::Empty)).then_some(statement));
    }
    Some(groups)
}

/// Removes the `break` that a statement ends in, and returns whether there was one.
fn remove_last_break(statement: &mut Stmt) -> bool {
    match &mut statement.kind {
        StmtKind::Block(inner) => inner.last_mut().is_some_and(remove_last_break),
        StmtKind::Jump(Quoted { item: Jump::Break, .. }) => {
            statement.kind = StmtKind::Empty;
            true
        }
        _ => false,
    }
}

/// Returns whether the statement holds a case of a `switch` around it.
pub(super) fn has_case(statement: &Stmt) -> bool {
    statement.labels.iter().any(|label| !matches!(label.item, Label::Name))
        || !matches!(statement.kind, StmtKind::Switch(..)) && statement.children().into_iter().any(has_case)
}
