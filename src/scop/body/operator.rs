//! C's operators: their spelling and how tightly they bind.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unary {
    Negate,
    Not,
    Complement,
    AddressOf,
    Dereference,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
    Comma,
}

/// From the loosest binding to the tightest.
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

const BINARY: [(Binary, &str, Precedence); 19] = [
    (Binary::Multiply, "*", Precedence::Product),
    (Binary::Divide, "/", Precedence::Product),
    (Binary::Remainder, "%", Precedence::Product),
    (Binary::Add, "+", Precedence::Sum),
    (Binary::Subtract, "-", Precedence::Sum),
    (Binary::ShiftLeft, "<<", Precedence::Shift),
    (Binary::ShiftRight, ">>", Precedence::Shift),
    (Binary::Less, "<", Precedence::Order),
    (Binary::LessOrEqual, "<=", Precedence::Order),
    (Binary::Greater, ">", Precedence::Order),
    (Binary::GreaterOrEqual, ">=", Precedence::Order),
    (Binary::Equal, "==", Precedence::Equality),
    (Binary::NotEqual, "!=", Precedence::Equality),
    (Binary::BitAnd, "&", Precedence::BitAnd),
    (Binary::BitXor, "^", Precedence::BitXor),
    (Binary::BitOr, "|", Precedence::BitOr),
    (Binary::And, "&&", Precedence::And),
    (Binary::Or, "||", Precedence::Or),
    (Binary::Comma, ",", Precedence::Comma),
];

impl Binary {
    pub fn from_symbol(symbol: &str) -> Option<Binary> {
        BINARY.iter().find(|row| row.1 == symbol).map(|row| row.0)
    }

    pub fn symbol(self) -> &'static str {
        BINARY[self as usize].1
    }

    pub fn precedence(self) -> Precedence {
        BINARY[self as usize].2
    }
}

impl Unary {
    pub fn symbol(self) -> &'static str {
        match self {
            Unary::Negate => "-",
            Unary::Not => "!",
            Unary::Complement => "~",
            Unary::AddressOf => "&",
            Unary::Dereference => "*",
            Unary::PreIncrement | Unary::PostIncrement => "++",
            Unary::PreDecrement | Unary::PostDecrement => "--",
        }
    }

    pub(super) fn precedence(self) -> Precedence {
        match self {
            Unary::PostIncrement | Unary::PostDecrement => Precedence::Postfix,
            _ => Precedence::Prefix,
        }
    }
}
