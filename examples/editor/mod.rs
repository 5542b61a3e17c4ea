//! The document of `embed.rs`: what it holds, how it is drawn and how the pointer changes it.

use windrule::filter::{Effect, Filter, Input};
use windrule::kurbo::{Affine, Circle, Point, Rect, Size, Stroke, Vec2};
use windrule::peniko::Color;
use windrule::peniko::color::{AlphaColor, Oklch};
use windrule::text::{Baseline, Fonts, Text, TextStyle};
use windrule::{HitOptions, Picture, Result, Scene};

pub const SHAPES: usize = 50_000;
pub const PAPER: Color = Color::from_rgb8(244, 242, 236);
const INK: Color = Color::from_rgb8(30, 30, 40);
const SELECTION: Color = Color::from_rgb8(0, 90, 255);
/// Each group is a scene of its own, so moving a shape encodes and uploads only this many.
const GROUP: usize = 500;
const CARD: Size = Size::new(210.0, 150.0);

/// Shapes and cards are numbered together, and those numbers are their ids in the scene.
pub struct Editor {
    positions: Vec<Point>,
    groups: Vec<Scene>,
    fonts: Fonts,
    note: String,
    video: Picture,
    /// From the document to the window's pixels.
    view: Affine,
    /// The document as it was last drawn, which is what the pointer points at.
    document: Scene,
    selected: Option<usize>,
}

impl Editor {
    pub fn new(video: Picture, scale_factor: f64) -> Self {
        let golden_angle = std::f64::consts::PI * (3.0 - 5_f64.sqrt());
        let spiral =
            |n: f64| Point::new(450.0, 350.0) + 5.0 * n.sqrt() * Vec2::from_angle(n * golden_angle);
        let cards = [Point::new(30.0, 80.0), Point::new(270.0, 80.0)];
        let mut editor = Self {
            positions: (0..SHAPES).map(|n| spiral(n as f64)).chain(cards).collect(),
            groups: Vec::new(),
            fonts: Fonts::new().with_system_fonts(),
            note: "Drag any dot or card, or the paper. Scroll to zoom. Type to add to this note."
                .into(),
            video,
            view: Affine::scale(scale_factor),
            document: Scene::new(),
            selected: None,
        };
        editor.groups = (0..SHAPES / GROUP).map(|group| editor.group(group)).collect();
        editor
    }

    pub fn press(&mut self, pointer: Point) {
        let hits = self
            .document
            .hits(pointer, &HitOptions::new().with_view(self.view).with_tolerance(1.0));
        self.selected = hits.iter().find_map(|hit| hit.id()).map(|id| id as usize);
    }

    /// Moves what is selected, or else the paper, by some pixels.
    pub fn drag(&mut self, by: Vec2) {
        let Some(selected) = self.selected else {
            self.view = self.view.then_translate(by);
            return;
        };
        self.positions[selected] += by / self.view.determinant().sqrt();
        if selected < SHAPES {
            self.groups[selected / GROUP] = self.group(selected / GROUP);
        }
    }

    pub fn zoom(&mut self, pointer: Point, factor: f64) {
        self.view = self.view.then_scale_about(factor, pointer);
    }

    pub fn type_text(&mut self, text: &str) {
        match text {
            "\u{8}" => _ = self.note.pop(),
            _ => self.note.extend(text.chars().filter(|character| !character.is_control())),
        }
    }

    /// The whole window, in its pixels. The kept groups are only placed.
    pub fn frame(&mut self, width: f64, scale_factor: f64) -> Result<Scene> {
        let mut document = Scene::new();
        self.groups.iter().for_each(|group| document.append(group, Affine::IDENTITY));
        for (id, card) in (SHAPES..).zip([self.note_card()?, self.video_card()]) {
            document.append_with_id(
                &card,
                Affine::translate(self.positions[id].to_vec2()),
                id as u64,
            );
        }
        self.document = document;

        let mut scene = Scene::new();
        scene.append(&self.document, self.view);
        if let Some(selected) = self.selected {
            let bounds = match self.groups.get(selected / GROUP) {
                Some(group) => group.bounds_of(selected as u64).unwrap_or_default(),
                None => Rect::from_origin_size(self.positions[selected], CARD),
            };
            let hairline = Stroke::new(2.0 * scale_factor);
            scene
                .stroke(&bounds.inflate(1.0, 1.0), &hairline, SELECTION)
                .transform(self.view)
                .non_scaling(true);
        }
        scene.append(&self.toolbar(width / scale_factor)?, Affine::scale(scale_factor));
        Ok(scene)
    }

    fn group(&self, group: usize) -> Scene {
        let mut scene = Scene::new();
        for id in group * GROUP..(group + 1) * GROUP {
            let hue = (id as f32).sqrt() * 3.0 + (id % 21) as f32 * 4.0;
            let color: Color = AlphaColor::<Oklch>::new([0.72, 0.13, hue, 1.0]).convert();
            scene.fill(&Circle::new(self.positions[id], 3.0), color).id(id as u64);
        }
        scene
    }

    fn note_card(&self) -> Result<Scene> {
        let note = self.text(&self.note, CARD.width - 28.0)?;
        let corner = Vec2::new(14.0, 12.0);
        Ok(card(|scene| {
            scene.fill_text(&note, corner.to_point(), INK);
            scene.fill(&(note.caret(self.note.len()).inflate(0.75, 0.0) + corner), SELECTION);
        }))
    }

    fn video_card(&self) -> Scene {
        let scale = CARD.width / f64::from(self.video.width());
        card(|scene| {
            _ = scene.fill(&CARD.to_rect(), &self.video).brush_transform(Affine::scale(scale))
        })
    }

    /// Frosted glass over whatever lies beneath it.
    fn toolbar(&self, width: f64) -> Result<Scene> {
        let (mut scene, bar) = (Scene::new(), Rect::new(12.0, 12.0, width - 12.0, 52.0));
        let mut frost = Filter::new(bar.inflate(15.0, 15.0));
        frost.add(Effect::Blur { input: Input::SOURCE, deviation: Vec2::splat(5.0) });
        scene.fill_backdrop(&bar.to_rounded_rect(12.0), &frost);
        scene.fill(&bar.to_rounded_rect(12.0), Color::WHITE).opacity(0.45);
        let label = match self.selected {
            Some(id) if id < SHAPES => format!("Dot {id} of {SHAPES}"),
            Some(_) => "A card".into(),
            None => "Nothing is selected".into(),
        };
        scene.fill_text(&self.text(&label, 400.0)?, (28.0, 23.0), INK);
        Ok(scene)
    }

    fn text(&self, string: &str, width: f64) -> Result<Text> {
        self.fonts
            .shape(string, &TextStyle::new(15.0).with_baseline(Baseline::Top).with_max_width(width))
    }
}

fn card(contents: impl FnOnce(&mut Scene)) -> Scene {
    let (mut scene, outline) = (Scene::new(), CARD.to_rounded_rect(10.0));
    scene.fill_blurred_rect(outline.rect() + Vec2::new(0.0, 4.0), 10.0, 7.0, INK.with_alpha(0.55));
    scene.push_clip(&outline);
    scene.fill(&outline.rect(), Color::WHITE);
    contents(&mut scene);
    scene.pop_layer();
    scene
}
