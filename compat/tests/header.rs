//! Today's C header declares all that the release's did. `.ci/bindings` runs the release's example.

use crate::released_text;

/// Each `#define`, enum value and function, and the fields of each struct, with plain spacing.
fn declarations(header: &str) -> Vec<String> {
    let (mut found, mut open) = (Vec::new(), String::new());
    for line in header.lines().map(|line| line.split("//").next().unwrap().trim()) {
        if line.starts_with("#define AGGRO_") || line.starts_with("AGGRO_") {
            found.push(line.to_owned());
        } else if !open.is_empty() || line.starts_with("typedef") || line.contains("aggro_") {
            let is_struct = open.contains('{') || line.contains('{');
            if is_struct && line.starts_with('}') {
                found.push(std::mem::take(&mut open));
                continue;
            }
            line.split_whitespace().for_each(|word| open.extend([word, " "]));
            if !is_struct && line.ends_with(';') {
                found.push(std::mem::take(&mut open));
            }
        }
    }
    found
}

#[test]
fn every_function_constant_and_field_is_as_it_was() {
    let old = declarations(&released_text("c/aggro.h"));
    let new = declarations(include_str!("../../bindings/include/aggro.h"));
    // A struct may grow at its end if its size is passed, and so it is never inside another.
    let may_grow = |declaration: &str| {
        let name = declaration.strip_prefix("typedef struct ").and_then(|it| it.split_once(" {"));
        name.is_some_and(|(name, _)| old.iter().any(|it| is_passed_with_size(it, name)))
            && name.is_some_and(|(name, _)| !old.iter().any(|it| is_embedded(it, name)))
    };
    let is_kept = |was: &&String| {
        was.starts_with("#define AGGRO_ABI_VERSION")
            || new.iter().any(|is| is == *was || (may_grow(was) && is.starts_with(*was)))
    };
    let lost: Vec<_> = old.iter().filter(|was| !is_kept(was)).collect();
    assert!(lost.is_empty(), "{lost:#?}");
    let count = |word: &str| old.iter().filter(|it| it.contains(word)).count();
    assert_eq!((count("aggro_"), count("{")), (23, 13), "functions and structs that were read");
}

fn is_passed_with_size(declaration: &str, name: &str) -> bool {
    let after = declaration.split_once(&format!("struct {name} *")).map(|(_, rest)| rest);
    after
        .and_then(|rest| rest.split_once(", "))
        .is_some_and(|(_, next)| next.starts_with("size_t "))
}

fn is_embedded(declaration: &str, name: &str) -> bool {
    let fields = declaration.split_once('{').map_or("", |(_, fields)| fields);
    fields.contains(&format!("struct {name} "))
}
