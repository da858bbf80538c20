//! A control-flow graph, its dominators and its loops.
