//! Prints a schedule tree in the YAML notation that isl reads.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;
use presburger::{Name, PwAff};

use super::{Band, Kind, Member, Tree};

/// Writes the tree on one line, in YAML's flow style.
impl Display for Tree {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let key = self.kind.name();
        match &self.kind {
            Kind::Leaf => return f.write_str("{ leaf }"),
            Kind::Sequence | Kind::Set => {
                write!(f, "{{ {key}: [ ")?;
                for (position, child) in self.children.iter().enumerate() {
                    write!(f, "{}{child}", if position > 0 { ", " } else { "" })?;
                }
                return f.write_str(" ] }");
            }
            Kind::Band(band) => write!(f, "{{ {band}")?,
            Kind::Domain(set) | Kind::Filter(set) => write!(f, "{{ {key}: \"{set}\"")?,
            Kind::Context(set) | Kind::Guard(set) => write!(f, "{{ {key}: \"{set}\"")?,
            Kind::Mark(name) => write!(f, "{{ mark: \"{name}\"")?,
            Kind::Extension(map) => write!(f, "{{ extension: \"{map}\"")?,
            Kind::Expansion { contraction, expansion } => {
                write!(f, "{{ contraction: \"{contraction}\", expansion: \"{expansion}\"")?
            }
        }
        // A leaf is normally left out, but isl accepts a mark only if it has a child.
        for child in
            self.children.iter().filter(|child| !child.children.is_empty() || matches!(self.kind, Kind::Mark(_)))
        {
            write!(f, ", child: {child}")?;
        }
        f.write_str(" }")
    }
}

impl Display for Band {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "schedule: \"{}\"", functions_text(&self.members))?;
        if self.permutable {
            f.write_str(", permutable: 1")?;
        }
        if self.members.iter().any(|member| member.coincident) {
            let flags: Vec<&str> =
                self.members.iter().map(|member| if member.coincident { "1" } else { "0" }).collect();
            write!(f, ", coincident: [ {} ]", flags.join(", "))?;
        }
        self.options.iter().try_for_each(|options| write!(f, ", options: \"{options}\""))
    }
}

/// Writes the members of a band in the form `[n] -> [{ S[i] -> [(i)] }, …]`.
fn functions_text(members: &[Member]) -> String {
    let functions = members.iter().flat_map(|member| member.values.values());
    let parameters: Vec<Name> = functions.flat_map(PwAff::parameters).unique().collect();
    let member_text = |member: &Member| {
        let cases: Vec<String> =
            member.values.values().flat_map(|function| function.with_parameters(&parameters).piece_texts()).collect();
        format!("{{ {} }}", cases.join("; "))
    };
    let prefix = if parameters.is_empty() { String::new() } else { format!("[{}] -> ", parameters.join(", ")) };
    format!("{prefix}[{}]", members.iter().map(member_text).collect::<Vec<_>>().join(", "))
}
