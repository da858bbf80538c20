//! Checks the shape that `docs/architecture.md` describes: modules import only from the layers above them, no view
//! imports another, and no files import each other in a circle. Test code is exempt.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Item, UseTree};

/// From the top down. Modules of one layer know nothing of each other.
const LAYERS: [&[&str]; 15] = [
    &["budget", "language", "names", "operator", "source"],
    &["cfg"],
    &["ir"],
    &["scop"],
    &["read"],
    &["scene"],
    &["layout"],
    &["session"],
    &["analysis"],
    &["explain"],
    &["views"],
    &["document"],
    &["export", "report"],
    &["registry"],
    &["web", "cli"],
];

/// Outside crates, and the only modules that may use them.
const CONFINED: [(&str, &[&str]); 6] = [
    ("plotters", &["scene", "views", "web"]),
    ("web_sys", &["web"]),
    ("wasm_bindgen", &["web"]),
    ("yew", &["web"]),
    ("clap", &["cli"]),
    ("serde_yaml", &["read"]),
];

type Segments = Vec<String>;

/// What one file names outside itself.
#[derive(Default)]
struct File {
    /// The paths in its private `use` items and in its code, as written.
    uses: Vec<Segments>,
    /// The paths that it re-exports, by the name that they get.
    re_exports: BTreeMap<String, Segments>,
}

/// The files of a crate, by the path of their module.
struct Crate(BTreeMap<Segments, File>);

impl Crate {
    fn read(root: &str) -> Crate {
        let mut files = Crate(BTreeMap::new());
        files.add(&Path::new(env!("CARGO_MANIFEST_DIR")).join(root).join("lib.rs"), Vec::new());
        files
    }

    fn add(&mut self, path: &Path, module: Segments) {
        let mut file = File::default();
        for item in syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap().items {
            let tokens = item.to_token_stream();
            match item {
                _ if tokens.to_string().starts_with("# [cfg (test)]") => {}
                Item::Mod(child) if child.content.is_none() => {
                    let name = child.ident.to_string();
                    let [flat, folder] =
                        [format!("{name}.rs"), format!("{name}/mod.rs")].map(|end| path.with_file_name(end));
                    self.add(if flat.exists() { &flat } else { &folder }, [module.clone(), vec![name]].concat());
                }
                Item::Use(item) if matches!(item.vis, syn::Visibility::Inherited) => {
                    file.uses.extend(flatten(&item.tree))
                }
                Item::Use(item) => {
                    file.re_exports
                        .extend(flatten(&item.tree).into_iter().map(|path| (path.last().unwrap().clone(), path)));
                }
                _ => collect_paths(tokens, &mut file.uses),
            }
        }
        self.0.insert(module, file);
    }

    /// Returns the file that defines what `path` names in the file `from`, or `None` if that is in another crate.
    fn resolve(&self, from: &[String], path: &[String]) -> Option<Segments> {
        let mut module = from.to_vec();
        for (position, segment) in path.iter().enumerate() {
            let child = [module.as_slice(), std::slice::from_ref(segment)].concat();
            match segment.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                _ if self.0.contains_key(&child) => module = child,
                _ if position == 0 => return None,
                _ => {
                    return self.0[&module]
                        .re_exports
                        .get(segment)
                        .map_or(Some(module.clone()), |to| self.resolve(&module, to));
                }
            }
        }
        Some(module)
    }

    fn imports(&self) -> BTreeSet<(&Segments, Segments)> {
        let paths = self.0.iter().flat_map(|(module, file)| file.uses.iter().map(move |path| (module, path)));
        paths.filter_map(|(from, path)| Some((from, self.resolve(from, path).filter(|to| to != from)?))).collect()
    }

    fn circles(&self) -> Vec<Vec<String>> {
        let names = Vec::from_iter(self.imports().into_iter().map(|(from, to)| (from.join("::"), to.join("::"))));
        let graph = DiGraphMap::<&str, ()>::from_edges(names.iter().map(|(from, to)| (from.as_str(), to.as_str())));
        let circles = tarjan_scc(&graph).into_iter().filter(|component| component.len() > 1);
        circles.map(|files| files.into_iter().map(String::from).collect()).collect()
    }
}

fn flatten(tree: &UseTree) -> Vec<Segments> {
    match tree {
        UseTree::Path(path) => {
            flatten(&path.tree).into_iter().map(|rest| [vec![path.ident.to_string()], rest].concat()).collect()
        }
        UseTree::Name(name) => vec![vec![name.ident.to_string()]],
        UseTree::Rename(rename) => vec![vec![rename.ident.to_string()]],
        UseTree::Glob(_) => vec![vec!["*".to_owned()]],
        UseTree::Group(group) => group.items.iter().flat_map(flatten).collect(),
    }
}

/// Finds every `a::b` among the tokens. Working on tokens also finds those inside macros such as `html!`.
fn collect_paths(tokens: TokenStream, paths: &mut Vec<Segments>) {
    let (mut path, mut colons) = (Vec::new(), 0);
    for token in tokens.into_iter().map(Some).chain([None]) {
        match &token {
            Some(TokenTree::Punct(punct)) if punct.as_char() == ':' => colons += 1,
            Some(TokenTree::Ident(ident)) if colons == 2 => {
                path.push(ident.to_string());
                colons = 0;
            }
            _ => {
                // The path in `pub(in a::b)` is no import.
                let is_visibility = path == ["pub"];
                paths.extend(Some(std::mem::take(&mut path)).filter(|path| path.len() > 1));
                colons = 0;
                match token {
                    Some(TokenTree::Ident(ident)) => path.push(ident.to_string()),
                    Some(TokenTree::Group(group)) if !is_visibility => collect_paths(group.stream(), paths),
                    _ => {}
                }
            }
        }
    }
}

#[test]
fn modules_import_only_from_the_layers_above_them() {
    let layer = |module: &str| LAYERS.iter().position(|layer| layer.contains(&module)).expect(module);
    let application = Crate::read("src");
    let imports = application.imports();
    assert!(
        imports.iter().any(|(from, to)| from.join("::") == "analysis::program" && to.join("::") == "session::state")
    );
    let faults =
        Vec::from_iter(imports.iter().filter(|(from, to)| from[0] != to[0] && layer(&from[0]) <= layer(&to[0])));
    assert!(faults.is_empty(), "{faults:?}");
}

#[test]
fn no_view_imports_another() {
    let application = Crate::read("src");
    let is_folder = |name: &str| Path::new(env!("CARGO_MANIFEST_DIR")).join("src/views").join(name).is_dir();
    let view = |module: &[String]| module.get(1).filter(|name| module[0] == "views" && is_folder(name)).cloned();
    let mut faults = application.imports();
    faults.retain(|(from, to)| view(from).zip(view(to)).is_some_and(|(from, to)| from != to));
    assert!(faults.is_empty(), "{faults:?}");
}

#[test]
fn outside_crates_stay_in_their_modules() {
    for (module, file) in &Crate::read("src").0 {
        for (name, users) in CONFINED.iter().filter(|(name, _)| file.uses.iter().any(|path| path[0] == *name)) {
            assert!(users.contains(&module[0].as_str()), "{module:?} uses {name}");
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let circles = ["src", "crates/presburger/src"].map(|root| Crate::read(root).circles()).concat();
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn a_circle_through_a_re_export_is_found() {
    let path = |text: &str| Vec::from_iter(text.split("::").map(String::from));
    let using = |text: &str| File { uses: vec![path(text)], ..File::default() };
    let root = File { re_exports: [("B".to_owned(), path("b::B"))].into(), ..File::default() };
    let files = Crate([(Vec::new(), root), (path("a"), using("super::B")), (path("b"), using("crate::a::A"))].into());
    assert_eq!(files.circles().concat().len(), 2);
}
