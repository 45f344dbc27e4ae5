//! The shapes that a level's parts are written as.

use aggro_sim::level::{MAX_OUTLINE, Point};
use aggro_sim::math::{Angle, Len, Vec3};

use super::mesh::{Crossing, triangulate};
use crate::reading::{Cx, Fields};
use crate::report::{Problem, Span};
use crate::schema::unit::{LENGTH, OFFSET, whole};
use crate::syntax::Node;

/// The thinnest that a part may be. Welding would close anything much thinner.
const THINNEST: Len = Len::mm(50);

/// A polygon that does not cross itself, and turns left.
pub struct Outline {
    pub corners: Vec<Vec3>,
    pub triangles: Vec<[Vec3; 3]>,
}

/// The points that are left of a node's arguments, each in quotes, and then its `point` children.
pub fn points<'a>(cx: &Cx, node: &Node, fields: &mut Fields<'a>) -> Option<Vec<(Vec3, Span)>> {
    let (arguments, children) = (fields.rest(), fields.all("point"));
    if arguments.len() + children.len() > MAX_OUTLINE {
        cx.error(node.span(), format!("an outline has at most {MAX_OUTLINE} points"));
        return None;
    }
    if let Some(bare) = arguments.iter().find(|value| value.text.split_whitespace().count() < 2) {
        let hint = "put each point in quotes, as \"x z\" or \"x y z\"";
        cx.error(bare.span, Problem::new(format!("`{}` is not a point", bare.text), hint));
        return None;
    }
    let quoted = arguments.iter().map(|value| (value.span, std::slice::from_ref(value)));
    let listed = children.into_iter().map(|child| {
        let mut inner = cx.fields(child);
        inner.rest();
        inner.finish();
        (child.span(), child.args.as_slice())
    });
    let all =
        quoted.chain(listed).map(|(span, values)| Some((cx.point(span, values, OFFSET)?, span)));
    all.collect::<Vec<_>>().into_iter().collect()
}

/// A circle (one point and a radius), a rectangle (two opposite corners) or a polygon.
pub fn read(cx: &Cx, node: &Node, fields: &mut Fields) -> Option<Outline> {
    let errors = cx.errors();
    let points = points(cx, node, fields);
    let (radius, sides) = (fields.get("radius", LENGTH), fields.get("sides", whole(3..=64)));
    let points = points.filter(|_| cx.errors() == errors)?;
    let corners = match (&points[..], radius) {
        (&[(centre, _)], Some(radius)) => {
            let sides: u32 = sides.unwrap_or(12);
            let angle = |side| Angle(((2 * side + 1) * 32_768 / sides) as u16);
            (0..sides).map(|side| centre + Vec3::along(angle(side), radius)).collect()
        }
        (&[(a, _), (b, span)], None) if a.y != b.y => {
            let hint = "for a slope write `ramp`, or give all four corners";
            cx.error(span, Problem::new("a rectangle's two corners must be at one height", hint));
            return None;
        }
        (&[(a, _), (b, _)], None) => vec![a, Vec3 { x: b.x, ..a }, b, Vec3 { x: a.x, ..b }],
        ([_, _, _, ..], None) => points.iter().map(|(at, _)| *at).collect(),
        _ => {
            let hint =
                "give one point and a radius, two opposite corners, or every corner in order";
            cx.error(
                node.span(),
                Problem::new(format!("`{}` needs a shape", node.name.text), hint),
            );
            return None;
        }
    };
    checked(cx, node.span(), corners, |corner| points.get(corner).map(|(_, span)| *span))
}

/// A strip of this `width` along the line from `from` to `to`.
pub fn strip(cx: &Cx, span: Span, [from, to]: [Vec3; 2], width: Len) -> Option<Outline> {
    let line = Point::from(to) - from.into();
    let aside = line.left().scaled(width.wide() / 2, line.length()).at_height(Len::ZERO);
    checked(cx, span, vec![from - aside, to - aside, to + aside, from + aside], |_| None)
}

fn checked(
    cx: &Cx,
    span: Span,
    mut corners: Vec<Vec3>,
    span_of: impl Fn(usize) -> Option<Span>,
) -> Option<Outline> {
    if !corners.iter().all(|at| at.is_in_world()) {
        cx.error(span, "this reaches further than 2048 m from the origin");
        return None;
    }
    let triangles = triangulate(std::slice::from_ref(&corners)).map_err(|Crossing(corner)| {
        let message = "the edge that starts at this point crosses another";
        let hint = "list the corners in order round the outline";
        cx.error(span_of(corner).unwrap_or(span), Problem::new(message, hint));
    });
    let triangles = triangles.ok()?;
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    let (area, perimeter) = sides.fold((0, 0), |(area, perimeter), (a, b)| {
        let (a, b) = (Point::from(*a), Point::from(*b));
        (area + i128::from(a.cross(b)), perimeter + i128::from((b - a).length()))
    });
    if triangles.is_empty() || area.abs() * 3 < perimeter * i128::from(THINNEST.wide()) {
        let hint = "it must be about 5 cm across or more; in \"x y z\", y is up";
        cx.error(span, Problem::new("this covers no ground, seen from above", hint));
        return None;
    }
    corners.dedup();
    if corners.first() == corners.last() {
        corners.pop();
    }
    if area < 0 {
        corners.reverse();
    }
    Some(Outline { corners, triangles })
}

/// Where the middle corner goes when both of its sides move out `by` to their right. It is kept
/// short at a sharp corner.
pub fn mitre([before, at, after]: [Vec3; 3], by: Len) -> Vec3 {
    let outward = |from: Vec3, to: Vec3| {
        let back = Point::from(from) - to.into();
        back.left().scaled(by.wide(), back.length())
    };
    let (sum, square) = (outward(before, at) + outward(at, after), by.wide() * by.wide());
    let offset = sum.scaled(square, (sum.squared() / 2).max(square / 2));
    (at + offset.at_height(Len::ZERO)).map(|axis| axis.clamp(-Len::WORLD, Len::WORLD))
}
