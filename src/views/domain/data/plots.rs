//! Where the instances lie, and what bounds them.

use std::ops::Range;

use index_vec::{IndexVec, define_index_type};
use serde::{Deserialize, Serialize};

use crate::analysis::domain_notes::{Caption, Note};
use crate::scop::StmtId;
use crate::scop::steps::LoopName;

/// Values along a plot's axes x, y and z. The value is 0 along an axis that the plot or the statement lacks.
pub(crate) type Spot = [i64; 3];

/// A position between the integers. It is measured from each axis's first value, so that huge coordinates stay exact.
pub(crate) type Offset = [f64; 3];

/// The least and the greatest value in view along a plot's first two axes.
pub(crate) type Window = [(i64, i64); 2];

define_index_type! {
    /// A layer: its position in `Domain::layers`. The layers of one plot are numbered consecutively.
    pub(crate) struct LayerId = u32;
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Domain {
    pub plots: Vec<Plot>,
    pub layers: IndexVec<LayerId, Layer>,
    /// What the picture leaves out. If there are no plots, the only note says why.
    pub notes: Vec<Note>,
}

/// Up to three axes, and the statements that are drawn on them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Plot {
    pub caption: Option<Caption>,
    pub axes: Vec<Axis>,
    pub layers: Range<LayerId>,
    /// The number of marks that must fit around one point, where statements share points.
    pub slots: usize,
    /// The plot has too many points to show them all, so it is binned until the user zooms in.
    pub too_large: bool,
    pub tiles: Vec<Tile>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Axis {
    pub name: String,
    pub first: i64,
    pub last: i64,
    /// The number of values that one cell covers.
    pub bin: i64,
    /// Every cell lies a multiple of this from the first value.
    pub stride: i64,
    /// Whether the domain is unbounded below `first`, and whether it is unbounded above `last`.
    pub open: [bool; 2],
}

/// One statement in one plot.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Layer {
    pub statement: StmtId,
    pub name: String,
    /// The statement as C. It is empty if the input gives no body.
    pub text: String,
    pub series: u16,
    /// Run-time data decide which of the instances run.
    pub may_run: bool,
    /// The number of instances within the slices, including any that are clipped. It is `None` if it is unknown.
    pub instances: Option<f64>,
    /// The position of its plot in `Domain::plots`.
    pub plot: usize,
    /// Which of the plot's axes the statement has.
    pub along: [bool; 3],
    /// Its place among the marks around a point, or `None` if it shares no point with another layer.
    pub slot: Option<usize>,
    pub iterators: Vec<LayerIterator>,
    /// The names of the dimensions that are projected away.
    pub hidden: Vec<String>,
    /// The cells that hold any instance, sorted by [`reading_order`].
    pub cells: Vec<Cell>,
    pub counts: CountRange,
    pub regions: Vec<Region>,
    /// The constraints that no edge shows, such as strides.
    pub conditions: Vec<String>,
    /// All its constraints, if the plot is 3-D and so cannot label the edges. It is empty otherwise.
    pub bounds: String,
    /// For each instance in lexicographic order, the position of its cell. This lets marks glide to their places in the
    /// next picture. It is empty if there are too many instances for that.
    pub tracks: Vec<u32>,
    /// The loops along x and y, where dragging can transform them.
    pub handles: [Option<Handle>; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Handle {
    pub address: LoopName,
    /// Whether it can be skewed by the loop along the other axis.
    pub can_skew: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LayerIterator {
    pub name: String,
    pub value: IteratorValue,
}

/// How the value of an iterator can be read from a mark.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum IteratorValue {
    /// It is the mark's position along this axis.
    Axis(usize),
    Slice(i64),
    /// It cannot be read, because it is projected away or the axes are loops that differ from it.
    Hidden,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cell {
    pub at: Spot,
    /// The number of instances in the cell, which may be infinite.
    pub count: f64,
}

/// The least and the greatest count of some cells.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CountRange {
    pub least: f64,
    pub most: f64,
}

/// A convex part of a statement's outline.
pub(crate) type Region = Vec<Edge>;

/// A side of a region. On a single axis it is an end of an interval, and `from` equals `to`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Edge {
    pub from: Offset,
    pub to: Offset,
    /// A vector that points out of the region.
    pub outward: Offset,
    /// The constraint that the edge lies on. It is empty for an edge that merely cuts the outline off.
    pub label: String,
    /// The picture ends here, but the domain does not.
    pub open: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tile {
    /// The tile's colour on a chessboard, so that neighbours differ.
    pub odd: bool,
    /// Some of the tile's points, which include all corners of its convex hull.
    pub spots: Vec<Spot>,
    /// The faces of a tile in a 3-D plot.
    pub faces: Vec<Face>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Face {
    /// It points outwards.
    pub normal: Offset,
    /// They are measured from the tile's first spot, and are in no particular order.
    pub corners: Vec<Offset>,
}

/// The place at which one or more instances of a statement are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub layer: LayerId,
    pub at: Spot,
}

/// Returns a key that sorts spots row by row, so that neighbours along x follow one another.
pub(crate) fn reading_order([x, y, z]: Spot) -> Spot {
    [z, y, x]
}

impl CountRange {
    /// The range of no cells, which leaves any other unchanged in a union.
    const EMPTY: CountRange = CountRange { least: f64::INFINITY, most: 0.0 };

    pub fn of(cells: &[Cell]) -> CountRange {
        let ranges = cells.iter().map(|cell| CountRange { least: cell.count, most: cell.count });
        ranges.fold(CountRange::EMPTY, CountRange::union)
    }

    pub fn union(self, other: CountRange) -> CountRange {
        CountRange { least: self.least.min(other.least), most: self.most.max(other.most) }
    }
}

impl Axis {
    pub fn offset(&self, value: i64) -> f64 {
        value.saturating_sub(self.first) as f64
    }

    pub fn span(&self) -> f64 {
        self.offset(self.last)
    }

    /// Returns the distance between neighbouring cells.
    pub fn grain(&self) -> f64 {
        self.bin.max(self.stride) as f64
    }

    /// Returns the first value of the bin that holds `value`.
    pub fn bin_start(&self, value: i64) -> i64 {
        value.saturating_sub(value.saturating_sub(self.first).rem_euclid(self.bin))
    }

    /// Returns the last value of the bin that starts at `start`.
    pub fn bin_end(&self, start: i64) -> i64 {
        start.saturating_add(self.bin - 1).min(self.last)
    }
}

impl Plot {
    pub fn layer_ids(&self) -> impl Iterator<Item = LayerId> + use<> {
        (self.layers.start.index()..self.layers.end.index()).map(LayerId::new)
    }

    pub fn is_3d(&self) -> bool {
        self.axes.len() == 3
    }

    pub fn has_solids(&self) -> bool {
        self.is_3d() && !self.tiles.is_empty()
    }

    pub fn is_binned(&self) -> bool {
        self.axes.iter().any(|axis| axis.bin > 1)
    }

    /// Tells whether a layer lies among the others. One that lacks an axis gets a row or a column of its own instead.
    pub fn shares_points(&self, layer: &Layer) -> bool {
        self.is_3d() || (layer.along[0] && layer.along[1])
    }

    /// Returns the spot of the cell in which `layer` draws `at`.
    pub fn cell_spot(&self, layer: &Layer, at: Spot) -> Spot {
        std::array::from_fn(|k| if layer.along[k] { self.axes[k].bin_start(at[k]) } else { 0 })
    }
}

impl Layer {
    pub fn cell_index(&self, at: Spot) -> Option<usize> {
        self.cells.binary_search_by_key(&reading_order(at), |cell| reading_order(cell.at)).ok()
    }
}

impl Domain {
    pub fn layers_of(&self, plot: &Plot) -> &[Layer] {
        &self.layers[plot.layers.clone()].raw
    }

    /// Returns the position, among its layer's cells, of the cell that holds `mark`, if the picture has that cell.
    pub fn cell_of(&self, mark: Mark) -> Option<usize> {
        let layer = self.layers.get(mark.layer)?;
        layer.cell_index(self.plots[layer.plot].cell_spot(layer, mark.at))
    }

    /// Tells whether every instance's place in `before` is known, and some instance has moved since.
    pub fn can_glide_from(&self, before: &Domain) -> bool {
        let sources: Option<Vec<&Layer>> =
            self.layers.iter().map(|layer| Some(&before.layers[before.track_source(layer, self)?])).collect();
        let stays =
            |(new, old): (&Layer, &Layer)| (new.plot, &new.tracks, &new.cells) == (old.plot, &old.tracks, &old.cells);
        sources.is_some_and(|sources| !self.layers.iter().zip(sources).all(stays))
    }

    /// Returns the layer of this picture that shows the same instances as `layer` of the picture `next`. If there are
    /// several, it prefers one in the same coordinates.
    pub fn track_source(&self, layer: &Layer, next: &Domain) -> Option<LayerId> {
        let same = |old: &Layer| old.statement == layer.statement && old.tracks.len() == layer.tracks.len();
        let candidates = self.layers.iter_enumerated().filter(|(_, old)| same(old) && !old.tracks.is_empty());
        let differs = |old: &Layer| self.plots[old.plot].caption != next.plots[layer.plot].caption;
        candidates.min_by_key(|(_, old)| differs(old)).map(|(id, _)| id)
    }
}
