//! Parses the lines of a graph in whichever language they have, for data-flow analysis.

use std::rc::Rc;

use super::{bril, gimple, infer, llvm, three_address};
use crate::cfg::code::Code;
use crate::cfg::dataflow::Site;
use crate::cfg::{Cfg, InstructionSet};

/// Why a graph has no data flow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NoCode {
    UnknownLanguage,
    /// It is GIMPLE before SSA form, in which only the declarations tell locals from globals.
    NoDeclarations,
    NotUnderstood(Site),
}

pub(crate) fn code(cfg: &Cfg) -> Result<Rc<Code>, NoCode> {
    let has_line =
        |is_typical: fn(&str) -> bool| cfg.blocks.iter().flat_map(|block| &block.lines).any(|line| is_typical(line));
    let instruction_set = match &cfg.instruction_set {
        InstructionSet::Handwritten if has_line(llvm::is_instruction) => &InstructionSet::Llvm,
        InstructionSet::Handwritten if has_line(bril::is_instruction) => &InstructionSet::Bril,
        other => other,
    };
    Ok(Rc::new(match instruction_set {
        InstructionSet::Parsed(code) => return Ok(code.clone()),
        InstructionSet::Unknown => return Err(NoCode::UnknownLanguage),
        InstructionSet::Handwritten | InstructionSet::ThreeAddress => {
            three_address::code(cfg).map_err(NoCode::NotUnderstood)?
        }
        InstructionSet::Bril => bril::code(cfg).map_err(NoCode::NotUnderstood)?,
        InstructionSet::Llvm => llvm::code(cfg),
        InstructionSet::Gimple => gimple::code(cfg).ok_or(NoCode::NoDeclarations)?,
        InstructionSet::Infer => infer::code(cfg),
    }))
}
