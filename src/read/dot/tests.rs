use crate::cfg::{BlockId, Cfg, CfgAnalysis};
use crate::explain::cfg::edge_word;
use crate::read::{Format, Reading, read};
use crate::source::Severity;

fn sound(text: &str) -> Reading {
    let reading = read(text);
    assert!(reading.format == Format::Dot && !reading.has_errors(), "{:?}", reading.diagnostics);
    reading
}

fn only(text: &str) -> Cfg {
    let mut procedures = sound(text).procedures;
    assert_eq!(procedures.len(), 1);
    procedures.remove(0)
}

/// Describes the edges by the titles of their blocks and their kinds, such as `a>b a>c:true`.
fn edges(cfg: &Cfg) -> String {
    let title = |block: BlockId| cfg.blocks[block].title();
    let edges = cfg
        .edges
        .iter()
        .map(|edge| format!("{}>{}:{}", title(edge.from), title(edge.to), edge_word(&edge.kind).unwrap_or_default()));
    edges.map(|edge| edge.trim_end_matches(':').to_string()).collect::<Vec<_>>().join(" ")
}

/// Returns the line and the message of the first diagnostic, which must have the given severity.
fn complaint(text: &str, severity: Severity) -> (usize, String) {
    let diagnostic = read(text).diagnostics.remove(0);
    assert_eq!(diagnostic.severity, severity, "{diagnostic:?}");
    (diagnostic.span.line_and_column(text).0, diagnostic.message)
}

#[test]
fn all_ways_to_write_edges_are_read() {
    for (body, expected) in [
        ("a -> b -> c [label=x]", "a>b:x b>c:x"),
        ("a -> {b; c b} -> d", "a>b a>c b>d c>d"),
        ("a, b -> subgraph s { c -> d }", "a>c a>d b>c b>d c>d"),
        ("a:p:s -> \"a\":n; a->a", "a>a a>a"),
        ("\"l\" + /* and */ \"o\" + \"op\" -> 3 -> -1.5 -> über", "loop>3 3>-1.5 -1.5>über"),
        ("{ EDGE [label=no] a -> b } a -> c [x=1][xlabel=yes;y=2]", "a>b:false a>c:true"),
        ("a -> b [taillabel=T] a -> c", "a>b:true a>c:false"),
        ("a -> b [dir=back]; a -> c [style=invis]; rankdir=LR; {rank=same; a b}", "b>a"),
        ("# note\n a -> b // a -> c\n /* a -> d */", "a>b"),
        ("a [shape=record label=\"a|{<y>T|<n>F}\"] a:n -> b a:y -> c", "a>b:false a>c:true"),
    ] {
        assert_eq!(edges(&only(&format!("digraph {{ {body} }}"))), expected, "{body}");
    }
    assert_eq!(edges(&only("Strict DiGraph g { a -> b; a -> b [label=go] }")), "a>b:go");
}

#[test]
fn labels_become_clean_lines() {
    for (attributes, expected) in [
        (r#"label="one\ltwo\nsay \"hi\" \\n \N\r""#, "one\ntwo\nsay \"hi\" \\n n1"),
        (r#"label="{a|b}" shape=box"#, "{a|b}"),
        (r#"label="ends in \\""#, "ends in \\"),
        (
            "shape=Mrecord label=\"{top:\\l\\\n|s\\ =\\ \\{p\\ \\|\\ q\\};\\l\\\r\n|<f> \\<x\\>\\l\\\n}\"",
            "top:\ns = {p | q};\n<x>",
        ),
        (
            "label=<<TABLE><TR><TD>k</TD><TD>&#x76;</TD></TR><!-- <b> --><tr><td>a\n  &le; b<BR/>\\n</td></tr></TABLE>>",
            "k v\na ≤ b\n\\n",
        ),
        ("label=<&amp;amp; &unknown; &>", "&amp; &unknown; &"),
        ("label=\"p = &x; &#0;\ttab\"", "p = &x;   tab"),
        ("label=first] n1 [label=last", "last"),
    ] {
        assert_eq!(only(&format!("digraph {{ n1 [{attributes}] }}")).blocks[0].text(), expected);
    }
}

#[test]
fn a_huge_label_is_kept_whole() {
    let line = "word ".repeat(8000) + "last";
    assert_eq!(only(&format!("digraph {{ a [label=\"{line}\"] }}")).blocks[0].text(), line);
}

#[test]
fn the_entry_is_the_marked_node_or_the_first() {
    for (body, entry) in [
        ("x -> y -> x; p -> q -> p", "x"),
        ("exit; a -> exit; ENTRY -> a", "ENTRY"),
        ("a -> b; dot [shape=point]; dot -> a", "dot"),
        ("B2 -> B1 -> B0", "B2"),
        ("B1 -> B2; B0 -> B1", "B0"),
        ("setup -> start -> done", "setup"),
    ] {
        let cfg = only(&format!("digraph {{ {body} }}"));
        assert_eq!(cfg.blocks[cfg.entry].id, entry);
    }
}

#[test]
fn a_block_spans_its_declaration() {
    let text = "\u{feff}digraph {\r\n a -> b\r\n b [label=\"x\"]\r\n}";
    let spans = only(text).blocks.into_iter().map(|block| block.span.unwrap());
    assert_eq!(spans.map(|span| &text[span.start..span.end]).collect::<Vec<_>>(), ["a", "b [label=\"x\"]"]);
}

#[test]
fn slips_with_one_reading_get_a_warning() {
    for (text, line, expected) in [
        ("digraph {\n top -> if.then -> bb.7 }", 2, "top>if.then if.then>bb.7"),
        ("digraph {\n\n a -- b }", 3, "a>b"),
        ("digraph {\n node -> edge }", 2, "node>edge"),
        ("digraph {\n a -> b", 1, "a>b"),
        ("digraph { a -> b }\n it's \"over", 2, "a>b"),
    ] {
        assert_eq!((complaint(text, Severity::Warning).0, edges(&only(text)).as_str()), (line, expected), "{text}");
    }
}

#[test]
fn errors_name_their_line_and_cause() {
    for (text, line, cause) in [
        ("digraph {\n a [label=<if x > 0<br/>>]\n}", 2, "&gt;"),
        ("digraph {\n\n a [label=\"open]\n}", 3, "closing quote"),
        ("digraph {\n a -> ;\n}", 2, "name of a node"),
        ("digraph {\n a -> %3\n}", 2, "double quotes"),
        ("digraph {\n a [label=two words]\n}", 2, "double quotes"),
    ] {
        let (found, message) = complaint(text, Severity::Error);
        assert!(found == line && message.contains(cause), "{text}: {found}: {message}");
    }
}

#[test]
fn limits_are_refused() {
    let names = |count: usize| (0..count).map(|name| format!("n{name} ")).collect::<String>();
    for (body, cause) in [
        ("{".repeat(50_000), "deep"),
        (names(100_001), "100000 blocks"),
        (format!("{{{0}}} -> {{{0}}}", names(700)), "edges"),
        (format!("node [label=\"{}\"] {}", "x".repeat(100_000), names(1000)), "of labels"),
    ] {
        assert!(complaint(&format!("digraph {{ {body} }}"), Severity::Error).1.contains(cause));
    }
    assert_eq!(only(&format!("digraph {}a{}", "{".repeat(200), "}".repeat(200))).blocks.len(), 1);
}

#[test]
fn other_graphs_are_read_with_a_note() {
    for text in ["graph { a -- b }", "digraph callgraph { f -> g }", "digraph { a -> z; b -> z; c -> z; d -> z }"] {
        assert!(complaint(text, Severity::Note).1.contains("control-flow") && only(text).is_foreign);
    }
    assert!(sound("digraph cfg {}").procedures.is_empty());
}

#[test]
fn several_graphs_are_several_procedures() {
    let text = "digraph f { a -> b }\nWriting '.g.dot'...\ndigraph f { a -> c } digraph f { a -> b } digraph g { x }";
    assert_eq!(sound(text).procedures.iter().map(|cfg| &cfg.name).collect::<Vec<_>>(), ["f", "f (2)", "g"]);
}

const LLVM: &str = r#"digraph "CFG for '_Z4picki' function" {
    Node0x10 [shape=record,label="{top:     \l|  br i1 %c, label %1, label %call\l|{<s0>T|<s1>F}}"];
    Node0x10:s0 -> Node0x20[tooltip="top -> 1"]; Node0x10:s1 -> Node0x30[label="40.00%"];
    Node0x20 [shape=record,label="{%1:\l1:   \l  switch i8 %k, label %out [\l    i8 4, label %call\l    i8 9, label %pad\l  ]\l|{<s0>def|<s1>4|<s64>truncated...}}"];
    Node0x20:s0 -> Node0x40; Node0x20:s1 -> Node0x30; Node0x20:s64 -> Node0x50;
    Node0x30 [shape=record,label="{call:\l  invoke void @f(i8\l... %k)\l          to label %out unwind label %pad\l}"];
    Node0x30 -> Node0x40; Node0x30 -> Node0x50;
    Node0x40 [shape=record,label="{out}"]; Node0x50 [shape=record,label="{pad}"];
}"#;

#[test]
fn llvm_edges_mean_what_their_ports_say() {
    let cfg = only(LLVM);
    assert_eq!(cfg.name, "_Z4picki");
    assert_eq!(edges(&cfg), "top>%1:true top>call:false %1>out:default %1>call:4 %1>pad:9 call>out call>pad:exception");
    assert_eq!(cfg.blocks[0].text(), "top:\nbr i1 %c, label %1, label %call");
    assert!(cfg.blocks[1].lines[0].starts_with("switch") && cfg.blocks[2].lines[0] == "invoke void @f(i8 %k)");
}

const GCC: &str = r#"digraph "a.c.015t.cfg" { subgraph "cluster_spin" { label="spin ()";
    subgraph cluster_0_1 { label="loop 1";
    fn_0_basic_block_2 [shape=record,label="{COUNT:70\<bb\ 2\>:\l|if\ (more)\l\ \ goto\ \<bb\ 2\>;\lelse\l\ \ goto\ \<bb\ 3\>;\l}"]; }
    fn_0_basic_block_0 [label="ENTRY"]; fn_0_basic_block_1 [label="EXIT"];
    fn_0_basic_block_3 [shape=record,label="{\<bb\ 3\>:\l|switch\ (k)\ \<default:\ \<L1\>\ [INV],\ case\ 2:\ \<L0\>\ [INV],\ case\ 5\ ...\ 7:\ \<L0\>\ [INV]\>\l}"];
    fn_0_basic_block_4 [shape=record,label="{\<bb\ 4\>:\l|\<L0\>:\l|risky\ (&amp;);\l}"];
    fn_0_basic_block_5 [shape=record,label="{\<bb\ 5\>:\l|\<L1\>:\l|return;\l}"];
    fn_0_basic_block_6 [shape=record,label="{\<bb\ 6\>:\l|\<L2\>:\l|resx\ 1\l}"];
    edge [color=black,weight=10];
    fn_0_basic_block_0:s -> fn_0_basic_block_2:n [weight=100];
    fn_0_basic_block_2 -> fn_0_basic_block_2 [color=blue]; fn_0_basic_block_2 -> fn_0_basic_block_3 [color=darkorange,label="[9%]"];
    fn_0_basic_block_3 -> fn_0_basic_block_4; fn_0_basic_block_3 -> fn_0_basic_block_5;
    fn_0_basic_block_4 -> fn_0_basic_block_6; fn_0_basic_block_4 -> fn_0_basic_block_5 [weight=100];
    fn_0_basic_block_5 -> fn_0_basic_block_1; fn_0_basic_block_0 -> fn_0_basic_block_1 [style="invis"]; }
    subgraph "cluster_spin" { label="spin ()"; fn_1_basic_block_0 [label="ENTRY"]; } }"#;

#[test]
fn gcc_edges_mean_what_colours_and_labels_say() {
    let procedures = sound(GCC).procedures;
    let cfg = &procedures[0];
    assert_eq!((&*cfg.name, &*procedures[1].name, cfg.blocks[cfg.entry].title()), ("spin", "spin (2)", "ENTRY"));
    assert_eq!(
        edges(cfg).replace("<bb ", "").replace(">>", ">").replace(">:", ":").replace("> ", " "),
        "2>2:true 2>3:false ENTRY>2 3>4:2, 5 ... 7 3>5:default 4>6:exception 4>5 5>EXIT"
    );
    assert_eq!((&*cfg.blocks[0].lines[0], &*cfg.blocks[4].lines[1]), ("COUNT:70", "risky (&amp;);"));
}

const MIR_BODY: &str = r#"subgraph cluster_Mir_0_4 { label=<fn &lt;impl at a.rs:1:1: 2:2&gt;::go(_1: bool) -&gt; ()<br/>let _2: u8;>;
    bb1__0_4 [label=<<table><tr><td>1</td></tr><tr><td>drop(_2)</td></tr></table>>];
    bb0__0_4 [label=<<table><tr><td>0</td></tr><tr><td>switchInt(copy _1)</td></tr></table>>];
    bb2__0_4 [label=<<table><tr><td>2</td></tr><tr><td>return</td></tr></table>>];
    bb3__0_4 [label=<<table><tr><td>3 (cleanup)</td></tr><tr><td>resume</td></tr></table>>];
    bb0__0_4 -> bb2__0_4 [label="0"]; bb0__0_4 -> bb1__0_4 [label="otherwise"];
    bb1__0_4 -> bb2__0_4 [label="return"]; bb1__0_4 -> bb3__0_4 [label="unwind"]; }"#;

#[test]
fn a_mir_body_written_twice_is_one_procedure() {
    let cfg = only(&format!("digraph __crate__ {{ {MIR_BODY} {MIR_BODY} }}"));
    assert_eq!((&*cfg.name, cfg.blocks[cfg.entry].title()), ("<impl at a.rs:1:1: 2:2>::go", "bb0"));
    assert_eq!(edges(&cfg), "bb1>bb2 bb1>bb3 (cleanup):exception bb0>bb2:false bb0>bb1:true");
}

const INFER: &str = r#"digraph cfg { "f.9a_3" [label="3: Prune (false branch, if) \n  PRUNE(!n$0, false); [line 2, column 7]\n "] "f.9a_3" -> "f.9a_2" [color="red" ]; "f.9a_1" [label="1: Start f\nFormals:  x:int\n "] "f.9a_1" -> "f.9a_3"; "f.9a_2" [label="2: Exit f \n "] "g_2.7c_1" [label="1: Start g_2\n"] }"#;

#[test]
fn infer_procedures_are_told_apart_by_their_ids() {
    let procedures = sound(INFER).procedures;
    assert_eq!(
        procedures.iter().map(|cfg| (&*cfg.name, cfg.entry.index())).collect::<Vec<_>>(),
        [("f", 2), ("g_2", 0)]
    );
    let prune = "3: Prune (false branch, if)";
    assert_eq!(edges(&procedures[0]), format!("{prune}>2: Exit f:exception 1: Start f>{prune}:false"));
}

#[test]
fn damaged_text_is_read_or_refused_in_place() {
    let mir = format!("digraph {{ {MIR_BODY} }}");
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..1500 {
        let mut text = [LLVM, GCC, &mir, INFER][random.usize(..4)].to_string();
        for _ in 0..random.usize(1..4) {
            let at = text.floor_char_boundary(random.usize(..=text.len()));
            let end = text.floor_char_boundary(at + random.usize(..20));
            text.replace_range(
                at..end,
                ["", "\"", "\\", "<", ">", "{", "}", "é", "|", "->", "&", "+"][random.usize(..12)],
            );
        }
        let (procedures, diagnostics) = match super::read(&text) {
            Ok(reading) => (reading.procedures, reading.diagnostics),
            Err(error) => (Vec::new(), vec![error]),
        };
        assert!(diagnostics.iter().all(|diagnostic| text.get(diagnostic.span.start..diagnostic.span.end).is_some()));
        assert!(procedures.iter().all(|cfg| CfgAnalysis::new(cfg).is_reachable(cfg.entry)));
    }
}
