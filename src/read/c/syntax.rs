//! The syntax tree of C.
//!
//! Constructs that can be long in ordinary code, such as sums, `else if` chains and `case` labels, are stored as lists.
//! This keeps the tree shallow enough for recursion.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::source::Span;

/// The library functions that end the program.
pub(super) const NEVER_RETURN: [&str; 4] = ["exit", "abort", "_Exit", "quick_exit"];

#[derive(Clone, Debug)]
pub(super) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    /// The height of this subtree. The parser limits it so that recursion cannot overflow the stack.
    pub height: usize,
}

#[derive(Clone, Debug)]
pub(super) enum ExprKind {
    Name(String),
    Integer {
        value: i128,
        unsigned: bool,
        spelling: String,
    },
    /// The spelling of a constant with no known integer value: a real number, a string, a non-ASCII character, or a
    /// `sizeof` of an unknown type.
    Literal(String),
    Index(Box<Expr>, Box<Expr>),
    Member {
        of: Box<Expr>,
        name: String,
        arrow: bool,
    },
    Call(Box<Expr>, Vec<Expr>),
    Prefix(&'static str, Box<Expr>),
    Postfix(&'static str, Box<Expr>),
    Cast(Type, Box<Expr>),
    /// Binary operators of equal precedence, applied from left to right. `a + b - c` is `a` followed by `("+", b)` and
    /// `("-", c)`.
    Chain(Box<Expr>, Vec<(&'static str, Expr)>),
    /// The three operands of `condition ? then : otherwise`.
    Conditional(Box<[Expr; 3]>),
    /// An operator, a target and a value. The operator is `"+"` for `+=`, and empty for a plain `=`.
    Assign(&'static str, Box<Expr>, Box<Expr>),
    /// An initialiser in braces.
    List(Vec<Expr>),
}

impl Expr {
    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Name(name) => Some(name),
            _ => None,
        }
    }

    /// Yields this expression and all its subexpressions in pre-order.
    pub fn descendants(&self) -> impl Iterator<Item = &Expr> {
        preorder(self, |expr| expr.kind.operands())
    }

    /// Returns the operand that this expression modifies. Taking an address counts too, because the operand may then be
    /// modified through it.
    pub fn changed_operand(&self) -> Option<&Expr> {
        match &self.kind {
            ExprKind::Assign(_, target, _)
            | ExprKind::Postfix(_, target)
            | ExprKind::Prefix("++" | "--" | "&", target) => Some(target),
            _ => None,
        }
    }

    /// Returns the base of an lvalue, such as the `p` of `p[i].x` or `*p`.
    pub fn root(&self) -> &Expr {
        match &self.kind {
            ExprKind::Index(of, _) | ExprKind::Member { of, .. } | ExprKind::Prefix("*", of) => of.root(),
            _ => self,
        }
    }

    /// Returns whether both expressions apply the same operators to the same names and constants.
    pub fn is_same_as(&self, other: &Expr) -> bool {
        let is_same_operator = match (&self.kind, &other.kind) {
            (ExprKind::Name(a), ExprKind::Name(b)) => a == b,
            (ExprKind::Integer { value: a, .. }, ExprKind::Integer { value: b, .. }) => a == b,
            (ExprKind::Prefix(a, _), ExprKind::Prefix(b, _)) => a == b,
            (ExprKind::Chain(_, a), ExprKind::Chain(_, b)) => {
                a.iter().map(|link| link.0).eq(b.iter().map(|link| link.0))
            }
            (ExprKind::Call(_, a), ExprKind::Call(_, b)) => a.len() == b.len(),
            (ExprKind::Conditional(_), ExprKind::Conditional(_)) => true,
            _ => false,
        };
        is_same_operator && self.kind.operands().iter().zip(other.kind.operands()).all(|(a, b)| a.is_same_as(b))
    }

    /// Splits the expression at `operator`, so that `a && (b && c)` gives `a`, `b` and `c`. Any other expression gives
    /// just itself.
    pub fn split(&self, operator: &str) -> Vec<&Expr> {
        match &self.kind {
            ExprKind::Chain(_, rest) if rest[0].0 == operator => {
                self.kind.operands().into_iter().flat_map(|operand| operand.split(operator)).collect()
            }
            _ => vec![self],
        }
    }
}

impl ExprKind {
    pub fn operands(&self) -> Vec<&Expr> {
        match self {
            ExprKind::Name(_) | ExprKind::Integer { .. } | ExprKind::Literal(_) => vec![],
            ExprKind::Member { of: a, .. }
            | ExprKind::Prefix(_, a)
            | ExprKind::Postfix(_, a)
            | ExprKind::Cast(_, a) => {
                vec![a]
            }
            ExprKind::Index(a, b) | ExprKind::Assign(_, a, b) => vec![a, b],
            ExprKind::Call(callee, arguments) => std::iter::once(&**callee).chain(arguments).collect(),
            ExprKind::Chain(first, rest) => std::iter::once(&**first).chain(rest.iter().map(|link| &link.1)).collect(),
            ExprKind::Conditional(parts) => parts.iter().collect(),
            ExprKind::List(items) => items.iter().collect(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Type {
    pub base: Base,
    /// The base type as it is written, such as `unsigned long` or `struct point`.
    pub spelling: String,
    /// The pointer, array and function types derived from the base, outermost first. `int *a[3]` has an array layer and
    /// then a pointer layer.
    pub layers: Vec<Layer>,
    /// Whether the base type is `const`, so that the elements cannot be written.
    pub constant: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) enum Base {
    Integer(IntegerType),
    Real {
        bytes: u64,
    },
    /// A struct or union, by its key in [`Unit::records`].
    Record(String),
    /// `void`, or a name that a header would declare.
    #[default]
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct IntegerType {
    pub bits: u32,
    pub unsigned: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Layer {
    Pointer,
    Array(Option<Rc<Expr>>),
    Function(Rc<[Declarator]>),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Scalar {
    Integer(IntegerType),
    Real,
}

impl Type {
    pub fn scalar(&self) -> Option<Scalar> {
        match (&self.base, self.layers.is_empty()) {
            (Base::Integer(integer), true) => Some(Scalar::Integer(*integer)),
            (Base::Real { .. }, true) => Some(Scalar::Real),
            _ => None,
        }
    }

    pub fn parameters(&self) -> Option<&[Declarator]> {
        match self.layers.first() {
            Some(Layer::Function(parameters)) => Some(parameters),
            _ => None,
        }
    }

    /// Returns the size in bytes of the base type, which is that of one element for an array or a pointer.
    pub fn element_size(&self) -> Option<u64> {
        match self.base {
            Base::Integer(integer) => Some(integer.bits.div_ceil(8).into()),
            Base::Real { bytes } => Some(bytes),
            _ => None,
        }
    }

    /// Returns the type as it is written in a cast, such as `double *`.
    pub fn name(&self) -> String {
        format!("{} {}", self.spelling, "*".repeat(self.layers.len())).trim().into()
    }
}

impl IntegerType {
    pub const INT: IntegerType = IntegerType { bits: 32, unsigned: false };

    pub fn lowest(self) -> i128 {
        if self.unsigned { 0 } else { -(1 << (self.bits - 1)) }
    }

    pub fn highest(self) -> i128 {
        self.lowest() + (1 << self.bits) - 1
    }

    pub fn holds(self, value: i128) -> bool {
        (self.lowest()..=self.highest()).contains(&value)
    }
}

/// One declared name with its type and its initial value.
#[derive(Clone, Debug, Default)]
pub(super) struct Declarator {
    /// The name, which is empty for an unnamed parameter.
    pub name: String,
    pub of_type: Type,
    pub value: Option<Expr>,
    /// Whether it is declared `static` or `extern`, and so outlives its block.
    pub is_static: bool,
    pub span: Span,
}

#[derive(Debug)]
pub(super) struct Record {
    pub members: Vec<Declarator>,
    pub is_union: bool,
}

/// A piece of syntax together with its source text, which the control-flow graph shows.
#[derive(Debug)]
pub(super) struct Quoted<T> {
    pub item: T,
    pub text: String,
    pub span: Span,
}

#[derive(Debug)]
pub(super) struct Stmt {
    pub labels: Vec<Quoted<Label>>,
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Debug)]
pub(super) enum Label {
    Name,
    Case,
    Default,
}

#[derive(Debug)]
pub(super) enum StmtKind {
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
    /// The statements between `#pragma scop` and `#pragma endscop`. Unlike a block, this opens no scope.
    Region(Vec<Stmt>),
}

/// A statement without control flow, which may also be the first clause of a `for` loop.
#[derive(Debug)]
pub(super) enum Simple {
    Expression(Expr),
    Declaration(Vec<Declarator>),
}

#[derive(Debug)]
pub(super) enum Jump {
    Break,
    Continue,
    Return(Option<Expr>),
    Goto(String),
}

/// Identifies a loop of the text by the index of its keyword among the preprocessed tokens. Its span would not do,
/// because all loops that come from one use of a macro have the same span.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct SourceLoopId(pub usize);

/// A `for`, `while` or `do` loop.
#[derive(Debug)]
pub(super) struct Loop {
    pub id: SourceLoopId,
    pub keyword: &'static str,
    pub header: Span,
    pub start: Option<Quoted<Simple>>,
    pub condition: Option<Quoted<Expr>>,
    pub step: Option<Quoted<Expr>>,
    pub body: Stmt,
}

impl Stmt {
    pub fn children(&self) -> Vec<&Stmt> {
        match &self.kind {
            StmtKind::Empty | StmtKind::Simple(_) | StmtKind::Jump(_) => vec![],
            StmtKind::Block(statements) | StmtKind::Region(statements) => statements.iter().collect(),
            StmtKind::If { arms, otherwise } => arms.iter().map(|arm| &arm.1).chain(otherwise.as_deref()).collect(),
            StmtKind::Loop(inner) => vec![&inner.body],
            StmtKind::Switch(_, body) => vec![body],
        }
    }

    /// Yields this statement and all statements nested in it in pre-order.
    pub fn descendants(&self) -> impl Iterator<Item = &Stmt> {
        preorder(self, Stmt::children)
    }

    /// Returns the top-level expressions of this statement, without those of nested statements.
    pub fn expressions(&self) -> Vec<&Expr> {
        match &self.kind {
            StmtKind::Simple(simple) => simple.item.expressions(),
            StmtKind::If { arms, .. } => arms.iter().map(|arm| &arm.0.item).collect(),
            StmtKind::Loop(inner) => {
                let mut expressions = inner.start.as_ref().map_or(Vec::new(), |start| start.item.expressions());
                expressions.extend([&inner.condition, &inner.step].into_iter().flatten().map(|part| &part.item));
                expressions
            }
            StmtKind::Switch(value, _) => vec![&value.item],
            StmtKind::Jump(Quoted { item: Jump::Return(value), .. }) => value.iter().collect(),
            _ => vec![],
        }
    }

    /// Yields every expression and subexpression of this statement and of the statements nested in it.
    pub fn all_expressions(&self) -> impl Iterator<Item = &Expr> {
        self.descendants().flat_map(Stmt::expressions).flat_map(Expr::descendants)
    }

    /// Returns the declarators of this statement if it is a declaration.
    pub fn declarators(&self) -> &[Declarator] {
        match &self.kind {
            StmtKind::Simple(simple) => simple.item.declarators(),
            _ => &[],
        }
    }

    /// Returns the declarators of a declaration, or those in the first clause of a `for` loop.
    pub fn declarators_with_counters(&self) -> &[Declarator] {
        match &self.kind {
            StmtKind::Loop(inner) => inner.declarators(),
            _ => self.declarators(),
        }
    }
}

impl Loop {
    pub fn declarators(&self) -> &[Declarator] {
        self.start.as_ref().map_or(&[], |start| start.item.declarators())
    }
}

fn preorder<'a, T>(root: &'a T, children: fn(&'a T) -> Vec<&'a T>) -> impl Iterator<Item = &'a T> {
    let mut pending = vec![root];
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        pending.extend(children(node).into_iter().rev());
        Some(node)
    })
}

impl Simple {
    pub fn declarators(&self) -> &[Declarator] {
        match self {
            Simple::Declaration(declarators) => declarators,
            Simple::Expression(_) => &[],
        }
    }

    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Simple::Expression(expr) => vec![expr],
            Simple::Declaration(declarators) => {
                declarators.iter().filter_map(|declarator| declarator.value.as_ref()).collect()
            }
        }
    }
}

#[derive(Debug)]
pub(super) struct Function {
    pub head: Declarator,
    pub body: Vec<Stmt>,
}

/// A translation unit, that is, the whole text.
#[derive(Debug, Default)]
pub(super) struct Unit {
    pub functions: Vec<Function>,
    /// Everything outside functions: the declarations of a file, or bare statements.
    pub outside: Vec<Stmt>,
    pub records: FxHashMap<String, Record>,
}
