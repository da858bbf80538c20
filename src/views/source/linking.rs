//! Links the editor with the pictures: from a selection to its places in the text, and back.

use serde::{Deserialize, Serialize};

use crate::analysis::memory::is_point;
use crate::analysis::model::source_scop;
use crate::analysis::parameters::parameter_values;
use crate::analysis::passes::{DumpId, Version, dumped_procedure, shown_version};
use crate::analysis::procedures::shown_procedure;
use crate::analysis::program::sound_reading;
use crate::analysis::schedule::scheduled_scop;
use crate::budget::{self, PICTURE};
use crate::cfg::{Block, Cfg};
use crate::scene::target::Target;
use crate::scop::{Kind, Scop, Tree};
use crate::session::{Lane, Query, Result, Session};
use crate::source::Span;

/// Asks for the places in the text that the selection stands for, in order.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Marks {
    /// Without a selection, the place is where the dump of the chosen pass begins.
    pub selection: Option<Target>,
    pub version: Version,
}

impl Query for Marks {
    type Answer = Vec<Span>;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<Vec<Span>> {
        let graph = |name: &str| {
            let version = Version { procedure: Some(name.into()), pass: self.version.pass };
            shown_version(session, &version).ok().flatten().filter(|cfg| cfg.name == name)
        };
        let Some(selection) = &self.selection else {
            let start = shown_version(session, &self.version)?.and_then(|cfg| cfg.first_span());
            return Ok(Vec::from_iter(start.map(|span| Span::new(span.start, span.start))));
        };
        sound_reading(session)?;
        let mut spans = match selection {
            Target::Statement { name } | Target::Instance { statement: name, .. } => {
                let scop = source_scop(session)?;
                scop.statement(name).iter().flat_map(|each| each.may_run.into_iter().chain([each.span])).collect()
            }
            Target::Mark { .. } | Target::Run { .. } => Vec::new(),
            Target::Accesses(names) => {
                let scop = source_scop(session)?;
                names
                    .iter()
                    .filter_map(|it| Some(scop.statement(&it.statement)?.accesses.get(it.position)?.span))
                    .collect()
            }
            Target::Node { path, member } => node_spans(&*scheduled_scop(session)?, path, *member),
            Target::Element { array, index } => budget::within(PICTURE, || element_spans(session, array, index))?,
            Target::Block { procedure, id } => {
                let cfg = graph(procedure);
                let blocks = cfg.iter().flat_map(|cfg| &cfg.blocks);
                blocks.filter(|block| block.id == *id).flat_map(|block| marked_places(block, session.text())).collect()
            }
            Target::Edge { procedure, index } => {
                graph(procedure).and_then(|cfg| edge_spans(&cfg, *index)).unwrap_or_default()
            }
        };
        spans.retain(|span| span.start < span.end);
        spans.sort_by_key(|span| (span.start, span.end));
        spans.dedup();
        Ok(spans)
    }
}

/// A keyword's span is all the text between two parts of a statement, so the punctuation around the word is trimmed.
fn marked_places(block: &Block, text: &str) -> Vec<Span> {
    let trimmed = |span: Span| {
        let gap = text.get(span.start..span.end).filter(|_| block.keywords.contains(&span))?;
        Some(Span::new(
            span.start + gap.find(char::is_alphanumeric)?,
            span.start + gap.trim_end_matches(is_padding).len(),
        ))
    };
    block.places().map(|span| trimmed(span).unwrap_or(span)).collect()
}

fn is_padding(character: char) -> bool {
    character.is_whitespace() || "(;):".contains(character)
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

fn edge_spans(cfg: &Cfg, index: usize) -> Option<Vec<Span>> {
    let edge = cfg.edges.get(index)?;
    Some([edge.from, edge.to].iter().flat_map(|block| cfg.blocks[*block].places()).collect())
}

/// Asks what the cursor stands in.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct TargetAt {
    pub offset: usize,
    /// The procedure that the user has chosen.
    pub procedure: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Pointed {
    /// The narrowest statement or loop of the chosen region, or else the narrowest block.
    pub target: Option<Target>,
    /// The narrowest block. It tells the three parts of a `for` apart, which are all one loop.
    pub block: Option<Target>,
    /// The procedure that holds the cursor, if another is shown.
    pub other_procedure: Option<String>,
    /// The pass whose dump holds the cursor. Its function is then given as the other procedure.
    pub pass: Option<usize>,
}

impl Query for TargetAt {
    type Answer = Pointed;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<Pointed> {
        let reading = sound_reading(session)?;
        let timelines = reading.timelines.iter().enumerate().filter(|(_, timeline)| timeline.dumps.len() > 1);
        let mut dumps = timelines.filter_map(|(timeline, own)| {
            Some(DumpId { timeline, pass: own.dumps.iter().position(|dump| self.fit(dump.span).is_some())? })
        });
        if let Some(id) = dumps.next() {
            let cfg = dumped_procedure(session, id)?;
            let block = self
                .in_graphs(std::slice::from_ref(&*cfg))
                .map(|(_, it)| Target::Block { procedure: cfg.name.clone(), id: it.id.clone() });
            return Ok(Pointed {
                target: block.clone(),
                block,
                other_procedure: Some(cfg.name.clone()),
                pass: Some(id.pass),
            });
        }
        let in_scop = scheduled_scop(session).ok().and_then(|scop| self.in_scop(&scop));
        let in_graph = self.in_graphs(&reading.procedures);
        let block = in_graph.map(|(cfg, block)| Target::Block { procedure: cfg.name.clone(), id: block.id.clone() });
        let holds_cursor = |cfg: &&Cfg| {
            cfg.blocks.iter().filter_map(|block| block.span).reduce(Span::to).and_then(|all| self.fit(all)).is_some()
        };
        let around = in_graph.map(|(cfg, _)| cfg).or_else(|| reading.procedures.iter().find(holds_cursor));
        let shown = shown_procedure(session, self.procedure.as_deref()).ok().flatten();
        // The generated loops stand for the region, so they stay while the cursor is in it.
        let region = reading.scops.get(session.region()).and_then(|scop| self.fit(scop.span));
        let is_shown = |cfg: &&Cfg| {
            shown.as_ref().is_none_or(|shown| shown.name == cfg.name || shown.is_generated() && region.is_some())
        };
        let other_procedure = around.filter(|cfg| !is_shown(cfg)).map(|cfg| cfg.name.clone());
        Ok(Pointed { target: in_scop.or(block.clone()), block, other_procedure, pass: None })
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

    fn in_graphs<'a>(&self, graphs: &'a [Cfg]) -> Option<(&'a Cfg, &'a Block)> {
        let blocks = graphs.iter().flat_map(|cfg| cfg.blocks.iter().map(move |block| (cfg, block)));
        // Where one place ends and the next starts, as in `if (x`, the cursor belongs to the next.
        let fit = |block: &Block| block.places().filter_map(|it| Some((it.end == self.offset, self.fit(it)?))).min();
        blocks.filter(|(_, block)| fit(block).is_some()).min_by_key(|(_, block)| fit(block))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Document;

    /// The text that lights up when the cursor is put in the first `needle`.
    fn lit_from(text: &str, needle: &str) -> Vec<String> {
        pointed(text, needle).target.map_or(Vec::new(), |selection| lit(text, selection))
    }

    fn pointed(text: &str, needle: &str) -> Pointed {
        let offset = text.find(needle).unwrap() + 1;
        TargetAt { offset, procedure: None }.answer(&Session::new(&Document::new(text))).unwrap()
    }

    const TWO_FUNCTIONS: &str =
        "void f(int *A) { for (int i = 0; i < 9; i++) { if (A[i]) A[i] = 1; else A[i] = 2; A[0]++; } }
        int g(int n) { do { n--; } while (n % 7); switch (n) { case 1: return 5; } return n; }";

    #[test]
    fn keywords_and_the_parts_of_a_loop_lead_to_their_own_blocks() {
        let cases: [(&str, &[&str]); 9] = [
            ("for", &["for", "i < 9"]),
            ("int i", &["int i = 0"]),
            ("i++", &["i++", "A[0]++;"]),
            ("if", &["if", "A[i]"]),
            ("else", &["else", "A[i] = 2;"]),
            ("do", &["do", "n--;", "while", "n % 7"]),
            ("while", &["do", "n--;", "while", "n % 7"]),
            ("switch", &["switch", "n"]),
            ("case", &["case 1", "return 5;"]),
        ];
        for (needle, expected) in cases {
            let marked = lit(TWO_FUNCTIONS, pointed(TWO_FUNCTIONS, needle).block.unwrap());
            let bare = |text: &str| text.trim_end_matches([';', ':']).to_owned();
            itertools::assert_equal(marked.iter().map(|it| bare(it)), expected.iter().map(|it| bare(it)));
        }
    }

    #[test]
    fn the_cursor_in_another_function_asks_for_its_graph() {
        let other = |needle| pointed(TWO_FUNCTIONS, needle).other_procedure;
        assert_eq!(["i++", "return n"].map(other), [None, Some("g".into())]);
    }

    fn lit(text: &str, selection: Target) -> Vec<String> {
        let spans = Marks { selection: Some(selection), version: Version::default() }
            .answer(&Session::new(&Document::new(text)))
            .unwrap();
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
