//! Lowers functions, and the operations of a region in their order.

use rustc_hash::{FxHashMap, FxHashSet};

use super::syntax::{Operation, is_value, pairs};
use super::types::type_of;
use crate::ir::{Expr, ExprKind, Function, Layer, Routine, Stmt, Storage, Type, VarId, Variable};
use crate::read::lowering::{Builder, Token, assign, block, opaque, variable};
use crate::source::{Parsed, Span};

/// A formula with more parts is stored in a variable. A value that is used twice doubles the size of its formula.
const LARGEST_FORMULA: usize = 150;

pub(super) struct Lowerer<'a> {
    pub builder: Builder<'a>,
    pub aliases: FxHashMap<String, Vec<Token>>,
    /// The formula of each value.
    pub values: FxHashMap<String, Expr>,
    /// The variables that are assigned more than once: the arguments of blocks, and the values that loops carry.
    pub carried: FxHashSet<VarId>,
    /// The label and the arguments of each block of the current region.
    pub blocks: FxHashMap<String, (String, Vec<VarId>)>,
    /// How many blocks of each name the function has so far. Each of its regions may have one.
    labels: FxHashMap<String, usize>,
    /// What a `yield` in the current region assigns to, each with the operation that combines it.
    pub yielded: Vec<(VarId, Option<String>)>,
    /// The declarations of the variables that the current operation has made.
    pub declarations: Vec<Stmt>,
    functions: FxHashMap<String, VarId>,
}

fn is_function(operation: &Operation) -> bool {
    (operation.name == "func" || operation.name.ends_with(".func")) && !operation.regions.is_empty()
}

fn symbol(operation: &Operation) -> Option<&Token> {
    operation.tokens.iter().find(|token| token.text.starts_with('@'))
}

/// Makes an identifier of a name such as `%0` or `%sum#1`.
pub(super) fn identifier(name: &str) -> String {
    let name = name.trim_start_matches(['%', '@']).replace(|it: char| !it.is_alphanumeric(), "_");
    if name.starts_with(char::is_alphabetic) { name } else { format!("v{name}") }
}

pub(super) fn lower<'a>(builder: Builder<'a>, operations: &[Operation]) -> Builder<'a> {
    let (aliases, values, carried, blocks, labels, yielded, declarations, functions) = Default::default();
    let mut lowerer = Lowerer { builder, aliases, values, carried, blocks, labels, yielded, declarations, functions };
    let all = || operations.iter().flat_map(Operation::descendants);
    for name in all().filter(|it| is_function(it)).filter_map(symbol) {
        let function =
            Variable { routine: Routine::Defined, ..Variable::undeclared(&identifier(&name.text), name.span) };
        lowerer.functions.insert(name.text.clone(), lowerer.builder.program.variables.push(function));
    }
    // A file of tests may define an alias anew for each of its parts, so a later definition holds from there on.
    Vec::from_iter(all()).into_iter().rev().for_each(|it| lowerer.define_alias(it));
    lowerer.builder.program.outside = lowerer.region(operations);
    lowerer.builder
}

impl Lowerer<'_> {
    fn define_alias(&mut self, operation: &Operation) {
        if let ("#", [name, _, definition @ ..]) = (operation.name.as_str(), &operation.tokens[..]) {
            self.aliases.insert(name.text.clone(), definition.to_vec());
        }
    }

    /// Makes the variable that a value stands for.
    pub fn bind(&mut self, name: &Token, of_type: Type, storage: Storage) -> VarId {
        let id = self.builder.declare(&identifier(&name.text), of_type, storage, name.span);
        self.values.insert(name.text.clone(), variable(id, name.span));
        id
    }

    /// Does the same as [`Lowerer::bind`] for a variable of the current region.
    pub fn local(&mut self, name: &Token, of_type: Type) -> VarId {
        let id = self.bind(name, of_type, Storage::Local);
        self.declarations.push(self.builder.declaration(id, None, String::new(), name.span));
        id
    }

    /// Makes the variable of a value that an excerpt uses without defining it.
    pub fn free(&mut self, name: &str, of_type: Type, span: Span) -> Expr {
        let id = self.builder.declare(&identifier(name), of_type, Storage::Static, span);
        self.values.entry(name.into()).or_insert(variable(id, span)).clone()
    }

    /// Returns the formula of a value that is used at `span`. A load in it keeps its own place.
    pub fn named(&mut self, name: &str, span: Span) -> Expr {
        match self.values.get(name).or_else(|| self.values.get(name.strip_suffix("#0")?)) {
            Some(formula) if self.reads_memory(formula) && formula.variable().is_none() => formula.clone(),
            Some(formula) => formula.moved_to(span),
            None => self.free(name, Type::default(), span),
        }
    }

    pub fn operand(&mut self, token: &Token) -> Expr {
        self.named(&token.text, token.span)
    }

    fn reads_memory(&self, formula: &Expr) -> bool {
        formula.descendants().any(|part| {
            matches!(part.kind, ExprKind::Index(..)) || part.variable().is_some_and(|id| self.carried.contains(&id))
        })
    }

    /// Binds the values in a list such as `(%a: memref<4xf32>, %n: index)`.
    pub fn arguments(&mut self, tokens: &[Token], storage: Storage) -> Vec<VarId> {
        let mut arguments = Vec::new();
        for (at, name) in tokens.iter().enumerate().filter(|(_, token)| is_value(token)) {
            let first = tokens.get(at + 2).unwrap_or(name);
            let mut of_type = type_of(&self.builder.code[first.span.start..], first.span);
            of_type
                .layers
                .iter_mut()
                .take(usize::from(storage == Storage::Local))
                .for_each(|layer| *layer = Layer::Pointer);
            // A memref without dimensions is a number that the caller sees.
            let is_cell = first.is("memref") && of_type.layers.is_empty();
            let id = self.bind(name, of_type, if is_cell { Storage::Static } else { storage });
            self.carried.extend((is_cell || storage == Storage::Local).then_some(id));
            arguments.push(id);
        }
        arguments
    }

    fn function(&mut self, operation: &Operation) {
        let outer = std::mem::take(&mut self.values);
        self.labels.clear();
        let parameters = self.arguments(&operation.tokens, Storage::Argument);
        let body = self.region(&operation.regions[0]);
        self.values = outer;
        if let Some(name) = symbol(operation) {
            let (variable, name) = (self.functions[&name.text], name.text[1..].to_owned());
            self.builder.program.functions.push(Function {
                name,
                variable,
                parameters,
                body,
                addressed_labels: Vec::new(),
            });
        }
    }

    pub fn region(&mut self, operations: &[Operation]) -> Vec<Stmt> {
        let (outer, declared) = (std::mem::take(&mut self.blocks), std::mem::take(&mut self.declarations));
        let mut last_uses = FxHashMap::default();
        for (position, operation) in operations.iter().enumerate() {
            last_uses
                .extend(operation.descendants().flat_map(Operation::operands).map(|it| (it.text.as_str(), position)));
            if operation.name == "^" {
                let arguments = self.arguments(&operation.tokens, Storage::Local);
                let name = &operation.tokens[0].text;
                let count = self.labels.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
                let label = if *count == 1 { name[1..].to_owned() } else { format!("{} ({count})", &name[1..]) };
                self.blocks.insert(name.clone(), (label, arguments));
            }
        }
        let mut statements = Vec::new();
        for (position, operation) in operations.iter().enumerate() {
            // A formula that reads memory may wait until the next operation that writes some, but no longer.
            let may_wait = |name: &Token| {
                let last = last_uses.get(name.text.as_str()).map_or(position, |last| position.max(*last));
                last - position <= 1000
                    && operations[position..last].iter().all(only_computes)
                    && operations[last].regions.is_empty()
            };
            let lowered = self.operation(operation, may_wait).unwrap_or_else(|fault| {
                self.builder.pass_over(fault);
                self.builder.prelude.clear();
                Some(self.unknown(operation, true))
            });
            statements.extend(std::mem::take(&mut self.declarations).into_iter().chain(lowered));
        }
        (self.blocks, self.declarations) = (outer, declared);
        statements
    }

    fn operation(&mut self, operation: &Operation, may_wait: impl Fn(&Token) -> bool) -> Parsed<Option<Stmt>> {
        let span = operation.span;
        if let Some(formula) = self.formula(operation)? {
            let name = &operation.results[0];
            if formula.descendants().nth(LARGEST_FORMULA).is_none() && (!self.reads_memory(&formula) || may_wait(name))
            {
                self.values.insert(name.text.clone(), formula);
                return Ok(None);
            }
            let of_type = Type { layers: Vec::new(), ..self.result_type(operation, 0) };
            let id = self.local(name, of_type);
            return Ok(Some(
                self.builder.printed_statement(span.to(formula.span), assign(None, variable(id, name.span), formula)),
            ));
        }
        Ok(match operation.name.as_str() {
            "#" | "!" => {
                self.define_alias(operation);
                None
            }
            _ if is_function(operation) => {
                self.function(operation);
                None
            }
            "func" | "func.func" | "llvm.func" | "memref.global" | "memref.dealloc" => None,
            name if name.ends_with("module") => {
                let statements = Vec::from_iter(operation.regions.iter().flat_map(|region| self.region(region)));
                (!statements.is_empty()).then(|| block(statements, span))
            }
            "affine.store" | "memref.store" => {
                let mut cursor = operation.cursor();
                let value = cursor.name()?;
                cursor.expect(",")?;
                let (target, value) = (self.element(&mut cursor)?, self.named(&value.text, value.span));
                Some(self.builder.printed_statement(span.to(value.span).to(target.span), assign(None, target, value)))
            }
            "memref.alloc" | "memref.alloca" if operation.results.len() == 1 => {
                let id = self.local(&operation.results[0], self.result_type(operation, 0));
                self.carried
                    .extend(self.builder.program.type_of(id).is_some_and(|of| of.layers.is_empty()).then_some(id));
                None
            }
            _ => match self.control(operation)? {
                None => Some(self.unknown(operation, false)),
                statement => statement,
            },
        })
    }

    /// Lowers an operation of another dialect as a call, which may read and write all of each memref that it is given. One
    /// with regions or a fault, or that makes a view of a memref, is opaque.
    fn unknown(&mut self, operation: &Operation, is_faulty: bool) -> Stmt {
        let (span, header) = (operation.span, operation.header);
        let mut operands = Vec::new();
        // A value that the operation passes to its regions, as `iter_args` does, may be any of its operands.
        let mut passed = Vec::new();
        for (name, first) in
            pairs(&operation.tokens).into_iter().filter(|(name, first)| is_value(name) && is_value(first))
        {
            let first = self.operand(first);
            let mut of_type = self.builder.program.value_type(&first).unwrap_or_default();
            of_type.layers.iter_mut().take(1).for_each(|layer| *layer = Layer::Pointer);
            passed.push(variable(self.bind(name, of_type, Storage::Local), name.span));
        }
        for token in operation.operands() {
            let operand = if self.values.contains_key(&token.text) {
                self.operand(token)
            } else {
                self.free(&token.text, type_of("index", header), token.span)
            };
            let is_cell = operand.variable().is_some_and(|id| self.carried.contains(&id))
                && operation.tokens.iter().any(|it| it.is("memref"));
            operands.push(if is_cell { Expr::new(ExprKind::ByReference(operand.into()), token.span) } else { operand });
        }
        let types = Vec::from_iter((0..operation.results.len()).map(|position| self.result_type(operation, position)));
        let is_opaque = is_faulty
            || !operation.regions.is_empty()
            || types.len() > 1
            || types.iter().any(|of| !of.layers.is_empty());
        let callee = symbol(operation).filter(|_| operation.name.ends_with("call"));
        let mut value = match callee.and_then(|callee| self.functions.get(&callee.text)) {
            _ if is_opaque => {
                let changed = operands.into_iter().map(|it| {
                    if it
                        .variable()
                        .is_some_and(|id| self.builder.program.type_of(id).is_some_and(|of| !of.layers.is_empty()))
                    {
                        Expr::new(ExprKind::ByReference(it.into()), header)
                    } else {
                        it
                    }
                });
                opaque(changed.chain([self.builder.unknown(Vec::new(), |_| true, header)]).collect(), header)
            }
            Some(defined) => Expr::new(ExprKind::Call(variable(*defined, header).into(), operands), header),
            None => {
                let name = identifier(callee.map_or(operation.name.trim_matches('"'), |callee| &callee.text));
                let is_transfer =
                    ["vector.", "affine.", "memref."].iter().any(|dialect| operation.name.starts_with(dialect))
                        && operation.name != "vector.print";
                let stateful = Routine::Stateful { state: self.builder.state, writes_arguments: true };
                if !is_transfer {
                    self.builder
                        .note(header, "is not modelled, so it may have side effects and touch all of its memrefs");
                }
                self.builder.call(&name, if is_transfer { Routine::Unknown } else { stateful }, operands, header)
            }
        };
        let mut assignments =
            Vec::from_iter(passed.into_iter().filter(|_| is_opaque).map(|name| assign(None, name, value.clone())));
        for (name, mut of_type) in operation.results.iter().zip(types) {
            of_type.layers.iter_mut().take(1).for_each(|layer| *layer = Layer::Pointer);
            let id = if is_opaque { self.bind(name, of_type, Storage::Local) } else { self.local(name, of_type) };
            assignments.push(assign(None, variable(id, name.span), value.clone()));
        }
        if is_opaque {
            value = opaque(assignments.into_iter().chain([value]).collect(), header);
        } else if let Some(assignment) = assignments.pop() {
            value = assignment;
        }
        let first = self.builder.statement(header, value);
        if operation.regions.is_empty() {
            return first;
        }
        let outer = std::mem::take(&mut self.yielded);
        let regions = Vec::from_iter(operation.regions.iter().map(|region| block(self.region(region), span)));
        self.yielded = outer;
        block([first].into_iter().chain(regions).collect(), span)
    }
}

fn only_computes(operation: &Operation) -> bool {
    let beginnings = [
        "arith.",
        "math.",
        "index.",
        "complex.",
        "affine.load",
        "memref.load",
        "affine.apply",
        "affine.min",
        "affine.max",
        "memref.dim",
    ];
    operation.regions.is_empty() && beginnings.iter().any(|beginning| operation.name.starts_with(beginning))
}
