//! What LLVM's arithmetic computes. Its integers have no sign, so a value is kept as LLVM prints it: signed, but for `i1`.

use super::tokens::Instruction;
use crate::cfg::code::{Code, Operation, Piece, Term, VariableKind, Width};
use crate::operator::Binary;

/// Each opcode or predicate with its operator, and whether it takes its operands as unsigned.
const OPERATORS: [(&str, Binary, bool); 23] = [
    ("add", Binary::Add, false),
    ("sub", Binary::Subtract, false),
    ("mul", Binary::Multiply, false),
    ("sdiv", Binary::Divide, false),
    ("udiv", Binary::Divide, true),
    ("srem", Binary::Remainder, false),
    ("urem", Binary::Remainder, true),
    ("shl", Binary::ShiftLeft, false),
    ("ashr", Binary::ShiftRight, false),
    ("lshr", Binary::ShiftRight, true),
    ("and", Binary::BitAnd, false),
    ("or", Binary::BitOr, false),
    ("xor", Binary::BitXor, false),
    ("eq", Binary::Equal, false),
    ("ne", Binary::NotEqual, false),
    ("slt", Binary::Less, false),
    ("sle", Binary::LessOrEqual, false),
    ("sgt", Binary::Greater, false),
    ("sge", Binary::GreaterOrEqual, false),
    ("ult", Binary::Less, true),
    ("ule", Binary::LessOrEqual, true),
    ("ugt", Binary::Greater, true),
    ("uge", Binary::GreaterOrEqual, true),
];
const REAL_OPCODES: [&str; 6] = ["fadd", "fsub", "fmul", "fdiv", "frem", "fcmp"];

pub(super) fn operand(code: &mut Code, word: &str) -> Term {
    match word {
        "true" | "false" => Term::Constant(i128::from(word == "true")),
        _ if word.starts_with('%') => Term::Variable(code.intern(word, VariableKind::Temporary)),
        _ => word.parse().map_or(Term::Unknown, Term::Constant),
    }
}

fn width(of_type: &str) -> Option<Width> {
    let bits = of_type.strip_prefix('i')?.parse().ok().filter(|bits| (1..=64).contains(bits))?;
    Some(Width { bits, is_signed: bits > 1 })
}

/// Fills in the value and the expression of a cast or of an operation on two scalars.
pub(super) fn describe(code: &mut Code, instruction: &Instruction, operation: &mut Operation) {
    let (opcode, words) =
        (instruction.opcode.text, Vec::from_iter(instruction.operands.iter().map(|token| token.text)));
    match (opcode, &words[..]) {
        ("zext" | "sext" | "trunc", &[.., from, value, "to", to]) => {
            let Some((from, to)) = width(from).zip(width(to)) else { return };
            operation.value =
                vec![operand(code, value), Term::Wrap(Width { is_signed: opcode == "sext", ..from }), Term::Wrap(to)];
        }
        (_, &[ref flags @ .., of_type, a, ",", b]) => {
            let predicate = flags.last().filter(|_| opcode.ends_with("cmp"));
            let known = OPERATORS.iter().find(|it| it.0 == *predicate.unwrap_or(&opcode));
            if known.is_none() && !REAL_OPCODES.contains(&opcode) {
                return;
            }
            let [left, right] = [a, b].map(|word| operand(code, word));
            let piece =
                |term, word: &str| if let Term::Variable(it) = term { Piece::Variable(it) } else { word.into() };
            let head = format!("{opcode} {}{of_type} ", predicate.map_or(String::new(), |it| format!("{it} ")));
            operation.expressions.push(vec![Piece::Text(head), piece(left, a), ", ".into(), piece(right, b)]);
            let Some((&(_, operator, is_unsigned), own)) = known.zip(width(of_type)) else { return };
            let as_operand = Term::Wrap(Width { is_signed: !is_unsigned, ..own });
            // A shift by the width or more gives poison, as does an overflow that a flag rules out.
            let is_shift = matches!(operator, Binary::ShiftLeft | Binary::ShiftRight);
            let as_right =
                if is_shift { Term::Check(Width { bits: own.bits.ilog2(), is_signed: false }) } else { as_operand };
            let as_result = if flags.contains(&"nsw") { Term::Check(own) } else { Term::Wrap(own) };
            operation.value = vec![left, as_operand, right, as_right, Term::Apply(operator), as_result];
        }
        _ => {}
    }
}
