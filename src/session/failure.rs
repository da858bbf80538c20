//! Why a question has no answer. These are facts; `explain::failure` puts them into words.

use serde::{Deserialize, Serialize};

use crate::budget;
use crate::scop::BrokenCondition;
use crate::scop::codegen::{CodegenError, Unbounded};
use crate::scop::steps::{Rejection, StepError};
use crate::source::{Diagnostic, Span};

pub(crate) type Result<T> = std::result::Result<T, Failure>;

/// Which of a document's texts a span lies in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Origin {
    Text,
    Schedule,
    Steps,
    /// The text of the second editor.
    Rewrite,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Failure {
    /// One of the document's texts cannot be read.
    Syntax(Origin, Diagnostic),
    /// The step at this place in the script does not fit the schedule.
    Step(Span, Box<Rejection>),
    /// The input was read, but the question has no answer for it.
    Refused(Refusal),
    /// No exact answer was found within the budget.
    Unknown,
    /// The program itself is at fault, as when a worker crashes. The text is for a bug report.
    Internal(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Refusal {
    /// The text has no scop, as when it is a graph.
    NoProgram,
    NoSuchRegion {
        region: usize,
        regions: usize,
    },
    /// These chosen `values` break a condition of the scop's context.
    OutsideContext {
        condition: BrokenCondition,
        values: Vec<(String, i64)>,
    },
    NoSchedule,
    /// There is no schedule, and the input is not a bare set, whose order would be lexicographic.
    NoOrder,
    NoLoops,
    NoStatements,
    /// Dependences were asked of an excerpt that does not tell reads from writes.
    AccessesPartial,
    /// Dependences were asked of an input without accesses, such as a schedule tree.
    AccessesAbsent,
    CacheNeedsAccesses,
    EndlessRun,
    /// The number of a step would not fit a JSON number, which is how a document stores it.
    RunTooLong,
    /// The loop holds only statements that steps do not act on.
    BookkeepingLoop,
    /// A search for steps cannot start or go on.
    Search(Box<Rejection>),
    /// The schedule cannot be written as C.
    NoCode(Unbounded),
    /// The input is not the text of a program, so there is nothing to put generated code into.
    NoFile,
    /// Generated code cannot take the region's place, because of what the diagnostic points at.
    NotReplaceable(Diagnostic),

    /// The question needs a finite set.
    InfiniteSet,
    /// A number does not fit in 64 bits, where the question needs it to.
    Overflow,
    MissingParameter(String),

    /// The input has several statements, and none was named.
    StatementNeeded {
        candidates: Vec<String>,
    },
    NoSuchStatement {
        name: String,
        candidates: Vec<String>,
    },
    NoSuchAxis {
        name: String,
        iterators: Vec<String>,
    },
    RepeatedAxis,
    TooManyPoints {
        points: f64,
        limit: u64,
    },

    NoSuchDimension {
        name: String,
        dimensions: Vec<String>,
    },
    /// A picture's axes are more than three, or repeat a dimension.
    UnusableAxes,
    NoSuchArray(String),
    /// None of the `listed` dependences contains the text that they were to be filtered by.
    NoSuchDependence {
        text: String,
        listed: Vec<String>,
    },
    InstanceNotShown,

    NoSuchProcedure {
        name: String,
        procedures: Vec<String>,
    },
    NoSuchPass {
        pass: usize,
        passes: usize,
    },
    /// The lines of this procedure's blocks are in a language whose data flow is not known.
    UnknownInstructions {
        procedure: String,
    },
    UnknownInstruction {
        block: String,
        line: String,
    },
    /// The procedure is GIMPLE before SSA form, without the declarations that tell its locals.
    NoDeclarations {
        procedure: String,
    },
    NoSuchVariable(String),
    /// An exercise names a block that is not among these, which are the reachable ones.
    NoSuchBlock {
        name: String,
        blocks: Vec<String>,
    },
    /// An exercise asks how often this statement runs, but data decide that.
    CountDependsOnData(String),
    /// Two programs were to be compared, but have different numbers of regions.
    UnpairedRegions,
    /// A table was asked for, but no data-flow analysis.
    NoSets,
    /// The layout of this procedure would take too long.
    TooTangled(String),
    NoBlocks,
    /// The selected block is not in the graph, because the text has been edited.
    BlockGone,
    /// The selected access is not in the program, for the same reason.
    AccessGone,

    /// The source view was to be drawn.
    NotAPicture,
    /// A view that does not change during playback was to be animated.
    NotAnimated,
    AnimationTooLarge {
        limit_in_megabytes: usize,
    },
}

impl Failure {
    /// Returns the text that is at fault, if one is.
    pub fn origin(&self) -> Option<Origin> {
        match self {
            Failure::Syntax(origin, _) => Some(*origin),
            Failure::Step(..) => Some(Origin::Steps),
            Failure::Refused(_) | Failure::Unknown | Failure::Internal(_) => None,
        }
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Failure {
        Failure::Refused(refusal)
    }
}

impl From<presburger::Error> for Failure {
    fn from(error: presburger::Error) -> Failure {
        budget::debug_assert_no_mismatch(&error);
        match error {
            presburger::Error::Budget => Failure::Unknown,
            presburger::Error::Unbounded => Refusal::InfiniteSet.into(),
            presburger::Error::Overflow => Refusal::Overflow.into(),
            presburger::Error::MissingParameter(name) => Refusal::MissingParameter(name.to_string()).into(),
            presburger::Error::SpaceMismatch { .. } => Failure::Internal(error.to_string()),
        }
    }
}

impl From<StepError> for Failure {
    fn from(error: StepError) -> Failure {
        match error {
            StepError::Rejected(rejection) => Refusal::Search(rejection).into(),
            StepError::Sets(error) => error.into(),
        }
    }
}

impl From<CodegenError> for Failure {
    fn from(error: CodegenError) -> Failure {
        match error {
            CodegenError::Unbounded(unbounded) => Refusal::NoCode(unbounded).into(),
            CodegenError::Obstacle(diagnostic) => Refusal::NotReplaceable(diagnostic).into(),
            CodegenError::Sets(error) => error.into(),
        }
    }
}
