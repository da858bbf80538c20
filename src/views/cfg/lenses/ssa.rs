//! The construction of SSA form: one φ-function after another, and then the renamed program.

use index_vec::{IndexVec, index_vec};

use crate::cfg::BlockId;
use crate::cfg::code::Code;
use crate::cfg::ssa::{PhiPlacement, rename};
use crate::explain::dataflow::{phi_lines, placement_sentence, renamed_lines, ssa_sentence};
use crate::views::cfg::figure::rows::{self, TextRow, Tone};
use crate::views::cfg::figure::sheet::{Mark, Sheet};
use crate::views::cfg::settings::CfgSettings;

/// The steps are the placements and then the renaming. Every block has room for its renamed text from the start.
pub(in crate::views::cfg) fn write(
    sheet: &mut Sheet,
    code: &Code,
    placements: &[PhiPlacement],
    settings: &CfgSettings,
) {
    let (cfg, form) = (sheet.cfg, settings.form);
    let kept = placements.iter().filter(|phi| phi.is_in(form));
    let renamed = rename(cfg, sheet.analysis, code, kept.clone().map(|phi| (phi.block, phi.variable)));
    let done = settings.round.filter(|&done| done <= placements.len());
    let mut so_far: IndexVec<BlockId, Vec<TextRow>> = index_vec![Vec::new(); cfg.blocks.len()];
    for (position, phi) in placements[..done.unwrap_or(0)].iter().enumerate().filter(|(_, phi)| phi.is_in(form)) {
        let name = code.name(phi.variable);
        let mut row = TextRow::new(
            format!("{name} = φ({})", vec![name; renamed[phi.block].phis[0].operands.len()].join(", ")),
            Tone::Phi,
        );
        row.news.extend((Some(position + 1) == done).then_some(0..row.text.len()));
        so_far[phi.block].push(row);
    }
    for ((id, block), phis) in cfg.blocks.iter_enumerated().zip(so_far) {
        let lines = renamed_lines(&block.lines, &code.blocks[id].spelt_out, code, &renamed[id]).into_iter().enumerate();
        let all_phis = phi_lines(cfg, code, &renamed[id]).into_iter().map(|text| TextRow::new(text, Tone::Phi));
        let result = rows::of_block(
            block,
            all_phis.chain(lines.map(|(line, text)| TextRow::of_line(line, text))).collect(),
            settings,
        );
        let own = &mut sheet.blocks[id];
        own.least_size = rows::node_size(&result);
        own.rows = if done.is_some() {
            rows::of_block(block, [phis, rows::lines_of(block)].concat(), settings)
        } else {
            result
        };
    }
    sheet.caption.rounds = Some(placements.len() + 1).filter(|_| code.has_mutable_variables());
    sheet.caption.sentence = match done {
        None => ssa_sentence(code, kept.count()),
        Some(0) => "A φ-function goes where the dominance of an assignment ends.".into(),
        Some(done) => {
            let step = &placements[done - 1];
            sheet
                .analysis
                .dominance_frontier(step.cause)
                .into_iter()
                .for_each(|it| sheet.blocks[it].mark = Some(Mark::Frontier));
            sheet.blocks[step.cause].mark = Some(Mark::Current);
            placement_sentence(cfg, code, step, form)
        }
    };
}
