//! Decides whether the value that some statements leave in a variable can be read afterwards.
//!
//! It follows the paths from the end of those statements until each one reads the variable, overwrites it or leaves the
//! function. After the first loop in `for (i = 0; …) …; for (i = 0; …) …; return i;` the counter is dead, because the only
//! path overwrites it. After the second it is live.

use super::increments::{Increment, steps_and_body};
use super::whole_program::WholeProgram;
use crate::ir::{Binary, Expr, ExprKind, Jump, Layer, Loop, LoopKind, Simple, Stmt, StmtKind, VarId};

/// The place of some consecutive statements within their function.
pub(super) struct Surroundings<'a> {
    whole: &'a WholeProgram<'a>,
    body: &'a [Stmt],
    /// The statements around them, outermost first, and then the last of themselves.
    path: Vec<&'a Stmt>,
}

/// What the paths through some code do with the value that a variable has before it.
#[derive(Clone, Copy, Default)]
struct Paths {
    reads: bool,
    /// Whether the value survives to the end of the code, to a `break`, and to a `continue`.
    ends: bool,
    breaks: bool,
    continues: bool,
}

impl Paths {
    const UNTOUCHED: Paths = Paths { reads: false, ends: true, breaks: false, continues: false };
    const READ: Paths = Paths { reads: true, ..Paths::UNTOUCHED };

    fn or(self, other: Paths) -> Paths {
        Paths {
            reads: self.reads || other.reads,
            ends: self.ends || other.ends,
            breaks: self.breaks || other.breaks,
            continues: self.continues || other.continues,
        }
    }

    fn then(self, next: impl FnOnce() -> Paths) -> Paths {
        if self.ends && !self.reads { Paths { ends: false, ..self }.or(next()) } else { self }
    }
}

impl<'a> Surroundings<'a> {
    /// Finds `statements` in `body`.
    pub fn new(whole: &'a WholeProgram<'a>, body: &'a [Stmt], statements: &[&Stmt]) -> Surroundings<'a> {
        let mut path = Vec::new();
        if let Some(last) = statements.last() {
            body.iter().any(|statement| find(statement, last, &mut path));
        }
        Surroundings { whole, body, path }
    }

    /// Returns the statement that they stand in.
    pub fn parent(&self) -> Option<&'a Stmt> {
        self.path.iter().rev().nth(1).copied()
    }

    /// Returns all the statements of the sequence that they are a part of.
    pub fn siblings(&self) -> Vec<&'a Stmt> {
        self.parent().map_or_else(|| self.body.iter().collect(), Stmt::children)
    }

    pub fn is_outside_functions(&self) -> bool {
        std::ptr::eq(self.body, &self.whole.program.outside[..])
    }

    /// Returns whether anything may read the variable after the statements, in this text or in another.
    pub fn is_live(&self, variable: VarId) -> bool {
        self.whole.program.variables[variable].is_static() || self.is_read_in_body(variable)
    }

    /// Returns whether generated code has to leave the variable as the source does. Nothing follows a text of bare
    /// statements but what it holds itself.
    pub fn needs(&self, variable: VarId) -> bool {
        if self.is_outside_functions() { self.is_read(variable) } else { self.is_live(variable) }
    }

    /// Returns whether this text shows a read that may get the variable's value.
    pub fn is_read(&self, variable: VarId) -> bool {
        let program = self.whole.program;
        let mut functions = program.functions.iter().flat_map(|function| &function.body);
        self.is_read_in_body(variable)
            || program.variables[variable].is_static()
                && functions.any(|each| is_read_outside_its_loops(each, variable))
    }

    fn is_read_in_body(&self, variable: VarId) -> bool {
        if self.whole.is_shared(variable) {
            return true;
        }
        let mut paths = Paths::UNTOUCHED;
        for (depth, inner) in self.path.iter().enumerate().rev() {
            let outer = depth.checked_sub(1).map(|depth| self.path[depth]);
            paths = match outer.map(|outer| &outer.kind) {
                Some(StmtKind::If { .. }) => paths,
                Some(StmtKind::Loop(around)) => after_iteration(around, paths, variable),
                Some(StmtKind::Switch(..)) => Paths { ends: paths.ends || paths.breaks, breaks: false, ..paths },
                _ => {
                    let siblings = outer.map_or_else(|| self.body.iter().collect(), Stmt::children);
                    let later = siblings.into_iter().skip_while(|sibling| !std::ptr::eq(*sibling, *inner)).skip(1);
                    paths.then(|| through_all(later, variable))
                }
            };
        }
        paths.reads
    }
}

/// Searches `statement` for `wanted`, and leaves the statements that lead to it in `path`.
fn find<'a>(statement: &'a Stmt, wanted: &Stmt, path: &mut Vec<&'a Stmt>) -> bool {
    if statement.span.end < wanted.span.start || wanted.span.end < statement.span.start {
        return false;
    }
    path.push(statement);
    let is_found =
        std::ptr::eq(statement, wanted) || statement.children().iter().any(|inner| find(inner, wanted, path));
    path.truncate(path.len() - usize::from(!is_found));
    is_found
}

fn through_all<'a>(statements: impl IntoIterator<Item = &'a Stmt>, variable: VarId) -> Paths {
    statements.into_iter().fold(Paths::UNTOUCHED, |paths, statement| paths.then(|| through(statement, variable)))
}

fn through(statement: &Stmt, variable: VarId) -> Paths {
    match &statement.kind {
        StmtKind::Simple(simple) => through_simple(&simple.item, variable),
        StmtKind::Empty | StmtKind::Block(_) | StmtKind::Region(_) => through_all(statement.children(), variable),
        StmtKind::Loop(inner) => {
            let start = inner.start.as_ref().map_or(Paths::UNTOUCHED, |start| through_simple(&start.item, variable));
            let test = inner.condition.as_ref().filter(|_| inner.kind != LoopKind::Do);
            let entry = start.then(|| through_optional(test.map(|test| &test.item), variable));
            entry.then(|| from_the_top(inner, variable).or(Paths::UNTOUCHED))
        }
        _ if statement.expressions().iter().any(|expr| expr.mentions(variable)) => Paths::READ,
        StmtKind::If { otherwise, .. } => {
            let skipped = Paths { ends: otherwise.is_none(), ..Paths::default() };
            statement.children().into_iter().fold(skipped, |paths, branch| paths.or(through(branch, variable)))
        }
        // Any case may be the one that is entered, so none is certain to overwrite the variable.
        StmtKind::Switch(_, body) => {
            let continues = !body.escaping_jumps().is_empty();
            let mut expressions = body.descendants().flat_map(Stmt::expressions);
            let leaves =
                body.descendants().any(|inner| matches!(inner.jump(), Some(Jump::Goto(_) | Jump::ComputedGoto(_))));
            let reads = leaves || expressions.any(|expr| through_optional(Some(expr), variable).reads);
            Paths { reads, continues, ..Paths::UNTOUCHED }
        }
        StmtKind::Jump(jump) => match jump.item {
            Jump::Break => Paths { breaks: true, ..Paths::default() },
            Jump::Continue => Paths { continues: true, ..Paths::default() },
            Jump::Return(_) => Paths::default(),
            Jump::Goto(_) | Jump::ComputedGoto(_) => Paths::READ,
        },
    }
}

/// Follows the paths from the top of a loop's body to its end or to its next iteration, which would do nothing new.
fn from_the_top(inner: &Loop, variable: VarId) -> Paths {
    after_body(inner, through(&inner.body, variable), variable)
}

/// Continues the `paths` through a loop's body with its step and its test.
fn after_body(inner: &Loop, paths: Paths, variable: VarId) -> Paths {
    let mut next = Paths { ends: paths.ends || paths.continues, reads: paths.reads, ..Paths::default() };
    for clause in [&inner.step, &inner.condition] {
        next = next.then(|| through_optional(clause.as_ref().map(|clause| &clause.item), variable));
    }
    Paths { ends: next.ends || paths.breaks, ..next }
}

/// Continues the `paths` through a part of one iteration with the remaining iterations.
fn after_iteration(inner: &Loop, paths: Paths, variable: VarId) -> Paths {
    after_body(inner, paths, variable).then(|| from_the_top(inner, variable).or(Paths::UNTOUCHED))
}

fn through_simple(simple: &Simple, variable: VarId) -> Paths {
    let Simple::Declaration(declarations) = simple else {
        return through_optional(simple.expressions().first().copied(), variable);
    };
    declarations.iter().fold(Paths::UNTOUCHED, |paths, declaration| {
        let value = paths.then(|| through_optional(declaration.value.as_ref(), variable));
        value.then(|| Paths { ends: declaration.variable != variable, ..Paths::default() })
    })
}

fn through_optional(expr: Option<&Expr>, variable: VarId) -> Paths {
    let parts = expr.map_or(Vec::new(), |expr| expr.split(Binary::Comma));
    match parts.into_iter().find(|part| part.mentions(variable)) {
        None => Paths::UNTOUCHED,
        Some(part) if overwrites(part, variable) => Paths::default(),
        Some(_) => Paths::READ,
    }
}

/// Returns whether `expr` gives the variable a value that does not depend on its old one.
pub(super) fn overwrites(expr: &Expr, variable: VarId) -> bool {
    match &expr.kind {
        ExprKind::Assign(None, target, value) if target.variable() == Some(variable) => !value.mentions(variable),
        ExprKind::Assign(None, target, value) => !target.mentions(variable) && overwrites(value, variable),
        _ => false,
    }
}

fn is_read_outside_its_loops(statement: &Stmt, variable: VarId) -> bool {
    if let StmtKind::Loop(inner) = &statement.kind
        && steps_and_body(inner).0.into_iter().filter_map(Increment::of).any(|step| step.variable == variable)
    {
        return false;
    }
    statement.expressions().into_iter().any(|expr| through_optional(Some(expr), variable).reads)
        || statement.children().into_iter().any(|inner| is_read_outside_its_loops(inner, variable))
}

/// Returns the variables that the sizes in a variable's type mention.
pub(super) fn size_variables(whole: &WholeProgram, variable: VarId) -> Vec<VarId> {
    let layers = whole.type_of(variable).map_or(&[][..], |of| &of.layers);
    let sizes = layers.iter().filter_map(|layer| if let Layer::Array(size) = layer { size.as_deref() } else { None });
    sizes.flat_map(Expr::variables).collect()
}
