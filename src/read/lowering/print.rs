//! Writes the expressions that a front end has made up, for the control-flow graph.

use itertools::Itertools;

use super::builder::{Builder, subscripts};
use super::quote::excerpt;
use crate::ir::{Expr, ExprKind};
use crate::language::Language;

impl Builder<'_> {
    pub fn printed(&self, expr: &Expr) -> String {
        let operand = |part: &Expr, is_right: bool| {
            let is_loose = match (&expr.kind, &part.kind) {
                (ExprKind::Chain(_, outer), ExprKind::Chain(_, inner)) => {
                    let [outer, inner] = [outer, inner].map(|links| links[0].0.precedence());
                    inner < outer || inner == outer && is_right
                }
                (_, ExprKind::Call(_, arguments)) => self.operator_of(part).is_some() && arguments.len() == 2,
                (_, kind) => matches!(kind, ExprKind::Chain(..) | ExprKind::Conditional(_)),
            };
            if is_loose { format!("({})", self.printed(part)) } else { self.printed(part) }
        };
        match &expr.kind {
            ExprKind::Variable(variable) => self.program.variables[*variable].name.clone(),
            ExprKind::Integer { spelling, .. } | ExprKind::Literal(spelling) => spelling.clone(),
            ExprKind::Index(..) => {
                let subscripts = subscripts(expr).into_iter().map(|it| self.printed(it)).collect_vec();
                self.program.notation.element(&self.printed(expr.root()), &subscripts)
            }
            ExprKind::Length(of, accessor) => {
                accessor.spelling.clone().unwrap_or_else(|| format!("{}.{}", self.printed(of), accessor.text))
            }
            ExprKind::Call(_, arguments) if let (Some(sign), [a, b]) = (self.operator_of(expr), &arguments[..]) => {
                format!("{} {sign} {}", operand(a, false), operand(b, true))
            }
            ExprKind::Call(callee, arguments) => {
                format!("{}({})", self.printed(callee), arguments.iter().map(|it| self.printed(it)).join(", "))
            }
            ExprKind::Unary(operator, part) => format!("{}{}", operator.symbol(), operand(part, true)),
            ExprKind::Cast(to, part) => format!("({}){}", to.name(), operand(part, true)),
            ExprKind::ByReference(part) => self.printed(part),
            ExprKind::Chain(first, rest) => {
                let rest = rest.iter().map(|(operator, part)| format!("{} {}", operator.symbol(), operand(part, true)));
                [operand(first, false)].into_iter().chain(rest).join(" ")
            }
            ExprKind::Conditional(parts) => {
                let [test, then, otherwise] = parts.each_ref().map(|part| operand(part, true));
                format!("{test} ? {then} : {otherwise}")
            }
            ExprKind::Assign(operator, target, value) => {
                format!("{} {}= {}", self.printed(target), operator.map_or("", |it| it.symbol()), self.printed(value))
            }
            ExprKind::Member { .. } | ExprKind::List(_) | ExprKind::Opaque(_) => excerpt(self.code, expr.span),
        }
    }

    /// Returns the sign of an operator that is kept as a call.
    fn operator_of(&self, call: &Expr) -> Option<&str> {
        let name = &self.program.variables[call.kind.operands().first()?.variable()?].name;
        let is_floor_division = name == "floord" && self.program.notation.language == Language::Python;
        if is_floor_division { Some("//") } else { name.starts_with(['/', '%', '*', '.']).then_some(name) }
    }
}
