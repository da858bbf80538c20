//! What a part of a picture stands for.

use crate::scop::Loop;
use serde::{Deserialize, Serialize};

/// Something that can be hovered or selected, and that then lights up in every view. Shared links store the selection,
/// so a target uses the names in the user's text, and its JSON form must not change.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Target {
    Statement {
        name: String,
    },
    Instance {
        statement: String,
        point: Vec<i64>,
    },
    /// A mark of the domain view that may stand for several instances. It is only ever hovered: a click on it selects
    /// the first of its instances.
    Mark {
        layer: usize,
        at: [i64; 3],
    },
    /// A node of the schedule tree. `path` lists the child to take at each level from the root, and `member` picks one
    /// loop if the node is a band.
    Node {
        path: Vec<usize>,
        member: Option<usize>,
    },
    Element {
        array: String,
        index: Vec<i64>,
    },
    Block {
        procedure: String,
        id: String,
    },
    Edge {
        procedure: String,
        index: usize,
    },
    /// Two accesses, of which the user asks whether they depend on each other.
    Accesses([AccessName; 2]),
    /// A run of statements outside all loops, which is shown as one. It is named after its first statement.
    Run {
        first: String,
    },
}

/// An access, by its position among those of its statement.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct AccessName {
    pub statement: String,
    pub position: usize,
}

impl From<&Loop> for Target {
    fn from(Loop { path, member, .. }: &Loop) -> Target {
        Target::Node { path: path.clone(), member: Some(*member) }
    }
}
