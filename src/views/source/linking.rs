//! Links the editor with the pictures: from a selection to its places in the text, and back.

use serde::{Deserialize, Serialize};

use crate::analysis::memory::is_point;
use crate::analysis::model::source_scop;
use crate::analysis::parameters::parameter_values;
use crate::analysis::program::sound_reading;
use crate::analysis::schedule::scheduled_scop;
use crate::budget::{self, PICTURE};
use crate::cfg::Block;
use crate::read::Reading;
use crate::scene::target::Target;
use crate::scop::{Kind, Scop, Tree};
use crate::session::{Lane, Query, Result, Session};
use crate::source::Span;

/// Asks for the places in the text that the selection stands for, in order.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Marks {
    pub selection: Target,
}

impl Query for Marks {
    type Answer = Vec<Span>;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<Vec<Span>> {
        let reading = sound_reading(session)?;
        let mut spans = match &self.selection {
            Target::Statement { name } | Target::Instance { statement: name, .. } => {
                let scop = source_scop(session)?;
                scop.statement(name).iter().flat_map(|each| each.may_run.into_iter().chain([each.span])).collect()
            }
            Target::Mark { .. } => Vec::new(),
            Target::Node { path, member } => node_spans(&*scheduled_scop(session)?, path, *member),
            Target::Element { array, index } => budget::within(PICTURE, || element_spans(session, array, index))?,
            Target::Block { procedure, id } => {
                let blocks = reading.procedures.iter().filter(|cfg| cfg.name == *procedure).flat_map(|cfg| &cfg.blocks);
                blocks.filter(|block| block.id == *id).filter_map(|block| block.span).collect()
            }
            Target::Edge { procedure, index } => edge_spans(&reading, procedure, *index).unwrap_or_default(),
        };
        spans.retain(|span| span.start < span.end);
        spans.sort_by_key(|span| (span.start, span.end));
        spans.dedup();
        Ok(spans)
    }
}

/// Returns a loop's header. For a node that has no text of its own, it returns the statements below it.
fn node_spans(scop: &Scop, path: &[usize], member: Option<usize>) -> Vec<Span> {
    let Some(root) = &scop.schedule else { return Vec::new() };
    let members = root.at(path).map_or(&[][..], Tree::members).iter().enumerate();
    let chosen = members.filter(|(position, _)| member.is_none_or(|member| member == *position));
    let headers: Vec<Span> = chosen.filter_map(|(_, member)| member.span).collect();
    if !headers.is_empty() {
        return headers;
    }
    let above: Vec<&Tree> = (0..=path.len()).filter_map(|length| root.at(&path[..length])).collect();
    let below = scop.statements.iter().filter(|statement| {
        above.iter().all(|node| match &node.kind {
            Kind::Filter(kept) => kept.get(statement.domain.space()).is_some_and(|kept| !kept.is_empty()),
            _ => true,
        })
    });
    below.filter(|_| above.len() > path.len()).map(|statement| statement.span).collect()
}

/// Returns the references that may touch one element.
fn element_spans(session: &Session, array: &str, index: &[i64]) -> Result<Vec<Span>> {
    let (scop, values) = (source_scop(session)?, parameter_values(session)?);
    let mut spans = Vec::new();
    for access in scop.statements.iter().flat_map(|statement| &statement.accesses) {
        for touched in access
            .may
            .parts()
            .iter()
            .filter(|touched| touched.output().name() == array && touched.output().dims() == index.len())
        {
            let is_element = is_point(touched.input().dims(), index);
            spans.extend((!touched.bind(&values)?.constrain(&is_element)?.is_empty()).then_some(access.span));
        }
    }
    Ok(spans)
}

fn edge_spans(reading: &Reading, procedure: &str, index: usize) -> Option<Vec<Span>> {
    let cfg = reading.procedures.iter().find(|cfg| cfg.name == procedure)?;
    let edge = cfg.edges.get(index)?;
    Some([edge.from, edge.to].iter().filter_map(|block| cfg.blocks[*block].span).collect())
}

/// Asks what the cursor stands in: the narrowest statement or loop of the chosen region, or else the narrowest block.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct TargetAt {
    pub offset: usize,
}

impl Query for TargetAt {
    type Answer = Option<Target>;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<Option<Target>> {
        let reading = sound_reading(session)?;
        let in_scop = scheduled_scop(session).ok().and_then(|scop| self.in_scop(&scop));
        Ok(in_scop.or_else(|| self.in_graphs(&reading)))
    }
}

impl TargetAt {
    /// Returns the span's length, if the cursor is in it or at its end.
    fn fit(&self, span: Span) -> Option<usize> {
        (span.start < span.end && (span.start..=span.end).contains(&self.offset)).then(|| span.end - span.start)
    }

    fn in_scop(&self, scop: &Scop) -> Option<Target> {
        let mut candidates = Vec::new();
        for (path, node) in scop.schedule.iter().flat_map(Tree::preorder) {
            for (position, member) in node.members().iter().enumerate() {
                let target = || Target::Node { path: path.clone(), member: Some(position) };
                candidates.extend(member.span.and_then(|span| self.fit(span)).map(|length| (length, target())));
            }
        }
        for statement in scop.statements.iter().filter(|statement| !statement.is_bookkeeping()) {
            let spans = statement.may_run.into_iter().chain([statement.span]);
            let length = spans.filter_map(|span| self.fit(span)).min();
            candidates.extend(length.map(|length| (length, Target::Statement { name: statement.name.clone() })));
        }
        candidates.into_iter().min_by_key(|(length, _)| *length).map(|(_, target)| target)
    }

    fn in_graphs(&self, reading: &Reading) -> Option<Target> {
        let blocks = reading.procedures.iter().flat_map(|cfg| cfg.blocks.iter().map(move |block| (cfg, block)));
        let fit = |block: &Block| self.fit(block.span?);
        let (cfg, block) = blocks.filter(|(_, block)| fit(block).is_some()).min_by_key(|(_, block)| fit(block))?;
        Some(Target::Block { procedure: cfg.name.clone(), id: block.id.clone() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Document;

    /// The text that lights up when the cursor is put in the first `needle`.
    fn lit_from(text: &str, needle: &str) -> Vec<String> {
        let offset = text.find(needle).unwrap() + 1;
        let selection = TargetAt { offset }.answer(&Session::new(&Document::new(text))).unwrap();
        selection.map_or(Vec::new(), |selection| lit(text, selection))
    }

    fn lit(text: &str, selection: Target) -> Vec<String> {
        let spans = Marks { selection }.answer(&Session::new(&Document::new(text))).unwrap();
        spans.iter().map(|span| text[span.start..span.end].into()).collect()
    }

    const LOOPS: &str = "\u{feff}// ≤\nfor (i=1;i<4;i++) { A[i]=A[i-1]; if (B[i]) s=A[3]; }\nreturn s;";

    #[test]
    fn the_cursor_selects_a_statement_a_loop_or_a_block() {
        assert_eq!(lit_from(LOOPS, "A[i-1]"), ["A[i]=A[i-1];"]);
        assert_eq!(lit_from(LOOPS, "B[i]"), ["B[i]", "s=A[3];"]);
        assert_eq!(lit_from(LOOPS, "i<4"), ["for (i=1;i<4;i++)"]);
        assert_eq!(lit_from(LOOPS, "return"), ["return s;"]);
        assert_eq!(lit_from(LOOPS, "//"), [""; 0]);
    }

    #[test]
    fn an_element_lights_up_the_references_that_touch_it() {
        let element = |index| Target::Element { array: "A".into(), index: vec![index] };
        assert_eq!(lit(LOOPS, element(0)), ["A[i-1]"]);
        assert_eq!(lit(LOOPS, element(3)), ["A[i]", "A[3]"]);
    }

    #[test]
    fn a_branch_of_a_sequence_lights_up_its_statements() {
        assert_eq!(lit(LOOPS, Target::Node { path: vec![0, 0, 1], member: None }), ["s=A[3];"]);
        assert_eq!(lit(LOOPS, Target::Node { path: vec![0, 7], member: None }), [""; 0]);
    }

    #[test]
    fn every_format_is_linked() {
        let cases = [
            (include_str!("../../../www/examples/column-sums.scop"), "__pet_ref_1"),
            (include_str!("../../../www/examples/convolution.jscop"), "MemRef_in[i0"),
            (include_str!("../../../www/examples/band.openscop"), "SCATTERING"),
            (include_str!("../../../www/examples/tiles.yaml"), "floor(j/4)"),
            (include_str!("../../../www/examples/hexagon.isl"), "S[i, j]"),
            (include_str!("../../../www/examples/collatz.dot"), "n = n / 2"),
        ];
        for (text, needle) in cases {
            assert!(lit_from(text, needle).iter().any(|lit| lit.contains(needle)), "{needle}");
        }
    }
}
