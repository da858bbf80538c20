//! Places blocks so that the graph reads like its program.
//!
//! Each loop is laid out by itself, from the inside out, and is then one box in the level round it. So every level
//! is acyclic, loops are rectangles, and what follows a loop lies below it. A level goes through these passes:
//!
//! 1. [`level`] lists its items and links, and [`fan`] wraps wide switches into rows;
//! 2. [`rank`] puts items in execution order, and picks the link that goes straight on from each;
//! 3. [`sweep`] orders items and wires from left to right, merging wires to one block into a trunk;
//! 4. [`across`] gives each column its x;
//! 5. [`down`] drops items and horizontal tracks on to a skyline, which gives their y.
//!
//! [`route`] then joins the pieces of each edge. No pass searches or iterates to a fixed point, so a small edit has a
//! small effect. A long edge is one wire and not a node in each rank (as in Eiglsperger, Siebenhaller and Kaufmann,
//! "An efficient implementation of Sugiyama's algorithm", 2005), so time is about linear.

mod across;
mod down;
mod fan;
mod level;
mod nest;
mod rank;
mod route;
mod sweep;
#[cfg(test)]
mod tests;

use crate::cfg::{EdgeKind, Reachability};
use crate::scene::{Area, Pixel};
use nest::Nest;

/// Half the room between two neighbours, for a block and for a wire.
const BLOCK_MARGIN: i32 = 10;
const WIRE_MARGIN: i32 = 5;
/// The room above a block, for an arrowhead, and below it, for the letter at a port.
const ABOVE_BLOCK: i32 = 13;
const BELOW_BLOCK: i32 = 12;
/// Half the room between two horizontal tracks.
const TRACK_MARGIN: i32 = 4;
const PORT_GAP: i32 = 24;
const LOOP_PADDING: i32 = 10;
/// Holds the loop's caption, left of the edge that enters it.
pub(crate) const LOOP_CAPTION: (i32, i32) = (96, 20);
/// A back edge enters its header from the left, this far below the top.
const BACK_EDGE_DROP: i32 = 11;
pub(crate) const LABEL_SIZE: f32 = 11.0;
const LABEL_HEIGHT: i32 = 12;
const LABEL_INDENT: i32 = 5;

#[derive(Clone, Debug)]
pub(crate) struct Edge {
    pub from: usize,
    pub to: usize,
    pub kind: EdgeKind,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub width: i32,
    pub height: i32,
    pub reachability: Reachability,
}

#[derive(Debug, Default)]
pub(crate) struct Layout {
    pub nodes: Vec<Area>,
    /// Each edge's corners, from the border of one node to the border of the other.
    pub routes: Vec<Vec<Pixel>>,
    /// Each loop's header and region, outer loops first.
    pub loops: Vec<(usize, Area)>,
    /// Each label's text, and the middle of its left side.
    pub labels: Vec<(String, Pixel)>,
    /// The edges that carry a label, and so need no letter at their port.
    pub is_labelled: Vec<bool>,
    pub size: (f32, f32),
}

/// So many edges cross so many loop borders that the picture would be quadratic in the graph.
#[derive(Debug)]
pub(crate) struct TooTangled;

pub(crate) fn lay_out(nodes: &[Node], edges: &[Edge], entry: usize) -> Result<Layout, TooTangled> {
    let nest = Nest::new(nodes, edges, entry)?;
    let mut levels = route::Levels::new(nodes.len());
    let mut docks = vec![None; nodes.len()];
    for scope in nest.loops.headers().rev().chain([nest.top()]) {
        let mut level = level::build(&nest, scope, &levels, &mut docks);
        let ranks = rank::assign(&mut level);
        let order = sweep::order(&level, &ranks);
        let xs = across::place(&order);
        let ys = down::place(&level, &order, &xs);
        levels.add(scope, level, &order, &xs, &ys);
    }
    levels.assemble(&nest)
}
