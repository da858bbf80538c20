//! Draws a program with large constant bounds at a small size.
//!
//! `for (i = 0; i < 1000; i++)` would be a solid block. So each such constant gets a slider, and pictures are of the text
//! with the slider's value in the constant's place. That text is a program too, and its pictures are exact for it. Verdicts
//! and counts never see it.
//!
//! Numbers that lie close together, as `100` and `99` do in `A[100]` and `i < 99`, share a slider and keep their difference.

use std::cmp::Reverse;
use std::rc::Rc;

use itertools::Itertools;
use presburger::Atom;

use super::model::slider_values;
use super::program::{first_scop, reading};
use super::schedule::{scheduled_scop, shrinking_tiles};
use crate::budget::PICTURE;
use crate::read::{self, Purpose, SizeLiteral};
use crate::scop::Scop;
use crate::session::{Result, Session, StandIn};

/// Numbers that differ by at most this much are taken to be the same size.
const NEAR: u64 = 3;
const MOST_SLIDERS: usize = 8;
/// A larger number is the limit of a type, and not a size.
const LARGEST: i64 = 1 << 30;

/// A large constant, with the places in the text that follow its slider.
pub(crate) struct LargeConstant {
    /// The name that is defined as the constant, or else its digits.
    pub name: String,
    pub written: i64,
    pub start: i64,
    pub least: i64,
    /// A bound that is a multiple of a loop's step has to stay one, or the last tile would run out of its array.
    pub step: i64,
    purpose: Purpose,
    /// Each with its difference from the constant.
    literals: Vec<(crate::source::Span, i64)>,
}

/// Returns the constants that get sliders. There are none if the program would not survive their replacement.
pub(crate) fn large_constants(session: &Session) -> Result<Rc<Vec<LargeConstant>>> {
    session.cached(PICTURE, (), |session, ()| {
        if !session.is_fitted() || !session.stand_ins().is_empty() {
            return Ok(Vec::new());
        }
        let scop = first_scop(session)?;
        let (bounds, depth) = (domain_constants(&scop), scop.depth());
        let drawable = scop.drawable_length();
        let large = bounds.into_iter().filter(|&bound| drawable <= bound && bound < LARGEST).collect_vec();
        if large.is_empty() {
            return Ok(Vec::new());
        }
        let literals = read::size_literals(session.text(), reading(session).format, &scop, &large);
        let constants = with_start_values(grouped(&literals, &large, drawable), &literals, depth);
        let starts = constants.iter().map(|constant| constant.start).collect_vec();
        let survives = |small: &Session| first_scop(small).is_ok_and(|small| has_same_statements(&scop, &small));
        Ok(if !constants.is_empty() && replaced(session, &constants, &starts, survives) {
            constants
        } else {
            Vec::new()
        })
    })
}

/// Runs `draw` on the program at the size of its sliders. A step or a pasted schedule may not fit that program, and then
/// the one as written is drawn.
pub(crate) fn at_picture_size<T>(session: &Session, draw: impl Fn(&Session) -> T) -> T {
    let draw = |session: &Session| {
        if has_only_part_of_a_tile(session) { session.with_drawn_tiles(&draw) } else { draw(session) }
    };
    let constants = large_constants(session).unwrap_or_default();
    let values = constants.iter().map(|constant| constant.value(session)).collect_vec();
    if constants.iter().map(|constant| constant.written).eq(values.iter().copied()) {
        return draw(session);
    }
    replaced(session, &constants, &values, |small| scheduled_scop(small).is_ok().then(|| draw(small)))
        .unwrap_or_else(|| draw(session))
}

/// Tells whether the picture is so small that tiles of their real size would not show.
fn has_only_part_of_a_tile(session: &Session) -> bool {
    const LARGEST_SIZE: i64 = 64;
    let is_small = || -> Result<bool> {
        let mut sizes = domain_constants(&*first_scop(session)?).into_iter().filter(|&bound| bound < LARGEST);
        let are_values_small = slider_values(session)?.values().all(|value| value.abs() <= LARGEST_SIZE.into());
        Ok(are_values_small && sizes.all(|size| size <= LARGEST_SIZE))
    };
    !shrinking_tiles(session).is_empty() && is_small().unwrap_or(false)
}

impl LargeConstant {
    pub fn value(&self, session: &Session) -> i64 {
        session.chosen_parameters().get(&self.name).map_or(self.start, |&value| value.clamp(self.least, LARGEST))
    }
}

fn replaced<T>(session: &Session, constants: &[LargeConstant], values: &[i64], work: impl FnOnce(&Session) -> T) -> T {
    let changed = constants.iter().zip(values).filter(|(constant, value)| constant.written != **value);
    let edits =
        changed.clone().flat_map(|(it, value)| it.literals.iter().map(move |(span, more)| (span, value + more)));
    let mut text = session.text().to_string();
    for (span, value) in edits.sorted_by_key(|(span, _)| Reverse(span.start)) {
        text.replace_range(span.start..span.end, &value.to_string());
    }
    let stand_ins = changed.map(|(it, &value)| StandIn { name: it.name.clone(), written: it.written, value });
    session.with_text(text.into(), stand_ins.collect(), work)
}

fn domain_constants(scop: &Scop) -> Vec<i64> {
    let own = scop.statements.iter().filter(|statement| !statement.is_bookkeeping());
    let constraints = own.flat_map(|statement| statement.domain.disjuncts()).flatten();
    let bounds = constraints.filter(|it| it.aff.any_atom(&mut |atom| matches!(atom, Atom::Dim(_))));
    bounds.filter_map(|it| it.aff.constant_term().abs().to_i64()).unique().collect()
}

fn has_same_statements(written: &Scop, small: &Scop) -> bool {
    let outline = |scop: &Scop| {
        let statements = scop.statements.iter();
        statements.map(|it| (it.name.clone(), it.domain.dims(), it.domain.is_empty(), it.accesses.len())).collect_vec()
    };
    outline(written) == outline(small) && written.parameters == small.parameters
}

/// Makes a constant of each defined name, and of each number that is not near one of those. The largest comes first.
fn grouped(literals: &[SizeLiteral], bounds: &[i64], drawable: i64) -> Vec<LargeConstant> {
    let is_bound = |literal: &&SizeLiteral| literal.purpose == Some(Purpose::Bound) && literal.value < LARGEST;
    let largest = literals.iter().filter(is_bound).map(|literal| literal.value).max().unwrap_or(0);
    let large = literals.iter().filter(|it| drawable.min(16) < it.value && it.value <= largest + NEAR as i64);
    if largest <= drawable || large.clone().any(|literal| literal.purpose == Some(Purpose::Unknown)) {
        return Vec::new();
    }
    // Of several definitions of a name under `#if`, the one that was read is the nearest to a bound.
    let miss = |literal: &SizeLiteral| bounds.iter().map(|bound| bound.abs_diff(literal.value)).min();
    let order = |it: &&SizeLiteral| {
        (it.name.is_none(), it.purpose.is_none(), it.name.as_ref().map(|_| miss(it)), Reverse(it.value))
    };
    let mut constants: Vec<LargeConstant> = Vec::new();
    for SizeLiteral { span, value, name, purpose } in large.sorted_by_key(order) {
        let fits = |it: &&mut LargeConstant| {
            name.as_ref().map_or(it.written.abs_diff(*value) <= NEAR, |name| *name == it.name)
        };
        match (constants.iter_mut().find(fits), *purpose) {
            (Some(constant), _) => {
                constant.literals.push((*span, if name.is_some() { 0 } else { value - constant.written }));
                constant.purpose = constant.purpose.max(purpose.unwrap_or(Purpose::Offset));
            }
            (None, Some(purpose)) => {
                let name = name.clone().unwrap_or_else(|| value.to_string());
                constants.push(LargeConstant {
                    name,
                    written: *value,
                    start: 0,
                    least: 0,
                    step: 1,
                    purpose,
                    literals: vec![(*span, 0)],
                });
            }
            (None, None) => {}
        }
    }
    constants.sort_by_key(|constant| Reverse(constant.written));
    constants.truncate(MOST_SLIDERS);
    constants
}

/// Bounds keep their order, and leave room for two of the longest step or offset. Large offsets keep their proportion.
fn with_start_values(mut constants: Vec<LargeConstant>, literals: &[SizeLiteral], depth: usize) -> Vec<LargeConstant> {
    const TILE: i64 = 4;
    let is_replaced =
        |literal: &SizeLiteral| constants.iter().flat_map(|it| &it.literals).any(|it| it.0 == literal.span);
    let reach = |literal: &SizeLiteral| match literal.purpose? {
        Purpose::Step if is_replaced(literal) => Some(TILE),
        Purpose::Offset | Purpose::Step => Some(literal.value).filter(|value| (3..=16).contains(value)),
        _ => None,
    };
    let room = 2 * literals.iter().filter_map(reach).max().unwrap_or(0);
    let steps = literals.iter().filter(|literal| literal.purpose == Some(Purpose::Step) && literal.value > 0);
    let steps = steps
        .filter_map(|literal| Some((literal.value, reach(literal).or((literal.value == 2).then_some(2))?)))
        .collect_vec();
    let bounds = constants.iter().filter(|it| it.purpose == Purpose::Bound).map(|it| it.written).dedup().collect_vec();
    let sizes = [[12, 10, 8, 6], [8, 7, 6, 5], [6, 5, 4, 4], [4, 4, 3, 3]][depth.clamp(1, 4) - 1];
    let start_of = |rank: usize| sizes[rank.min(3)] + room;
    for constant in &mut constants {
        let larger = bounds.iter().rposition(|&bound| bound >= constant.written).unwrap_or(0);
        constant.least = 1 - constant.literals.iter().map(|(_, more)| *more).min().unwrap_or(0);
        let start = match (constant.purpose, bounds.get(larger)) {
            (Purpose::Step, _) | (_, None) => TILE,
            (_, Some(bound)) => (constant.written * start_of(larger) + bound / 2) / bound,
        };
        constant.start = (start + constant.least - 1).max(constant.least + 1).min(constant.written);
        if constant.purpose == Purpose::Bound {
            let dividing = steps.iter().filter(|(written, _)| constant.written % written == 0);
            constant.step = dividing.map(|(_, drawn)| *drawn).max().unwrap_or(1);
            let round_up = |value: i64| (value + constant.step - 1) / constant.step * constant.step;
            (constant.start, constant.least) = (round_up(constant.start), round_up(constant.least));
        }
    }
    constants
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::parallelism::loop_verdicts;
    use crate::analysis::relations::size_changes_dependences;
    use crate::document::Document;

    fn drawn(text: &str) -> String {
        at_picture_size(&Session::new(&Document::new(text)), |small| small.text().to_string())
    }

    #[test]
    fn sizes_are_replaced_and_data_are_not() {
        assert_eq!(
            drawn("int A[100]; void f() { for (int i = 0; i < 99; i++) if (A[i] > 100) A[99 - i] = 100; }"),
            "int A[13]; void f() { for (int i = 0; i < 12; i++) if (A[i] > 100) A[12 - i] = 100; }"
        );
        let nest = "#define W (N - 1)\nfor (i = 0; i < W; i++) for (j = 0; j < M; j++) A[i][j] = 0;";
        assert_eq!(
            drawn(&format!("#define N 1000\n#define M 500\n{nest}")),
            format!("#define N 8\n#define M 7\n{nest}")
        );
        assert!(drawn("#define N 99\rfor (i = 0; i < N; i++) A[i] = 0;").starts_with("#define N 12\r"));
        let tiled =
            |size, tile| format!("for (t = 0; t < {size}; t += {tile}) for (i = t; i < t + {tile}; i++) A[i] = 0;");
        assert_eq!([drawn(&tiled(1024, 32)), drawn(&tiled(700, 7))], [tiled(16, 4), tiled(28, 7)]);
        assert_eq!(drawn("for (i = 0; i < 100; i++) A[i + 50] = A[i];"), "for (i = 0; i < 12; i++) A[i + 6] = A[i];");
        assert_eq!(drawn("for (i = 8; i < 100; i++) A[i] = A[i - 8];"), "for (i = 8; i < 28; i++) A[i] = A[i - 8];");
        assert_eq!(drawn("{ domain: \"{ S[i] : 0 <= i <= 999 }\" }"), "{ domain: \"{ S[i] : 0 <= i <= 12 }\" }");
    }

    #[test]
    fn small_programs_bare_sets_and_old_documents_are_drawn_as_written() {
        for text in ["for (i = 0; i < 20; i++) A[i] = 0;", "{ [i] : 0 <= i < 1000 }"] {
            assert_eq!(drawn(text), text);
        }
        let old = Document::from_json(r#"{"version": 1, "text": "for (i = 0; i < 100; i++) A[i] = 0;"}"#).unwrap();
        assert!(large_constants(&Session::new(&old)).unwrap().is_empty());
    }

    #[test]
    fn verdicts_ignore_the_sliders_and_a_lost_dependence_is_noticed() {
        let at = |size: i64| {
            let parameters = [("100".to_owned(), size)].into();
            Session::new(&Document { parameters, ..Document::new("for (i = 0; i < 100; i++) A[i + 8] = A[i];") })
        };
        assert_eq!([5, 20].map(|size| size_changes_dependences(&at(size)).unwrap()), [true, false]);
        assert!(loop_verdicts(&at(5)).unwrap()[0].carried.is_some());
    }
}
