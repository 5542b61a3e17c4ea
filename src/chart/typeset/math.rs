//! Formulas between dollar signs: subscripts, superscripts and named letters, as in TeX.

use std::iter::Peekable;
use std::str::Chars;

use kurbo::{Rect, Vec2};

use super::{LINE_HEIGHT, Label, Run, Style};
use crate::Result;
use crate::text::{Align, Text};

/// The size of a script, and how far it is raised or lowered, in the size of what it belongs to.
const SCRIPT: f64 = 0.72;
const RAISED: f64 = 0.4;
const LOWERED: f64 = 0.2;
/// Around a relation or a binary operator, in ems.
const OPERATOR_SPACE: f64 = 0.2;
const OPERATORS: &str = "=<>+−±∓×·≤≥≠≈∼∝≡→←∈≪≫";
const NO_BREAK: char = '\u{a0}';

const SYMBOLS: &str = "alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ \
    vartheta ϑ iota ι kappa κ lambda λ mu μ nu ν xi ξ pi π rho ρ sigma σ tau τ upsilon υ phi ϕ \
    varphi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ \
    Psi Ψ Omega Ω times × cdot · pm ± mp ∓ le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ approx ≈ sim ∼ propto ∝ \
    equiv ≡ ll ≪ gg ≫ to → rightarrow → leftarrow ← in ∈ infty ∞ partial ∂ nabla ∇ sum ∑ int ∫ \
    hbar ℏ ell ℓ circ ∘ degree ° prime ′ perp ⊥ parallel ∥ odot ⊙ langle ⟨ rangle ⟩ ldots … AA Å \
    sin sin cos cos tan tan exp exp log log ln ln min min max max";

/// Sets a label whose formulas stand between dollar signs. A sign with no partner is itself.
pub fn set(
    string: String,
    style: Style,
    shape: impl Fn(&str, Style) -> Result<Text>,
) -> Result<Label> {
    let blank = shape(&vec!["X"; string.lines().count()].join("\n"), style)?;
    let (mut runs, baseline) = (Vec::new(), blank.baseline());
    let mut bounds = Rect { x0: 0.0, x1: 0.0, ..blank.bounds() };
    for (line, number) in string.lines().zip(0_u32..) {
        let mut pen = Pen { shape: &shape, style, runs: Vec::new(), x: 0.0 };
        let baseline = baseline + f64::from(number) * LINE_HEIGHT * style.size;
        let level = Level { size: style.size, baseline, is_upright: false };
        for (part, is_formula) in parts(line) {
            match is_formula {
                true => pen.list(&mut part.chars().peekable(), level)?,
                false => pen.write(&part.replace("\\$", "$"), level, false)?,
            }
        }
        let left = match style.align {
            Align::Left => 0.0,
            Align::Center => -pen.x / 2.0,
            Align::Right => -pen.x,
        };
        for mut run in pen.runs {
            run.offset.x += left;
            bounds = bounds.union(run.text.bounds() + run.offset);
            runs.push(run);
        }
    }
    Ok(Label { string, runs, bounds, baseline })
}

/// With no place in a formula at which a line could be broken.
pub fn unbreakable(string: &str) -> String {
    let whole = |(part, is_formula): (&str, bool)| match is_formula {
        true => format!("${}$", part.replace(' ', &NO_BREAK.to_string())),
        false => part.into(),
    };
    parts(string).into_iter().map(whole).collect()
}

/// Each stretch of a line, and whether it is a formula.
fn parts(line: &str) -> Vec<(&str, bool)> {
    let signs = line.match_indices('$').map(|(at, _)| at).filter(|&at| !line[..at].ends_with('\\'));
    let (signs, mut parts, mut start) = (Vec::from_iter(signs), Vec::new(), 0);
    for &[open, close] in signs.as_chunks().0 {
        parts.extend([(&line[start..open], false), (&line[open + 1..close], true)]);
        start = close + 1;
    }
    parts.push((&line[start..], false));
    parts
}

type Source<'a> = Peekable<Chars<'a>>;

#[derive(Clone, Copy)]
struct Level {
    size: f64,
    baseline: f64,
    is_upright: bool,
}

struct Pen<'a> {
    shape: &'a dyn Fn(&str, Style) -> Result<Text>,
    style: Style,
    runs: Vec<Run>,
    x: f64,
}

impl Pen<'_> {
    /// Sets atoms and their scripts, up to a closing brace or the end.
    fn list(&mut self, source: &mut Source<'_>, level: Level) -> Result<()> {
        // Both scripts of an atom begin where it ends.
        let mut atom_end = self.x;
        while source.next_if_eq(&'}').is_none() && source.peek().is_some() {
            if let Some(sign) = source.next_if(|&it| it == '^' || it == '_') {
                let shift = level.size * if sign == '^' { -RAISED } else { LOWERED };
                let size = (SCRIPT * level.size).max(0.5 * self.style.size);
                let reached = std::mem::replace(&mut self.x, atom_end + 0.04 * level.size);
                self.atom(source, Level { size, baseline: level.baseline + shift, ..level })?;
                self.x = self.x.max(reached);
            } else if let Some(space) = source.next_if(|it| it.is_whitespace()) {
                self.write(&String::from_iter(level.is_upright.then_some(space)), level, false)?;
            } else {
                self.atom(source, level)?;
                atom_end = self.x;
            }
        }
        Ok(())
    }

    fn atom(&mut self, source: &mut Source<'_>, level: Level) -> Result<()> {
        let symbol = match source.find(|it| !it.is_whitespace()) {
            None => return Ok(()),
            Some('{') => return self.list(source, level),
            Some('\\') => {
                let name = String::from_iter(std::iter::from_fn(|| {
                    source.next_if(char::is_ascii_alphabetic)
                }));
                let mut words = SYMBOLS.split_whitespace();
                match name.as_str() {
                    "mathrm" | "text" => {
                        return self.atom(source, Level { is_upright: true, ..level });
                    }
                    "" => match source.next() {
                        Some(',' | ';' | ' ' | NO_BREAK) => "\u{202f}".into(),
                        Some('|') => "‖".into(),
                        other => String::from_iter(other),
                    },
                    // An unknown name shows as it was written.
                    _ => words
                        .find(|word| *word == name)
                        .and(words.next())
                        .map_or(format!("\\{name}"), str::to_owned),
                }
            }
            Some('-') => "−".into(),
            Some('\'') => "′".into(),
            Some(letter) => letter.into(),
        };
        let is_letter = |it: char| it.is_ascii_alphabetic() || ('α'..='ϵ').contains(&it);
        let is_variable = symbol.chars().count() == 1 && symbol.chars().all(is_letter);
        let has_operand = self.runs.last().is_some_and(|last| {
            !last.string.ends_with(|it| OPERATORS.contains(it) || "([ ".contains(it))
        });
        let is_binary = has_operand && OPERATORS.contains(&symbol) && level.size == self.style.size;
        let space = if is_binary { OPERATOR_SPACE * level.size } else { 0.0 };
        self.x += space;
        self.write(&symbol, level, is_variable && !level.is_upright)?;
        self.x += space;
        Ok(())
    }

    fn write(
        &mut self,
        string: &str,
        Level { size, baseline, .. }: Level,
        is_italic: bool,
    ) -> Result<()> {
        if string.is_empty() {
            return Ok(());
        }
        // A space at the end of a line would have no width.
        let style = Style { size, align: Align::Left, ..self.style };
        let text = (self.shape)(&string.replace(' ', &NO_BREAK.to_string()), style)?;
        let offset = Vec2::new(self.x, baseline - text.baseline());
        self.x += text.bounds().width();
        self.runs.push(Run { string: string.into(), style, is_italic, text, offset });
        Ok(())
    }
}
