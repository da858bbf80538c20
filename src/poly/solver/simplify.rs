//! Shorter descriptions of the same points: fewer constraints, fewer pieces.

use super::{Piece, Polyhedron, Row};
use crate::poly::{Int, Result};

pub(crate) fn simplify(pieces: &[Piece]) -> Result<Vec<Piece>> {
    let mut done: Vec<Piece> = Vec::new();
    for piece in pieces {
        let mut piece = minimal(piece.clone())?;
        let (mut position, mut place) = (0, done.len());
        while position < done.len() {
            if let Some(merged) = merge(&done[position], &piece)? {
                done.remove(position);
                (piece, place, position) = (minimal(merged)?, place.min(position), 0);
            } else {
                position += 1;
            }
        }
        done.insert(place.min(done.len()), piece);
    }
    Ok(done)
}

pub(crate) fn gist(pieces: &[Piece], context: &[Piece]) -> Result<Vec<Piece>> {
    if pieces.len() > 1 && !context.is_empty() && super::is_subset(context, pieces)? {
        return Ok(vec![Piece::universe(pieces[0].visible())]);
    }
    let mut result = Vec::new();
    for piece in pieces {
        let mut is_relevant = false;
        for part in context {
            is_relevant = is_relevant || !piece.is_disjoint(part)?;
        }
        if is_relevant {
            let mut piece = piece.clone();
            piece.normalise()?;
            let piece = without_implied(piece, context)?;
            if piece.is_unconstrained() {
                return Ok(vec![piece]);
            }
            if !result.contains(&piece) {
                result.push(piece);
            }
        }
    }
    Ok(result)
}

pub(crate) fn hull(pieces: &[Piece]) -> Result<Option<Piece>> {
    if pieces.len() < 2 {
        return Ok(pieces.first().cloned());
    }
    let (mut hull, parts) = in_one_frame(pieces);
    let solids: Vec<Polyhedron> = parts.iter().map(|rows| hull.lifted().and(rows)).collect();
    'rows: for row in parts.iter().flat_map(Polyhedron::half_spaces) {
        for solid in &solids {
            if !solid.implies(&row)? {
                continue 'rows;
            }
        }
        hull.rows.inequalities.push(row);
    }
    minimal(hull).map(Some)
}

/// The piece with its hidden equalities in the open and no redundant constraint.
fn minimal(mut piece: Piece) -> Result<Piece> {
    piece.normalise()?;
    let solid = piece.lifted();
    let mut interior = solid.clone();
    interior.inequalities[..piece.rows.inequalities.len()].iter_mut().for_each(|row| row.constant -= 1);
    if interior.is_empty()? {
        for position in (0..piece.rows.inequalities.len()).rev() {
            if solid.implies(&piece.rows.inequalities[position].negated())? {
                piece.rows.equalities.push(piece.rows.inequalities.remove(position));
            }
        }
        piece.normalise()?;
    }
    let everywhere = [Piece::universe(piece.visible())];
    without_implied(piece, &everywhere)
}

/// Drops the constraints that the others imply within `context`, trying first those on floors and inner variables.
fn without_implied(mut piece: Piece, context: &[Piece]) -> Result<Piece> {
    let surroundings: Vec<Polyhedron> = context.iter().map(|part| piece.unconstrained().and(part).lifted()).collect();
    let is_implied = |others: &Polyhedron, row: &Row| {
        for surrounding in &surroundings {
            if !Polyhedron::have_no_common_point(surrounding.variables, &[others, surrounding], &[row.complement()])? {
                return Ok(false);
            }
        }
        Ok(true)
    };
    let rows = &mut piece.rows;
    rows.inequalities.sort_by_cached_key(|row| {
        (row.last_involved(), row.involved().count(), row.coefficients.iter().map(Int::abs).sum::<Int>())
    });
    for position in (0..rows.inequalities.len()).rev() {
        let row = rows.inequalities.remove(position);
        if !is_implied(rows, &row)? {
            rows.inequalities.insert(position, row);
        }
    }
    for _ in 0..rows.equalities.len() {
        let row = rows.equalities.remove(0);
        if !(is_implied(rows, &row)? && is_implied(rows, &row.negated())?) {
            rows.equalities.push(row);
        }
    }
    piece.drop_unused_floors();
    Ok(piece)
}

/// The union as one piece, if the constraints of each that hold for the other describe it.
fn merge(first: &Piece, second: &Piece) -> Result<Option<Piece>> {
    let (mut merged, parts) = in_one_frame(&[first.clone(), second.clone()]);
    let frame = merged.lifted();
    let boundaries: Vec<Vec<Row>> = parts.iter().map(Polyhedron::half_spaces).collect();
    let mut touching = frame.clone();
    touching.inequalities.extend(boundaries.iter().flatten().map(|row| row.clone().plus(1)));
    if touching.is_empty()? {
        return Ok(None);
    }
    let mut crossed = [Vec::new(), Vec::new()];
    for (side, piece) in [first, second].into_iter().enumerate() {
        let other = frame.clone().and(&parts[1 - side]);
        for row in &boundaries[side] {
            if other.implies(row)? {
                merged.rows.inequalities.push(row.clone());
                continue;
            }
            let relaxed = row.clone().plus(1);
            if other.implies(&relaxed)? {
                merged.rows.inequalities.push(relaxed);
            }
            crossed[side].push(row.complement());
        }
        if crossed[side].is_empty() {
            return Ok(Some(piece.clone()));
        }
    }
    let candidate = merged.lifted();
    for outside_first in &crossed[0] {
        let beyond = candidate.with_inequality(outside_first.clone());
        for outside_second in &crossed[1] {
            if !beyond.excludes(outside_second.clone())? {
                return Ok(None);
            }
        }
    }
    Ok(Some(merged))
}

/// An unconstrained piece with the floors of all `pieces`, and the rows of each over its variables.
fn in_one_frame(pieces: &[Piece]) -> (Piece, Vec<Polyhedron>) {
    let mut frame = pieces[0].unconstrained();
    for piece in pieces.iter().filter(|piece| !piece.floors.is_empty()) {
        frame.adopt(piece);
    }
    let parts = pieces.iter().map(|piece| frame.adopt(piece)).collect();
    (frame, parts)
}
