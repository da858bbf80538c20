//! Keeps the selected loop and the folds on their loops while the program is edited.
//!
//! A document names a node of the schedule tree by its path, which any change of the tree may give another meaning. So
//! after a change, each path is turned into a loop's id in the old tree, and that id into a path in the new one.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::analysis::identity::same_loops;
use crate::analysis::schedule::{flat_schedule, scheduled_scop, tree_of};
use crate::scene::target::Target;
use crate::scop::Tree;
use crate::session::{Input, Lane, Query, Result, Session};

/// Asks where `targets`, which name nodes of the schedule tree of the input `before`, are now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FollowLoops {
    pub before: Input,
    pub targets: Vec<Target>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Followed {
    pub before: Target,
    /// `None` if the node no longer exists.
    pub now: Option<Target>,
}

impl Query for FollowLoops {
    type Answer = Vec<Followed>;
    const LANE: Lane = Lane::Picture;

    /// Fails while the present input is broken, so that the page asks again once it is mended.
    fn answer(&self, session: &Session) -> Result<Vec<Followed>> {
        flat_schedule(session)?;
        let before = session.about(self.before.clone());
        let follow =
            |target: &Target| Followed { before: target.clone(), now: follow(&before, session, target).ok().flatten() };
        Ok(self.targets.iter().map(follow).collect())
    }
}

fn follow(before: &Session, now: &Session, target: &Target) -> Result<Option<Target>> {
    if let Target::Node { path, member: Some(member) } = target {
        let (old, new, same) = (flat_schedule(before)?, flat_schedule(now)?, same_loops(before, now)?);
        return Ok(old.find_loop(path, *member).and_then(|id| same.get(&id)).map(|id| Target::from(&new.loops[id])));
    }
    // Other nodes have no identity. They keep their paths as long as the tree keeps its shape.
    let (old, new) = (scheduled_scop(before)?, scheduled_scop(now)?);
    Ok((shape(tree_of(&old)?) == shape(tree_of(&new)?)).then(|| target.clone()))
}

fn shape(tree: &Tree) -> Vec<(Vec<usize>, &'static str)> {
    tree.preorder().map(|(path, node)| (path, node.kind.name())).collect_vec()
}
