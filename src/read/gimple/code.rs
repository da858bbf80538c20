//! Finds the variables that GIMPLE's statements read and assign: the SSA names, or before SSA form the scalar locals whose
//! address is never taken.

use rustc_hash::{FxHashMap, FxHashSet};

use super::jumps::statement;
use crate::cfg::Cfg;
use crate::cfg::code::{Code, Mention, Operation, Phi, PhiOperand, Piece, Term, VariableKind, Width};
use crate::cfg::comparison::significant_words;
use crate::cfg::text::place_in;
use crate::operator::Binary;

/// The statements do not show their types, so arithmetic is folded only to values that every integer type holds.
const ANY_TYPE: Width = Width { bits: 7, is_signed: false };

fn is_ssa_name(word: &str) -> bool {
    word.rsplit_once('_').is_some_and(|(stem, version)| version.parse::<u32>().is_ok() && !stem.starts_with(['.', '"']))
}

/// Returns `None` if the variables cannot be told.
pub(in crate::read) fn code(cfg: &Cfg) -> Option<Code> {
    let lines = || cfg.blocks.iter().flat_map(|block| &block.lines);
    let assigned = || lines().filter_map(|line| statement(line).split_once(" = ")).map(|(target, _)| target);
    let is_ssa = lines().any(|line| line.contains("(D)") || line.contains("= PHI <")) || assigned().all(is_ssa_name);
    let declared = FxHashSet::from_iter(cfg.declared.iter().flatten().map(String::as_str));
    let mut locals = if is_ssa { FxHashSet::default() } else { cfg.declared.as_ref().map(|_| declared.clone())? };
    for line in lines() {
        for word in significant_words(line) {
            let place = place_in(line, word);
            if line[..place.start].ends_with('&') || line[place.end..].starts_with('[') {
                locals.remove(word);
            } else if let Some((whole, _)) =
                word.rsplit_once('.').filter(|(_, member)| member.starts_with(char::is_alphabetic))
            {
                locals.remove(whole);
            }
        }
    }
    let mut lowering = Lowering { code: Code::new(cfg.blocks.len()), locals, declared };
    let numbered = FxHashMap::from_iter(
        cfg.blocks.iter_enumerated().map(|(id, it)| (it.name.trim_matches(|it: char| !it.is_ascii_digit()), id)),
    );
    for (id, block) in cfg.blocks.iter_enumerated() {
        for line @ (_, text) in block.lines.iter().map(String::as_str).enumerate() {
            let words = Vec::from_iter(significant_words(statement(text)));
            if let ["#", target, "=", "PHI", "<", operands @ .., ">"] = &words[..] {
                let operands = operands.split(|word| *word == ",").filter_map(|operand| {
                    let [value, .., number, ")"] = operand else { return None };
                    Some(PhiOperand {
                        from: *numbered.get(number)?,
                        variable: lowering.mention(line, value),
                        value: lowering.term(value),
                    })
                });
                let operands = operands.collect();
                let phi = lowering.mention(line, target).map(|target| Phi { target, operands });
                lowering.code.blocks[id].phis.extend(phi);
            } else if words.first() != Some(&"#") {
                let operation = lowering.operation(line, &words);
                lowering.code.blocks[id].operations.push(operation);
            }
        }
    }
    Some(lowering.code)
}

struct Lowering<'a> {
    code: Code,
    locals: FxHashSet<&'a str>,
    declared: FxHashSet<&'a str>,
}

impl Lowering<'_> {
    fn kind(&self, word: &str) -> Option<VariableKind> {
        let stem = word.rsplit_once('_').map_or(word, |(stem, _)| stem);
        let is_local = self.declared.is_empty()
            || stem.is_empty()
            || stem.contains('.')
            || [word, stem].iter().any(|it| self.declared.contains(it));
        if self.locals.contains(word) {
            Some(VariableKind::Ordinary)
        } else {
            (is_ssa_name(word) && is_local).then_some(VariableKind::Temporary)
        }
    }

    fn mention(&mut self, line: (usize, &str), word: &str) -> Option<Mention> {
        let bytes = place_in(line.1, word);
        let is_member = line.1[..bytes.start].ends_with("->");
        self.kind(word).filter(|_| !is_member).map(|kind| self.code.mention(line, bytes, kind))
    }

    fn term(&mut self, word: &str) -> Term {
        let variable = self.kind(word).map(|kind| Term::Variable(self.code.intern(word, kind)));
        variable.or(word.parse().ok().map(Term::Constant)).unwrap_or(Term::Unknown)
    }

    fn operation(&mut self, line: (usize, &str), words: &[&str]) -> Operation {
        let mut operation = Operation::default();
        if let [target, "=", ..] = words {
            operation.target = self.mention(line, target);
        }
        let read = &words[usize::from(operation.target.is_some())..];
        operation.uses = read.iter().filter_map(|word| self.mention(line, word)).collect();
        // The outputs of inline assembly look like its inputs, so each may be assigned.
        if words.first() == Some(&"__asm__") {
            return Operation { target: operation.uses.first().cloned(), is_conditional: true, ..operation };
        }
        let value =
            statement(line.1).split_once(" = ").and_then(|(_, value)| value.strip_suffix(';')).unwrap_or_default();
        match Vec::from_iter(value.split(' ').map(|word| word.trim_end_matches("(D)")))[..] {
            [only] => operation.value.push(self.term(only)),
            [a, sign, b] if let Some(operator) = Binary::from_symbol(sign) => {
                let [left, right] = [a, b].map(|word| self.term(word));
                let piece =
                    |term, word: &str| if let Term::Variable(it) = term { Piece::Variable(it) } else { word.into() };
                operation.value = vec![left, right, Term::Apply(operator), Term::Check(ANY_TYPE)];
                operation.expressions.push(vec![piece(left, a), Piece::Text(format!(" {sign} ")), piece(right, b)]);
            }
            _ => {}
        }
        operation
    }
}
