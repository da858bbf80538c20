//! What a picture of the iteration domain has to say about itself. The domain view finds these facts, and
//! `explain::domain` puts them into words.

use serde::{Deserialize, Serialize};

use crate::session::{Failure, StandIn};

/// The coordinates that a plot is drawn in. A plot has a caption only where the iterators and the loops could be
/// mistaken for each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Caption {
    OriginalIterators,
    /// The loops after the steps, or of a pasted schedule.
    NewLoops,
    /// The loops of the input's own schedule.
    ScheduleLoops,
}

/// A dimension that is held at one value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Slice {
    pub dimension: String,
    pub value: i64,
}

/// The expression in a statement's iterators that a loop runs over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LoopExpression {
    /// `None` if the expression is the same for all statements in the loop.
    pub statement: Option<String>,
    pub expression: String,
}

/// Something that is drawn over the marks, and that the picture can do without.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Overlay {
    Playback,
    ColoursByTime,
    Selection,
    Arrows,
}

/// Why a pair of instances is singled out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum PairRole {
    /// The schedule runs the two in the wrong order.
    Violated,
    /// The selected loop carries their dependence.
    Carried,
    /// The user has asked about their accesses.
    Asked,
    /// It shows that an answer to an exercise is wrong.
    Counterexample,
    /// An answer claims a dependence between the two, but there is none.
    Unrelated,
}

/// Statements and dimensions are given by name. The only statement of a bare set may have an empty name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Note {
    // These three say why there is no plot at all.
    NoStatements,
    OnlyBookkeeping,
    /// `values` has the name and the value of each parameter, if other values would give instances.
    NoInstances {
        values: Vec<(String, String)>,
    },

    /// These statements have no instances at the parameter values in use.
    EmptyStatements(Vec<String>),
    TooManyStatements {
        shown: usize,
    },
    /// The picture is of the program with these values in the place of its constants.
    Scaled(Vec<StandIn>),
    /// Tiles with these sizes in the code are drawn at a smaller one.
    SmallTiles(Vec<(Vec<i64>, i64)>),
    /// The picture shows one of this many nests.
    OneNestOf(usize),
    Sliced(Vec<Slice>),
    LoopMeaning {
        name: String,
        expressions: Vec<LoopExpression>,
    },
    /// These axes are clipped, because the domain is unbounded along them.
    Unbounded(Vec<String>),
    /// This axis is clipped, because its values do not fit a machine word.
    TooFar(String),
    /// For each size of cell in the picture, the number of values that it covers along each axis.
    Binned(Vec<Vec<i64>>),
    /// These statements lack one of the axes of a 3-D plot.
    BesideTheBox(Vec<String>),
    /// The constraints of some statements in a 3-D plot, whose edges have no labels.
    Bounds {
        statements: Vec<String>,
        constraints: String,
    },
    /// Each mark stands for `least` to `most` instances, which differ in the dimensions `along`. `statements` is `None`
    /// if that holds for every statement.
    Projected {
        statements: Option<Vec<String>>,
        least: f64,
        most: f64,
        along: Vec<String>,
    },
    /// The outlines of these statements have too many pieces, or were beyond the budget.
    IntricateOutlines(Vec<String>),

    IntricateTiles,
    TooManyTiles,
    SolidTiles,
    /// The position of a mark does not decide its tile in these tile loops.
    HiddenTiles(Vec<String>),

    /// The run is too long to list, so colours by time tell only this many phases apart.
    TimeInPhases(u64),
    ColourOfFirstInstance,

    /// Some arrows rest on accesses that depend on data.
    MayArrows,
    /// The program has no flow dependences, so the others are drawn.
    NoFlow,
    UnreadableArrows,
    /// All arrows were asked for, but there are more than `limit`.
    TooManyArrows {
        limit: usize,
    },
    ArrowsBetweenPlotsHidden,
    /// Some arrows run only along these dimensions, which are projected away.
    HiddenArrows(Vec<String>),

    Failed(Overlay, Failure),
}
