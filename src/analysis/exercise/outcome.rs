//! What marking an answer finds.

use crate::analysis::equivalence::{Comparison, OtherOrder, Values};
use crate::analysis::legality::LegalityVerdict;
use crate::analysis::parallelism::{LoopVerdict, TilingVerdict};
use crate::cfg::{BlockId, EdgeId};
use crate::scop::deps::{Distance, Instance, Pair};
use crate::source::Diagnostic;

pub(crate) enum Outcome {
    Right,
    /// A rewritten program is right as far as this comparison can tell.
    Equivalent(Box<Comparison>),
    Wrong(Box<Mistake>),
    /// The answer is not of the kind that was asked for, so it does not count as an attempt.
    Unreadable(Unreadable),
}

impl From<Mistake> for Outcome {
    fn from(mistake: Mistake) -> Outcome {
        Outcome::Wrong(Box::new(mistake))
    }
}

pub(crate) enum Unreadable {
    NoVerdict,
    NoNumber,
    NoVector(String),
    NoBlock {
        name: String,
        blocks: Vec<String>,
    },
    NoVariable {
        name: String,
        variables: Vec<String>,
    },
    /// The rewritten program has this error.
    Program(Diagnostic),
    /// The rewritten program is still a copy of the original.
    Unchanged,
}

pub(crate) enum Mistake {
    /// The schedule is illegal, or legal only if reductions are reordered.
    Illegal(LegalityVerdict),
    /// The loop is not as parallel as it was said or asked to be. Unless it is parallel, it carries the pair.
    Parallelism {
        verdict: Box<LoopVerdict>,
        pair: Option<Pair>,
    },
    NotTileable {
        verdict: TilingVerdict,
        pair: Option<Pair>,
    },
    TooManyMisses {
        misses: u64,
        worst_array: String,
        its_misses: u64,
    },
    /// None of the vectors is that of this pair.
    MissingDistance(Pair),
    /// No dependence has this distance. The pair has it, if any two instances do, but is no dependence.
    ExtraDistance {
        distance: Distance,
        pair: Option<Pair>,
    },
    /// The dependences at this distance have a more exact one. The pair is one of them.
    VagueDistance {
        distance: Distance,
        pair: Option<Pair>,
    },
    /// `beyond` comes after as many instances as were claimed.
    TooFewInstances {
        claimed: u64,
        beyond: Instance,
    },
    TooManyInstances {
        claimed: u64,
        last: Option<Instance>,
    },
    /// The path leads from the entry to the block in question, and avoids the `claimed` dominator.
    NoDominator {
        claimed: String,
        path: Path,
    },
    /// The path shows one way to the block in question. All others pass the same `dominator`.
    MissingDominator {
        dominator: (BlockId, String),
        path: Path,
    },
    /// The path leads to a use of the variable, with no assignment on the way.
    MissingVariable {
        name: String,
        path: Path,
    },
    /// The path is one of those that all end, or else assign to the variable, before they use it.
    DeadVariable {
        name: String,
        path: Path,
        is_assigned: bool,
    },
    /// The programs differ, or cannot be compared.
    Different(Comparison),
    OtherOrder(OtherOrder),
}

impl Mistake {
    /// Returns the parameter values at which a rewritten program was found to be wrong.
    pub fn values(&self) -> Option<&Values> {
        match self {
            Mistake::Different(comparison) => comparison.tried.last(),
            Mistake::OtherOrder(order) => Some(&order.values),
            _ => None,
        }
    }
}

/// A way through a control-flow graph. It has at least one block.
pub(crate) struct Path {
    pub blocks: Vec<(BlockId, String)>,
    pub edges: Vec<EdgeId>,
}
