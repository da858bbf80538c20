//! Which axes to use, and which statements share a plot.

use std::cmp::Reverse;

use super::member::Member;
use super::subject::Dimension;
use crate::explain::words::distinct;
use crate::views::domain::settings::Arrangement;

/// Statements that share axes, with the names of these.
pub(super) struct Group {
    pub axes: Vec<String>,
    pub members: Vec<Member>,
}

/// How one kind of coordinates is laid out.
pub(super) struct Arranger<'a> {
    pub members: &'a [Member],
    /// A program's outer loop runs upwards and its inner one across, as rows and columns do; a bare set's first
    /// dimension is x, as in geometry.
    pub is_program: bool,
}

/// The dimensions of a statement, those that make good axes first.
fn by_merit<'a>(member: &'a Member, all: &[Member]) -> Vec<&'a Dimension> {
    let sharers =
        |dimension: &Dimension| all.iter().filter(|other| other.subject.find(&dimension.name).is_some()).count();
    let mut dimensions: Vec<&Dimension> = member.subject.dimensions.iter().collect();
    dimensions.sort_by_key(|dimension| (dimension.is_tile, Reverse(sharers(dimension))));
    dimensions
}

impl Arranger<'_> {
    fn deepest(&self) -> Option<&Member> {
        self.members.iter().min_by_key(|member| Reverse(member.subject.dimensions.len()))
    }

    /// The axes that were asked for, where they exist, made up to the number asked for by the best of the others.
    pub fn axes(&self, asked: &[String], sliced: &dyn Fn(&str) -> bool) -> Vec<String> {
        let Some(deepest) = self.deepest() else { return Vec::new() };
        let resolve = |name: &String| {
            let by_name = self.members.iter().find_map(|member| member.subject.find(name));
            by_name
                .or_else(|| deepest.subject.dimensions.get(name.parse::<usize>().ok()?))
                .map(|found| found.name.clone())
        };
        let mut axes: Vec<Option<String>> =
            if asked.is_empty() { vec![None; 2] } else { asked.iter().take(3).map(resolve).collect() };
        for k in 1..axes.len() {
            if axes[..k].contains(&axes[k]) {
                axes[k] = None;
            }
        }
        self.fill(&mut axes, deepest, sliced);
        axes.into_iter().flatten().collect()
    }

    /// Gives the empty axes the best of the member's other dimensions.
    fn fill(&self, axes: &mut [Option<String>], member: &Member, sliced: &dyn Fn(&str) -> bool) {
        let is_spare = |dimension: &&Dimension| {
            !sliced(&dimension.name) && !axes.iter().flatten().any(|name| *name == dimension.name)
        };
        let empty = axes.iter().filter(|axis| axis.is_none()).count();
        let mut spare: Vec<&Dimension> =
            by_merit(member, self.members).into_iter().filter(is_spare).take(empty).collect();
        spare.sort_by_key(|dimension| member.position_of(dimension.dim));
        let mut spare = spare.into_iter();
        for k in if self.is_program { [1, 0, 2] } else { [0, 1, 2] } {
            if let Some(axis @ None) = axes.get_mut(k) {
                *axis = spare.next().map(|dimension| dimension.name.clone());
            }
        }
    }

    /// The axes for a statement on its own: those of `axes` that it has, and its other dimensions for the rest.
    fn own_axes(&self, member: &Member, axes: &[String]) -> Vec<String> {
        let mut own: Vec<Option<String>> =
            axes.iter().map(|name| member.subject.find(name).map(|_| name.clone())).collect();
        let sliced = |name: &str| {
            member.subject.find(name).is_some_and(|found| member.slices.iter().any(|slice| slice.0 == found.dim))
        };
        self.fill(&mut own, member, &sliced);
        own.into_iter().flatten().collect()
    }

    /// Overlaid, unless statements would lose an axis that they could have, or hide one another.
    pub fn best_arrangement(&self, axes: &[String]) -> Arrangement {
        const CROWDED_SPAN: i64 = 40;
        let has_all = |member: &&Member| axes.iter().all(|name| member.subject.find(name).is_some());
        let loses_axis = |member: &Member| self.own_axes(member, axes).iter().any(|name| !axes.contains(name));
        let sharing: Vec<&Member> = self.members.iter().filter(has_all).filter(|_| axes.len() > 1).collect();
        let is_long = |member: &&Member| {
            let mut shown =
                member.subject.dimensions.iter().zip(&member.sliced).filter(|(found, _)| axes.contains(&found.name));
            shown.any(|(_, extent)| extent.ends[1] - extent.ends[0] > CROWDED_SPAN)
        };
        let crowded = sharing.len() > 4 || (sharing.iter().filter(|member| is_long(member)).count() > 1);
        let lanes = self.members.len() - sharing.len();
        let too_many_lanes = lanes > if axes.len() > 1 { 7 } else { 16 };
        let apart = crowded || too_many_lanes || self.members.iter().any(loses_axis);
        if apart && self.members.len() > 1 { Arrangement::SideBySide } else { Arrangement::Overlaid }
    }

    pub fn groups(&self, axes: &[String], arrangement: Arrangement) -> Vec<Group> {
        if arrangement == Arrangement::Overlaid {
            return vec![Group { axes: axes.to_vec(), members: self.members.to_vec() }];
        }
        let own: Vec<Vec<String>> = self.members.iter().map(|member| self.own_axes(member, axes)).collect();
        let (planes, rows): (Vec<_>, Vec<_>) = own.iter().partition(|axes| axes.len() > 1);
        let is_crowd = planes.len() + distinct(rows).len() > 9;
        let mut groups: Vec<Group> = Vec::new();
        for (member, axes) in self.members.iter().zip(own) {
            // Rows of marks lie side by side within one plot, and a crowd of statements shares plots to stay legible.
            let room = [7, 5, if is_crowd { 4 } else { 1 }][axes.len().min(2)] * (1 + self.members.len() / 64);
            let ends = |member: &Member| member.sliced.iter().map(|extent| extent.ends).collect::<Vec<_>>();
            let takes = |group: &&mut Group| {
                group.axes == axes
                    && group.members.len() < room
                    && (axes.len() < 2 || ends(&group.members[0]) == ends(member))
            };
            match groups.iter_mut().rev().find(takes) {
                Some(group) => group.members.push(member.clone()),
                None => groups.push(Group { axes, members: vec![member.clone()] }),
            }
        }
        groups
    }
}
