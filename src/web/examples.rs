//! The Examples menu, in the order of the course's subjects.

use crate::document::Document;
use crate::views::ViewName;
use crate::views::cfg::settings::Lens;

pub(crate) struct Example {
    pub title: &'static str,
    /// One sentence on what to look at.
    pub notice: &'static str,
    text: &'static str,
    steps: &'static str,
    stage: Option<ViewName>,
    lens: Lens,
}

macro_rules! example {
    ($file:literal, $title:literal, $notice:literal $(, $field:ident: $value:expr)*) => {
        Example { title: $title, notice: $notice, text: include_str!(concat!("../../www/examples/", $file)), $($field: $value,)* ..PLAIN }
    };
}

const PLAIN: Example = Example { title: "", notice: "", text: "", steps: "", stage: None, lens: Lens::Graph };

impl Example {
    pub fn in_place_of(&self, old: &Document) -> Document {
        let mut document = Document { name: self.title.into(), steps: self.steps.into(), ..old.successor(self.text) };
        (document.view.stage, document.view.cfg.lens) = (self.stage, self.lens);
        document
    }
}

/// What the page opens on: it has a shape, arrows, and a loop of each verdict.
pub(crate) const OPENING: &Example = &SUBJECTS[0].1[1];

pub(crate) const SUBJECTS: &[(&str, &[Example])] = &[
    (
        "Domains",
        &[
            example!("rectangle.c", "Rectangle", "Each dot is one run of the statement, and no dot needs another."),
            example!("triangle.c", "Triangle", "The inner bound follows i, and each row needs only the row before it."),
            example!(
                "stride.c",
                "Stride",
                "A stride of 2 skips rows, and the test with % deals the rest out to two statements."
            ),
            example!("lu.c", "LU decomposition", "The domain is a pyramid: each k leaves a smaller square to update."),
        ],
    ),
    (
        "Dependences",
        &[
            example!("wavefront.c", "Wavefront", "No loop is parallel until a skew lines up the diagonals."),
            example!(
                "edit-distance.py",
                "Python",
                "Each cell needs three neighbours, so only a wavefront is parallel."
            ),
            example!(
                "smoothing.py",
                "NumPy slices",
                "The right side is read before any write, which takes a temporary array."
            ),
        ],
    ),
    (
        "Parallel and vector loops",
        &[
            example!("stencil.c", "Stencil", "Both inner loops are parallel, but time must run in order."),
            example!(
                "matrix-multiplication.c",
                "Matrix multiplication",
                "i and j are parallel, while k adds up one element."
            ),
            example!(
                "substitution.f",
                "Fortran 77",
                "Each unknown is final before the inner loop takes it from those below."
            ),
            example!(
                "blur.mlir",
                "MLIR affine",
                "The value that the inner loop carries is a sum, so that loop is a reduction."
            ),
        ],
    ),
    (
        "Interchange, skewing and tiling",
        &[
            example!("wavefront.c", "Skewed sweep", "After a skew and an interchange, each row is a parallel diagonal.", steps: "skew j i\ninterchange i j"),
            example!("wavefront.c", "Tiled sweep", "No arrow points backwards, so the tiles can run one after another.", steps: "tile i 4 j 4"),
            example!("wavefront.c", "An illegal step", "The red arrow is a value that is now read before it is written.", steps: "reverse j"),
        ],
    ),
    (
        "The cache",
        &[
            example!("matrix-multiplication.c", "Tiled product", "A tile's elements are used again before they are evicted.", steps: "tile i 4 j 4 k 4", stage: Some(ViewName::Cache)),
            example!(
                "product.f90",
                "Fortran",
                "Columns lie together in memory, so the cache does better once i is innermost."
            ),
        ],
    ),
    (
        "Scheduling",
        &[
            example!("wavefront.c", "A whole schedule", "Each instance gets the time (i + j, i). Press Optimise to have one found.", steps: "schedule S_0 (i + j, i)"),
            example!(
                "tiles.yaml",
                "isl schedule tree",
                "The outer band picks a tile, and the inner band walks through it."
            ),
        ],
    ),
    (
        "Control flow and dominators",
        &[
            example!(
                "control-flow.c",
                "Any function",
                "Data steer this loop, so it has a graph but no iteration domain."
            ),
            example!(
                "collatz.dot",
                "DOT graph",
                "The loop is found from the edges alone, and what follows it lies below."
            ),
            example!("collatz.dot", "Dominator tree", "Every path to a block passes all those above it.", lens: Lens::Dominators),
            example!("passes.log", "LLVM passes", "Go back through the passes to find the one that removes the loop."),
        ],
    ),
    (
        "Data flow and SSA",
        &[
            example!("gcd.tac", "Three-address code", "Choose an analysis above the graph, and follow its rounds."),
            example!("gcd.tac", "Live variables", "Click a variable to see where its value is needed.", lens: Lens::Live),
            example!("gcd.tac", "SSA form", "A φ-function stands wherever two values of a variable meet.", lens: Lens::Ssa),
        ],
    ),
    (
        "Other formats",
        &[
            example!("hexagon.isl", "isl set", "Each constraint is one edge of the hexagon."),
            example!("reflection.isl", "isl map", "Each arrow joins a point to its mirror image."),
            example!("column-sums.scop", "pet scop", "The C statement is rebuilt from the tree of its operators."),
            example!(
                "convolution.jscop",
                "Polly JSCoP",
                "Instances on one diagonal read the same element of the input."
            ),
            example!("band.openscop", "OpenScop", "Four rows of a matrix are the four edges of the band."),
        ],
    ),
];
