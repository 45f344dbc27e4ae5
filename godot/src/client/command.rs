//! Reads a backend's command from a script's dictionary.

use aggro_sdk::command::Command;
use godot::prelude::*;
use serde_json::{Map, Value};

use crate::axes;

/// How deeply a command's values may nest. A script's array can hold itself.
const MAX_DEPTH: u8 = 4;

pub fn read(fields: &AnyDictionary) -> Result<Command, String> {
    let mut object = Map::new();
    for (key, value) in fields.iter_shared() {
        let kinds = "text, a number, a boolean, a Vector3, or an array or dictionary of those";
        let wrong = || format!("\"{key}\" must be {kinds}");
        object.insert(key.to_string(), json(&value, MAX_DEPTH).ok_or_else(wrong)?);
    }
    Command::from_json(Value::Object(object).to_string().as_bytes()).map_err(|why| why.to_string())
}

fn json(value: &Variant, depth: u8) -> Option<Value> {
    let inner = |value: Variant| json(&value, depth.checked_sub(1)?);
    Some(match value.get_type() {
        VariantType::ARRAY => {
            value.try_to::<AnyArray>().ok()?.iter_shared().map(inner).collect::<Option<_>>()?
        }
        VariantType::DICTIONARY => {
            let entry = |(key, value): (Variant, Variant)| Some((key.to_string(), inner(value)?));
            let entries = value.try_to::<AnyDictionary>().ok()?;
            Value::Object(entries.iter_shared().map(entry).collect::<Option<_>>()?)
        }
        VariantType::STRING | VariantType::STRING_NAME => value.to_string().into(),
        VariantType::BOOL => value.booleanize().into(),
        VariantType::INT => value.try_to::<i64>().ok()?.into(),
        VariantType::FLOAT => {
            // GDScript's arithmetic readily gives 50.0 where a command wants 50.
            let number = value.try_to::<f64>().ok()?;
            if number.fract() == 0.0 { (number as i64).into() } else { number.into() }
        }
        VariantType::VECTOR3 => axes::point(value.try_to().ok()?).to_vec().into(),
        _ => return None,
    })
}
