//! What each view looks like. After a deliberate change, run the tests with `INSTA_UPDATE=always`.

use crate::journeys::{SIZES, in_lesson, on_demo};

#[test]
fn the_views_at_both_sizes() {
    for (width, height) in SIZES {
        for (view, keys) in [
            ("overview", "0"),
            ("loaders", "jjjljljjj"),
            ("search", "/Money"),
            ("duplicates", "3<Enter>"),
            ("walk", "/Money<Enter><End>"),
            ("findings", "5"),
            ("libraries", "6"),
        ] {
            insta::assert_snapshot!(format!("{view}-{width}x{height}"), on_demo((width, height)).press(keys).screen());
        }
    }
    insta::assert_snapshot!("menu", on_demo(SIZES[0]).press("5:").screen());
    insta::assert_snapshot!("help", on_demo(SIZES[0]).press("?").screen());
    insta::assert_snapshot!("lesson", in_lesson("child-first", SIZES[0]).press("c<End><Left>").screen());
}

#[test]
fn a_tiny_window_gets_a_message() {
    crate::assert_has(&on_demo((30, 5)).screen(), &["too small"]);
}
