//! Contours, streamlines and charts in three dimensions.

use super::*;

const TITLES: &str = "--x-title x --y-title y --z-title z --color-title z";

/// A row for each node of a grid of 3 by 2, in no order.
const NODES: &str = "x,y,z\n4,7,6\n1,5,1\n2,5,2\n1,7,4\n4,5,3\n2,7,5\n";
const MATRIX: &str = ",1,2,4\n5,1,2,3\n7,4,5,6\n";

#[test]
fn a_matrix_and_a_row_for_each_node_give_the_same_picture() {
    let mut pictures = Vec::new();
    for kind in ["contour", "filled-contour", "surface"] {
        let [matrix, nodes] =
            [MATRIX, NODES].map(|it| plot(it, &format!("--kind {kind} {TITLES}")));
        assert!(matrix.picture == nodes.picture && !pictures.contains(&nodes.picture), "{kind}");
        pictures.push(nodes.picture);
    }
    let flags = format!("--kind contour {TITLES} --levels 2.5,4.5");
    assert!(plot(NODES, &flags).picture != pictures[0]);
}

#[test]
fn streamlines_follow_the_vectors() {
    let rows: String = (0..25).map(|node| format!("0,1,{},{}\n", node % 5, node / 5)).collect();
    let plotted = plot(&format!("u,v,x,y\n{rows}"), "--kind streamlines");
    let is_upright = |run: &Run| run.bottom - run.top > 10.0 * (run.right - run.left);
    assert!(
        plotted.runs().len() > 3 && plotted.runs().iter().all(is_upright),
        "{:?}",
        plotted.runs()
    );
}

#[test]
fn scattered_points_are_no_grid() {
    let rows: String = (0..9).map(|at| format!("{at},{},1,1\n", at * 4 % 9)).collect();
    for kind in ["contour --z u", "surface --z u", "streamlines"] {
        assert_fails(&format!("x,y,u,v\n{rows}"), &format!("--kind {kind}"), 1, "lie on no grid");
    }
}

#[test]
fn columns_go_to_the_axes_of_their_names_or_else_in_order() {
    let rows = "100,1,10,1,0,0\n200,2,20,0,1,0\n,3,15,0,0,1\n";
    for kind in ["line3d", "scatter3d", "field3d"] {
        let named = plot(&format!("z,x,y,u,v,w\n{rows}"), &format!("--kind {kind}"));
        assert_eq!(named.series(), [("z", 2, 1)]);
        assert!(
            named.range("x")[1] < 5.0 && named.range("z")[1] >= 200.0 && !named.runs().is_empty()
        );
        let in_order = plot(&format!("a,b,c,d,e,f\n{rows}"), &format!("--kind {kind}"));
        assert!(in_order.range("x")[1] >= 200.0 && in_order.range("z")[1] < 30.0);
    }
    let [implied, turned, told] = ["", "--view 20,10", "--kind scatter3d"]
        .map(|flags| plot(NODES, &format!("--z z {flags}")).picture);
    assert!(implied == told && implied != turned);
    for flags in ["--kind line --z z", "--kind field --w z", "--z z --hline 1", "--view 0,91"] {
        assert_fails(NODES, flags, 2, "error");
    }
}
