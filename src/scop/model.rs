//! The data of a static control part: its statements, the memory that they access, and their schedule.

use index_vec::IndexVec;
use itertools::Itertools;
use presburger::{Map, Set, Space, UnionMap};

use super::body::{Body, NodeId};
use super::derived::Derived;
use super::frame::Frame;
use super::ids::{ArrayId, StmtId};
use super::tree::Tree;
use crate::language::{Language, Notation};
use crate::source::Span;

/// A static control part, which is a region of a program in the polyhedral model.
#[derive(Clone, Debug)]
pub(crate) struct Scop {
    /// The name of the function or region, which the region picker shows. It may be empty.
    pub name: String,
    pub span: Span,
    /// The allowed parameter values, as a set without dimensions.
    pub context: Set,
    /// Every parameter that the scop mentions, in the order of the source.
    pub parameters: Vec<String>,
    /// The values that the source gives to parameters.
    pub suggested: Vec<(String, i64)>,
    /// The statements, whose names are distinct.
    pub statements: IndexVec<StmtId, Statement>,
    /// Statements that share a name in the source get new names. This lists each new name with the name as written.
    pub renamed: Vec<(String, String)>,
    pub arrays: IndexVec<ArrayId, Array>,
    pub schedule: Option<Tree>,
    pub independences: Vec<Independence>,
    pub accesses: AccessKnowledge,
    /// The parts of accesses that were removed because they lie outside their arrays.
    pub overruns: Vec<Overrun>,
    /// Whether the region uses a thread-local variable, so that other threads would compute something else.
    pub needs_one_thread: bool,
    /// The parameters whose values follow from those of others. They are not among `parameters`.
    pub derived: Vec<Derived>,
    /// This is set if the model is exact only at some of the values that the parameters may have.
    pub proviso: Option<Proviso>,
    /// This is set if the region is a part of a program's text, which generated code can replace.
    pub frame: Option<Frame>,
}

/// The limits of a model that was made with the parameters' values in mind.
#[derive(Clone, Debug)]
pub(crate) struct Proviso {
    /// The values at which the model holds, such as `n <= lda` or `stride = 2`. The scop's context includes this.
    pub condition: Set,
    /// The context without the condition. Any of these values may be chosen, and gets a model of its own.
    pub allowed: Set,
}

/// How much the source says about memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AccessKnowledge {
    /// Every access is known, with its direction.
    Complete,
    /// The input is an excerpt that lacks some accesses or their directions, so no dependences can be computed.
    Partial,
    /// The input says nothing about memory, as is the case for a schedule tree or a bare set.
    Absent,
}

#[derive(Clone, Debug)]
pub(crate) struct Statement {
    /// The name of the domain's space. It is empty if the space has no name.
    pub name: String,
    /// The iteration domain, which is the set of instances that may run. Its dimensions are named after the iterators.
    pub domain: Set,
    pub role: Role,
    /// If run-time data decide which of the instances run, this is the position of that condition in the source.
    pub may_run: Option<Span>,
    pub body: Option<Body>,
    /// The accesses in the order in which one instance makes them, as far as that is known: the operands of an
    /// assignment come before its target. The target of `+=` is listed twice, as a read and as a write.
    pub accesses: Vec<Access>,
    /// Whether it stores a real number in an integer. The order of such updates matters, so they are no reduction.
    pub truncates: bool,
    /// The functions without a definition that it calls. They are taken to touch only their arguments.
    pub unknown_calls: Vec<String>,
    pub fed_reads: Vec<FedRead>,
    pub loop_tests: Vec<LoopTest>,
    pub span: Span,
}

/// Says that whenever an instance reads a scalar, an earlier instance in the same iteration has written it. The access
/// relations do not show this if data decide whether the two run.
#[derive(Clone, Debug)]
pub(crate) struct FedRead {
    pub array: ArrayId,
    /// The number of leading iterators in which the writer and the reader agree.
    pub depth: usize,
    /// No statement before this one can be the writer.
    pub first_writer: StmtId,
}

/// A condition on data that a statement tests, and that ends one of its loops: it stays false once it has failed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LoopTest {
    /// The position of the loop's iterator.
    pub dim: usize,
    /// 1 if the loop counts up, and -1 if it counts down.
    pub direction: i64,
    /// The condition, in the statement's body.
    pub node: NodeId,
}

/// What a statement is for. Every role but the first two is *bookkeeping*, which pet adds and the programmer did not
/// write as a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Computation,
    /// Steps a variable whose value follows from the iterators, as `k += 2` may. It touches no memory and needs no code.
    SecondCounter,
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
    /// The input is an excerpt that lacks the read and write flags.
    Unknown,
}

/// One reference to memory. Its access relations map instances in the domain to elements in the extent. They always end
/// in innermost members, so a reference to a whole struct has one map for each member.
#[derive(Clone, Debug)]
pub(crate) struct Access {
    pub direction: Direction,
    /// The elements that may be touched.
    pub may: UnionMap,
    /// The part of `may` that is certain to be touched. It is empty if data decide whether the statement runs.
    pub must: UnionMap,
    /// Whether a subscript depends on data, in which case `may` is an over-approximation.
    pub data_dependent: bool,
    /// The node of the statement's body that is the whole reference, such as `A[i].x`.
    pub node: Option<NodeId>,
    pub span: Span,
}

/// A variable, or a member of a struct. A scalar is an array without dimensions. The member in `p[i].x[k]` has the
/// extent `p_x[p[i] -> x[k]]`.
#[derive(Clone, Debug)]
pub(crate) struct Array {
    /// The name of the extent's space, such as `p_x`. Accesses refer to the array by this name.
    pub name: String,
    /// The levels from the variable down to the member: for `p[i].x[k]`, these are `p` with rank 1 and `x` with rank 1.
    /// The ranks add up to the number of dimensions of the extent.
    pub path: Vec<Level>,
    /// The valid indices. A dimension is unbounded if the source gives no size for it.
    pub extent: Set,
    /// The C type of an element. It is empty if the type is unknown.
    pub element_type: String,
    /// The size of an element in bytes.
    pub element_size: Option<u64>,
    /// Whether this is a struct whose members are listed as arrays of their own. No access relation ends in such a
    /// struct.
    pub has_members: bool,
    /// Whether it is also reached without its name, as by a called function or through a pointer. No private copy can then
    /// take its place.
    pub is_pinned: bool,
    /// Whether the region reads it, but its values are known and have been put in place of those reads.
    pub is_substituted: bool,
    pub indirection: Indirection,
    /// If it is declared inside the region, the number of loops around the declaration.
    pub declared_depth: Option<usize>,
    /// Whether code after the region can see its values.
    pub live_out: bool,
    pub notation: Notation,
    /// Whether the first subscript moves fastest through memory, and not the last.
    pub is_column_major: bool,
    pub span: Span,
}

/// Which pointers lead to the elements of an array. The model assumes that they do not lead into other memory in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Indirection {
    None,
    /// The array is a pointer or a reference.
    Whole,
    /// Each of its rows is a pointer.
    Rows,
}

/// A variable or member name, with the number of subscripts that follow it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Level {
    pub name: String,
    pub rank: usize,
}

/// A promise by the programmer that some instances do not depend on one another.
#[derive(Clone, Debug)]
pub(crate) struct Independence {
    pub pairs: UnionMap,
    /// The arrays that are private to the loop. The promise does not cover them.
    pub local: Vec<String>,
}

/// The part of one access that lies outside the declared size of its array, for some parameter values.
#[derive(Clone, Debug)]
pub(crate) struct Overrun {
    pub array: String,
    /// Maps instances to the elements that they touch and that do not exist.
    pub(super) outside: Map,
    /// All the instances that make the access, whether or not they stay within bounds.
    pub(super) instances: Set,
    pub(super) extent: Set,
    /// This is false if run-time data decide whether the instances run.
    pub(super) is_certain: bool,
    pub span: Span,
}

impl Scop {
    /// Creates a region without statements that allows all parameter values.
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
            needs_one_thread: false,
            derived: Vec::new(),
            proviso: None,
            frame: None,
        }
    }

    pub fn language(&self) -> Language {
        self.frame.as_ref().map_or(Language::C, |frame| frame.notation.language)
    }

    pub fn statement(&self, name: &str) -> Option<&Statement> {
        self.statements.iter().find(|statement| statement.name == name)
    }

    /// Returns the number of iterators of the deepest statement.
    pub fn depth(&self) -> usize {
        self.statements.iter().map(|statement| statement.domain.dims()).max().unwrap_or(0)
    }

    pub fn statement_id(&self, name: &str) -> Option<StmtId> {
        self.statements.position(|statement| statement.name == name)
    }

    pub fn array_id(&self, name: &str) -> Option<ArrayId> {
        self.arrays.position(|array| array.name == name)
    }

    /// Returns the name that the source gives to the statement that is called `name` here.
    pub fn written_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.renamed.iter().find(|(new, _)| new == name).map_or(name, |(_, written)| written)
    }

    pub fn array(&self, name: &str) -> Option<&Array> {
        self.arrays.iter().find(|array| array.name == name)
    }
}

impl Statement {
    /// Creates a computation of which only the instances are known.
    pub fn new(domain: Set, span: Span) -> Statement {
        let name = domain.space().name().to_owned();
        Statement {
            name,
            domain,
            role: Role::Computation,
            may_run: None,
            body: None,
            accesses: Vec::new(),
            truncates: false,
            unknown_calls: Vec::new(),
            fed_reads: Vec::new(),
            loop_tests: Vec::new(),
            span,
        }
    }

    /// Returns distinct names for the dimensions of the domain.
    pub fn iterators(&self) -> Vec<String> {
        self.domain.dim_names().iter().map(|name| name.to_string()).collect()
    }

    pub fn is_bookkeeping(&self) -> bool {
        !matches!(self.role, Role::Computation | Role::SecondCounter)
    }

    /// Returns the statement as code, or as a call such as `S(i, j);` if the source has no text for it.
    pub fn text(&self) -> String {
        let iterators = self.iterators();
        match &self.body {
            Some(body) => body.to_code(&iterators),
            None => format!("{}({});", self.name, iterators.join(", ")),
        }
    }

    /// Returns the statement as one line of code, or nothing if the source has no text for it.
    pub fn source_line(&self) -> String {
        if self.body.is_some() { self.text().split_whitespace().join(" ") } else { String::new() }
    }

    /// Returns one instance as code, such as `P[5][3] = P[4][2] + P[4][3];`, or nothing if the source has no text for it.
    pub fn instance_text(&self, point: &[i64], parameters: &presburger::Bindings) -> String {
        self.body.as_ref().map(|body| body.evaluated(point, parameters).to_code(&[])).unwrap_or_default()
    }

    /// Returns the may-access relations of the accesses in one direction.
    pub fn touched(&self, direction: Direction) -> impl Iterator<Item = &Map> {
        self.accesses.iter().filter(move |access| access.direction == direction).flat_map(|access| access.may.parts())
    }
}

impl Array {
    /// Creates an array of unknown type that exists before and after the region.
    pub fn new(path: Vec<Level>, extent: Set, span: Span) -> Array {
        Array {
            name: extent.space().name().into(),
            path,
            extent,
            element_type: String::new(),
            element_size: None,
            has_members: false,
            is_pinned: false,
            is_substituted: false,
            indirection: Indirection::None,
            declared_depth: None,
            live_out: true,
            notation: Notation::default(),
            is_column_major: false,
            span,
        }
    }

    /// Returns the name as a programmer writes it, such as `p.x`.
    pub fn display_name(&self) -> String {
        self.path.iter().map(|level| level.name.as_str()).join(self.notation.language.member_sign())
    }

    /// Writes one element, such as `p[2].x[0]`.
    pub fn element(&self, index: &[impl std::fmt::Display]) -> String {
        let mut index = index.iter();
        let levels = self.path.iter().map(|level| {
            self.notation.element(&level.name, &index.by_ref().take(level.rank).map(ToString::to_string).collect_vec())
        });
        levels.collect_vec().join(self.notation.language.member_sign())
    }
}
