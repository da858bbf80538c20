//! The operators. They have the meaning, the spelling and the precedence that they have in C.

use strum::{EnumString, IntoStaticStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
pub(crate) enum Unary {
    #[strum(serialize = "-")]
    Negate,
    #[strum(serialize = "!")]
    Not,
    #[strum(serialize = "~")]
    Complement,
    #[strum(serialize = "&")]
    AddressOf,
    #[strum(serialize = "*")]
    Dereference,
    #[strum(serialize = "++")]
    PreIncrement,
    #[strum(serialize = "--")]
    PreDecrement,
    #[strum(serialize = "++")]
    PostIncrement,
    #[strum(serialize = "--")]
    PostDecrement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
pub(crate) enum Binary {
    #[strum(serialize = "*")]
    Multiply,
    #[strum(serialize = "/")]
    Divide,
    #[strum(serialize = "%")]
    Remainder,
    #[strum(serialize = "+")]
    Add,
    #[strum(serialize = "-")]
    Subtract,
    #[strum(serialize = "<<")]
    ShiftLeft,
    #[strum(serialize = ">>")]
    ShiftRight,
    #[strum(serialize = "<")]
    Less,
    #[strum(serialize = "<=")]
    LessOrEqual,
    #[strum(serialize = ">")]
    Greater,
    #[strum(serialize = ">=")]
    GreaterOrEqual,
    #[strum(serialize = "==")]
    Equal,
    #[strum(serialize = "!=")]
    NotEqual,
    #[strum(serialize = "&")]
    BitAnd,
    #[strum(serialize = "^")]
    BitXor,
    #[strum(serialize = "|")]
    BitOr,
    #[strum(serialize = "&&")]
    And,
    #[strum(serialize = "||")]
    Or,
    #[strum(serialize = ",")]
    Comma,
}

/// The levels of precedence, from the one that binds most loosely to the one that binds most tightly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Precedence {
    Comma,
    Assignment,
    Conditional,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Order,
    Shift,
    Sum,
    Product,
    Prefix,
    Postfix,
}

impl Binary {
    pub fn from_symbol(symbol: &str) -> Option<Binary> {
        symbol.parse().ok()
    }

    pub fn symbol(self) -> &'static str {
        self.into()
    }

    /// Applies the operator to integers, rounding towards zero and without wrapping around. A test gives 1 or 0. Returns
    /// `None` if the result is undefined or does not fit.
    pub fn apply(self, a: i128, b: i128) -> Option<i128> {
        let shift = || u32::try_from(b).ok().filter(|bits| *bits < 64);
        let truth = |holds: bool| Some(i128::from(holds));
        match self {
            Binary::Add => a.checked_add(b),
            Binary::Subtract => a.checked_sub(b),
            Binary::Multiply => a.checked_mul(b),
            Binary::Divide => a.checked_div(b),
            Binary::Remainder => a.checked_rem(b),
            Binary::ShiftLeft => a.checked_mul(1 << shift()?),
            Binary::ShiftRight => Some(a >> shift()?),
            Binary::BitAnd => Some(a & b),
            Binary::BitOr => Some(a | b),
            Binary::BitXor => Some(a ^ b),
            Binary::Less => truth(a < b),
            Binary::LessOrEqual => truth(a <= b),
            Binary::Greater => truth(a > b),
            Binary::GreaterOrEqual => truth(a >= b),
            Binary::Equal => truth(a == b),
            Binary::NotEqual => truth(a != b),
            Binary::And => truth(a != 0 && b != 0),
            Binary::Or => truth(a != 0 || b != 0),
            Binary::Comma => None,
        }
    }

    pub fn is_logical(self) -> bool {
        matches!(self, Binary::And | Binary::Or)
    }

    /// Returns whether the result is a truth value.
    pub fn is_test(self) -> bool {
        self.is_logical() || matches!(self.precedence(), Precedence::Order | Precedence::Equality)
    }

    pub fn precedence(self) -> Precedence {
        match self {
            Binary::Multiply | Binary::Divide | Binary::Remainder => Precedence::Product,
            Binary::Add | Binary::Subtract => Precedence::Sum,
            Binary::ShiftLeft | Binary::ShiftRight => Precedence::Shift,
            Binary::Less | Binary::LessOrEqual | Binary::Greater | Binary::GreaterOrEqual => Precedence::Order,
            Binary::Equal | Binary::NotEqual => Precedence::Equality,
            Binary::BitAnd => Precedence::BitAnd,
            Binary::BitXor => Precedence::BitXor,
            Binary::BitOr => Precedence::BitOr,
            Binary::And => Precedence::And,
            Binary::Or => Precedence::Or,
            Binary::Comma => Precedence::Comma,
        }
    }
}

impl Unary {
    pub fn symbol(self) -> &'static str {
        self.into()
    }

    /// Returns what an increment or a decrement does to its operand.
    pub fn step(self) -> Option<Binary> {
        match self {
            Unary::PreIncrement | Unary::PostIncrement => Some(Binary::Add),
            Unary::PreDecrement | Unary::PostDecrement => Some(Binary::Subtract),
            _ => None,
        }
    }

    pub fn precedence(self) -> Precedence {
        match self {
            Unary::PostIncrement | Unary::PostDecrement => Precedence::Postfix,
            _ => Precedence::Prefix,
        }
    }
}
