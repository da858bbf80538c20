//! What a part of a picture stands for.

use serde::{Deserialize, Serialize};

/// A thing that can be hovered or selected. Links store it, so it names things as the user's text does.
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
    /// A mark of the domain view that may stand for several instances. It is hovered; a click selects the first.
    Mark {
        layer: usize,
        at: [i64; 3],
    },
    /// A node of the schedule tree, by the child taken at each level; `member` picks one loop of a band.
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
}
