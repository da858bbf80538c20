//! Lowers a module and its functions, and resolves their names.

use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::{ELEMENTWISE, Facts, callee, formatted_names};
use super::syntax::Statement;
use crate::ir::{Base, Expr, Function, Layer, Routine, Storage, Type, VarId, Variable};
use crate::read::lowering::{Builder, Head, Tensor, Term, is_listed, real};
use crate::source::Span;

pub(super) struct Lowerer<'a> {
    pub builder: Builder<'a>,
    pub scope: Scope,
    module: Facts,
    globals: FxHashMap<String, VarId>,
    pub functions: FxHashMap<String, VarId>,
    /// For each function, the parameters that may be arrays or objects, and not only numbers.
    pub containers: FxHashMap<String, Vec<bool>>,
    /// The names of imported modules and functions.
    pub imported: FxHashSet<String>,
}

/// What is known within one function, or outside all.
#[derive(Default)]
pub(super) struct Scope {
    pub facts: Facts,
    pub locals: FxHashMap<String, VarId>,
    pub parameters: Vec<String>,
    /// The names that currently stand for a part of another array.
    pub views: FxHashMap<String, Tensor>,
    /// Lengths, each with another expression that is known to be equal.
    pub equal_lengths: Vec<(Expr, Expr)>,
    /// The loops around the current statement, outermost first.
    pub loops: Vec<Span>,
    pub counters: Vec<String>,
    pub depth: usize,
    pub is_function: bool,
}

fn definitions<'t>(body: &'t [Statement], owner: &str, found: &mut Vec<(String, &'t Statement)>) {
    for definition in body.iter().flat_map(Statement::descendants).filter(|it| it.is_scope()) {
        let name = format!("{owner}{}", definition.terms[0].text);
        found.extend((definition.word == "def").then(|| (name.clone(), definition)));
        definitions(&definition.body, &format!("{name}."), found);
    }
}

/// Returns the names that a function declares `global` or `nonlocal`.
fn declared_outer(definition: &Statement) -> Vec<&str> {
    let statements = definition
        .body
        .iter()
        .flat_map(Statement::descendants)
        .filter(|it| it.word == "global" || it.word == "nonlocal");
    statements.flat_map(|it| &it.terms[0].parts).map(|name| name.text.as_str()).collect()
}

/// Returns whether a function does something with a parameter that could change an array, without giving it subscripts.
fn escapes(parameter: &Term, definition: &Statement) -> bool {
    let is_it = |term: &Term| term.is(Head::Name, &parameter.text);
    let is_handed_on = |term: &Term| match term.head {
        Head::Call
            if callee(term)
                .is_some_and(|name| is_listed(ELEMENTWISE, name) || is_listed("len range min max sum", name)) =>
        {
            false
        }
        Head::Member if is_listed("shape size T", &term.text) => false,
        head => {
            matches!(head, Head::Call | Head::Member | Head::Keyword | Head::Other | Head::Tuple | Head::List)
                && term.parts.iter().any(is_it)
        }
    };
    definition
        .body
        .iter()
        .flat_map(Statement::descendants)
        .filter(|it| it.word != "return" || it.terms.iter().any(|value| value.head != Head::Tuple))
        .any(|statement| {
            statement.word.ends_with('=') && statement.terms.iter().any(is_it)
                || statement.terms.iter().flat_map(Term::descendants).any(is_handed_on)
        })
}

pub(super) fn lower<'a>(builder: Builder<'a>, body: &[Statement]) -> Builder<'a> {
    let mut found = Vec::new();
    definitions(body, "", &mut found);
    let mut module = Facts::of(body, &[], None);
    for (_, definition) in &found {
        let (own, outer) = (Facts::of(&definition.body, &definition.terms[1..], None), declared_outer(definition));
        let is_local = |path: &str| {
            let name = path.split('.').next().unwrap_or(path);
            own.bindings.contains_key(name) && !outer.contains(&name)
                || definition.terms[1..].iter().any(|it| it.text == name)
        };
        let globals = Vec::from_iter(own.mentions.keys().filter(|name| !is_local(name)).cloned());
        module.include(&own, &globals);
        for name in globals {
            // A function may run at any later time.
            module.mentions.entry(name.clone()).or_default().push(Span::new(usize::MAX, usize::MAX));
            module.bindings.entry(name.clone()).or_default().extend(own.bindings.get(&name).into_iter().flatten());
        }
    }
    module.bindings.retain(|_, spans| !spans.is_empty());
    let (scope, globals, functions, containers, imported) = Default::default();
    let mut lowerer = Lowerer { builder, scope, module, globals, functions, containers, imported };
    lowerer.survey(body, &found);
    for (name, definition) in &found {
        lowerer.function(name, definition);
    }
    lowerer.scope = Scope { facts: std::mem::take(&mut lowerer.module), ..Scope::default() };
    lowerer.builder.program.outside = lowerer.suite(body);
    lowerer.builder
}

impl Lowerer<'_> {
    /// Notes the functions and the imports, and how arrays and parallel loops are written.
    fn survey(&mut self, body: &[Statement], found: &[(String, &Statement)]) {
        let (mut nested, mut with_commas) = (self.module.nested.clone(), self.module.with_commas.clone());
        for (name, definition) in found {
            let function =
                Variable { routine: Routine::Defined, ..Variable::undeclared(name, definition.terms[0].span) };
            self.functions.entry(name.clone()).or_insert_with(|| self.builder.program.variables.push(function));
            let facts = Facts::of(&definition.body, &definition.terms[1..], None);
            let is_container =
                |it: &Term| facts.rank(&it.text) > 0 || !facts.integers.contains(&it.text) && escapes(it, definition);
            self.containers.insert(name.clone(), definition.terms[1..].iter().map(is_container).collect());
            // `A[i][j]` is right for any array, and `A[i, j]` only for NumPy's.
            nested.extend(facts.nested);
            nested.extend(facts.ranks.into_keys().filter(|_| facts.with_commas.is_empty()));
            with_commas.extend(facts.with_commas);
        }
        nested.extend(self.module.ranks.keys().filter(|_| with_commas.is_empty()).cloned());
        self.builder.program.notation.nested_lists = nested.into_iter().collect();
        self.imported.extend(["np", "numpy", "math", "numba", "nb", "random"].map(str::to_owned));
        let bodies = body.iter().chain(found.iter().flat_map(|(_, definition)| &definition.body));
        for statement in bodies.flat_map(Statement::descendants) {
            if statement.word == "import" || statement.word == "from" {
                self.imported.extend(statement.terms[0].parts.iter().map(|name| name.text.clone()));
            } else if let Some(range) =
                statement.terms.get(1).filter(|it| statement.word == "for" && callee(it) == Some("prange"))
            {
                self.builder.program.parallel_range = range.parts[0].path(".");
            }
        }
    }

    fn function(&mut self, name: &str, definition: &Statement) {
        let (parameters, outer) = (&definition.terms[1..], declared_outer(definition));
        let facts = Facts::of(&definition.body, parameters, Some(&self.module));
        let mut bound = Vec::from_iter(facts.bindings.iter().map(|(name, spans)| (name.clone(), spans[0])));
        bound.sort_by_key(|(_, span)| span.start);
        let names = parameters.iter().map(|it| it.text.clone()).collect();
        self.scope = Scope { facts, parameters: names, is_function: true, ..Scope::default() };
        let is_unclear = |it: &Term| {
            self.scope.facts.rank(&it.text) == 0
                && !self.scope.facts.integers.contains(&it.text)
                && escapes(it, definition)
        };
        let is_unclear = parameters.iter().any(is_unclear);
        let mut parameters =
            Vec::from_iter(parameters.iter().map(|it| self.local(&it.text, Storage::Argument, it.span)));
        // A function whose parameters the IR does not know may write to all that it is given.
        parameters.retain(|_| !is_unclear);
        // An inner function may read the variables of this one at any time.
        let storage = if definition.body.iter().flat_map(Statement::descendants).any(Statement::is_scope) {
            Storage::Static
        } else {
            Storage::Local
        };
        for (name, span) in bound.into_iter().filter(|(name, _)| !name.contains('.') && !outer.contains(&&**name)) {
            if !self.scope.locals.contains_key(&name) {
                self.local(&name, storage, span);
            }
        }
        let (body, variable) = (self.suite(&definition.body), self.functions[name]);
        self.builder.program.functions.push(Function {
            name: name.into(),
            variable,
            parameters,
            body,
            addressed_labels: Vec::new(),
        });
    }

    fn type_of(&self, name: &str, facts: &Facts) -> Type {
        let mut layers = vec![Layer::Array(None); facts.rank(name)];
        match layers.first_mut() {
            _ if facts.objects.contains(name) => return Type { base: Base::Object, ..Type::default() },
            Some(first) if facts.bindings.contains_key(name) => *first = Layer::Pointer,
            None if facts.integers.contains(name) => return self.builder.integer_type(),
            _ => {}
        }
        Type { layers, ..real(8, "float") }
    }

    fn local(&mut self, name: &str, storage: Storage, span: Span) -> VarId {
        let id = self.builder.declare(name, self.type_of(name, &self.scope.facts), storage, span);
        self.scope.locals.insert(name.into(), id);
        id
    }

    /// Returns the variable of a name. A name with attributes, such as `self.size`, is a variable of its own.
    pub fn variable(&mut self, path: &str, span: Span) -> VarId {
        if let Some(known) = self.scope.locals.get(path) {
            return *known;
        } else if path.split_once('.').is_some_and(|(owner, _)| self.scope.locals.contains_key(owner)) {
            return self.local(path, Storage::Static, span);
        } else if let Some(known) = self.globals.get(path) {
            return *known;
        }
        let of_type = self.type_of(path, if self.scope.is_function { &self.module } else { &self.scope.facts });
        let id = self.builder.declare(path, of_type, Storage::Static, span);
        self.globals.insert(path.into(), id);
        id
    }

    pub fn rank(&self, id: VarId) -> usize {
        self.builder.program.type_of(id).map_or(0, |of| of.layers.len())
    }

    pub fn is_imported(&self, term: &Term) -> bool {
        let is_import = |name: &str| self.imported.contains(name) && !self.scope.locals.contains_key(name);
        term.path(".").is_some_and(|path| path.split('.').next().is_some_and(is_import))
    }

    /// Returns code of unknown meaning, which uses all that `terms` name and may change what lies in it.
    pub fn unknown(&mut self, terms: &[Term], span: Span) -> Expr {
        let mut used = Vec::new();
        for term in terms.iter().flat_map(Term::descendants) {
            for path in term.path(".").filter(|_| !self.is_imported(term)).into_iter().chain(formatted_names(term)) {
                match self.scope.views.get(&path) {
                    Some(view) => used.extend(view.element.root().variable()),
                    None if term.head == Head::Name && self.functions.contains_key(&path) => {
                        used.push(self.functions[&path])
                    }
                    None => used.push(self.variable(&path, term.span)),
                }
            }
        }
        let is_container = |id: VarId| self.builder.program.type_of(id).is_some_and(|of| of.scalar().is_none());
        self.builder.unknown(used, is_container, span)
    }
}
