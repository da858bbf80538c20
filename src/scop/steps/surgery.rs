//! Changes to the shape of a schedule tree that keep the order of its instances.

use presburger::{Result, Set, UnionSet};

use crate::scop::{Band, Kind, Member, Tree};

/// One of the things that a body runs in turn.
pub(super) struct Branch {
    /// `None` keeps all that reaches the body.
    pub filter: Option<UnionSet>,
    pub tree: Tree,
    /// Where it was, from the body down.
    pub path: Vec<usize>,
}

impl Tree {
    /// The children of a body, through any nesting of sequences, sets, filters and marks.
    pub(super) fn branches(&self) -> Result<Vec<Branch>> {
        if !matches!(self.kind, Kind::Sequence | Kind::Set | Kind::Filter(_) | Kind::Mark(_)) {
            return Ok(vec![Branch { filter: None, tree: self.clone(), path: Vec::new() }]);
        }
        let mut all = Vec::new();
        for (position, child) in self.children.iter().enumerate() {
            for mut branch in child.branches()? {
                branch.path.insert(0, position);
                match (&self.kind, &branch.filter) {
                    (Kind::Filter(outer), Some(inner)) => branch.filter = Some(inner.intersect(outer)?),
                    (Kind::Filter(outer), None) => branch.filter = Some(outer.clone()),
                    (Kind::Mark(_), _) => branch.tree = Tree::above(self.kind.clone(), branch.tree),
                    _ => {}
                }
                all.push(branch);
            }
        }
        all.retain(|branch| !branch.filter.as_ref().is_some_and(UnionSet::is_empty));
        Ok(all)
    }

    /// Runs the branches in turn.
    pub(super) fn from_branches(mut branches: Vec<(UnionSet, Tree)>) -> Tree {
        match branches.pop() {
            None => Tree::leaf(),
            Some((filter, only)) if branches.is_empty() => only.behind(filter),
            Some(last) => Tree::sequence(branches.into_iter().chain([last]).collect()),
        }
    }

    /// The tree under a filter that keeps all its statements, if that filter says anything more.
    fn behind(self, filter: UnionSet) -> Tree {
        if filter.parts().iter().all(Set::plain_is_universe) { self } else { Tree::above(Kind::Filter(filter), self) }
    }

    /// Forgets the statements that are not kept, and the branches that this leaves empty.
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
                [Tree { kind: Kind::Filter(filter), children }] => *self = children.remove(0).behind(filter.clone()),
                _ => {}
            }
        }
    }

    /// Splits this band so that its members from `position` on are a band of their own, and returns that.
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

    /// The outermost loop, looking past marks, and its body.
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
