//! Checks the picture through its scenes, clicks and keys.

use std::rc::Rc;

use super::transform::layout_camera;
use super::*;
use crate::cfg::tests::{graph, random_graph};
use crate::cfg::{Cfg, CfgAnalysis, EdgeKind};
use crate::scene::geometry::{between, clip_segment};
use crate::scene::target::Target;
use crate::scene::{Area, Camera, Direction, Figure, Frame, Pixel, Scene, Shape};
use crate::views::cfg::settings::CfgSettings;

fn figure(cfg: &Cfg, settings: &CfgSettings) -> Rc<CfgFigure> {
    Rc::new(CfgFigure::new(super::sheet::Sheet::new(cfg, &CfgAnalysis::new(cfg), settings), settings).unwrap())
}

fn picture(cfg: &Cfg) -> CfgPicture {
    CfgPicture::new(figure(cfg, &CfgSettings::default()), Highlights::default())
}

fn frame(zoom: f32) -> Frame {
    Frame { width: 800.0, height: 600.0, camera: Camera { zoom, pan: (400.0, 10.0) }, ..Frame::default() }
}

fn texts(scene: &Scene) -> Vec<&str> {
    let texts = scene.shapes.iter().map(|shape| if let Shape::Text { text, .. } = shape { text.as_str() } else { "" });
    texts.filter(|text| !text.is_empty()).collect()
}

/// Returns the graph of `b0; while (b1) b2; b3`.
fn while_loop() -> Cfg {
    let mut cfg = graph(4, &[(0, 1), (2, 1)]);
    cfg.add_edge(1.into(), 2.into(), EdgeKind::True);
    cfg.add_edge(1.into(), 3.into(), EdgeKind::False);
    cfg.blocks[2].lines.push("%sum = add %sum2, 1 [line 3, column 5]".into());
    cfg
}

fn chain(blocks: usize) -> Cfg {
    graph(blocks, &(1..blocks).map(|block| (block - 1, block)).collect::<Vec<_>>())
}

fn block(id: &str) -> Target {
    Target::Block { procedure: "test".into(), id: id.into() }
}

#[test]
fn long_text_is_cut_and_says_so() {
    let mut cfg = graph(1, &[]);
    cfg.blocks[0].lines = (0..100).map(|line| format!("{line} {}", "é".repeat(5000))).collect();
    let picture = picture(&cfg);
    let scene = picture.scene(&frame(1.0));
    assert!(picture.natural_size().0 < 700.0 && picture.natural_size().1 < 500.0);
    assert!(texts(&scene)[1].ends_with('…') && texts(&scene).contains(&"… 77 more lines"));
    assert!(texts(&scene).last().unwrap().starts_with("99 "));
}

#[test]
fn a_block_counts_as_cut_exactly_when_the_picture_hides_some_of_it() {
    let long = "x".repeat(77);
    let with_position = format!("{} [line 3, column 5]", &long[1..]);
    for (line, count, expected) in
        [(&long[1..], 24, false), (&long, 1, true), ("x", 25, true), (&with_position, 1, false)]
    {
        let mut cfg = graph(1, &[]);
        cfg.blocks[0].lines = vec![line.to_owned(); count];
        let shows_ellipsis = picture(&cfg).figure.nodes[0].rows.iter().any(|row| row.text.contains('…'));
        assert_eq!((is_cut(&cfg.blocks[0]), shows_ellipsis), (expected, expected), "{count} of {line}");
    }
}

#[test]
fn zoomed_out_blocks_show_only_names() {
    let picture = picture(&while_loop());
    let (near, far) = (picture.scene(&frame(1.0)), picture.scene(&frame(0.45)));
    assert!(
        ["T", "F", "▾ loop", "%sum = add %sum2, 1", "[line 3, column 5]"]
            .iter()
            .all(|text| texts(&near).contains(text))
    );
    assert_eq!(texts(&far), ["b0", "b1", "b2", "b3", "T true", "F false", "back"]);
}

#[test]
fn the_scene_grows_with_the_frame_and_not_with_the_graph() {
    let picture = picture(&chain(5000));
    let whole = Frame { camera: picture.fit(&frame(1.0)), ..frame(1.0) };
    assert!(picture.scene(&frame(1.0)).shapes.len() < 200 && picture.scene(&whole).shapes.len() < 1000);
}

#[test]
fn lines_draw_every_corner_of_every_edge() {
    for seed in 0..100 {
        let figure = figure(&random_graph(seed, 20), &CfgSettings::default());
        for route in &figure.edges {
            let lines = || {
                figure
                    .polylines
                    .iter()
                    .filter(|line| figure.edges[line.edge].to == route.to || figure.edges[line.edge].from == route.from)
            };
            let segments = || lines().flat_map(|line| line.points.windows(2));
            for pair in route.points.windows(2) {
                for fraction in [0.0, 0.25, 0.5, 0.75, 1.0] {
                    let spot = Area::around(between(pair[0], pair[1], fraction), 1.0, 1.0);
                    assert!(segments().any(|drawn| clip_segment(drawn[0], drawn[1], &spot).is_some()));
                }
            }
        }
    }
}

#[test]
fn any_graph_can_be_folded_and_merged() {
    for seed in 0..200 {
        let cfg = random_graph(seed, 20);
        let folded = cfg.blocks.iter().step_by(2).map(|block| block.id.clone()).collect();
        let figure = figure(
            &cfg,
            &CfgSettings {
                folded,
                merge_chains: true,
                hide_positions: true,
                is_narrow: false,
                ..CfgSettings::default()
            },
        );
        assert!(
            figure.blocks.len() == cfg.blocks.len()
                && figure.blocks.iter().all(|block| block.node < figure.nodes.len())
        );
    }
}

#[test]
fn clicks_select_travel_and_fold() {
    let (picture, frame) = (picture(&while_loop()), frame(1.0));
    let figure = &picture.figure;
    let click = |point: Pixel| picture.click(&frame, layout_camera(figure, frame.camera).shown(point));
    assert_eq!(
        click(figure.nodes[2].text_area(1, 0..4).centre()),
        Some(Click::Select { target: block("B2"), name: Some("%sum".into()) })
    );
    let exit = &figure.edges[3].points;
    let travel = |at| match click(at) {
        Some(Click::Travel { to, from }) => [from.target, to],
        other => panic!("{other:?}"),
    };
    assert_eq!(travel((exit[0].0, exit[0].1 + 6.0)), [block("B1"), block("B3")]);
    assert_eq!(travel((exit[exit.len() - 1].0, exit[exit.len() - 1].1 - 4.0)), [block("B3"), block("B1")]);
    assert_eq!(click(figure.loops[0].caption().centre()), Some(Click::Fold { header: "B1".into() }));
}

#[test]
fn arrow_keys_walk_the_edges() {
    let (picture, mut frame) = (picture(&while_loop()), frame(1.0));
    let (down, right) = (Direction::Down, Direction::Right);
    for (direction, id) in
        [(down, "B0"), (down, "B1"), (down, "B2"), (right, "B3"), (Direction::Left, "B2"), (down, "B1")]
    {
        frame.selected = picture.walk(&frame, direction);
        assert_eq!(frame.selected, Some(block(id)));
    }
    assert_eq!(picture.walk(&frame, Direction::Up), Some(block("B0")));
}

#[test]
fn a_block_and_its_statement_are_one_selection() {
    let mut cfg = while_loop();
    cfg.blocks[2].statements.push((0, "S0".into()));
    let (picture, statement) = (picture(&cfg), Target::Statement { name: "S0".into() });
    assert_eq!(picture.figure.blocks_of(&statement), [2]);
    assert_eq!(picture.walk(&Frame { selected: Some(block("B1")), ..frame(1.0) }, Direction::Down), Some(statement));
}

#[test]
fn the_minimap_and_a_selection_move_the_camera() {
    let picture = picture(&chain(300));
    let shown = |camera: Option<Camera>| picture.scene(&Frame { camera: camera.unwrap(), ..frame(1.0) });
    assert!(texts(&shown(picture.press(&frame(1.0), (780.0, 589.0)))).contains(&"b298"));
    assert!(texts(&shown(picture.reveal(&frame(1.0), &block("B150")))).contains(&"b150"));
    assert_eq!(picture.reveal(&frame(1.0), &block("B1")), None);
}

#[test]
fn a_long_graph_opens_beside_its_minimap() {
    let mut cfg = chain(60);
    cfg.blocks[7].lines.push("x".repeat(60));
    let picture = picture(&cfg);
    for width in [360.0, 440.0, 520.0, 900.0] {
        let mut frame = Frame { width, ..frame(1.0) };
        frame.camera = picture.home(&frame);
        let (figure, map) = (&picture.figure, minimap::Minimap::of(&picture.figure, &frame).unwrap().outline());
        let whole = layout_camera(figure, frame.camera).shown_area(Area::new(0.0, 0.0, figure.width, figure.height));
        assert!(whole.x > 0.0 && whole.right() < map.x, "{width}: {whole:?} and {map:?}");
    }
}
