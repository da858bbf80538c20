use super::*;
use crate::read::limits::MAX_TEXT_BYTES;

#[test]
fn past_a_limit_the_text_is_refused() {
    let dimensions = |count: usize| format!("{{ S[{}] }}", vec!["0"; count].join(", "));
    assert_eq!(scop(&dimensions(32)).statements[0].domain.dims(), 32);
    for (text, cause) in [
        (dimensions(33), "32 dimensions"),
        (" ".repeat(MAX_TEXT_BYTES + 1), "24 MB"),
        (format!("context: '{{ : }}'\narrays: {}", "[".repeat(40_000)), "200 deep"),
        (format!("{{ domain: \"{{ S[] }}\"{}", ", child: { mark: m".repeat(300)), "200 deep"),
        (format!("{{ \"statements\": {} }}", "[".repeat(40_000)), "recursion limit"),
    ] {
        let (message, _) = refusal(&text);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn aliases_cannot_blow_up() {
    let start = "context: '{ : }'\n";
    let flat =
        format!("{start}arrays: &a [{}]\nstatements: [{}]", vec!["x"; 3000].join(","), vec!["*a"; 3000].join(","));
    let level = |n: usize| format!("k{n}: &k{n} [{}]\n", vec![format!("*k{}", n - 1); 9].join(","));
    let nested = format!("{start}k0: &k0 [x]\n{}statements: *k10\n", (1..=10).map(level).collect::<String>());
    for text in [flat, nested, format!("{start}statements: &a [*a]")] {
        let (message, _) = refusal(&text);
        assert!(["aliases", "repetition", "recursion"].iter().any(|cause| message.contains(cause)), "{message}");
    }
}

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_past_it() {
    let texts = |depth: usize| {
        let tests = String::from_iter((1..=depth).map(|level| format!("{}if x > 0:\n", " ".repeat(level))));
        [
            format!("for i in range(n):\n a[i] = {}0{}", "(".repeat(depth), ")".repeat(depth)),
            format!("for i in range(n):\n a[i] = {}", vec!["b[i]"; depth].join(" ** ")),
            format!("for i in range(n):\n{tests}{} a[i] = 0", " ".repeat(depth)),
            format!("do i = 1, n\n a(i) = {}0{}\nend do", "abs(".repeat(depth), ")".repeat(depth)),
            format!("do i = 1, n\n{}a(i) = 0\n{}end do", "if (k > 0) then\n".repeat(depth), "end if\n".repeat(depth)),
            format!("affine.for %i = 0 to 4 {{\n{}{}}}", "scf.if %c {\n".repeat(depth), "}\n".repeat(depth)),
        ]
    };
    let check = move || {
        texts(190).iter().for_each(|text| assert!(!read(text).has_errors(), "{text}"));
        texts(2000).iter().for_each(|text| assert!(refusal(text).0.contains("200 deep"), "{text}"));
    };
    // This is the stack that the page has.
    std::thread::Builder::new().stack_size(8 << 20).spawn(check).unwrap().join().unwrap();
}
