//! Terms, each of which is stored once. Two terms are then equal exactly if their numbers are, however large they grow.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use indexmap::IndexSet;

/// A scalar or an element, by the name of its array, such as `p.x`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Element {
    pub array: Rc<str>,
    pub subscripts: Vec<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct TermId(usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Term {
    Integer(i64),
    /// Any other constant, as it is spelled.
    Constant(String),
    /// The value that an element has before the program runs.
    Initial(Element),
    /// An operator, a function or a cast, with its operands. `?` chooses between its second and third.
    Apply(Rc<str>, Vec<TermId>),
}

#[derive(Default)]
pub(crate) struct Terms {
    stored: IndexSet<Term, rustc_hash::FxBuildHasher>,
    /// For each term, a number that stays the same if the terms of a sum within it change places.
    fingerprints: Vec<u64>,
}

impl Terms {
    pub fn add(&mut self, mut term: Term) -> TermId {
        // Unlike regrouping, swapping two operands never changes how a result is rounded.
        if let Term::Apply(operator, operands) = &mut term
            && ["+", "*"].contains(&&**operator)
        {
            operands.sort();
        }
        let (position, is_new) = self.stored.insert_full(term);
        if is_new {
            self.fingerprints.push(self.fingerprint(&self.stored[position]));
        }
        TermId(position)
    }

    pub fn apply(&mut self, operator: &str, operands: Vec<TermId>) -> TermId {
        self.add(Term::Apply(operator.into(), operands))
    }

    /// The fingerprint of a sum is the sum of its terms' fingerprints. That of any other term is a hash.
    fn fingerprint(&self, term: &Term) -> u64 {
        let mut hasher = DefaultHasher::new();
        let Term::Apply(operator, operands) = term else {
            term.hash(&mut hasher);
            return hasher.finish();
        };
        match (&**operator, &mut Vec::from_iter(operands.iter().map(|operand| self.fingerprints[operand.0]))[..]) {
            ("+", [a, b]) => return a.wrapping_add(*b),
            ("-", [a, b]) => return a.wrapping_sub(*b),
            ("*", parts) => {
                parts.sort();
                (operator, parts).hash(&mut hasher);
            }
            (_, parts) => (operator, parts).hash(&mut hasher),
        }
        hasher.finish()
    }

    /// Returns whether two terms differ at most in the order of their sums. A wrong yes is about as likely as 1 in 2⁶⁴.
    pub fn are_reordered(&self, a: TermId, b: TermId) -> bool {
        self.fingerprints[a.0] == self.fingerprints[b.0]
    }
}

impl std::ops::Index<TermId> for Terms {
    type Output = Term;

    fn index(&self, id: TermId) -> &Term {
        &self.stored[id.0]
    }
}
