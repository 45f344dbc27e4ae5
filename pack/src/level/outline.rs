//! The shapes that a level's parts are written as.

use aggro_sim::level::{MAX_OUTLINE, Point};
use aggro_sim::math::{Angle, Len, Vec3};

use super::mesh::{Crossing, triangulate};
use crate::reading::{Cx, Settings};
use crate::report::{Problem, Span};
use crate::schema::blocks::levels::{corners, point, shape};

/// The thinnest that a part may be. Welding would close anything much thinner.
const THINNEST: Len = Len::mm(50);

/// A polygon that does not cross itself, and turns left.
pub struct Outline {
    pub corners: Vec<Vec3>,
    pub triangles: Vec<[Vec3; 3]>,
}

/// The points that are left of a node's arguments, each in quotes, and then its `point` children.
pub fn points(cx: &Cx, line: &mut Settings) -> Option<Vec<(Vec3, Span)>> {
    let (node, arguments) = (line.node(), line.rest(&corners::POINTS));
    let children = line.lines(&point::BLOCK);
    if arguments.len() + children.len() > MAX_OUTLINE {
        cx.error(node.span(), format!("an outline has at most {MAX_OUTLINE} points"));
        return None;
    }
    if let Some(bare) = arguments.iter().find(|value| value.text.split_whitespace().count() < 2) {
        let hint = "put each point in quotes, as \"x z\" or \"x y z\"";
        cx.error(bare.span, Problem::new(format!("`{}` is not a point", bare.text), hint));
        return None;
    }
    let quoted = arguments.iter().map(|value| {
        Some((cx.point(value.span, std::slice::from_ref(value), corners::POINTS.ty.0)?, value.span))
    });
    let listed = children.into_iter().map(|child| {
        Some((cx.settings(child, &point::BLOCK).read(|it| it.get(point::AT))?, child.span()))
    });
    quoted.chain(listed).collect::<Vec<_>>().into_iter().collect()
}

/// A circle (one point and a radius), a rectangle (two opposite corners) or a polygon.
pub fn read(cx: &Cx, line: &mut Settings) -> Option<Outline> {
    let (node, errors) = (line.node(), cx.errors());
    let points = points(cx, line);
    let (radius, sides) = (line.get(shape::RADIUS), line.get(shape::SIDES));
    let points = points.filter(|_| cx.errors() == errors)?;
    let corners = match (&points[..], radius) {
        (&[(centre, _)], Some(radius)) => {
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
