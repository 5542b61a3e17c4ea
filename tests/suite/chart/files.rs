//! Images and SVG.

use windrule::bitmap::{FileFormat, Image};
use windrule::chart::{OutputFormat, Theme};

use super::*;
use crate::support::cpu;

#[test]
fn an_image_file_has_the_rendered_pixels_at_the_figures_scale() {
    let folder = tempfile::tempdir().unwrap();
    for device in devices() {
        let figure = figure(Chart::new().with_plot(every_kind(device).remove(1))).with_scale(1.5);
        let expected = try_draw(device, &figure, [480, 360]).unwrap().0;
        for name in ["a.png", "a.TIFF", "a.webp"] {
            Plotter::new(device).save(&figure, folder.path().join(name)).unwrap();
            let image = Image::decode(&std::fs::read(folder.path().join(name)).unwrap()).unwrap();
            assert!(image.to_rgba8().unwrap() == expected.pixels.as_flattened(), "{name}");
        }
    }
}

#[test]
fn an_exr_holds_linear_light() {
    let figure = Figure::new(8, 8)
        .with_theme(Theme::dark().with_background(Color::from_rgb8(188, 188, 188)));
    let (bytes, _) =
        Plotter::new(cpu()).encode(&figure, OutputFormat::Image(FileFormat::Exr)).unwrap();
    assert_eq!(Image::decode(&bytes).unwrap().to_rgba8().unwrap()[..4], [128, 128, 128, 255]);
}

#[test]
fn a_failed_save_leaves_the_folder_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    std::fs::write(&path, "old").unwrap();
    let save =
        |chart, path| Plotter::new(cpu()).save(&figure(chart), path).unwrap_err().to_string();
    assert!(save(chart([0.0; 2], [0.0; 2]), path.clone()).contains("too close"));
    assert!(save(Chart::new(), path.with_extension("eps")).contains("a.eps: its extension"));
    assert!(save(Chart::new(), path.join("b.svg")).contains("cannot write"));
    assert_eq!(std::fs::read(path).unwrap(), b"old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn text_in_an_svg_stays_text() {
    let text = "<script>\"&amp;\u{0}]]>";
    let chart = Chart::new()
        .with_title(text)
        .with_plot(Plot::bars(Column::categories([text]), [1.0]).with_name(text));
    let figure = Figure::new(900, 400).with_chart(chart).with_theme(Theme::light().with_font(text));
    let svg = String::from_utf8(Plotter::new(cpu()).encode(&figure, OutputFormat::Svg).unwrap().0)
        .unwrap();
    assert_eq!(svg.matches("&lt;script&gt;&quot;&amp;amp; ]]&gt;").count(), 4);
    assert!(!svg.contains("<script") && !svg.contains('\0'));
}

#[cfg(feature = "svg")]
#[test]
fn an_svg_draws_the_same_picture() {
    use windrule::svg::Drawing;
    for device in devices() {
        let far = Plot::line([0.0, 3.0, 4.0, 5.0], [5.0, 5.0, 1e12, 5.0])
            .with_marker(windrule::chart::Marker::Star);
        let figure =
            figure_of_every_kind(device).with_chart(chart([0.0, 8.0], [0.0, 10.0]).with_plot(far));
        let (svg, _) = Plotter::new(device).encode(&figure, OutputFormat::Svg).unwrap();
        let drawing = Drawing::parse(&svg).unwrap();
        assert!(drawing.warnings().is_empty(), "{:?}", drawing.warnings());
        let as_charts = windrule::RenderOptions::new().with_antialias(windrule::Antialias::Auto);
        // Positions are rounded to a hundredth of a pixel, and its lines are stroked whole.
        let (picture, expected) = (
            support::try_draw(cpu(), drawing.scene(), (900, 600), as_charts).unwrap(),
            try_draw(device, &figure, [900, 600]).unwrap().0,
        );
        let differs = |(a, b): &(&[u8; 4], &[u8; 4])| {
            a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > PARITY_LEVELS)
        };
        let different = picture.pixels.iter().zip(&expected.pixels).filter(differs).count();
        assert!(different < 100, "{different} pixels differ");
    }
}
