//! The panel of the dependence graph, and the parts that it shares with the domain's list of dependences.

mod panel;
mod why;

pub(crate) use panel::{DependencePanel, kind_switches};
pub(crate) use why::{WhyButton, WhyCard};
