//! Pictures from their texts, checked against the loops that they stand for.

mod arrows;
mod first_pictures;
mod marks;
mod page;
mod scenes;

use super::assemble::whole_figure;
use super::compute::*;
use super::data::{Arrow, IteratorValue, Layer, Mark, Spot};
use super::figure::DomainFigure;
use super::settings::*;
use crate::document::Document;
use crate::scene::target::Target;
use crate::scene::{Figure, Frame, Scene, Shape};
use crate::session::{Query, Session};

const TRIANGLE: &str = "for (i = 0; i < N; i++) for (j = 0; j <= i; j++) S: A[i][j] = A[i-1][j] + A[i][j-1];";
const SWEEP: &str = "for (i = 1; i < N; i++) for (j = 1; j < N; j++) S: A[i][j] = A[i-1][j] + A[i][j-1];";
const PRODUCT: &str = "for (i = 0; i < N; i++) for (j = 0; j < N; j++) {
    Z: C[i][j] = 0;
    for (k = 0; k < N; k++) S: C[i][j] += A[i][k] * B[k][j];
}";

/// The picture chooses no nest or slices of its own. `first_pictures` tests those choices.
fn document(text: &str, size: i64, change: impl FnOnce(&mut Document)) -> Document {
    let mut document = Document::new(text);
    document.parameters.extend(text.contains('N').then(|| ("N".to_owned(), size)));
    document.view.as_written = true;
    change(&mut document);
    document
}

fn drawn(document: &Document) -> DomainFigure {
    whole_figure(&Session::new(document), &document.view.domain, &document.focus()).unwrap()
}

fn plain(text: &str, size: i64) -> DomainFigure {
    drawn(&document(text, size, |_| {}))
}

fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

fn instance(statement: &str, point: &[i64]) -> Option<Target> {
    Some(Target::Instance { statement: statement.to_owned(), point: point.to_vec() })
}

fn spots(layer: &Layer) -> Vec<Spot> {
    layer.cells.iter().map(|cell| cell.at).collect()
}

fn frame(width: f32, height: f32) -> Frame {
    Frame { width, height, ..Frame::default() }
}

fn texts(scene: &Scene) -> Vec<&str> {
    scene
        .shapes
        .iter()
        .filter_map(|shape| if let Shape::Text { text, .. } = shape { Some(text.as_str()) } else { None })
        .collect()
}

/// All that is written in the picture, as one line.
fn writing(figure: &DomainFigure) -> String {
    texts(&figure.scene(&frame(800.0, 600.0))).join(" ")
}
