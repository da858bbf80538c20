//! Resolves each identifier to a variable by C's scope rules, and finds which globals each function may read and write.
//!
//! Side effects are propagated from callees to callers until nothing changes. If `f` calls `g` and `g` increments the
//! global `count`, then a call of `f` reads and writes `count` too.

use std::ptr;

use indexmap::IndexMap;

use crate::read::c::constant::{self, Builtin};
use crate::read::c::scopes::Scopes;
use crate::read::c::syntax::{
    Declarator, Expr, ExprKind, Function, Jump, Layer, Quoted, Simple, Stmt, StmtKind, Type, Unit,
};
use crate::source::Span;

/// An index into [`Names::variables`].
pub(super) type Var = usize;

/// Pseudo-variables for state that has no name in the program, each with the library functions that change it. They
/// create the dependences that keep two calls of `printf` in order. They come first among the variables.
const HIDDEN_STATE: [(&str, &[&str]); 4] = [
    ("returned", &[]),
    ("output", &["printf", "fprintf", "puts", "fputs", "putchar", "putc", "fputc", "fwrite", "fflush"]),
    ("input", &["scanf", "fscanf", "getchar", "getc", "fgetc", "fgets", "fread"]),
    ("random_state", &["rand", "srand", "random", "srandom", "drand48", "lrand48"]),
];

/// The pseudo-variable that records whether the function has returned.
pub(super) const RETURNED: Var = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Undeclared,
    /// A global or a static local.
    Static,
    Argument,
    Local,
}

pub(super) struct Variable<'a> {
    pub name: &'a str,
    pub declarator: Option<&'a Declarator>,
    pub origin: Origin,
    pub span: Span,
    /// The expressions that modify the variable itself, as opposed to its elements or what it points to.
    pub changes: Vec<&'a Expr>,
}

impl<'a> Variable<'a> {
    pub fn of_type(&self) -> Option<&'a Type> {
        self.declarator.map(|declarator| &declarator.of_type)
    }
}

pub(super) struct Names<'a> {
    pub unit: &'a Unit,
    pub variables: Vec<Variable<'a>>,
    /// The variable that each identifier refers to. Syntax nodes are identified by their addresses, which cannot change
    /// while `unit` is borrowed.
    uses: IndexMap<*const Expr, Var>,
    declarations: IndexMap<*const Declarator, Var>,
    scopes: Scopes<Var>,
    /// For each function, the static variables that it accesses directly or through calls, each with whether the access
    /// is a write. The lists are sorted and free of duplicates.
    side_effects: IndexMap<&'a str, Vec<(Var, bool)>>,
    /// The functions that have the name of a built-in, such as `min`, but are not known to compute it.
    redefined_builtins: Vec<&'a str>,
}

impl<'a> Names<'a> {
    pub fn resolve(unit: &'a Unit) -> Names<'a> {
        let (variables, uses, declarations, scopes, side_effects) = Default::default();
        let redefined_builtins =
            unit.functions.iter().filter(|f| redefines_builtin(f)).map(|f| f.head.name.as_str()).collect();
        let mut names = Names { unit, variables, uses, declarations, scopes, side_effects, redefined_builtins };
        for (name, functions) in HIDDEN_STATE {
            let state = names.add(name, None, Origin::Static, Span::default());
            names.side_effects.extend(functions.iter().map(|function| (*function, vec![(state, true)])));
        }
        unit.functions.iter().for_each(|function| names.declare(&function.head, Origin::Static));
        unit.outside.iter().for_each(|statement| names.statement(statement, Origin::Static));
        for function in &unit.functions {
            names.scoped(|names| {
                let parameters = function.head.of_type.parameters().unwrap_or_default();
                parameters.iter().for_each(|parameter| names.declare(parameter, Origin::Argument));
                function.body.iter().for_each(|statement| names.statement(statement, Origin::Local));
            });
        }
        names.find_side_effects();
        names
    }

    /// Returns the variable that `expr` refers to, if `expr` is an identifier.
    pub fn variable(&self, expr: &Expr) -> Option<Var> {
        self.uses.get(&ptr::from_ref(expr)).copied()
    }

    pub fn declared(&self, declarator: &Declarator) -> Var {
        *self.declarations.get(&ptr::from_ref(declarator)).expect("all declarators of statements are resolved")
    }

    /// Yields the variable of each identifier in `expr`.
    pub fn within(&self, expr: &Expr) -> impl Iterator<Item = Var> {
        expr.descendants().filter_map(|inner| self.variable(inner))
    }

    pub fn builtin(&self, callee: &Expr) -> Option<Builtin> {
        callee.name().filter(|name| !self.redefined_builtins.contains(name)).and_then(Builtin::named)
    }

    pub fn side_effects(&self, callee: &Expr) -> &[(Var, bool)] {
        callee.name().and_then(|name| self.side_effects.get(name)).map_or(&[], Vec::as_slice)
    }

    /// Yields the static variables that a call of `callee` may write.
    pub fn written_by_call(&self, callee: &Expr) -> impl Iterator<Item = Var> {
        self.side_effects(callee).iter().filter_map(|&(variable, is_written)| is_written.then_some(variable))
    }

    /// Returns whether a function may write through the pointer that it is passed at `position`.
    pub fn may_write_through(&self, callee: &Expr, position: usize) -> bool {
        let head = self.variable(callee).and_then(|function| self.variables[function].declarator);
        let parameter = head.and_then(|head| head.of_type.parameters()?.get(position));
        let only_prints = callee.name().is_some_and(|name| HIDDEN_STATE[1].1.contains(&name));
        !only_prints && !parameter.is_some_and(|parameter| parameter.of_type.constant)
    }

    /// Returns whether the function's side effects are known, because the text defines it or [`HIDDEN_STATE`] lists it.
    pub fn knows(&self, function: &str) -> bool {
        self.side_effects.contains_key(function)
    }

    fn add(&mut self, name: &'a str, declarator: Option<&'a Declarator>, origin: Origin, span: Span) -> Var {
        self.variables.push(Variable { name, declarator, origin, span, changes: Vec::new() });
        self.variables.len() - 1
    }

    fn scoped(&mut self, inside: impl FnOnce(&mut Self)) {
        let mark = self.scopes.enter();
        inside(self);
        self.scopes.leave(mark);
    }

    fn declare(&mut self, declarator: &'a Declarator, origin: Origin) {
        for layer in &declarator.of_type.layers {
            if let Layer::Array(Some(size)) = layer {
                self.expression(size);
            }
        }
        let origin = if declarator.is_static { Origin::Static } else { origin };
        let variable = self.add(&declarator.name, Some(declarator), origin, declarator.span);
        self.declarations.insert(declarator, variable);
        self.scopes.declare(&declarator.name, variable);
        declarator.value.iter().for_each(|value| self.expression(value));
    }

    fn statement(&mut self, statement: &'a Stmt, origin: Origin) {
        match &statement.kind {
            StmtKind::Simple(simple) => self.simple(&simple.item, origin),
            StmtKind::Region(statements) => statements.iter().for_each(|inner| self.statement(inner, origin)),
            StmtKind::Loop(inner) => self.scoped(|names| {
                inner.start.iter().for_each(|start| names.simple(&start.item, Origin::Local));
                inner.condition.iter().chain(&inner.step).for_each(|part| names.expression(&part.item));
                names.statement(&inner.body, Origin::Local);
            }),
            _ => self.scoped(|names| {
                statement.expressions().into_iter().for_each(|expr| names.expression(expr));
                statement.children().into_iter().for_each(|inner| names.statement(inner, Origin::Local));
            }),
        }
    }

    fn simple(&mut self, simple: &'a Simple, origin: Origin) {
        match simple {
            Simple::Expression(expr) => self.expression(expr),
            Simple::Declaration(declarators) => {
                declarators.iter().for_each(|declarator| self.declare(declarator, origin))
            }
        }
    }

    fn expression(&mut self, expr: &'a Expr) {
        for inner in expr.descendants() {
            let Some(name) = inner.name() else { continue };
            let variable = self.scopes.get(name).copied().unwrap_or_else(|| {
                let undeclared = self.add(name, None, Origin::Undeclared, inner.span);
                self.scopes.declare_globally(name, undeclared);
                undeclared
            });
            self.uses.insert(inner, variable);
        }
        for inner in expr.descendants() {
            if let Some(variable) = inner.changed_operand().and_then(|operand| self.variable(operand)) {
                self.variables[variable].changes.push(inner);
            }
        }
    }

    fn find_side_effects(&mut self) {
        let mut callers: IndexMap<&str, Vec<&str>> = IndexMap::new();
        for function in &self.unit.functions {
            let mut direct_effects = Vec::new();
            for expr in function.body.iter().flat_map(Stmt::all_expressions) {
                direct_effects.extend(self.variable(expr).map(|variable| (variable, false)));
                direct_effects
                    .extend(expr.changed_operand().and_then(|target| self.variable(target.root())).map(|v| (v, true)));
                if let ExprKind::Call(callee, arguments) = &expr.kind {
                    callers.entry(callee.name().unwrap_or_default()).or_default().push(&function.head.name);
                    direct_effects
                        .extend(arguments.iter().filter_map(|argument| self.passed_array(argument)).map(|v| (v, true)));
                }
            }
            direct_effects.retain(|(variable, _)| {
                let variable = &self.variables[*variable];
                variable.origin == Origin::Static && variable.of_type().is_none_or(|of| of.parameters().is_none())
            });
            // Several definitions with the same name are merged into one.
            add_effects(self.side_effects.entry(&function.head.name).or_default(), &direct_effects);
        }
        let mut changed: Vec<&str> = self.side_effects.keys().copied().collect();
        while let Some(callee) = changed.pop() {
            let effects = self.side_effects.entry(callee).or_default().clone();
            for caller in callers.get(callee).into_iter().flatten() {
                if add_effects(self.side_effects.entry(caller).or_default(), &effects) {
                    changed.push(caller);
                }
            }
        }
    }

    /// Returns the variable if `argument` is a declared array or a row of one.
    fn passed_array(&self, argument: &Expr) -> Option<Var> {
        let variable = self.variable(argument.root())?;
        let rank = self.variables[variable].of_type()?.layers.len();
        let subscripts = std::iter::successors(Some(argument), |expr| match &expr.kind {
            ExprKind::Index(of, _) => Some(of),
            _ => None,
        });
        (subscripts.count() <= rank).then_some(variable)
    }
}

/// Merges `effects` into the sorted list `known`, and returns whether any of them was new.
fn add_effects(known: &mut Vec<(Var, bool)>, effects: &[(Var, bool)]) -> bool {
    let new = Vec::from_iter(effects.iter().filter(|effect| known.binary_search(effect).is_err()));
    if new.is_empty() {
        return false;
    }
    known.extend(new);
    known.sort();
    known.dedup();
    true
}

/// Returns whether the function has the name of a built-in without computing it. A body that is too complex to evaluate
/// counts as computing something else.
fn redefines_builtin(function: &Function) -> bool {
    let (Some(builtin), Some([first, second])) =
        (Builtin::named(&function.head.name), function.head.of_type.parameters())
    else {
        return Builtin::named(&function.head.name).is_some();
    };
    !builtin.is_computed_by(|a, b| {
        let argument =
            |name: &str| [(first, a), (second, b)].iter().find(|pair| pair.0.name == name).map(|pair| pair.1);
        returned_value(&function.body.iter().collect::<Vec<_>>(), &argument)?
    })
}

/// Interprets a body that consists of `if` and `return` statements. Returns `Some(Some(value))` if it returns,
/// `Some(None)` if it reaches its end, and `None` if it cannot be interpreted.
fn returned_value(body: &[&Stmt], argument: &dyn Fn(&str) -> Option<i128>) -> Option<Option<i128>> {
    for statement in body {
        let taken = match &statement.kind {
            StmtKind::Jump(Quoted { item: Jump::Return(Some(value)), .. }) => {
                return constant::integer(value, argument).map(Some);
            }
            StmtKind::If { arms, otherwise } if arms.len() == 1 => {
                match constant::integer(&arms[0].0.item, argument)? {
                    0 => otherwise.as_deref().into_iter().collect(),
                    _ => vec![&arms[0].1],
                }
            }
            StmtKind::Block(_) => statement.children(),
            _ => return None,
        };
        if let Some(value) = returned_value(&taken, argument)? {
            return Some(Some(value));
        }
    }
    Some(None)
}
