//! Reads a text that lists several files, each under a line with its name, as `head` and `tail` print them:
//!
//! ```text
//! ==> f.dot <==
//! digraph f { a -> b }
//! ==> g.c <==
//! void g(void) { }
//! ```
//!
//! The page joins dropped files in this way, so they stay one text with one editor and one link. Each file is read on its
//! own, and a fault costs only that file. A C file is read with all the headers of the list in front of it.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::format::Format;
use super::passes::split_dump_name;
use super::program::add_diagnostics;
use super::reading::Reading;
use crate::source::{Diagnostic, Severity, Span};

pub(super) struct File<'a> {
    name: &'a str,
    heading: Span,
    content: Range<usize>,
}

impl File<'_> {
    fn has_ending(&self, endings: &[&str]) -> bool {
        self.name.rsplit_once('.').is_some_and(|(_, ending)| endings.contains(&ending))
    }

    fn is_header(&self) -> bool {
        self.has_ending(&["h", "hh", "hpp", "hxx"])
    }

    fn includes_headers(&self) -> bool {
        self.has_ending(&["c", "cc", "cpp", "cxx"])
    }
}

/// Returns the files of the text, or `None` if it does not start with the name of one.
pub(super) fn split(text: &str) -> Option<Vec<File<'_>>> {
    let mut files: Vec<File> = Vec::new();
    let lines =
        text.split(['\n', '\r']).scan(0, |next, line| Some((std::mem::replace(next, *next + line.len() + 1), line)));
    for (start, line) in lines {
        let words = line.trim_start_matches('\u{feff}').trim();
        let Some(name) = words.strip_prefix("==> ").and_then(|rest| rest.strip_suffix(" <==")) else {
            if files.is_empty() && !words.is_empty() {
                return None;
            }
            continue;
        };
        if let Some(previous) = files.last_mut() {
            previous.content.end = start;
        }
        let heading = Span::new(start, start + line.len());
        files.push(File { name, heading, content: (heading.end + 1).min(text.len())..text.len() });
    }
    Some(files).filter(|files| !files.is_empty())
}

/// `read_parts` reads some parts of the text as one file.
pub(super) fn read(files: &[File], read_parts: impl Fn(&[Range<usize>]) -> Reading) -> Reading {
    let has_units = files.iter().any(File::includes_headers);
    let (headers, units): (Vec<_>, Vec<_>) = files.iter().partition(|file| has_units && file.is_header());
    let name_at = |span: Span| files[files.partition_point(|file| file.heading.start <= span.start).max(1) - 1].name;
    let (mut all, mut diagnostics) = (Reading { files: Some(files.len()), ..Reading::default() }, Vec::new());
    // What lies in a header is read again with each file, but is listed once.
    let (mut known_scops, mut known_procedures) = (FxHashSet::default(), FxHashSet::default());
    for &file in &units {
        let in_front = headers.iter().filter(|_| file.includes_headers());
        let mut one = read_parts(&Vec::from_iter(in_front.chain([&file]).map(|file| file.content.clone())));
        if let Some((_, number, pass)) = split_dump_name(file.name) {
            for dump in one.dumps.iter_mut().filter(|dump| dump.pass.is_empty()) {
                (dump.pass, dump.number) = (pass.into(), Some(number));
            }
        }
        if units.len() == 1 && headers.is_empty() {
            return one;
        }
        if let Some(fault) = fault(&one, file) {
            diagnostics.push(Diagnostic::warning(fault.span, format!("{} is left out: {}", file.name, fault.message)));
            continue;
        }
        one.sources.resize(one.scops.len(), None);
        for (mut scop, source) in one.scops.into_iter().zip(one.sources) {
            if source.is_none() || known_scops.insert(scop.span) {
                scop.name = format!("{} · {}", scop.name, name_at(scop.span));
                all.scops.push(scop);
                all.sources.push(source);
            }
        }
        for mut procedure in one.procedures {
            let first = procedure.blocks.iter().find_map(|block| block.span).unwrap_or(file.heading);
            if known_procedures.insert((procedure.name.clone(), first)) {
                procedure.file = Some(name_at(first).into());
                all.procedures.push(procedure);
            }
        }
        diagnostics.append(&mut one.diagnostics);
        all.dumps.append(&mut one.dumps);
        all.directives.append(&mut one.directives);
        if all.format == Format::Unknown {
            all.format = one.format;
        }
    }
    if all.format == Format::Unknown {
        diagnostics.iter_mut().for_each(|diagnostic| diagnostic.severity = Severity::Error);
    }
    // A browser hands over dropped files in no particular order.
    all.dumps.sort_by_key(|dump| dump.number);
    all.directives.sort_by_key(|directive| directive.span.start);
    all.directives.dedup_by_key(|directive| directive.span);
    add_diagnostics(&mut all, diagnostics);
    all
}

/// Returns why a file cannot be shown beside the others.
fn fault(reading: &Reading, file: &File) -> Option<Diagnostic> {
    if reading.notation.is_some() {
        return Some(Diagnostic::error(file.heading, "a bare set or map has to be opened on its own"));
    }
    let error = reading.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error)?;
    Some(Diagnostic { span: if file.content.is_empty() { file.heading } else { error.span }, ..error.clone() })
}

#[cfg(test)]
mod tests {
    use crate::read::read;

    const LIST: &str = "==> size.h <==\n#define SIZE 4\nstatic int one(void) { return 1; }
==> f.dot <==\ndigraph f { a -> b }
==> broken.dot <==\ndigraph { a -> -> }
==> empty.c <==
==> g.c <==\nvoid f(int *A) { for (int i = 0; i < SIZE; i++) A[i] = 0; }
==> h.c <==\nvoid h(int *B) { for (int i = 0; i < SIZE; i++) B[i] = 0; }";

    #[test]
    fn each_file_is_read_on_its_own_and_a_broken_one_costs_only_itself() {
        let reading = read(LIST);
        let procedures = reading.procedures.iter().map(|it| (it.name.as_str(), it.file.as_deref().unwrap()));
        itertools::assert_equal(procedures, [("f", "f.dot"), ("one", "size.h"), ("f (2)", "g.c"), ("h", "h.c")]);
        let [fault] = &reading.diagnostics[..] else { panic!("{:?}", reading.diagnostics) };
        assert!(fault.message.starts_with("broken.dot is left out: ") && !reading.has_errors());
        assert_eq!(fault.span.line_and_column(LIST).0, 7);
    }

    #[test]
    fn a_c_file_sees_the_headers() {
        let reading = read(&LIST.replace('\n', "\r"));
        let statement = &reading.scops[1].statements[0];
        assert_eq!(&LIST[statement.span.start..statement.span.end], "B[i] = 0;");
        assert!(reading.scops[1].parameters.is_empty() && reading.scops[1].name.ends_with(" · h.c"));
    }

    #[test]
    fn a_list_of_which_nothing_can_be_read_is_an_error() {
        assert!(read("==> a.dot <==\ndigraph { -> }\n==> b <==").has_errors());
    }
}
