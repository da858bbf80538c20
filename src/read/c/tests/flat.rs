//! Tests of flat subscripts, which are read as several only where that cannot change a dependence.

use std::collections::HashMap;

use fastrand::Rng;

use super::{read, scop, values};
use crate::scop::Direction;

/// Returns what the note on the first flat subscript says that it is read as.
fn reading(body: &str) -> Option<String> {
    let loops = "for (k = 0; k < l; k++) for (i = 0; i < m; i++) for (j = 0; j < n; j++)";
    let notes = read(&format!("{loops} {{ {body} }}")).diagnostics;
    notes.iter().find_map(|note| Some(note.message.split_once("is read as `")?.1.split('`').next()?.to_owned()))
}

#[test]
fn a_subscript_is_split_where_the_bounds_prove_it_or_a_caller_can_promise_it() {
    for (body, expected) in [
        ("A[i * n + j] = 0;", "A[i][j]"),
        ("A[i + m * j] = 0;", "A[j][i]"),
        ("A[(k * m + i) * n + j] = A[0];", "A[k][i][j]"),
        ("A[k * m * n + (i + 1) * n - 1 - j] = 0;", "A[k][i][n - j - 1]"),
        ("A[i * (n + 2) + j] = A[(i + 1) * (n + 2) + j + 1];", "A[i + 1][j + 1]"),
        ("A[3 * (i * n + j) + 2] = 0;", "A[i][j][2]"),
        ("int at = i * n; A[at + j] = 0;", "A[i][j]"),
        ("A[first + i * n + j] = 0;", "A[i][j]"),
        ("A[i * lda + j] = 0;", "A[i][j]"),
        ("A[p * q + j] = 0;", "A[j]"),
        ("s->pixel[i * n + j].red = 0;", "s.pixel[i][j]"),
    ] {
        assert_eq!(reading(body).as_deref(), Some(expected), "{body}");
    }
    for body in [
        "A[i * n + j] = A[i * n + j - 1];",
        "A[i * n + j] = A[j * m + i];",
        "A[i * n + 2 * j] = 0;",
        "A[i * j] = 0;",
        "double t[99]; t[i * n + j] = 0;",
        "A[first + i * n + j] = A[i * n + j];",
        "int at = i * n; if (x[j]) at = 0; A[at + j] = 0;",
    ] {
        assert_eq!(reading(body), None, "{body}");
    }
}

#[test]
fn two_accesses_have_the_same_indices_exactly_if_they_have_the_same_flat_subscript() {
    let (mut split, mut flat) = (0, 0);
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let (margin, padding) = (rng.i64(0..3), rng.i64(0..3));
        // Each access is `A[(i + row) * (n + padding) + sign * j + column + whole * n]`.
        let accesses = [(); 2].map(|()| {
            let whole = rng.i64(0..4) / 3;
            (rng.i64(-1..2), 1 - 2 * whole, rng.i64(-1..2), whole)
        });
        let [write, read] = accesses.map(|(row, sign, column, whole)| {
            format!("A[(i + {row}) * (n + {padding}) + {sign} * j + {column} + {whole} * n]")
        });
        let text = format!("for (i = 0; i < m; i++) for (j = {margin}; j < n - {margin}; j++) {write} = {read};");
        let scop = scop(&text);
        let statement = &scop.statements[0];
        if scop.proviso.is_some() {
            flat += 1;
            continue;
        }
        split += 1;
        for n in [1, 2, 6] {
            let (mut by_indices, mut by_subscript) = (HashMap::new(), HashMap::new());
            for (direction, (row, sign, column, whole)) in [Direction::Write, Direction::Read].into_iter().zip(accesses)
            {
                let relation =
                    statement.touched(direction).next().unwrap().bind(&values(&[("m", 3), ("n", n)])).unwrap();
                let points = relation.wrap().points_i64(1000).unwrap();
                assert_eq!(points.len() as i64, 3 * (n - 2 * margin).max(0), "{text}");
                for point in points {
                    let (subscript, indices) =
                        ((point[0] + row) * (n + padding) + sign * point[1] + column + whole * n, point[2..].to_vec());
                    assert_eq!(*by_indices.entry(indices.clone()).or_insert(subscript), subscript, "{text}");
                    assert_eq!(*by_subscript.entry(subscript).or_insert(indices.clone()), indices, "{text}");
                }
            }
        }
    }
    assert!(split > 40 && flat > 10, "{split} split, {flat} flat");
}
