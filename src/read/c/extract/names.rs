//! Which variable each name stands for, by C's rules of scope.

use std::ptr;
use std::vec::IntoIter;

use indexmap::IndexMap;

use crate::read::c::constant::{self, Builtin};
use crate::read::c::scopes::Scopes;
use crate::read::c::syntax::{
    Declarator, Expr, ExprKind, Function, Jump, Layer, Quoted, Simple, Stmt, StmtKind, Type, Unit,
};
use crate::source::Span;

/// A position in [`Names::variables`].
pub(super) type Var = usize;

/// State that a program cannot name, each part with the functions that change it. They are the first variables.
const HIDDEN_STATE: [(&str, &[&str]); 4] = [
    ("returned", &[]),
    ("output", &["printf", "fprintf", "puts", "fputs", "putchar", "putc", "fputc", "fwrite", "fflush"]),
    ("input", &["scanf", "fscanf", "getchar", "getc", "fgetc", "fgets", "fread"]),
    ("random_state", &["rand", "srand", "random", "srandom", "drand48", "lrand48"]),
];

/// Stands for whether the function has returned.
pub(super) const RETURNED: Var = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Undeclared,
    /// A global or a static local.
    Lasting,
    Argument,
    Local,
}

pub(super) struct Variable<'a> {
    pub name: &'a str,
    pub declarator: Option<&'a Declarator>,
    pub origin: Origin,
    pub span: Span,
    /// Each expression that changes the variable itself, not what it points to.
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
    uses: IndexMap<*const Expr, Var>,
    declarations: IndexMap<*const Declarator, Var>,
    scopes: Scopes<Var>,
    /// By function, the lasting variables that it touches, even through other functions, and whether it may write.
    /// Sorted, and without repetitions.
    side_effects: IndexMap<&'a str, Vec<(Var, bool)>>,
    /// Functions called `min` and the like that compute something else.
    impostors: Vec<&'a str>,
}

impl<'a> Names<'a> {
    pub fn resolve(unit: &'a Unit) -> Names<'a> {
        let (variables, uses, declarations, scopes, side_effects) = Default::default();
        let impostors = unit.functions.iter().filter(|f| is_impostor(f)).map(|f| f.head.name.as_str()).collect();
        let mut names = Names { unit, variables, uses, declarations, scopes, side_effects, impostors };
        for (name, functions) in HIDDEN_STATE {
            let state = names.add(name, None, Origin::Lasting, Span::default());
            names.side_effects.extend(functions.iter().map(|function| (*function, vec![(state, true)])));
        }
        unit.functions.iter().for_each(|function| names.declare(&function.head, Origin::Lasting));
        unit.outside.iter().for_each(|statement| names.statement(statement, Origin::Lasting));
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

    /// The variable, if `expr` is a name.
    pub fn variable(&self, expr: &Expr) -> Option<Var> {
        self.uses.get(&ptr::from_ref(expr)).copied()
    }

    pub fn declared(&self, declarator: &Declarator) -> Var {
        *self.declarations.get(&ptr::from_ref(declarator)).expect("all declarators of statements are resolved")
    }

    pub fn within(&self, expr: &Expr) -> IntoIter<Var> {
        Vec::from_iter(expr.descendants().filter_map(|inner| self.variable(inner))).into_iter()
    }

    pub fn builtin(&self, callee: &Expr) -> Option<Builtin> {
        callee.name().filter(|name| !self.impostors.contains(name)).and_then(Builtin::named)
    }

    pub fn side_effects(&self, callee: &Expr) -> &[(Var, bool)] {
        callee.name().and_then(|name| self.side_effects.get(name)).map_or(&[], Vec::as_slice)
    }

    /// The lasting variables that a call may write.
    pub fn written_by_call(&self, callee: &Expr) -> impl Iterator<Item = Var> {
        self.side_effects(callee).iter().filter_map(|&(variable, is_written)| is_written.then_some(variable))
    }

    /// Whether a function may write to what its argument at `position` points to.
    pub fn may_write_through(&self, callee: &Expr, position: usize) -> bool {
        let head = self.variable(callee).and_then(|function| self.variables[function].declarator);
        let parameter = head.and_then(|head| head.of_type.parameters()?.get(position));
        let only_prints = callee.name().is_some_and(|name| HIDDEN_STATE[1].1.contains(&name));
        !only_prints && !parameter.is_some_and(|parameter| parameter.of_type.constant)
    }

    /// Whether the function is defined in the text or is one of the library's that have hidden state.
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
        let origin = if declarator.lasting { Origin::Lasting } else { origin };
        let variable = self.add(&declarator.name, Some(declarator), origin, declarator.span);
        self.declarations.insert(declarator, variable);
        self.scopes.declare(&declarator.name, variable);
        declarator.value.iter().for_each(|value| self.expression(value));
    }

    fn statement(&mut self, statement: &'a Stmt, origin: Origin) {
        match &statement.kind {
            StmtKind::Simple(simple) => self.simple(&simple.item, origin),
            StmtKind::Region(all) => all.iter().for_each(|inner| self.statement(inner, origin)),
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
            Simple::Declaration(all) => all.iter().for_each(|declarator| self.declare(declarator, origin)),
        }
    }

    fn expression(&mut self, expr: &'a Expr) {
        for inner in expr.descendants() {
            let Some(name) = inner.name() else { continue };
            let variable = self.scopes.get(name).copied().unwrap_or_else(|| {
                let undeclared = self.add(name, None, Origin::Undeclared, inner.span);
                self.scopes.declare_for_good(name, undeclared);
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
            let mut own = Vec::new();
            for expr in function.body.iter().flat_map(Stmt::all_expressions) {
                own.extend(self.variable(expr).map(|variable| (variable, false)));
                own.extend(expr.changed_operand().and_then(|target| self.variable(target.root())).map(|v| (v, true)));
                if let ExprKind::Call(callee, arguments) = &expr.kind {
                    callers.entry(callee.name().unwrap_or_default()).or_default().push(&function.head.name);
                    own.extend(arguments.iter().filter_map(|argument| self.passed_array(argument)).map(|v| (v, true)));
                }
            }
            own.retain(|(variable, _)| {
                let variable = &self.variables[*variable];
                variable.origin == Origin::Lasting && variable.of_type().is_none_or(|of| of.parameters().is_none())
            });
            // Overloads, and versions of one function, count as one.
            add_effects(self.side_effects.entry(&function.head.name).or_default(), &own);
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

    /// The variable, if an argument is a declared array or a row of one.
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

/// Whether any is new.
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

/// A body that cannot be tried out is not trusted either.
fn is_impostor(function: &Function) -> bool {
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

/// Runs statements made of `if` and `return`: `Some(None)` if they end without returning.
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
