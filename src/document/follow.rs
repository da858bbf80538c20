//! Keeps the selection and the folds on their loops, statements and blocks while the program is edited.
//!
//! A document names a node of the schedule tree by its path, and a block of code by its number. Any edit may give those
//! another meaning. So after one, each name is looked up in the old program, and what it meant is sought in the new.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::state::Document;
use crate::analysis::identity::{same_block, same_loops, same_statement};
use crate::analysis::procedures::{named_procedure, shown_procedure};
use crate::analysis::program::sound_reading;
use crate::analysis::schedule::{flat_schedule, scheduled_scop, tree_of};
use crate::scene::target::{AccessName, Target};
use crate::scop::Tree;
use crate::session::{Input, Lane, Query, Result, Session};

/// The parts of a document that point into its program.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Anchors {
    selection: Option<Target>,
    folded_nodes: Vec<Target>,
    procedure: Option<String>,
    /// The headers of the folded loops in that procedure's graph.
    folded_headers: Vec<String>,
    /// The graph is that of one pass. Its blocks have the compiler's names, which an edit leaves as they are.
    is_in_dump: bool,
}

impl Anchors {
    pub fn of(Document { selection, view, .. }: &Document) -> Anchors {
        Anchors {
            is_in_dump: view.cfg.pass.is_some(),
            selection: selection.clone(),
            folded_nodes: view.schedule.folded.clone(),
            procedure: view.procedure.clone(),
            folded_headers: view.cfg.folded.clone(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.selection.is_none() && self.folded_nodes.is_empty() && self.folded_headers.is_empty()
    }

    pub fn put_into(self, Document { selection, view, .. }: &mut Document) {
        (*selection, view.schedule.folded, view.cfg.folded) = (self.selection, self.folded_nodes, self.folded_headers);
    }
}

/// Asks where the `anchors`, which point into the input `before`, are now. Those that are gone are left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Follow {
    pub before: Input,
    pub anchors: Anchors,
}

impl Query for Follow {
    type Answer = Anchors;
    const LANE: Lane = Lane::Picture;

    /// Fails while the present input is broken, so that the page asks again once it is mended.
    fn answer(&self, now: &Session) -> Result<Anchors> {
        if !sound_reading(now)?.scops.is_empty() {
            scheduled_scop(now)?;
        }
        let (before, anchors) = (&now.about(self.before.clone()), &self.anchors);
        if anchors.is_in_dump {
            return Ok(anchors.clone());
        }
        let follow = |target: &Target| follow(before, now, target).ok().flatten();
        Ok(Anchors {
            is_in_dump: false,
            selection: anchors.selection.as_ref().and_then(follow),
            folded_nodes: anchors.folded_nodes.iter().filter_map(follow).unique().collect(),
            procedure: anchors.procedure.clone(),
            folded_headers: follow_folds(before, now, anchors).unwrap_or_default(),
        })
    }
}

fn follow_folds(before: &Session, now: &Session, anchors: &Anchors) -> Option<Vec<String>> {
    anchors.folded_headers.first()?;
    let shown = |session| shown_procedure(session, anchors.procedure.as_deref()).ok().flatten();
    let (old, new) = (shown(before)?, shown(now)?);
    // Another procedure may have come to be shown, unless the old one has only been renamed.
    if old.name != new.name && named_procedure(now, &old.name).is_ok() || old.is_generated() != new.is_generated() {
        return None;
    }
    let follow = |id: &String| match old.is_generated() {
        true => (old.edges == new.edges && before.script() == now.script()).then(|| id.clone()),
        false => same_block(before, now, [&old, &new], id),
    };
    Some(anchors.folded_headers.iter().filter_map(follow).unique().collect())
}

fn follow(before: &Session, now: &Session, target: &Target) -> Result<Option<Target>> {
    let graphs = |name: &str| -> Result<_> { Ok((named_procedure(before, name)?, named_procedure(now, name)?)) };
    Ok(match target {
        Target::Node { .. } => follow_node(before, now, target)?,
        Target::Statement { name } => same_statement(before, now, name)?.map(|name| Target::Statement { name }),
        Target::Instance { statement, point } => same_statement(before, now, statement)?
            .map(|statement| Target::Instance { statement, point: point.clone() }),
        Target::Element { array, .. } => scheduled_scop(now)?.array_id(array).map(|_| target.clone()),
        Target::Block { procedure, id } => {
            let (old, new) = graphs(procedure)?;
            same_block(before, now, [&old, &new], id).map(|id| Target::Block { procedure: procedure.clone(), id })
        }
        Target::Edge { procedure, .. } => {
            graphs(procedure).map(|(old, new)| (old.edges == new.edges).then(|| target.clone()))?
        }
        Target::Run { first } => same_statement(before, now, first)?.map(|first| Target::Run { first }),
        Target::Accesses([first, second]) => {
            let follow = |old: &AccessName| -> Result<_> {
                let count = |session, name: &str| {
                    scheduled_scop(session).map(|scop| scop.statement(name).map(|it| it.accesses.len()))
                };
                let Some(statement) = same_statement(before, now, &old.statement)? else { return Ok(None) };
                Ok((count(before, &old.statement)? == count(now, &statement)?)
                    .then_some(AccessName { statement, ..*old }))
            };
            follow(first)?.zip(follow(second)?).map(|both| Target::Accesses(both.into()))
        }
        Target::Mark { .. } => None,
    })
}

fn follow_node(before: &Session, now: &Session, target: &Target) -> Result<Option<Target>> {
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
