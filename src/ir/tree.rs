//! The data of expressions, types and statements.
//!
//! Constructs that can be long in ordinary code, such as sums, `else if` chains and `case` labels, are stored as lists.
//! This keeps the tree shallow enough for recursion.

use std::rc::Rc;

use crate::operator::{Binary, Unary};
use crate::source::Span;

index_vec::define_index_type! {
    /// Identifies a variable or a function. Two variables with one name in different scopes have different ids.
    pub(crate) struct VarId = u32;
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    /// The height of this subtree. Front ends limit it so that recursion cannot overflow the stack.
    pub height: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    Variable(VarId),
    Integer {
        value: i128,
        of_type: IntegerType,
        spelling: String,
    },
    /// The spelling of a constant with no known integer value, such as a real number or a string.
    Literal(String),
    Index(Box<Expr>, Box<Expr>),
    Member {
        of: Box<Expr>,
        name: String,
        arrow: bool,
    },
    /// The size of a vector or a matrix, or another integer that an object holds and hands out.
    Length(Box<Expr>, Accessor),
    Call(Box<Expr>, Vec<Expr>),
    /// An argument that the function may assign to.
    ByReference(Box<Expr>),
    Unary(Unary, Box<Expr>),
    Cast(Type, Box<Expr>),
    /// Binary operators of equal precedence, applied from left to right. `a + b - c` is `a` followed by `(Add, b)` and
    /// `(Subtract, c)`.
    Chain(Box<Expr>, Vec<(Binary, Expr)>),
    /// The three operands of `condition ? then : otherwise`.
    Conditional(Box<[Expr; 3]>),
    /// The operator of a compound assignment such as `+=`, the target and the value.
    Assign(Option<Binary>, Box<Expr>, Box<Expr>),
    /// The items of an aggregate, each with the text in front of it that says where it goes, such as `.last = `.
    List(Vec<(String, Expr)>),
    /// Code whose meaning is not known, such as inline assembly. The operands say which variables it may use and change.
    Opaque(Vec<Expr>),
}

/// How an object is asked for a size.
#[derive(Clone, Debug)]
pub(crate) struct Accessor {
    /// What follows the `.`, such as `size()` or `n_rows`.
    pub text: String,
    /// The whole expression, in a language that writes it otherwise, such as `len(a)`.
    pub spelling: Option<String>,
    pub of_type: Type,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Type {
    pub base: Base,
    /// The base type as it is written, such as `unsigned long` or `struct point`.
    pub spelling: String,
    /// The types that are derived from the base, outermost first. An array of pointers has an array layer and then a
    /// pointer layer.
    pub layers: Vec<Layer>,
    /// Whether values of the base type cannot be written.
    pub constant: bool,
    /// Whether a variable of this type is another name for existing storage.
    pub is_reference: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Base {
    Integer(IntegerType),
    Real {
        bytes: u64,
    },
    /// A struct or union, by its key in `Program::records`.
    Record(String),
    /// A library's class, such as a stream or a map. Any operator on it may do anything to it.
    Object,
    /// `void`, or a name that is defined in another file.
    #[default]
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct IntegerType {
    pub bits: u32,
    pub unsigned: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Layer {
    Pointer,
    Array(Option<Rc<Expr>>),
    /// An array that owns its elements and knows its length.
    Vector,
    /// A function, with the types of its parameters.
    Function(Rc<[Type]>),
}

/// The point at which a variable comes into being, with its initial value.
#[derive(Clone, Debug)]
pub(crate) struct Declaration {
    pub variable: VarId,
    pub value: Option<Expr>,
    /// Whether the variable gets its value before the program runs, so that nothing happens when control passes here.
    pub is_static: bool,
    pub span: Span,
}

/// A piece of the program together with its source text, which the control-flow graph shows. The text is empty if the
/// front end made the piece up.
#[derive(Clone, Debug)]
pub(crate) struct Quoted<T> {
    pub item: T,
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Stmt {
    pub labels: Vec<Quoted<Label>>,
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Label {
    Name,
    /// The value is `None` for a range of values.
    Case(Option<Expr>),
    Default,
}

#[derive(Clone, Debug)]
pub(crate) enum StmtKind {
    Empty,
    Simple(Quoted<Simple>),
    Block(Vec<Stmt>),
    If {
        arms: Vec<(Quoted<Expr>, Stmt)>,
        otherwise: Option<Box<Stmt>>,
    },
    Loop(Box<Loop>),
    Switch(Quoted<Expr>, Box<Stmt>),
    Jump(Quoted<Jump>),
    /// Statements that the user has marked as one scop.
    Region(Vec<Stmt>),
}

/// A statement without control flow, which may also be the start of a loop.
#[derive(Clone, Debug)]
pub(crate) enum Simple {
    Expression(Expr),
    Declaration(Vec<Declaration>),
}

#[derive(Clone, Debug)]
pub(crate) enum Jump {
    Break,
    Continue,
    Return(Option<Expr>),
    Goto(String),
    /// A jump to any of the function's labels whose address is taken.
    ComputedGoto(Expr),
}

/// Identifies a loop of the text. Its span would not do, because all loops that come from one use of a macro have the
/// same span.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SourceLoopId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum LoopKind {
    For,
    While,
    /// A loop that tests its condition after each iteration.
    Do,
}

#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub id: SourceLoopId,
    pub kind: LoopKind,
    pub header: Span,
    pub start: Option<Quoted<Simple>>,
    pub condition: Option<Quoted<Expr>>,
    pub step: Option<Quoted<Expr>>,
    pub body: Stmt,
}
