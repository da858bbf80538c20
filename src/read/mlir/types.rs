//! Reads types, and makes integers of the type that holds them.

use crate::ir::{Base, Expr, ExprKind, IntegerType, Layer, Type, Unary};
use crate::read::lowering::real;
use crate::source::Span;

pub(super) fn integer(value: i64, span: Span) -> Expr {
    let of_type = if IntegerType::INT.holds(value.into()) { IntegerType::INT } else { IntegerType::LONG };
    let magnitude = Expr::new(
        ExprKind::Integer { value: value.unsigned_abs().into(), of_type, spelling: value.unsigned_abs().to_string() },
        span,
    );
    if value < 0 { Expr::new(ExprKind::Unary(Unary::Negate, magnitude.into()), span) } else { magnitude }
}

/// Reads the type that `text` starts with. A vector or a tensor is one value, like a real number.
pub(super) fn type_of(text: &str, span: Span) -> Type {
    let (mut rest, mut layers) = (text.trim_start(), Vec::new());
    if let Some(shape) = rest.strip_prefix("memref<") {
        rest = shape.trim_start();
        while let Some((size, after)) =
            rest.split_once('x').filter(|(size, _)| size.trim() == "?" || size.trim().parse::<i64>().is_ok())
        {
            layers.push(Layer::Array(size.trim().parse().ok().map(|size| integer(size, span).into())));
            rest = after.trim_start();
        }
    }
    let word = rest.split(|it: char| !it.is_alphanumeric()).next().unwrap_or_default();
    let element = match (word, word.strip_prefix('i').and_then(|bits| bits.parse::<u32>().ok())) {
        ("index", _) => Type::of_integer(IntegerType::INT),
        (_, Some(bits @ (8 | 16))) => {
            let spelling = if bits == 8 { "signed char" } else { "short" }.into();
            Type { base: Base::Integer(IntegerType { bits, unsigned: false }), spelling, ..Type::default() }
        }
        (_, Some(1 | 32)) => Type::of_integer(IntegerType::INT),
        (_, Some(64)) => Type::of_integer(IntegerType::LONG),
        ("f16" | "bf16", _) => real(2, "_Float16"),
        ("f32", _) => real(4, "float"),
        _ => real(8, "double"),
    };
    Type { layers, ..element }
}
