//! Intersection and difference of unions of pieces.

use super::Piece;
use crate::poly::Result;

pub(crate) fn intersect(left: &[Piece], right: &[Piece]) -> Result<Vec<Piece>> {
    let mut pieces = Vec::new();
    for a in left {
        for b in right {
            let both = match (a.is_unconstrained(), b.is_unconstrained()) {
                (true, _) => Some(b.clone()),
                (_, true) => Some(a.clone()),
                _ if a.is_disjoint(b)? => None,
                _ => {
                    let mut both = a.clone().and(b);
                    both.normalise()?.then_some(both)
                }
            };
            if let Some(both) = both {
                both.add_to(&mut pieces);
            }
        }
    }
    Ok(pieces)
}

/// Pieces that come from one piece of `left` do not overlap.
pub(crate) fn subtract(left: &[Piece], right: &[Piece]) -> Result<Vec<Piece>> {
    let mut pieces = left.to_vec();
    for removed in right {
        for piece in std::mem::take(&mut pieces) {
            cut_away(piece, removed, &mut pieces)?;
        }
    }
    Ok(pieces)
}

pub(crate) fn is_subset(left: &[Piece], right: &[Piece]) -> Result<bool> {
    // Depth first, to stop at the first point that is left over.
    let mut open: Vec<(Piece, usize)> =
        left.iter().filter(|piece| !right.contains(piece)).map(|piece| (piece.clone(), 0)).collect();
    while let Some((piece, next)) = open.pop() {
        let Some(removed) = right.get(next) else { return Ok(false) };
        let mut rest = Vec::new();
        cut_away(piece, removed, &mut rest)?;
        open.extend(rest.into_iter().map(|piece| (piece, next + 1)));
    }
    Ok(true)
}

pub(crate) fn disjoint(pieces: &[Piece]) -> Result<Vec<Piece>> {
    let mut result = Vec::new();
    for position in 0..pieces.len() {
        result.extend(subtract(&pieces[position..=position], &pieces[..position])?);
    }
    Ok(result)
}

/// Adds `piece \ removed` to `result`: for each constraint of `removed`, the points for which it is the first to fail.
fn cut_away(piece: Piece, removed: &Piece, result: &mut Vec<Piece>) -> Result<()> {
    if piece.is_disjoint(removed)? {
        result.push(piece);
        return Ok(());
    }
    let mut inside = piece;
    for boundary in inside.adopt(removed).half_spaces() {
        if inside.rows.inequalities.iter().any(|row| row.plainly_implies(&boundary)) {
            continue;
        }
        if !inside.excludes(Some(boundary.complement()))? {
            let mut outside = inside.clone();
            outside.rows.inequalities.push(boundary.complement());
            outside.normalise()?;
            result.push(outside);
            inside.rows.inequalities.push(boundary);
        }
    }
    Ok(())
}
