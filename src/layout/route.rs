//! Keeps each finished level, and puts the levels together into one picture.

use super::down::Heights;
use super::level::{Dock, Item, Level, What};
use super::nest::Nest;
use super::sweep::{Move, Order};
use super::{BACK_EDGE_DROP, LABEL_HEIGHT, LABEL_INDENT, LOOP_CAPTION, LOOP_PADDING, Layout, TooTangled};
use crate::scene::{Area, Pixel};

const USUAL_CORNERS: usize = 6;
const MOST_CORNERS: usize = 8_000_000;

/// Within a level, x counts from the entry's axis and y from the top of the outline.
type Point = (i32, i32);

/// A level as the level round it sees it. Gates and exits are each a node and an x.
#[derive(Default)]
pub(super) struct Outline {
    pub left: i32,
    pub right: i32,
    pub height: i32,
    pub gates: Vec<(usize, i32)>,
    pub exits: Vec<(usize, i32)>,
}

/// The part of a link up to where it ends, or joins the link that is its trunk.
struct Leg {
    start: Point,
    /// Each turn goes down to a track and then across, to a point.
    turns: Vec<(usize, Point)>,
    /// With the track on which it is joined.
    trunk: Option<(usize, usize)>,
}

struct Placed {
    level: Level,
    outline: Outline,
    /// The top of each item's axis.
    items: Vec<Point>,
    legs: Vec<Leg>,
}

impl Placed {
    /// The link that carries on from the border of the loop at `header` towards `node`.
    fn onward_link(&self, header: usize, node: usize) -> usize {
        let onward = &self.level.onward;
        onward[onward.partition_point(|link| (link.0, link.1) < (header, node))].2
    }
}

pub(super) struct Levels {
    placed: Vec<Placed>,
    /// For each scope, its position in `placed`.
    position: Vec<usize>,
}

impl Levels {
    pub fn new(nodes: usize) -> Levels {
        Levels { placed: Vec::new(), position: vec![0; nodes + 1] }
    }

    fn at(&self, scope: usize) -> &Placed {
        &self.placed[self.position[scope]]
    }

    pub fn outline(&self, scope: usize) -> &Outline {
        &self.at(scope).outline
    }

    pub fn add(&mut self, scope: usize, mut level: Level, order: &Order, xs: &[i32], ys: &Heights) {
        let origin = (xs[order.item_columns[0]], if level.is_loop { -LOOP_CAPTION.1 } else { 0 });
        let point = |x: i32, y: i32| (x - origin.0, y - origin.1);
        let items: Vec<_> = order.item_columns.iter().zip(&ys.items).map(|(&at, &y)| point(xs[at], y)).collect();
        let turn = |step: &Move| (step.track, point(step.to.x(xs), ys.tracks[step.track]));
        let legs = order.wires.iter().enumerate().map(|(index, wire)| Leg {
            start: level.links.get(index).map_or((0, 0), |link| {
                (items[link.from].0 + link.port, items[link.from].1 + level.items[link.from].height)
            }),
            turns: wire.moves.iter().filter(|step| step.from.x(xs) != step.to.x(xs)).map(turn).collect(),
            trunk: wire.trunk.zip(wire.moves.last().map(|step| step.track)),
        });
        let legs: Vec<_> = legs.collect();
        let mut outline = outline(&level, &items, &legs, ys.bottom - origin.1);
        let exit = |&(node, wire): &(usize, usize)| (node, xs[order.wires[wire].column] - origin.0);
        outline.exits = order.exits.iter().map(exit).collect();
        level.onward.sort();
        self.position[scope] = self.placed.len();
        self.placed.push(Placed { level, outline, items, legs });
    }

    pub fn assemble(&self, nest: &Nest) -> Result<Layout, TooTangled> {
        let whole = self.outline(nest.top());
        let mut assembly = Assembly {
            levels: self,
            nest,
            origins: vec![(whole.left, 0); nest.top() + 1],

            layout: Layout {
                nodes: vec![Area::new(0.0, 0.0, 0.0, 0.0); nest.nodes.len()],
                routes: vec![Vec::new(); nest.edges.len()],
                is_labelled: vec![false; nest.edges.len()],
                size: pixel((whole.left + whole.right, whole.height)),
                ..Layout::default()
            },
        };
        let scopes = || std::iter::once(nest.top()).chain(nest.loops.headers());
        scopes().for_each(|scope| assembly.place_items(scope));
        let mut corners = 0;
        for scope in scopes() {
            for &(edge, link) in &self.at(scope).level.edges {
                let route = assembly.route(scope, link, nest.edges[edge].to);
                corners += route.len();
                if corners > MOST_CORNERS {
                    return Err(TooTangled);
                }
                assembly.layout.routes[edge] = route;
                assembly.layout.is_labelled[edge] = self.at(scope).level.links[link].before.is_some();
            }
        }
        Ok(assembly.layout)
    }
}

fn outline(level: &Level, items: &[Point], legs: &[Leg], bottom: i32) -> Outline {
    let sides = level.items.iter().zip(items).flat_map(|(item, &(x, _))| [x - item.left, x + item.right]);
    let turns = legs.iter().flat_map(|leg| &leg.turns).map(|&(_, (x, _))| x);
    let (left, right) = sides.chain(turns).fold((0, 0), |(left, right), x| (left.max(-x), right.max(x)));
    let gate = |(item, &(x, _)): (&Item, &Point)| match item.what {
        What::Gate(node) => Some((node, x)),
        _ => None,
    };
    let (padding, caption) = if level.is_loop { (LOOP_PADDING, LOOP_CAPTION.0) } else { (0, 0) };
    Outline {
        left: caption.max(left + padding),
        right: right + padding,
        height: bottom + padding,
        gates: level.items.iter().zip(items).filter_map(gate).collect(),
        exits: Vec::new(),
    }
}

fn pixel((x, y): Point) -> Pixel {
    (x as f32, y as f32)
}

struct Assembly<'a> {
    levels: &'a Levels,
    nest: &'a Nest<'a>,
    /// Where each scope's own origin lies in the picture.
    origins: Vec<Point>,

    layout: Layout,
}

impl Assembly<'_> {
    fn place_items(&mut self, scope: usize) {
        let (placed, origin) = (self.levels.at(scope), self.origins[scope]);
        for (item, &(x, y)) in placed.level.items.iter().zip(&placed.items) {
            let (x, y) = (origin.0 + x, origin.1 + y);
            let area = Area::new((x - item.left) as f32, y as f32, (item.left + item.right) as f32, item.height as f32);
            match &item.what {
                What::Node(node) => self.layout.nodes[*node] = area,
                What::Loop(header) => {
                    self.origins[*header] = (x, y);
                    self.layout.loops.push((*header, area));
                }
                What::Label(text) if !text.is_empty() => {
                    self.layout.labels.push((text.clone(), pixel((x + LABEL_INDENT, y + LABEL_HEIGHT / 2))));
                }
                What::Label(..) | What::Gate(_) | What::Fork => {}
            }
        }
    }

    /// Follows an edge to the node `to`, given its last link in the scope where it starts.
    fn route(&self, mut scope: usize, mut link: usize, to: usize) -> Vec<Pixel> {
        let mut route = Vec::with_capacity(USUAL_CORNERS);
        let placed = self.levels.at(scope);
        let mut later = Vec::new();
        let mut first = link;
        while let Some(before) = placed.level.links[first].before {
            later.push(std::mem::replace(&mut first, before));
        }
        let (start, origin) = (placed.legs[first].start, self.origins[scope]);
        route.push(pixel((origin.0 + start.0, origin.1 + start.1)));
        self.follow(scope, first, &mut route);
        later.iter().rev().for_each(|&link| self.follow(scope, link, &mut route));
        let target = self.layout.nodes[to];
        loop {
            let level = &self.levels.at(scope).level;
            let (border, next_scope) = match level.docks[level.links[link].dock] {
                Dock::Exit(_) => (scope, self.nest.scope_round(scope)),
                Dock::Item { item, .. } => match level.items[item].what {
                    What::Loop(header) if header != to => (header, header),
                    _ => break route.push((route[route.len() - 1].0, target.y)),
                },
                Dock::Repeat => break turn(&mut route, (target.x, target.y + BACK_EDGE_DROP as f32)),
            };
            (scope, link) = (next_scope, self.levels.at(next_scope).onward_link(border, to));
            self.follow(scope, link, &mut route);
        }
        route
    }

    fn follow(&self, scope: usize, link: usize, route: &mut Vec<Pixel>) {
        let (legs, origin) = (&self.levels.at(scope).legs, self.origins[scope]);
        let mut next = Some((link, None));
        while let Some((leg, joined_on)) = next {
            for &(_, (x, y)) in legs[leg].turns.iter().filter(|&&(track, _)| Some(track) > joined_on) {
                turn(route, pixel((origin.0 + x, origin.1 + y)));
            }
            next = legs[leg].trunk.map(|(trunk, track)| (trunk, Some(track)));
        }
    }
}

fn turn(route: &mut Vec<Pixel>, to: Pixel) {
    route.push((route[route.len() - 1].0, to.1));
    route.push(to);
}
