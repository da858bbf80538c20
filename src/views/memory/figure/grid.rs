//! The cells of one array. A cell shows one element or, in a large array, a bin of neighbouring elements.

use serde::{Deserialize, Serialize};

use crate::explain::words;
use crate::scene::target::Target;

/// The way in which an element is accessed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    Read,
    Write,
    /// The input lists the access without saying whether it reads or writes.
    Unknown,
}

/// How an element stands with the simulated cache. The variants are ordered by importance, and a cell of several
/// elements shows the greatest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Presence {
    #[default]
    Absent,
    Cached,
    Hit,
    Miss,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cell {
    /// The number of accesses in the whole run, indexed by [`Use`]. A count that is too large or infinite is
    /// `u64::MAX`.
    pub counts: [u64; 3],
    /// Whether the selected or running instances access the cell, indexed by [`Use`].
    pub marks: [bool; 3],
    /// At least one of the marked accesses happens whatever the data is.
    pub is_certain: bool,
    pub presence: Presence,
}

impl Cell {
    pub fn is_marked(&self) -> bool {
        self.marks.contains(&true)
    }
}

/// The range of one subscript that is shown. Each cell covers `bin` consecutive values of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Ruler {
    pub first: i64,
    pub last: i64,
    pub bin: i64,
    /// Whether the array goes on below `first`, and whether it goes on above `last`.
    pub is_cut: [bool; 2],
}

impl Ruler {
    pub fn cells(&self) -> usize {
        ((self.last - self.first) / self.bin + 1) as usize
    }

    fn values(&self, cell: usize) -> (i64, i64) {
        let first = self.first + cell as i64 * self.bin;
        (first, self.last.min(first + self.bin - 1))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Grid {
    /// The array's internal name, which targets use.
    pub array: String,
    /// The name as the program writes it, such as `p.x`.
    pub name: String,
    /// The pieces of text around an element's subscripts. For `p[i].x[j]` they are `p[`, `].x[` and `]`.
    pub pattern: Vec<String>,
    /// The array's size as text, such as `8 × 8`.
    pub size: String,
    /// Remarks under the title that say how the array is clipped or binned.
    pub notes: Vec<String>,
    /// Some accesses depend on data, so that the counts are upper bounds.
    pub is_approximate: bool,
    pub rulers: Vec<Ruler>,
    /// The cells in row-major order.
    pub cells: Vec<Cell>,
}

impl Grid {
    /// Returns a subscript's ruler, counting from the last subscript, which is 0.
    pub(super) fn ruler_from_end(&self, back: usize) -> Option<&Ruler> {
        self.rulers.iter().rev().nth(back)
    }

    pub(super) fn columns(&self) -> usize {
        self.ruler_from_end(0).map_or(1, Ruler::cells)
    }

    pub(super) fn rows(&self) -> usize {
        self.ruler_from_end(1).map_or(1, Ruler::cells)
    }

    pub(super) fn planes(&self) -> usize {
        self.cells.len() / (self.rows() * self.columns())
    }

    pub fn cell_of(&self, index: &[i64]) -> Option<usize> {
        let step = |outer: usize, (ruler, value): (&Ruler, &i64)| {
            let is_shown = (ruler.first..=ruler.last).contains(value);
            is_shown.then(|| outer * ruler.cells() + ((value - ruler.first) / ruler.bin) as usize)
        };
        self.rulers.iter().zip(index).try_fold(0, step).filter(|_| index.len() == self.rulers.len())
    }

    /// Returns the first and the last value of each subscript in a cell.
    pub fn values(&self, mut cell: usize) -> Vec<(i64, i64)> {
        let mut values = vec![(0, 0); self.rulers.len()];
        for (ruler, values) in self.rulers.iter().zip(&mut values).rev() {
            (*values, cell) = (ruler.values(cell % ruler.cells()), cell / ruler.cells());
        }
        values
    }

    pub(super) fn elements(&self, cell: usize) -> f64 {
        if self.rulers.iter().all(|ruler| ruler.bin == 1) {
            return 1.0;
        }
        self.values(cell).iter().map(|(first, last)| (last - first + 1) as f64).product()
    }

    /// Returns the element that a click on the cell selects, which is the cell's first.
    pub(super) fn target(&self, cell: usize) -> Target {
        Target::Element { array: self.array.clone(), index: self.values(cell).iter().map(|values| values.0).collect() }
    }

    /// Returns each subscript of a cell as text: `3`, or `0…15` for a bin.
    fn subscripts(&self, cell: usize) -> Vec<String> {
        let text =
            |(first, last): (i64, i64)| if first == last { first.to_string() } else { format!("{first}…{last}") };
        self.values(cell).into_iter().map(text).collect()
    }

    /// Returns the leading subscripts, which all cells of a plane share, such as `[2]`.
    pub(super) fn plane_label(&self, plane: usize) -> String {
        let subscripts = self.subscripts(plane * self.rows() * self.columns());
        subscripts.iter().rev().skip(2).rev().flat_map(|subscript| ["[", subscript, "]"]).collect()
    }

    pub(super) fn tooltip(&self, cell: usize) -> String {
        let subscripts = self.subscripts(cell).into_iter().chain([String::new()]);
        let mut lines =
            vec![self.pattern.iter().zip(subscripts).map(|(text, subscript)| text.clone() + &subscript).collect()];
        let Cell { counts, marks, is_certain, presence } = &self.cells[cell];
        let uses = ["read", "written", "touched"].into_iter().zip(marks).filter(|(_, is_marked)| **is_marked);
        let uses = words::listed(&Vec::from_iter(uses.map(|(verb, _)| verb)));
        lines.extend((!uses.is_empty()).then(|| if *is_certain { uses } else { format!("may be {uses}") }));
        lines.extend([None, Some("in the cache"), Some("a hit"), Some("a miss")][*presence as usize].map(String::from));
        let nouns = [["read", "reads"], ["write", "writes"], ["access", "accesses"]];
        let totals = counts.iter().zip(nouns).filter(|(count, _)| **count > 0).map(|(&count, nouns)| match count {
            u64::MAX => format!("countless {}", nouns[1]),
            _ => format!("{} {}", words::number(count as f64), nouns[usize::from(count > 1)]),
        });
        lines.push(match words::listed(&Vec::from_iter(totals)) {
            totals if totals.is_empty() => "never accessed".to_owned(),
            totals => format!("{}{totals} in the whole run", if self.is_approximate { "at most " } else { "" }),
        });
        lines.join("\n")
    }
}
