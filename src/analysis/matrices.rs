//! The transformation of each statement as a matrix, and what it does to each distance vector.

use itertools::Itertools;
use presburger::{Aff, Atom, Int, Style};
use serde::{Deserialize, Serialize};

use super::dependences::source_dependences;
use super::schedule::flat_schedule;
use crate::budget::{self, PROOF};
use crate::scop::deps::{DependenceKind, Dependences, Distance, LocatedPairs};
use crate::scop::{FlatSchedule, LoopId, Place, Wanted};
use crate::session::{Result, Session};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Transformation {
    pub matrices: Vec<Matrix>,
    pub vectors: Vec<MappedVector>,
}

/// The new loops of some statements in terms of their old ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Matrix {
    pub statements: Vec<String>,
    /// What each old loop runs over, outermost first. That is `−i` for one that counts down.
    pub columns: Vec<String>,
    pub rows: Vec<MatrixRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MatrixRow {
    /// The name of the new loop.
    pub name: String,
    pub coefficients: Vec<Int>,
    /// What is not linear in the old loops, such as a shift or the floor of a tile loop. It is empty for zero.
    pub rest: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MappedVector {
    pub kind: DependenceKind,
    pub array: String,
    pub source: String,
    pub sink: String,
    pub before: Distance,
    pub after: Distance,
    /// Some sink now runs before its source.
    pub is_reversed: bool,
}

pub(crate) fn transformation(session: &Session) -> Result<Transformation> {
    let (old, new) = (source_dependences(session)?, flat_schedule(session)?);
    let mut matrices: Vec<Matrix> = Vec::new();
    for place in new.places.iter().filter(|place| !place.is_bookkeeping && !place.loops.is_empty()) {
        let matrix = matrix(&old, &new, place);
        match matrices.iter_mut().find(|it| (&it.columns, &it.rows) == (&matrix.columns, &matrix.rows)) {
            Some(same) => same.statements.extend(matrix.statements),
            None => matrices.push(matrix),
        }
    }
    Ok(Transformation { matrices, vectors: budget::within(PROOF, || vectors(&old, &new))? })
}

fn matrix(old: &Dependences, new: &FlatSchedule, place: &Place) -> Matrix {
    let (statement, depth) = (&old.scop.statements[place.statement], place.instances.dims());
    let names = statement.domain.dim_names();
    // If the old loops are not simply the iterators in some order and direction, the columns are the iterators.
    let signed =
        |value: &Aff| (0..depth).cartesian_product([1, -1]).find(|&(dim, sign)| *value == Aff::dim(dim) * sign);
    let before = old.order.places.iter().find(|before| before.statement == place.statement && before.is_whole);
    let columns = (before.and_then(|before| before.values.iter().map(signed).collect::<Option<Vec<_>>>()))
        .filter(|columns| columns.iter().map(|column| column.0).sorted().eq(0..depth))
        .unwrap_or_else(|| (0..depth).map(|dim| (dim, 1)).collect());
    let row = |(id, value): (&LoopId, &Aff)| {
        let others = value.terms().iter().filter(|(atom, _)| !matches!(atom, Atom::Dim(_))).cloned();
        let rest = Some(Aff::from_terms(others, value.constant_term().clone())).filter(|rest| *rest != Aff::default());
        MatrixRow {
            name: new.loops[id].name.clone(),
            coefficients: columns.iter().map(|&(dim, sign)| value.coefficient(&Atom::Dim(dim)) * sign).collect(),
            rest: rest.map(|rest| rest.text(&names, Style::Math)).unwrap_or_default(),
        }
    };
    Matrix {
        statements: vec![statement.name.clone()],
        rows: place.loops.iter().zip(&place.values).map(row).collect(),
        columns: columns.iter().map(|&(dim, sign)| (Aff::dim(dim) * sign).text(&names, Style::Math)).collect(),
    }
}

fn vectors(old: &Dependences, new: &FlatSchedule) -> Result<Vec<MappedVector>> {
    let mut vectors = Vec::new();
    for dependence in old.memory().iter().filter(|dependence| old.is_between_computations(dependence)) {
        if !old.occurs(&dependence.pairs)? {
            continue;
        }
        let mut is_reversed = false;
        for LocatedPairs { places, pairs } in dependence.locate_in(new)? {
            for backward in new.split_by_order(&pairs, places, Wanted::Backward)?.backward {
                is_reversed |= old.occurs(&backward.pairs)?;
            }
        }
        let vector = MappedVector {
            kind: dependence.kind,
            array: old.scop.arrays[dependence.array].display_name(),
            source: old.scop.statements[dependence.source].name.clone(),
            sink: old.scop.statements[dependence.sink].name.clone(),
            before: old.distance(dependence)?,
            after: old.distance_under(new, dependence)?,
            is_reversed,
        };
        if (is_reversed || !vector.before.is_empty() || !vector.after.is_empty()) && !vectors.contains(&vector) {
            vectors.push(vector);
        }
    }
    vectors.sort_by_key(|vector| (!vector.is_reversed, vector.kind));
    Ok(vectors)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Document;

    fn after(steps: &str) -> Transformation {
        let text = "for (i = 1; i < n; i++) for (j = n; j > 0; j--) A[i][j] = A[i - 1][j - 1];";
        transformation(&Session::new(&Document { steps: steps.into(), ..Document::new(text) })).unwrap()
    }

    #[test]
    fn the_matrix_times_the_old_vector_is_the_new_one() {
        for (steps, is_reversed) in [("interchange i j", true), ("skew j i", false), ("reverse j\nskew i j 2", false)] {
            let Transformation { matrices, vectors } = after(steps);
            assert_eq!(matrices[0].columns, ["i", "−j"]);
            assert_eq!(
                (vectors[0].before.to_string(), vectors[0].is_reversed),
                ("(1, -1)".into(), is_reversed),
                "{steps}"
            );
            let product = matrices[0].rows.iter().map(|row| &row.coefficients[0] - &row.coefficients[1]);
            assert_eq!(vectors[0].after.to_string(), format!("({})", product.format(", ")), "{steps}");
        }
    }

    #[test]
    fn a_tile_loop_is_no_linear_row() {
        let row = after("tile i 4").matrices[0].rows[0].clone();
        assert!(row.coefficients.iter().all(Int::is_zero) && row.rest.contains("floor(i/4)"), "{row:?}");
    }
}
