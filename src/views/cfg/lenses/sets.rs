//! The sets of a data-flow analysis at one round, for the blocks and for the table.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::analysis::dataflow::{code, line_positions, solution};
use crate::analysis::procedures::Procedure;
use crate::cfg::BlockId;
use crate::cfg::dataflow::{Facts, FlowAnalysis, Solution};
use crate::cfg::text::{short_name, shortened};
use crate::explain::dataflow::{FactNames, equations, round_sentence};
use crate::session::{Result, Session};
use crate::source::LineIndex;
use crate::views::cfg::figure::rows::{NARROW_ROW, TextRow, Tone, node_size};
use crate::views::cfg::figure::sheet::{Mark, Sheet};
use crate::views::cfg::settings::CfgSettings;

pub(crate) const HEADINGS: [&str; 4] = ["GEN", "KILL", "IN", "OUT"];
/// A set is wrapped at this many characters, and cut after this many rows.
const SET_WIDTH: usize = 46;
const MOST_ROWS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Membership {
    Kept,
    Gained,
    Lost,
}

/// The members of a set, and those that it has lost in this round. `None` is the set of everything.
pub(crate) type ShownSet = Option<Vec<(String, Membership)>>;

pub(crate) struct NamedSolution {
    pub solution: Rc<Solution>,
    names: Rc<FactNames>,
}

impl NamedSolution {
    pub fn new(session: &Session, procedure: &Procedure, analysis: FlowAnalysis) -> Result<NamedSolution> {
        let names = session.cached(0, (procedure.clone(), analysis), |session, (cfg, analysis)| {
            let lines = LineIndex::new(if *analysis == FlowAnalysis::Reaching { session.text() } else { "" });
            let positions =
                if *analysis == FlowAnalysis::Reaching { line_positions(&lines, cfg) } else { Default::default() };
            Ok(FactNames::new(cfg, &*code(session, cfg)?, &*solution(session, cfg, *analysis)?, &positions, true))
        })?;
        Ok(NamedSolution { solution: solution(session, procedure, analysis)?, names })
    }

    pub fn rounds(&self) -> usize {
        self.solution.rounds.len() - 1
    }

    /// Returns the sets of [`HEADINGS`] after a round, each with at most `limit` members and with how many more it has.
    pub fn sets(&self, block: BlockId, round: usize, limit: usize) -> [(ShownSet, usize); 4] {
        let rounds = &self.solution.rounds;
        let (now, before) =
            (&rounds[round.min(self.rounds())][block], &rounds[round.min(self.rounds()).saturating_sub(1)][block]);
        let [generated, killed] = self.solution.effects[block].each_ref().map(Some);
        let pairs = [
            (generated, generated),
            (killed, killed),
            (now.before.as_ref(), before.before.as_ref()),
            (now.after.as_ref(), before.after.as_ref()),
        ];
        pairs.map(|(now, before)| now.map_or((None, 0), |now| self.compared(now, before, limit)))
    }

    fn compared(&self, now: &Facts, before: Option<&Facts>, limit: usize) -> (ShownSet, usize) {
        let has = |facts: &Facts, fact| facts.binary_search(&fact).is_ok();
        let lost = before.into_iter().flat_map(|before| before.iter().copied()).filter(|&fact| !has(now, fact));
        let all = Vec::from_iter(now.iter().copied().chain(lost));
        let member = |(fact, name): (_, &str)| match before.is_none_or(|before| has(before, fact)) {
            true => (name.into(), if has(now, fact) { Membership::Kept } else { Membership::Lost }),
            false => (name.into(), Membership::Gained),
        };
        (Some(self.names.of(&all).take(limit).map(member).collect()), all.len().saturating_sub(limit))
    }

    pub fn has_changed(&self, block: BlockId, round: usize) -> bool {
        (1..=self.rounds()).contains(&round)
            && self.solution.rounds[round][block] != self.solution.rounds[round - 1][block]
    }
}

/// Writes the sets above and below the lines of each block. Every block has room for its largest sets of any round.
pub(in crate::views::cfg) fn write(
    sheet: &mut Sheet,
    named: &NamedSolution,
    analysis: FlowAnalysis,
    settings: &CfgSettings,
) {
    let round = settings.round.unwrap_or(usize::MAX).min(named.rounds());
    let width = if settings.is_narrow { NARROW_ROW } else { SET_WIDTH };
    let mut visited = Vec::new();
    for &block in &named.solution.order {
        let own = &mut sheet.blocks[block];
        let rows_at = |round: usize| {
            let mut sets = named.sets(block, round, MOST_ROWS * width / 2).into_iter().zip(HEADINGS);
            let [generated, killed, before, after] = [Tone::Effect, Tone::Effect, Tone::Set, Tone::Set].map(|tone| {
                sets.next().map_or(Vec::new(), |((set, more), heading)| set_rows(heading, set, more, tone, width))
            });
            let (heading, lines) = own.rows.split_at(own.rows.partition_point(|row| row.tone == Tone::Heading));
            [heading, &before, lines, &generated, &killed, &after].concat()
        };
        let states = (0..=named.rounds())
            .filter(|&round| round == 0 || round == named.rounds() || named.has_changed(block, round));
        let least_size = states
            .map(|round| node_size(&rows_at(round)))
            .fold((0.0, 0.0), |a: (f32, f32), b| (a.0.max(b.0), a.1.max(b.1)));
        (own.rows, own.least_size) = (rows_at(round), least_size);
        own.mark = named.has_changed(block, round).then_some(Mark::Changed);
        visited.push((short_name(&sheet.cfg.blocks[block]), own.mark.is_some()));
    }
    sheet.caption.rounds = Some(named.rounds());
    sheet.caption.sentence =
        settings.round.map_or(equations(analysis).into(), |_| round_sentence(analysis, round, &visited));
}

/// A member that is lost is written with a minus, and like one that is gained it is marked as news.
pub(crate) fn set_rows(heading: &str, set: ShownSet, mut more: usize, tone: Tone, width: usize) -> Vec<TextRow> {
    let indent = if heading.is_empty() { 0 } else { "KILL ".len() };
    let mut rows = vec![TextRow::new(format!("{heading:indent$}"), tone)];
    rows[0].text += set.as_ref().map_or("all", |members| if members.is_empty() { "∅" } else { "" });
    let members = set.unwrap_or_default();
    for (position, (name, membership)) in members.iter().enumerate() {
        let word = format!("{}{}", if *membership == Membership::Lost { "−" } else { "" }, shortened(name, width));
        let (count, used) = (rows.len(), rows[rows.len() - 1].text.chars().count());
        if position > 0 {
            rows[count - 1].text.push(',');
            if used + 2 + word.chars().count() <= indent + width {
                rows[count - 1].text.push(' ');
            } else if heading.is_empty() || count < MOST_ROWS {
                rows.push(TextRow::new(" ".repeat(indent), tone));
            } else {
                more += members.len() - position;
                break;
            }
        }
        let Some(row) = rows.last_mut() else { break };
        row.news.extend((*membership != Membership::Kept).then(|| row.text.len()..row.text.len() + word.len()));
        row.text += &word;
    }
    rows.last_mut().filter(|_| more > 0).into_iter().for_each(|row| row.text += &format!(" … {more} more"));
    rows
}
