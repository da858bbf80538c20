//! A static control part: statements, the memory that they touch, and their order.

use index_vec::IndexVec;
use presburger::{Map, Set, Space, UnionMap};

use super::body::{Body, NodeId};
use super::bounds::Overrun;
use super::tree::Tree;
use super::{ArrayId, StmtId};
use crate::source::Span;

#[derive(Clone, Debug)]
pub(crate) struct Scop {
    /// What the region picker shows: a function's or a region's name. May be empty.
    pub name: String,
    pub span: Span,
    /// The allowed parameter values: a set without dimensions.
    pub context: Set,
    /// Every parameter that the scop mentions, in the order of the source.
    pub parameters: Vec<String>,
    /// Values that the source gives to parameters.
    pub suggested: Vec<(String, i64)>,
    /// Their names are distinct.
    pub statements: IndexVec<StmtId, Statement>,
    /// Statements that shared a name in the source: each new name with the written one.
    pub renamed: Vec<(String, String)>,
    pub arrays: IndexVec<ArrayId, Array>,
    pub schedule: Option<Tree>,
    pub independences: Vec<Independence>,
    pub accesses: AccessKnowledge,
    /// What was cut from the accesses to keep them within the extents.
    pub overruns: Vec<Overrun>,
}

/// How much the source says about memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AccessKnowledge {
    Complete,
    /// An excerpt: accesses or their directions are missing, so no dependences can be given.
    Partial,
    /// A schedule tree or a bare set says nothing about memory.
    Absent,
}

#[derive(Clone, Debug)]
pub(crate) struct Statement {
    /// The name of the domain's tuple; empty if that has none.
    pub name: String,
    /// The instances that may run. The names of its dimensions are the iterators.
    pub domain: Set,
    pub role: Role,
    /// Where the condition stands, if run-time data decide which of the instances run.
    pub may_run: Option<Span>,
    pub body: Option<Body>,
    /// In the order of one execution, as far as it is known: operands before the target of an assignment.
    /// The target of `+=` is here twice, as a read and as a write.
    pub accesses: Vec<Access>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Computation,
    /// Marks the values of a variable as dead.
    Kill,
    /// Initialises or steps a loop counter that nothing reads from memory.
    Counter,
    /// States a fact about the parameters and does nothing.
    Assumption,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Read,
    Write,
    Kill,
    /// An excerpt lost the flags.
    Unknown,
}

/// One reference to memory. Its relations lead from instances within the domain to elements within the extent,
/// and end in innermost members: a reference to a whole struct has one map for each of them.
#[derive(Clone, Debug)]
pub(crate) struct Access {
    pub direction: Direction,
    /// The elements that may be touched.
    pub may: UnionMap,
    /// The part of `may` that is certain to be touched. Empty if the statement only may run.
    pub must: UnionMap,
    /// A subscript depends on data, so that `may` is an over-approximation.
    pub data_dependent: bool,
    /// The whole reference (`A[i].x`) in the statement's body.
    pub node: Option<NodeId>,
    pub span: Span,
}

/// A variable, or a member of a struct: `p[i].x[k]` has the extent `p_x[p[i] -> x[k]]`. A scalar has no dimensions.
#[derive(Clone, Debug)]
pub(crate) struct Array {
    /// The name of the extent's tuple, by which accesses refer to it: `p_x`.
    pub name: String,
    /// From the variable down to the member: `p` with rank 1, then `x` with rank 1. The ranks add up to the extent's.
    pub path: Vec<Level>,
    /// The valid indices; unbounded where the source gives no size.
    pub extent: Set,
    /// Empty if unknown.
    pub element_type: String,
    /// In bytes.
    pub element_size: Option<u64>,
    /// A struct whose members have entries of their own. No access ends here.
    pub has_members: bool,
    /// If it is declared inside the region, the number of loops around the declaration.
    pub declared_depth: Option<usize>,
    /// Whether code after the region can see its values.
    pub live_out: bool,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Level {
    pub name: String,
    pub rank: usize,
}

/// A promise by the programmer that some instances do not depend on one another.
#[derive(Clone, Debug)]
pub(crate) struct Independence {
    pub pairs: UnionMap,
    /// The arrays that are private to the loop; the promise does not cover them.
    pub local: Vec<String>,
}

impl Scop {
    /// A region without statements, for any parameter values.
    pub fn new(name: impl Into<String>, span: Span) -> Scop {
        Scop {
            name: name.into(),
            span,
            context: Set::universe(Space::params()),
            parameters: Vec::new(),
            suggested: Vec::new(),
            statements: IndexVec::new(),
            renamed: Vec::new(),
            arrays: IndexVec::new(),
            schedule: None,
            independences: Vec::new(),
            accesses: AccessKnowledge::Complete,
            overruns: Vec::new(),
        }
    }

    pub fn statement(&self, name: &str) -> Option<&Statement> {
        self.statements.iter().find(|statement| statement.name == name)
    }

    pub fn statement_id(&self, name: &str) -> Option<StmtId> {
        self.statements.position(|statement| statement.name == name)
    }

    pub fn array_id(&self, name: &str) -> Option<ArrayId> {
        self.arrays.position(|array| array.name == name)
    }

    /// The name that the source gives to a statement.
    pub fn written_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.renamed.iter().find(|(new, _)| new == name).map_or(name, |(_, written)| written)
    }

    pub fn array(&self, name: &str) -> Option<&Array> {
        self.arrays.iter().find(|array| array.name == name)
    }
}

impl Statement {
    /// A computation of which only the instances are known.
    pub fn new(domain: Set, span: Span) -> Statement {
        let name = domain.space().name().to_owned();
        Statement { name, domain, role: Role::Computation, may_run: None, body: None, accesses: Vec::new(), span }
    }

    /// Distinct names for the dimensions of the domain.
    pub fn iterators(&self) -> Vec<String> {
        self.domain.dim_names().iter().map(|name| name.to_string()).collect()
    }

    pub fn is_bookkeeping(&self) -> bool {
        self.role != Role::Computation
    }

    /// The statement as C, or as `S(i, j);` if the source has no text for it.
    pub fn text(&self) -> String {
        let iterators = self.iterators();
        match &self.body {
            Some(body) => body.to_c(&iterators),
            None => format!("{}({});", self.name, iterators.join(", ")),
        }
    }

    /// The may-relations of the accesses in one direction.
    pub fn touched(&self, direction: Direction) -> impl Iterator<Item = &Map> {
        self.accesses.iter().filter(move |access| access.direction == direction).flat_map(|access| access.may.parts())
    }
}

impl Array {
    /// The name as a programmer writes it: `p.x`.
    pub fn display_name(&self) -> String {
        self.path.iter().map(|level| level.name.as_str()).collect::<Vec<_>>().join(".")
    }

    /// One element as C: `p[2].x[0]`.
    pub fn element(&self, index: &[impl std::fmt::Display]) -> String {
        let mut index = index.iter();
        let levels = self.path.iter().map(|level| {
            let subscripts: String = index.by_ref().take(level.rank).map(|value| format!("[{value}]")).collect();
            format!("{}{subscripts}", level.name)
        });
        levels.collect::<Vec<_>>().join(".")
    }
}
