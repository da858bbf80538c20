//! Walks statements.

use super::expression::preorder;
use super::tree::{Declaration, Expr, Jump, Loop, Quoted, Simple, Stmt, StmtKind};
use crate::source::Span;

impl Stmt {
    /// Builds a statement without labels.
    pub fn new(kind: StmtKind, span: Span) -> Stmt {
        Stmt { labels: Vec::new(), kind, span }
    }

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

    pub fn jump(&self) -> Option<&Jump> {
        match &self.kind {
            StmtKind::Jump(jump) => Some(&jump.item),
            _ => None,
        }
    }

    /// Returns the `break` and `continue` statements in this one that belong to a loop or a `switch` around it.
    pub fn escaping_jumps(&self) -> Vec<&Jump> {
        let mut jumps = match &self.kind {
            StmtKind::Loop(_) => Vec::new(),
            _ => self.children().into_iter().flat_map(Stmt::escaping_jumps).chain(self.jump()).collect(),
        };
        let keeps_break = !matches!(self.kind, StmtKind::Switch(..));
        jumps.retain(|jump| matches!(jump, Jump::Continue) || keeps_break && matches!(jump, Jump::Break));
        jumps
    }

    /// Returns whether the statement does nothing but declare variables, if anything.
    pub fn is_declaration(&self) -> bool {
        match &self.kind {
            StmtKind::Simple(simple) => matches!(simple.item, Simple::Declaration(_)),
            other => matches!(other, StmtKind::Empty),
        }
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
            _ => Vec::from_iter(self.jump().and_then(Jump::value)),
        }
    }

    /// Yields every expression and subexpression of this statement and of the statements nested in it.
    pub fn all_expressions(&self) -> impl Iterator<Item = &Expr> {
        self.descendants().flat_map(Stmt::expressions).flat_map(Expr::descendants)
    }

    /// Returns what this statement declares, if it is a declaration.
    pub fn declarations(&self) -> &[Declaration] {
        match &self.kind {
            StmtKind::Simple(simple) => simple.item.declarations(),
            _ => &[],
        }
    }

    /// Returns what a declaration declares, or what a loop declares at its start.
    pub fn declarations_with_counters(&self) -> &[Declaration] {
        match &self.kind {
            StmtKind::Loop(inner) => inner.declarations(),
            _ => self.declarations(),
        }
    }
}

impl<T> Quoted<T> {
    /// Wraps a piece that has no text of its own.
    pub fn made_up(item: T, span: Span) -> Quoted<T> {
        Quoted { item, text: String::new(), span }
    }

    /// Returns another piece with the text and the place of this one.
    pub fn with<U>(&self, item: U) -> Quoted<U> {
        Quoted { item, text: self.text.clone(), span: self.span }
    }
}

impl Jump {
    pub fn value(&self) -> Option<&Expr> {
        match self {
            Jump::Return(Some(value)) | Jump::ComputedGoto(value) => Some(value),
            _ => None,
        }
    }
}

impl Loop {
    pub fn has_continue(&self) -> bool {
        self.body.escaping_jumps().iter().any(|jump| matches!(jump, Jump::Continue))
    }

    pub fn declarations(&self) -> &[Declaration] {
        self.start.as_ref().map_or(&[], |start| start.item.declarations())
    }
}

impl Simple {
    pub fn declarations(&self) -> &[Declaration] {
        match self {
            Simple::Declaration(declarations) => declarations,
            Simple::Expression(_) => &[],
        }
    }

    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Simple::Expression(expr) => vec![expr],
            Simple::Declaration(declarations) => declarations.iter().flat_map(|each| &each.value).collect(),
        }
    }
}
