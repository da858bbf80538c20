//! The ways out of a block. A branch has a port for each side. A switch has one port, from which labelled arms fan
//! out; a wide one is wrapped into rows, which read like lines of text:
//!
//! ```text
//! switch
//!   ├──┬────┬────┐
//!   │  0    1    2
//!   │  └────┴────┴──┐
//!   ├──┬────┬────┐  │
//!   │  3    4    5  │
//! ```

use std::ops::Range;

use super::level::{Level, Link, What};
use super::{Edge, LABEL_HEIGHT, LABEL_INDENT, LABEL_SIZE};
use crate::cfg::EdgeKind;
use crate::scene::{ellipsis, text_width};

const MOST_PORTS: usize = 3;
const MOST_UNWRAPPED_ARMS: usize = 8;
const WIDEST_LABEL: f32 = 200.0;
/// The next row does not wait for more items than this.
const MOST_ITEMS_IN_ROW: usize = 400;

/// All edges from one item to one node.
#[derive(Clone, Debug, Default)]
pub(super) struct Arm {
    pub node: usize,
    pub dock: usize,
    pub port: i32,
    pub edges: Vec<usize>,
    pub label: Option<String>,
    pub is_exception: bool,
}

/// Groups a node's edges by where they lead, and orders the groups from left to right.
pub(super) fn arms_of(leaving: &[usize], edges: &[Edge]) -> Vec<Arm> {
    let mut by_target = leaving.to_vec();
    by_target.sort_by_key(|&edge| edges[edge].to);
    let arm = |group: &[usize]| Arm {
        node: edges[group[0]].to,
        edges: group.to_vec(),
        is_exception: group.iter().all(|&edge| matches!(edges[edge].kind, EdgeKind::Exception)),
        ..Arm::default()
    };
    let mut arms: Vec<_> = by_target.chunk_by(|&a, &b| edges[a].to == edges[b].to).map(arm).collect();
    arms.sort_by_key(|arm| (arm.edges.iter().map(|&edge| side(&edges[edge].kind)).max(), arm.edges[0]));

    let needs_label = |arm: &Arm| arm.edges.len() > 1 || matches!(edges[arm.edges[0]].kind, EdgeKind::Case(_));
    if arms.len() > MOST_PORTS || arms.iter().any(needs_label) {
        let keeps_port = arms.last().is_some_and(|last| last.is_exception && !needs_label(last));
        let in_fan = arms.len() - usize::from(keeps_port);
        arms[..in_fan].iter_mut().for_each(|arm| arm.label = Some(label(&arm.edges, edges)));
    }
    arms
}

fn side(kind: &EdgeKind) -> u8 {
    match kind {
        EdgeKind::True => 0,
        EdgeKind::Case(value) if value.contains("default") || value == "otherwise" => 2,
        EdgeKind::Plain | EdgeKind::Case(_) => 1,
        EdgeKind::False => 3,
        EdgeKind::Exception => 4,
    }
}

fn label(arm: &[usize], edges: &[Edge]) -> String {
    let mut words: Vec<_> = arm.iter().map(|&edge| edges[edge].kind.word()).filter(|word| !word.is_empty()).collect();
    let count = format!("{} edges", arm.len());
    if arm.len() > 1 && words.len() < arm.len() {
        words.push(&count);
    }
    ellipsis(&words.join(", "), LABEL_SIZE, WIDEST_LABEL)
}

/// `arms` holds those of each item that the level has so far.
pub(super) fn add_links(level: &mut Level, arms: &[Vec<Arm>], scope: usize) {
    let mut entering = vec![Entering::default(); arms.len()];
    for item in arms.iter().flatten().filter_map(|arm| level.item_at(arm.dock)) {
        entering[item].all += 1;
    }
    for (from, own) in arms.iter().enumerate() {
        let (fanned, ported) = own.split_at(own.partition_point(|arm| arm.label.is_some()));
        if fanned.len() > MOST_UNWRAPPED_ARMS {
            let rows = wrap(level, from, fanned, arms, &mut entering);
            let (fork, link) = add_fork(level, from, None);
            add_ported(level, from, ported, scope);
            add_rows(level, (fork, link), fanned, rows);
        } else {
            let labels = add_labels(level, from, None, fanned);
            add_ported(level, from, ported, scope);
            leave_labels(level, &labels, fanned);
        }
    }
}

fn add_ported(level: &mut Level, from: usize, arms: &[Arm], scope: usize) {
    for arm in arms {
        let link = add_last_link(level, from, None, arm);
        match level.items[from].what {
            What::Loop(header) => level.onward.push((header, arm.node, link)),
            What::Gate(node) => level.onward.push((scope, node, link)),
            _ => {}
        }
    }
}

fn add_last_link(level: &mut Level, from: usize, before: Option<usize>, arm: &Arm) -> usize {
    let Arm { dock, port, is_exception, .. } = *arm;
    let link = level.add_link(Link { from, dock, port, is_exception, before, ..Link::default() });
    level.edges.extend(arm.edges.iter().map(|&edge| (edge, link)));
    link
}

/// Adds an item at the end of one link of a fan, and returns both.
fn branch(level: &mut Level, from: usize, before: Option<usize>, what: What, size: (i32, i32)) -> (usize, usize) {
    let dock = level.docks.len();
    let item = level.add_item(what, (0, size.0), size.1, level.items[from].reachability);
    (item, level.add_link(Link { from, dock, is_in_fan: true, before, ..Link::default() }))
}

fn add_fork(level: &mut Level, from: usize, before: Option<usize>) -> (usize, usize) {
    branch(level, from, before, What::Fork, (0, 0))
}

fn add_labels(level: &mut Level, from: usize, before: Option<usize>, arms: &[Arm]) -> Vec<(usize, usize)> {
    let add = |arm: &Arm| {
        let text = arm.label.clone().unwrap_or_default();
        let width = LABEL_INDENT + text_width(&text, LABEL_SIZE).ceil() as i32;
        let size = if text.is_empty() { (0, 0) } else { (width, LABEL_HEIGHT) };
        branch(level, from, before, What::Label(text), size)
    };
    arms.iter().map(add).collect()
}

fn leave_labels(level: &mut Level, labels: &[(usize, usize)], arms: &[Arm]) {
    for (&(label, before), arm) in labels.iter().zip(arms) {
        add_last_link(level, label, Some(before), arm);
    }
}

fn add_rows(level: &mut Level, first_fork: (usize, usize), arms: &[Arm], rows: Vec<Row>) {
    let mut next = Some(first_fork);
    for row in rows {
        let Some((fork, before)) = next else { break };
        next = (row.arms.end < arms.len()).then(|| add_fork(level, fork, Some(before)));
        let labels = add_labels(level, fork, Some(before), &arms[row.arms.clone()]);
        leave_labels(level, &labels, &arms[row.arms]);
        if let Some((next_fork, _)) = next {
            let above = row.items.into_iter().chain(labels.iter().map(|&(label, _)| label));
            level.stacked.extend(above.map(|item| (item, next_fork)));
        }
    }
}

struct Row {
    arms: Range<usize>,
    /// What only this row and those above it lead to.
    items: Vec<usize>,
}

/// The arms that lead to one item.
#[derive(Clone, Default)]
struct Entering {
    all: usize,
    /// The last fan that has reached the item, and by how many of the arms.
    fan: Option<usize>,
    arrived: usize,
}

impl Entering {
    /// Counts one more arm, and says whether the fan has now come by all of them.
    fn arrive_from(&mut self, fan: usize) -> bool {
        self.arrived = if self.fan.replace(fan) == Some(fan) { self.arrived + 1 } else { 1 };
        self.arrived == self.all
    }
}

/// Aims at a square of cases, and keeps a case in the row of the one that falls through to it.
fn wrap(level: &Level, from: usize, fanned: &[Arm], arms: &[Vec<Arm>], entering: &mut [Entering]) -> Vec<Row> {
    let columns = (fanned.len() / 2).isqrt().max(4);

    let mut rows = vec![Row { arms: 0..0, items: Vec::new() }];
    for (position, arm) in fanned.iter().enumerate() {
        let is_fallen_into = level.item_at(arm.dock).is_some_and(|item| entering[item].fan == Some(from));
        let width = rows[rows.len() - 1].arms.len();
        if width >= 2 * columns || width >= columns && !is_fallen_into {
            rows.push(Row { arms: position..position, items: Vec::new() });
        }
        let last = rows.len() - 1;
        let row = &mut rows[last];
        row.arms.end += 1;
        let mut todo: Vec<_> = level.item_at(arm.dock).into_iter().collect();
        while let Some(item) = todo.pop().filter(|_| row.items.len() < MOST_ITEMS_IN_ROW) {
            if entering[item].arrive_from(from) {
                row.items.push(item);
                todo.extend(arms[item].iter().take(MOST_ITEMS_IN_ROW).filter_map(|arm| level.item_at(arm.dock)));
            }
        }
    }
    rows
}
