//! The flags that set playback, the memory view and the cache.

use clap::{Args, ValueEnum};

use crate::analysis::cache::CacheSettings;
use crate::document::Document;
use crate::views::memory::figure::Shading;

#[derive(Args)]
#[command(next_help_heading = "Playback, memory and cache")]
pub(super) struct RunFlags {
    /// Show the run at this tick, counting from 1
    #[arg(long, alias = "step", value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    tick: Option<u64>,

    /// A tick runs all the instances that may run at once
    #[arg(long)]
    parallel: bool,

    /// Fill the memory view's cells by their number of accesses, or by what is cached at --tick
    #[arg(long, value_enum)]
    shading: Option<Fill>,

    /// The cache's line size in bytes; by default it suits the program
    #[arg(long, value_name = "BYTES", value_parser = power_of_two)]
    cache_line: Option<u32>,

    /// The cache's capacity in bytes; by default it suits the program
    #[arg(long, value_name = "BYTES", value_parser = power_of_two)]
    cache_capacity: Option<u32>,

    /// The cache's associativity; by default it is fully associative
    #[arg(long, value_name = "WAYS", value_parser = power_of_two)]
    cache_ways: Option<u32>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Fill {
    Heat,
    Cache,
}

impl RunFlags {
    pub fn apply(&self, document: &mut Document) {
        let view = &mut document.view;
        (view.playback.step, view.playback.parallel) = (self.tick.map(|tick| tick - 1), self.parallel);
        view.memory.shading = match self.shading {
            None => Shading::Plain,
            Some(Fill::Heat) => Shading::Heat,
            Some(Fill::Cache) => Shading::Cache,
        };
        view.cache = CacheSettings { line: self.cache_line, capacity: self.cache_capacity, ways: self.cache_ways };
    }
}

fn power_of_two(text: &str) -> Result<u32, &'static str> {
    text.parse().ok().filter(|value: &u32| value.is_power_of_two()).ok_or("it must be a power of two, such as 64")
}
