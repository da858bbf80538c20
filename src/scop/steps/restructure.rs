//! Operations that take a schedule tree apart and put it together again, from which the steps are built.

use presburger::{Result, Set, UnionSet};

use crate::scop::{Band, Kind, Member, Tree};

/// One of the subtrees that a loop body runs in turn.
pub(super) struct Branch {
    /// The instances that the branch runs. `None` means all those that reach the body.
    pub filter: Option<UnionSet>,
    pub tree: Tree,
    /// The path from the body down to where the branch was.
    pub path: Vec<usize>,
}

impl Tree {
    /// Returns the branches of this body, looking through any nesting of sequences, sets, filters and marks.
    pub(super) fn branches(&self) -> Result<Vec<Branch>> {
        if !matches!(self.kind, Kind::Sequence | Kind::Set | Kind::Filter(_) | Kind::Mark(_)) {
            return Ok(vec![Branch { filter: None, tree: self.clone(), path: Vec::new() }]);
        }
        let mut branches = Vec::new();
        for (position, child) in self.children.iter().enumerate() {
            for mut branch in child.branches()? {
                branch.path.insert(0, position);
                match (&self.kind, &branch.filter) {
                    (Kind::Filter(outer), Some(inner)) => branch.filter = Some(inner.intersect(outer)?),
                    (Kind::Filter(outer), None) => branch.filter = Some(outer.clone()),
                    (Kind::Mark(_), _) => branch.tree = Tree::above(self.kind.clone(), branch.tree),
                    _ => {}
                }
                branches.push(branch);
            }
        }
        branches.retain(|branch| !branch.filter.as_ref().is_some_and(UnionSet::is_empty));
        Ok(branches)
    }

    /// Builds a body that runs the branches in turn.
    pub(super) fn from_branches(mut branches: Vec<(UnionSet, Tree)>) -> Tree {
        match branches.pop() {
            None => Tree::leaf(),
            Some((filter, only)) if branches.is_empty() => only.filtered_by(filter),
            Some(last) => Tree::sequence(branches.into_iter().chain([last]).collect()),
        }
    }

    /// Puts the tree under `filter`, which must name all its statements. The filter is left out if it keeps all their
    /// instances.
    fn filtered_by(self, filter: UnionSet) -> Tree {
        if filter.parts().iter().all(Set::plain_is_universe) { self } else { Tree::above(Kind::Filter(filter), self) }
    }

    /// Removes the statements for whose names `is_kept` is false, and the branches that become empty.
    pub(super) fn keep_statements(&mut self, is_kept: &dyn Fn(&str) -> bool) {
        match &mut self.kind {
            Kind::Filter(filter) => {
                *filter = filter.parts().iter().filter(|part| is_kept(part.space().name())).cloned().collect();
            }
            Kind::Band(band) => band.members.iter_mut().for_each(|member| member.keep_statements(is_kept)),
            _ => {}
        }
        self.children.iter_mut().for_each(|child| child.keep_statements(is_kept));
        if matches!(self.kind, Kind::Sequence | Kind::Set) {
            self.children.retain(|child| !matches!(&child.kind, Kind::Filter(filter) if filter.is_empty()));
            match &mut self.children[..] {
                [] => *self = Tree::leaf(),
                [Tree { kind: Kind::Filter(filter), children }] => {
                    *self = children.remove(0).filtered_by(filter.clone())
                }
                _ => {}
            }
        }
    }

    /// Splits this band so that its members from `position` on form a band of their own, and returns that band.
    pub(super) fn band_from(&mut self, position: usize) -> &mut Tree {
        let Kind::Band(band) = &mut self.kind else { return self };
        if position == 0 || position >= band.members.len() {
            return self;
        }
        let inner = Band { members: band.members.split_off(position), permutable: band.permutable, options: None };
        band.options = None;
        self.children = vec![Tree { kind: Kind::Band(inner), children: std::mem::take(&mut self.children) }];
        &mut self.children[0]
    }

    /// Separates the outermost loop from its body. Marks above the loop are dropped.
    pub(super) fn into_loop(mut self) -> Option<(Member, Tree)> {
        self.band_from(1);
        match self.kind {
            Kind::Band(mut band) => Some((band.members.pop()?, self.children.pop()?)),
            _ => self.children.pop()?.into_loop(),
        }
    }

    pub(super) fn for_each_band(&mut self, change: &mut dyn FnMut(&mut Band)) {
        if let Kind::Band(band) = &mut self.kind {
            change(band);
        }
        self.children.iter_mut().for_each(|child| child.for_each_band(change));
    }
}
