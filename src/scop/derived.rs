//! Parameters that stand for a product or a quotient of other parameters.
//!
//! The bound in `i < w * h` is not affine, but it has one value throughout the region. Naming it `w_h` makes the domain
//! affine. The model then allows any value of `w_h`, whatever `w` and `h` are, so what it proves holds for all values. An
//! example that it gives is real only if the values agree, which is why `Scop::with_derived` computes them.

use itertools::Itertools;
use presburger::{Aff, Bindings, Int, Name, Style};

use crate::ir::Binary;
use crate::language::Language;

#[derive(Clone, Debug)]
pub(crate) struct Derived {
    pub name: Name,
    /// It may mention derived parameters that come earlier in the scop's list.
    pub formula: Formula,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Formula {
    /// The factors are sorted.
    Product(Vec<Name>),
    /// The operator has its meaning in C.
    Operation(Binary, Aff, Aff),
}

impl Formula {
    pub fn operands(&self) -> Vec<Name> {
        match self {
            Formula::Product(factors) => factors.clone(),
            Formula::Operation(_, left, right) => [left.parameters(), right.parameters()].concat(),
        }
    }

    /// Returns `None` if an operand has no value, or if C does not define the result.
    pub fn value(&self, values: &Bindings) -> Option<Int> {
        match self {
            Formula::Product(factors) => {
                factors.iter().try_fold(Int::ONE, |product, name| Some(&product * values.get(name)?))
            }
            Formula::Operation(operator, left, right) => {
                let [left, right] = [left, right].map(|aff| aff.evaluate(&[], values)?.to_i64());
                operator.apply(left?.into(), right?.into()).map(Int::from)
            }
        }
    }

    /// Writes the formula with the parameters as `spelled` gives them. The text can stand as a factor.
    pub fn text(&self, language: Language, spelled: &dyn Fn(&Aff) -> Aff) -> String {
        let text = |aff: &Aff| spelled(aff).text(&[], Style::C);
        let operand = |aff: &Aff| if text(aff).contains(' ') { format!("({})", text(aff)) } else { text(aff) };
        match self {
            Formula::Product(factors) => factors.iter().map(|name| text(&Aff::param(name.clone()))).join(" * "),
            Formula::Operation(Binary::Remainder, left, right) if language == Language::Fortran => {
                format!("mod({}, {})", text(left), text(right))
            }
            Formula::Operation(operator, left, right) => {
                format!("({} {} {})", operand(left), operator.symbol(), operand(right))
            }
        }
    }
}
