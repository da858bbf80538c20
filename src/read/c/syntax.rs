//! C's syntax tree. What can be long in ordinary code (sums, `else if`s, `case`s) is a list, so trees stay shallow.

use std::rc::Rc;
use std::vec::IntoIter;

use rustc_hash::FxHashMap;

use crate::source::Span;

#[derive(Clone, Debug)]
pub(super) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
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
    /// A real number, a string or a character beyond ASCII as spelled, or a `sizeof` of unknown value.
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
    /// Binary operators of one precedence, applied from the left.
    Chain(Box<Expr>, Vec<(&'static str, Expr)>),
    /// The condition and its two values.
    Conditional(Box<[Expr; 3]>),
    /// The operator is `+` for `+=` and empty for `=`.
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

    /// The expression and all within it, in the order of the source.
    pub fn descendants(&self) -> IntoIter<&Expr> {
        preorder(self, |expr| expr.kind.operands())
    }

    /// What this operator changes, or hands out the address of.
    pub fn changed_operand(&self) -> Option<&Expr> {
        match &self.kind {
            ExprKind::Assign(_, target, _)
            | ExprKind::Postfix(_, target)
            | ExprKind::Prefix("++" | "--" | "&", target) => Some(target),
            _ => None,
        }
    }

    /// The variable that a reference such as `p[i].x` or `*p` starts from.
    pub fn root(&self) -> &Expr {
        match &self.kind {
            ExprKind::Index(of, _) | ExprKind::Member { of, .. } | ExprKind::Prefix("*", of) => of.root(),
            _ => self,
        }
    }

    /// Whether both are the same arithmetic on the same names.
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

    /// The operands of `a, b` or `a && b`, given that operator; otherwise the expression itself.
    pub fn split(&self, operator: &str) -> Vec<&Expr> {
        match &self.kind {
            ExprKind::Chain(_, rest) if rest[0].0 == operator => {
                let mut parts = Vec::new();
                self.kind.operands().into_iter().for_each(|operand| parts.extend(operand.split(operator)));
                parts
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
    /// The base as it is written: `unsigned long`, `struct point`.
    pub spelling: String,
    /// From the variable inwards: `int *a[3]` is an array, then a pointer.
    pub layers: Vec<Layer>,
    /// What is behind its pointers cannot be written.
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

    /// In bytes, once all arrays and pointers are passed.
    pub fn element_size(&self) -> Option<u64> {
        match self.base {
            Base::Integer(integer) => Some(integer.bits.div_ceil(8).into()),
            Base::Real { bytes } => Some(bytes),
            _ => None,
        }
    }

    /// As in a cast.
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

/// One declared name.
#[derive(Clone, Debug, Default)]
pub(super) struct Declarator {
    /// Empty for a parameter without a name.
    pub name: String,
    pub of_type: Type,
    pub value: Option<Expr>,
    /// `static` or `extern`: it outlives its block.
    pub lasting: bool,
    pub span: Span,
}

#[derive(Debug)]
pub(super) struct Record {
    pub members: Vec<Declarator>,
    pub is_union: bool,
}

/// A piece of a statement with the line that a control-flow graph shows for it.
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
    /// What stands between `#pragma scop` and `#pragma endscop`. It opens no scope.
    Region(Vec<Stmt>),
}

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

/// A `for`, `while` or `do` loop.
#[derive(Debug)]
pub(super) struct Loop {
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
            StmtKind::Block(all) | StmtKind::Region(all) => all.iter().collect(),
            StmtKind::If { arms, otherwise } => arms.iter().map(|arm| &arm.1).chain(otherwise.as_deref()).collect(),
            StmtKind::Loop(inner) => vec![&inner.body],
            StmtKind::Switch(_, body) => vec![body],
        }
    }

    /// The statement and all within it, in the order of the source.
    pub fn descendants(&self) -> IntoIter<&Stmt> {
        preorder(self, Stmt::children)
    }

    /// The expressions of the statement itself, without those of the statements within it.
    pub fn expressions(&self) -> Vec<&Expr> {
        match &self.kind {
            StmtKind::Simple(simple) => simple.item.expressions(),
            StmtKind::If { arms, .. } => arms.iter().map(|arm| &arm.0.item).collect(),
            StmtKind::Loop(inner) => {
                let mut all = inner.start.as_ref().map_or(Vec::new(), |start| start.item.expressions());
                all.extend([&inner.condition, &inner.step].into_iter().flatten().map(|part| &part.item));
                all
            }
            StmtKind::Switch(value, _) => vec![&value.item],
            StmtKind::Jump(Quoted { item: Jump::Return(value), .. }) => value.iter().collect(),
            _ => vec![],
        }
    }

    /// Every expression and subexpression at any depth.
    pub fn all_expressions(&self) -> IntoIter<&Expr> {
        let mut all = Vec::new();
        for statement in self.descendants() {
            statement.expressions().into_iter().for_each(|expr| all.extend(expr.descendants()));
        }
        all.into_iter()
    }

    /// The names that the statement itself declares.
    pub fn declarators(&self) -> &[Declarator] {
        match &self.kind {
            StmtKind::Simple(simple) => simple.item.declarators(),
            _ => &[],
        }
    }

    /// Those, or the ones that a `for` loop starts with.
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

/// All these walks have one type, so what is chained to them is compiled once.
fn preorder<'a, T>(root: &'a T, children: fn(&'a T) -> Vec<&'a T>) -> IntoIter<&'a T> {
    let (mut all, mut pending) = (Vec::new(), vec![root]);
    while let Some(next) = pending.pop() {
        all.push(next);
        pending.extend(children(next).into_iter().rev());
    }
    all.into_iter()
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
            Simple::Declaration(declarators) => declarators.iter().filter_map(|one| one.value.as_ref()).collect(),
        }
    }
}

#[derive(Debug)]
pub(super) struct Function {
    pub head: Declarator,
    pub body: Vec<Stmt>,
}

#[derive(Debug, Default)]
pub(super) struct Unit {
    pub functions: Vec<Function>,
    /// All that stands outside functions: a file's declarations, or bare loops.
    pub outside: Vec<Stmt>,
    pub records: FxHashMap<String, Record>,
}
