//! Turns the lines of a function into the operations of data-flow analysis.
//!
//! The variables are the scalar locals and parameters whose address is never taken, because only assignments that name
//! them can change them. Among bare statements, the scalars that no function mentions count too.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::instructions::{Line, Variables};
use super::program::{Program, Storage};
use super::routine::Routine;
use super::tree::{Base, Expr, ExprKind, IntegerType, Layer, Stmt, VarId};
use crate::cfg::BlockId;
use crate::cfg::code::{Code, Mention, Operation, Piece, Term, VariableId, VariableKind, Width};
use crate::operator::{Binary, Precedence, Unary};

/// A sum of more terms than this has too many partial sums to list as expressions.
const MOST_PIECES: usize = 40;

/// Returns the variables of the analysis for a function's `body`, or for the statements outside all functions.
pub(super) fn tracked_variables(program: &Program, body: &[Stmt]) -> FxHashSet<VarId> {
    let is_bare = std::ptr::eq(body, &program.outside[..]);
    let declarations = || body.iter().flat_map(Stmt::descendants).flat_map(Stmt::declarations_with_counters);
    let expressions = || body.iter().flat_map(Stmt::all_expressions);
    let is_scalar = |&id: &VarId| {
        let variable = &program.variables[id];
        let has_scalar_type = variable.of_type.as_ref().is_none_or(|of| match of.layers.first() {
            _ if of.is_reference => false,
            Some(Layer::Array(_)) => variable.storage == Storage::Argument,
            Some(layer) => matches!(layer, Layer::Pointer),
            None => !matches!(of.base, Base::Record(_) | Base::Object),
        });
        has_scalar_type && variable.routine == Routine::Unknown && (is_bare || !variable.is_static())
    };
    let mentioned = expressions().filter_map(Expr::variable).chain(declarations().map(|each| each.variable));
    let mut tracked = FxHashSet::from_iter(mentioned.filter(is_scalar));
    let has_no_pointer_type = |id: &VarId| program.type_of(*id).is_none_or(|of| of.layers.is_empty());
    let mut exclude = |variables: &mut dyn Iterator<Item = VarId>| variables.for_each(|id| _ = tracked.remove(&id));
    for expr in expressions() {
        match &expr.kind {
            ExprKind::Index(of, _) | ExprKind::Member { of, arrow: false, .. } | ExprKind::Call(of, _) => {
                exclude(&mut of.variable().into_iter().filter(has_no_pointer_type));
            }
            ExprKind::Opaque(_) => exclude(&mut expr.variables()),
            _ => exclude(&mut expr.addressed_operand().and_then(Expr::variable).into_iter()),
        }
    }
    let references = declarations().filter(|each| program.type_of(each.variable).is_some_and(|of| of.is_reference));
    exclude(&mut references.filter_map(|each| each.value.as_ref()?.variable()));
    let functions = program.functions.iter().filter(|_| is_bare).flat_map(|function| &function.body);
    exclude(&mut functions.flat_map(Stmt::all_expressions).filter_map(Expr::variable));
    tracked
}

/// Adds the operations of one line, whose `text` is line number `position` of its block.
pub(super) fn add_line(
    code: &mut Code,
    variables: &mut Variables,
    line: &Line,
    (block, position): (BlockId, usize),
    text: &str,
) {
    let certain = line.expressions.iter().flat_map(|expr| expr.certain_descendants()).collect();
    let (pending, operations) = Default::default();
    let mut lowering = Lowering { code, variables, line, certain, position, places: Vec::new(), pending, operations };
    lowering.find_places(text);
    let spelt_out = lowering.spell_out(text);
    for declaration in line.declarations.iter().filter(|each| !each.is_static) {
        if let Some(value) = &declaration.value {
            lowering.visit(value);
            lowering.assign(declaration.variable, Key::Declared(declaration.variable), None, Some(value), true);
        }
    }
    line.expressions.iter().filter(|_| line.declarations.is_empty()).for_each(|expr| lowering.visit(expr));
    let repeated = Vec::from_iter(line.evaluated.iter().flat_map(|expr| expr.descendants()));
    let is_assigned = |id| repeated.iter().any(|expr| expr.assigned_operand().and_then(Expr::variable) == Some(id));
    let echoes = repeated
        .iter()
        .filter_map(|expr| lowering.mention(expr.variable().filter(|id| !is_assigned(*id))?, Key::Of(*expr)));
    let echoes = Vec::from_iter(echoes);
    let Lowering { pending, mut operations, .. } = lowering;
    operations.extend((!pending.is_empty()).then(|| Operation { uses: pending, ..Operation::default() }));
    code.blocks.resize(code.blocks.len().max(block.index() + 1), Default::default());
    let block = &mut code.blocks[block];
    block.operations.append(&mut operations);
    block.echoes.extend(echoes);
    block.spelt_out.extend(spelt_out.map(|text| (position, text)));
}

/// Identifies one occurrence of a name in a line.
#[derive(Clone, Copy, PartialEq)]
enum Key {
    Of(*const Expr),
    /// The second occurrence that `i++` gets by being spelt out.
    Reread(*const Expr),
    Declared(VarId),
}

struct Lowering<'a, 'p> {
    code: &'a mut Code,
    variables: &'a mut Variables<'p>,
    line: &'a Line<'a>,
    certain: Vec<&'a Expr>,
    position: usize,
    places: Vec<(Key, Range<usize>)>,
    /// What has been read since the last assignment.
    pending: Vec<Mention>,
    operations: Vec<Operation>,
}

impl Lowering<'_, '_> {
    /// The line's text has lost its comments and line breaks, so a name's k-th occurrence in the code is taken to be its k-th
    /// in the text. If their numbers differ, a macro is involved, and the name gets no places.
    fn find_places(&mut self, text: &str) {
        let program = self.variables.program;
        let read = self.line.expressions.iter().flat_map(|expr| expr.descendants());
        let read = read.filter_map(|expr| Some((expr.variable()?, expr.span.start, Key::Of(expr))));
        let declared = self.line.declarations.iter().map(|each| each.variable);
        let declared = declared.map(|id| (id, program.variables[id].span.start, Key::Declared(id)));
        let in_code = read
            .chain(declared)
            .sorted_by_key(|it| it.1)
            .map(|(id, _, key)| (program.variables[id].name.as_str(), key));
        let in_text = identifiers(text).into_group_map_by(|bytes| &text[bytes.clone()]);
        for (name, keys) in in_code.into_group_map() {
            let places = in_text.get(name).filter(|places| places.len() == keys.len());
            self.places.extend(keys.into_iter().zip(places.into_iter().flatten().cloned()));
        }
    }

    fn place(&self, key: Key) -> Option<Range<usize>> {
        self.places.iter().find(|place| place.0 == key).map(|place| place.1.clone())
    }

    /// Returns `x = x + 1` for the line `x++`, and `x = x * (a + b)` for `x *= a + b`, and moves the places to match.
    fn spell_out(&mut self, text: &str) -> Option<String> {
        let [expr] = self.line.expressions[..] else { return None };
        let target =
            expr.assigned_operand().filter(|it| it.variable().is_some_and(|id| self.variables.is_tracked(id)))?;
        let place = self.place(Key::Of(target)).filter(|_| self.line.declarations.is_empty())?;
        let (name, code) = (&text[place.clone()], text.trim_end_matches(';'));
        let (operator, operand, needs_brackets) = match &expr.kind {
            ExprKind::Unary(step, _) if code.trim_matches(['+', '-', ' ']) == name => (step.step()?, "1", false),
            ExprKind::Assign(Some(operator), _, value) if place.start == 0 => {
                let is_loose = match &value.kind {
                    ExprKind::Chain(_, rest) => rest[0].0.precedence() <= operator.precedence(),
                    kind => matches!(kind, ExprKind::Conditional(_) | ExprKind::Assign(..)),
                };
                (*operator, code.split_once('=')?.1.trim_start(), is_loose)
            }
            _ => return None,
        };
        let (open, close) = if needs_brackets { ("(", ")") } else { ("", "") };
        let head = format!("{name} = {name} {} {open}", operator.symbol());
        self.places.retain(|place| place.0 != Key::Of(target));
        let moved = |at: usize| at + head.len() + operand.len() - code.len();
        self.places.iter_mut().for_each(|(_, bytes)| *bytes = moved(bytes.start)..moved(bytes.end));
        self.places
            .extend([(Key::Of(target), 0..name.len()), (Key::Reread(target), name.len() + 3..2 * name.len() + 3)]);
        Some(format!("{head}{operand}{close}{}", &text[code.len()..]))
    }

    fn mention(&mut self, id: VarId, key: Key) -> Option<Mention> {
        Some(Mention { variable: self.variable(id)?, line: self.position, bytes: self.place(key) })
    }

    fn variable(&mut self, id: VarId) -> Option<VariableId> {
        self.variables.is_tracked(id).then(|| self.code.intern(&self.variables.name(id), VariableKind::Ordinary))
    }

    /// Goes through an expression in the order of its evaluation.
    fn visit(&mut self, expr: &Expr) {
        if self.line.evaluated.iter().any(|done| std::ptr::eq(*done, expr)) {
            return;
        }
        let Some((target, id)) = expr.assigned_operand().and_then(|it| Some((it, it.variable()?))) else {
            let read = expr.variable().and_then(|id| self.mention(id, Key::Of(expr)));
            self.pending.extend(read);
            return expr.kind.operands().into_iter().for_each(|operand| self.visit(operand));
        };
        let (operator, value) = match &expr.kind {
            ExprKind::Assign(operator, _, value) => (*operator, Some(&**value)),
            ExprKind::Unary(step, _) => (step.step(), None),
            _ => return,
        };
        value.iter().for_each(|value| self.visit(value));
        if operator.is_some() {
            let read =
                self.mention(id, self.place(Key::Reread(target)).map_or(Key::Of(target), |_| Key::Reread(target)));
            self.pending.extend(read);
        }
        self.assign(id, Key::Of(target), operator, value, self.certain.iter().any(|sure| std::ptr::eq(*sure, expr)));
    }

    /// Adds the operation `id operator= value`. A missing value is the 1 of an increment.
    fn assign(&mut self, id: VarId, key: Key, operator: Option<Binary>, value: Option<&Expr>, is_certain: bool) {
        let mut operation = Operation { is_conditional: !is_certain, ..Operation::default() };
        (operation.uses, operation.target) = (std::mem::take(&mut self.pending), self.mention(id, key));
        // After `a = b = …` or `a = b++`, the variables in the value are no longer what they were when it was computed.
        let has_effects = value.is_some_and(|it| it.descendants().any(|part| part.assigned_operand().is_some()));
        if let Some(value) = value.filter(|_| is_certain && !has_effects) {
            self.spelling(value, &mut operation.expressions);
        }
        let is_chained = value.is_some_and(|it| matches!(it.kind, ExprKind::Assign(..)));
        if is_chained || !has_effects {
            operation.value = self.assigned_value(id, operator, value).unwrap_or_default();
        }
        self.operations.push(operation);
    }

    fn assigned_value(&mut self, id: VarId, operator: Option<Binary>, value: Option<&Expr>) -> Option<Vec<Term>> {
        let mut terms = Vec::new();
        let own = self.integer_type(id)?;
        terms.extend(operator.and_then(|_| self.variable(id)).map(Term::Variable));
        let right = match value {
            Some(value) => self.terms(value, &mut terms)?,
            None => {
                terms.push(Term::Constant(1));
                IntegerType::INT
            }
        };
        operator.iter().for_each(|&operator| _ = apply(operator, own, right, &mut terms));
        terms.push(conversion(own));
        Some(terms)
    }

    /// A variable without a declaration is taken to be an `int`.
    fn integer_type(&self, id: VarId) -> Option<IntegerType> {
        self.variables.program.type_of(id).map_or(Some(IntegerType::INT), |of| of.integer())
    }

    /// Appends the computation of an integer, and returns its type.
    fn terms(&mut self, expr: &Expr, terms: &mut Vec<Term>) -> Option<IntegerType> {
        match &expr.kind {
            ExprKind::Integer { value, of_type, .. } => {
                terms.push(Term::Constant(*value));
                Some(*of_type)
            }
            ExprKind::Variable(id) => {
                terms.push(Term::Variable(self.variable(*id)?));
                self.integer_type(*id)
            }
            ExprKind::Assign(_, target, _) => self.terms(target, terms),
            ExprKind::Unary(unary @ (Unary::Negate | Unary::Complement | Unary::Not), operand) => {
                terms.push(Term::Constant(if *unary == Unary::Complement { -1 } else { 0 }));
                let right = self.terms(operand, terms)?;
                Some(apply(if *unary == Unary::Not { Binary::Equal } else { Binary::Subtract }, right, right, terms))
            }
            ExprKind::Cast(to, operand) => {
                self.terms(operand, terms)?;
                to.integer().inspect(|to| terms.push(conversion(*to)))
            }
            ExprKind::Chain(first, rest) => {
                rest.iter().try_fold(self.terms(first, terms)?, |left, (operator, right)| {
                    let right = self.terms(right, terms)?;
                    Some(apply(*operator, left, right, terms))
                })
            }
            _ => None,
        }
    }

    /// Lists the arithmetic on variables and constants within an expression that is certain to be carried out. Returns how
    /// the expression itself is spelt, if it is nothing else, and how tightly that binds.
    fn spelling(&mut self, expr: &Expr, found: &mut Vec<Vec<Piece>>) -> Option<(Vec<Piece>, Precedence)> {
        let bracketed = |(pieces, own): (Vec<Piece>, Precedence), least: Precedence| match own < least {
            true => [vec!["(".into()], pieces, vec![")".into()]].concat(),
            false => pieces,
        };
        match &expr.kind {
            ExprKind::Variable(id) => Some((vec![Piece::Variable(self.variable(*id)?)], Precedence::Postfix)),
            ExprKind::Integer { spelling, .. } | ExprKind::Literal(spelling) => {
                Some((vec![spelling.as_str().into()], Precedence::Postfix))
            }
            ExprKind::Unary(sign @ (Unary::Negate | Unary::Complement | Unary::Not), operand) => {
                let operand = bracketed(self.spelling(operand, found)?, Precedence::Postfix);
                Some(([vec![sign.symbol().into()], operand].concat(), Precedence::Prefix))
            }
            ExprKind::Chain(_, rest) if rest[0].0.is_logical() || rest[0].0 == Binary::Comma => None,
            ExprKind::Chain(first, rest) => rest.iter().fold(self.spelling(first, found), |left, (operator, right)| {
                let (own, right) = (operator.precedence(), self.spelling(right, found)?);
                let least = if right.1 == own { Precedence::Postfix } else { own };
                let sign = Piece::Text(format!(" {} ", operator.symbol()));
                let pieces = [bracketed(left?, own), vec![sign], bracketed(right, least)].concat();
                (pieces.len() <= MOST_PIECES).then(|| {
                    found.push(pieces.clone());
                    (pieces, own)
                })
            }),
            ExprKind::Conditional(_) | ExprKind::Opaque(_) => None,
            other => {
                other.operands().into_iter().for_each(|operand| _ = self.spelling(operand, found));
                None
            }
        }
    }
}

/// Unsigned values wrap around. What a signed type or `bool` makes of a value that it cannot hold is left unknown.
fn conversion(to: IntegerType) -> Term {
    let width = Width { bits: to.bits, is_signed: !to.unsigned };
    if to.unsigned && to.bits > 1 { Term::Wrap(width) } else { Term::Check(width) }
}

/// Appends an operator on two integers that are on top of the stack, and returns the type of the result.
fn apply(operator: Binary, left: IntegerType, right: IntegerType, terms: &mut Vec<Term>) -> IntegerType {
    let common = operator.operand_type(left, right);
    // A negative operand would first become a large unsigned one, which only these operators do not notice.
    let is_modular =
        matches!(operator.precedence(), Precedence::Sum | Precedence::BitAnd | Precedence::BitOr | Precedence::BitXor);
    if common.unsigned && !is_modular && operator != Binary::Multiply {
        match (left.unsigned, right.unsigned) {
            (true, true) => {}
            (true, false) => terms.push(Term::Check(Width { bits: common.bits, is_signed: false })),
            (false, _) => terms.push(Term::Unknown),
        }
    }
    let result = if operator.is_test() { IntegerType::INT } else { common };
    terms.extend([Term::Apply(operator), conversion(result)]);
    result
}

/// Yields where the identifiers of a line stand, other than members and what is inside quotes.
fn identifiers(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_in_name = |character: char| character.is_alphanumeric() || "_$".contains(character);
    let (mut quote, mut is_escaped) = (None, false);
    let starts = text.char_indices().filter(move |&(at, character)| {
        let is_code = quote.is_none();
        match character {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = true,
            '"' | '\'' if is_code => quote = Some(character),
            _ => _ = quote.take_if(|open| *open == character),
        }
        let before = &text[..at];
        is_code
            && is_in_name(character)
            && !before.ends_with(is_in_name)
            && !before.ends_with('.')
            && !before.ends_with("->")
    });
    starts.map(move |(at, _)| at..at + text[at..].find(|character| !is_in_name(character)).unwrap_or(text.len() - at))
}
