//! Works out what the names of one function or module stand for, from how they are used.
//!
//! A name has as many axes as it ever gets subscripts: after `A[i, j]` and `row = A[i]`, `A` has two and `row` one. A name is an
//! integer if a `range` or a subscript uses it, or if it only ever gets integers. Any other is a real number.

use rustc_hash::{FxHashMap, FxHashSet};

use super::syntax::Statement;
use crate::read::lowering::{Head, Term, is_listed};
use crate::source::Span;

/// Functions of numbers without side effects, which NumPy applies to each element.
pub(super) const ELEMENTWISE: &str = "abs absolute fabs sqrt cbrt exp exp2 expm1 log log2 log10 log1p pow power square sin cos tan asin \
    acos atan atan2 arcsin arccos arctan arctan2 sinh cosh tanh floor ceil trunc round rint sign hypot fmod erf gamma copysign \
    isnan isinf isfinite maximum minimum fmax fmin clip conj real imag gcd logical_and logical_or logical_not \
    int float bool complex float32 float64 int32 int64 ord chr";

const MOST_AXES: usize = 8;
/// Each round carries the facts through one more assignment that stands before its use.
const ROUNDS: usize = 4;

#[derive(Default)]
pub(super) struct Facts {
    pub ranks: FxHashMap<String, usize>,
    pub integers: FxHashSet<String>,
    /// Dictionaries, sets, and lists whose rows are all one list. Their subscripts do not pick distinct elements of an array.
    pub objects: FxHashSet<String>,
    /// The arrays that are ever written as `A[i][j]`, and those that are ever written as `A[i, j]`.
    pub nested: FxHashSet<String>,
    pub with_commas: FxHashSet<String>,
    /// Where each name gets a value.
    pub bindings: FxHashMap<String, Vec<Span>>,
    /// For each assignment to a plain name, the rest of its block.
    pub reaches: FxHashMap<String, Vec<Span>>,
    /// Where each name stands, other than in a `for` loop over it.
    pub mentions: FxHashMap<String, Vec<Span>>,
}

/// Returns the name of the function or method that a term calls.
pub(super) fn callee(term: &Term) -> Option<&str> {
    term.parts
        .first()
        .filter(|it| term.head == Head::Call && matches!(it.head, Head::Name | Head::Member))
        .map(|it| &*it.text)
}

pub(super) fn is_range(term: &Term) -> bool {
    matches!(callee(term), Some("range" | "prange" | "xrange" | "trange"))
}

pub(super) fn is_new_axis(term: &Term) -> bool {
    term.is(Head::Name, "None") || term.is(Head::Member, "newaxis")
}

/// Pairs the targets of an assignment or of a `for` with their values, and says how many subscripts lie between them.
fn pairs<'t>(target: &'t Term, value: &'t Term, is_loop: bool, found: &mut Vec<(&'t Term, &'t Term, usize)>) {
    let arguments = value.parts.get(1..).unwrap_or_default();
    match (callee(value).filter(|_| is_loop), target.items()) {
        (Some("enumerate"), [counter, item]) if !arguments.is_empty() => {
            found.push((counter, value, 0));
            pairs(item, &arguments[0], true, found);
        }
        (Some("zip"), items) => items.iter().zip(arguments).for_each(|(item, each)| pairs(item, each, true, found)),
        (Some("reversed"), _) if arguments.len() == 1 => pairs(target, &arguments[0], true, found),
        (_, items @ [_, _, ..]) if !is_loop && value.head == Head::Tuple && value.parts.len() == items.len() => {
            items.iter().zip(&value.parts).for_each(|(item, each)| pairs(item, each, false, found));
        }
        (_, items) if target.head == Head::Tuple => {
            found.extend(items.iter().map(|item| (item, value, 1 + usize::from(is_loop))))
        }
        _ => found.push((target, value, usize::from(is_loop && !is_range(value)))),
    }
}

impl Facts {
    /// `outer` holds the facts of the module, and `parameters` are the function's.
    pub fn of(body: &[Statement], parameters: &[Term], outer: Option<&Facts>) -> Facts {
        let mut facts = Facts::default();
        let statements = Vec::from_iter(body.iter().flat_map(Statement::descendants).filter(|it| !it.is_scope()));
        let mut flows = Vec::new();
        for statement in &statements {
            for (path, span) in statement.targets().into_iter().filter_map(|it| Some((it.path(".")?, it.span))) {
                facts.bindings.entry(path).or_default().push(span);
            }
            if let Some((value, targets)) =
                statement.terms.split_last().filter(|_| statement.word == "for" || statement.word.ends_with('='))
            {
                targets.iter().for_each(|target| pairs(target, value, statement.word == "for", &mut flows));
            }
        }
        facts.note_mentions(body, &mut Vec::new());
        let is_global =
            |name: &&String| !facts.bindings.contains_key(*name) && !parameters.iter().any(|it| it.text == **name);
        if let Some(outer) = outer {
            let globals = Vec::from_iter(facts.mentions.keys().filter(is_global).cloned());
            facts.include(outer, &globals);
        }
        let terms = Vec::from_iter(statements.iter().flat_map(|it| &it.terms).flat_map(Term::descendants));
        for _ in 0..ROUNDS {
            terms.iter().for_each(|term| facts.note_use(term));
            flows.iter().for_each(|(target, value, subscripts)| facts.note_flow(target, value, *subscripts));
        }
        facts.find_integer_locals(&flows, parameters, &statements);
        facts
    }

    /// Takes over what `other` knows of these names.
    pub fn include(&mut self, other: &Facts, names: &[String]) {
        for name in names {
            let rank = self.rank(name).max(other.rank(name));
            self.ranks.insert(name.clone(), rank);
            self.integers.extend(other.integers.get(name).cloned());
            self.objects.extend(other.objects.get(name).cloned());
        }
    }

    fn note_mentions<'t>(&mut self, body: &'t [Statement], counters: &mut Vec<&'t str>) {
        for statement in body {
            let (outer, is_loop) = (counters.len(), statement.word == "for");
            if let ("=", [name, _], Some(last)) = (statement.word.as_str(), &statement.terms[..], body.last()) {
                self.reaches.entry(name.text.clone()).or_default().push(Span::new(statement.span.end, last.span.end));
            }
            for term in statement.terms.iter().skip(usize::from(is_loop)).flat_map(Term::descendants) {
                for path in
                    term.path(".").filter(|path| !counters.contains(&&**path)).into_iter().chain(formatted_names(term))
                {
                    self.mentions.entry(path).or_default().push(term.span);
                }
            }
            counters.extend(statement.targets().into_iter().filter_map(Term::name).filter(|_| is_loop));
            if !statement.is_scope() {
                self.note_mentions(&statement.body, counters);
            }
            counters.truncate(outer);
        }
    }

    pub fn rank(&self, name: &str) -> usize {
        self.ranks.get(name).copied().unwrap_or(0)
    }

    pub fn rank_of(&self, term: &Term) -> usize {
        let most = |terms: &[Term]| terms.iter().map(|part| self.rank_of(part)).max().unwrap_or(0);
        let (first, arguments) = (term.parts.first(), term.parts.get(1..).unwrap_or_default());
        let rank = match (term.head, callee(term)) {
            (Head::Member, _) if term.text == "T" => most(&term.parts),
            (Head::Name | Head::Member, _) => term.path(".").map_or(0, |path| self.rank(&path)),
            (Head::Index, _) => {
                let added = arguments.iter().filter(|it| is_new_axis(it) || it.head == Head::Slice).count();
                (most(&term.parts[..1]) + added).saturating_sub(arguments.iter().filter(|it| !is_new_axis(it)).count())
            }
            (Head::Infix, _) if term.text == "@" => (most(&term.parts[..1]) + most(arguments)).saturating_sub(2),
            (Head::Infix | Head::Prefix | Head::Conditional, _) => most(&term.parts),
            (Head::List, _) => 1 + most(&term.parts),
            (_, Some("zeros" | "ones" | "empty" | "full" | "ndarray")) => {
                arguments.first().map_or(0, |shape| shape.items().len())
            }
            (_, Some("outer")) => 2,
            (_, Some("dot" | "matmul")) if let [a, b] = arguments => {
                (self.rank_of(a) + self.rank_of(b)).saturating_sub(2)
            }
            (_, Some("copy")) if arguments.is_empty() => first.map_or(0, |method| most(&method.parts)),
            (_, Some(name))
                if name.ends_with("_like")
                    || is_listed("copy flip where array", name)
                    || is_listed(ELEMENTWISE, name) =>
            {
                most(arguments)
            }
            _ => 0,
        };
        rank.min(MOST_AXES)
    }

    /// Records that the value of `term` has at least `rank` axes.
    fn require_rank(&mut self, term: &Term, rank: usize) {
        if term.head == Head::Index {
            let subscripts = &term.parts[1..];
            let taken = subscripts.iter().filter(|it| !is_new_axis(it)).count();
            let kept = subscripts.iter().filter(|it| is_new_axis(it) || it.head == Head::Slice).count();
            self.require_rank(&term.parts[0], taken + rank.saturating_sub(kept));
        } else if term.is(Head::Member, "T") {
            self.require_rank(&term.parts[0], rank.max(2));
        } else if let Some(path) = term.path(".").filter(|_| !term.is(Head::Member, "shape")) {
            let rank = self.rank(&path).max(rank).min(MOST_AXES);
            self.ranks.insert(path, rank);
        }
    }

    fn require_integer(&mut self, term: &Term) {
        let is_exact = match term.head {
            Head::Infix => is_listed("+ - * // % << >>", &term.text),
            Head::Call => matches!(callee(term), Some("min" | "max" | "abs")),
            head => matches!(head, Head::Prefix | Head::Slice | Head::Tuple),
        };
        self.integers.extend(term.path("."));
        term.parts
            .iter()
            .skip(usize::from(term.head == Head::Call))
            .filter(|_| is_exact)
            .for_each(|part| self.require_integer(part));
    }

    fn note_use(&mut self, term: &Term) {
        let arguments = term.parts.get(1..).unwrap_or_default();
        if term.head == Head::Index && term.parts[0].is(Head::Member, "shape") {
            let axis = arguments.first().and_then(|axis| axis.text.parse::<u8>().ok()).unwrap_or(0);
            self.require_rank(&term.parts[0].parts[0], usize::from(axis) + 1);
        } else if term.head == Head::Index {
            self.require_rank(term, 0);
            arguments.iter().for_each(|subscript| self.require_integer(subscript));
            self.with_commas.extend(term.parts[0].path(".").filter(|_| arguments.len() > 1));
            self.nested.extend(
                Some(&term.parts[0]).filter(|it| it.head == Head::Index).and_then(|row| row.parts[0].path(".")),
            );
        } else if is_range(term) {
            arguments.iter().for_each(|bound| self.require_integer(bound));
        } else if let (Some("len" | "outer"), [_, ..]) = (callee(term), arguments) {
            arguments.iter().for_each(|array| self.require_rank(array, 1));
        }
    }

    fn note_flow(&mut self, target: &Term, value: &Term, subscripts: usize) {
        let Some(name) = target.path(".") else { return };
        if value.is(Head::Member, "shape") {
            self.integers.insert(name);
            return;
        }
        let repeats_row =
            value.is(Head::Infix, "*") && value.parts.iter().any(|it| it.head == Head::List && self.rank_of(it) > 1);
        let is_mapping = callee(value).is_some_and(|it| is_listed("dict set defaultdict Counter open", it));
        if subscripts == 0 && (repeats_row || is_mapping || value.is(Head::Other, "{")) {
            self.objects.insert(name.clone());
        }
        self.require_rank(target, self.rank_of(value).saturating_sub(subscripts));
        self.require_rank(value, self.rank(&name) + subscripts);
        if self.rank(&name) > 0 && self.nested.contains(&name) {
            self.nested.extend(value.path("."));
        }
        if self.integers.contains(&name) && subscripts == 0 {
            self.require_integer(value);
        }
    }

    fn is_integer(&self, term: &Term, assumed: &FxHashSet<String>) -> bool {
        let all = |terms: &[Term]| terms.iter().all(|part| self.is_integer(part, assumed));
        match term.head {
            Head::Number => term.text.parse::<i64>().is_ok(),
            Head::Infix | Head::Prefix => is_listed("+ - * // % << >>", &term.text) && all(&term.parts),
            Head::Index => term.parts[0].is(Head::Member, "shape"),
            Head::Call if matches!(callee(term), Some("min" | "max" | "abs")) => all(&term.parts[1..]),
            Head::Call => is_range(term) || matches!(callee(term), Some("len" | "enumerate")),
            _ => term.path(".").is_some_and(|path| {
                self.rank(&path) == 0 && (self.integers.contains(&path) || assumed.contains(&path))
            }),
        }
    }

    /// Takes every variable for an integer, and drops those that get anything else until none does. Then a name from outside
    /// that a counter is compared with is one too.
    fn find_integer_locals(&mut self, flows: &[(&Term, &Term, usize)], parameters: &[Term], statements: &[&Statement]) {
        let mut assumed = FxHashSet::from_iter(flows.iter().filter_map(|flow| flow.0.name()).map(str::to_owned));
        let divided = statements
            .iter()
            .filter(|it| it.word == "/=" || it.word == "**=" || it.word == "?")
            .flat_map(|it| it.targets());
        for other in parameters.iter().chain(divided) {
            assumed.remove(&other.text);
        }
        for round in 0.. {
            let fails = |flow: &&(&Term, &Term, usize)| {
                assumed.contains(&flow.0.text) && (flow.2 > 0 || !self.is_integer(flow.1, &assumed))
            };
            let failed = Vec::from_iter(flows.iter().filter(fails).map(|flow| flow.0.text.clone()));
            if failed.is_empty() {
                break;
            }
            assumed.retain(|name| round < 4 * ROUNDS && !failed.contains(name));
        }
        self.integers.extend(assumed);
        let tests = statements.iter().flat_map(|it| &it.terms).flat_map(Term::descendants);
        for test in tests.filter(|it| it.head == Head::Infix && is_listed("< <= > >= == !=", &it.text)) {
            for (counter, bound) in [(&test.parts[0], &test.parts[1]), (&test.parts[1], &test.parts[0])] {
                let is_bound = |term: &Term| term.path(".").is_some_and(|path| self.bindings.contains_key(&path));
                if self.is_integer(counter, &FxHashSet::default())
                    && counter.descendants().any(is_bound)
                    && !bound.descendants().any(is_bound)
                {
                    self.require_integer(bound);
                }
            }
        }
    }
}

/// Returns the words of a formatted string, any of which may be a variable.
pub(super) fn formatted_names(term: &Term) -> Vec<String> {
    let is_formatted = term.head == Head::Text
        && term.text.contains('{')
        && term.text.split(['"', '\'']).any(|it| is_listed("f F rf fr", it.trim()));
    let fields = term.text.split('{').skip(1).filter(|_| is_formatted).filter_map(|field| field.split('}').next());
    fields
        .flat_map(|field| field.split(|it: char| !it.is_alphanumeric() && it != '_'))
        .filter(|it| it.starts_with(char::is_alphabetic))
        .map(str::to_owned)
        .collect()
}
