//! Which part of each array is shown, in how many cells, and how often each cell is accessed.

use presburger::{Axis, Bindings, Result};

use crate::explain::words;
use crate::scop::memory::{BoundAccess, Bounds, bounds, touched_bounds};
use crate::scop::{Array, Direction, Scop};
use crate::views::memory::figure::{Cell, Grid, Ruler, Use};

const MOST_CELLS: usize = 4096;
const MOST_CELLS_ALONG: usize = 64;
const MOST_PLANES: usize = 64;
/// How many values are shown of a subscript that has no end.
const OPEN_LENGTH: i64 = 12;
/// Subscripts beyond this are not drawn, so that differences of them cannot overflow.
const FARTHEST: i64 = 1 << 60;

/// Returns a grid for each array that `references` touch. Arrays come first, then scalars, and last pet's own flags.
pub(super) fn grids(scop: &Scop, values: &Bindings, references: &[BoundAccess]) -> Result<Vec<Grid>> {
    let mut grids = Vec::new();
    for (position, array) in scop.arrays.iter_enumerated() {
        let to_array = Vec::from_iter(references.iter().filter(|reference| reference.array == position));
        if !to_array.is_empty() {
            grids.push(grid(array, values, &to_array)?);
        }
    }
    grids.sort_by_key(|grid| (grid.name.starts_with("__pet_"), std::cmp::Reverse(grid.rulers.len().min(2))));
    Ok(grids)
}

pub(super) fn use_of(direction: Direction) -> Use {
    match direction {
        Direction::Read => Use::Read,
        Direction::Write => Use::Write,
        Direction::Unknown | Direction::Kill => Use::Unknown,
    }
}

/// Returns the axes of a histogram that has one count for each cell, where the subscripts are the dimensions from `first` on.
pub(super) fn axes(rulers: &[Ruler], first: usize) -> Vec<Axis> {
    (first..)
        .zip(rulers)
        .map(|(dim, ruler)| Axis { dim, first: ruler.first, bin: ruler.bin, cells: ruler.cells() })
        .collect()
}

fn grid(array: &Array, values: &Bindings, references: &[&BoundAccess]) -> Result<Grid> {
    let extent = array.extent.bind(values)?;
    let exact = Vec::from_iter(references.iter().copied().filter(|reference| !reference.is_data_dependent));
    let (mut rulers, mut sizes) = (Vec::new(), Vec::new());
    for dim in 0..extent.dims() {
        let (declared, touched) = (bounds(&extent, dim)?, touched_bounds(references, dim)?.unwrap_or_default());
        let known =
            if exact.len() < references.len() { touched_bounds(&exact, dim)?.unwrap_or_default() } else { touched };
        rulers.push(window(declared, touched, known));
        let ends =
            [0, 1].map(|end| declared[end].or(touched[end].map(|value| if end == 0 { value.min(0) } else { value })));
        sizes.push(
            ends[0].zip(ends[1]).map_or("?".into(), |(first, last)| words::number(last as f64 - first as f64 + 1.0)),
        );
    }
    bin(&mut rulers);
    let mut cells = vec![Cell::default(); rulers.iter().map(Ruler::cells).product()];
    for BoundAccess { pairs, direction, .. } in references {
        let counts = pairs.wrap().histogram(&axes(&rulers, pairs.input().dims()))?;
        for (cell, count) in cells.iter_mut().zip(counts) {
            let total = &mut cell.counts[use_of(*direction) as usize];
            *total = total.saturating_add(count.to_f64() as u64);
        }
    }
    Ok(Grid {
        array: array.name.clone(),
        name: array.display_name(),
        pattern: array.element(&vec!['\0'; rulers.len()]).split('\0').map(String::from).collect(),
        size: sizes.join(" × "),
        notes: notes(&rulers)
            .into_iter()
            .chain(array.is_column_major.then(|| "Stored column by column.".into()))
            .collect(),
        is_approximate: references.iter().any(|reference| !reference.is_certain),
        rulers,
        cells,
    })
}

/// Chooses the values of one subscript to show: all that are declared, unless the program touches only a small part of
/// them. Where the `touched` values have no end, the window holds those that are `known` not to depend on data.
fn window(declared: Bounds, touched: Bounds, known: Bounds) -> Ruler {
    let near = |end: Option<i64>| end.filter(|end| end.unsigned_abs() < FARTHEST as u64);
    let [declared, touched, known] = [declared, touched, known].map(|ends| ends.map(near));
    let (first, last) = match touched {
        [Some(first), Some(last)] => (first, last),
        [first, last] => {
            let first =
                first.or(last.map(|last| last.min(0) + 1 - OPEN_LENGTH)).unwrap_or(known[0].unwrap_or(0).min(0));
            (first, last.unwrap_or(known[1].unwrap_or(first).max(first + OPEN_LENGTH - 1)))
        }
    };
    let slack = (last - first + 1).max(OPEN_LENGTH);
    let first = declared[0].or(Some(0)).filter(|start| (0..=slack).contains(&(first - start))).unwrap_or(first);
    let last = declared[1].filter(|end| (0..=slack).contains(&(end - last))).unwrap_or(last);
    let is_cut = [(0, first), (1, last)].map(|(end, shown)| match declared[end] {
        Some(declared) => declared != shown,
        None => touched[end].is_none(),
    });
    Ruler { first, last, bin: 1, is_cut }
}

/// Puts several elements into a cell, doubling along the subscript with the most cells until they are few enough.
fn bin(rulers: &mut [Ruler]) {
    let cells = |rulers: &[Ruler]| rulers.iter().map(Ruler::cells).fold(1, usize::saturating_mul);
    for ruler in rulers.iter_mut() {
        ruler.bin = ((ruler.last - ruler.first) as u64 / MOST_CELLS_ALONG as u64 + 1).next_power_of_two() as i64;
    }
    let outer = rulers.len().saturating_sub(2);
    for (dims, most) in [(outer, MOST_PLANES), (rulers.len(), MOST_CELLS)] {
        while cells(&rulers[..dims]) > most
            && let Some(finest) = rulers[..dims].iter_mut().rev().max_by_key(|ruler| ruler.cells())
        {
            finest.bin *= 2;
        }
    }
}

fn notes(rulers: &[Ruler]) -> Vec<String> {
    let product = |part: fn(&Ruler) -> i64| {
        Vec::from_iter(rulers.iter().map(|ruler| words::number(part(ruler) as f64))).join(" × ")
    };
    let clipped = rulers.iter().any(|ruler| ruler.is_cut.contains(&true));
    let clipped = clipped.then(|| format!("{} shown", product(|ruler| ruler.last - ruler.first + 1)));
    let binned = rulers.iter().any(|ruler| ruler.bin > 1).then(|| format!("{} to a cell", product(|ruler| ruler.bin)));
    clipped.into_iter().chain(binned).collect()
}
