//! The command line: one file a command, each a struct of flags with a `run`.

mod bundle;
mod cfg;
mod check;
mod compare;
mod count;
mod dataflow;
mod deps;
mod domain_flags;
mod draw;
mod graph_flags;
mod info;
mod input;
mod loops;
mod order;
mod output;
mod passes;
mod png;
mod points;
mod progress;
mod rewrite;
mod run_flags;
mod ssa;
mod transform;
mod view_flags;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use output::Error;

/// See how loops run: iteration domains, schedule trees and control flow.
#[derive(Parser)]
#[command(name = "loopscope", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Deferring builds the flags of only the command that runs.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Tell what was read: statements, domains, accesses and the schedule
    Info(info::Info),
    /// Count the instances of each statement and the elements of each array, as formulas
    Count(count::Count),
    /// List the points of a projection, each with the number of instances behind it
    Points(points::Points),
    /// List the instances in the order in which they run
    Order(order::Order),
    /// Find the dependences, and tell which loops are parallel and which can be tiled
    Deps(deps::Deps),
    /// Tell whether another schedule is legal
    Check(check::Check),
    /// Apply steps to the schedule, or search for some
    Transform(transform::Transform),
    /// Tell whether a program that was rewritten by hand still computes the same
    Compare(compare::Compare),
    /// Tell the loops and dominators of control-flow graphs, and lay them out
    Cfg(cfg::Cfg),
    /// Find live variables, reaching definitions, available expressions or constants
    Dataflow(dataflow::Dataflow),
    /// Place φ-functions, and print the procedures in SSA form
    Ssa(ssa::Ssa),
    /// List the passes in a compiler's log, and what each has changed
    Passes(passes::Passes),
    /// Print loops that run the schedule, for all parameter values
    Loops(loops::Loops),
    /// Print the whole C, C++, Python or Fortran file, with those loops in the place of the region
    Rewrite(rewrite::Rewrite),
    /// Draw a view as a picture
    Draw(draw::Draw),
    /// Save the page with this program as one HTML file that opens offline
    Bundle(bundle::Bundle),
}

impl Command {
    fn run(self) -> Result<(), Error> {
        match self {
            Command::Info(command) => command.run(),
            Command::Count(command) => command.run(),
            Command::Points(command) => command.run(),
            Command::Order(command) => command.run(),
            Command::Deps(command) => command.run(),
            Command::Check(command) => command.run(),
            Command::Transform(command) => command.run(),
            Command::Compare(command) => command.run(),
            Command::Cfg(command) => command.run(),
            Command::Dataflow(command) => command.run(),
            Command::Ssa(command) => command.run(),
            Command::Passes(command) => command.run(),
            Command::Loops(command) => command.run(),
            Command::Rewrite(command) => command.run(),
            Command::Draw(command) => command.run(),
            Command::Bundle(command) => command.run(),
        }
    }
}

pub fn main() -> ExitCode {
    // Parsers and tree walks recurse as deep as the input nests. Only the pages in use are ever touched.
    const STACK_BYTES: usize = 512 << 20;
    stacker::grow(STACK_BYTES, || match Cli::parse().command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => error.report(),
    })
}
