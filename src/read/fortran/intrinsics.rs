//! Lowers calls of the functions that are part of Fortran.

use super::scope::Lowerer;
use crate::ir::{Binary, Builtin, Expr, ExprKind, Math, Routine};
use crate::read::lowering::linear::literal;
use crate::read::lowering::{Head, Tensor, Term, assign, is_listed, one_line};
use crate::source::Span;

/// Functions of numbers without side effects, which apply to each element of an array.
const ELEMENTAL: &str = "abs iabs dabs cabs sqrt dsqrt csqrt exp dexp log alog dlog log10 alog10 dlog10 sin dsin cos dcos tan dtan asin acos \
    atan datan atan2 datan2 sinh cosh tanh erf gamma hypot real dble float dfloat sngl int nint idint ifix aint anint floor ceiling \
    sign dsign isign dim cmplx dcmplx conjg dconjg aimag dimag amax1 amin1 dmax1 dmin1 amod dmod iand ior ieor not ishft btest \
    ichar char iachar achar isnan merge min max min0 max0 mod modulo";
/// Functions of a type, which read no value.
const INQUIRIES: &str =
    "epsilon huge tiny kind digits radix precision minexponent maxexponent selected_real_kind selected_int_kind";
const OF_ARRAYS: &str = "size lbound ubound sum product maxval minval dot_product matmul transpose any all count maxloc minloc reshape \
    spread cshift eoshift pack unpack shape norm2 allocated associated present len len_trim trim index transfer";

pub(super) fn is_intrinsic(name: &str) -> bool {
    [ELEMENTAL, INQUIRIES, OF_ARRAYS].iter().any(|list| is_listed(list, name))
}

impl Lowerer<'_> {
    pub fn intrinsic(&mut self, function: &Term, arguments: &[Term], span: Span) -> Option<Tensor> {
        let (name, written) = (function.text.as_str(), &self.builder.code[function.span.start..function.span.end]);
        if is_listed(INQUIRIES, name) {
            return Some(Expr::new(ExprKind::Literal(one_line(self.builder.code, span)), span).into());
        } else if is_listed(ELEMENTAL, name) {
            let (kinds, arguments): (Vec<Term>, Vec<Term>) =
                arguments.iter().cloned().partition(|it| it.is(Head::Keyword, "kind"));
            let kinds = kinds
                .iter()
                .map(|kind| Expr::new(ExprKind::Literal(one_line(self.builder.code, kind.span)), kind.span));
            let (kinds, operands) = (Vec::from_iter(kinds), self.values(&arguments)?);
            return self.builder.mapped(operands, |builder, parts| match (name, &parts[..]) {
                ("min" | "min0", _) => builder.builtin(Builtin::Min, parts, span),
                ("max" | "max0", _) => builder.builtin(Builtin::Max, parts, span),
                ("modulo", [_, _]) => builder.builtin(Builtin::Modulo, parts, span),
                ("mod", [a, b]) => {
                    Some(Expr::new(ExprKind::Chain(a.clone().into(), vec![(Binary::Remainder, b.clone())]), span))
                }
                ("merge", [then, otherwise, test]) => {
                    Some(Expr::new(ExprKind::Conditional([test, then, otherwise].map(Expr::clone).into()), span))
                }
                ("abs" | "iabs", _) => Some(builder.call(written, Routine::Math(Math::Abs), parts, span)),
                _ => Some(builder.math(written, [parts, kinds].concat(), span)),
            });
        } else if let ("dot_product" | "matmul", [_, _]) = (name, arguments) {
            let [a, b] = self.values(arguments)?.try_into().ok()?;
            let is_complex = self.builder.element_type(&a.element).spelling.to_lowercase().contains("complex");
            return (name == "matmul" || !is_complex).then(|| self.builder.matrix_product(a, b, span))?;
        }
        let (array, axis) = match arguments {
            [array] => (array, None),
            [array, axis] => {
                let axis = self.scalar(if axis.is(Head::Keyword, "dim") { &axis.parts[0] } else { axis });
                (array, Some(usize::try_from(literal(&axis)? - 1).ok()?))
            }
            _ => return None,
        };
        if name == "lbound" || name == "ubound" {
            let entity = self.entity(array, 0)?;
            return self
                .ends(&entity, axis?, span)
                .map(|[first, last]| if name == "lbound" { first } else { last }.into());
        }
        let (array, is_reduced) = (self.value(array)?, |at| axis.is_none_or(|axis| axis == at));
        match name {
            "size" => {
                let lengths = array
                    .axes
                    .iter()
                    .enumerate()
                    .filter(|(at, _)| is_reduced(*at))
                    .filter_map(|(_, axis)| axis.length.clone());
                lengths.reduce(|a, b| Expr::binary(a, Binary::Multiply, b)).map(Tensor::from)
            }
            "transpose" => Some(Tensor { axes: array.axes.into_iter().rev().collect(), ..array }),
            "sum" => self.builder.summed(array, is_reduced, span),
            "product" => self.builder.reduced(array, is_reduced, Expr::number(1, span), |_, all, element| {
                Some(assign(Some(Binary::Multiply), all, element))
            }),
            "maxval" | "minval" => {
                let (sign, builtin) = if name == "maxval" { ("-", Builtin::Max) } else { ("", Builtin::Min) };
                let of_type = self.builder.element_type(&array.element);
                let sample = array
                    .element
                    .descendants()
                    .find(|it| it.is_lvalue() && self.builder.element_type(it).spelling == of_type.spelling)?;
                let start =
                    Expr::new(ExprKind::Literal(format!("{sign}huge({})", self.builder.printed(sample.root()))), span);
                self.builder.reduced(array, is_reduced, start, |builder, best, element| {
                    Some(assign(None, best.clone(), builder.builtin(builtin, vec![best, element], span)?))
                })
            }
            _ => None,
        }
    }
}
