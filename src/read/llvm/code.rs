//! Finds the values that LLVM's instructions read and define, and the `alloca`s that are plain variables.

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::tokens::{Instruction, Token, bare, instructions, tokens};
use super::values;
use crate::cfg::code::{Code, Mention, Operation, Phi, PhiOperand, Term, VariableKind};
use crate::cfg::{BlockId, Cfg};

/// A name in brackets after one of these is a type or a block.
const BEFORE_NO_VALUE: [&str; 7] =
    ["byval", "sret", "byref", "inalloca", "preallocated", "elementtype", "blockaddress"];
/// So is a name directly after one of these.
const BEFORE_TYPE: [&str; 14] = [
    "label",
    "x",
    "to",
    "getelementptr",
    "inbounds",
    "nuw",
    "nusw",
    "load",
    "volatile",
    "atomic",
    "alloca",
    "inalloca",
    "phi",
    "landingpad",
];

/// Yields the operands that are local values. Types and blocks have the same sigil, and may even have the same names.
fn values<'a>(instruction: &Instruction<'_, 'a>) -> impl Iterator<Item = Token<'a>> {
    let operands = if instruction.opcode.text.starts_with("#dbg_") { &[] } else { instruction.operands };
    // The depth at which a part without values began, and which a comma or a bracket ends.
    let mut skipping: Option<usize> = None;
    let opcode = instruction.opcode.text;
    operands.iter().enumerate().filter_map(move |(at, &token)| {
        let before = at.checked_sub(1).map_or(opcode, |at| operands[at].text);
        let after = operands.get(at + 1).filter(|next| next.line == token.line).map_or(",", |next| next.text);
        if let Some(depth) = skipping {
            skipping.take_if(|_| token.depth < depth || token.depth == depth && [",", ")", "}"].contains(&token.text));
            return None;
        }
        if ["metadata", "{"].contains(&token.text) || token.text == "(" && BEFORE_NO_VALUE.contains(&before) {
            skipping = Some(token.depth);
        }
        let ends_operand = [",", ")", "]", "(", "[", "to", "unwind"].contains(&after);
        (token.is_local() && ends_operand && !BEFORE_TYPE.contains(&before)).then_some(token)
    })
}

/// Returns the type and the address of a load or a store that is not volatile.
fn access<'a>(instruction: &Instruction<'_, 'a>) -> Option<(Vec<&'a str>, Token<'a>)> {
    let mut parts = instruction.parts();
    let (first, second) = (parts.next()?, parts.next()?);
    let mut of_type = Vec::from_iter(first.iter().map(|token| token.text).filter(|word| *word != "atomic"));
    let address = *second.iter().rfind(|token| token.is_local())?;
    of_type.retain(|_| ["load", "store"].contains(&instruction.opcode.text));
    of_type.first().is_some_and(|first| *first != "volatile").then_some((of_type, address))
}

/// Returns the `alloca`s of the entry block that are only loaded and stored as a whole, which `mem2reg` would promote.
fn slots<'a>(entry: BlockId, blocks: &IndexVec<BlockId, Vec<Instruction<'_, 'a>>>) -> FxHashSet<&'a str> {
    let allocas = blocks[entry].iter().filter(|instruction| instruction.opcode.text == "alloca");
    let typed =
        allocas.filter_map(|it| Some((it.result?.text, Vec::from_iter(it.parts().next()?.iter().map(|it| it.text)))));
    let mut slots = FxHashMap::from_iter(typed);
    let marks_lifetime = |it: &&Instruction| it.operands.iter().any(|token| token.text.starts_with("@llvm.lifetime."));
    for instruction in blocks.iter().flatten().filter(|instruction| !marks_lifetime(instruction)) {
        let access = access(instruction);
        for value in values(instruction) {
            let fits = |(accessed, address): &(Vec<&str>, Token), own: &Vec<&str>| {
                // A store has its value behind the type.
                let rest = accessed.strip_prefix(&own[..]);
                let is_same = rest.is_some_and(|rest| {
                    rest.first().is_none_or(|next| instruction.opcode.text == "store" && *next != "*")
                });
                is_same && (address.line, address.start) == (value.line, value.start)
            };
            if slots.get(value.text).is_some_and(|own| !access.as_ref().is_some_and(|access| fits(access, own))) {
                slots.remove(value.text);
            }
        }
    }
    slots.into_keys().collect()
}

pub(in crate::read) fn code(cfg: &Cfg) -> Code {
    let tokens = Vec::from_iter(cfg.blocks.iter().map(|block| tokens(block.lines.iter().map(String::as_str))));
    let blocks: IndexVec<BlockId, _> = tokens.iter().map(|tokens| instructions(tokens)).collect();
    let results = blocks.iter().flatten().filter_map(|instruction| Some(instruction.result?.text));
    let mut lowering = Lowering {
        code: Code::new(blocks.len()),
        known: cfg.declared.as_ref().map(|names| results.chain(names.iter().map(String::as_str)).collect()),
        slots: slots(cfg.entry, &blocks),
        block_named: cfg.blocks.iter_enumerated().map(|(id, block)| (bare(block.title()), id)).collect(),
    };
    for (block, instructions) in blocks.iter_enumerated() {
        for instruction in instructions {
            if let Some(result) = instruction.result.filter(|_| instruction.opcode.text == "phi") {
                let phi = lowering.phi(result, instruction);
                lowering.code.blocks[block].phis.push(phi);
            } else {
                let operation = lowering.operation(instruction);
                lowering.code.blocks[block].operations.push(operation);
            }
        }
    }
    lowering.code
}

struct Lowering<'a> {
    code: Code,
    /// All values, if the parameters are known, which in DOT they are not.
    known: Option<FxHashSet<&'a str>>,
    slots: FxHashSet<&'a str>,
    block_named: FxHashMap<&'a str, BlockId>,
}

impl Lowering<'_> {
    fn mention(&mut self, token: Token, kind: VariableKind) -> Mention {
        Mention { variable: self.code.intern(token.text, kind), line: token.line, bytes: Some(token.bytes()) }
    }

    fn phi(&mut self, result: Token, instruction: &Instruction) -> Phi {
        let operands = instruction.parts().filter_map(|part| {
            let [.., before, value, _, label, _] = part else { return None };
            let from = *self.block_named.get(bare(label.text))?;
            let variable = value.is_local().then(|| self.mention(*value, VariableKind::Temporary));
            let value = if before.text == "[" { values::operand(&mut self.code, value.text) } else { Term::Unknown };
            Some(PhiOperand { from, variable, value })
        });
        Phi { operands: operands.collect(), target: self.mention(result, VariableKind::Temporary) }
    }

    fn operation(&mut self, instruction: &Instruction) -> Operation {
        let read = Vec::from_iter(
            values(instruction).filter(|it| self.known.as_ref().is_none_or(|known| known.contains(it.text))),
        );
        let mut operation = Operation {
            uses: read.into_iter().map(|token| self.mention(token, VariableKind::Temporary)).collect(),
            target: instruction.result.map(|token| self.mention(token, VariableKind::Temporary)),
            ..Operation::default()
        };
        match access(instruction).filter(|(_, address)| self.slots.contains(address.text)) {
            Some((words, address)) if instruction.opcode.text == "store" => {
                operation.target = Some(self.mention(address, VariableKind::Slot));
                if let [_, value] = words[..] {
                    operation.value.push(values::operand(&mut self.code, value));
                }
            }
            Some((_, address)) => {
                let slot = self.mention(address, VariableKind::Slot);
                operation.value.push(Term::Variable(slot.variable));
                operation.uses.push(slot);
            }
            None => values::describe(&mut self.code, instruction, &mut operation),
        }
        operation
    }
}
