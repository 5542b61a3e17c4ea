//! The properties that can change a picture. Others are passed over.

use std::collections::HashMap;
use std::sync::LazyLock;

use foldhash::fast::FixedState;

use super::Axis::{self, Diagonal, Horizontal, Vertical};

/// Where a property may be written, and who acts on it.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// In CSS or as an attribute, for usvg.
    Presentation,
    /// In CSS alone, for usvg.
    Style,
    /// As an attribute, and on some elements in CSS, where usvg does not look.
    Geometry,
    /// As an attribute alone, which may still hold `calc()` and `var()`.
    Coordinate,
    /// In CSS alone, and unknown to usvg, so the rewriting turns it into something else.
    Rewritten,
    /// For the HTML of labels.
    Label,
    /// Not drawn, so it warns unless it does nothing.
    Unsupported,
    /// The same, but only HTML is affected.
    UnsupportedInLabel,
}

/// The values that a property takes. Each `&str` lists keywords.
#[derive(Clone, Copy)]
pub enum Grammar {
    Keywords(&'static str),
    /// One or more of them.
    KeywordList(&'static str),
    Color,
    Paint,
    /// `none` or a URL.
    Link,
    Filters,
    /// A number or a percentage.
    Fraction,
    /// A number from the first to the second.
    Number(f64, f64, &'static str),
    Length(Axis, &'static str),
    /// A length that is not negative.
    Size(Axis, &'static str),
    Dashes,
    Families,
    PathData,
    /// Checked here, and worked out once the element's box is known.
    Transform,
    Any,
}

struct Definition {
    name: &'static str,
    role: Role,
    grammar: Grammar,
    /// Given for the inherited properties. For the others, saying nothing has the same effect.
    initial: Option<&'static str>,
}

macro_rules! properties {
    ($($role:ident { $($variant:ident $name:literal $grammar:expr $(=> $initial:literal)?,)* })*) => {
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Property { $($($variant,)*)* }

        const PROPERTIES: &[(Property, Definition)] = {
            use Grammar::*;
            &[$($((Property::$variant, Definition {
                name: $name,
                role: Role::$role,
                grammar: $grammar,
                initial: [$(Some($initial),)? None][0],
            }),)*)*]
        };
    };
}

const FONT_SIZES: &str = "xx-small x-small small medium large x-large xx-large smaller larger";
pub const FONT_STRETCHES: &str = "ultra-condensed extra-condensed condensed semi-condensed normal \
    semi-expanded expanded extra-expanded ultra-expanded narrower wider";
const BASELINES: &str = "auto baseline use-script no-change reset-size ideographic alphabetic \
    hanging mathematical central middle before-edge text-before-edge after-edge text-after-edge \
    text-top text-bottom";
const BLEND_MODES: &str = "normal multiply screen overlay darken lighten color-dodge color-burn \
    hard-light soft-light difference exclusion hue saturation color luminosity plus-lighter";
const DISPLAYS: &str = "none inline block inline-block flow flow-root flex inline-flex grid \
    inline-grid list-item contents run-in compact marker ruby -webkit-box table inline-table \
    table-row table-cell table-row-group table-header-group table-footer-group table-column \
    table-column-group table-caption";
const IMAGE_RENDERINGS: &str = "auto optimizeQuality optimizeSpeed smooth high-quality crisp-edges \
    pixelated";
const WRITING_MODES: &str = "horizontal-tb vertical-rl vertical-lr sideways-rl sideways-lr lr \
    lr-tb rl rl-tb tb tb-rl";
const ALIGNMENTS: &str = "safe unsafe normal stretch center start end flex-start flex-end left \
    right baseline space-between space-around space-evenly";
const TEXT_ALIGNMENTS: &str = "start end left right center justify -webkit-left -webkit-center \
    -webkit-right";
const VERTICAL_ALIGNMENTS: &str = "baseline sub super top middle bottom text-top text-bottom";
pub const BORDER_STYLES: &str = "none hidden solid dotted dashed double groove ridge inset outset";
const SIZES: &str = "auto fit-content max-content min-content";

// The first three come first because other values depend on them, in this order.
properties! {
    Rewritten {
        ColorScheme "color-scheme" Any => "normal",
    }
    Presentation {
        FontSize "font-size" Size(Axis::FontSize, FONT_SIZES) => "medium",
        Color "color" Color => "CanvasText",
        AlignmentBaseline "alignment-baseline" Keywords(BASELINES),
        BaselineShift "baseline-shift" Length(Axis::FontSize, "baseline sub super"),
        ClipPath "clip-path" Link,
        ClipRule "clip-rule" Keywords("nonzero evenodd") => "nonzero",
        ColorInterpolation "color-interpolation" Keywords("auto sRGB linearRGB") => "sRGB",
        FilterSpace "color-interpolation-filters" Keywords("auto sRGB linearRGB") => "linearRGB",
        Direction "direction" Keywords("ltr rtl") => "ltr",
        Display "display" KeywordList(DISPLAYS),
        DominantBaseline "dominant-baseline" Keywords(BASELINES) => "auto",
        Fill "fill" Paint => "black",
        FillOpacity "fill-opacity" Fraction => "1",
        FillRule "fill-rule" Keywords("nonzero evenodd") => "nonzero",
        Filter "filter" Filters,
        FloodColor "flood-color" Color,
        FloodOpacity "flood-opacity" Fraction,
        FontFamily "font-family" Families => "serif",
        FontOpticalSizing "font-optical-sizing" Keywords("auto none") => "auto",
        FontStretch "font-stretch" Size(Axis::Of(0.0), FONT_STRETCHES) => "normal",
        FontStyle "font-style" Keywords("normal italic oblique") => "normal",
        FontVariant "font-variant" Any => "normal",
        FontVariationSettings "font-variation-settings" Any => "normal",
        FontWeight "font-weight" Number(1.0, 1000.0, "normal bold bolder lighter") => "normal",
        ImageRendering "image-rendering" Keywords(IMAGE_RENDERINGS) => "auto",
        LetterSpacing "letter-spacing" Length(Axis::FontSize, "normal") => "normal",
        LightingColor "lighting-color" Color,
        MarkerEnd "marker-end" Link => "none",
        MarkerMid "marker-mid" Link => "none",
        MarkerStart "marker-start" Link => "none",
        Mask "mask" Link,
        MaskType "mask-type" Keywords("luminance alpha"),
        Opacity "opacity" Fraction,
        Overflow "overflow" KeywordList("visible hidden scroll auto clip"),
        PaintOrder "paint-order" KeywordList("normal fill stroke markers") => "normal",
        ShapeRendering "shape-rendering"
            Keywords("auto optimizeSpeed crispEdges geometricPrecision") => "auto",
        StopColor "stop-color" Color,
        StopOpacity "stop-opacity" Fraction,
        Stroke "stroke" Paint => "none",
        StrokeDasharray "stroke-dasharray" Dashes => "none",
        StrokeDashoffset "stroke-dashoffset" Length(Diagonal, "") => "0",
        StrokeLinecap "stroke-linecap" Keywords("butt round square") => "butt",
        StrokeLinejoin "stroke-linejoin" Keywords("miter miter-clip round bevel") => "miter",
        StrokeMiterlimit "stroke-miterlimit" Number(0.0, f64::INFINITY, "") => "4",
        StrokeOpacity "stroke-opacity" Fraction => "1",
        StrokeWidth "stroke-width" Size(Diagonal, "") => "1",
        TextAnchor "text-anchor" Keywords("start middle end") => "start",
        TextDecoration "text-decoration" Any,
        TextRendering "text-rendering"
            Keywords("auto optimizeSpeed optimizeLegibility geometricPrecision") => "auto",
        TransformOrigin "transform-origin" Transform,
        VectorEffect "vector-effect" Keywords("none non-scaling-stroke"),
        Visibility "visibility" Keywords("visible hidden collapse") => "visible",
        WordSpacing "word-spacing" Length(Axis::FontSize, "normal") => "normal",
        WritingMode "writing-mode" Keywords(WRITING_MODES) => "horizontal-tb",
    }
    Style {
        FontKerning "font-kerning" Keywords("auto normal none") => "auto",
        Isolation "isolation" Keywords("auto isolate"),
        MixBlendMode "mix-blend-mode" Keywords(BLEND_MODES),
    }
    Geometry {
        X "x" Length(Horizontal, ""),
        Y "y" Length(Vertical, ""),
        Width "width" Size(Horizontal, SIZES),
        Height "height" Size(Vertical, SIZES),
        Cx "cx" Length(Horizontal, ""),
        Cy "cy" Length(Vertical, ""),
        R "r" Size(Diagonal, ""),
        Rx "rx" Size(Horizontal, "auto"),
        Ry "ry" Size(Vertical, "auto"),
    }
    Coordinate {
        X1 "x1" Length(Horizontal, ""),
        Y1 "y1" Length(Vertical, ""),
        X2 "x2" Length(Horizontal, ""),
        Y2 "y2" Length(Vertical, ""),
        Dx "dx" Length(Horizontal, ""),
        Dy "dy" Length(Vertical, ""),
        Fx "fx" Length(Horizontal, ""),
        Fy "fy" Length(Vertical, ""),
        Fr "fr" Length(Diagonal, ""),
    }
    Rewritten {
        BackgroundColor "background-color" Color,
        D "d" PathData,
        Rotate "rotate" Transform,
        Scale "scale" Transform,
        TextTransform "text-transform" Keywords("none uppercase lowercase capitalize") => "none",
        Transform "transform" Transform,
        TransformBox "transform-box" Keywords("view-box fill-box content-box stroke-box border-box"),
        Translate "translate" Transform,
        WhiteSpace "white-space"
            Keywords("normal nowrap pre pre-wrap pre-line break-spaces") => "normal",
    }
    Label {
        AlignItems "align-items" KeywordList(ALIGNMENTS),
        BorderColor "border-color" Color,
        BorderStyle "border-style" Keywords(BORDER_STYLES),
        BorderWidth "border-width" Size(Horizontal, "thin medium thick"),
        BoxSizing "box-sizing" Keywords("content-box border-box"),
        JustifyContent "justify-content" KeywordList(ALIGNMENTS),
        LineHeight "line-height" Size(Axis::FontSize, "normal") => "normal",
        MarginTop "margin-top" Length(Horizontal, "auto"),
        MarginRight "margin-right" Length(Horizontal, "auto"),
        MarginBottom "margin-bottom" Length(Horizontal, "auto"),
        MarginLeft "margin-left" Length(Horizontal, "auto"),
        MaxHeight "max-height" Size(Vertical, "none"),
        MaxWidth "max-width" Size(Horizontal, "none"),
        MinHeight "min-height" Size(Vertical, "auto"),
        MinWidth "min-width" Size(Horizontal, "auto"),
        OverflowWrap "overflow-wrap" Keywords("normal break-word anywhere") => "normal",
        PaddingTop "padding-top" Size(Horizontal, ""),
        PaddingRight "padding-right" Size(Horizontal, ""),
        PaddingBottom "padding-bottom" Size(Horizontal, ""),
        PaddingLeft "padding-left" Size(Horizontal, ""),
        TextAlign "text-align" Keywords(TEXT_ALIGNMENTS) => "start",
        VerticalAlign "vertical-align" Length(Axis::FontSize, VERTICAL_ALIGNMENTS),
        WordBreak "word-break" Keywords("normal break-all keep-all break-word") => "normal",
    }
    Unsupported {
        All "all" Any,
        Animation "animation" Any,
        BackgroundImage "background-image" Any,
        MaskImage "mask-image" Any,
        OffsetPath "offset-path" Any,
        TextShadow "text-shadow" Any,
    }
    UnsupportedInLabel {
        BorderBottom "border-bottom" Any,
        BorderLeft "border-left" Any,
        BorderRadius "border-radius" Any,
        BorderRight "border-right" Any,
        BorderTop "border-top" Any,
        BoxShadow "box-shadow" Any,
        Columns "columns" Any,
        Flex "flex" Any,
        FlexDirection "flex-direction" Any,
        FlexWrap "flex-wrap" Any,
        Float "float" Any,
        Gap "gap" Any,
        Left "left" Any,
        Position "position" Any,
        TextIndent "text-indent" Any,
        TextOverflow "text-overflow" Any,
        Top "top" Any,
    }
}

const ALIASES: [(&str, Property); 8] = [
    ("-webkit-clip-path", Property::ClipPath),
    ("-webkit-filter", Property::Filter),
    ("-webkit-mask-image", Property::MaskImage),
    ("-webkit-transform", Property::Transform),
    ("-webkit-transform-origin", Property::TransformOrigin),
    ("animation-name", Property::Animation),
    ("text-decoration-line", Property::TextDecoration),
    ("word-wrap", Property::OverflowWrap),
];

impl Property {
    pub const COUNT: usize = PROPERTIES.len();

    /// `name` is in lower case.
    pub fn named(name: &str) -> Option<Self> {
        static BY_NAME: LazyLock<HashMap<&str, Property, FixedState>> = LazyLock::new(|| {
            PROPERTIES.iter().map(|(property, it)| (it.name, *property)).chain(ALIASES).collect()
        });
        BY_NAME.get(name).copied()
    }

    fn definition(self) -> &'static Definition {
        &PROPERTIES[self as usize].1
    }

    pub fn name(self) -> &'static str {
        self.definition().name
    }

    pub fn role(self) -> Role {
        self.definition().role
    }

    pub(super) fn grammar(self) -> Grammar {
        self.definition().grammar
    }

    pub(super) fn initial(self) -> Option<&'static str> {
        self.definition().initial
    }

    pub fn is_inherited(self) -> bool {
        self.initial().is_some()
    }

    /// Whether CSS may set it on an SVG element of this name.
    pub(super) fn applies_to(self, element: &str) -> bool {
        match self {
            Self::X | Self::Y | Self::Width | Self::Height => {
                matches!(element, "rect" | "image" | "foreignObject" | "use" | "svg" | "symbol")
            }
            Self::Cx | Self::Cy => matches!(element, "circle" | "ellipse"),
            Self::Rx | Self::Ry => matches!(element, "rect" | "ellipse"),
            Self::R => element == "circle",
            Self::D => element == "path",
            _ => {
                self.is_inherited()
                    || !matches!(self.role(), Role::Label | Role::UnsupportedInLabel)
            }
        }
    }
}

/// Whether `value` leaves things as they would be without it, for the properties that we do not draw.
pub fn is_neutral(value: &str) -> bool {
    let neutral =
        ["none", "normal", "auto", "0", "0px", "nowrap", "row", "clip", "static", "relative"];
    value
        .split_ascii_whitespace()
        .all(|word| neutral.iter().any(|it| it.eq_ignore_ascii_case(word)))
}
