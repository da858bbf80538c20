//! Makes the variables, statements and counted loops of a program.

use rustc_hash::{FxHashMap, FxHashSet};

use super::linear::literal;
use super::quote::{excerpt, one_line};
use crate::ir::{
    Accessor, Base, Binary, Builtin, Declaration, Expr, ExprKind, IntegerType, Jump, Loop, LoopKind, Math, Program,
    Quoted, Routine, Simple, SourceLoopId, Stmt, StmtKind, Storage, Type, Unary, VarId, Variable,
};
use crate::language::{Language, Notation};
use crate::source::{Diagnostic, Severity, Span};

pub(crate) struct Builder<'a> {
    /// The text with its comments blanked.
    pub code: &'a str,
    pub program: Program,
    pub diagnostics: Vec<Diagnostic>,
    /// The first fault of syntax, each of which costs only its own statement.
    pub first_fault: Option<Diagnostic>,
    /// What has to run before the statement that is being lowered, such as the loop of a sum in it.
    pub prelude: Vec<Stmt>,
    /// Stands for whatever lies outside the program's variables, such as its output.
    pub state: VarId,
    pub(super) placeholders: FxHashSet<VarId>,
    functions: FxHashMap<String, VarId>,
    words: FxHashSet<String>,
    loops: usize,
}

/// The header of a loop whose bound and step are evaluated once.
pub(crate) struct Count {
    pub counter: VarId,
    /// Whether the counter exists only in the loop.
    pub is_declared: bool,
    pub first: Expr,
    pub bound: Expr,
    pub step: Expr,
    pub header: Span,
}

pub(crate) fn variable(id: VarId, span: Span) -> Expr {
    Expr::new(ExprKind::Variable(id), span)
}

pub(crate) fn index(of: Expr, subscript: Expr) -> Expr {
    let span = of.span;
    Expr::new(ExprKind::Index(of.into(), subscript.into()), span)
}

/// Returns the subscripts of an element, from the first to the last.
pub(super) fn subscripts(element: &Expr) -> Vec<&Expr> {
    match &element.kind {
        ExprKind::Index(of, last) => subscripts(of).into_iter().chain([&**last]).collect(),
        _ => Vec::new(),
    }
}

pub(crate) fn assign(operator: Option<Binary>, target: Expr, value: Expr) -> Expr {
    let span = target.span;
    Expr::new(ExprKind::Assign(operator, target.into(), value.into()), span)
}

pub(crate) fn opaque(operands: Vec<Expr>, span: Span) -> Expr {
    Expr { span, ..Expr::new(ExprKind::Opaque(operands), span) }
}

pub(crate) fn block(statements: Vec<Stmt>, span: Span) -> Stmt {
    Stmt::new(StmtKind::Block(statements), span)
}

pub(crate) fn real(bytes: u64, spelling: &str) -> Type {
    Type { base: Base::Real { bytes }, spelling: spelling.into(), ..Type::default() }
}

impl<'a> Builder<'a> {
    pub fn new(code: &'a str, notation: Notation) -> Builder<'a> {
        let mut program = Program { notation, ..Program::new() };
        let state = program.variables.push(Variable::undeclared("outside", Span::default()));
        let words = code.split(|it: char| !it.is_alphanumeric() && it != '_').map(str::to_lowercase).collect();
        let (diagnostics, first_fault, prelude, placeholders, functions, loops) = Default::default();
        Builder { code, program, diagnostics, first_fault, prelude, state, placeholders, functions, words, loops }
    }

    pub fn language(&self) -> Language {
        self.program.notation.language
    }

    pub fn note(&mut self, span: Span, message: &str) {
        self.diagnostics.push(Diagnostic::note(span, format!("`{}` {message}", excerpt(self.code, span))));
    }

    pub fn pass_over(&mut self, fault: Diagnostic) {
        let message = format!("{}; this statement is passed over", fault.message);
        self.diagnostics.push(Diagnostic { severity: Severity::Warning, message, span: fault.span });
        self.first_fault.get_or_insert(fault);
    }

    pub fn declare(&mut self, name: &str, of_type: Type, storage: Storage, span: Span) -> VarId {
        self.program.variables.push(Variable { of_type: Some(of_type), storage, ..Variable::undeclared(name, span) })
    }

    pub fn integer_type(&self) -> Type {
        match self.language() {
            Language::Fortran => Type { spelling: "integer".into(), ..Type::of_integer(IntegerType::INT) },
            _ => Type::of_integer(IntegerType::LONG),
        }
    }

    /// Declares a variable whose name is none of the text's. `skipped` says how many such names are in use.
    pub fn made_up(&mut self, stem: &str, skipped: usize, of_type: Type, span: Span) -> VarId {
        let names = (1..).map(|number| if number == 1 { stem.to_owned() } else { format!("{stem}{number}") });
        let name = names.filter(|name| !self.words.contains(name)).nth(skipped).unwrap_or_default();
        self.declare(&name, of_type, Storage::Local, span)
    }

    /// Declares a variable in the prelude.
    pub fn temporary(&mut self, of_type: Type, span: Span) -> VarId {
        let (skipped, rank) = (self.prelude.iter().filter(|it| it.is_declaration()).count(), of_type.layers.len());
        let id = self.made_up("tmp", skipped, Type { constant: false, ..of_type }, span);
        self.program.variables[id].lower_bounds = vec![None; rank];
        self.prelude.push(self.declaration(id, None, String::new(), span));
        id
    }

    /// Evaluates `value` in the prelude, and returns the variable that holds it.
    pub fn kept(&mut self, value: Expr, of_type: Type) -> Expr {
        let kept = variable(self.temporary(of_type, value.span), value.span);
        self.prelude.push(self.printed_statement(value.span, assign(None, kept.clone(), value)));
        kept
    }

    /// Returns the state that [`Builder::unless_prelude`] goes back to.
    pub fn checkpoint(&self) -> [usize; 2] {
        [self.prelude.len(), self.diagnostics.len()]
    }

    /// Returns a value that needs no statements of its own, as a test or a bound must. Otherwise it takes back all that
    /// lowering the value has added.
    pub fn unless_prelude(&mut self, value: Option<Expr>, [prelude, notes]: [usize; 2]) -> Option<Expr> {
        value.filter(|_| self.prelude.len() == prelude).or_else(|| {
            self.prelude.truncate(prelude);
            self.diagnostics.truncate(notes);
            None
        })
    }

    /// Joins `last` to the prelude, as one statement at `span`.
    pub fn with_prelude(&mut self, mut last: Vec<Stmt>, span: Span) -> Stmt {
        if self.prelude.is_empty() && last.len() == 1 {
            return Stmt { span, ..last.remove(0) };
        }
        block(std::mem::take(&mut self.prelude).into_iter().chain(last).collect(), span)
    }

    pub fn call(&mut self, name: &str, routine: Routine, arguments: Vec<Expr>, span: Span) -> Expr {
        let known = self.functions.get(name).copied().filter(|id| self.program.variables[*id].routine == routine);
        let id = known
            .unwrap_or_else(|| self.program.variables.push(Variable { routine, ..Variable::undeclared(name, span) }));
        self.functions.insert(name.into(), id);
        Expr::new(ExprKind::Call(variable(id, span).into(), arguments), span)
    }

    pub fn math(&mut self, name: &str, arguments: Vec<Expr>, span: Span) -> Expr {
        self.call(name, Routine::Math(Math::Other), arguments, span)
    }

    /// Applies a function of two integers to any number of them, from left to right.
    pub fn builtin(&mut self, builtin: Builtin, mut arguments: Vec<Expr>, span: Span) -> Option<Expr> {
        let name = match (builtin, self.language()) {
            (Builtin::Min, _) => "min",
            (Builtin::Max, _) => "max",
            (Builtin::FloorDivide, _) => "floord",
            (Builtin::CeilDivide, _) => "ceild",
            (Builtin::Modulo, Language::Python) => "%",
            (Builtin::Modulo, _) => "modulo",
        };
        let first = (1..=32).contains(&arguments.len()).then(|| arguments.remove(0))?;
        Some(arguments.into_iter().fold(first, |a, b| self.call(name, Routine::Builtin(builtin), vec![a, b], span)))
    }

    /// Joins two operands. A sum stays one flat chain.
    pub fn binary(left: Expr, operator: Binary, right: Expr, span: Span) -> Expr {
        let is_flat = |links: &[(Binary, Expr)]| {
            links[0].0.precedence() == operator.precedence() && (operator.is_logical() || !operator.is_test())
        };
        match left.kind {
            ExprKind::Chain(first, mut links) if is_flat(&links) => {
                links.push((operator, right));
                Expr::new(ExprKind::Chain(first, links), span)
            }
            _ => Expr::new(ExprKind::Chain(left.into(), vec![(operator, right)]), span),
        }
    }

    /// Returns the integer that `array` hands out under the name `property`, and that is written as `spelling`.
    pub fn property(&self, array: VarId, property: String, spelling: Option<String>, span: Span) -> Expr {
        let accessor = Accessor { text: property, spelling, of_type: self.integer_type() };
        Expr::new(ExprKind::Length(variable(array, span).into(), accessor), span)
    }

    /// Returns code of unknown meaning, which uses these variables and may change those that `may_change` picks.
    pub fn unknown(&self, used: Vec<VarId>, may_change: impl Fn(VarId) -> bool, span: Span) -> Expr {
        let operand = |id: VarId| match may_change(id) || id == self.state {
            true => Expr::new(ExprKind::ByReference(variable(id, span).into()), span),
            false => variable(id, span),
        };
        opaque(used.into_iter().chain([self.state]).map(operand).collect(), span)
    }

    pub fn has_effects(&self, expr: &Expr) -> bool {
        expr.descendants().any(|part| match &part.kind {
            ExprKind::Call(callee, _) => {
                !matches!(self.program.routine(callee), Routine::Builtin(_) | Routine::Math(_))
            }
            other => matches!(other, ExprKind::Opaque(_)),
        })
    }

    pub fn quoted<T>(&self, item: T, span: Span) -> Quoted<T> {
        Quoted { item, text: one_line(self.code, span), span }
    }

    pub fn printed_quote(&self, item: Expr, span: Span) -> Quoted<Expr> {
        Quoted { text: self.printed(&item), item, span }
    }

    /// Makes a statement that is shown as the text at `span`.
    pub fn statement(&self, span: Span, expr: Expr) -> Stmt {
        Stmt::new(StmtKind::Simple(self.quoted(Simple::Expression(expr), span)), span)
    }

    /// Makes a statement that is shown as what it does.
    pub fn printed_statement(&self, span: Span, expr: Expr) -> Stmt {
        Stmt::new(StmtKind::Simple(Quoted { text: self.printed(&expr), item: Simple::Expression(expr), span }), span)
    }

    pub fn declaration(&self, variable: VarId, value: Option<Expr>, text: String, span: Span) -> Stmt {
        let item = Simple::Declaration(vec![Declaration { variable, value, is_static: false, span }]);
        Stmt::new(StmtKind::Simple(Quoted { item, text, span }), span)
    }

    pub fn jump(&self, jump: Jump, span: Span) -> Stmt {
        Stmt::new(StmtKind::Jump(self.quoted(jump, span)), span)
    }

    pub fn choice(test: Quoted<Expr>, then: Stmt, span: Span) -> Stmt {
        Stmt::new(StmtKind::If { arms: vec![(test, then)], otherwise: None }, span)
    }

    /// Makes a loop that runs while `condition` holds, or for ever.
    pub fn repeat(&mut self, condition: Option<Quoted<Expr>>, header: Span, body: Stmt) -> Stmt {
        self.loops += 1;
        let (id, span) = (SourceLoopId(self.loops), header.to(body.span));
        let inner = Loop { id, kind: LoopKind::While, header, start: None, condition, step: None, body };
        Stmt::new(StmtKind::Loop(inner.into()), span)
    }

    /// Returns the comparison with which a counted loop goes on. Only Fortran's bound is a value of the counter.
    pub fn comparison(&self, step: &Expr) -> Binary {
        let is_down = literal(step).map_or(matches!(step.kind, ExprKind::Unary(Unary::Negate, _)), |step| step < 0);
        match (self.language(), is_down) {
            (Language::Fortran, true) => Binary::GreaterOrEqual,
            (Language::Fortran, false) => Binary::LessOrEqual,
            (_, true) => Binary::Greater,
            (_, false) => Binary::Less,
        }
    }

    /// Makes the loop `counter = first; counter < bound; counter += step`. The IR evaluates that test anew each time, so it is
    /// made opaque if that could give another number of iterations.
    pub fn counted(&mut self, Count { counter, is_declared, first, bound, step, header }: Count, body: Stmt) -> Stmt {
        let (at, comparison) = (variable(counter, Span::new(header.start, header.start)), self.comparison(&step));
        let test = Expr::binary(at.clone(), comparison, bound.clone());
        let is_fixed = |id: VarId| id != counter && !bound.mentions(id) && !step.mentions(id);
        let is_steady = !bound.mentions(counter)
            && !self.has_effects(&bound)
            && literal(&step) != Some(0)
            && body.all_expressions().filter_map(Expr::changed_operand).all(|target| {
                match (target.variable(), target.root().variable()) {
                    (Some(id), _) => is_fixed(id),
                    (_, array) => ![&bound, &step].iter().flat_map(|it| it.descendants()).any(|part| {
                        matches!(part.kind, ExprKind::Index(..))
                            && part.root().variable() == array
                            && self.program.value_type(part).is_none_or(|of| of.layers.is_empty())
                    }),
                }
            });
        let mut condition = self.printed_quote(test, header);
        // If the body is opaque, the message should name that and not the header.
        if !is_steady && !body.all_expressions().any(|it| matches!(it.kind, ExprKind::Opaque(_))) {
            condition.item = opaque(vec![condition.item], header);
        } else if literal(&step).is_none() && self.language() != Language::C {
            let is_up = matches!(comparison, Binary::Less | Binary::LessOrEqual);
            self.note(step.span, if is_up { "is taken to be positive" } else { "is taken to be negative" });
            let test = format!("{} {} 0", self.printed(&step), if is_up { ">" } else { "<" });
            self.program.assumed.push((header, test));
        }
        let start = self.printed_quote(assign(None, at.clone(), first.clone()), header);
        let declaration = vec![Declaration { variable: counter, value: Some(first), is_static: false, span: header }];
        let start = start.with(if is_declared {
            Simple::Declaration(declaration)
        } else {
            Simple::Expression(start.item.clone())
        });
        let step = self.printed_quote(assign(Some(Binary::Add), at, step), header);
        let mut statement = self.repeat(Some(condition), header, body);
        if let StmtKind::Loop(inner) = &mut statement.kind {
            (inner.kind, inner.start, inner.step) = (LoopKind::For, Some(start), Some(step));
        }
        statement
    }
}
