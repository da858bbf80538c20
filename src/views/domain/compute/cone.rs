//! All that an instance needs, and all that needs it: a search through the pairs of instances.

use std::rc::Rc;

use presburger::Int;
use rustc_hash::FxHashSet;

use super::links::Link;
use super::plan::Plan;
use crate::analysis::schedule::scheduled_scop;
use crate::session::{Result, Session};
use crate::views::domain::figure::{Cone, End};
use crate::views::domain::settings::ArrowSettings;

/// Up to this many pairs are listed once. Beyond, each instance's neighbours are solved for as it is reached.
const MOST_LISTED: usize = 300_000;
const MOST_SOLVED: usize = 3_000;

/// The position of a statement, and the values of its iterators.
type Instance = (usize, Vec<i64>);

pub(super) struct Graph {
    links: Rc<Vec<Link>>,
    depths: Vec<usize>,
    listed: Option<Vec<Pairs>>,
}

/// The pairs of one link, end to end, and their positions in the order of each end.
struct Pairs {
    values: Vec<i64>,
    sorted_by: [Vec<u32>; 2],
}

impl Graph {
    fn new(links: Rc<Vec<Link>>, depths: Vec<usize>) -> presburger::Result<Graph> {
        let mut graph = Graph { links, depths, listed: None };
        let mut count = 0.0;
        for link in graph.links.iter() {
            count += link.pairs.count()?.to_f64();
        }
        if count <= MOST_LISTED as f64 {
            graph.listed = Some(graph.links.iter().map(|link| graph.list(link)).collect::<presburger::Result<_>>()?);
        }
        Ok(graph)
    }

    fn list(&self, link: &Link) -> presburger::Result<Pairs> {
        let (mut scan, mut values, mut positions) = (link.pairs.scan()?, Vec::new(), Vec::new());
        while let Some(pair) = scan.next_i64()? {
            values.extend_from_slice(pair);
            positions.push(positions.len() as u32);
        }
        let mut by_sink = positions.clone();
        by_sink.sort_by_key(|&position| self.end(link, &values, position, 1));
        Ok(Pairs { values, sorted_by: [positions, by_sink] })
    }

    /// The source (`side` 0) or the sink (1) of one of a link's pairs.
    fn end<'a>(&self, link: &Link, values: &'a [i64], position: u32, side: usize) -> &'a [i64] {
        let width = link.pairs.dims();
        <[&[i64]; 2]>::from(values[position as usize * width..][..width].split_at(self.depths[link.source]))[side]
    }

    /// The other ends of the pairs that have `instance` at `side`; where they are solved for, perhaps not all.
    fn neighbours(
        &self,
        (statement, point): &Instance,
        side: usize,
        found: &mut Vec<Instance>,
    ) -> presburger::Result<()> {
        for (index, link) in
            self.links.iter().enumerate().filter(|(_, link)| [link.source, link.sink][side] == *statement)
        {
            let other = [link.sink, link.source][side];
            if let Some(Pairs { values, sorted_by }) = self.listed.as_ref().map(|listed| &listed[index]) {
                let own = |&position: &u32| self.end(link, values, position, side);
                let matching =
                    &sorted_by[side][sorted_by[side].partition_point(|position| own(position) < &point[..])..];
                let matching = matching.iter().take_while(|position| own(position) == &point[..]);
                found.extend(matching.map(|&position| (other, self.end(link, values, position, 1 - side).to_vec())));
                continue;
            }
            let start = side * self.depths[link.source];
            let pairs = (start..)
                .zip(point)
                .try_fold(link.pairs.clone(), |pairs, (dim, &value)| pairs.fix(dim, &Int::from(value)))?;
            found.extend(
                pairs
                    .points_i64(MOST_SOLVED + 1)?
                    .iter()
                    .map(|pair| (other, self.end(link, pair, 0, 1 - side).to_vec())),
            );
        }
        Ok(())
    }

    /// The instances that `start` reaches, itself first and the nearest next, and whether the search was cut short.
    fn reach(&self, start: &Instance, side: usize) -> (Vec<Instance>, bool) {
        let (mut reached, mut seen, mut found) =
            (vec![start.clone()], FxHashSet::from_iter([start.clone()]), Vec::new());
        let mut next = 0;
        while let Some(instance) = reached.get(next) {
            if (self.listed.is_none() && reached.len() > MOST_SOLVED)
                || self.neighbours(instance, side, &mut found).is_err()
            {
                return (reached, true);
            }
            reached.extend(found.drain(..).filter(|instance| seen.insert(instance.clone())));
            next += 1;
        }
        (reached, false)
    }

    pub fn cone(&self, plan: &Plan, start: &Instance) -> Cone {
        let [(needs, earlier_cut), (needed_by, later_cut)] = [1, 0].map(|side| self.reach(start, side));
        let ends = |instances: &[Instance]| {
            let mut ends: Vec<End> =
                instances.iter().flat_map(|(statement, point)| plan.ends_of(*statement, point)).collect();
            ends.sort();
            ends.dedup();
            ends
        };
        let sizes = [needs.len() - 1, needed_by.len() - 1];
        Cone { needs: ends(&needs[1..]), needed_by: ends(&needed_by[1..]), sizes, cut_short: [earlier_cut, later_cut] }
    }
}

/// The graph of all dependences of the kinds in `settings`; the filters would make a cone untrue.
pub(super) fn instance_graph(session: &Session, settings: &ArrowSettings) -> Result<Rc<Graph>> {
    let settings = ArrowSettings { kinds: settings.kinds.clone(), ..ArrowSettings::default() };
    session.cached(crate::budget::PROOF, settings, |session, settings| {
        let depths = scheduled_scop(session)?.statements.iter().map(|statement| statement.domain.dims()).collect();
        Ok(Graph::new(super::links::links(session, settings)?, depths)?)
    })
}
