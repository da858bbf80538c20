//! What is drawn over the marks: the state of playback, the selection, and arrows.

use index_vec::IndexVec;
use serde::{Deserialize, Serialize};

use super::plots::{LayerId, Mark};
use crate::analysis::domain_notes::{Note, PairRole};
use crate::analysis::relations::RelationKind;
use crate::scene::target::Target;
use crate::scop::deps::Pair;

/// What playback and the selection say about the cells.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct States {
    /// For each cell, the share of its instances that has run. It has no layers while playback is off.
    pub done: IndexVec<LayerId, Vec<f32>>,
    pub running: Vec<Mark>,
    /// For each cell, when its first instance runs, from 0 to 255. It has no layers unless colours show time.
    pub times: IndexVec<LayerId, Vec<u8>>,
    /// The marks of the selected instance.
    pub selected: Vec<Mark>,
    /// The statements in the loop that the cursor stands in.
    pub singled_out: Vec<String>,
    /// The selected array element, such as `A[1][2]`.
    pub element: Option<String>,
    /// The marks that read the selected element.
    pub reading: Vec<Mark>,
    pub writing: Vec<Mark>,
    pub notes: Vec<Note>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Arrow {
    pub from: Mark,
    pub to: Mark,
    pub kind: RelationKind,
    /// Run-time data decide whether it exists.
    pub may: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Arrows {
    /// The arrows that are always drawn. Where there are too many to read, they are left out until a mark is hovered.
    pub drawn: Vec<Arrow>,
    /// A few arrows that stand for those that are left out.
    pub samples: Vec<Arrow>,
    /// The kinds that occur, including those of the arrows that are left out.
    pub kinds: Vec<RelationKind>,
    /// The arrows that start or end at the selected instance.
    pub direct: Vec<Arrow>,
    pub cone: Option<Cone>,
    pub pairs: Vec<ExamplePair>,
    pub notes: Vec<Note>,
}

/// The dependence cone of the selected instance.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Cone {
    pub needs: ConeHalf,
    pub needed_by: ConeHalf,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ConeHalf {
    /// The marks are sorted, so that they can be searched.
    pub marks: Vec<Mark>,
    /// The number of instances, including those outside the picture.
    pub instances: usize,
    /// The search stopped early, so there may be more.
    pub is_cut_short: bool,
}

/// Two dependent instances that show why a schedule is illegal, or why a loop is not parallel.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ExamplePair {
    pub role: PairRole,
    pub pair: Pair,
    /// One arrow for each kind of coordinates in which both instances are shown.
    pub arrows: Vec<Arrow>,
}

/// What a worker knows about one mark, beyond what the picture holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Inspection {
    /// The mark or the instance that was asked about.
    pub target: Target,
    pub first: Option<FirstInstance>,
}

/// The lexicographically least instance at a mark.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FirstInstance {
    pub statement: String,
    pub point: Vec<i64>,
    /// The statement with the values of the iterators in their places. It is empty if the input gives no body.
    pub text: String,
    /// The number of instances at the mark.
    pub count: f64,
    /// When it runs, if the instances have an order.
    pub step: Option<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Step {
    /// The first step has index 0.
    pub index: u64,
    /// The number of steps in the whole run.
    pub steps: u64,
}

impl FirstInstance {
    pub fn target(&self) -> Target {
        Target::Instance { statement: self.statement.clone(), point: self.point.clone() }
    }
}

impl ConeHalf {
    pub fn contains(&self, mark: Mark) -> bool {
        self.marks.binary_search(&mark).is_ok()
    }
}
