use super::Tidied;
use crate::read::read;
use crate::read::tests::{PET, SAMPLES, SET, TREE, refusal};

/// Describes everything that is read from `text` except the spans, so that two spellings can be compared.
fn meaning(text: &str) -> String {
    let mut reading = crate::read::Reading { sources: Vec::new(), ..read(text) };
    crate::read::spans::move_spans(&mut reading, |_| Default::default());
    // A dump keeps the text that it is read from on demand, so its fingerprint stands in for it.
    let dumps = std::mem::take(&mut reading.timelines).into_iter().flat_map(|timeline| timeline.dumps);
    format!("{reading:?} {:?}", Vec::from_iter(dumps.map(|dump| (dump.pass, dump.is_changed, dump.fingerprint))))
}

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    text.lines().zip(1..).map(|(line, number)| change(number, line) + "\n").collect()
}

fn with_curly_quotes(text: &str) -> String {
    let parts = text.split('"').zip(["“", "”"].into_iter().cycle());
    let mut curly: String = parts.flat_map(|(part, quote)| [part, quote]).collect();
    curly.pop();
    curly.replace('\'', "’")
}

fn untidy_copies(text: &str) -> Vec<String> {
    let tabs = |_, line: &str| "\t".repeat((line.len() - line.trim_start().len()) / 2) + line.trim_start();
    vec![
        format!("\u{FEFF}{text}"),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace(' ', "\u{A0}"),
        each_line(text, tabs),
        with_curly_quotes(text),
        each_line(text, |_, line| format!("\x1b[1;32m{line}\x1b[m")),
        text.replace(" -> ", " → ").replace(" - ", " − ").replace("\n  ", "\n\u{200B}  ").replace("\n− ", "\n- "),
        format!("Here it is:\n\n```text\n{text}```\n\nWhat is wrong (if anything)?\n"),
        each_line(text, |number, line| format!("{number:6}\t{line}")),
        each_line(text, |number, line| format!("{number} {line}")),
        each_line(text, |number, line| format!("{:<4}{line}", number + 5)),
        each_line(text, |number, line| format!("{number:3} | {line}")),
        each_line(text, |number, line| format!("{number}:{line}")),
        each_line(text, |_, line| format!("+{line}")),
        format!(
            "--- a/x\n+++ b/x\n@@ -1,2 +1,9 @@\n-gone\n{}",
            each_line(text, |n, line| format!("{}{line}", ["+", " "][n % 2]))
        ),
        each_line(text, |_, line| format!("    {line}")),
        each_line(text, |_, line| format!("\t{line}")),
        format!("$ cat input | head\n{text}$ "),
        format!("me@laptop:~/course$ tool --dump (x)\n{text}"),
        format!("{}\n{text}", if text.starts_with('#') { "Input" } else { "Input for N = 8; see [3]" }),
        format!("Listing 3: the input (shortened)\n\n{text}"),
        format!("# Exercise 2\nexample.txt\n{}", each_line(text, |number, line| format!("{number:2}  {line}"))),
    ]
}

#[test]
fn untidy_text_means_the_same_in_every_format() {
    let mut misread = String::new();
    for (_, text) in SAMPLES {
        let clean = meaning(text);
        assert!(!read(text).has_errors(), "{text}");
        for copy in untidy_copies(text) {
            // Tabs in the place of spaces lose the columns of fixed form, so no compiler reads that either. It must be refused.
            let has_lost_columns = text.starts_with("C ") && copy.contains("\n\t\t");
            let is_right = if has_lost_columns { read(&copy).has_errors() } else { meaning(&copy) == clean };
            if !is_right {
                misread += &format!("{copy}\n{:?}\n", read(&copy).diagnostics);
            }
        }
    }
    assert!(misread.is_empty(), "{misread}");
}

#[test]
fn signs_from_slides_are_read_but_labels_keep_theirs() {
    for (_, text) in SAMPLES.into_iter().filter(|(_, text)| !text.starts_with("digraph")) {
        assert_eq!(meaning(&text.replace("<=", "≤").replace(">=", "≥").replace("!=", "≠")), meaning(text));
    }
    let graph = meaning("digraph { a [label=\"x ≤ “y”\"]; b [label=<p → q>]; a → b }");
    assert!(graph.contains("x ≤ “y”") && graph.contains("p → q"), "{graph}");
}

#[test]
fn isl_text_is_taken_out_of_its_quotes() {
    let one_line = SET.trim().replace('\n', "");
    for wrapped in [
        format!("\"{one_line}\""),
        format!("'{one_line}'"),
        format!("D := {SET};"),
        format!("domain = isl.UnionSet(\"\"\"{SET}\"\"\")"),
        format!("isl_union_set_read_from_str(ctx,\n  \"{}\");", SET.trim().replace('\n', " \"\n  \"")),
    ] {
        assert_eq!(meaning(&wrapped), meaning(SET), "{wrapped}");
    }
    assert_eq!(meaning(&format!("{TREE:?}")), meaning(TREE));
    assert!(refusal("A := { [1] };\n{ [2] };").0.contains("more text"));
}

#[test]
fn line_numbers_that_skip_are_warned_of() {
    let text = "1 for (int i = 0; i < 3; i++) {\n2   A[i] = 0;\n5 }\n";
    let warning = &read(text).diagnostics[0];
    assert!(warning.message.contains("lines are missing") && warning.span.line_and_column(text) == (3, 3));
}

#[test]
fn places_are_those_of_the_text_as_given() {
    for copy in untidy_copies(&PET.replace("[(-r'')]", "[(-unknown)]")) {
        assert_eq!(refusal(&copy).1, "unknown", "{copy}");
    }
}

#[test]
fn a_line_comment_ends_where_a_compiler_ends_it() {
    let program = |inside: &str| format!("for (i = 0; i < 9; i++) // was{inside} B[i] = 1;\n  A[i] = 0;\n");
    for inside in ["\u{85}", "\u{2028}", "\u{2029}", "\x0B", "\x0C", "\\\n", "\\ \r\n", "\\\u{A0}\n"] {
        assert_eq!(meaning(&program(inside)), meaning(&program("")), "{inside:?}");
    }
    assert_ne!(meaning(&program("\n")), meaning(&program("")));
    assert_eq!(meaning(&program("\r")), meaning(&program("\n")));
    assert_eq!(meaning(&format!("# was\u{2028} {{ [1] }}\n{SET}")), meaning(SET));
}

#[test]
fn unicode_line_breaks_end_comments_where_there_are_no_others() {
    let program = "#define N 9\nfor (i = 0; i < N; i++) // rows\n  A[i] = 0;";
    for line_break in ["\u{85}", "\u{2028}", "\u{2029}"] {
        assert_eq!(meaning(&(program.replace('\n', line_break) + "\n")), meaning(program), "{line_break:?}");
    }
}

#[test]
fn a_fence_inside_a_comment_is_no_fence() {
    let program = "/* Use:\n```\nf(A);\n```\n*/\nA[0] = 0;";
    assert_eq!(Tidied::new(program, &[], None).text(), program);
    assert_eq!(
        Tidied::new("From src/*.c:\n```\nA[0] = 0; /* one */\n```", &[], None).text().trim(),
        "A[0] = 0; /* one */"
    );
}
