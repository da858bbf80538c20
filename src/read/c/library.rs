//! What is known of the standard libraries of C and C++, by name. Sizes are those of 64-bit Linux.

use crate::ir::{Base, Builtin, IntegerType, Math, Program, Routine, VarId, Variable};
use crate::source::Span;

/// Functions without side effects. Each may also have the suffix `f` or `l`, or PolyBench's `_FUN`.
const MATH: &str = "abs labs llabs fabs sqrt cbrt pow exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan \
    atan2 sinh cosh tanh floor ceil round rint trunc fmod fmin fmax fma hypot erf erfc tgamma copysign isnan isinf \
    isfinite min max floord ceild scalar_val";

/// State that has no name in a program, and the functions that change it. It creates the dependences that keep two calls
/// of `printf` in order.
struct HiddenState {
    name: &'static str,
    functions: &'static str,
    writes_arguments: bool,
}

const HIDDEN_STATE: [HiddenState; 3] = [
    HiddenState {
        name: "output",
        functions: "printf fprintf puts fputs putchar putc fputc fwrite fflush",
        writes_arguments: false,
    },
    HiddenState { name: "input", functions: "scanf fscanf getchar getc fgetc fgets fread", writes_arguments: true },
    HiddenState {
        name: "random_state",
        functions: "rand srand random srandom drand48 lrand48",
        writes_arguments: true,
    },
];

/// The streams, and the classes that a snippet may name without `std::`.
const STREAMS: &str = "cout cerr clog cin";
const CLASSES: &str = "string map unordered_map set unordered_set list deque queue stack bitset pair tuple complex \
    atomic function ostream istream ofstream ifstream stringstream ostringstream shared_ptr unique_ptr mt19937";

fn lists(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|listed| listed == name)
}

fn without_std(name: &str) -> &str {
    name.strip_prefix("std::").unwrap_or(name)
}

pub(super) struct Library {
    /// The pseudo-variable for each entry of [`HIDDEN_STATE`].
    states: [VarId; 3],
}

impl Library {
    pub fn new(program: &mut Program) -> Library {
        let variable = |state: HiddenState| program.variables.push(Variable::undeclared(state.name, Span::default()));
        Library { states: HIDDEN_STATE.map(variable) }
    }

    /// Returns what a function of this name does, unless the program defines it.
    pub fn routine(&self, name: &str) -> Routine {
        let name = without_std(name);
        if let Some(builtin) = builtin(name) {
            return Routine::Builtin(builtin);
        }
        if let Some((hidden, &state)) = HIDDEN_STATE.iter().zip(&self.states).find(|each| lists(each.0.functions, name))
        {
            return Routine::Stateful { state, writes_arguments: hidden.writes_arguments };
        }
        let lower = name.trim_end_matches("_FUN").to_lowercase();
        match name {
            "exit" | "abort" | "_Exit" | "_exit" | "quick_exit" | "__builtin_unreachable" | "__builtin_trap" => {
                Routine::NeverReturns
            }
            "longjmp" | "siglongjmp" => Routine::Unwinds,
            "abs" => Routine::Math(Math::Abs),
            "floor" => Routine::Math(Math::Floor),
            "ceil" => Routine::Math(Math::Ceil),
            _ if lists(MATH, &lower) || lower.strip_suffix(['f', 'l']).is_some_and(|stem| lists(MATH, stem)) => {
                Routine::Math(Math::Other)
            }
            _ => Routine::Unknown,
        }
    }
}

pub(super) fn builtin(name: &str) -> Option<Builtin> {
    match name {
        "min" | "MIN" => Some(Builtin::Min),
        "max" | "MAX" => Some(Builtin::Max),
        "floord" => Some(Builtin::FloorDivide),
        "ceild" => Some(Builtin::CeilDivide),
        _ => None,
    }
}

pub(super) fn is_stream(name: &str) -> bool {
    lists(STREAMS, without_std(name))
}

pub(super) fn is_class(name: &str) -> bool {
    name.starts_with("std::") || lists(CLASSES, name)
}

/// Returns the type if `name` is a number type of the standard headers, such as `size_t` or `uint8_t`.
pub(super) fn number_type(name: &str) -> Option<Base> {
    let name = without_std(name);
    let (bits, unsigned) = match name {
        "float_t" => return Some(Base::Real { bytes: 4 }),
        "double_t" => return Some(Base::Real { bytes: 8 }),
        "size_t" | "uintptr_t" | "uintmax_t" => (64, true),
        "ssize_t" | "ptrdiff_t" | "intptr_t" | "intmax_t" => (64, false),
        "uint" => (32, true),
        _ if name.ends_with("::size_type") => (64, true),
        _ => {
            let width = name.strip_prefix('u').unwrap_or(name).strip_prefix("int")?.strip_suffix("_t")?;
            let bits = width.trim_start_matches("_fast").trim_start_matches("_least").parse().ok()?;
            let bits = [8, 16, 32, 64].contains(&bits).then_some(bits)?;
            (if width.starts_with("_fast") && bits > 8 { 64 } else { bits }, name.starts_with('u'))
        }
    };
    Some(Base::Integer(IntegerType { bits, unsigned }))
}
