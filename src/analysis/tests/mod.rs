//! Tests of the analyses together, from the text to the verdict.

mod examples;
mod offsets;
mod optimiser;
pub(crate) mod programs;
mod properties;
mod scripts;
mod vectors;

use super::legality::legality_verdict;
use crate::document::Document;
use crate::explain;
use crate::explain::badge::Badge;
use crate::session::Session;

const GAUSS_SEIDEL: &str = "for (int i = 1; i < N; i++) for (int j = 1; j < N; j++)
    S: A[i][j] = A[i - 1][j] + A[i][j - 1];";
pub(crate) const SCALED_PRODUCT: &str = "for (int i = 0; i < N; i++) {
    for (int j = 0; j < N; j++) S: C[i][j] *= b;
    for (int k = 0; k < N; k++) for (int j = 0; j < N; j++) T: C[i][j] += A[i][k] * B[k][j];
}";

/// As pet gives two nested loops whose counters are declared outside them.
pub(crate) const WITH_COUNTERS: &str = include_str!("counters.scop");

pub(crate) fn document(text: &str, steps: &str) -> Document {
    Document { steps: steps.replace(';', "\n"), ..Document::new(text) }
}

pub(crate) fn session(text: &str, steps: &str) -> Session {
    Session::new(&document(text, steps))
}

fn legality_badge(session: &Session) -> Badge {
    explain::legality::badge(&legality_verdict(session))
}
