//! A control-flow graph, its dominators and its loops. Knows nothing of DOT or of pixels.

mod cfg;

pub(crate) use cfg::{Block, BlockIndex, Cfg, Edge, EdgeKind};
