//! Random C functions in the styles that people write: flat subscripts, pointers, unsigned counters, temporaries under
//! conditions, and variables that are read after the loops. None has undefined behaviour at the sizes in [`SIZES`].

use fastrand::Rng;

pub const SIGNATURE: &str =
    "(int n, int m, int ld, int s, unsigned un, size_t sn, word *A, word *B, word *C, const int *len)";
/// The values of `n`, `m`, `ld`, `s`, `un` and `sn`. The first are those that the sliders have.
pub const SIZES: [[i64; 6]; 6] = [
    [4, 3, 5, 2, 3, 4],
    [0, 0, 0, 1, 0, 0],
    [5, 4, 2, 1, 1, 2],
    [1, 6, 6, 3, 5, 1],
    [3, 3, 4, 2, 4, 5],
    [6, 1, 7, 2, 2, 3],
];

struct Generator {
    rng: Rng,
    text: String,
    /// The counters of the open loops.
    counters: Vec<&'static str>,
    /// The pointers that can be subscripted here.
    rows: Vec<String>,
    /// The temporaries and the locals that have a value here.
    values: Vec<String>,
    names: usize,
}

pub fn function(seed: u64) -> String {
    let (text, counters, rows, values) = Default::default();
    let mut generator = Generator { rng: Rng::with_seed(seed), text, counters, rows, values, names: 0 };
    generator.line("int i = 7, j = 8, k = 9, c = 1;\nword t = 3, u = 4, *p = C, *q = B + 2;");
    let opening = generator.pick(&["barrier();", "barrier();", "c = 0;", "p = C + m;"]);
    generator.line(opening);
    for _ in 0..generator.rng.usize(1..3) {
        if generator.rng.u8(..4) == 0 {
            let declaration = generator.pick(&["word @ = 5;", "const word @ = A[1];", "word @ = c + i;"]);
            generator.declare(declaration);
        }
        generator.nest();
    }
    let outputs =
        ["i", "j", "c", "t", "u", "(p - C)", "(q - B)"].map(String::from).into_iter().chain(generator.values.clone());
    let outputs = Vec::from_iter(outputs.filter(|_| generator.rng.u8(..3) == 0));
    let result = outputs.iter().fold("1ul".to_owned(), |sum, output| format!("({sum}) * 31 + {output}"));
    format!("word kernel{SIGNATURE} {{\n{}  barrier();\n  return {result};\n}}\n", generator.text)
}

impl Generator {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn line(&mut self, text: &str) {
        text.lines().for_each(|line| self.text += &format!("{}{line}\n", "  ".repeat(self.counters.len() + 1)));
    }

    /// Adds a line in which `@` is a new name, and returns that name.
    fn named(&mut self, line: &str) -> String {
        self.names += 1;
        let name = format!("v{}", self.names);
        self.line(&line.replace('@', &name));
        name
    }

    fn declare(&mut self, line: &str) {
        let name = self.named(line);
        self.values.push(name);
    }

    /// Fills in `x` with the innermost counter and `y` with the one around it, if there is one.
    fn filled(&self, pattern: &str) -> String {
        let x = self.counters[self.counters.len() - 1];
        pattern.replace('x', x).replace('y', self.counters[self.counters.len().saturating_sub(2)])
    }

    fn element(&mut self) -> String {
        let array = self.pick(&["A", "A", "B", "C"]);
        let pattern = match self.rng.u8(..12) {
            0..=2 if !self.rows.is_empty() => {
                let subscript = self.pick(&["[x]", "[x]", "[x + 1]", "[0]"]);
                return self.rows[self.rng.usize(..self.rows.len())].clone() + &self.filled(subscript);
            }
            0..=5 => format!(
                "{array}[{}]",
                self.pick(&["y * m + x", "y * m + x", "y * ld + x", "x", "x * n + y", "(y + 1) * m + x"])
            ),
            6 | 7 => format!("{array}[{}]", self.pick(&["x * s", "x + n * m", "x % s + y", "x + 1", "x / 2"])),
            8 => format!("*({array} + y * m + x)"),
            9 => format!("{array}[c]"),
            _ => format!("{array}[x]"),
        };
        self.filled(&pattern)
    }

    fn operand(&mut self) -> String {
        match self.rng.u8(..8) {
            0..=2 if !self.values.is_empty() => self.values[self.rng.usize(..self.values.len())].clone(),
            3 => {
                let pattern = self.pick(&["x", "(x - 1) / 2", "((x - 2) >> 28)", "c", "un - x"]);
                self.filled(pattern)
            }
            _ => self.element(),
        }
    }

    fn nest(&mut self) {
        let counter = ["i", "j", "k"][self.counters.len()];
        let usual = ["n", "m", "m"][self.counters.len()];
        let bound = if self.rng.bool() { usual } else { self.pick(&["n", "m", "n * m", "n / s", "3", "y", "len[y]"]) };
        let bound =
            if self.counters.is_empty() { bound.replace('y', "2") } else { bound.replace('y', self.counters[0]) };
        let (opening, closing) = match self.rng.u8(..20) {
            0 => ("x = 0;\nwhile (x < #) {", "  x++;\n}"),
            1 => ("x = 0;\ndo {", "} while (++x < #);"),
            2 => ("for (x = #; x-- > 0;) {", "}"),
            3 => ("for (unsigned x = 0; x < un; x++) {", "}"),
            4 => ("for (size_t x = 1; x < sn; x++) {", "}"),
            5 => ("for (x = 0; x < #; x += s) {", "}"),
            6 => ("for (x = 0; x < #; x++, c += 2) {", "}"),
            7 => ("for (long x = # - 1; x >= 0; x--) {", "}"),
            8 => ("for (x = 0; x < #; x++, q += s) {", "}"),
            9..=13 => ("for (x = 0; x < #; x++) {", "}"),
            _ => ("for (int x = 0; x < #; x++) {", "}"),
        };
        let fill = |pattern: &str| pattern.replace('x', counter).replace('#', &bound);
        self.line(&fill(opening));
        let outer = (self.rows.len(), self.values.len());
        self.counters.push(counter);
        let is_perfect = self.counters.len() == 1 && self.rng.bool();
        for _ in 0..if is_perfect { 1 } else { self.rng.usize(1..4) } {
            let may_nest = self.counters.len() < 2 + usize::from(self.rng.u8(..8) == 0);
            if is_perfect || may_nest && self.rng.u8(..3) == 0 {
                self.nest()
            } else {
                self.statement(opening.starts_with("for"))
            }
        }
        self.counters.pop();
        self.rows.truncate(outer.0);
        self.values.truncate(outer.1);
        self.line(&fill(closing));
    }

    fn statement(&mut self, may_jump: bool) {
        let (a, b, target) = (self.operand(), self.operand(), self.element());
        let temporary = self.pick(&["t", "u"]);
        let line = match self.rng.u8(..24) {
            0 | 1 => {
                let pattern = self.pick(&["word *@ = A + x * m;", "word *@ = &B[x * ld];", "word *@ = C + len[x];"]);
                let name = self.named(&self.filled(pattern));
                return self.rows.push(name);
            }
            2 => return self.declare(&format!("word @ = 3 * {a};")),
            3 | 4 => {
                self.values.push(temporary.into());
                format!("{temporary} = {a} + 1;")
            }
            5 => format!("if ({a} % 3) {{ {temporary} = {b}; {target} = {temporary} * 5; }}"),
            6 => format!("if ({a} % 2) {temporary} = 2; else {temporary} = {b};\n{target} += {temporary};"),
            7 => format!("*p++ = {a};"),
            8 if !a.contains('c') => format!("B[c++] = {a};"),
            9 => self.pick(&["c += 2;", "c += s;", "q += m;", "c = 2;"]).into(),
            10 => format!("{target} ^= *q++;"),
            11 => self.filled(&format!(
                "switch (x % 3) {{ case 0: {target} += 7; case 1: {target} *= 3; break; default: {target} ^= {a}; }}"
            )),
            12 if may_jump => format!("if ({a} % 4 == 0) {};", self.pick(&["break", "continue"])),
            13 => format!("{{ word w[2] = {{{a}, 2}}; w[1] += {b}; {target} = w[0] * w[1]; }}"),
            14 => format!("if ({a} % 2) A[c++] += 1;"),
            15 => format!("{temporary} += {a};"),
            _ => format!("{target} {} 3 * {a} + {b};", self.pick(&["=", "=", "+="])),
        };
        self.line(&line);
    }
}
