//! What a front end knows about a function besides its text.

use super::tree::VarId;

/// What a call does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Routine {
    /// Nothing is known of it, or it is no function at all.
    #[default]
    Unknown,
    /// The program holds its body.
    Defined,
    Builtin(Builtin),
    Math(Math),
    /// It changes `state`, which stands for something outside the program, such as its output.
    Stateful {
        state: VarId,
        writes_arguments: bool,
    },
    /// It ends the program.
    NeverReturns,
    /// It continues somewhere else in the program.
    Unwinds,
}

/// A library function of numbers, which has no side effects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Math {
    /// The absolute value of an integer.
    Abs,
    Floor,
    Ceil,
    Other,
}

/// The functions of two integers that polyhedral code generators use in loop bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Builtin {
    Min,
    Max,
    FloorDivide,
    CeilDivide,
    /// The remainder of `FloorDivide`.
    Modulo,
}

impl Builtin {
    pub(super) fn apply(self, a: i128, b: i128) -> Option<i128> {
        match self {
            Builtin::Min => Some(a.min(b)),
            Builtin::Max => Some(a.max(b)),
            Builtin::FloorDivide => (b > 0).then(|| a.div_euclid(b)),
            Builtin::Modulo => (b > 0).then(|| a.rem_euclid(b)),
            Builtin::CeilDivide => (b > 0).then_some(a.checked_add(b)?.checked_sub(1)?.checked_div_euclid(b)?),
        }
    }

    /// Returns whether the user's `definition` of a function with this name agrees with the built-in one. It is tested
    /// on sample operands of every sign, order and remainder.
    pub fn is_computed_by(self, mut definition: impl FnMut(i128, i128) -> Option<i128>) -> bool {
        let mut samples = [-1001, -6, -4, -1, 0, 1, 3, 5, 1001].into_iter().flat_map(|a| [(a, -2), (a, 3), (a, 32)]);
        samples.all(|(a, b)| self.apply(a, b).is_none_or(|right| definition(a, b) == Some(right)))
    }
}
