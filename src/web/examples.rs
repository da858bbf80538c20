//! The Examples menu: a short course in C, then one input of each other language and format.

pub(crate) struct Example {
    pub title: &'static str,
    /// One sentence on what to look at.
    pub notice: &'static str,
    pub text: &'static str,
}

macro_rules! example {
    ($file:literal, $title:literal, $notice:literal) => {
        Example { title: $title, notice: $notice, text: include_str!(concat!("../../www/examples/", $file)) }
    };
}

/// What the page opens on: it has a shape, arrows, and a loop of each verdict.
pub(crate) const OPENING: &Example = &EXAMPLES[1];

pub(crate) const EXAMPLES: &[Example] = &[
    example!("rectangle.c", "Rectangle", "Each dot is one run of the statement, and no dot needs another."),
    example!("triangle.c", "Triangle", "The inner bound follows i, and each row needs only the row before it."),
    example!("stride.c", "Stride", "A step of 2 skips rows, and the test with % deals the rest out to two statements."),
    example!("stencil.c", "Stencil", "Both inner loops are parallel, but time must run in order."),
    example!("matrix-multiplication.c", "Matrix multiplication", "i and j are parallel, while k adds up one element."),
    example!("wavefront.c", "Wavefront", "No loop is parallel until a skew lines up the diagonals."),
    example!("lu.c", "LU decomposition", "The domain is a pyramid: each k leaves a smaller square to update."),
    example!("control-flow.c", "Any function", "Data steer this loop, so it has a graph but no iteration domain."),
    example!("edit-distance.py", "Python", "Each cell needs three neighbours, so only a wavefront is parallel."),
    example!("smoothing.py", "NumPy slices", "The right side is read before any write, which takes a temporary array."),
    example!("product.f90", "Fortran", "Columns lie together in memory, so the cache does better once i is innermost."),
    example!("substitution.f", "Fortran 77", "Each unknown is final before the inner loop takes it from those below."),
    example!(
        "blur.mlir",
        "MLIR affine",
        "The value that the inner loop carries is a sum, so that loop is a reduction."
    ),
    example!("hexagon.isl", "isl set", "Each constraint is one edge of the hexagon."),
    example!("reflection.isl", "isl map", "Each arrow joins a point to its mirror image."),
    example!("tiles.yaml", "isl schedule tree", "The outer band picks a tile, and the inner band walks through it."),
    example!("column-sums.scop", "pet scop", "The C statement is rebuilt from the tree of its operators."),
    example!("convolution.jscop", "Polly JSCoP", "Instances on one diagonal read the same element of the input."),
    example!("band.openscop", "OpenScop", "Four rows of a matrix are the four edges of the band."),
    example!("collatz.dot", "DOT graph", "The loop is found from the edges alone, and what follows it lies below."),
    example!("gcd.tac", "Three-address code", "Choose an analysis above the graph, and step through its rounds."),
    example!("passes.log", "LLVM passes", "Step back through the passes to find the one that removes the loop."),
];
