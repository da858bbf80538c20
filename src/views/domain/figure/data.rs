//! What the workers find out about the instances: where they lie, what bounds them, and what joins them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Values along a plot's axes x, y and z; 0 along an axis that the plot or the statement lacks.
pub(crate) type Spot = [i64; 3];

/// A place between the integers, measured from each axis's first value so that huge coordinates stay exact.
pub(crate) type Offset = [f64; 3];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Domain {
    pub plots: Vec<Plot>,
    pub layers: Vec<Layer>,
    /// Sentences on what the picture leaves out. Without plots, the first says why there are none.
    pub notes: Vec<String>,
}

/// One pair or triple of axes, or fewer, with the statements that are drawn on them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Plot {
    /// Tells the original iterators from the new loops, where both exist.
    pub caption: String,
    pub axes: Vec<Axis>,
    pub layers: Range<usize>,
    /// How many marks must fit around one point, since statements share points.
    pub slots: usize,
    /// The whole of it can only be shown in bins.
    pub too_large: bool,
    pub tiles: Vec<Tile>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Axis {
    pub name: String,
    pub first: i64,
    pub last: i64,
    /// How many values one cell covers.
    pub bin: i64,
    /// All cells lie a multiple of this from the first value.
    pub stride: i64,
    /// Whether instances go on without end below `first` and above `last`.
    pub open: [bool; 2],
}

/// One statement in one plot.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Layer {
    pub statement: String,
    /// The statement as C; empty if the source has none.
    pub text: String,
    pub series: u16,
    pub may_run: bool,
    /// How many are shown, or would be without clipping; `None` if that is unknown.
    pub instances: Option<f64>,
    pub plot: usize,
    /// Which of the plot's axes the statement has.
    pub along: [bool; 3],
    /// Its place around a point; `None` if it shares none.
    pub slot: Option<usize>,
    pub iterators: Vec<(String, Source)>,
    /// The dimensions that are projected away.
    pub hidden: Vec<String>,
    /// In the order of [`reading_order`].
    pub cells: Vec<Cell>,
    /// The least and the greatest count of a cell.
    pub count_range: (f64, f64),
    pub regions: Vec<Region>,
    /// Constraints that no edge shows, such as strides.
    pub conditions: Vec<String>,
    /// In a 3-D plot, whose edges have no labels, all its constraints.
    pub bounds: String,
    /// The cell of each instance, in lexicographic order; empty if there are too many to glide.
    pub tracks: Vec<u32>,
}

/// How a mark tells the value of an iterator.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Source {
    Axis(usize),
    Slice(i64),
    Unseen,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cell {
    pub at: Spot,
    /// How many instances lie behind it; may be infinite.
    pub count: f64,
}

/// A convex part of a statement's outline.
pub(crate) type Region = Vec<Edge>;

/// With one axis, an edge is an end of the interval, and `from` is `to`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Edge {
    pub from: Offset,
    pub to: Offset,
    pub outward: Offset,
    /// Its constraint; empty if it has none of its own.
    pub label: String,
    /// The picture ends here, but the domain does not.
    pub open: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tile {
    /// Neighbours differ in this.
    pub odd: bool,
    /// Among them are the corners of its convex hull.
    pub spots: Vec<Spot>,
}

/// What playback and the selection say about the cells. Each list is empty, or has an entry for each layer.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct States {
    /// The share of each cell's instances that has run.
    pub done: Vec<Vec<f32>>,
    pub running: Vec<End>,
    /// When the first instance of each cell runs, from 0 to 255.
    pub times: Vec<Vec<u8>>,
    pub selected: Vec<End>,
    /// The selected array element, and the cells that read and that write it.
    pub element: String,
    pub reading: Vec<End>,
    pub writing: Vec<End>,
    pub notes: Vec<String>,
}

/// Where an instance is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct End {
    pub layer: usize,
    pub at: Spot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ArrowKind {
    Flow,
    Raw,
    War,
    Waw,
    /// A pair of a bare map.
    Map,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Arrow {
    pub from: End,
    pub to: End,
    pub kind: ArrowKind,
    /// It rests on a data-dependent access.
    pub may: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Arrows {
    /// Without those that are too many to read, which wait until their instance is hovered.
    pub drawn: Vec<Arrow>,
    pub kinds: Vec<ArrowKind>,
    /// Those that start or end at the selected instance.
    pub direct: Vec<Arrow>,
    pub cone: Option<Cone>,
    pub pairs: Vec<Pair>,
    pub notes: Vec<String>,
}

/// All that the selected instance needs and all that needs it, each sorted.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cone {
    pub needs: Vec<End>,
    pub needed_by: Vec<End>,
    /// The numbers of instances in both.
    pub sizes: [usize; 2],
    /// Whether each search stopped early, so that there may be more.
    pub cut_short: [bool; 2],
}

/// Two instances that a verdict points at, once for each plot that shows them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pair {
    pub ends: Vec<(End, End)>,
    pub violated: bool,
    pub sentence: String,
}

/// Row by row, so that neighbours along x follow one another.
pub(crate) fn reading_order([x, y, z]: Spot) -> Spot {
    [z, y, x]
}

impl Axis {
    pub fn offset(&self, value: i64) -> f64 {
        value.saturating_sub(self.first) as f64
    }

    pub fn span(&self) -> f64 {
        self.offset(self.last)
    }

    /// The distance between neighbouring cells.
    pub fn grain(&self) -> f64 {
        self.bin.max(self.stride) as f64
    }

    /// The first value of the bin that holds `value`.
    pub fn bin_start(&self, value: i64) -> i64 {
        value.saturating_sub(value.saturating_sub(self.first).rem_euclid(self.bin))
    }

    /// The last value of the bin that starts at `start`.
    pub fn bin_end(&self, start: i64) -> i64 {
        start.saturating_add(self.bin - 1).min(self.last)
    }
}

impl Plot {
    pub fn is_binned(&self) -> bool {
        self.axes.iter().any(|axis| axis.bin > 1)
    }

    /// Does the layer lie among the others, rather than in a lane of its own?
    pub fn shares_points(&self, layer: &Layer) -> bool {
        self.axes.len() == 3 || (layer.along[0] && layer.along[1])
    }

    /// The spot of the cell in which `layer` draws `at`.
    pub fn cell_spot(&self, layer: &Layer, at: Spot) -> Spot {
        std::array::from_fn(|k| if layer.along[k] { self.axes[k].bin_start(at[k]) } else { 0 })
    }
}

impl Layer {
    pub fn cell_index(&self, at: Spot) -> Option<usize> {
        self.cells.binary_search_by_key(&reading_order(at), |cell| reading_order(cell.at)).ok()
    }

    pub fn with_cells(self, cells: Vec<Cell>) -> Layer {
        let counts = cells.iter().map(|cell| cell.count);
        let count_range = counts.fold((f64::INFINITY, 0.0), |(low, high), count| (count.min(low), count.max(high)));
        Layer { cells, count_range, ..self }
    }
}

impl Domain {
    pub fn layers_of(&self, plot: &Plot) -> &[Layer] {
        &self.layers[plot.layers.clone()]
    }

    /// The position among its layer's cells of the cell that holds `end`, if it is in the picture.
    pub fn cell_of(&self, end: End) -> Option<usize> {
        let layer = self.layers.get(end.layer)?;
        layer.cell_index(self.plots[layer.plot].cell_spot(layer, end.at))
    }

    /// Is it known where each instance was, and has any moved?
    pub fn can_glide_from(&self, before: &Domain) -> bool {
        let sources: Option<Vec<&Layer>> =
            self.layers.iter().map(|layer| Some(&before.layers[before.track_source(layer, self)?])).collect();
        let stays =
            |(new, old): (&Layer, &Layer)| (new.plot, &new.tracks, &new.cells) == (old.plot, &old.tracks, &old.cells);
        sources.is_some_and(|sources| !self.layers.iter().zip(sources).all(stays))
    }

    /// The layer here that shows the same instances as `layer` of `next`, preferably in the same kind of plot.
    pub fn track_source(&self, layer: &Layer, next: &Domain) -> Option<usize> {
        let same = |old: &Layer| old.statement == layer.statement && old.tracks.len() == layer.tracks.len();
        let candidates = self.layers.iter().enumerate().filter(|(_, old)| same(old) && !old.tracks.is_empty());
        let differs = |old: &Layer| self.plots[old.plot].caption != next.plots[layer.plot].caption;
        candidates.min_by_key(|(_, old)| differs(old)).map(|(index, _)| index)
    }
}
