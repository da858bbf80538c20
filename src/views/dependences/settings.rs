//! What the user has chosen in the dependence graph. Links store these settings, so their JSON form must not change.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::scop::deps::DependenceKind;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct GraphSettings {
    /// By default these are the true, anti and output dependences or, if those are too many to read, the flow of values.
    pub kinds: Option<Vec<DependenceKind>>,
    pub level: Level,
}

/// A filter by the carrying loop. The outermost loop has level 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    #[default]
    All,
    Only(usize),
    /// What is left once the loops further out run sequentially, as in Allen and Kennedy's vectoriser.
    From(usize),
    Independent,
}

impl Level {
    /// Returns the filters that make sense for loops that nest this deep.
    pub fn choices(depth: usize) -> Vec<Level> {
        let levels = (1..=depth).map(Level::Only).chain((2..=depth).map(Level::From));
        [Level::All].into_iter().chain(levels).chain([Level::Independent]).collect()
    }

    /// `level` is `None` for a loop-independent dependence.
    pub fn admits(self, level: Option<usize>) -> bool {
        match self {
            Level::All => true,
            Level::Only(wanted) => level == Some(wanted),
            Level::From(least) => level.is_none_or(|level| level >= least),
            Level::Independent => level.is_none(),
        }
    }

    pub fn label(self) -> String {
        match self {
            Level::All => "all".into(),
            Level::Only(level) => level.to_string(),
            Level::From(level) => format!("{level} and deeper"),
            Level::Independent => "loop-independent".into(),
        }
    }
}

impl FromStr for Level {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Level, &'static str> {
        let number = text.trim_end_matches('+').parse().ok().filter(|level| *level > 0);
        match (text, number) {
            ("all", _) => Ok(Level::All),
            ("independent", _) => Ok(Level::Independent),
            (_, Some(level)) => Ok(if text.ends_with('+') { Level::From(level) } else { Level::Only(level) }),
            (_, None) => Err("write a level such as 2 or 2+, or `independent`"),
        }
    }
}
