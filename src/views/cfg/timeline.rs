//! What all the passes have done to one function, and where its blocks stand meanwhile.
//!
//! A block is followed from pass to pass. As long as its text stays about the same length, it keeps the room for its longest
//! text, so that stepping moves nothing unless the graph itself changes. For the same reason a branch whose condition is
//! inverted keeps its targets on their sides.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};
use serde::{Deserialize, Serialize};

use super::figure::rows::{ROW_HEIGHT, node_size};
use super::lenses::changes::{absent_id, block_rows};
use super::settings::CfgSettings;
use crate::analysis::passes::{DumpId, read_dump};
use crate::analysis::program::sound_reading;
use crate::budget;
use crate::cfg::comparison::{Comparison, Tally};
use crate::cfg::{BlockId, Cfg, CfgAnalysis, EdgeKind, LoopKind};
use crate::session::{Lane, Query, Result, Session};

/// Asks what each pass of a timeline has done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PassEffects {
    pub timeline: usize,
}

/// There is one for each pass that has changed something, other than the first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Effect {
    pub pass: usize,
    pub tally: Tally,
    /// How many more natural loops there are afterwards.
    pub loops: isize,
    /// The ids of a block before and after, for each block whose id changes. One that comes or goes has an absent id.
    renamed: Vec<[String; 2]>,
}

impl Query for PassEffects {
    type Answer = Rc<Vec<Effect>>;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<Rc<Vec<Effect>>> {
        Ok(history(session, self.timeline, &CfgSettings::default())?.effects.clone())
    }
}

/// Returns the id that a block has at the pass `to`, given the one that it has at the pass `from`.
pub(crate) fn followed(effects: &[Effect], mut id: String, from: usize, to: usize) -> String {
    let mut between =
        Vec::from_iter(effects.iter().filter(|effect| (from.min(to) + 1..=from.max(to)).contains(&effect.pass)));
    let start = usize::from(to < from);
    if to < from {
        between.reverse();
    }
    for effect in between {
        id = effect.renamed.iter().find(|ids| ids[start] == id).map_or(id, |ids| ids[1 - start].clone());
    }
    id
}

#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub size: (f32, f32),
    pub is_mirrored: bool,
    /// The least height that the block needs while it keeps this size.
    shortest: f32,
    /// The block that this one was, if it keeps that block's size.
    continues: Option<BlockId>,
}

pub(super) struct History {
    effects: Rc<Vec<Effect>>,
    /// The first pass and each that has changed something, with the places of its blocks.
    pub places: Vec<(usize, IndexVec<BlockId, Place>)>,
}

pub(super) fn history(session: &Session, timeline: usize, settings: &CfgSettings) -> Result<Rc<History>> {
    let text_settings = CfgSettings {
        hide_positions: settings.hide_positions,
        is_narrow: settings.is_narrow,
        ..CfgSettings::default()
    };
    session.cached(budget::UNLIMITED, (timeline, text_settings), |session, (timeline, settings)| {
        let reading = sound_reading(session)?;
        let (mut effects, mut places) = (Vec::new(), Vec::<(usize, IndexVec<BlockId, Place>)>::new());
        let mut last: Option<(Cfg, usize)> = None;
        let dumps = reading.timelines.get(*timeline).into_iter().flat_map(|timeline| &timeline.dumps);
        for (pass, _) in dumps.enumerate().filter(|(_, dump)| dump.is_changed) {
            let new = read_dump(&reading, DumpId { timeline: *timeline, pass })?;
            let loops = CfgAnalysis::new(&new).count_loops(LoopKind::Natural);
            let (old, old_loops) = last.as_ref().map_or((&new, loops), |(old, loops)| (old, *loops));
            let comparison = Comparison::new(old, &new);
            if last.is_some() {
                let (renamed, tally) = (renamed(old, &new, &comparison, pass), comparison.tally);
                effects.push(Effect { pass, tally, loops: loops as isize - old_loops as isize, renamed });
            }
            places.push((pass, next_places(old, &new, &comparison, places.last().map(|it| &it.1), settings)));
            last = Some((new, loops));
        }
        // Each size is now the greatest so far. Handing it back makes it the greatest of the whole run.
        for later in (1..places.len()).rev() {
            let (earlier, rest) = places.split_at_mut(later);
            for place in &rest[0].1 {
                place.continues.iter().for_each(|&block| earlier[later - 1].1[block].size = place.size);
            }
        }
        Ok(History { effects: Rc::new(effects), places })
    })
}

fn renamed(old: &Cfg, new: &Cfg, comparison: &Comparison, pass: usize) -> Vec<[String; 2]> {
    let onward = old.blocks.iter().zip(&comparison.successor_of).map(|(block, successor)| {
        [block.id.clone(), successor.map_or_else(|| absent_id(&block.id, Some(pass)), |it| new.blocks[it].id.clone())]
    });
    let added = new.blocks.iter().zip(&comparison.origin_of).filter(|(_, origin)| origin.is_none());
    let added = added.map(|(block, _)| [format!("{} (before {pass})", block.id), block.id.clone()]);
    onward.filter(|[before, after]| before != after).chain(added).collect()
}

fn next_places(
    old: &Cfg,
    new: &Cfg,
    comparison: &Comparison,
    before: Option<&IndexVec<BlockId, Place>>,
    settings: &CfgSettings,
) -> IndexVec<BlockId, Place> {
    /// A block may stand this many rows empty, or else this share of its height.
    const SPARE_ROWS: f32 = 3.0;
    const SPARE_SHARE: f32 = 0.4;
    let mut is_inverted: IndexVec<BlockId, bool> = index_vec![false; new.blocks.len()];
    for (edge, origin) in new.edges.iter().zip(&comparison.edge_origins) {
        let kinds = origin.map(|origin| [&old.edges[origin].kind, &edge.kind]);
        is_inverted[edge.from] |=
            matches!(kinds, Some([EdgeKind::True, EdgeKind::False] | [EdgeKind::False, EdgeKind::True]));
    }
    let place = |id: BlockId| {
        let size = node_size(&block_rows(old, new, comparison, id, settings));
        let Some((origin, earlier)) =
            comparison.origin_of[id].zip(before).map(|(origin, before)| (origin, before[origin]))
        else {
            return Place { size, shortest: size.1, ..Place::default() };
        };
        let (tallest, shortest) = (earlier.size.1.max(size.1), earlier.shortest.min(size.1));
        let is_mirrored = earlier.is_mirrored != is_inverted[id];
        match tallest - shortest <= (SPARE_ROWS * ROW_HEIGHT).max(SPARE_SHARE * tallest) {
            true => {
                Place { size: (earlier.size.0.max(size.0), tallest), is_mirrored, shortest, continues: Some(origin) }
            }
            false => Place { size, is_mirrored, shortest: size.1, continues: None },
        }
    };
    new.blocks.indices().map(place).collect()
}
